"""When a clip began: what each source said, and the one rule that settles between them."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from math import remainder
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from gazeway_models.files.clip_names import Clock
from gazeway_models.files.fixes import is_past, is_plausible

FURTHEST_ZONE = 14 * 3600.0  # seconds from UTC, in Kiribati
ZONE_STEP = 900  # seconds: every zone is a whole number of these from UTC
LONGEST_FILE = 600.0  # seconds that dashcams write to one; a tag may be from its other end
SAME_READING = 120.0  # seconds: a clock that is set by GPS drifts less, and a zone is 900 or more
SAME_START = 3.0  # seconds between a file's name and the clock in its first frame
LATEST = 1e10  # Unix seconds, in 2286

REPEATED_HOUR = "The camera's clock could mean two moments, as the clocks change: give its time."
LOST_CLOCK = "The camera's clock has lost the date: give the clip's time."
TAG_AGAINST_NAME = "Its tag says {}, but its name says {}: give the clip's time."
GPS_AGAINST_ZONE = (
    "Its GPS and its name both say {}, though the camera's clock is meant to be in {}. Set the "
    "vehicle's `gps_time` to `local` if that was the time there, or to `utc` if not."
)
OVERLAY_AGAINST_FILE = "Its picture says {}, but its {} says {}: give the clip's time."
DAY_OR_MONTH = "The date in its picture could mean {}: give the clip's time."

DatedBy = Literal["gps", "clock", "overlay"]
GpsTime = Literal["utc", "local"]  # some cameras write local time where GPS time belongs


@cache
def _zone_names() -> set[str]:
    return available_timezones() - {"localtime"}  # which differs from machine to machine


def _known_zone(name: str) -> str:
    if name not in _zone_names():
        raise ValueError("it must be a time zone such as Europe/Berlin")
    return name


TimeZoneName = Annotated[str, AfterValidator(_known_zone)]
UnixTime = Annotated[float, Field(ge=0, lt=LATEST)]


class Claims(BaseModel):
    """What each source said of a clip's start, in Unix seconds. A correction overwrites none."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)

    corrected: UnixTime | None = None
    """By a person, afterwards."""
    given: UnixTime | None = None
    """By its sender."""
    gps: UnixTime | None = None
    """As its camera wrote it, in this file or in one beside it."""
    tag: Clock | None = None
    name: Clock | None = None
    overlay: tuple[Clock, ...] = Field(default=(), max_length=3)
    """The clock in its picture: one for each way in which that date can be read."""
    zone: TimeZoneName | None = None
    """Of the camera's clock, if the sender stated one. It beats the vehicle's."""
    guessed_offset: float = Field(default=0, ge=-FURTHEST_ZONE, le=FURTHEST_ZONE)
    """Seconds by which that clock is taken to be ahead of UTC, while no zone is known."""
    run: tuple[UnixTime, UnixTime] | None = None
    """The clock at the first and the last clip of an unbroken run, which has one offset."""
    fold: Literal[0, 1] | None = None
    """Which pass of the hour that winter time repeats, where the files' numbers show it."""

    @model_validator(mode="after")
    def _clocks_in_range(self) -> Self:
        clocks = self.tag, self.name, *self.overlay
        if not all(0 <= clock.reading < LATEST for clock in clocks if clock):
            raise ValueError("a clock's reading must be a Unix time")
        return self

    @property
    def clock(self) -> Clock | None:
        return self.tag or self.name

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def read_here(self, zone: str | None, here: tzinfo | None = None) -> Self:
        """With its sender's zone. Without one the guess is `here`, or this machine's."""
        if zone or not (clock := next(iter(self.overlay), self.clock)):
            return self.but(zone=zone)
        return self.but(guessed_offset=clock.reading - clock.moments(here)[0])

    def without_future(self) -> Self:
        """A date that has not come settles the order of day and month, and that must last."""
        past = tuple(c for c in self.overlay if is_plausible(c.reading) and is_past(c.reading))
        return self.but(overlay=past or self.overlay)

    def filled_from(self, file: "Claims") -> Self:
        """A sender who has read the clock has seen the whole card, so that reading stays."""
        clocks = {} if self.clock else {"tag": file.tag, "name": file.name}
        return self.but(gps=self.gps or file.gps, overlay=file.overlay or self.overlay, **clocks)


@dataclass(frozen=True)
class Dating:
    start: float | None = None  # with a doubt, only the likeliest
    by: DatedBy | None = None  # None if a person gave it
    zone: str | None = None  # that a clock was read in
    guessed: bool = False  # a clock was read with no zone known
    doubt: str | None = None

    @property
    def sure_start(self) -> float | None:
        return None if self.doubt else self.start


