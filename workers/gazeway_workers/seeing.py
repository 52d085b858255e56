"""The two steps of watching a video, shared by the workers and `gazeway analyze`."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import BinaryIO

import numpy as np

from gazeway_models.errors import InputError
from gazeway_models.observation import Observation, Seat
from gazeway_models.vision.crop import Square
from gazeway_models.vision.observer import Observer, Vision
from gazeway_models.vision.seating import Seating, find_seating
from gazeway_workers.video.decode import pictures
from gazeway_workers.video.plan import Plan, Segment, plan_video

DEFAULT_FPS = 10.0
SURVEY_FRAMES = 24
GLIMPSE_FRAMES = 5
CLEAR_LIKENESS = 0.75  # above this, no other way up is tried
TURNED_LIKENESS = 0.65  # ears and seats on their side pass for faces, but score less
MAX_TRACKS = 4
ENOUGH_KEY_FRAMES = 10


@dataclass(frozen=True)
class Survey:
    """What must be known of a whole video before its segments can be watched apart."""

    duration: float
    segments: tuple[Segment, ...]
    seating: Seating
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class _Look:
    plan: Plan
    seating: Seating
    share: float  # of the frames that show the driver

    def worth(self) -> float:
        """A road camera sees faces too, but small ones, and not for long."""
        return self.share * self.seating.driver.size**0.5 if self.seating.driver else 0.0


def survey(
    vision: Vision,
    file: BinaryIO,
    seat: Seat,
    mirrored: bool,
    alive: Callable[[], None] = lambda: None,
) -> Survey:
    first = plan_video(file)
    plans = [first]
    for track in range(1, min(first.tracks, MAX_TRACKS)):
        with suppress(InputError):  # one track is enough
            plans.append(plan_video(file, track))

    def look(plan: Plan, count: int) -> _Look:
        sightings = []
        for picture in _sample(file, plan, count):
            sightings.append(vision.everyone(picture))
            alive()
        seating = find_seating(sightings, seat, mirrored)
        shown = [any(seating.is_driver(face, tracked=True) for face in s) for s in sightings]
        return _Look(plan, seating, float(np.mean(shown)))

    plans = [half for plan in plans for half in _halves(file, plan)]
    best = max((look(plan, SURVEY_FRAMES) for plan in plans), key=_Look.worth)
    if (as_it_came := _likeness(vision, file, best)) < CLEAR_LIKENESS:
        # A camera may be mounted any way up, with no tag to say so.
        turned = [plan.seen_as(replace(plan.view, turns=n)) for plan in plans for n in (1, 2, 3)]
        scores = [_likeness(vision, file, look(plan, GLIMPSE_FRAMES)) for plan in turned]
        if max(scores) > max(TURNED_LIKENESS, as_it_came):
            best = look(turned[int(np.argmax(scores))], SURVEY_FRAMES)
    if best.seating.driver is None:  # one who shows only now and then deserves a closer look
        best = max((look(plan, 3 * SURVEY_FRAMES) for plan in plans), key=_Look.worth)
    plan, seating = best.plan, best.seating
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


def _likeness(vision: Vision, file: BinaryIO, look: _Look) -> float:
    """How much what was taken for the driver looks like an upright face, from 0 to 1."""
    if (face := look.seating.driver) is None:
        return 0.0
    scores = []
    for picture in _sample(file, look.plan, GLIMPSE_FRAMES):
        height, width = picture.shape[:2]
        place = Square(face.x * width, face.y * height, 1.8 * face.size * width)
        scores.append(vision.faces.likeness(place.cut(picture, 256)))
    return float(np.median(scores))


def _halves(file: BinaryIO, plan: Plan) -> list[Plan]:
    """Both halves of a picture that is too wide for one camera and has a seam down its middle."""
    picture = next(_sample(file, plan, GLIMPSE_FRAMES))
    height, width = picture.shape[:2]
    if width < 2.2 * height:
        return [plan]
    steps = np.abs(np.diff(picture.astype(np.int16), axis=1)).mean(axis=(0, 2))
    if steps[width // 2 - 2 : width // 2 + 1].max() < 3 * np.percentile(steps, 90):
        return [plan]
    return [plan.seen_as(replace(plan.view, half=half)) for half in (0, 1)]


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
