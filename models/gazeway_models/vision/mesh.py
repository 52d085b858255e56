"""The face mesh: 468 points in three dimensions, with refined lids and the irises."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gazeway_models.vision.crop import Square, angle_between, rgb_planes
from gazeway_models.vision.runtime import Network

SIZE = 192
MARGIN = 1.5  # the network wants this much of the picture around a face
# Left and right are the picture's. Each eye: outer corner, lower lid, inner corner, upper lid.
EYE_POINTS = (
    (33, 7, 163, 144, 145, 153, 154, 155, 133, 246, 161, 160, 159, 158, 157, 173),
    (263, 249, 390, 373, 374, 380, 381, 382, 362, 466, 388, 387, 386, 385, 384, 398),
)


@dataclass(frozen=True)
class Face:
    """Points in the picture's pixels. Depth is to the same scale, and grows away from us."""

    points: np.ndarray  # [468, 3]
    irises: np.ndarray  # [2 eyes, centre and 4 rim points, 2]
    presence: float

    @cached_property
    def square(self) -> Square:
        """Tight around the face, eyes level."""
        angle = angle_between(self.points[33], self.points[263])
        low, high = self.points[:, :2].min(0), self.points[:, :2].max(0)
        x, y = (low + high) / 2
        return Square(float(x), float(y), float((high - low).max()), angle)


class Mesh:
    def __init__(self, network: Network) -> None:
        self._network = network

    def __call__(self, picture: np.ndarray, around: Square) -> Face:
        region = replace(around, side=around.side * MARGIN)
        output = self._network(image=rgb_planes(region.cut(picture, SIZE)) / 255)
        points = output["mesh"].reshape(-1, 3).astype(np.float64)
        for name, indices in zip(("left_eye", "right_eye"), EYE_POINTS, strict=True):
            points[indices, :2] = output[name].reshape(-1, 2)[: len(indices)]
        irises = np.stack([output["left_iris"], output["right_iris"]]).reshape(2, -1, 2)
        matrix = region.to_picture(SIZE)
        linear, shift = matrix[:, :2].T, matrix[:, 2]
        points[:, :2] = points[:, :2] @ linear + shift
        points[:, 2] *= region.side / SIZE
        presence = 0.5 + 0.5 * math.tanh(output["presence"][0] / 2)
        return Face(points, irises @ linear + shift, presence)
