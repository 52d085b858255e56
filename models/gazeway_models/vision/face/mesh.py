"""The face mesh: 468 points in three dimensions, with refined lids and the irises."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

import cv2
import numpy as np

from gazeway_models.vision.crop import Square, angle_between
from gazeway_models.vision.picture import Picture, SkinTinted
from gazeway_models.vision.runtime import Network

SIZE, MARGIN = 192, 1.5  # pixels and sides of the face, as MediaPipe crops for this network
# Left and right are the picture's. Each eye: outer corner, lower lid, inner corner, upper lid.
EYE_POINTS = (
    (33, 7, 163, 144, 145, 153, 154, 155, 133, 246, 161, 160, 159, 158, 157, 173),
    (263, 249, 390, 373, 374, 380, 381, 382, 362, 466, 388, 387, 386, 385, 384, 398),
)
_SKIN = [151, 9, 50, 280, 205, 425, 4]  # forehead, cheeks and nose, clear of most sunglasses
MASKED = 0.6  # of the forehead's brightness. Behind a black mask, cheeks and nose have a third
CAST = 1.2  # skin has more red than green, and more green than blue. Grey has a ratio of 1
# Mirror pairs of points, and the two ends of the face, none of which talk or blink much.
_LEFT = [33, 133, 234, 127, 93, 61, 70, 105, 116, 172, 58]
_RIGHT = [263, 362, 454, 356, 323, 291, 300, 334, 345, 397, 288]
_FOREHEAD = [10, 151, 109, 338]
_CHIN = [152, 175, 199, 148, 377]
_AXES = np.zeros((2, 468))  # from the points to the lines across and down the face
_AXES[0, _LEFT], _AXES[0, _RIGHT] = -1, 1
_AXES[1, _FOREHEAD], _AXES[1, _CHIN] = -1 / len(_FOREHEAD), 1 / len(_CHIN)


@dataclass(frozen=True)
class Face:
    """Points in the picture's pixels. Depth is to the same scale, and grows away from us."""

    points: np.ndarray  # [468, 3]
    irises: np.ndarray  # [2 eyes, centre and 4 rim points, 2]
    presence: float
    skin: float  # its grey level
    off_colour: bool = False  # whether it must be shown to networks as `SkinTinted`

    @cached_property
    def square(self) -> Square:
        """Tight around the face, eyes level."""
        angle = angle_between(self.points[33], self.points[263])
        (left, right), (top, bottom) = ((float(v.min()), float(v.max())) for v in self.points.T[:2])
        return Square(
            (left + right) / 2, (top + bottom) / 2, max(right - left, bottom - top), angle
        )

    @cached_property
    def facing(self) -> np.ndarray:
        """The unit vector out of the face."""
        (a, b, c), (d, e, f) = (_AXES @ self.points).tolist()
        forward = (e * c - f * b, f * a - d * c, d * b - e * a)
        return np.divide(forward, math.hypot(*forward))


class Mesh:
    def __init__(self, network: Network) -> None:
        self._network = network

    def __call__(self, picture: Picture, around: Square) -> Face:
        region = replace(around, side=around.side * MARGIN)
        if off_colour := _is_off_colour(crop := region.cut(picture, SIZE)):
            crop = region.cut(SkinTinted(picture), SIZE)
        output = self._network(image=crop)
        points = output["mesh"].reshape(-1, 3).astype(np.float64)
        for name, indices in zip(("left_eye", "right_eye"), EYE_POINTS, strict=True):
            points[indices, :2] = output[name].reshape(-1, 2)[: len(indices)]
        irises = np.array([output["left_iris"], output["right_iris"]]).reshape(2, -1, 2)
        skin = _brightness(crop, points[_SKIN, :2])
        matrix = region.to_picture(SIZE)
        linear, shift = matrix[:, :2].T, matrix[:, 2]
        points[:, :2] = points[:, :2] @ linear + shift
        points[:, 2] *= region.side / SIZE
        presence = 0.5 + 0.5 * math.tanh(output["presence"][0] / 2)
        return Face(points, irises @ linear + shift, presence, skin, off_colour)


def _is_off_colour(crop: np.ndarray) -> bool:
    blue, green, red, _ = cv2.mean(crop[SIZE // 4 : -SIZE // 4 : 4, SIZE // 3 : -SIZE // 3 : 4])
    return max(blue, green) > CAST * red or blue > CAST * green


def _brightness(crop: np.ndarray, places: np.ndarray) -> float:
    patches = (cv2.mean(cv2.getRectSubPix(crop, (5, 5), xy)) for xy in places.tolist())
    greys = [0.114 * b + 0.587 * g + 0.299 * r for b, g, r, _ in patches]
    return max(1.0, median(greys), MASKED * min(greys[:2]))
