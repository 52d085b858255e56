"""Follows the road centre through a drive.

The most watched place need not be the road: it may be a phone. So each candidate is judged by
how well a whole cabin around it explains the gaze. Taking a phone for the road leaves the real
road up in the roof, where nobody looks.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gazeway_models.observation import Angles
from gazeway_models.zones.cabin import Cabin
from gazeway_models.zones.mounts import AXES, GRID, LIMIT, STEP
from gazeway_models.zones.samples import RATE, Samples
from gazeway_models.zones.sets import ROAD

# These say in round figures how people drive, and were not fitted. The spreads put 70 to 80% of
# the gaze within 8° of the centre, as studies of ordinary driving find.
ROAD_SPREAD = np.array([6.0, 5.0])
ZONE_SPREAD = 6.0
ZONE_WEIGHT = 0.12  # how likely a look at each other zone is, against one at the road
SHOULDER = 90  # degrees. Without this limit, one side window could pass for the road
STRAY_WEIGHT = 0.008  # and a look at nothing in particular
ROOF_WEIGHT = 0.0003  # and one above the horizon
FRESH_SECONDS = 5.0  # of a dwell count in full: the road is where the gaze keeps coming back to
STARE_WEIGHT = 0.15
JUMP_COST = 40.0  # log-likelihood that moving the centre must earn, in seconds of gaze
BLOCK = 2 * RATE  # samples between chances to jump
STILL_VISITED = 0.12  # a centre that keeps this share of the gaze has not been left
NEAR = 7.0  # degrees within which a gaze is on a centre
DRIFT_SECONDS = 20.0  # posture is followed over about twice this
MAX_DRIFT = 9.0

_GAZE_LIMIT = np.array([120, 90])


@dataclass(frozen=True)
class RoadTrack:
    """The road centre over time: each of `centres` holds from its time on."""

    times: list[float]
    centres: list[Angles]

    @classmethod
    def constant(cls, centre: Angles) -> "RoadTrack":
        return cls([0.0], [centre])

    def at(self, t: np.ndarray) -> np.ndarray:
        index = np.maximum(np.searchsorted(self.times, t, "right") - 1, 0)
        return np.asarray(np.array(self.centres)[index])


def follow_centre(
    samples: Samples, cabin: Cabin, prior: np.ndarray, known: Angles | None
) -> RoadTrack:
    """The centre through a minute or more: it drifts with posture, and jumps only on evidence."""
    start = _pull(known, 4, JUMP_COST) if known else -np.log(prior)
    path = _best_path(_evidence(samples, cabin), start)
    cuts = [0, *(np.flatnonzero(np.diff(path)) + 1) * BLOCK, len(samples.t)]
    pieces = [slice(a, b) for a, b in pairwise(cuts)]
    gazes = [samples.gaze[piece] for piece in pieces]
    centres = [_settle(g, GRID[path[p.start // BLOCK]]) for g, p in zip(gazes, pieces, strict=True)]
    centres = [_look_up(g, centre, cabin) for g, centre in zip(gazes, centres, strict=True)]
    _keep_visited(gazes, centres, np.array(known) if known else None)
    track = RoadTrack([], [])
    for piece, gaze, centre in zip(pieces, gazes, centres, strict=True):
        t = samples.t[piece]
        for at in t[:: 2 * BLOCK]:
            window = slice(*np.searchsorted(t, (at - 3 * DRIFT_SECONDS, at + 3 * DRIFT_SECONDS)))
            weights = np.exp(-0.5 * ((t[window] - at) / DRIFT_SECONDS) ** 2)
            drift = _settle(gaze[window], centre, weights, inertia=2 * RATE) - centre
            track.times.append(float(at))
            track.centres.append(Angles(*(centre + drift.clip(-MAX_DRIFT, MAX_DRIFT)).tolist()))
    return track


def _pull(anchor: Angles, spread: float, most: float) -> np.ndarray:
    return np.asarray(np.minimum(0.5 * ((GRID - anchor) ** 2).sum(1) / spread**2, most))


def _evidence(samples: Samples, cabin: Cabin) -> np.ndarray:
    """The log-likelihood of each block of samples under each candidate."""
    axes = [np.arange(span, -span - 1, -STEP) for span in LIMIT + _GAZE_LIMIT]
    gaze = np.stack(np.meshgrid(*axes, indexing="ij"), -1)
    others = [name != ROAD for name in cabin.names]
    strips = np.array_split(gaze, 16)  # all at once takes 16 MB
    nearest = np.concatenate([cabin.squared_distances(s)[..., others].min(-1) for s in strips])
    zones = np.exp(-0.5 * nearest / ZONE_SPREAD**2) * (np.abs(gaze[..., 0]) <= SHOULDER)
    road = np.exp(-0.5 * ((gaze / ROAD_SPREAD) ** 2).sum(-1))
    ahead = ZONE_WEIGHT * np.exp(-0.5 * ((gaze / (14, 5)) ** 2).sum(-1))  # scanning the street
    stray = np.interp(gaze[..., 1], (0, 10), (STRAY_WEIGHT, ROOF_WEIGHT))
    chances = np.log(road + ahead + ZONE_WEIGHT * zones + stray).astype(np.float32)
    # One sample's likelihood under every candidate is a window of that table.
    windows = np.lib.stride_tricks.sliding_window_view(chances, [len(axis) for axis in AXES])
    cells = (
        ((_GAZE_LIMIT - samples.gaze.clip(-_GAZE_LIMIT, _GAZE_LIMIT)) / STEP).round().astype(int)
    )
    weights = np.where(samples.dwelt < FRESH_SECONDS, 1, STARE_WEIGHT).astype(np.float32) / RATE
    blocks = (slice(start, start + BLOCK) for start in range(0, len(cells), BLOCK))
    return np.array([weights[b] @ windows[*cells[b].T].reshape(-1, len(GRID)) for b in blocks])


def _best_path(evidence: np.ndarray, cost: np.ndarray) -> np.ndarray:
    """Viterbi, where any jump costs the same."""
    jumps = []
    for block in evidence:
        best = int(cost.argmin())
        jumps.append((best, cost > cost[best] + JUMP_COST))
        cost = np.minimum(cost, cost[best] + JUMP_COST) - block
    path = [int(cost.argmin())]
    for best, jumped in jumps[:0:-1]:
        path.append(best if jumped[path[-1]] else path[-1])
    return np.array(path[::-1])


def _look_up(gaze: np.ndarray, centre: np.ndarray, cabin: Cabin) -> np.ndarray:
    """The road, if `centre` is a phone that takes so much of the time that it won.

    Above the road there is only the rear mirror. Any other place up there that the gaze keeps
    returning to is the road itself.
    """
    away = gaze - centre
    mirror = cabin.centres[cabin.names.index("rear_mirror")]
    higher = (away[:, 1] > 9 * cabin.scale) & (np.linalg.norm(away, axis=1) > 2 * NEAR)
    higher &= (np.abs(away[:, 0] - mirror[0]) > 15 * cabin.scale) | (away[:, 1] > mirror[1] + 12)
    higher &= (np.abs(gaze) <= LIMIT).all(1)
    if not higher.any():
        return centre
    above = _settle(gaze[higher], np.median(gaze[higher], axis=0))
    there = higher & (np.linalg.norm(gaze - above, axis=1) < NEAR)
    elsewhere = np.linalg.norm(away, axis=1) > 2 * NEAR
    returns = np.count_nonzero(np.diff(there.astype(int)) > 0)
    is_hub = there.mean() > 0.08 and there.sum() > 0.5 * elsewhere.sum() and returns >= 3
    return above if is_hub else centre


def _keep_visited(
    gazes: list[np.ndarray], centres: list[np.ndarray], known: np.ndarray | None
) -> None:
    """Undo each jump away from a centre that the gaze still keeps returning to."""

    def still_visits(index: int, centre: np.ndarray) -> float:
        far = np.linalg.norm(centres[index] - centre) > 2 * NEAR
        return _share_near(gazes[index], centre) if far else 0.0

    if known is not None and still_visits(0, known) > STILL_VISITED:
        centres[0] = _settle(gazes[0], known)
    neighbours = list(pairwise(range(len(centres))))
    for a, b in neighbours + [(b, a) for a, b in reversed(neighbours)]:
        if still_visits(b, centres[a]) > max(STILL_VISITED, still_visits(a, centres[b])):
            centres[b] = centres[a]


def _share_near(gaze: np.ndarray, centre: np.ndarray) -> float:
    return float(np.mean(np.linalg.norm(gaze - centre, axis=1) < NEAR))


def _settle(
    gaze: np.ndarray, start: np.ndarray, weights: np.ndarray | float = 1.0, inertia: float = 1e-3
) -> np.ndarray:
    """Mean shift: climb from `start` to the nearest peak of the gaze."""
    centre = start
    for _ in range(6):
        pull = weights * np.exp(-0.5 * (((gaze - centre) / ROAD_SPREAD) ** 2).sum(1))
        centre = (pull @ gaze + inertia * start) / (pull.sum() + inertia)
    return centre
