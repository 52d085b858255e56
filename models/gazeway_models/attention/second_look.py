"""Which seconds of a video to watch again before its events accuse anyone."""

import math
from collections.abc import Iterable

from gazeway_models.attention.detection import Detection

MARGIN = 0.5  # seconds to each side: twice the longest step between two first looks
EDGE = 15  # seconds at each end of an event; the two cover a whole window of time sharing
# A clip may cost the larger of these. Ordinary driving needs some seconds in an hour.
BUDGET_SECONDS, BUDGET_SHARE = 120, 0.2

Period = tuple[float, float]


def periods_to_watch(events: Iterable[Detection], start: float, end: float) -> list[Period]:
    """Of the clip that lies from `start` to `end` among the events, in its own seconds.

    Only marginal events are, and the shortest first, as a few wrong frames are enough for those.
    """
    duration = round(end - start, 3)
    doubted = [e for e in events if e.marginal and e.start < end and e.end > start]
    budget, chosen = max(BUDGET_SECONDS, BUDGET_SHARE * duration), set[int]()
    for event in sorted(doubted, key=lambda e: (round(e.end - e.start, 3), e.start)):
        first = max(0, math.floor(round(event.start - start, 3) - MARGIN))
        last = math.ceil(min(duration, round(event.end - start, 3) + MARGIN))
        seconds = range(first, last)
        wanted = {*seconds[:EDGE], *seconds[-EDGE:]} - chosen
        if len(chosen) + len(wanted) <= budget:
            chosen |= wanted
    firsts = sorted(second for second in chosen if second - 1 not in chosen)
    lasts = sorted(second for second in chosen if second + 1 not in chosen)
    return [(first, min(last + 1, duration)) for first, last in zip(firsts, lasts, strict=True)]