def settle(claims: Claims, zone: str | None, gps_time: GpsTime | None = None) -> Dating:
    """A person beats GPS, and GPS the clocks. `zone` and `gps_time` are the vehicle's."""
    if (stated := claims.corrected or claims.given) is not None:
        return Dating(stated)
    zone = claims.zone or zone
    if claims.gps and is_past(claims.gps):
        return _by_gps(claims, claims.gps, zone, gps_time)
    by_file = _by_file(claims, zone)
    return _by_overlay(claims.without_future(), zone, by_file) if claims.overlay else by_file


def _by_overlay(claims: Claims, zone: str | None, by_file: Dating) -> Dating:
    """No copying changes the picture, while an export has the tag and name of its own hour."""
    own = [clock for clock in (claims.name, claims.tag) if clock and is_plausible(clock.reading)]
    borne_out = [shown for shown in claims.overlay if any(_agree(shown, c) for c in own)]
    shown, *others = borne_out or claims.overlay
    dating = _read(claims.but(run=None, fold=None), shown, zone, "overlay")
    if dating.start is None:  # that clock is lost
        return by_file if claims.clock else dating
    if others:
        return Dating(doubt=DAY_OR_MONTH.format(" or ".join(map(_shown, (shown, *others)))))
    if claims.clock and by_file.sure_start is not None:
        # The file's clock knows more: the clips around it, or perhaps its zone.
        same = abs(by_file.sure_start - dating.start) <= SAME_START
        if same or (dating.guessed and not by_file.guessed and _zones_apart(shown, claims.clock)):
            return by_file
    for source, clock in ("name", claims.name), ("tag", claims.tag):
        of_a_copy = clock and source == "tag" and clock.reading > shown.reading
        if clock and clock in own and not _agree(shown, clock) and not of_a_copy:
            doubt = OVERLAY_AGAINST_FILE.format(_shown(shown), source, _shown(clock))
            return replace(dating, doubt=doubt)
    return dating


def _zones_apart(one: Clock, other: Clock) -> bool:
    beyond_zones = remainder(one.reading - other.reading, ZONE_STEP)
    return _agree(one, other) and abs(beyond_zones) <= SAME_START


def _by_file(claims: Claims, zone: str | None) -> Dating:
    if not claims.clock:
        return Dating()
    dating = _read(claims, claims.clock, zone, "clock")
    if claims.tag and claims.name and not _agree(claims.tag, claims.name):
        doubt = TAG_AGAINST_NAME.format(_shown(claims.tag), _shown(claims.name))
        return replace(dating, doubt=doubt)
    return dating


def _by_gps(claims: Claims, gps: float, zone: str | None, gps_time: GpsTime | None) -> Dating:
    if gps_time == "local":
        return _read(claims, Clock(gps), zone, "gps")
    name = claims.name
    if gps_time or not name or name.is_utc or abs(name.reading - gps) > SAME_READING:
        return Dating(gps, "gps")
    # The two agree. Outside UTC, either that GPS time is local, or the clock was left on UTC.
    if zone is None:
        return Dating(gps, "gps", guessed=True)
    local = _read(claims, Clock(gps), zone, "gps")
    if local.start == gps:
        return local
    return replace(local, doubt=GPS_AGAINST_ZONE.format(_shown(name), zone))


def _read(claims: Claims, clock: Clock, zone: str | None, by: DatedBy) -> Dating:
    if clock.is_utc:
        dating = Dating(clock.reading, by)
    else:
        local = ZoneInfo(zone) if zone else timezone(timedelta(seconds=claims.guessed_offset))
        if (offset := _offset(claims, clock, local)) is None:
            return Dating(clock.moments(local)[0], by, zone, doubt=REPEATED_HOUR)
        dating = Dating(round(clock.reading - offset, 3), by, zone, guessed=zone is None)
    lost = not (dating.start and is_plausible(dating.start) and is_past(dating.start))
    return Dating(doubt=LOST_CLOCK) if lost else dating


def _offset(claims: Claims, clock: Clock, zone: tzinfo) -> float | None:
    """One for a whole run, so that a clock which ignores winter time does not break a drive."""
    for reading in claims.run or [clock.reading]:
        first, second = Clock(reading).moments(zone)
        if first == second:
            return reading - first
    return None if claims.fold is None else reading - (first, second)[claims.fold]


def _agree(tag: Clock, name: Clock) -> bool:
    apart = abs(tag.reading - name.reading)
    return apart <= LONGEST_FILE + FURTHEST_ZONE * (tag.is_utc != name.is_utc)


def _shown(clock: Clock) -> str:
    return f"{datetime.fromtimestamp(clock.reading, UTC):%Y-%m-%d %H:%M}"
