"""Square, rotated regions of a picture. Pictures are upright BGR arrays."""

import math
from dataclasses import dataclass

import cv2
import numpy as np


@dataclass(frozen=True)
class Square:
    """A centre and a side in pixels, and the angle of its top edge in radians, clockwise."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    def to_picture(self, size: int) -> np.ndarray:
        """The 2x3 matrix from the points of a `size`-pixel crop to the picture's."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        linear = np.array([[cos, -sin], [sin, cos]]) * self.side / size
        return np.column_stack([linear, (self.x, self.y) - linear @ (size / 2, size / 2)])

    def cut(self, picture: np.ndarray, size: int) -> np.ndarray:
        # Bilinear sampling skips pixels when it shrinks a lot, which keeps a dark picture's noise.
        factor = 2 if self.side > 2 * size else 1
        matrix = self.to_picture(size * factor)
        matrix[:, 2] += matrix[:, :2] @ (0.5, 0.5) - 0.5  # OpenCV counts from pixel centres
        crop = cv2.warpAffine(
            picture,
            matrix,
            (size * factor, size * factor),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return crop if factor == 1 else cv2.resize(crop, (size, size), interpolation=cv2.INTER_AREA)


def angle_between(left: np.ndarray, right: np.ndarray) -> float:
    return math.atan2(right[1] - left[1], right[0] - left[0])


def rgb_planes(crop: np.ndarray) -> np.ndarray:
    return crop.transpose(2, 0, 1)[::-1].astype(np.float32)
