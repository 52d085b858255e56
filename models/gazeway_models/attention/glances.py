"""Joins frames into glances: stretches of time on one zone."""

from dataclasses import dataclass

from gazeway_models.attention.spans import Span, reaches
from gazeway_models.zones.sets import EYES_CLOSED, UNKNOWN

SHORTEST = 0.3  # seconds; anything less is noise, or the eyes on their way
FRAME = 1 / 30
MOST_UNSEEN = 0.07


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
        self._unseen = 0.0  # by which the rival may have begun in frames that were skipped
        self._step = FRAME

    def push(self, span: Span) -> None:
        zone = span.reading.zone
        before, self._step = self._step, span.seconds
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
                self._unseen = min(MOST_UNSEEN, max(0.0, before - FRAME))
            # A gaze on the border of two zones holds neither, and is still no longer on the last.
            wandering = reaches(span.end - self._free_since, 2 * SHORTEST)
            if wandering or reaches(span.end - self._rival.start + self._unseen, SHORTEST):
                self._current = Glance(zone, self._free_since, span.end)
                self.glances.append(self._current)
                self._rival = self._free_since = None
