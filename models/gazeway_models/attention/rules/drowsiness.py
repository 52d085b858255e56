"""PERCLOS: the share of a window for which the lids are shut."""

import math
from collections import deque
from typing import Annotated

from pydantic import Field

from gazeway_models.attention.detection import Detection, faster
from gazeway_models.attention.rule import EventDefinition, Rule, Seconds, Thresholds
from gazeway_models.attention.spans import Span, reaches
from gazeway_models.zones.sets import EYES_CLOSED

ONE_CLOSURE = 0.8  # of its time is read as shut, at the least
RECOVERED = 0.7  # of the PERCLOS limit, so that hovering at it makes one event


class DrowsinessThresholds(Thresholds):
    perclos: Annotated[float, Field(gt=0, le=1)] = 0.15
    """Eyes shut for this share of the window are `drowsiness`."""
    perclos_window: Seconds = 60.0


class Drowsiness(Rule[DrowsinessThresholds]):
    events = (EventDefinition("drowsiness", factor="drowsiness"),)
    thresholds = DrowsinessThresholds
    urgency = 30
    outlasts = 600.0  # a red light or a queue; a longer stop is a break

    @property
    def recovery(self) -> float:
        return math.inf

    def reset(self) -> None:
        self._shut: deque[Span] = deque()
        self._in_window = self._in_event = self._peak = 0.0
        self._speed: float | None = None

    def push(self, span: Span) -> None:
        window, limit = self.policy.perclos_window, self.policy.perclos
        if span.reading.shut:
            self._shut.append(span)
            self._in_window += span.seconds
            self._in_event += span.seconds
            if self._in_window > limit * window / 2:  # more than blinking
                self.looks_back = max(self.looks_back, window)
        while self._shut and reaches(span.end - self._shut[0].end, window):
            self._in_window -= self._shut.popleft().seconds
        if self.current and self._in_window < RECOVERED * limit * window:
            self.close()
        if not span.reading.shut or not (self.current or reaches(self._in_window, limit * window)):
            return
        start = self.current.start if self.current else self._shut[0].start
        if not self.current:
            # One closure alone is `eyes_closed`, and is not counted a second time here.
            if reaches(self._in_window, ONE_CLOSURE * (span.end - start)):
                return
            self._in_event = self._in_window
        self._peak = max(self._peak, self._in_window / window)
        self._speed = faster(self._speed, span.speed)
        self.current = Detection(
            "drowsiness",
            EYES_CLOSED,
            start,
            span.end,
            "high" if self._peak >= 2 * limit else "medium",
            self._in_event,
            self._speed,
            f"Eyes shut for {self._peak:.0%} of {window:g} s; the limit is {limit:.0%}.",
        )
