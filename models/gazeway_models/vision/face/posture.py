"""Tells a driver whose face is hidden from one who has leant out of the seat."""

from dataclasses import replace

import cv2
import numpy as np

from gazeway_models.vision.crop import Square
from gazeway_models.vision.picture import Picture

# In sides of the face: a square that just holds head and shoulders, and how much lower it lies.
BUST, LOWER = 2.2, 0.4
CELLS = 12  # a side. So few that a hand over the face changes little, in the lorries' clips


def same_posture(seated: Picture, face: Square, now: Picture) -> float | None:
    """From 0 to 1, how much the place of this head and these shoulders still looks as it did."""
    if seated.shape != now.shape:
        return None
    bust = replace(face, y=face.y + LOWER * face.side, side=BUST * face.side, angle=0)
    before, after = (_cells(picture, bust) for picture in (seated, now))
    # A correlation, which the camera's exposure does not change.
    return max(0.0, float(cv2.matchTemplate(before, after, cv2.TM_CCOEFF_NORMED).item()))


def _cells(picture: Picture, region: Square) -> np.ndarray:
    grey = cv2.cvtColor(region.cut(picture, 4 * CELLS), cv2.COLOR_BGR2GRAY)
    return cv2.resize(grey, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
