"""Tells a dark cover on the lens from night: night does not fall within a second."""

import math
from dataclasses import replace

from gazeway_models.observation import Observation

LIT = 0.25  # of white: twice what `too_dark` allows
SUDDEN_SECONDS = 1.0


class Blackout:
    def __init__(self) -> None:
        self._lit_at = -math.inf
        self._covered = False

    def explain(self, seen: Observation) -> Observation:
        if seen.gaze or seen.absence == "no_face":
            self._covered = False
            if (seen.light or 0) >= LIT:
                self._lit_at = seen.t
        elif seen.t - self._lit_at <= SUDDEN_SECONDS:
            self._covered = True
        if self._covered and seen.absence == "too_dark":
            return replace(seen, absence="camera_blocked")
        return seen
