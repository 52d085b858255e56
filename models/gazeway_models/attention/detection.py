"""An event as a rule finds it, before it has an id, a driver or a review."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["low", "medium", "high"]


@dataclass(frozen=True, slots=True)
class Detection:
    type: str  # one that its rule declares
    zone: str | None
    start: float
    end: float
    severity: Severity
    seconds: float  # of the behaviour itself, between start and end
    speed_kmh: float | None  # the highest known
    explanation: str
    tentative: bool = False  # under another road centre that still fits, it would not hold
    marginal: bool = False  # the frames that a first look passes over could undo it

    @property
    def of_gaze(self) -> bool:
        """Whether it rests on where the eyes were. A held phone or a yawn does not."""
        return self.zone is not None

    def overlaps(self, other: "Detection") -> bool:
        return self.start < other.end and other.start < self.end


def faster(speed: float | None, other: float | None) -> float | None:
    return other if speed is None else max(speed, other or 0)


def spoken(zone: str) -> str:
    return "something else" if zone == "other" else f"the {zone.replace('_', ' ')}"
