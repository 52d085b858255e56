"""The mouth's shape. A smile narrows the eyes, and a yawn tips the head back."""

import math

from gazeway_models.vision.mesh import Face

# Points of the mesh.
_OUTER_CORNERS_OF_EYES, _CORNERS, _INNER_LIPS = (33, 263), (61, 291), (13, 14)
WIDE_OPEN = 0.4  # of the span of the eyes: the widest yawns in YawDD


def mouth_shape(face: Face) -> tuple[float, float]:
    """Its width against the span of the eyes, and how open it is from 0 to 1."""
    span, width, gap = (
        math.dist(face.points[a], face.points[b])
        for a, b in (_OUTER_CORNERS_OF_EYES, _CORNERS, _INNER_LIPS)
    )
    return width / span, min(1.0, gap / span / WIDE_OPEN)
