"""Finds the cabin in a file, and the driver's place in the cabin, from a sample of its frames."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import BinaryIO

import numpy as np

from gazeway_models.errors import InputError
from gazeway_models.observation import Box, Seat
from gazeway_models.vision.crop import Square
from gazeway_models.vision.observer import Vision
from gazeway_models.vision.picture import Planes
from gazeway_models.vision.seating import Seating, find_seating, is_evident
from gazeway_workers.video.decode import frames
from gazeway_workers.video.frame import seen_as
from gazeway_workers.video.plan import Plan, Segment, View, plan_video

SURVEY_FRAMES = 24
GLIMPSE_FRAMES = 4
GLIMPSE_SECONDS = 15.0  # a long video gets one frame for each
CLEAR_LIKENESS = 0.75  # above this, no other way up is tried
TURNED_LIKENESS = 0.65  # ears and seats on their side pass for faces, but score less
LIKENESS_FRAMES = 5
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
class _Sample:
    """Pictures of one track, and a way of seeing them."""

    plan: Plan
    planes: Sequence[Planes]
    view: View

    def pictures(self, most: int | None = None) -> Iterator[Planes]:
        chosen = _spread(len(self.planes), most or len(self.planes))
        return (seen_as(self.planes[index], self.view) for index in chosen)


@dataclass(frozen=True)
class _Look:
    sample: _Sample
    sightings: list[list[Box]]
    seating: Seating

    def worth(self) -> float:
        """A road camera sees faces too, but small ones, and not for long."""
        if (driver := self.seating.driver) is None:
            return 0.0
        shown = [any(self.seating.is_driver(f, tracked=True) for f in s) for s in self.sightings]
        return float(np.mean(shown) * driver.size**0.5)


def survey(
    vision: Vision,
    file: BinaryIO,
    seat: Seat,
    mirrored: bool,
    alive: Callable[[], None] = lambda: None,
) -> Survey:
    plans = [plan_video(file)]
    for track in range(1, min(plans[0].tracks, MAX_TRACKS)):
        with suppress(InputError):  # one track is enough
            plans.append(plan_video(file, track))
    surveyor = _Surveyor(vision, file, seat, mirrored, alive)
    best = surveyor.glimpse(plans) or surveyor.search(plans)
    plan, seating = best.sample.plan.seen_as(best.sample.view), best.seating
    warnings = plan.warnings
    if seating.driver is None and seating.others:
        warnings += (
            f"The only faces are on the passenger's side for a driver on the {seat}: "
            "check `seat` and `mirrored`.",
        )
    return Survey(plan.duration, plan.segments, seating, warnings)


@dataclass(frozen=True)
class _Surveyor:
    vision: Vision
    file: BinaryIO
    seat: Seat
    mirrored: bool
    alive: Callable[[], None]

    def glimpse(self, plans: list[Plan]) -> _Look | None:
        """Most videos show an upright driver so plainly that a few frames settle it."""
        samples = [half for plan in plans for half in _halves(_glimpse(self.file, plan))]
        best = max(map(self._look, samples), key=_Look.worth)
        evident = is_evident(best.seating, best.sightings, self.seat, self.mirrored)
        return best if evident and self._likeness(best) >= CLEAR_LIKENESS else None

    def search(self, plans: list[Plan]) -> _Look:
        samples = [half for plan in plans for half in _halves(_sample(self.file, plan))]
        looks = [self._look(sample) for sample in samples]
        best = max(looks, key=_Look.worth)
        if (as_it_came := self._likeness(best)) < CLEAR_LIKENESS:
            # A camera may be mounted any way up, with no tag to say so.
            turned = [replace(s, view=replace(s.view, turns=n)) for s in samples for n in (1, 2, 3)]
            scores = [self._likeness(self._look(s, s.pictures(LIKENESS_FRAMES))) for s in turned]
            if max(scores) > max(TURNED_LIKENESS, as_it_came):
                return self._look(turned[int(np.argmax(scores))])
        # One who shows only now and then deserves a closer look, unless each second had one.
        unsure = [
            look.sample
            for look in looks
            if any(look.sightings) or look.sample.plan.duration > SURVEY_FRAMES
        ]
        if best.seating.driver is None and unsure:
            closer = (
                self._look(s, _planes(self.file, s.plan.seen_as(s.view), 3 * SURVEY_FRAMES))
                for s in unsure
            )
            return max(closer, key=_Look.worth)
        return best

    def _look(self, sample: _Sample, pictures: Iterable[Planes] | None = None) -> _Look:
        sightings = []
        for picture in pictures or sample.pictures():
            sightings.append(self.vision.everyone(picture))
            self.alive()
        return _Look(sample, sightings, find_seating(sightings, self.seat, self.mirrored))

    def _likeness(self, look: _Look) -> float:
        """How much what was taken for the driver looks like an upright face, from 0 to 1."""
        if (face := look.seating.driver) is None:
            return 0.0
        scores = []
        for picture in look.sample.pictures(LIKENESS_FRAMES):
            height, width = picture.shape
            place = Square(face.x * width, face.y * height, 1.8 * face.size * width)
            scores.append(self.vision.faces.likeness(picture, place))
        return float(np.median(scores))


def _halves(sample: _Sample) -> list[_Sample]:
    """Both halves of a picture that is too wide for one camera and has a seam down its middle."""
    for grey in (planes.y for planes in sample.planes[:1]):
        height, width = grey.shape
        if width >= 2.2 * height:
            steps = np.abs(np.diff(grey.astype(np.int16), axis=1)).mean(axis=0)
            if steps[width // 2 - 2 : width // 2 + 1].max() >= 3 * np.percentile(steps, 90):
                return [replace(sample, view=replace(sample.view, half=half)) for half in (0, 1)]
    return [sample]


def _glimpse(file: BinaryIO, plan: Plan) -> _Sample:
    keys = plan.key_frames
    if len(keys) > 1:
        count = min(SURVEY_FRAMES, max(GLIMPSE_FRAMES, round(plan.duration / GLIMPSE_SECONDS)))
        decoded = frames(file, [keys[index] for index in _spread(len(keys), count)], None)
    else:  # the first frame alone may show someone still bent over the camera
        later = max(0.4 * plan.duration, 0.1)
        decoded = frames(file, [replace(plan.segments[0], end=later + 0.25)], 1 / later)
    return _Sample(plan, [frame.planes() for frame in decoded], plan.view)


def _sample(file: BinaryIO, plan: Plan) -> _Sample:
    if not (planes := list(_planes(file, plan, SURVEY_FRAMES))):
        raise InputError("No frame of the video could be decoded.")
    return _Sample(plan, planes, plan.view)


def _planes(file: BinaryIO, plan: Plan, count: int) -> Iterator[Planes]:
    """About `count` pictures, spread evenly. Key frames are far cheaper, where there are enough."""
    keys = plan.key_frames
    if len(keys) >= count * ENOUGH_KEY_FRAMES / SURVEY_FRAMES:
        decoded = frames(file, [keys[index] for index in _spread(len(keys), count)], None)
    else:
        seconds = min(max(SURVEY_FRAMES, plan.duration), 4 * plan.duration)  # fewer if it is short
        decoded = frames(file, [replace(plan.segments[0], end=plan.duration)], count / seconds)
    return (frame.planes() for frame in decoded)


def _spread(length: int, count: int) -> list[int]:
    return sorted({round(at) for at in np.linspace(0, length - 1, min(length, count)).tolist()})
