"""Finds yawns: the mouth opens wider than for any word, and stays open."""

import math
from dataclasses import dataclass, replace

from gazeway_models.attention.spans import Span, Yawning, reaches
from gazeway_models.zones.expression import gape

# Of a wide open mouth. In YawDD, a held note reaches 0.5, and a yawn 0.7 or more.
OPEN, WIDE = 0.35, 0.6
# Seconds. Talk and laughter shut the mouth sooner, and a jaw that hangs for longer is no yawn.
SHORTEST, WIDE_FOR, LONGEST = 1.5, 0.6, 12.0
MISREAD, UNSEEN = 0.5, 2.0  # for which a yawn may read as narrow, or not show: `gap_seconds`
AFTERMATH = 1.0  # until the eyes have opened again


@dataclass(slots=True)
class Yawn:
    start: float
    end: float


class YawnTracker:
    def __init__(self) -> None:
        self.yawns: list[Yawn] = []  # those that have ended
        self._open: Yawn | None = None
        self._wide = 0.0
        self._ended_at = -math.inf  # when the last was known to be over, which a hand can delay

    def place(self, span: Span) -> Span:
        """The span, with its part in a yawn."""
        if (width := gape(span.reading.seen)) is not None and width >= OPEN:
            self._open = self._open or Yawn(span.start, span.end)
            self._open.end = span.end
            self._wide += span.seconds * (width >= WIDE)
        elif yawn := self._open:
            talking = width is not None and not reaches(self._wide, WIDE_FOR)
            lapse = UNSEEN if width is None else MISREAD
            if talking or not reaches(lapse, span.end - yawn.end):
                self.finish()
                self._ended_at = span.start if self.yawns and self.yawns[-1] is yawn else -math.inf
        phase = self._phase(span)
        return replace(span, yawning=phase) if phase else span

    def finish(self) -> None:
        if (yawn := self._open) and reaches(self._wide, WIDE_FOR):
            length = yawn.end - yawn.start
            if reaches(length, SHORTEST) and length < LONGEST:
                self.yawns.append(yawn)
        self._open, self._wide = None, 0.0

    def _phase(self, span: Span) -> Yawning | None:
        if self._open and self._wide and span.end - self._open.start < LONGEST:
            return "during"
        lately = self.yawns and span.start - self.yawns[-1].end < AFTERMATH
        return "after" if lately or span.start == self._ended_at else None
