"""What was seen of the driver in one frame. Everything after the vision starts from these."""

import math
from typing import Literal

from gazeway_models.signals.schema import Absence, Angles, Box, Observation

__all__ = ["Absence", "Angles", "Box", "Observation", "Seat", "tick_of"]

Seat = Literal["left", "right"]
# The `gaze_error` of a gaze from the head alone. The two stray 10° apart, and the head errs too.
HEAD_ERROR = 12.0


def tick_of(t: float, fps: float) -> int:
    return math.floor((t + 0.002) * fps)  # the margin forgives timestamps rounded to milliseconds
