"""The two steps of watching a video, shared by the workers and `gazeway analyze`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import BinaryIO

import numpy as np

from gazeway_models.errors import InputError
from gazeway_models.observation import Observation, Seat
from gazeway_models.vision.observer import Observer, Vision
from gazeway_models.vision.seating import Seating, find_seating
from gazeway_workers.video.decode import pictures
from gazeway_workers.video.plan import Plan, Segment, plan_video

DEFAULT_FPS = 10.0
SURVEY_FRAMES = 24
ENOUGH_KEY_FRAMES = 10


@dataclass(frozen=True)
class Survey:
    """What must be known of a whole video before its segments can be watched apart."""

    duration: float
    segments: tuple[Segment, ...]
    seating: Seating
    warnings: tuple[str, ...]


def survey(
    vision: Vision,
    file: BinaryIO,
    seat: Seat,
    mirrored: bool,
    alive: Callable[[], None] = lambda: None,
) -> Survey:
    plan = plan_video(file)
    # A driver who shows only now and then deserves a second, closer look.
    for count in (SURVEY_FRAMES, 3 * SURVEY_FRAMES):
        sightings = []
        for picture in _sample(file, plan, count):
            sightings.append(vision.everyone(picture))
            alive()
        if (seating := find_seating(sightings, seat, mirrored)).driver:
            break
    warnings = plan.warnings
    if seating.driver is None and seating.others:
        warnings += (
            f"The only faces are on the passenger's side for a driver on the {seat}: "
            "check `seat` and `mirrored`.",
        )
    return Survey(plan.duration, plan.segments, seating, warnings)


def watch(
    vision: Vision,
    file: BinaryIO,
    segment: Segment,
    seating: Seating,
    mirrored: bool,
    fps: float | None,
) -> Iterator[Observation]:
    observer = Observer(vision, seating, mirrored)
    for t, picture in pictures(file, [segment], fps):
        if t < segment.start:
            observer.track(picture)
        else:
            yield observer.observe(t, picture)


def _sample(file: BinaryIO, plan: Plan, count: int) -> Iterator[np.ndarray]:
    """About `count` pictures, spread evenly. Key frames are far cheaper, where there are enough."""
    keys = plan.key_frames
    if len(keys) >= count * ENOUGH_KEY_FRAMES / SURVEY_FRAMES:
        chosen = np.unique(np.linspace(0, len(keys) - 1, count).round().astype(int))
        frames = pictures(file, [keys[index] for index in chosen], None)
    else:
        seconds = min(max(SURVEY_FRAMES, plan.duration), 4 * plan.duration)  # fewer if it is short
        frames = pictures(file, plan.segments, count / seconds)
    first = next(frames, None)
    if first is None:
        raise InputError("No frame of the video could be decoded.")
    return (picture for _, picture in chain([first], frames))
