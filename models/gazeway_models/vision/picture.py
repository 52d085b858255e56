"""Upright pictures, and small views of them.

The networks see a few hundred pixels of each frame, so a decoded frame stays as its planes, and
only those pixels are turned into colours.
"""

import math
from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numpy as np


@dataclass(frozen=True)
class Planes:
    """Brightness, and two planes of colour at half its width and height."""

    y: np.ndarray
    u: np.ndarray
    v: np.ndarray
    to_bgr: np.ndarray  # 3x4
    pixel_aspect: float = 1.0  # the picture is so many times as wide as the planes

    @property
    def shape(self) -> tuple[int, int]:
        return self.y.shape[0], max(1, round(self.y.shape[1] * self.pixel_aspect))


@dataclass(frozen=True)
class Flipped:
    """Left to right, with nothing copied."""

    picture: "Picture"

    @property
    def shape(self) -> tuple[int, int]:
        return self.picture.shape[0], self.picture.shape[1]


@dataclass(frozen=True)
class SkinTinted:
    """Grey, tinted like skin. The networks look for that colour, which a cast takes away."""

    picture: "Picture"

    @property
    def shape(self) -> tuple[int, int]:
        return self.picture.shape[0], self.picture.shape[1]


Picture: TypeAlias = np.ndarray | Planes | Flipped | SkinTinted  # an array is BGR
# A usual skin's blue, green and red against its grey, by the shares of each in grey (BT.601).
_TO_SKIN = np.outer((0.7, 0.85, 1.15), (0.114, 0.587, 0.299))


def view(picture: Picture, to_picture: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """A BGR array of this width and height. The 2x3 matrix takes its points to the picture's."""
    if isinstance(picture, SkinTinted):
        return cv2.transform(view(picture.picture, to_picture, size), _TO_SKIN)
    if isinstance(picture, Flipped):
        back = to_picture * [[-1], [1]] + [[0, 0, picture.shape[1]], [0, 0, 0]]
        return view(picture.picture, back, size)
    if isinstance(picture, np.ndarray):
        return _warp(picture, to_picture, size)
    if picture.pixel_aspect != 1:
        to_picture = to_picture / [[picture.pixel_aspect], [1]]
    colours = [_warp(plane, to_picture / 2, size) for plane in (picture.u, picture.v)]
    return cv2.transform(cv2.merge([_warp(picture.y, to_picture, size), *colours]), picture.to_bgr)


def light_of(picture: Picture) -> float:
    """Its mean brightness from 0 to 1, by a few hundred pixels."""
    if isinstance(picture, Flipped | SkinTinted):
        return light_of(picture.picture)
    step = max(1, max(picture.shape[:2]) // 32)
    if isinstance(picture, np.ndarray):
        return float(picture[::step, ::step].mean()) / 255
    grey = picture.to_bgr[1] @ (picture.y[::step, ::step].mean(), 128, 128, 1)
    return max(0.0, float(grey) / 255)


def shrunk(
    picture: Picture, box: tuple[float, float, float, float], size: tuple[int, int]
) -> np.ndarray:
    """What lies within left, top, right and bottom."""
    left, top, right, bottom = box
    matrix = [[(right - left) / size[0], 0, left], [0, (bottom - top) / size[1], top]]
    return view(picture, np.array(matrix), size)


def _warp(plane: np.ndarray, to_plane: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    (a, b, x), (c, d, y) = to_plane.tolist()
    if (step := min(math.hypot(a, c), math.hypot(b, d))) > 2:  # so that only this part is halved
        left, right = _reach(x, a * size[0], b * size[1], step, plane.shape[1])
        top, bottom = _reach(y, c * size[0], d * size[1], step, plane.shape[0])
        plane, x, y = plane[top:bottom, left:right], x - left, y - top
    # Bilinear sampling skips pixels when it shrinks a lot, which keeps a dark picture's noise.
    while min(math.hypot(a, c), math.hypot(b, d)) > 2 and min(plane.shape[:2]) > 1:
        height, width = plane.shape[0] // 2, plane.shape[1] // 2
        even = plane[: 2 * height, : 2 * width]
        plane = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
        a, b, c, d, x, y = a / 2, b / 2, c / 2, d / 2, x / 2, y / 2
    # OpenCV counts from pixel centres.
    matrix = np.array([[a, b, x + (a + b - 1) / 2], [c, d, y + (c + d - 1) / 2]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(plane, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _reach(
    corner: float, across: float, down: float, margin: float, length: int
) -> tuple[int, int]:
    """The pixels that a view covers along one axis: at least one, even if it lies outside."""
    start = min(length - 1, max(0, math.floor(corner + min(0, across) + min(0, down) - margin)))
    return start, max(start + 1, math.ceil(corner + max(0, across) + max(0, down) + 2 * margin))
