"""Measures each eye: how open it is, where its iris lies, and how well it is seen."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from gazeway_models.vision.crop import Square
from gazeway_models.vision.mesh import EYE_POINTS, Face
from gazeway_models.vision.picture import Picture

CROP_SIZE = 60
CROP_MARGIN = 1.8  # times the distance between the corners, as the gaze network expects
WASHED_OUT, USUAL_SHADES = 245, (20, 200)  # grey levels
WIDE_OPEN = 0.33  # the gap between the lids, in eye widths


@dataclass(frozen=True)
class Eye:
    """Lengths are in eye widths, from the middle of the line between the corners."""

    crop: np.ndarray
    openness: float
    iris_right: float
    iris_down: float
    upper_lid_down: float
    contrast: float  # within the lids, against the skin's brightness
    seen: float  # 0 to 1


def measure_eyes(picture: Picture, face: Face, head_yaw: float) -> tuple[Eye, Eye]:
    """The eye on the picture's left, then the other."""
    # Turning to their right takes the eye on the picture's left behind the nose.
    return _measure(picture, face, 0, head_yaw), _measure(picture, face, 1, -head_yaw)


def openness(eyes: tuple[Eye, Eye]) -> float | None:
    """One figure for both eyes, or None if neither can be judged."""
    best = max(eye.seen for eye in eyes)
    if best < 0.5:
        return None
    visible = sorted((eye for eye in eyes if eye.seen > best / 2), key=lambda eye: eye.openness)
    narrow, wide = visible[0], visible[-1]
    if wide.openness - narrow.openness < 0.2:
        return (narrow.openness + wide.openness) / 2
    # The mesh draws an open eye over hair or shadow, so believe it only where an iris shows.
    return wide.openness if wide.contrast > 2 * narrow.contrast else narrow.openness


def _measure(picture: Picture, face: Face, side: int, turned_away: float) -> Eye:
    points = face.points[EYE_POINTS[side], :]
    left, right = (points[0], points[8]) if side == 0 else (points[8], points[0])
    width = math.dist(left, right)  # in depth too, so that a turn does not change it
    middle, span = (left + right)[:2] / 2, math.dist(left[:2], right[:2])
    along = (right - left)[:2] / span
    down = np.array([-along[1], along[0]])
    depths = ((points[:, :2] - middle) @ down).tolist()
    lower, upper = sum(depths[3:6]) / 3, sum(depths[11:14]) / 3
    iris = face.irises[side, 0] - middle

    x, y = middle.tolist()
    crop = Square(x, y, span * CROP_MARGIN, face.square.angle).cut(picture, CROP_SIZE)
    grey = cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY)
    socket, opening = np.sort(grey[15:45, 10:50], None, "stable"), grey[22:38, 14:46]
    contrast = float(cv2.meanStdDev(opening)[1].item()) / face.skin
    glaring = np.count_nonzero(opening > max(235, 1.1 * face.skin)) / opening.size
    edge = min(x, y, picture.shape[1] - x, picture.shape[0] - y)
    seen = min(
        _ramp(float(socket[int(0.85 * socket.size)]) / face.skin, 0.25, 0.45),  # dark lenses
        _ramp(float(glaring), 0.6, 0.3),  # glare
        _ramp(contrast, 0.02, 0.04),  # anything flat in front of the eye
        _ramp(width, 6, 11),  # too few pixels
        _ramp(edge / width, 0.2, 0.6),  # out of the picture
        _ramp(turned_away, 55, 30),
        _ramp(abs(turned_away), 70, 50),
    )
    if face.skin > WASHED_OUT:  # the gaze network takes a pale iris for no turn at all
        crop = cv2.normalize(crop, crop, *USUAL_SHADES, cv2.NORM_MINMAX)
    return Eye(
        crop,
        _ramp((lower - upper) / width, 0, WIDE_OPEN),
        float(iris @ along) / width,
        float(iris @ down) / width,
        upper / width,
        contrast,
        seen,
    )


def _ramp(value: float, zero_at: float, one_at: float) -> float:
    return min(1.0, max(0.0, (value - zero_at) / (one_at - zero_at)))
