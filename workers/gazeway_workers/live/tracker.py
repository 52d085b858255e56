"""Observes the frames of a stream, which has no survey: the seating is found as it goes."""

import os
import sys
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np

from gazeway_models.observation import Box, Observation, Seat
from gazeway_models.vision.behaviours.examiner import Examiner
from gazeway_models.vision.behaviours.memory import Memory
from gazeway_models.vision.behaviours.watch import BehaviourWatch
from gazeway_models.vision.observer import Observer, Vision
from gazeway_models.vision.picture import Planes
from gazeway_models.vision.seating import Seating, find_seating
from gazeway_workers.video.sampling import SURVEY_FRAMES

FROZEN_SECONDS = 2.0  # shorter than a long glance, so a stuck picture accuses nobody of one
INHERITED_SIGHTINGS = 6  # a face that is seen under a fifth as often is taken for a passer-by
VERDICT_NICENESS = 10  # behind every stream's frames, and still ahead of uploads


def _give_way() -> None:
    if sys.platform == "linux":  # elsewhere the whole process would
        os.nice(VERDICT_NICENESS)


_VERDICTS = ThreadPoolExecutor(1, "behaviours", _give_way)  # one takes as long as several frames


class Tracker:
    """One for each stream. It must get the frames in order."""

    def __init__(
        self, vision: Vision, seat: Seat, mirrored: bool, seating: Seating, settled: bool = False
    ) -> None:
        """A `settled` seating is this same stream's, so one stray face does not overturn it."""
        self._vision, self._seat, self._mirrored = vision, seat, mirrored
        self.seating = seating
        examiner = Examiner(vision.behaviour_networks, Memory())
        self._behaviours = BehaviourWatch(examiner, vision.behaviours, _VERDICTS)
        self._observer = Observer(vision, seating, mirrored, behaviours=self._behaviours)
        self._sightings: deque[list[Box]] = deque(maxlen=SURVEY_FRAMES)
        if settled and seating.driver:
            self._sightings += [[seating.driver, *seating.others]] * INHERITED_SIGHTINGS
        self._survey_at = 0.0
        self._still: tuple[float, np.ndarray] = (0.0, np.zeros(0))

    def observe(self, t: float, picture: Planes) -> Observation:
        grey, (since, before) = picture.y[::4, ::4].copy(), self._still
        if before.size and before.shape != grey.shape:  # it may frame the cabin differently
            self._sightings.clear()
            self._survey_at, self._observer.last = t, None
        if t >= self._survey_at:
            self._survey(t, picture)
        seen = self._behaviours.as_now(self._observer.observe(t, picture))
        if self._observer.last is None:
            self._survey_at = min(self._survey_at, t + 1)
        if before.shape != grey.shape or cv2.absdiff(before, grey).max() > 1:
            self._still = t, grey
        elif seen.gaze and t - since >= FROZEN_SECONDS:
            return Observation(t, eyes_seen=0, absence="frozen")
        return seen

    def _survey(self, t: float, picture: Planes) -> None:
        settled = self._observer.last and len(self._sightings) >= 4
        self._survey_at = t + (10 if settled else 1 if self.seating.driver else 0.4)
        if not (faces := self._vision.everyone(picture)):
            return
        self._sightings.append(faces)
        found = find_seating(self._sightings, self._seat, self._mirrored)
        # However long the driver is gone, whoever sat beside them is still a passenger.
        beside = any(
            replace(self.seating, driver=place, others=()).is_driver(found.driver, tracked=False)
            and not self.seating.is_driver(found.driver, tracked=True)
            for place in self.seating.others
            if found.driver and self.seating.driver
        )
        if found.driver and not beside:
            self.seating = found
            self._observer.reseat(found)
