"""The road centre of a short clip, as a distribution.

Each rest of the gaze is one piece of evidence, however many frames it has. An off-axis camera and
a stare look alike, so the answer is the likeliest centre, and the others that still fit.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gazeway_models.observation import Angles
from gazeway_models.zones.cabin import Cabin
from gazeway_models.zones.mounts import AXES, GRID, RoadPrior
from gazeway_models.zones.samples import Samples
from gazeway_models.zones.sets import ROAD, ZoneSet

# Round figures, but where a source is named. `benchmarks.accuracy short-clips` checks the whole.
SHORTEST_REST = 0.3  # seconds; less is the eyes on their way
FULL_REST = 0.8  # a shorter one counts in part
# Of rests this many seconds long, the share on the road: `benchmarks.accuracy fit-rests`.
REST_SECONDS, ON_ROAD = (0.6, 1.5, 2.5, 4.0, 6.0), (0.4, 0.6, 0.76, 0.89, 0.96)
# A driver who is drawn to one place looks there again, so some clips have such a lure. Fleets post
# the clips that a camera flagged, which makes those far commoner than on the road.
LURED, LURED_ON_ROAD, TOWARD_LURE = 0.15, 0.5, 0.8
DISTRACTING_LURES = 2.0  # how much likelier a lure a distracting zone is than another
# How far rests lie from a zone's centre, as yaw and pitch. The road has a core, and a wider sweep.
CORE, SWEEP, SWEPT = (5, 4), (15, 6), 0.25
BELOW_LOWEST = 1 / 25  # of cameras may still see the road there, by the rule of succession
SPREADS = {"lap": (16, 10), "left_window": (12, 8), "right_window": (12, 8)}
ZONE_SPREAD = (7, 6)
# Shares of the rests off the road. A camera by the mirror is looked at along with it.
AT_CAMERA, CAMERA_SPREAD, ASTRAY, ASTRAY_MEAN, ASTRAY_SPREAD = 0.05, 10, 0.05, (0, -15), (50, 18)
APART = 7.0  # degrees. Centres nearer than this differ by less than the gaze is measured
MAX_RIVALS, LEAST_RIVAL = 5, 0.03


@dataclass(frozen=True)
class Candidate:
    centre: Angles
    chance: float


def road_candidates(
    samples: Samples, cabin: Cabin, zones: ZoneSet, prior: RoadPrior
) -> list[Candidate]:
    """The likeliest first. Their chances add up to 1."""
    logs = np.log(prior.chances) + _log_likelihood(samples, cabin, zones, prior.lowest)
    chances = np.exp(logs - logs.max())
    chances /= chances.sum()
    centres = [_summit(chances)]
    nearest, distances = np.zeros(len(GRID), int), np.linalg.norm(GRID - centres[0], axis=1)
    # As k-means++ does, so that a small chance far away is not lumped in with a large one nearby.
    while len(centres) <= MAX_RIVALS and chances[distances > APART].sum() > LEAST_RIVAL:
        far = chances * np.where(distances > APART, distances**2, 0)
        around = np.linalg.norm(GRID - GRID[far.argmax()], axis=1) <= APART
        centres.append(np.average(GRID[around], 0, far[around]))
        to_new = np.linalg.norm(GRID - centres[-1], axis=1)
        nearest[to_new < distances], distances = len(centres) - 1, np.minimum(distances, to_new)
    shares = np.bincount(nearest, chances, len(centres)).tolist()
    return [Candidate(Angles(*c.tolist()), s) for c, s in zip(centres, shares, strict=True)]


def _summit(chances: np.ndarray) -> np.ndarray:
    """The mean of the peaks that lie close, so that a little noise moves it only a little."""
    summit = GRID[chances.argmax()]
    for _ in range(5):
        near = np.exp(-0.5 * ((GRID - summit) ** 2).sum(1) / (2 * APART) ** 2)
        summit = np.average(GRID, 0, chances * near)
    return np.asarray(summit)


def _log_likelihood(samples: Samples, cabin: Cabin, zones: ZoneSet, lowest: float) -> np.ndarray:
    gaze, error, seconds = samples.rests()
    kept = seconds >= min(SHORTEST_REST, seconds.max())
    gaze, error, seconds = gaze[kept], error[kept, None], seconds[kept, None]

    def around(place: ArrayLike, spread: ArrayLike) -> np.ndarray:
        """The density of each rest under each candidate."""
        sigma = np.hypot(np.multiply(spread, cabin.scale), error)
        yaw, pitch = (
            _normal(np.subtract(gaze, place)[:, [axis]] - AXES[axis], sigma[:, [axis]])
            for axis in (0, 1)
        )
        return np.reshape(yaw[:, :, None] * pitch[:, None], (len(gaze), -1))

    rules, places = zones.for_rules(), cabin.as_dict()
    road = (1 - SWEPT) * around(0, CORE) + SWEPT * around(0, SWEEP)
    road *= BELOW_LOWEST ** np.clip((lowest - gaze[:, [1]]) / 2, 0, 1)
    each = {n: around(at, SPREADS.get(n, ZONE_SPREAD)) for n, at in places.items() if n != ROAD}
    camera = _normal(gaze, np.hypot(CAMERA_SPREAD, error)).prod(1, keepdims=True)
    elsewhere = (1 - AT_CAMERA - ASTRAY) * np.mean(list(each.values()), 0)
    elsewhere += AT_CAMERA * camera + ASTRAY * around(ASTRAY_MEAN, ASTRAY_SPREAD)

    def explained(on_road: np.ndarray | float, off_road: np.ndarray) -> np.ndarray:
        logs = np.log((on_road * road + (1 - on_road) * off_road + 1e-12).astype(np.float32))
        return np.asarray(np.minimum(1, seconds[:, 0] / FULL_REST) @ logs)

    lures = np.array([DISTRACTING_LURES if rules[n].kind == "distracting" else 1 for n in each])
    readings = [explained(np.interp(seconds, REST_SECONDS, ON_ROAD), elsewhere)]
    readings += [
        explained(LURED_ON_ROAD, TOWARD_LURE * lure + (1 - TOWARD_LURE) * elsewhere)
        for lure in each.values()
    ]
    shares = np.log([1 - LURED, *(LURED * lures / lures.sum())])
    return np.asarray(np.logaddexp.reduce(readings + shares[:, None]))


def _normal(offset: np.ndarray, sigma: np.ndarray) -> np.ndarray:
    """Without the constant factor, which all share."""
    return np.asarray(np.exp(-0.5 * (offset / sigma) ** 2) / sigma)
