"""Finds a second camera's picture within a frame, by its seams."""

from collections.abc import Iterator, Sequence
from itertools import product

import cv2
import numpy as np

from gazeway_models.vision.picture import Planes

Inset = tuple[float, float, float, float]  # left, top, right and bottom, as shares
SMALLEST, LARGEST = 0.15, 0.65  # of the frame's width or height
MARGIN = 0.06  # the most that lies between an inset and the frame's edge
SEAM_STEP = 4  # grey levels by which a seam outdoes the steps beside it
SEAM_SHARE = 0.5  # of a seam that must show: at night both sides are black in places
STRAY_SHARE = 0.25  # of its line beyond the corner; more is a pillar or a window's frame
LINES = 8  # tried each way


def is_two_cameras(planes: Planes) -> bool:
    """Too wide for one, and with a seam down its middle."""
    if planes.shape[1] < 2.2 * planes.shape[0]:
        return False
    width = planes.y.shape[1]
    steps = np.abs(np.diff(planes.y.astype(np.int16), axis=1)).mean(axis=0)
    return bool(steps[width // 2 - 2 : width // 2 + 1].max() >= 3 * np.percentile(steps, 90))


def find_inset(shots: Sequence[Planes]) -> Inset | None:
    """Two seams that run from the frame's edges to a corner, and end there. The largest wins."""
    height, width = shots[0].y.shape
    greys = [planes.y for planes in shots if planes.y.shape == (height, width)]
    if min(height, width) < 64:
        return None
    columns, rows = _seams(greys, axis=1), _seams(greys, axis=0)
    found = [
        (left / width, top / height, right / width, bottom / height)
        for (x, column), (y, row) in product(columns, rows)
        for left, right in _spans(row, x)
        for top, bottom in _spans(column, y)
    ]
    return max(found, key=lambda box: (box[2] - box[0]) * (box[3] - box[1]), default=None)


def _seams(greys: Sequence[np.ndarray], axis: int) -> list[tuple[int, np.ndarray]]:
    """The lines across which the brightness most often leaps, and where along each it does."""

    def part(pixels: np.ndarray, start: int, stop: int | None) -> np.ndarray:
        return pixels[:, start:stop] if axis else pixels[start:stop]

    def leaps(grey: np.ndarray) -> np.ndarray:
        steps = cv2.absdiff(part(grey, 2, None), part(grey, 0, -2))
        beside = cv2.max(part(steps, 0, -6), part(steps, 6, None))
        return cv2.subtract(part(steps, 3, -3), cv2.add(beside, beside)) > SEAM_STEP

    seams = np.logical_or.reduce([leaps(grey) for grey in greys])
    counts = cv2.reduce(seams.view(np.uint8), 1 - axis, cv2.REDUCE_SUM, dtype=cv2.CV_32S).ravel()
    lines = []
    for _ in range(LINES):
        at = int(counts.argmax())
        lines.append((at + 4, seams.take(at, axis)))  # the first step is centred on pixel 4
        counts[max(0, at - 3) : at + 4] = 0
    return lines


def _spans(seam: np.ndarray, corner: int) -> Iterator[tuple[int, int]]:
    """From the corner to whichever edge of the frame the seam runs to."""
    if _is_side(seam, corner):
        yield 0, corner
    if _is_side(seam[::-1], len(seam) - corner):
        yield corner, len(seam)


def _is_side(seam: np.ndarray, length: int) -> bool:
    if not SMALLEST <= length / len(seam) <= LARGEST or seam[length:].mean() > STRAY_SHARE:
        return False
    side = seam[round(MARGIN * len(seam)) : length]
    ends = side[: len(side) // 4], side[-len(side) // 4 :]
    return bool(side.mean() > SEAM_SHARE and min(end.mean() for end in ends) > STRAY_SHARE)
