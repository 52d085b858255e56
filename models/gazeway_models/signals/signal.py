"""What is declared of a signal."""

import math
from dataclasses import dataclass
from typing import Literal

# `circular` takes the short way round 360 degrees. `nearest` is for what jumps or is a judgement.
Interpolation = Literal["linear", "circular", "nearest"]


@dataclass(frozen=True, kw_only=True)
class Signal:
    """A number, a named tuple of numbers, or a Literal of words."""

    unit: str = ""
    range: tuple[float, float] = (-math.inf, math.inf)  # that a table is held to
    slack: float = 0.0  # by which a table may overshoot the range, to be cut back to it
    steps: int  # stored steps to the unit
    interpolation: Interpolation
    in_tables: bool = False  # under its own name, and a tuple's parts as in `gaze_yaw`
    aliases: tuple[str, ...] = ()  # other names for a number's column
    in_frames: bool = False  # whether the API's frames show this number
    description: str | None = None  # in the API
