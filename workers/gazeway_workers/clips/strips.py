"""An event's strip: a few small frames, from before it to after it.

They travel and are stored as stills, with a mark before the subject that they are filed under.
"""

import math

import numpy as np

from gazeway_models.attention.detection import Detection
from gazeway_models.attention.near_misses import Moment

MARK = "strip:"  # which no zone's name can have
MARGIN = 1.0  # seconds before the event and after it
INSET = 0.2  # seconds from its edges, where the eyes may still be on their way
INNER = 4  # frames within it
APART = 0.15  # seconds, under which two frames would be one


def strip_times(start: float, end: float, first: float = 0, last: float = math.inf) -> list[float]:
    """Those within the video from `first` to `last`. The first two do not depend on `end`."""
    inner = np.linspace(start + INSET, max(start + INSET, end - INSET), INNER).tolist()
    before = max(first, start - MARGIN) if first <= start - INSET else start - MARGIN
    after = min(last - INSET, end + MARGIN) if last >= end + 2 * INSET else end + MARGIN
    times: list[float] = []
    for t in (before, *inner, after):
        if first <= t <= last - INSET / 2 and (not times or t - times[-1] >= APART):
            times.append(round(t, 3))
    return times


def strip_moments(event: Detection, first: float = 0, last: float = math.inf) -> list[Moment]:
    return [Moment(t, MARK + event.type) for t in strip_times(event.start, event.end, first, last)]


def in_strip(moment: Moment) -> bool:
    return moment.zone.startswith(MARK)


def one_at_a_time(stills: dict[Moment, bytes]) -> dict[Moment, bytes]:
    """A recording has one picture of a moment, and a full still serves a strip too."""
    small_first = sorted(stills, key=in_strip, reverse=True)
    kept = {moment.t: moment for moment in small_first}
    return {moment: stills[moment] for moment in sorted(kept.values())}
