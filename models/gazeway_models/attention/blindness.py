"""The rules that report a system which cannot see. They accuse nobody, and add no score."""

from abc import abstractmethod

from gazeway_models.attention.events import Event, Rule, faster
from gazeway_models.attention.spans import Span, reaches

_CAUSES = {"too_dark": ": the picture is too dark", "frozen": ": the picture is frozen"}
BACK_SECONDS = 1.0  # a stray good frame does not end the event


class _Blindness(Rule):
    reasons: tuple[str, ...]

    def reset(self) -> None:
        self._start: float | None = None
        self._seconds = self._since = 0.0
        self._speed: float | None = None

    def push(self, span: Span) -> None:
        if span.reading.reason in self.reasons:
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
    def _judge(self, start: float, span: Span) -> Event | None: ...


class CameraBlocked(_Blindness):
    reasons = ("camera_blocked",)

    def _judge(self, start: float, span: Span) -> Event | None:
        if not reaches(self._seconds, self.policy.blocked_seconds):
            return None
        text = f"The picture was blank for {self._seconds:.0f} s, as when the lens is covered."
        return Event(
            "camera_blocked", None, start, span.end, "medium", self._seconds, self._speed, text
        )


class DriverNotVisible(_Blindness):
    reasons = ("no_face", "too_dark", "frozen")

    def _judge(self, start: float, span: Span) -> Event | None:
        if not reaches(self._seconds, self.policy.not_visible_seconds):
            return None
        cause = _CAUSES.get(span.reading.reason or "", "")
        text = f"The driver's face could not be seen for {self._seconds:.0f} s{cause}."
        return Event(
            "driver_not_visible", None, start, span.end, "low", self._seconds, self._speed, text
        )
