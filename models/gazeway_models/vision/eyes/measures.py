"""Measures each eye: how open it is, where its iris lies, and how well it is seen."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from gazeway_models.ramp import ramp
from gazeway_models.vision.crop import Square
from gazeway_models.vision.face.mesh import EYE_POINTS, Face
from gazeway_models.vision.picture import Picture

# Pixels, and times the distance between the corners, as Intel's demo crops for the gaze network.
CROP_SIZE, CROP_MARGIN = 60, 1.8
WASHED_OUT, USUAL_SHADES = 245, (20, 200)  # grey levels: all but white, and a well lit eye's range
WIDE_OPEN = 0.33  # the gap between the lids in eye widths, as the mesh draws the widest eyes
# From where an eye is hidden to where it is seen. Set by hand, on `drivers/` and painted lenses.
DARK_LENS = 0.25, 0.45  # the socket's bright parts, against the skin
WHITE_GLARE = 0.6, 0.3  # the share of the opening that is white
FLAT = 0.02, 0.04  # contrast: anything plain in front of the eye
PIXELS = 6, 11
FROM_EDGE = 0.2, 0.6  # eye widths to the picture's edge
# Likewise on `head-poses/`, in degrees of the head: for the eye behind the nose, and for both.
BEHIND_NOSE, IN_PROFILE = (55, 30), (70, 50)
# Skin under an eye against the face's. In YawDD, 98% of bare eyes and clear glasses lie above 0.72,
# and three in five sunglasses under 0.55. Deep shadows lie between.
LENS_SHADES = 0.48, 0.55


@dataclass(frozen=True)
class Eye:
    """Lengths are in eye widths, from the middle of the line between the corners."""

    square: Square  # an eye's width to the side
    facing: int  # 1 on the picture's left, and -1 on its right
    crop: np.ndarray
    openness: float  # by the mesh
    iris_right: float
    iris_down: float
    upper_lid_down: float
    glare: float  # the share of it that is far brighter than the skin around
    cheek: float  # the brightness just under it, against the skin's
    seen: float  # 0 to 1


def measure_eyes(picture: Picture, face: Face, head_yaw: float) -> tuple[Eye, Eye]:
    """The eye on the picture's left, then the other."""
    # Turning to their right takes the eye on the picture's left behind the nose.
    left, right = _measure(picture, face, 0, head_yaw), _measure(picture, face, 1, -head_yaw)
    # Mirrored lenses can be as bright as an eye. They give themselves away below it, on both sides.
    if (bare := ramp((left.cheek + right.cheek) / 2, *LENS_SHADES)) < 1:
        return replace(left, seen=bare * left.seen), replace(right, seen=bare * right.seen)
    return left, right


def lid_depths(depths: list[float]) -> tuple[float, float]:
    """The middles of the lower and the upper lid, from the 16 points of an eye's outline."""
    return sum(depths[3:6]) / 3, sum(depths[11:14]) / 3


def _measure(picture: Picture, face: Face, side: int, turned_away: float) -> Eye:
    points = face.points[EYE_POINTS[side], :]
    left, right = (points[0], points[8]) if side == 0 else (points[8], points[0])
    width = math.dist(left, right)  # in depth too, so that a turn does not change it
    middle, span = (left + right)[:2] / 2, math.dist(left[:2], right[:2])
    along = (right - left)[:2] / span
    down = np.array([-along[1], along[0]])
    lower, upper = lid_depths(((points[:, :2] - middle) @ down).tolist())
    iris = face.irises[side, 0] - middle

    x, y = middle.tolist()
    crop = Square(x, y, span * CROP_MARGIN, face.square.angle).cut(picture, CROP_SIZE)
    grey = cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY)
    socket, opening = np.sort(grey[15:45, 10:50], None, "stable"), grey[22:38, 14:46]
    contrast = float(cv2.meanStdDev(opening)[1].item()) / face.skin
    glaring = np.count_nonzero(opening > max(235, 1.1 * face.skin)) / opening.size
    cheek = float(np.sort(grey[42:54, 12:48], None, "stable")[216])  # the median
    edge = min(x, y, picture.shape[1] - x, picture.shape[0] - y)
    seen = min(
        ramp(float(socket[int(0.85 * socket.size)]) / face.skin, *DARK_LENS),
        ramp(float(glaring), *WHITE_GLARE),
        ramp(contrast, *FLAT),
        ramp(width, *PIXELS),
        ramp(edge / width, *FROM_EDGE),
        ramp(turned_away, *BEHIND_NOSE),
        ramp(abs(turned_away), *IN_PROFILE),
    )
    if face.skin > WASHED_OUT:  # the gaze network takes a pale iris for no turn at all
        crop = cv2.normalize(crop, crop, *USUAL_SHADES, cv2.NORM_MINMAX)
    return Eye(
        Square(x, y, width, face.square.angle),
        1 - 2 * side,
        crop,
        ramp((lower - upper) / width, 0, WIDE_OPEN),
        float(iris @ along) / width,
        float(iris @ down) / width,
        upper / width,
        float(np.count_nonzero(opening > 1.3 * max(face.skin, cheek))) / opening.size,
        cheek / face.skin,
        seen,
    )
