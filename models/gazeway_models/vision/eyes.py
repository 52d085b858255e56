"""Measures each eye: how open it is, where its iris lies, and how well it is seen."""

from dataclasses import dataclass

import cv2
import numpy as np

from gazeway_models.vision.crop import Square
from gazeway_models.vision.mesh import EYE_POINTS, Face

CROP_SIZE = 60
CROP_MARGIN = 1.8  # times the distance between the corners, as the gaze network expects
WIDE_OPEN = 0.33  # the gap between the lids, in eye widths
_SKIN = [151, 9, 50, 280, 205, 425, 4]  # forehead, cheeks and nose, clear of most sunglasses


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


def measure_eyes(picture: np.ndarray, face: Face, head_yaw: float) -> tuple[Eye, Eye]:
    """The eye on the picture's left, then the other."""
    skin = _skin_brightness(picture, face)
    # Turning to their right takes the eye on the picture's left behind the nose.
    return _measure(picture, face, 0, skin, head_yaw), _measure(picture, face, 1, skin, -head_yaw)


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


def _measure(picture: np.ndarray, face: Face, side: int, skin: float, turned_away: float) -> Eye:
    points = face.points[list(EYE_POINTS[side])]
    left, right = (points[0], points[8]) if side == 0 else (points[8], points[0])
    width = float(np.linalg.norm(right - left))  # in depth too, so that a turn does not change it
    middle, span = (left + right)[:2] / 2, (right - left)[:2]
    along = span / np.linalg.norm(span)
    down = np.array([-along[1], along[0]])
    lower, upper = ((points[lid, :2].mean(0) - middle) @ down for lid in (np.s_[3:6], np.s_[11:14]))
    iris = face.irises[side, 0] - middle

    region = Square(
        middle[0], middle[1], float(np.linalg.norm(span)) * CROP_MARGIN, face.square.angle
    )
    crop = region.cut(picture, CROP_SIZE)
    grey = cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY)
    socket, opening = grey[15:45, 10:50], grey[22:38, 14:46]
    contrast = float(opening.std()) / skin
    edge = min(*middle, *(picture.shape[1::-1] - middle))
    seen = min(
        _ramp(float(np.percentile(socket, 85)) / skin, 0.25, 0.45),  # dark lenses
        _ramp(float(np.mean(opening > max(235, 1.1 * skin))), 0.6, 0.3),  # glare
        _ramp(contrast, 0.02, 0.04),  # anything flat in front of the eye
        _ramp(width, 6, 11),  # too few pixels
        _ramp(edge / width, 0.2, 0.6),  # out of the picture
        _ramp(turned_away, 55, 30),
        _ramp(abs(turned_away), 70, 50),
    )
    return Eye(
        crop,
        float(np.clip((lower - upper) / width / WIDE_OPEN, 0, 1)),
        float(iris @ along) / width,
        float(iris @ down) / width,
        float(upper) / width,
        contrast,
        seen,
    )


def _skin_brightness(picture: np.ndarray, face: Face) -> float:
    size = max(2, round(face.square.side / 25))
    patches = [cv2.getRectSubPix(picture, (size, size), xy) for xy in face.points[_SKIN, :2]]
    grey = np.mean(patches, axis=(1, 2)) @ (0.114, 0.587, 0.299)
    return max(float(np.median(grey)), 1.0)


def _ramp(value: float, zero_at: float, one_at: float) -> float:
    return min(1.0, max(0.0, (value - zero_at) / (one_at - zero_at)))
