"""Finds the cabin in a file, and the driver's place in the cabin, from a sample of its frames."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from statistics import median
from typing import BinaryIO

import numpy as np

from gazeway_models.errors import InputError
from gazeway_models.observation import Absence, Box, Seat
from gazeway_models.vision.belt_side import side_in_clip
from gazeway_models.vision.crop import Square
from gazeway_models.vision.observer import Vision
from gazeway_models.vision.scene import why_absent
from gazeway_models.vision.seating import SURELY_FRONT, Seating, find_seating, is_plain, room_beyond
from gazeway_workers.telemetry.overlay import NOT_WANTED, UNREAD, Overlay, Wanted, read_overlay
from gazeway_workers.video.frame import seen_as
from gazeway_workers.video.layout import Inset, find_inset, is_two_cameras
from gazeway_workers.video.plan import Plan, Segment, View, plan_video
from gazeway_workers.video.sampling import (
    SURVEY_FRAMES,
    TimedPicture,
    glimpse,
    opening,
    sample,
    spread,
)

EVERY_SECOND = 1.25  # frames this close together have shown the whole of a video
CLEAR_LIKENESS = 0.7  # above this, no other way up is tried
TURNED_LIKENESS = 0.65  # ears and seats on their side pass for faces, but score less
TURNED_MARGIN = 0.15  # few cameras lie on their side, and a profile scores low even when upright
SMALL_FACE_LIKENESS = 0.5  # the small false faces in a test pattern reach 0.38 at their best
# A doubtful face must show the more steadily, the less like one it is: this is the least product.
MIN_EVIDENCE = 0.25
BELT_FRAMES = 3
LIKENESS_FRAMES = 3
MAX_TRACKS = 4


@dataclass(frozen=True)
class Cabin:
    """What one clip's survey tells the next of the same camera."""

    view: View
    driver: Box


@dataclass(frozen=True)
class Survey:
    """What must be known of a whole video before its segments can be watched apart."""

    duration: float
    segments: tuple[Segment, ...]
    seating: Seating
    warnings: tuple[str, ...]
    overlay: Overlay = UNREAD
    belt_side: Seat | None = None

    @property
    def cabin(self) -> Cabin | None:
        return self.seating.driver and Cabin(self.segments[0].view, self.seating.driver)


@dataclass(frozen=True)
class _Sample:
    """Frames of one track, and a way of seeing them."""

    plan: Plan
    shots: Sequence[TimedPicture]
    view: View
    around: Inset | None = None  # another camera's picture, whose faces do not count here

    def owns(self, face: Box) -> bool:
        left, top, right, bottom = self.around or (0, 0, 0, 0)
        x, y = face.x, face.y
        for _ in range(self.view.turns):  # back to the frame as it came
            x, y = 1 - y, x
        return not (left < x < right and top < y < bottom)

    def seen(self) -> Iterator[TimedPicture]:
        return ((t, seen_as(planes, self.view)) for t, planes in self.shots)

    def fewer(self) -> "_Sample":
        chosen = spread(len(self.shots), LIKENESS_FRAMES)
        return replace(self, shots=[self.shots[index] for index in chosen])


@dataclass(frozen=True)
class _Look:
    sample: _Sample
    sightings: list[list[Box]]
    seating: Seating

    def drivers(self) -> list[Box | None]:
        """The driver's face in each frame."""
        is_driver = partial(self.seating.is_driver, tracked=True)
        return [next(filter(is_driver, faces), None) for faces in self.sightings]

    def shown(self) -> list[bool]:
        return [face is not None for face in self.drivers()]

    def belt_side(self) -> Seat | None:
        if len(shots := self.sample.shots) != len(self.sightings):  # the driver seldom shows
            return None
        return side_in_clip(
            (seen_as(shots[index][1], self.sample.view), face)
            for index in spread(len(shots), BELT_FRAMES)
            for face in self.sightings[index]
            if self.seating.is_driver(face, tracked=False)
        )

    def worth(self) -> float:
        """A road camera sees faces too, but small ones, and not for long."""
        if (driver := self.seating.driver) is None:
            return 0.0
        return float(np.mean(self.shown()) * driver.size**0.5)

    def rank(self) -> tuple[float, int]:
        """With no driver anywhere, the cabin is where the faces are."""
        return self.worth(), sum(map(len, self.sightings))


def survey(
    vision: Vision,
    file: BinaryIO,
    seat: Seat,
    mirrored: bool,
    alive: Callable[[], None] = lambda: None,
    last: Cabin | None = None,
    text: Wanted = NOT_WANTED,
) -> Survey:
    """`last` is only a hint, which spares the search where the video bears it out."""
    plans = [plan_video(file)]
    for track in range(1, min(plans[0].tracks, MAX_TRACKS)):
        with suppress(InputError):  # one track is enough
            plans.append(plan_video(file, track))
    surveyor = _Surveyor(vision, file, seat, mirrored, alive)
    best = surveyor.confirm(plans, last) or surveyor.glimpse(plans) or surveyor.search(plans)
    plan, seating = best.sample.plan.seen_as(best.sample.view), best.seating
    warnings = plan.warnings
    if seating.driver is None and seating.others:
        warnings += (
            f"The only faces are on the passenger's side for a driver on the {seat}: "
            "check `seat` and `mirrored`.",
        )
    overlay = read_overlay(vision.text, text, best.sample.shots, opening(file, best.sample.plan))
    return Survey(plan.duration, plan.segments, seating, warnings, overlay, best.belt_side())


