"""One closure of the eyes that is too long for a blink."""

from typing import Annotated

from pydantic import Field

from gazeway_models.attention.detection import Detection, faster
from gazeway_models.attention.rule import EventDefinition, Rule, Seconds, Thresholds
from gazeway_models.attention.spans import Span, reaches
from gazeway_models.zones.sets import EYES_CLOSED


class EyesClosedThresholds(Thresholds):
    closure_seconds: Annotated[float, Field(ge=0.5, le=600)] = 1.0
    """Eyes shut for this long are `eyes_closed`."""
    sleep_seconds: Seconds = 3.0
    """From here on a closure is of high severity."""


class EyesClosed(Rule[EyesClosedThresholds]):
    events = (EventDefinition("eyes_closed", factor="eyes_closed"),)
    thresholds = EyesClosedThresholds
    urgency = 60

    def reset(self) -> None:
        self._start: float | None = None
        self._end = self._open = 0.0
        self._speed: float | None = None

    def push(self, span: Span) -> None:
        policy = self.policy
        if span.reading.zone == EYES_CLOSED or (self._start is not None and span.reading.shut):
            self._start = span.start if self._start is None else self._start
            self._end, self._open = span.end, 0.0
            self._speed = faster(self._speed, span.speed)
            if reaches(length := span.end - self._start, policy.closure_seconds):
                self.current = Detection(
                    "eyes_closed",
                    EYES_CLOSED,
                    self._start,
                    span.end,
                    "high" if reaches(length, policy.sleep_seconds) else "medium",
                    length,
                    self._speed,
                    f"Eyes closed for {length:.1f} s; the limit is {policy.closure_seconds:g} s.",
                )
        elif self._start is not None:
            self._open += span.seconds if span.kind else 0
            lost = not reaches(policy.gap_seconds, span.end - self._end)
            # Eyes reopen faster than a gaze returns, so half a flicker is enough.
            if lost or (span.kind and self._open > policy.flicker_seconds / 2 + 0.01):
                self.close()
