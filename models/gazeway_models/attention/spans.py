"""Gives each reading its stretch of time, so that no rule depends on the frame rate."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from gazeway_models.observation import Observation
from gazeway_models.zones.reader import Reading
from gazeway_models.zones.sets import UNKNOWN, Kind

NO_FRAMES = "no_frames"
# Whether a junction can explain a look to the side: it may, one is being taken, or none can.
Setting = Literal["open", "turning", "cruising"]
# A mouth that has opened wide may be a yawn under way. Only one that was has an `after`.
Yawning = Literal["during", "after"]
SIDEWAYS = 15.0  # degrees of yaw


@dataclass(frozen=True, slots=True)
class Span:
    start: float
    end: float
    reading: Reading
    setting: Setting = "open"
    yawning: Yawning | None = None

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def kind(self) -> Kind | None:
        """None while the driver looks nowhere that we know of."""
        return self.reading.target.kind if self.reading.target else None

    @property
    def speed(self) -> float | None:
        return self.reading.seen.speed_kmh

    @property
    def phone(self) -> bool:
        """Whether the driver more likely holds one than not."""
        return (self.reading.seen.phone or 0) >= 0.5

    @property
    def outside(self) -> bool:
        """Whether the driver looks out to one side, through a window or past a mirror."""
        direction = self.reading.direction
        return self.kind == "driving" and direction is not None and abs(direction.yaw) > SIDEWAYS

    @property
    def into_turn(self) -> bool:
        return self.setting == "turning" and self.outside

    def moving(self, min_speed: float) -> bool:
        return self.speed is None or self.speed >= min_speed


def reaches(seconds: float, threshold: float) -> bool:
    """At least, forgiving timestamps that were rounded to milliseconds."""
    return seconds >= threshold - 0.002


def within(spans: Iterable[Span], start: float, end: float) -> list[Span]:
    """The spans cut to a period."""
    inside = (span for span in spans if span.end > start and span.start < end)
    return [replace(s, start=max(s.start, start), end=min(s.end, end)) for s in inside]


class SpanMaker:
    """A reading lasts until the next. Where frames are missing, the time is unknown."""

    def __init__(self, frame_interval: float, start: float = 0.0) -> None:
        self.frame_interval = frame_interval
        self._last = _missing(Observation(start))

    def push(self, reading: Reading) -> list[Span]:
        spans = self.finish(reading.seen.t)
        self._last = reading
        return spans

    def finish(self, end: float) -> list[Span]:
        last, start = self._last, self._last.seen.t
        interval = min(self.frame_interval, 1.0)
        if end - start <= max(0.5, 2.5 * interval):
            return [Span(start, end, last)] if end > start else []
        cut = start + interval
        gap = _missing(Observation(cut, speed_kmh=last.seen.speed_kmh))
        return [Span(start, cut, last), Span(cut, end, gap)]


def _missing(seen: Observation) -> Reading:
    return Reading(seen, UNKNOWN, reason=NO_FRAMES)
