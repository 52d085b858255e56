"""One closure of the eyes that is too long for a blink."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from gazeway_models.attention.detection import Detection, faster
from gazeway_models.attention.rule import EventDefinition, Rule, Seconds, Thresholds
from gazeway_models.attention.spans import Span, reaches
from gazeway_models.zones.sets import EYES_CLOSED

# Eyes stay shut through a yawn for up to 4 s in YawDD. For longer, it is sleep with an open mouth.
LONGEST_IN_A_YAWN = 5.0


class EyesClosedThresholds(Thresholds):
    closure_seconds: Annotated[float, Field(ge=0.5, le=600)] = 1.0
    """Eyes shut for this long are `eyes_closed`."""
    sleep_seconds: Seconds = 3.0
    """From here on a closure is of high severity."""

    @model_validator(mode="after")
    def _sleep_is_a_closure(self) -> Self:
        if self.sleep_seconds < self.closure_seconds:
            raise ValueError(
                f"sleep_seconds ({self.sleep_seconds:g}) cannot be shorter than closure_seconds "
                f"({self.closure_seconds:g}), or sleep would raise nothing"
            )
        return self


class EyesClosed(Rule[EyesClosedThresholds]):
    events = (EventDefinition("eyes_closed", factor="eyes_closed"),)
    thresholds = EyesClosedThresholds
    urgency = 60

    def reset(self) -> None:
        self._start: float | None = None
        self._end = self._open = self._yawned = self._unseen = 0.0
        self._speed: float | None = None

    def push(self, span: Span) -> None:
        policy = self.policy
        if span.reading.zone == EYES_CLOSED or (self._start is not None and span.reading.shut):
            self._start = span.start if self._start is None else self._start
            self._end, self._open = span.end, 0.0
            self._speed = faster(self._speed, span.speed)
            self._yawned += span.seconds if span.yawning else 0
            length = span.end - self._start
            excused = 0 if reaches(length, LONGEST_IN_A_YAWN) else self._yawned
            # Two blinks with missing frames between them must not make a closure.
            if reaches(length - excused - self._unseen, policy.closure_seconds):
                self.current = Detection(
                    "eyes_closed",
                    EYES_CLOSED,
                    self._start,
                    span.end,
                    "high" if reaches(length, policy.sleep_seconds) else "medium",
                    length,
                    self._speed,
                    f"Eyes closed for {length:.1f} s; the limit is {policy.closure_seconds:g} s.",
                    marginal=not reaches(length, policy.sleep_seconds),  # it may be two blinks
                )
        elif self._start is not None:
            self._open += span.seconds if span.kind else 0
            self._unseen += 0 if span.kind else span.seconds
            lost = not reaches(policy.gap_seconds, span.end - self._end)
            # Eyes reopen faster than a gaze returns. And two slow blinks must not make an event.
            forgiven = policy.flicker_seconds / (2 if self.current else 4)
            if lost or (span.kind and self._open > forgiven + 0.01):
                self.close()