@dataclass(frozen=True)
class _Surveyor:
    vision: Vision
    file: BinaryIO
    seat: Seat
    mirrored: bool
    alive: Callable[[], None]

    def confirm(self, plans: list[Plan], last: Cabin | None) -> _Look | None:
        """Two frames must show the driver where the last clip did, and nobody likelier."""
        for plan in plans:
            if last and plan.view.track == last.view.track:
                look = self._look(_Sample(plan, glimpse(self.file, plan, most=2), last.view))
                driver = look.seating.driver
                there = driver and Seating(last.driver).is_driver(driver, tracked=False)
                if there and self._likeness(look) >= SMALL_FACE_LIKENESS:
                    return replace(look, seating=Seating(last.driver, look.seating.others))
        return None

    def glimpse(self, plans: list[Plan]) -> _Look | None:
        """Most videos show an upright driver so plainly that a few frames settle it."""
        samples = [
            each for p in plans for each in _cameras(_Sample(p, glimpse(self.file, p), p.view))
        ]
        best = max(map(self._look, samples), key=_Look.worth)
        if not is_plain(best.seating, best.sightings):
            return None
        likeness = self._likeness(best)
        if likeness < TURNED_LIKENESS or self._turned(samples, likeness):
            return None
        return None if self._anyone_beyond(best) else best

    def _anyone_beyond(self, look: _Look) -> bool:
        """Where there is room for another seat, more frames must show that it stays empty."""
        driver = look.seating.driver
        assert driver
        if (room := room_beyond(driver, self.seat, self.mirrored)) is None:
            return False
        for _, picture in sample(
            self.file, look.sample.plan.seen_as(look.sample.view), SURVEY_FRAMES
        ):
            height, width = picture.shape
            side = max(height, (room[1] - room[0]) * width)
            region = Square(width - side / 2 if room[0] else side / 2, height / 2, side)
            known = [Square(driver.x * width, driver.y * height, driver.size * width)]
            for face in self.vision.faces.search(picture, region, known):
                if room[0] < face.square.x / width < room[1]:
                    return True
            self.alive()
        return False

    def search(self, plans: list[Plan]) -> _Look:
        samples = []
        for plan in plans:
            if not (shots := list(sample(self.file, plan, SURVEY_FRAMES))):
                raise InputError("No frame of the video could be decoded.")
            samples += _cameras(_Sample(plan, shots, plan.view))
        looks = [self._look(each) for each in samples]
        best = max(looks, key=_Look.worth)
        if turned := self._turned(samples, likeness := self._likeness(best)):
            return self._look(turned)
        if best.seating.driver is None:
            return max(map(self._closer, looks), key=_Look.rank)
        if likeness < TURNED_LIKENESS and not self._is_a_face(best):
            return replace(best, seating=Seating(None))
        return best

    def _closer(self, look: _Look) -> _Look:
        """A driver who shows only now and then deserves more frames."""
        if look.seating.absence and not any(look.sightings):
            return look
        plan = look.sample.plan.seen_as(look.sample.view)
        return self._look(look.sample, sample(self.file, plan, 3 * SURVEY_FRAMES))

    def _turned(self, samples: list[_Sample], as_it_came: float) -> _Sample | None:
        """A camera may be mounted any way up, with no tag to say so."""
        if as_it_came >= CLEAR_LIKENESS:
            return None
        turned = [replace(s, view=replace(s.view, turns=n)) for s in samples for n in (1, 2, 3)]
        scores = [self._likeness(self._look(each.fewer())) for each in turned]
        better = max(scores) > max(TURNED_LIKENESS, as_it_came + TURNED_MARGIN)
        return turned[int(np.argmax(scores))] if better else None

    def _look(self, of: _Sample, shots: Iterable[TimedPicture] | None = None) -> _Look:
        times, sightings = [0.0], []
        reasons: set[Absence] = set()
        for t, picture in shots or of.seen():
            times.append(t)
            sightings.append(list(filter(of.owns, self.vision.everyone(picture))))
            reasons.add("no_face" if sightings[-1] else why_absent(picture))
            self.alive()
        seating = find_seating(sightings, self.seat, self.mirrored)
        unbroken = np.diff([*times, of.plan.duration]).max() <= EVERY_SECOND
        if seating.driver is None and unbroken and len(reasons) == 1:
            seating = replace(seating, absence=reasons.pop())
        return _Look(of, sightings, seating)

    def _is_a_face(self, look: _Look) -> bool:
        """A mask or noise spoils most frames, so the best one speaks for a doubtful face."""
        best = max(self._likenesses(look, SURVEY_FRAMES), default=0.0)
        small = look.seating.driver and look.seating.driver.size < SURELY_FRONT
        if small and best < SMALL_FACE_LIKENESS:
            return False
        return bool(best * np.mean(look.shown()) >= MIN_EVIDENCE)

    def _likeness(self, look: _Look) -> float:
        return median(self._likenesses(look, LIKENESS_FRAMES) or [0.0])

    def _likenesses(self, look: _Look, frames: int) -> list[float]:
        """How much what was taken for the driver looks like an upright face, from 0 to 1."""
        shown = [(n, face) for n, face in enumerate(look.drivers()) if face]
        scores = []
        for index, face in (shown[n] for n in spread(len(shown), frames)):
            picture = seen_as(look.sample.shots[index][1], look.sample.view)
            height, width = picture.shape
            place = Square(face.x * width, face.y * height, face.size * width)
            scores.append(self.vision.faces.likeness(picture, place))
        return scores


def _cameras(whole: _Sample) -> list[_Sample]:
    """The pictures that share a frame: two halves, or an inset and what lies around it."""
    shots = [planes for _, planes in whole.fewer().shots]
    if shots and is_two_cameras(shots[0]):
        return [replace(whole, view=replace(whole.view, half=half)) for half in (0, 1)]
    if shots and (inset := find_inset(shots)):
        return [replace(whole, view=replace(whole.view, inset=inset)), replace(whole, around=inset)]
    return [whole]
