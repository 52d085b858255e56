"""What a live session shows of the present moment, in the cab and to whoever watches."""

from dataclasses import dataclass
from typing import Self

from gazeway_models.attention.engine import Alert
from gazeway_models.observation import Angles, Observation
from gazeway_models.zones.profile import Calibration
from gazeway_models.zones.reader import Reading
from gazeway_models.zones.sets import Kind


@dataclass(frozen=True)
class LiveDecision:
    t: float
    seen: Observation
    zone: str
    confidence: float
    reason: str | None
    kind: Kind | None
    direction: Angles | None  # the gaze from the road centre
    alert: tuple[int, str] | None  # its level, and the type of its event
    calibration: Calibration

    @classmethod
    def of(cls, t: float, reading: Reading, alert: Alert | None, calibration: Calibration) -> Self:
        direction = reading.direction
        return cls(
            t=round(t, 3),
            seen=reading.seen,
            zone=reading.zone,
            confidence=round(reading.confidence, 2),
            reason=reading.reason,
            kind=reading.target.kind if reading.target else None,
            direction=direction and Angles(round(direction.yaw, 1), round(direction.pitch, 1)),
            alert=(alert.level, alert.type) if alert else None,
            calibration=calibration,
        )
