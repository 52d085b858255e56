"""Fits a profile to a run of observations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gazeway_models.observation import Angles, Box, Observation
from gazeway_models.zones.adapt import adapt
from gazeway_models.zones.cabin import Cabin
from gazeway_models.zones.centre import NEAR, RoadTrack, centre_near, follow_centre
from gazeway_models.zones.lids import SHUT, open_eyes
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.samples import RATE, Samples, take_samples
from gazeway_models.zones.sets import ZoneSet

LEARNED_SECONDS = 60.0  # before this, an off-axis camera and a stare look alike
PROVISIONAL_REACH = 20.0
POSTURE_REACH = 12.0  # from a known centre
POSTURE_PATIENCE = 2.0
MOVED_WARNING = "The camera or the seat seems to have moved since the driver's profile was made."


@dataclass(frozen=True)
class Fit:
    profile: Profile  # as things stood at the end
    track: RoadTrack
    warnings: tuple[str, ...] = ()


def fit_profile(observations: Sequence[Observation], prior: Profile, zones: ZoneSet) -> Fit:
    """`prior` is what was known before. A provisional one only says where to start looking."""
    seen = sum(o.gaze is not None for o in observations)
    eyes = open_eyes(observations, prior)
    samples = take_samples(observations, 1.5 * SHUT * eyes)
    if not seen or not samples.seconds:
        return Fit(prior, RoadTrack.fixed(prior.road))
    face = usual_face(observations)
    moved = has_moved(face, prior.face)
    trusted = prior.calibration != "provisional" and not moved
    cabin = Cabin.typical(zones, prior.seat, prior.zones)

    calibration = prior.calibration if trusted else "provisional"
    if samples.seconds >= LEARNED_SECONDS:
        track = follow_centre(samples, cabin, prior.road, trusted)
        cabin, _ = adapt(cabin, samples.gaze - track.at(samples.t), samples.dwell)
        calibration = "guided" if prior.calibration == "guided" else "learned"
    elif trusted:
        centre = centre_near(samples, cabin, prior.road, POSTURE_REACH, POSTURE_PATIENCE)
        track = RoadTrack.fixed(centre)
    else:
        track = RoadTrack.fixed(_provisional_centre(samples, cabin, prior))

    learned = {
        "calibration": calibration,
        "seconds": samples.seconds,
        "road": track.centres[-1],
        "head_offset": _head_offset(samples, track) or prior.head_offset,
        "open_eyes": eyes,
        "face": face,
        "zones": cabin.as_dict(),
    }
    return Fit(Profile(**dict(prior) | learned), track, (MOVED_WARNING,) if moved else ())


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


def _provisional_centre(samples: Samples, cabin: Cabin, prior: Profile) -> Angles:
    centre = centre_near(samples, cabin, prior.road, PROVISIONAL_REACH)
    if centre != prior.road or prior.road != (0, 0):
        return centre
    # Most cameras sit toward the middle of the car, which puts the road on the door's side of
    # them. A level gaze a little out of reach on that side is more likely road than mirror.
    door = -1 if prior.seat == "left" else 1
    yaw, pitch = np.median(samples.gaze, axis=0)
    if 0 < door * yaw < PROVISIONAL_REACH + 12 and abs(pitch) < 15:
        scale = min(1, PROVISIONAL_REACH / np.hypot(yaw, pitch))
        return Angles(float(yaw * scale), float(pitch * scale))
    return centre


def _head_offset(samples: Samples, track: RoadTrack) -> Angles | None:
    on_road = np.linalg.norm(samples.gaze - track.at(samples.t), axis=1) < NEAR
    offsets = (samples.head - samples.gaze)[on_road & ~np.isnan(samples.head[:, 0])]
    return Angles(*np.median(offsets, axis=0).tolist()) if len(offsets) >= RATE / 2 else None
