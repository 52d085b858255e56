"""Square, rotated regions of a picture."""

import math
from dataclasses import dataclass

import numpy as np

from gazeway_models.observation import Box
from gazeway_models.vision.picture import Picture, view


@dataclass(frozen=True)
class Square:
    """A centre and a side in pixels, and the angle of its top edge in radians, clockwise."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    def to_picture(self, size: int) -> np.ndarray:
        """The 2x3 matrix from the points of a `size`-pixel crop to the picture's."""
        cos, sin = self.side * math.cos(self.angle), self.side * math.sin(self.angle)
        return np.array(
            [
                [cos / size, -sin / size, self.x - (cos - sin) / 2],
                [sin / size, cos / size, self.y - (sin + cos) / 2],
            ]
        )

    def box_in(self, picture: Picture) -> Box:
        height, width = picture.shape[:2]
        return Box(float(self.x / width), float(self.y / height), float(self.side / width))

    def cut(self, picture: Picture, size: int) -> np.ndarray:
        return view(picture, self.to_picture(size), (size, size))


def angle_between(left: np.ndarray, right: np.ndarray) -> float:
    return math.atan2(right[1] - left[1], right[0] - left[0])
