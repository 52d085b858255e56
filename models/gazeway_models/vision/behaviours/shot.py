"""The driver's part of one frame, and the views of it that the networks get.

All of it is grey, so an infrared camera, a colour one and a colour cast give the same answer.
Lengths are in sides of the face, from its centre.
"""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from gazeway_models.vision.crop import Square
from gazeway_models.vision.picture import Flipped, Picture, SkinTinted, shrunk

SIZE = 224  # pixels, of both networks
KEPT = 2.4  # to each side: as far as any view reaches
SHARPEST = 2 * SIZE / 1.7  # pixels of a face. At twice what the closest view needs, it is halved
MOST_STRETCH = 4 / 3
MID_GREY, LOWEST_GAMMA = 0.4, 0.45  # a dark view is lifted toward the first, by the second at most


@dataclass(frozen=True)
class Area:
    across: float  # to each side
    top: float  # negative above the face's centre
    bottom: float

    def holds(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.asarray((abs(x) <= self.across) & (y >= self.top) & (y <= self.bottom))


@dataclass(frozen=True)
class View:
    area: Area
    # Where the picture ends, a view moves inward and keeps its shape, or else is stretched.
    stretched: bool = False


DRIVER = View(Area(1.7, -1.0, 2.4))  # the face, the chest, and a hand held out in front


@dataclass(frozen=True)
class Crop:
    pixels: np.ndarray
    box: tuple[float, float, float, float]  # left, top, right and bottom


@dataclass(frozen=True, eq=False)
class Shot:
    t: float
    pixels: np.ndarray
    face: Square  # in those pixels
    face_seen: bool  # or else that is where it last was

    @classmethod
    def of(cls, t: float, picture: Picture, face: Square, face_seen: bool = True) -> Self:
        """It is a copy, so that no frame is held on to."""
        height, width = picture.shape[:2]
        (left, right), (top, bottom) = _span(face.x, face, width), _span(face.y, face, height)
        pixels = _grey(picture, left, top, right, bottom)
        x, y, side = face.x - left, face.y - top, face.side
        while side > SHARPEST and min(pixels.shape) > 1:
            pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            x, y, side = x / 2, y / 2, side / 2
        return cls(t, pixels, Square(x, y, side), face_seen)

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom of what it shows."""
        (height, width), face = self.pixels.shape, self.face
        left, top = -face.x / face.side, -face.y / face.side
        return left, top, left + width / face.side, top + height / face.side

    def cut(self, box: tuple[float, float, float, float], size: tuple[int, int]) -> np.ndarray:
        face = self.face
        left, top, right, bottom = (face.side * length for length in box)
        in_pixels = face.x + left, face.y + top, face.x + right, face.y + bottom
        return shrunk(self.pixels, in_pixels, size)

    def crop(self, view: View) -> Crop:
        area, (left, top, right, bottom) = view.area, self.bounds
        if view.stretched:
            box = (
                max(left, -area.across),
                area.top,
                min(right, area.across),
                min(bottom, area.bottom),
            )
        else:
            tall = area.bottom - area.top
            width, height = min(2 * area.across, right - left), min(tall, bottom - top)
            width, height = min(width, MOST_STRETCH * height), min(height, MOST_STRETCH * width)
            x = min(max(-width / 2, left), right - width)
            y = min(max(area.top * height / tall, top), bottom - height)
            box = x, y, x + width, y + height
        return Crop(_lifted(self.cut(box, (SIZE, SIZE))), box)


def noise_in(pixels: np.ndarray) -> float:
    """Its standard deviation, by Immerkær's filter, which edges and slopes hardly pass."""
    second = np.array([1, -2, 1], np.float32)
    return float(np.median(abs(cv2.sepFilter2D(pixels, cv2.CV_32F, second, second)))) / 6 / 0.6745


def _span(centre: float, face: Square, length: int) -> tuple[int, int]:
    """At least a pixel, even of a face that has left the picture."""
    start = min(max(0, math.floor(centre - KEPT * face.side)), length - 1)
    return start, max(start + 1, min(length, math.ceil(centre + KEPT * face.side)))


def _grey(picture: Picture, left: int, top: int, right: int, bottom: int) -> np.ndarray:
    if isinstance(picture, Flipped):
        width = picture.shape[1]
        return cv2.flip(_grey(picture.picture, width - right, top, width - left, bottom), 1)
    if isinstance(picture, SkinTinted):
        return _grey(picture.picture, left, top, right, bottom)
    if isinstance(picture, np.ndarray):
        return cv2.cvtColor(picture[top:bottom, left:right], cv2.COLOR_BGR2GRAY)
    start, stop = math.floor(left / picture.pixel_aspect), math.ceil(right / picture.pixel_aspect)
    plane = cv2.resize(picture.y[top:bottom, start:stop], (right - left, bottom - top))
    levels = picture.to_bgr[1] @ np.array([np.arange(256), *np.full((2, 256), 128), np.ones(256)])
    return cv2.LUT(plane, levels.round().clip(0, 255).astype(np.uint8))


def _lifted(pixels: np.ndarray) -> np.ndarray:
    mean = np.clip(pixels.mean() / 255, 0.01, MID_GREY)
    gamma = max(LOWEST_GAMMA, math.log(MID_GREY) / math.log(mean))
    return cv2.LUT(pixels, (255 * (np.arange(256) / 255) ** gamma).astype(np.uint8))
