"""Picks the frames of unlabelled video whose model-made labels are worth learning."""

import math
from collections import Counter

from gazeway_models.observation import Observation

MIN_EYES_SEEN = 0.9
MIN_OPENNESS = 0.35
MAX_STEP = 5.0  # degrees since the frame before; more is a blink, a blur or the model's noise
MAX_GAP = 0.5  # seconds within which a frame counts as the one before
CELL = 5.0  # degrees
PER_CELL = 4  # frames a minute: most of a drive is one look at the road


class ClearFrames:
    """Is shown every observation of one clip, in order."""

    def __init__(self) -> None:
        self._before: Observation | None = None
        self._taken: Counter[tuple[float, float, float]] = Counter()

    def takes(self, seen: Observation) -> bool:
        before, self._before = self._before, seen if _clear(seen) else None
        if not (before and before.gaze and self._before and seen.gaze):
            return False
        if seen.t - before.t > MAX_GAP or math.dist(seen.gaze, before.gaze) > MAX_STEP:
            return False
        cell = seen.t // 60, seen.gaze.yaw // CELL, seen.gaze.pitch // CELL
        self._taken[cell] += 1
        return self._taken[cell] <= PER_CELL


def _clear(seen: Observation) -> bool:
    return seen.eyes_seen >= MIN_EYES_SEEN and (seen.eye_openness or 0) >= MIN_OPENNESS
