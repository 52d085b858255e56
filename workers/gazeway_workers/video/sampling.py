"""A few frames from all over a video. Key frames are far cheaper, where there are enough."""

from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO, TypeAlias

import numpy as np

from gazeway_models.vision.picture import Planes
from gazeway_workers.video.decode import frames
from gazeway_workers.video.plan import Plan

TimedPicture: TypeAlias = tuple[float, Planes]
SURVEY_FRAMES = 24
ENOUGH_KEY_FRAMES = 10  # in place of those
GLIMPSE_FRAMES = 3
GLIMPSE_SECONDS = 15.0  # a long video gets one frame for each
OPENING_SECONDS = 4.5


def glimpse(file: BinaryIO, plan: Plan, most: int = SURVEY_FRAMES) -> list[TimedPicture]:
    """Two frames at least: the first alone may show someone still bent over the camera."""
    if len(plan.keys) > 1:
        count = min(most, max(GLIMPSE_FRAMES, round(plan.duration / GLIMPSE_SECONDS)))
        if len(shots := list(_key_frames(file, plan, count))) > 1:
            return shots
    later = max(0.3 * plan.duration, 0.1)
    return list(_steady(file, plan, 1 / later, later + 0.25))


def sample(file: BinaryIO, plan: Plan, count: int) -> Iterator[TimedPicture]:
    """About `count` frames, and fewer of a short video."""
    enough, whole = count * ENOUGH_KEY_FRAMES / SURVEY_FRAMES, 0
    for shot in _key_frames(file, plan, count) if len(plan.keys) >= enough else ():
        whole += 1
        yield shot
    if whole < enough / 2:  # too few key frames, or too few that can be decoded
        seconds = min(max(SURVEY_FRAMES, plan.duration), 4 * plan.duration)
        yield from _steady(file, plan, count / seconds, plan.duration)


def opening(file: BinaryIO, plan: Plan) -> Iterator[TimedPicture]:
    """One for each of its first seconds. Nothing is decoded until it is asked for."""
    return _steady(file, plan, 1, OPENING_SECONDS)


def spread(length: int, count: int) -> list[int]:
    return sorted({round(at) for at in np.linspace(0, length - 1, min(length, count)).tolist()})


def _key_frames(file: BinaryIO, plan: Plan, count: int) -> Iterator[TimedPicture]:
    chosen = [plan.key_frame(index) for index in spread(len(plan.keys), count)]
    last = -1.0
    for frame in frames(file, chosen, None):
        if frame.t > last:  # with intra refresh, two key frames can lead to one picture
            last = frame.t
            yield frame.t, frame.planes()


def _steady(file: BinaryIO, plan: Plan, fps: float, end: float) -> Iterator[TimedPicture]:
    part = replace(plan.segments[0], end=end)
    return ((frame.t, frame.planes()) for frame in frames(file, [part], fps))
