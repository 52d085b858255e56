"""Spares the vision the time in which the camera's own GPS says that the car stood."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import BinaryIO

from gazeway_models.attention.policy import Policy
from gazeway_models.observation import Observation
from gazeway_models.speeds import STANDING_KMH, Period, Speeds
from gazeway_models.vision.observer import Vision
from gazeway_models.vision.seating import Seating
from gazeway_workers.clips import watcher
from gazeway_workers.clips.survey import Survey
from gazeway_workers.telemetry.overlay_speed import SpeedReadings
from gazeway_workers.video.plan import LEAD_IN, Segment, plan_video
from gazeway_workers.video.seek import from_nearest_key

MARGIN = 2.0  # seconds still watched at each end of a stop, since a fix can be that late
SHORTEST = 5.0  # seconds: less would not pay for finding the face again
UNWATCHED = Seating(None, absence="standing")


def unwatched(speeds: Speeds | None, duration: float) -> list[Period]:
    stops = speeds.standing(duration) if speeds else []
    inner = ((a and a + MARGIN, b if b == duration else b - MARGIN) for a, b in stops)
    return [(start, end) for start, end in inner if end - start >= min(SHORTEST, duration)]


def may_skip(policy: Policy) -> bool:
    """Not if it counts a standing car's time."""
    return policy.min_speed_kmh >= STANDING_KMH


def survey_if_parked(file: BinaryIO, speeds: Speeds | None) -> Survey | None:
    """A clip that stands throughout needs no driver found. Nothing is decoded."""
    if speeds is None or any((kmh or 0) >= STANDING_KMH for kmh in speeds.kmh):
        return None
    plan = plan_video(file)
    if unwatched(speeds, plan.duration) != [(0, plan.duration)]:
        return None
    return Survey(plan.duration, plan.segments, UNWATCHED, plan.warnings)


def watch(
    vision: Vision,
    file: BinaryIO,
    segment: Segment,
    seating: Seating,
    mirrored: bool,
    fps: watcher.Rate,
    stops: Sequence[Period],
    speeds: SpeedReadings | None = None,
) -> Iterator[Observation]:
    inside = sorted(t for stop in stops for t in stop if segment.start < t < segment.end - 1)
    for start, end in pairwise([segment.start, *inside, segment.end]):
        part = replace(segment, start=start, end=end)
        if any(first <= start < last for first, last in stops):
            yield from watcher.watch(vision, file, part, UNWATCHED, mirrored, "auto")
        else:
            part = from_nearest_key(file, part, start - LEAD_IN) if inside else part
            yield from watcher.watch(vision, file, part, seating, mirrored, fps, speeds)
