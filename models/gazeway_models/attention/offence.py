"""The base of the rules for what a driver holds or wears, wherever the eyes are."""

import math
from abc import abstractmethod
from typing import ClassVar

from gazeway_models.attention.detection import Detection, Severity, faster
from gazeway_models.attention.rule import Rule, T
from gazeway_models.attention.spans import Span, reaches
from gazeway_models.observation import Observation

LAPSE = 1.0  # seconds without it that a count survives: one wrong verdict


class Offence(Rule[T]):
    """It has one type of event, which is raised once its seconds add up to a limit."""

    threshold: ClassVar[str]  # the name of that limit in the policy, where null turns it off
    severity: ClassVar[Severity]
    behaviour: ClassVar[str]  # the name of the one in the vision that sees it

    @staticmethod
    @abstractmethod
    def shows(seen: Observation) -> bool | None:
        """None if that is unknown."""

    @abstractmethod
    def _told(self) -> str:
        """What the driver did, for how long."""

    @property
    def enabled(self) -> bool:
        return getattr(self.policy, self.threshold) is not None

    @property
    def recovery(self) -> float:
        return math.inf

    def reset(self) -> None:
        self._start: float | None = None
        self._end = self._seconds = 0.0
        self._without = 0.0  # seconds since `_end` in which it was seen not to be so
        self._speed: float | None = None

    def push(self, span: Span) -> None:
        if shown := self.shows(span.reading.seen):
            self._start = span.start if self._start is None else self._start
            self._end, self._without = span.end, 0.0
            self._count(self._start, span)
        elif self._start is not None:
            self._without += span.seconds * (shown is not None)
            if self._is_over(span.end - self._end):
                self.close()

    def _count(self, start: float, span: Span) -> None:
        self._seconds += span.seconds
        self._speed = faster(self._speed, span.speed)
        if reaches(self._seconds, limit := getattr(self.policy, self.threshold)):
            kind, text = self.events[0].type, f"{self._told()}; the limit is {limit:g} s."
            self.current = Detection(
                kind, None, start, span.end, self.severity, self._seconds, self._speed, text
            )

    def _is_over(self, since: float) -> bool:
        """After so many seconds in which it did not show."""
        lapsed = not self.current and not reaches(LAPSE, self._without)
        return lapsed or not reaches(self.policy.gap_seconds, since)
