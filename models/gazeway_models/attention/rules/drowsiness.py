"""Drowsiness: early by its signs, and then by PERCLOS, the share of time with the lids shut."""

import math
from collections import Counter, deque
from typing import Annotated

from pydantic import Field

from gazeway_models.attention.detection import Detection, faster
from gazeway_models.attention.rule import EventDefinition, Rule, Seconds, Thresholds
from gazeway_models.attention.signs import Signs, in_words
from gazeway_models.attention.spans import Span, reaches
from gazeway_models.zones.sets import EYES_CLOSED

ONE_CLOSURE = 0.8  # of its time is read as shut, at the least
RECOVERED = 0.7  # of the PERCLOS limit, so that hovering at it makes one event
WARNING_SECONDS = 2.0  # for which the event runs on after a sign, so that its alert is noticed


class DrowsinessThresholds(Thresholds):
    perclos: Annotated[float, Field(gt=0, le=1)] = 0.15
    """Eyes shut for this share of the window are `drowsiness`."""
    perclos_window: Seconds = 60.0
    drowsy_signs: Annotated[float, Field(ge=2, le=100)] | None = 3.0
    """This many yawns and nods within their window are `drowsiness` too. A long blink counts
    half. Null turns that off."""
    drowsy_signs_window: Annotated[float, Field(gt=0, le=300)] = 300.0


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
        self._signs = Signs(self.policy.drowsy_signs_window)
        self._counted: Counter[str] = Counter()
        self._in_signs = 0.0
        self._warn_until = -math.inf

    def push(self, span: Span) -> None:
        self._by_perclos(span)
        # Once the lids show it, the signs have nothing to add.
        if self.policy.drowsy_signs and not self._peak:
            self._by_signs(span, self.policy.drowsy_signs)

    def _by_perclos(self, span: Span) -> None:
        window, limit = self.policy.perclos_window, self.policy.perclos
        if shut := span.reading.shut and not span.yawning:
            self._shut.append(span)
            self._in_window += span.seconds
            self._in_event += span.seconds
            if self._in_window > limit * window / 2:  # more than blinking
                self.looks_back = max(self.looks_back, window)
        while self._shut and reaches(span.end - self._shut[0].end, window):
            self._in_window -= self._shut.popleft().seconds
        if self._peak and self._in_window < RECOVERED * limit * window:
            self.close()
        if not shut or not (self._peak or reaches(self._in_window, limit * window)):
            return
        start = self._shut[0].start
        if not self._peak:
            # One closure alone is `eyes_closed`, and is not counted a second time here.
            if reaches(self._in_window, ONE_CLOSURE * (span.end - start)):
                return
            self._in_event = max(self._in_window, self._in_signs)
        self._peak = max(self._peak, self._in_window / window)
        self._speed = faster(self._speed, span.speed)
        self.current = Detection(
            "drowsiness",
            EYES_CLOSED,
            self.current.start if self.current else start,
            span.end,
            "high" if self._peak >= 2 * limit else "medium",
            self._in_event,
            self._speed,
            f"Eyes shut for {self._peak:.0%} of {window:g} s; the limit is {limit:.0%}.",
        )

    def _by_signs(self, span: Span, limit: float) -> None:
        signs, new = self._signs, self._signs.push(span)
        if new:
            self.looks_back = max(self.looks_back, self.policy.drowsy_signs_window)
        if new and (self.current or signs.weight >= limit):
            new = new if self.current else signs.recent
            self._counted.update(sign.kind for sign in new)
            self._in_signs += sum(sign.seconds for sign in new)
            self._warn_until = span.start + WARNING_SECONDS
        if span.start < self._warn_until:
            start = self.current.start if self.current else min(sign.start for sign in new)
            self._speed = faster(self._speed, span.speed)
            text = (
                f"{in_words(self._counted)} within {span.end - start:.0f} s; "
                f"the limit is {limit:g} signs within {self.policy.drowsy_signs_window:g} s."
            )
            self.current = Detection(
                "drowsiness", None, start, span.end, "low", self._in_signs, self._speed, text
            )
        elif self.current and signs.weight < limit - 1:  # likewise, one event
            self.ended.append(self.current)
            self.current, self._counted, self._in_signs, self._speed = None, Counter(), 0.0, None
            signs.recent.clear()
