"""Finds a strap across the chest by its shape: a straight band, lighter or darker than its sides.

Lengths are in sides of the face. The measure hardly moves with any of these constants.
"""

from functools import cache

import cv2
import numpy as np

from gazeway_models.vision.behaviours.shot import Shot

BOX = -1.6, 0.0, 1.6, 2.4  # left, top, right and bottom
PIXELS = 40  # to the side of a face
COLLARBONE = 0.45, 0.9  # a belt passes near one of the two
ACROSS, ALONG = (-0.7, 0.7), (-1.2, 1.4)  # how far from there it is looked for
SLOPES = range(32, 80, 3)  # degrees from level, down toward the other hip
WIDTHS = 0.15, 0.45  # a belt's 47 mm are 0.27, and less where it twists
LENGTH = 0.8
CHIN, JAW = 0.45, 0.55  # below the first or beside the second, an edge is not the face's own
DARK = 12  # grey levels added before the logarithm, so that the noise in black is no edge
FAINT = 0.015  # a change of brightness from pixel to pixel that counts as half an edge
STRAIGHTNESS = 12  # an edge that is 14° off the band's direction counts half


def strap_in(shot: Shot) -> float:
    """From 0 to 1: how much of their length the two edges of the likeliest band show."""
    return max(straps_in(shot))


def straps_in(shot: Shot) -> list[float]:
    """The same for a band over the person's own left shoulder, and for one over their right."""
    x, y, columns, rows, chest_only = _bands()
    size = round((BOX[2] - BOX[0]) * PIXELS), round((BOX[3] - BOX[1]) * PIXELS)
    chest = cv2.GaussianBlur(np.log(shot.cut(BOX, size).astype(np.float32) + DARK), (0, 0), 1)
    upright = cv2.remap(chest, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    across, along = (cv2.Sobel(upright, -1, *axis, scale=1 / 8) for axis in ((1, 0), (0, 1)))
    edges = across / (abs(across) + FAINT) * np.exp(-STRAIGHTNESS * along**2 / (across**2 + 1e-9))
    # Beyond the picture its last pixels repeat, which draws lines.
    left, _, right, bottom = shot.bounds
    edges *= chest_only & (x > left) & (x < right) & (y < bottom)
    lines = cv2.blur(edges, (1, round(LENGTH * PIXELS)), borderType=cv2.BORDER_CONSTANT)
    # A band's two edges have opposite signs, so each line is paired with the extremes beside it.
    narrowest, widest = (round(width * PIXELS) for width in WIDTHS)
    reach = np.ones((1, widest - narrowest), np.uint8)
    first, beside = lines[:, :-narrowest], lines[:, narrowest:]
    low, high = (extreme(beside, reach, anchor=(0, 0)) for extreme in (cv2.erode, cv2.dilate))
    pairs = np.minimum(first * low, first * high)
    return [float(np.sqrt(max(0, -side.min()))) for side in np.split(pairs, 2)]


@cache
def _bands() -> tuple[np.ndarray, ...]:
    """The points of one tall picture: the chest turned to stand each slope upright in turn.

    They are given from the face and in the box's pixels, with whether each lies on the chest.
    """
    u, v = np.meshgrid(np.arange(*ACROSS, 1 / PIXELS), np.arange(*ALONG, 1 / PIXELS))
    slopes = np.radians(SLOPES)
    x = np.vstack([COLLARBONE[0] + u * np.sin(slope) - v * np.cos(slope) for slope in slopes])
    y = np.vstack([COLLARBONE[1] + u * np.cos(slope) + v * np.sin(slope) for slope in slopes])
    x, y = np.vstack([x, -x], dtype=np.float32), np.vstack([y, y], dtype=np.float32)
    in_box = (x > BOX[0]) & (x < BOX[2]) & (y < BOX[3])
    chest_only = in_box & ((y > CHIN) | ((abs(x) > JAW) & (y > CHIN / 3)))
    return x, y, (x - BOX[0]) * PIXELS - 0.5, (y - BOX[1]) * PIXELS - 0.5, chest_only
