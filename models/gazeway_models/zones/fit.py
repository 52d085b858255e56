"""Fits a profile to a run of observations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gazeway_models.observation import Angles, Box, Observation
from gazeway_models.zones.adapt import Looks, adapt, misfit
from gazeway_models.zones.cabin import Cabin
from gazeway_models.zones.centre import NEAR, RoadTrack, centre_near, follow_centre
from gazeway_models.zones.forest import face_frame
from gazeway_models.zones.lids import SHUT, open_eyes
from gazeway_models.zones.profile import Point, Profile
from gazeway_models.zones.samples import RATE, Samples, seconds_seen, take_samples
from gazeway_models.zones.sets import FULL, ZoneSet

LEARNED_SECONDS = 60.0  # before this, an off-axis camera and a stare look alike
PROVISIONAL_REACH = 20.0
POSTURE_REACH = 12.0  # from a known centre
POSTURE_PATIENCE = 2.0
FRESH_MARGIN = 0.3  # degrees by which a calibration may fit worse than none, and still be used
USUAL_SCALE = 0.3  # a size this near to the typical one may be only that day's posture
MAX_HEAD_OFFSET = 12.0
FRAME_SECONDS = 120.0  # Fridman's period for the mean face box
MOVED_WARNING = "The camera or the seat seems to have moved since the driver's profile was made."


@dataclass(frozen=True)
class Fit:
    profile: Profile  # as things stood at the end
    track: RoadTrack
    warnings: tuple[str, ...] = ()
    followed: bool = False  # whether there was enough to learn from


def fit_profile(observations: Sequence[Observation], prior: Profile, zones: ZoneSet) -> Fit:
    """`prior` is what was known before. A provisional one only says where to start looking."""
    eyes = open_eyes(observations, prior)
    samples = take_samples(observations, 1.5 * SHUT * eyes)
    if not samples.seconds:
        return Fit(prior, RoadTrack.constant(prior.road))
    face = usual_face(observations)
    moved = has_moved(face, prior.face)
    trusted = prior.calibration != "provisional" and not moved
    cabin = prior.cabin(zones)

    calibration = prior.calibration if trusted else "provisional"
    if followed := seconds_seen(observations) >= LEARNED_SECONDS:
        track = follow_centre(samples, cabin, prior.road, trusted)
        looks = Looks(samples.gaze - track.at(samples.t), samples.dwell)
        cabin = _best_cabin(looks, prior, zones)
        calibration = "guided" if prior.guide else "learned"
    elif trusted:
        centre = centre_near(samples, cabin, prior.road, POSTURE_REACH, POSTURE_PATIENCE)
        track = RoadTrack.constant(centre)
    else:
        centre = _provisional_centre(samples, cabin, prior.road)
        if moved and centre == prior.road:  # nothing rests near the old centre
            centre = _provisional_centre(samples, cabin, Angles(0, 0))
        track = RoadTrack.constant(centre)

    learned = {
        "calibration": calibration,
        "seconds": samples.seconds,
        "road": track.centres[-1],
        "head_offset": head_offset(samples, track) or prior.head_offset,
        "open_eyes": eyes,
        "face": face,
        "zones": cabin.as_dict(),
        "scale": cabin.scale,
        "scan": cabin.scan,
        "landmark_frame": landmark_frame(observations, track, prior.landmark_frame),
        # The papers' classifiers hold only for the camera that they were calibrated on.
        "classifier": "default" if moved else prior.classifier,
    }
    return Fit(Profile(**dict(prior) | learned), track, (MOVED_WARNING,) if moved else (), followed)


def usual_face(observations: Sequence[Observation]) -> Box | None:
    boxes = [o.box for o in observations if o.box]
    return Box(*np.median(boxes, axis=0).round(3).tolist()) if boxes else None


def has_moved(face: Box | None, before: Box | None) -> bool:
    """Whether the face sits elsewhere in the picture than posture alone would put it."""
    if face is None or before is None:
        return False
    size = max(face.size, before.size)
    shift = max(abs(face.x - before.x), abs(face.y - before.y))
    return shift > min(1.2 * size, 0.25) or min(face.size, before.size) < 0.65 * size


def head_offset(samples: Samples, track: RoadTrack) -> Angles | None:
    on_road = np.linalg.norm(samples.gaze - track.at(samples.t), axis=1) < NEAR
    offsets = (samples.head - samples.gaze)[on_road & ~np.isnan(samples.head[:, 0])]
    if len(offsets) < RATE / 2:
        return None
    # More than this is a nod at the start of a clip, and no habit.
    return Angles(*np.median(offsets, axis=0).clip(-MAX_HEAD_OFFSET, MAX_HEAD_OFFSET).tolist())


def landmark_frame(
    observations: Sequence[Observation], track: RoadTrack, known: tuple[Point, Point] | None
) -> tuple[Point, Point] | None:
    """The mean face box of the first two minutes.

    The paper counts on those being mostly road. A short clip is not, so keep the road alone.
    """
    seen = [o for o in observations if o.gaze and o.landmarks is not None]
    seen = [o for o in seen if o.t < seen[0].t + FRAME_SECONDS]
    if not seen:
        return known
    away = np.array([o.gaze for o in seen]) - track.at(np.array([o.t for o in seen]))
    on_road = np.linalg.norm(away, axis=1) < 2 * NEAR
    if known and not on_road.any():
        return known
    shapes = np.array([o.landmarks for o in seen])
    low, high = face_frame(shapes[on_road] if on_road.any() else shapes).round(4).tolist()
    return (low[0], low[1]), (high[0], high[1])


def _best_cabin(looks: Looks, prior: Profile, zones: ZoneSet) -> Cabin:
    """A stale calibration is worse than none, so use only as much of one as still fits."""
    guide, seat = prior.guide, prior.seat
    if guide is None:
        base, habits = Cabin.typical(zones, seat), prior.cabin(zones).as_dict()
        start = base.moved_to(np.array([habits[name] for name in base.names]))
        return adapt(base, looks, zones, set(), start)

    shown = Cabin.typical(zones, seat, guide.zones, guide.scale)
    away = looks.away(min(1, guide.scale))
    as_shown = adapt(shown, looks, zones, set(guide.zones))
    if len(away.gaze) < 3 * RATE:
        return as_shown
    # What outlasts a change of posture: the fleet's own zones, and the cabin's size.
    own = {name: centre for name, centre in guide.zones.items() if name not in FULL.names}
    scales = 1.0, guide.scale
    cabins = [adapt(Cabin.typical(zones, seat, own, s), looks, zones, set(own)) for s in scales]
    doubt = 6 * max(0, USUAL_SCALE - abs(guide.scale - 1))  # degrees by which it must fit better
    costs = [misfit(cabins[0], away), misfit(cabins[1], away) + doubt]
    # Adapting makes any cabin fit, so the calibration must fit with its own zones left in place.
    fixed = Cabin.typical(zones, seat, as_shown.as_dict() | guide.zones, guide.scale)
    fresh = misfit(fixed, away) < min(costs) + FRESH_MARGIN
    return as_shown if fresh else cabins[int(np.argmin(costs))]


def _provisional_centre(samples: Samples, cabin: Cabin, anchor: Angles) -> Angles:
    centre = centre_near(samples, cabin, anchor, PROVISIONAL_REACH)
    if centre != anchor or anchor != (0, 0):
        return centre
    # Most cameras sit toward the middle of the car, which puts the road on the door's side of
    # them, and often above them. A gaze just out of reach there is more likely road than mirror.
    door = -1 if cabin.seat == "left" else 1
    yaw, pitch = np.median(samples.gaze, axis=0)
    if 0 < door * yaw < PROVISIONAL_REACH + 12 and -15 < pitch < 25:
        scale = min(1, PROVISIONAL_REACH / np.hypot(yaw, pitch))
        return Angles(float(yaw * scale), float(pitch * scale))
    return centre
