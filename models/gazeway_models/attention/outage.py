"""The base of the rules that report a system which cannot see."""

from abc import abstractmethod

from gazeway_models.attention.detection import Detection, faster
from gazeway_models.attention.rule import Rule, T
from gazeway_models.attention.spans import Span, reaches

BACK_SECONDS = 1.0  # a stray good frame does not end the event


class Outage(Rule[T]):
    reasons: tuple[str, ...]

    def reset(self) -> None:
        self._start: float | None = None
        self._seconds = self._since = 0.0
        self._speed: float | None = None

    def push(self, span: Span) -> None:
        if span.reading.absence in self.reasons:
            self._start = span.start if self._start is None else self._start
            self._seconds += span.seconds
            self._since = 0.0
            self._speed = faster(self._speed, span.speed)
            self.current = self._judge(self._start, span)
        elif self._start is not None:
            self._since += span.seconds
            if reaches(self._since, BACK_SECONDS):
                self.close()

    @abstractmethod
    def _judge(self, start: float, span: Span) -> Detection | None: ...
