"""The road centre that a camera's short clips agree on.

A camera sends the moments at which it saw the driver look away, so time counts for little here.
Each clip has one vote for each place at which the gaze rested: the road is in nearly all of them.
Where something else could be that place as well, the answer is unknown.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from gazeway_models.observation import Angles, Box, Observation, Seat
from gazeway_models.zones.fit import LEARNED_SECONDS, has_moved, usual_face
from gazeway_models.zones.lids import open_eyes
from gazeway_models.zones.mounts import GRID, LIMIT, LOWEST, road_prior
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.samples import seconds_seen, take_samples
from gazeway_models.zones.sets import FULL

REACH = 16  # clips to each side that speak for one
FEWEST, AGREEING = 5, 0.6  # clips, and their share, that must show the road
RECURRING = 0.4  # the share from which another place must be accounted for
SHORTEST_REST, MAX_RESTS = 0.5, 8  # seconds, and the longest so many of a clip
SAME_PLACE, ELSEWHERE = 9.0, 14.0  # degrees. One driver's road differs by about 5 between clips
LOWER = 8.0  # degrees under the road, from which a place is on the dash
ROAMING = 3  # clips that show a look to the side of a place, or under it
PLAINLY_USUAL = 30.0  # odds. Other clips are to be refuted by this road, so they are high
STEP = 3  # degrees to which the answer is rounded, so that one more clip seldom changes it
MIRRORS = "left_mirror", "right_mirror", "rear_mirror"


@dataclass(frozen=True)
class Rests:
    """What a short clip says of its camera."""

    face: Box | None
    seconds: float  # for which the driver was seen
    places: tuple[tuple[float, float, float], ...] = ()  # yaw, pitch and seconds


def rests_in(run: Sequence[Observation], blank: Profile) -> Rests:
    """Without the time in which a phone was held anywhere but at the ear."""
    face = usual_face(run)
    run = [seen for seen in run if (seen.phone or 0) < 0.5 or seen.phone_at_ear]
    samples = take_samples(run, blank.model_copy(update={"open_eyes": open_eyes(run, blank)}))
    if not samples.seconds:
        return Rests(face, 0)
    gaze, _, seconds = samples.rests()
    longest = [n for n in np.argsort(-seconds, kind="stable") if seconds[n] >= SHORTEST_REST]
    places = np.column_stack([gaze, seconds])[longest[:MAX_RESTS]].round(1).tolist()
    return Rests(face, seconds_seen(run), tuple(map(tuple, places)))


def road_of(clips: Sequence[Rests], index: int, seat: Seat) -> Angles | None:
    """For one of a camera's clips, which are in the order of time.

    Those before it decide, so that a new clip seldom changes anything for the others. Those after
    it stand in for them at first, and show where the camera was moved with the face left in place.
    """
    own = clips[index]

    def alike(some: Sequence[Rests]) -> list[Rests]:
        return [clip for clip in some if clip.places and not has_moved(clip.face, own.face)]

    earlier = alike(clips[max(0, index - REACH) : index + 1])
    later = alike(clips[index + 1 : index + 1 + REACH])
    before = _agreed(earlier, seat)
    after = _agreed(alike([own]) + later, seat) if later else None
    if before and after and math.dist(before, after) > ELSEWHERE:
        shown = [road for road in (before, after) if _rests_on(own, road)]
        return shown[0] if len(shown) == 1 else None
    return before or after or (_agreed(earlier + later, seat) if later else None)


def _rests_on(clip: Rests, road: Angles) -> bool:
    return any(math.dist(place[:2], road) <= SAME_PLACE for place in clip.places)


@dataclass(frozen=True)
class _Place:
    centre: np.ndarray
    share: float  # of the clips
    seconds: float


def _agreed(clips: Sequence[Rests], seat: Seat) -> Angles | None:
    if len(clips) < FEWEST or sum(clip.seconds for clip in clips) < LEARNED_SECONDS:
        return None
    rests = np.array([(*place, n) for n, clip in enumerate(clips) for place in clip.places])
    places = _places(rests, len(clips))
    for place in places:
        common = place.share >= AGREEING and round(place.share * len(clips)) >= FEWEST
        rivalled = any(_rivals(other, place, seat) for other in places if other is not place)
        if common and not rivalled and _may_be_road(place.centre, rests, seat):
            return Angles(*(STEP * (place.centre / STEP).round()).tolist())
    return None


def _places(rests: np.ndarray, count: int) -> list[_Place]:
    """Those that recur, the commonest first. `rests` has yaw, pitch, seconds and the clip."""
    places = []
    while len(rests):
        gaze, seconds, of_clip = rests[:, :2], rests[:, 2], rests[:, [3]] == np.arange(count)
        near = np.linalg.norm(gaze[:, None] - gaze, axis=2) <= SAME_PLACE
        centre = gaze[np.lexsort((near @ seconds, (near @ of_clip).sum(1)))[-1]]
        for _ in range(3):
            there = np.linalg.norm(gaze - centre, axis=1) <= SAME_PLACE
            centre = np.average(gaze[there], 0, np.minimum(seconds[there], 2))
        if (share := float(of_clip[there].any(0).mean())) < RECURRING:
            break
        places.append(_Place(centre, share, float(seconds[there].sum())))
        rests = rests[np.linalg.norm(gaze - centre, axis=1) > ELSEWHERE]
    return places


def _rivals(other: _Place, road: _Place, seat: Seat) -> bool:
    """Beside the road, the gaze keeps returning only to the dash and, more briefly, to mirrors.

    Seen from one mirror, the road lies about where another would, so usual mounts must decide.
    """
    away = other.centre - road.centre
    if any(_is_zone(away, mirror, seat) for mirror in MIRRORS) and other.seconds < road.seconds:
        return _usual(road.centre, seat) < PLAINLY_USUAL * _usual(other.centre, seat)
    return bool(away[1] > -LOWER) or _is_zone(-away, "rear_mirror", seat)


def _is_zone(away: np.ndarray, name: str, seat: Seat) -> bool:
    return math.dist(away, FULL.for_rules()[name].centre(seat) or ()) <= ELSEWHERE


def _may_be_road(centre: np.ndarray, rests: np.ndarray, seat: Seat) -> bool:
    """Clips that show nothing but a phone agree too.

    Where usual mounts would rather see a phone, the gaze must be seen to roam from there. From a
    phone it goes up, to the road.
    """
    if centre[1] < LOWEST or (np.abs(centre) > LIMIT).any():
        return False
    lures = [zone.centre(seat) for zone in FULL.zones if zone.kind == "distracting"]
    if all(_usual(centre, seat) > _usual(centre - lure, seat) for lure in lures if lure):
        return True
    away = rests[:, :2] - centre
    elsewhere, higher = np.linalg.norm(away, axis=1) > ELSEWHERE, away[:, 1] > LOWER
    roaming, rising = (len(set(rests[elsewhere & side, 3])) for side in (~higher, higher))
    return roaming >= ROAMING and roaming > rising


def _usual(road: np.ndarray, seat: Seat) -> float:
    """The chance that a camera sees the road there."""
    return float(_mounts(seat)[((GRID - road) ** 2).sum(1).argmin()])


@cache
def _mounts(seat: Seat) -> np.ndarray:
    return road_prior(Profile(estimator="any", seat=seat), None, False, 0).chances
