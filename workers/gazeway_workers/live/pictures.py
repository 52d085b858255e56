"""The last seconds of a stream's driver, from which its evidence is cut."""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from gazeway_models.attention.events import offences_in
from gazeway_models.observation import Box, Observation
from gazeway_models.vision.picture import Planes, shrunk
from gazeway_workers.queue.frames import Kept
from gazeway_workers.video.evidence import (
    HEAD,
    SIDE,
    SMALL_SIDE,
    STILL_REACH,
    WITH_HANDS,
    evidence_from,
)
from gazeway_workers.video.sampling import TimedPicture

KEPT_SECONDS = 8.0
SMALL_SECONDS = 40.0  # of small frames, for strips: time sharing is raised 30 s after it began
SMALL_REACH = 0.26  # seconds from a moment to the nearest of those, at most
_ALL_OF_IT = Box(0.5, 0.5, 2.0)  # as the driver's place in a picture that is cropped already


class Pictures:
    """Crops, as they were decoded. Only the few that become evidence are ever compressed."""

    def __init__(self, kept: Kept) -> None:
        self._kept = kept
        self._shots: deque[TimedPicture] = deque()
        self._small: deque[TimedPicture] = deque()
        self._seated = False

    def add(self, seen: Observation, picture: Planes, driver: Box | None) -> None:
        shots, t, hands = self._shots, seen.t, bool(offences_in(seen))
        if driver and not self._seated:  # those before show the whole cabin
            self._seated = True
            shots.clear()
            self._small.clear()
        near_enough = self._kept == "still" and shots and t - shots[-1][0] < STILL_REACH
        if self._kept != "off" and not near_enough:
            crop = _crop(picture, driver, WITH_HANDS if hands else HEAD, SIDE)
            _hold(shots, (t, crop), KEPT_SECONDS)
            if not self._small or t - self._small[-1][0] > SMALL_REACH:
                _hold(self._small, (t, _crop(crop, None, HEAD, SMALL_SIDE)), SMALL_SECONDS)

    def at_hand(self, small: bool = False) -> tuple[list[TimedPicture], bool]:
        """A copy for another thread, and whether they show the driver's place."""
        return list(self._small if small else self._shots), self._seated


def cut(
    shots: Sequence[TimedPicture], seated: bool, moment: float, reach: float, clip: bool = False
) -> dict[str, bytes]:
    """Empty if no picture is within `reach` seconds of the moment."""
    near = [shot for shot in shots if abs(shot[0] - moment) <= reach]
    if not near:
        return {}
    shape = near[-1][1].shape  # an offence widens the crop, and a clip has one size
    alike = [shot for shot in (shots if clip else near) if shot[1].shape == shape]
    chosen = alike if clip else [min(alike, key=lambda shot: abs(shot[0] - moment))]
    pictures = ((t, _bgr(picture)) for t, picture in chosen)
    return evidence_from(pictures, _ALL_OF_IT if seated else None, moment, clip)


def _hold(shots: deque[TimedPicture], shot: TimedPicture, seconds: float) -> None:
    shots.append(shot)
    while shots[0][0] <= shot[0] - seconds:
        shots.popleft()


def _crop(
    picture: Planes, driver: Box | None, reach: tuple[float, float, float], most: int
) -> Planes:
    height, width = picture.u.shape  # in the colours' pixels, so that the planes stay aligned
    top, left, bottom, right = 0, 0, height, width
    if driver:
        side, up, below = (max(1, round(widths * driver.size * width)) for widths in reach)
        x, y = (int(min(max(at, 0), 1) * n) for at, n in ((driver.x, width), (driver.y, height)))
        top, left = max(0, y - up), max(0, x - side)
        bottom, right = min(height, y + below), min(width, x + side)
    scale = min(1.0, most / 2 / max(bottom - top, right - left))
    across, down = (max(1, round(n * scale)) for n in (right - left, bottom - top))

    def part(plane: np.ndarray, by: int) -> np.ndarray:
        pixels = plane[by * top : by * bottom, by * left : by * right]
        return cv2.resize(pixels, (by * across, by * down))

    return Planes(part(picture.y, 2), part(picture.u, 1), part(picture.v, 1), picture.to_bgr)


def _bgr(picture: Planes) -> np.ndarray:
    height, width = picture.shape
    return shrunk(picture, (0, 0, width, height), (width, height))
