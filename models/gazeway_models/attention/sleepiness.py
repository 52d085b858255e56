"""The rules about the driver's eyelids."""

from collections import deque

from gazeway_models.attention.events import Event, Rule, faster
from gazeway_models.attention.spans import Span, reaches
from gazeway_models.zones.sets import EYES_CLOSED

RECOVERED = 0.7  # of the PERCLOS limit, so that hovering at it makes one event


class EyesClosed(Rule):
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
                self.current = Event(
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


class Drowsiness(Rule):
    """PERCLOS: the share of a window for which the lids are shut."""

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
        while self._shut and reaches(span.end - self._shut[0].end, window):
            self._in_window -= self._shut.popleft().seconds
        if self.current and self._in_window < RECOVERED * limit * window:
            self.close()
        if not span.reading.shut or not (self.current or reaches(self._in_window, limit * window)):
            return
        start = self.current.start if self.current else self._shut[0].start
        if not self.current:
            # One closure alone is `eyes_closed`, and is not counted a second time here.
            if reaches(self._in_window, span.end - start):
                return
            self._in_event = self._in_window
        self._peak = max(self._peak, self._in_window / window)
        self._speed = faster(self._speed, span.speed)
        self.current = Event(
            "drowsiness",
            EYES_CLOSED,
            start,
            span.end,
            "high" if self._peak >= 2 * limit else "medium",
            self._in_event,
            self._speed,
            f"Eyes shut for {self._peak:.0%} of {window:g} s; the limit is {limit:.0%}.",
        )
