"""Where the road may lie before the gaze has shown it, from where cameras really sit."""

from typing import NamedTuple

import numpy as np

from gazeway_models.observation import Box
from gazeway_models.zones.profile import Profile

STEP = 2  # degrees between candidates for the road centre
LIMIT = np.array([52, 36])  # of the road centre from the camera, as yaw and pitch
AXES = [np.arange(-limit, limit + 1, STEP) for limit in LIMIT]
GRID = np.stack(np.meshgrid(*AXES, indexing="ij"), -1).reshape(-1, 2).astype(float)


class Mount(NamedTuple):
    """The road centre as such cameras see it, for a driver on the left, and their shares."""

    mean: tuple[float, float]
    spread: tuple[float, float]
    usually: float
    of_wide_views: float  # in which the driver is small and to one side
    of_close_ups: float


# The shares are guesses.
MOUNTS = (
    # By the mirror: midway between the stills and the clips of `benchmarks.accuracy fit-mounts`.
    Mount((-22, -11), (12, 9), 0.5, 0.75, 0.2),
    # The rest follow from a cabin's measures. Straight ahead, as a laptop is too:
    Mount((-2, -2), (6, 8), 0.3, 0.15, 0.68),
    # Under the line of sight: the steering column, and the middle of the dash.
    Mount((0, 18), (6, 6), 0.04, 0.01, 0.07),
    Mount((-28, 10), (8, 7), 0.06, 0.09, 0.03),
    # The driver's pillar, as in three of five lorries: see `fit-mounts`. Its share is kept low,
    # since a stare across the car looks the same from other cameras.
    Mount((20, -2), (6, 6), 0.1, 0.001, 0.02),
    # By the mirror again, where `seat` or `mirrored` was set wrongly.
    Mount((22, -11), (12, 9), 0.004, 0.001, 0.002),
)
ODD_MOUNT = 0.005  # the share of cameras that sit anywhere at all
LOWEST = -33.0  # none of 23 cameras by the mirror saw the road lower than 31° down
# In widths of the picture. By `vision`'s seating, a face this small leaves room for another seat,
# and a driver this far off centre is on their own side. A lorry's driver who leans in is neither.
WIDE_VIEW, OFF_CENTRE, CLOSE_UP = 0.24, 1 / 6, 0.5

POSTURE = 5.0  # degrees by which a known centre differs from day to day: 5 cm of seat at 60 cm
GIVEN = 8.0  # and one from the vehicle's settings, or from its other drivers
# The chance that such a centre is simply wrong. A learned one has also passed `has_moved`.
LEARNED_WRONG, GIVEN_WRONG = 0.001, 0.005


class RoadPrior(NamedTuple):
    chances: np.ndarray  # of each point of `GRID`
    lowest: float = -np.inf  # the pitch under which a rest of the gaze is not on the road


def road_prior(profile: Profile, face: Box | None, trusted: bool, error: float) -> RoadPrior:
    """A gaze with more `error` is also more biased."""
    anywhere = _by_mount(face, 1 if profile.seat == "left" else -1, error)
    if not trusted and not profile.road_known:
        return RoadPrior(anywhere, LOWEST - error)
    spread = POSTURE if trusted or profile.road_pooled else GIVEN
    wrong = LEARNED_WRONG if trusted else GIVEN_WRONG
    known = _hump(np.clip(profile.road, -LIMIT, LIMIT), spread)
    return RoadPrior((1 - wrong) * known + wrong * anywhere)


def _by_mount(face: Box | None, side: int, error: float) -> np.ndarray:
    shares = [mount.usually for mount in MOUNTS]
    if face and face.size >= CLOSE_UP:
        shares = [mount.of_close_ups for mount in MOUNTS]
    elif face and face.size <= WIDE_VIEW and abs(face.x - 0.5) >= OFF_CENTRE:
        shares = [mount.of_wide_views for mount in MOUNTS]
    humps = [_hump(np.multiply(m.mean, (side, 1)), np.hypot(m.spread, error)) for m in MOUNTS]
    chances = np.dot(shares, humps)
    return np.asarray((1 - ODD_MOUNT) * chances / chances.sum() + ODD_MOUNT / len(GRID))


def _hump(mean: np.ndarray, spread: float | np.ndarray) -> np.ndarray:
    heights = np.exp(-0.5 * (((GRID - mean) / spread) ** 2).sum(1))
    return np.asarray(heights / heights.sum())
