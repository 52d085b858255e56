"""Says what a dark picture means, from the light before it. Night does not fall in a second."""

import math
from dataclasses import replace

from gazeway_models.observation import Observation

# Set by hand, on painted pictures: no real clip shows a covered lens.
LIT = 0.25  # of white: twice what `too_dark` allows
SUDDEN_SECONDS = 1.0
STILL_ENOUGH = 0.5  # of the light that last showed a face. Much of it was the face itself


class Blackout:
    def __init__(self) -> None:
        self._lit_at = -math.inf
        self._enough = math.inf
        self._covered = False

    def explain(self, seen: Observation) -> Observation:
        if (light := seen.light) is None:
            return seen
        if seen.gaze:
            self._enough = STILL_ENOUGH * light
        elif seen.absence == "too_dark" and light > self._enough:
            seen = replace(seen, absence="no_face")
        if seen.gaze or seen.absence == "no_face":
            self._covered = False
            self._lit_at = seen.t if light >= LIT else self._lit_at
        elif seen.t - self._lit_at <= SUDDEN_SECONDS:
            self._covered = True
        if self._covered and seen.absence == "too_dark":
            return replace(seen, absence="camera_blocked")
        return seen
