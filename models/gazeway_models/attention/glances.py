"""Joins frames into glances: stretches of time on one zone."""

from dataclasses import dataclass

from gazeway_models.attention.spans import Span, reaches
from gazeway_models.zones.sets import EYES_CLOSED, UNKNOWN

# Anything less is noise, or the eyes on their way. It leaves room for a glance of 0.3 s to
# measure short where frames were skipped.
SHORTEST = 0.23
WANDERING = 0.6


@dataclass(slots=True)
class Glance:
    zone: str
    start: float
    end: float


class GlanceTracker:
    def __init__(self, gap_seconds: float) -> None:
        self.glances: list[Glance] = []
        self._gap = gap_seconds
        self._current: Glance | None = None
        self._rival: Glance | None = None  # another zone, not yet held for long enough
        self._free_since: float | None = None  # the start of seen time that no glance has yet

    def push(self, span: Span) -> None:
        zone = span.reading.zone
        if zone in (UNKNOWN, EYES_CLOSED):
            self._rival = self._free_since = None
            if self._current and (
                zone == EYES_CLOSED or not reaches(self._gap, span.end - self._current.end)
            ):
                self._current = None
        elif self._current and zone == self._current.zone:
            self._current.end = span.end
            self._rival = self._free_since = None
        else:
            if self._free_since is None:
                self._free_since = span.start
            if self._rival is None or self._rival.zone != zone:
                self._rival = Glance(zone, span.start, span.end)
            # A gaze on the border of two zones holds neither, and is still no longer on the last.
            wandering = reaches(span.end - self._free_since, WANDERING)
            if wandering or reaches(span.end - self._rival.start, SHORTEST):
                self._current = Glance(zone, self._free_since, span.end)
                self.glances.append(self._current)
                self._rival = self._free_since = None
