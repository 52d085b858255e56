"""The mouth's shape. A smile narrows the eyes, and a yawn tips the head back."""

import math
from dataclasses import replace

from gazeway_models.vision.crop import Square
from gazeway_models.vision.face.mesh import MARGIN, SIZE, Face
from gazeway_models.vision.picture import Picture
from gazeway_models.vision.runtime import Network

# Points of the mesh, and of the lips' own network.
_OUTER_CORNERS_OF_EYES, _CORNERS, _INNER_LIPS = (33, 263), (61, 291), (13, 14)
_REFINED_INNER_LIPS = 25, 35
# Of the span of the eyes.
WIDE_OPEN = 0.55  # nine in ten of YawDD's stills of a yawn are narrower
PLAINLY_NARROW = 0.06  # by the mesh, which draws 1 of those 167 narrower, and most other mouths
OPENED = 0.08  # by the lips' network, which draws none of YawDD's other stills wider
# In a wide yawn the mesh takes the lower teeth for the chin, and its crop cuts off the jaw. With
# this second crop, in sides of the face, a tenth more of those yawns read as wide.
JAW_MARGIN, JAW_DROP = 1.7, 0.12
FLAT = 0.06  # of the lips against the skin. In `fleet/` masks are under it, and bare mouths over
STEADY_SECONDS = 0.3  # a yawn changes little in this time, however often the eyes are looked at
QUIET_SECONDS = 1.0  # for a mouth that both networks draw narrow. A yawn lasts longer


def mouth_width(face: Face) -> float:
    """Against the span of the eyes."""
    return _length(face, _CORNERS) / _length(face, _OUTER_CORNERS_OF_EYES)


class Lips:
    """For one run of frames. The mesh draws a yawn no wider than a song, so this checks it."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._last = -math.inf, 0.0  # when it last checked, and what it found

    def openness(self, t: float, picture: Picture, face: Face) -> float | None:
        """From 0 to 1, or None behind a plain mask, on which the mesh draws a shut mouth."""
        span = _length(face, _OUTER_CORNERS_OF_EYES)
        if _contrast(picture, face, span) < FLAT:
            return None
        if (gap := _length(face, _INNER_LIPS) / span) > PLAINLY_NARROW:
            quiet = max(gap, self._last[1]) < OPENED
            if abs(t - self._last[0]) > (QUIET_SECONDS if quiet else STEADY_SECONDS):
                self._last = t, self._gap(picture, face, span)
            gap = self._last[1]
        return min(1.0, gap / WIDE_OPEN)

    def _gap(self, picture: Picture, face: Face, span: float) -> float:
        square = face.square
        gap = self._read(picture, replace(square, side=MARGIN * square.side)) / span
        if gap < OPENED:
            return gap
        lower = replace(square, y=square.y + JAW_DROP * square.side, side=JAW_MARGIN * square.side)
        return max(gap, self._read(picture, lower) / span)

    def _read(self, picture: Picture, region: Square) -> float:
        points = self._network(image=region.cut(picture, SIZE))["lips"].reshape(-1, 2)
        return math.dist(*(points[n] for n in _REFINED_INNER_LIPS)) * region.side / SIZE


def _contrast(picture: Picture, face: Face, span: float) -> float:
    x, y, _ = face.points[_INNER_LIPS, :].mean(0).tolist()
    lips = Square(x, y, span / 3, face.square.angle).cut(picture, 12)
    return float(lips[..., 1].std()) / face.skin


def _length(face: Face, ends: tuple[int, int]) -> float:
    return math.dist(face.points[ends[0]], face.points[ends[1]])
