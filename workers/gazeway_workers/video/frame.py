"""A decoded frame, which costs nothing more until its picture is asked for."""

import math
import struct
from dataclasses import dataclass, field
from functools import cache

import av
import cv2
import numpy as np
from av.sidedata.sidedata import Type
from av.video.reformatter import ColorRange

from gazeway_models.vision.picture import Planes
from gazeway_workers.video.plan import View

MAX_SIDE = 1920  # larger pictures are shrunk: the networks see far fewer pixels anyway
MAX_PLANE_SIDE = 2592  # dashcams' 1440p and 1944p cost more to shrink whole than to crop from
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}
# The shares of red and blue in brightness, by the colour space's number in ITU-T H.273.
_SHARES = {1: (0.2126, 0.0722), 9: (0.2627, 0.0593)}
_USUAL_SHARES = (0.299, 0.114)


@dataclass(frozen=True)
class Frame:
    t: float
    decoded: av.VideoFrame
    pixel_aspect: float = 1.0
    view: View = field(default_factory=View)

    def bgr(self, max_side: int = MAX_SIDE) -> np.ndarray:
        """As a player would show it."""
        width, height = self._size(max_side, self.pixel_aspect)
        picture = self.decoded.to_ndarray(width=width, height=height, format="bgr24", threads=1)
        return _in_view(_displayed(picture, *_orientation(self.decoded)), self.view)

    def planes(self) -> Planes:
        """The same picture, for the vision. A plain frame is not even copied."""
        frame, (width, height) = self.decoded, self._size(MAX_PLANE_SIDE, 1)
        plain = frame.format.name in ("yuv420p", "yuvj420p")
        if not plain or (width, height) != (frame.width, frame.height):
            frame = frame.reformat(
                width, height, "yuv420p", dst_color_range=ColorRange.MPEG, threads=1
            )
        orientation = _orientation(self.decoded)
        y, u, v = (
            _displayed(np.asarray(p, np.uint8).reshape(p.height, -1)[:, : p.width], *orientation)
            for p in frame.planes
        )
        colours = _to_bgr(frame.colorspace, frame.color_range == ColorRange.JPEG)
        aspect = _turned_aspect(self.pixel_aspect, orientation[1])
        return seen_as(Planes(y, u, v, colours, aspect), self.view)

    def _size(self, max_side: int, aspect: float) -> tuple[int, int]:
        width, height = self.decoded.width * aspect, self.decoded.height
        scale = min(1.0, max_side / max(width, height))
        return max(1, round(width * scale)), max(1, round(height * scale))


def seen_as(planes: Planes, view: View) -> Planes:
    y, u, v = (_in_view(plane, view) for plane in (planes.y, planes.u, planes.v))
    return Planes(y, u, v, planes.to_bgr, _turned_aspect(planes.pixel_aspect, view.turns))


def _turned_aspect(pixel_aspect: float, turns: int) -> float:
    return 1 / pixel_aspect if turns % 2 else pixel_aspect


def _in_view(pixels: np.ndarray, view: View) -> np.ndarray:
    if view.half is not None:
        pixels = np.array_split(pixels, 2, axis=1)[view.half]
    if view.inset:
        height, width = pixels.shape[:2]
        left, top, right, bottom = np.multiply(view.inset, (width, height) * 2).round().astype(int)
        pixels = pixels[top:bottom, left:right]
    return _turned(pixels, view.turns)


def _orientation(frame: av.VideoFrame) -> tuple[bool, int]:
    """Whether to flip it top to bottom, and the quarter turns to the left that follow.

    The display matrix takes (x, y) to (ax + cy, bx + dy): see FFmpeg's libavutil/display.h.
    `frame.rotation` reads only where the x axis goes, which that flip leaves alone.
    """
    matrix = frame.side_data.get(Type.DISPLAYMATRIX)
    if matrix is None:
        return False, 0
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
    return a * d < b * c, round(math.atan2(-b, a) / (math.pi / 2)) % 4


def _displayed(pixels: np.ndarray, flipped: bool, turns: int) -> np.ndarray:
    return _turned(cv2.flip(pixels, 0) if flipped else pixels, turns)


def _turned(pixels: np.ndarray, turns: int) -> np.ndarray:
    return cv2.rotate(pixels, _TURNS[turns]) if turns else pixels


@cache
def _to_bgr(space: int, full_range: bool) -> np.ndarray:
    red, blue = _SHARES.get(space, _USUAL_SHARES)
    luma = np.array([blue, 1 - red - blue, red])
    from_bgr = np.array(
        [luma, ((1, 0, 0) - luma) / (2 - 2 * blue), ((0, 0, 1) - luma) / (2 - 2 * red)]
    )
    black, spans = (0, (255, 255, 255)) if full_range else (16, (219, 224, 224))
    linear = np.linalg.inv(from_bgr) * 255 / np.array(spans)
    return np.column_stack([linear, -linear @ (black, 128, 128)]).astype(np.float32)
