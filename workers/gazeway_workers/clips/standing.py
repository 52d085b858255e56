"""Spares the vision the time in which the camera's own GPS says that the car stood.

Smoking counts there too, so a key frame is glanced at now and then. Only one that raises a
suspicion has its part of the stop decoded.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import BinaryIO

from gazeway_models.attention.policy import Policy
from gazeway_models.observation import Observation
from gazeway_models.speeds import STANDING_KMH, Period, Speeds
from gazeway_models.vision.behaviours.examiner import Examiner
from gazeway_models.vision.behaviours.watch import RATE, BehaviourWatch
from gazeway_models.vision.observer import Observer, Vision
from gazeway_models.vision.seating import Seating
from gazeway_workers.clips import watcher
from gazeway_workers.clips.survey import Survey
from gazeway_workers.telemetry.overlay_speed import SpeedReadings
from gazeway_workers.video.decode import frames
from gazeway_workers.video.plan import LEAD_IN, Segment, plan_video
from gazeway_workers.video.sampling import glimpse
from gazeway_workers.video.seek import from_nearest_key, key_frames_in

MARGIN = 2.0  # seconds still watched at each end of a stop, since a fix can be that late
SHORTEST = 5.0  # seconds: less would not pay for finding the face again
GLANCE_SECONDS = 4.0  # at least, between two key frames. A cigarette lasts for minutes
UNWATCHED = Seating(None, absence="standing")


def unwatched(speeds: Speeds | None, duration: float) -> list[Period]:
    stops = speeds.standing(duration) if speeds else []
    inner = ((a and a + MARGIN, b if b == duration else b - MARGIN) for a, b in stops)
    return [(start, end) for start, end in inner if end - start >= min(SHORTEST, duration)]


def may_skip(policy: Policy) -> bool:
    """Not if it counts a standing car's time."""
    return policy.min_speed_kmh >= STANDING_KMH


def survey(
    vision: Vision, file: BinaryIO, speeds: Speeds | None, find_driver: Callable[[], Survey]
) -> Survey:
    """A clip that stands throughout needs its driver found only if someone may be smoking in it."""
    if speeds is None or any((kmh or 0) >= STANDING_KMH for kmh in speeds.kmh):
        return find_driver()
    plan = plan_video(file)
    if unwatched(speeds, plan.duration) != [(0, plan.duration)]:
        return find_driver()
    wanted = any(behaviour.while_standing for behaviour in vision.behaviours)
    if wanted and any(vision.everyone(picture) for _, picture in glimpse(file, plan)):
        found = find_driver()
        return replace(found, seating=replace(found.seating, absence=UNWATCHED.absence))
    return Survey(plan.duration, plan.segments, UNWATCHED, plan.warnings)


def watch(
    vision: Vision,
    file: BinaryIO,
    segment: Segment,
    seating: Seating,
    mirrored: bool,
    fps: watcher.Rate,
    stops: Sequence[Period],
    examiner: Examiner,
    speeds: SpeedReadings | None = None,
) -> Iterator[Observation]:
    inside = sorted(t for stop in stops for t in stop if segment.start < t < segment.end - 1)
    for start, end in pairwise([segment.start, *inside, segment.end]):
        part = replace(segment, start=start, end=end)
        part = from_nearest_key(file, part, start - LEAD_IN) if inside else part
        if any(first <= start < last for first, last in stops):
            yield from _stand(vision, file, part, seating, mirrored, examiner)
        else:
            behaviours = BehaviourWatch(examiner, vision.behaviours)
            yield from watcher.watch(vision, file, part, seating, mirrored, fps, behaviours, speeds)


def _stand(
    vision: Vision,
    file: BinaryIO,
    part: Segment,
    seating: Seating,
    mirrored: bool,
    examiner: Examiner,
) -> Iterator[Observation]:
    wanted = [behaviour for behaviour in vision.behaviours if behaviour.while_standing]
    blank = watcher.absent(part, "standing")
    if not (wanted and seating.driver and examiner.ready):
        return blank
    observer = Observer(vision, seating, mirrored)
    keys = frames(file, key_frames_in(file, part, GLANCE_SECONDS), None)
    shots = (observer.shot_of(frame.t, frame.planes()) for frame in keys)
    if not any(examiner.glance(wanted, shot, GLANCE_SECONDS) for shot in shots if shot):
        return blank
    behaviours = BehaviourWatch(examiner, wanted)

    def watched() -> Iterator[Observation]:
        observer = Observer(vision, seating, mirrored, behaviours=behaviours)
        decoded = (frame for frame in frames(file, [part], RATE) if frame.t >= part.start)
        frame = next(decoded, None)
        for seen in blank:
            while frame and frame.t < seen.t + 1 / RATE:
                observer.show(frame.t, picture := frame.planes(), observer.track(picture))
                frame = next(decoded, None)
            yield seen

    return behaviours.revised(watched())
