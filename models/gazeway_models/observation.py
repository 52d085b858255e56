"""What was seen of the driver in one frame. Everything after the vision starts from these."""

import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

Seat = Literal["left", "right"]
Absence = Literal["no_face", "too_dark", "camera_blocked", "frozen"]


class Angles(NamedTuple):
    """Degrees from the camera: yaw to the driver's own right, pitch up."""

    yaw: float
    pitch: float


class Box(NamedTuple):
    """A face's centre as shares of the picture's width and height, and its side of the width."""

    x: float
    y: float
    size: float


@dataclass(frozen=True, slots=True)
class Observation:
    t: float
    gaze: Angles | None = None  # None when there is no face, and `absence` says why
    head: Angles | None = None
    roll: float | None = None  # positive toward the driver's right shoulder
    eye_openness: float | None = None  # 0 shut to 1 wide open; None when the eyes are hidden
    eyes_seen: float = 1.0  # 0 to 1: how much of `gaze` comes from the eyes, not the head
    box: Box | None = None
    absence: Absence = "no_face"
    speed_kmh: float | None = None
    # The forest's [56, 2] points, in widths of the picture.
    landmarks: np.ndarray | None = field(default=None, compare=False)


def tick_of(t: float, fps: float) -> int:
    return math.floor((t + 0.002) * fps)  # the margin forgives timestamps rounded to milliseconds
