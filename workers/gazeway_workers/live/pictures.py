"""The last seconds of a stream's driver, from which its evidence is cut."""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from gazeway_models.observation import Box, Observation
from gazeway_models.vision.picture import Planes, shrunk
from gazeway_workers.queue.frames import Kept
from gazeway_workers.video.evidence import HEAD, SIDE, STILL_REACH, WITH_HANDS, evidence_from

KEPT_SECONDS = 8.0
_ALL_OF_IT = Box(0.5, 0.5, 2.0)  # as the driver's place in a picture that is cropped already

Shot = tuple[float, Planes]


class Pictures:
    """Crops, as they were decoded. Only the few that become evidence are ever compressed."""

    def __init__(self, kept: Kept) -> None:
        self._kept = kept
        self._shots: deque[Shot] = deque()
        self._seated = False

    def add(self, seen: Observation, picture: Planes, driver: Box | None) -> None:
        shots, t, hands = self._shots, seen.t, (seen.phone or 0) > 0.5
        if driver and not self._seated:  # those before show the whole cabin
            self._seated = True
            shots.clear()
        near_enough = self._kept == "still" and shots and t - shots[-1][0] < STILL_REACH
        if self._kept != "off" and not near_enough:
            shots.append((t, _crop(picture, driver, WITH_HANDS if hands else HEAD)))
            while shots[0][0] <= t - KEPT_SECONDS:
                shots.popleft()

    def at_hand(self) -> tuple[list[Shot], bool]:
        """A copy for another thread, and whether they show the driver's place."""
        return list(self._shots), self._seated


def cut(
    shots: Sequence[Shot], seated: bool, moment: float, reach: float, clip: bool = False
) -> dict[str, bytes]:
    """Empty if no picture is within `reach` seconds of the moment."""
    near = [shot for shot in shots if abs(shot[0] - moment) <= reach]
    if not near:
        return {}
    shape = near[-1][1].shape  # a held phone widens the crop, and a clip has one size
    pictures = ((t, _bgr(p)) for t, p in (shots if clip else near) if p.shape == shape)
    return evidence_from(pictures, _ALL_OF_IT if seated else None, moment, clip)


def _crop(picture: Planes, driver: Box | None, reach: tuple[float, float, float]) -> Planes:
    height, width = picture.u.shape  # in the colours' pixels, so that the planes stay aligned
    top, left, bottom, right = 0, 0, height, width
    if driver:
        side, up, below = (max(1, round(widths * driver.size * width)) for widths in reach)
        x, y = (int(min(max(at, 0), 1) * n) for at, n in ((driver.x, width), (driver.y, height)))
        top, left = max(0, y - up), max(0, x - side)
        bottom, right = min(height, y + below), min(width, x + side)
    scale = min(1.0, SIDE / 2 / max(bottom - top, right - left))
    across, down = (max(1, round(n * scale)) for n in (right - left, bottom - top))

    def part(plane: np.ndarray, by: int) -> np.ndarray:
        pixels = plane[by * top : by * bottom, by * left : by * right]
        return cv2.resize(pixels, (by * across, by * down))

    return Planes(part(picture.y, 2), part(picture.u, 1), part(picture.v, 1), picture.to_bgr)


def _bgr(picture: Planes) -> np.ndarray:
    height, width = picture.shape
    return shrunk(picture, (0, 0, width, height), (width, height))
