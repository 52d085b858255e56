"""The results that the API and `gazeway analyze --json` have in common."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, create_model

from gazeway_models.attention.decision_log import Entry
from gazeway_models.attention.detection import Detection
from gazeway_models.attention.events import EventType, Severity
from gazeway_models.attention.tally import Tally
from gazeway_models.observation import Observation, Seat
from gazeway_models.signals.columns import SIGNALS
from gazeway_models.zones.profile import Calibration, Profile
from gazeway_models.zones.sets import EYES_CLOSED, Kind, ZoneSet

Status = Literal["queued", "processing", "live", "done", "failed"]
ScoreInterval = Annotated[
    Annotated[Sequence[int], Field(min_length=2, max_length=2)] | None,
    Field(description="The low and high end of the scores that the evidence allows, at 90%."),
]
UnknownMotion = Annotated[
    bool,
    Field(description="The score rests mostly on time with no speed, so the car may have stood."),
]


class Schema(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Gaze(Schema):
    """Degrees from the camera: yaw to the driver's own right, pitch up."""

    yaw: float
    pitch: float


class Head(Gaze):
    roll: float | None


class _Decision(Schema):
    t: float
    zone: str
    confidence: float
    reason: str | None
    """Why the zone is `unknown`."""
    gaze: Gaze | None
    head: Head | None


_FRAME_SIGNALS: dict[str, Any] = {
    name: (field.type | None, Field(description=field.signal.description))
    for name, field in SIGNALS.items()
    if field.signal.in_frames
}
if TYPE_CHECKING:  # a type checker cannot follow computed fields
    _WithSignals = _Decision
else:
    _WithSignals = create_model("_WithSignals", __base__=_Decision, **_FRAME_SIGNALS)


class Frame(_WithSignals):
    @classmethod
    def of(cls, seen: Observation, zone: str, confidence: float, reason: str | None) -> Self:
        gaze = None if zone == EYES_CLOSED else seen.gaze
        return cls(
            t=seen.t,
            zone=zone,
            confidence=round(confidence, 2),
            reason=reason,
            gaze=gaze and Gaze(yaw=gaze.yaw, pitch=gaze.pitch),
            head=seen.head and Head(yaw=seen.head.yaw, pitch=seen.head.pitch, roll=seen.roll),
            **{name: getattr(seen, name) for name in _FRAME_SIGNALS},
        )


class Glance(Schema):
    zone: str
    start: float
    end: float


class Yawn(Schema):
    start: float
    end: float


class ClipEvent(Schema):
    id: str
    type: EventType
    zone: str | None
    start: float
    end: float
    """Past the recording's end, if the event runs on into the next one."""
    severity: Severity
    explanation: str
    speed_kmh: float | None
    speed_known: bool
    """If not, the car counted as moving."""
    tentative: bool
    """Another road centre still fits, under which it would not hold. It counts for no driver."""


def event_values(event: Detection, offset: float = 0.0) -> dict[str, object]:
    return {
        "type": event.type,
        "zone": event.zone,
        "start": round(event.start - offset, 3),
        "end": round(event.end - offset, 3),
        "severity": event.severity,
        "explanation": event.explanation,
        "speed_kmh": event.speed_kmh,
        "tentative": event.tentative,
    }


class ClipResult(Schema):
    id: str
    driver_id: str | None
    """Null unless one driver has all of it."""
    source: str
    status: Status
    progress: float
    started_at: datetime | None
    duration: float | None
    estimator: str
    seat: Seat
    mirrored: bool
    calibration: Calibration | None
    classifier: str | None
    """The method that chose the zones."""
    score: int | None
    """Its own, with its tentative events."""
    score_interval: ScoreInterval
    coverage: float | None
    unknown_motion: UnknownMotion
    zone_seconds: dict[str, float]
    warnings: list[str]
    error: str | None


class ZoneFigures(Schema):
    count: int
    mean_seconds: float
    total_seconds: float
    share_over_2s: float


class Figures(Schema):
    """Glance figures, modelled on ISO 15007, over the time that the car moved."""

    observed_seconds: float
    zones: dict[str, ZoneFigures]
    percent_road_center: float | None
    mirror_checks_per_minute: float | None
    perclos: float | None
    """The share of the time for which the lids were shut, blinks included."""

    @classmethod
    def of(cls, tally: Tally) -> Self:
        sums, seen = tally.figures, tally.observed
        counts = {key.split()[1]: n for key, n in sums.items() if key.startswith("count ") and n}
        mirrors = sum(n for zone, n in counts.items() if zone.endswith("_mirror"))
        return cls(
            observed_seconds=round(seen, 1),
            zones={
                zone: ZoneFigures(
                    count=round(count),
                    mean_seconds=round(sums[f"seconds {zone}"] / count, 2),
                    total_seconds=round(sums[f"seconds {zone}"], 2),
                    share_over_2s=round(sums[f"long {zone}"] / count, 3),
                )
                for zone, count in sorted(counts.items())
            },
            percent_road_center=round(100 * sums["road_centre"] / seen, 1) if seen else None,
            mirror_checks_per_minute=round(60 * mirrors / seen, 2) if seen else None,
            perclos=round(sums["shut"] / sums["lids_seen"], 3) if sums["lids_seen"] else None,
        )


class Place(Gaze):
    """A zone's centre, from the road centre."""

    name: str
    kind: Kind


class GazeMap(Schema):
    zones: list[Place]
    cells: list[tuple[int, int, float]] = []
    """Yaw, pitch and seconds, for each square of 4° that the gaze rested in."""

    @classmethod
    def of(cls, profile: Profile, zones: ZoneSet, entries: Iterable[Entry] = ()) -> Self:
        seconds: dict[tuple[int, int], float] = defaultdict(float)
        for entry in entries:
            if entry.cell:
                seconds[entry.cell] += entry.seconds
        rules = zones.for_rules()
        return cls(
            zones=[
                Place(name=name, kind=rules[name].kind, yaw=round(yaw, 1), pitch=round(pitch, 1))
                for name, (yaw, pitch) in profile.cabin(zones).as_dict().items()
            ],
            cells=[(*cell, round(value, 1)) for cell, value in seconds.items() if value >= 0.15],
        )


def wall_time(timestamp: float) -> datetime:
    return datetime.fromtimestamp(round(timestamp, 3), UTC)
