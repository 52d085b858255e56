"""Watches one segment of a video, for the workers and for `gazeway analyze`."""

import math
from collections.abc import Iterator
from itertools import chain, islice
from typing import Annotated, BinaryIO, Literal

from pydantic import Field

from gazeway_models.observation import Absence, Observation
from gazeway_models.vision.behaviours.watch import BehaviourWatch
from gazeway_models.vision.crop import Square
from gazeway_models.vision.observer import Observer, Vision
from gazeway_models.vision.pacing import Look, Pacer
from gazeway_models.vision.seating import Seating
from gazeway_workers.telemetry.overlay_speed import SpeedReadings
from gazeway_workers.video.decode import frames
from gazeway_workers.video.frame import Frame
from gazeway_workers.video.plan import Segment

Rate = Annotated[float, Field(ge=1, le=1000)] | Literal["auto", "all"]  # frames a second
STEADY_FPS = 10.0  # of live streams, and of calibrations, which count their frames
# With `auto`, the least that is decoded, and the most that is looked at around a change.
DECODED_FPS, FINEST_FPS = 15.0, 30.0
RUN = 8  # frames
# Decoded in one go, at 1.5 bytes each. The decoder and the networks push each other out of the
# CPU's caches, so long turns make both cheaper.
PIXELS_AHEAD = 15_000_000


def watch(
    vision: Vision,
    file: BinaryIO,
    segment: Segment,
    seating: Seating,
    mirrored: bool,
    fps: Rate,
    behaviours: BehaviourWatch | None = None,
    speeds: SpeedReadings | None = None,
) -> Iterator[Observation]:
    def watched(decoded: Iterator[Frame]) -> Iterator[Observation]:
        if fps == "auto" and seating.absence:  # the survey has seen all that there is to see
            return absent(segment, seating.absence)
        observer = Observer(vision, seating, mirrored, behaviours=behaviours)
        run = _observe(observer, decoded, segment, fps)
        return behaviours.revised(run) if behaviours else run

    decoded = decode(file, segment, fps)
    return speeds.alongside(watched, decoded) if speeds else watched(decoded)


def watch_closely(
    vision: Vision, file: BinaryIO, segment: Segment, seating: Seating, mirrored: bool
) -> Iterator[Observation]:
    """Every frame, with the best that the vision has."""
    observer = Observer(vision, seating, mirrored, careful=True)
    return _observe(observer, decode(file, segment, "all"), segment, "all")


def absent(segment: Segment, why: Absence) -> Iterator[Observation]:
    ticks = range(*(math.ceil(t * STEADY_FPS) for t in (segment.start, segment.end)))
    return (Observation(n / STEADY_FPS, eyes_seen=0, absence=why) for n in ticks)


def decode(file: BinaryIO, segment: Segment, fps: Rate) -> Iterator[Frame]:
    if fps == "auto":
        return _ahead(frames(file, [segment], FINEST_FPS, DECODED_FPS))
    return frames(file, [segment], None if fps == "all" else fps)


def _ahead(decoded: Iterator[Frame]) -> Iterator[Frame]:
    for first in decoded:
        count = PIXELS_AHEAD // (first.decoded.width * first.decoded.height)
        yield from [first, *islice(decoded, count)]


def _observe(
    observer: Observer, decoded: Iterator[Frame], segment: Segment, fps: Rate
) -> Iterator[Observation]:
    def look(frame: Frame, face: Square | None) -> Look:
        observer.last = face
        return Look(observer.observe(frame.t, frame.planes()), observer.last)

    for frame in decoded:
        if frame.t >= segment.start:
            own = chain([frame], decoded)
            yield from Pacer(look)(own, observer.last) if fps == "auto" else _each(observer, own)
        elif observer.last is None:  # the lead-in gives more chances to find the face
            observer.track(frame.planes())


def _each(observer: Observer, decoded: Iterator[Frame]) -> Iterator[Observation]:
    """One stage at a time for a run of frames, which keeps that stage in the CPU's caches."""
    while run := [(frame.t, frame.planes()) for frame in islice(decoded, RUN)]:
        faces = [observer.track(picture) for _, picture in run]
        yield from [observer.describe(*shot, face) for shot, face in zip(run, faces, strict=True)]
