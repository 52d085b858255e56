"""The job of one live frame. It carries the tracking state, so any worker can take any frame."""

import logging
from dataclasses import replace

import cv2
import numpy as np

from gazeway_models import chunks
from gazeway_models.observation import Box, Seat
from gazeway_models.vision.crop import Square
from gazeway_models.vision.observer import Observer, Vision
from gazeway_models.vision.seating import Seating, find_seating
from gazeway_workers.jobs import Message

log = logging.getLogger(__name__)


class FrameJob(Message):
    id: str
    estimator: str
    reply_to: str  # the gateway that holds the stream
    t: float
    seat: Seat
    mirrored: bool
    seating: Seating
    last: Square | None  # the driver's face a moment ago, in widths of the picture
    survey: bool  # whether to report everyone's place too
    jpeg: bytes


class FrameResult(Message):
    job_id: str
    chunk: bytes | None = None  # None if the worker met an error on the frame
    last: Square | None = None
    faces: list[Box] | None = None


def observe_frame(job: FrameJob, vision: Vision) -> FrameResult:
    """Never raises: an error costs this frame, and not the process with its networks."""
    try:
        return _observe(job, vision)
    except Exception:
        log.exception("A live frame failed")
        return FrameResult(job_id=job.id)


def _observe(job: FrameJob, vision: Vision) -> FrameResult:
    picture = cv2.imdecode(np.frombuffer(job.jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert picture is not None  # the gateway encoded it
    width = picture.shape[1]
    faces = vision.everyone(picture) if job.survey else None
    seating = job.seating
    if faces and seating.driver is None:  # so that a stream's very first frame counts
        seating = find_seating([faces], job.seat, job.mirrored)
    observer = Observer(vision, seating, job.mirrored)
    observer.last = _scaled(job.last, width)
    chunk = chunks.encode([observer.observe(job.t, picture)])
    return FrameResult(
        job_id=job.id, chunk=chunk, last=_scaled(observer.last, 1 / width), faces=faces
    )


def _scaled(square: Square | None, by: float) -> Square | None:
    return square and replace(square, x=square.x * by, y=square.y * by, side=square.side * by)
