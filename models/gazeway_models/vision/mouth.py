"""The mouth's shape. A smile narrows the eyes, and a yawn tips the head back."""

import math
from dataclasses import replace

from gazeway_models.vision.mesh import MARGIN, SIZE, Face
from gazeway_models.vision.picture import Picture
from gazeway_models.vision.runtime import Network

# Points of the mesh, and of the lips' own network.
_OUTER_CORNERS_OF_EYES, _CORNERS, _INNER_LIPS = (33, 263), (61, 291), (13, 14)
_REFINED_INNER_LIPS = 25, 35
# Of the span of the eyes.
WIDE_OPEN = 0.55  # nine in ten of YawDD's stills of a yawn are narrower
PLAINLY_SHUT = 0.06  # by the mesh, which draws one in a hundred of those narrower


def mouth_width(face: Face) -> float:
    """Against the span of the eyes."""
    return _length(face, _CORNERS) / _length(face, _OUTER_CORNERS_OF_EYES)


def mouth_openness(picture: Picture, face: Face, lips: Network) -> float:
    """From 0 to 1. The mesh draws a yawn no wider than a song, so the lips' network checks it."""
    gap, span = _length(face, _INNER_LIPS), _length(face, _OUTER_CORNERS_OF_EYES)
    if gap > PLAINLY_SHUT * span:
        region = replace(face.square, side=face.square.side * MARGIN)
        points = lips(image=region.cut(picture, SIZE))["lips"].reshape(-1, 2)
        gap = math.dist(*(points[n] for n in _REFINED_INNER_LIPS)) * region.side / SIZE
    return min(1.0, gap / span / WIDE_OPEN)


def _length(face: Face, ends: tuple[int, int]) -> float:
    return math.dist(face.points[ends[0]], face.points[ends[1]])
