"""Turns a stream's frames into jobs, and their answers back into observations."""

from collections import deque
from dataclasses import replace

import cv2
import numpy as np
from av import VideoFrame

from gazeway_models import chunks
from gazeway_models.errors import GazewayError
from gazeway_models.observation import Box, Observation
from gazeway_models.vision.crop import Square
from gazeway_models.vision.seating import Seating, find_seating
from gazeway_service.ingest.live.capacity import CODECS
from gazeway_service.store.tables import Recording, new_id
from gazeway_workers.frames import FrameJob, FrameResult
from gazeway_workers.video.frame import Frame
from gazeway_workers.video.sampling import SURVEY_FRAMES

MAX_SIDE = 1280
FROZEN_SECONDS = 2.0  # shorter than a long glance, so a stuck picture accuses nobody of one


class Tracker:
    """Keeps, between frames, what the workers do not: the seating and the last face."""

    def __init__(self, recording: Recording, gateway: str) -> None:
        self._recording, self._gateway = recording, gateway
        self.seating = Seating(None)
        self._last: Square | None = None
        self._sightings: deque[list[Box]] = deque(maxlen=SURVEY_FRAMES)
        self._survey_at = 0.0
        self._still: tuple[float, np.ndarray] = (0.0, np.zeros(0))

    def compress(self, frame: VideoFrame) -> tuple[bytes, np.ndarray]:
        """The slow part, for another thread: the picture as JPEG, and a small grey copy."""
        with CODECS.running():
            picture = Frame(0, frame).bgr(MAX_SIDE)
            _, jpeg = cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, 90))
        return jpeg.tobytes(), picture[::4, ::4, 1].copy()

    def job(self, t: float, jpeg: bytes) -> FrameJob:
        if survey := t >= self._survey_at:
            settled = self._last and len(self._sightings) >= 4
            self._survey_at = t + (10 if settled else 1 if self.seating.driver else 0.4)
        row = self._recording
        return FrameJob(
            id=new_id(),
            estimator=row.estimator,
            reply_to=self._gateway,
            t=t,
            seat=row.seat,
            mirrored=row.mirrored,
            seating=self.seating,
            last=self._last,
            survey=survey,
            jpeg=jpeg,
        )

    def observation(self, result: FrameResult, grey: np.ndarray) -> Observation:
        if result.chunk is None:
            raise GazewayError("The worker met an error on a frame; its log has the details.")
        [seen] = chunks.decode(result.chunk)
        self._last = result.last
        if self._last is None:
            self._survey_at = min(self._survey_at, seen.t + 1)
        if result.faces:
            self._reseat(result.faces)
        since, before = self._still
        if before.shape != grey.shape:  # a new resolution may frame the cabin differently
            self._sightings = deque(list(self._sightings)[-1:], SURVEY_FRAMES)
        if before.shape != grey.shape or cv2.absdiff(before, grey).max() > 1:
            self._still = seen.t, grey
        elif seen.gaze and seen.t - since >= FROZEN_SECONDS:
            return Observation(seen.t, eyes_seen=0, absence="frozen")
        return seen

    def _reseat(self, faces: list[Box]) -> None:
        self._sightings.append(faces)
        found = find_seating(self._sightings, self._recording.seat, self._recording.mirrored)
        # However long the driver is gone, whoever sat beside them is still a passenger.
        beside = any(
            replace(self.seating, driver=place, others=()).is_driver(found.driver, tracked=False)
            and not self.seating.is_driver(found.driver, tracked=True)
            for place in self.seating.others
            if found.driver and self.seating.driver
        )
        if found.driver and not beside:
            self.seating = found
