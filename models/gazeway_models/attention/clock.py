"""Driving time, which stands still while the car does. Rules count by it, so a stop pauses them."""

from bisect import bisect_left, bisect_right
from dataclasses import replace

from gazeway_models.attention.spans import Span

EDGE = 1e-6  # sums of seconds are not exact


class DrivingClock:
    def __init__(self) -> None:
        self._stops: list[float] = []  # in driving time
        self._lost = [0.0]  # seconds, before the first stop and after each

    def stand(self, span: Span, stopping: bool) -> None:
        if stopping:
            self._stops.append(span.start - self._lost[-1])
            self._lost.append(self._lost[-1])
        self._lost[-1] = span.end - self._stops[-1]

    def drive(self, span: Span) -> Span:
        lost = self._lost[-1]
        return replace(span, start=span.start - lost, end=span.end - lost) if lost else span

    def real(self, start: float, end: float) -> tuple[float, float]:
        """A period on the timeline. It takes in no stop at either end."""
        first = self._lost[bisect_right(self._stops, start + EDGE)]
        return round(start + first, 6), round(
            end + self._lost[bisect_left(self._stops, end - EDGE)], 6
        )
