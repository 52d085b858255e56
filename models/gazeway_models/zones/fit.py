"""Fits a profile to a run of observations."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gazeway_models.observation import Angles, Box, Observation
from gazeway_models.zones.adapt import Looks, adapt, misfit, with_lap_below
from gazeway_models.zones.cabin import Cabin
from gazeway_models.zones.centre import NEAR, RoadTrack, follow_centre
from gazeway_models.zones.classifiers import landmark_frame
from gazeway_models.zones.expression import mouth_at_rest
from gazeway_models.zones.lids import open_eyes
from gazeway_models.zones.mounts import road_prior
from gazeway_models.zones.posterior import Candidate, road_candidates
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.samples import RATE, Samples, seconds_seen, take_samples
from gazeway_models.zones.sets import FULL, ZoneSet

# Round figures, but where a source is named. Those for calibrations were set on DMD's two days.
LEARNED_SECONDS = 60.0  # openpilot's. Before this, an off-axis camera and a stare look alike
MEMORY_SECONDS = 360.0  # of driving that a profile is fitted to, as in openpilot
USUAL_ROADS = (-36, -20), (36, 20)  # the lowest and highest yaw and pitch of most road centres
FRESH_MARGIN = 0.3  # degrees by which a calibration may fit worse than none, and still be used
USUAL_SCALE = 0.3  # a size this near to the typical one may be only that day's posture
# Degrees of head against gaze that can be a habit: at first, and once seen for some seconds.
HEAD_OFFSETS, HABIT_SECONDS = (12.0, 28.0), (2.0, 5.0)
MOVED_WARNING = "The camera or the seat seems to have moved since the driver's profile was made."


@dataclass(frozen=True)
class Fit:
    profile: Profile  # as things stood at the end
    track: RoadTrack
    warnings: tuple[str, ...] = ()
    followed: bool = False  # whether there was enough to learn from
    rivals: tuple[Candidate, ...] = ()  # the other road centres that the evidence allows

    @cached_property
    def certainty(self) -> float:
        """The chance that no centre is right that would put the gaze in other zones."""
        road = self.track.centres[-1]
        return 1 - sum(r.chance for r in self.rivals if math.dist(r.centre, road) > 2 * NEAR)


def fit_profile(observations: Sequence[Observation], prior: Profile, zones: ZoneSet) -> Fit:
    """`prior` is what was known before. A provisional one only says where to start looking."""
    own = {
        "open_eyes": open_eyes(observations, prior),
        "mouth_width": mouth_at_rest(observations, prior),
    }
    samples = take_samples(observations, prior.model_copy(update=own))
    face = usual_face(observations)
    moved = has_moved(face, prior.face)
    trusted = prior.calibration != "provisional" and not moved
    if not samples.seconds:
        return _without_open_eyes(observations, prior, trusted)
    cabin = prior.cabin(zones)
    expected = road_prior(prior, face, trusted, float(np.median(samples.error)))

    calibration, rivals = prior.calibration if trusted else "provisional", []
    if followed := seconds_seen(observations) >= LEARNED_SECONDS:
        track = follow_centre(samples, cabin, expected.chances, prior.road if trusted else None)
        looks = Looks(samples.gaze - track.at(samples.t), samples.dwell)
        shown = prior.guide.zones if prior.guide else ()
        cabin = with_lap_below(_best_cabin(looks, prior, zones), zones, shown)
        calibration = "guided" if prior.guide else "learned"
    else:
        best, *rivals = road_candidates(samples, cabin, zones, expected)
        track = RoadTrack.constant(best.centre)
        calibration = "learned" if prior.road_pooled else calibration

    learned = own | {
        "calibration": calibration,
        "seconds": samples.seconds,
        "road": track.centres[-1],
        "road_known": prior.road_known and calibration == "provisional" and not moved,
        "head_offset": head_offset(samples, track) or prior.head_offset,
        "face": face,
        "zones": cabin.as_dict(),
        "scale": cabin.scale,
        "scan": cabin.scan,
        "landmark_frame": landmark_frame(observations, track, prior.landmark_frame),
        # The papers' classifiers hold only for the camera that they were calibrated on.
        "classifier": "default" if moved else prior.classifier,
    }
    warnings = (MOVED_WARNING,) if moved else ()
    return Fit(Profile(**dict(prior) | learned), track, warnings, followed, tuple(rivals))


def _without_open_eyes(observations: Sequence[Observation], prior: Profile, trusted: bool) -> Fit:
    """The head alone must tell sleep from the lap. It is as level as a usual mount allows."""
    heads, road = [seen.head for seen in observations if seen.head], prior.road
    if heads and not trusted and not prior.road_known:
        road = Angles(*np.median(heads, axis=0).clip(*USUAL_ROADS).tolist())
    return Fit(prior, RoadTrack.constant(road))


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
    most = np.interp(len(offsets) / RATE, HABIT_SECONDS, HEAD_OFFSETS)
    return Angles(*np.median(offsets, axis=0).clip(-most, most).tolist())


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
