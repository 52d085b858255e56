"""The early signs of drowsiness: yawns, long blinks and nods."""

from collections import Counter
from typing import NamedTuple

from gazeway_models.attention.spans import Span, reaches
from gazeway_models.zones.lids import BLINK_SECONDS
from gazeway_models.zones.sets import EYES_CLOSED

# A look at the cluster can pass for a long blink, so those count for less, and for less long.
WEIGHTS = {"yawn": 1.0, "nod": 1.0, "long blink": 0.5}
BLINK_MEMORY = 0.4  # of the window
MICROSLEEP = 1.0  # seconds: Euro NCAP's, and by default an event of its own
# Eyes that read as half shut anyway, as behind glasses at night, show long blinks that are none.
READABLE, USUAL_SECONDS = 0.5, 10.0
# In a nod the lids shut first, and then the head sinks. To look down, both drop at once.
NOD_DEGREES, NOD_LEAD, LONGEST_NOD = 12.0, 0.3, 4.0


class Sign(NamedTuple):
    kind: str
    start: float
    seconds: float


class Signs:
    """Those of the last `window` seconds."""

    def __init__(self, window: float) -> None:
        self.recent: list[Sign] = []
        self._window = window
        self._yawn: list[float] = []  # its start and end so far
        self._closure: list[Span] = []
        self._too_long = False
        self._usual = self._watched = 0.0  # how open the eyes have lately been, and for how long

    @property
    def weight(self) -> float:
        return sum(WEIGHTS[sign.kind] for sign in self.recent)

    def push(self, span: Span) -> list[Sign]:
        """Returns those that have just ended."""
        new = [sign for sign in (self._yawned(span), self._closed(span)) if sign]
        if self.recent or new:
            self.recent = [s for s in (*self.recent, *new) if span.end - s.start < self._life(s)]
        return new

    def _life(self, sign: Sign) -> float:
        return self._window * (BLINK_MEMORY if sign.kind == "long blink" else 1)

    def _yawned(self, span: Span) -> Sign | None:
        if span.yawning == "during":
            shown = span.reading.seen.mouth_openness is not None
            self._yawn = [(self._yawn or [span.start])[0], span.end] if shown else self._yawn
            return None
        yawn, self._yawn = self._yawn, []
        return Sign("yawn", yawn[0], yawn[1] - yawn[0]) if yawn and span.yawning else None

    def _closed(self, span: Span) -> Sign | None:
        lids, closure = span.reading.seen.eye_openness, self._closure
        if span.reading.shut or span.reading.lowered:
            self._too_long = bool(closure) and span.end - closure[0].start > LONGEST_NOD
            if not self._too_long:
                closure.append(span)
            return None
        if lids is not None:
            self._watched = min(USUAL_SECONDS, self._watched) + span.seconds
            self._usual += (lids - self._usual) * span.seconds / self._watched
        if not closure:
            return None
        self._closure, start, seconds = [], closure[0].start, closure[-1].end - closure[0].start
        if self._too_long or any(each.yawning for each in closure):
            return None
        if _is_nod(closure):
            return Sign("nod", start, seconds)
        closed = sum(each.seconds for each in closure if each.reading.zone == EYES_CLOSED)
        long = reaches(closed, BLINK_SECONDS) and not reaches(seconds, MICROSLEEP)
        return Sign("long blink", start, seconds) if long and self._usual > READABLE else None


def in_words(signs: Counter[str]) -> str:
    counts = [f"{count} {kind}{'s' * (count > 1)}" for kind, count in signs.most_common()]
    return " and ".join(filter(None, (", ".join(counts[:-1]), counts[-1])))


def _is_nod(closure: list[Span]) -> bool:
    pitches = [(span.start, head.pitch) for span in closure if (head := span.reading.seen.head)]
    drops = [(t - pitches[0][0], pitches[0][1] - pitch) for t, pitch in pitches]
    early = max((drop for t, drop in drops if reaches(NOD_LEAD, t)), default=0)
    deepest = max((drop for _, drop in drops), default=0)
    return deepest >= NOD_DEGREES and early <= min(deepest / 2, NOD_DEGREES)
