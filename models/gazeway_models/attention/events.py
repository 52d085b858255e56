"""Events, and what every rule that raises them has in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

from gazeway_models.attention.policy import Policy
from gazeway_models.attention.spans import Span

EventType = Literal[
    "long_glance",
    "time_sharing",
    "phone_glances",
    "eyes_closed",
    "drowsiness",
    "driver_not_visible",
    "camera_blocked",
]
Severity = Literal["low", "medium", "high"]


@dataclass(frozen=True, slots=True)
class Event:
    type: EventType
    zone: str | None
    start: float
    end: float
    severity: Severity
    seconds: float  # of the behaviour itself, between start and end
    speed_kmh: float | None  # the highest known
    explanation: str


class Rule(ABC):
    """A state machine over spans. `current` is the event under way, once it has become one."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.current: Event | None = None
        self.ended: list[Event] = []
        self.reset()

    @abstractmethod
    def push(self, span: Span) -> None: ...

    @abstractmethod
    def reset(self) -> None:
        """Forget what was building up."""

    def close(self) -> None:
        if self.current:
            self.ended.append(self.current)
        self.current = None
        self.reset()


def faster(speed: float | None, other: float | None) -> float | None:
    return other if speed is None else max(speed, other or 0)
