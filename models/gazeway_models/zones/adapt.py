"""Moves zone centres, within bounds, to where this driver's glances land."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from gazeway_models.zones.cabin import OUTSIDE, SCAN, Cabin, Extent, Scan
from gazeway_models.zones.samples import RATE
from gazeway_models.zones.sets import ROAD, ZoneSet

# The spread, the bounds and the second start were set on five of DMD's ten parked drivers.
SPREAD = 4.0
PRIOR_SECONDS = 1.0  # of glances weigh as much as a zone's expected place: see `fit-sequence`
STARE = 3.0  # seconds, as in Euro NCAP's long glance
BURST_SECONDS = 8.0  # in which a lap that takes over half the time is a phone. A round figure
ROUNDS = 8
MAX_SCAN = (16, 16, 4)
# Where a zone can be in any car. The cluster stays behind the wheel, and neither it nor the
# windshield can wander onto a phone on the dash.
_BOUNDS: dict[str, Extent] = {
    ROAD: (0, 0, 0, 0),
    "lap": (0, 0, 0, 0),
    "far_windshield": (6, 16, 6, 8),
    "instrument_cluster": (10, 5, 17, 8),
    "rear_mirror": (6, 19, 14, 4),
    "left_mirror": (12, 18, 6, 14),
    "right_mirror": (6, 22, 7, 6),
    "left_window": (12, 16, 10, 10),
    "right_window": (12, 14, 12, 10),
    "center_stack": (17, 8, 17, 7),
}
_POSTURE: Extent = (5, 5, 5, 5)  # for a zone whose place was given or shown
# A tracker that leans on the head reads the high and the far-left zones short, and those across
# the car wide. Such a cabin, as moves from the typical one, is a second place to start from.
_HEAD_LED: dict[str, Extent] = {
    "far_windshield": (0, 2, 0, -4),
    "instrument_cluster": (0, -3, 0, -4),
    "rear_mirror": (0, 5, 0, -11),
    "left_mirror": (0, 11, 0, 7),
    "right_mirror": (0, 8, 0, -3),
    "center_stack": (0, -7, 0, -3),
}


@dataclass(frozen=True)
class Looks:
    """Gaze from the road centre, with how long each look lasted."""

    gaze: np.ndarray
    dwell: np.ndarray

    def scan(self, scale: float) -> Scan:
        """How far the driver sweeps the road: little on a motorway, much in town."""
        ahead = self.gaze[(np.abs(self.gaze / scale) < (18, 10)).all(1)] / scale
        if not len(ahead):
            return SCAN
        (left, down), (right, _) = np.percentile(ahead, (7.5, 92.5), axis=0)
        reach = np.clip([-1.5 * left, 1.5 * right, -0.5 * down], (4, 4, 0), MAX_SCAN).round(1)
        return float(reach[0]), float(reach[1]), float(reach[2])

    def away(self, scale: float) -> "Looks":
        """Without the road, and without the eyes' travel."""
        (yaw, pitch), (left, right, _) = self.gaze.T, self.scan(scale)
        beyond = np.hypot(yaw / (12 + np.where(yaw < 0, left, right)), pitch / 11) > scale
        kept = (self.dwell > 0.3) & beyond
        return Looks(self.gaze[kept], self.dwell[kept])


def adapt(
    base: Cabin, looks: Looks, zones: ZoneSet, shown: set[str], habits: Cabin | None = None
) -> Cabin:
    """Expectation-maximisation inside bounds around `base`.

    The bounds never move, so no run of recordings can walk a zone away.
    """
    rules = zones.for_rules()
    placed = shown | {name for name, zone in rules.items() if zone.yaw is not None}
    low, high = base.boxes(_BOUNDS, _POSTURE)
    tight = np.isin(base.names, list(placed - {ROAD}))
    low[tight], high[tight] = (corner[tight] for corner in base.boxes({}, _POSTURE))
    free = np.asarray((low < high).any(1))
    base = Cabin(base.as_dict(), base.seat, base.scale, looks.scan(base.scale))
    looks = _without_phone_use(looks, base).away(base.scale)

    head_led = sum(base.boxes(_HEAD_LED, (0, 0, 0, 0))) - base.centres
    starts = [base.centres, np.where(tight[:, None], base.centres, head_led)]
    starts = [habits.centres.clip(low, high), *starts] if habits else starts
    cabin = min(map(base.moved_to, starts), key=lambda start: misfit(start, looks))
    expected, inertia = cabin.centres, PRIOR_SECONDS * RATE
    # A stare teaches only distracting zones, or a phone would become a mirror.
    teaches = (looks.dwell < STARE)[:, None] | [rules[n].kind == "distracting" for n in base.names]
    for spread in np.geomspace(1.6 * SPREAD, SPREAD, ROUNDS):  # wide first, to find far clusters
        shares = teaches * _shares(cabin, looks.gaze, spread, free)
        centres = (shares.T @ looks.gaze + inertia * expected) / (shares.sum(0) + inertia)[:, None]
        cabin = base.moved_to(centres.clip(low, high))
    return cabin


def with_lap_below(cabin: Cabin, zones: ZoneSet, shown: Collection[str]) -> Cabin:
    """A tracker that reads the cluster deep reads the lap deeper still."""
    if "lap" in shown or zones.for_rules()["lap"].yaw is not None:
        return cabin
    rest = {name: centre for name, centre in cabin.as_dict().items() if name != "lap"}
    return Cabin.typical(zones, cabin.seat, rest, cabin.scale, cabin.scan)


def misfit(cabin: Cabin, looks: Looks) -> float:
    """The mean distance from a look to the nearest zone but the road, comparable across cabins."""
    others = {name: centre for name, centre in cabin.as_dict().items() if name != ROAD}
    distances = np.sqrt(Cabin(others, cabin.seat).squared_distances(looks.gaze).min(1))
    return float(np.minimum(distances, 10).sum()) / max(1, len(distances))


def _without_phone_use(looks: Looks, cabin: Cabin) -> Looks:
    """Some people read the cluster with a steep look down, and some a phone in the lap.

    Only a phone holds them for seconds on end, and then no zone may be drawn down onto it.
    """
    down = cabin.squared_distances(looks.gaze).argmin(1) == cabin.names.index("lap")
    window = np.ones(round(BURST_SECONDS * RATE))
    if np.convolve(down, window / len(window)).max() < 0.55:
        return looks
    return Looks(looks.gaze[~down], looks.dwell[~down])


def _shares(cabin: Cabin, gaze: np.ndarray, spread: float, free: np.ndarray) -> np.ndarray:
    """Each zone's share of each look. Idle zones get more, so that one does not take two."""
    chances = np.exp(-0.5 * cabin.squared_distances(gaze) / spread**2)
    chances[:, cabin.names.index(ROAD)] = 0
    stray = np.exp(-0.5 * (OUTSIDE / SPREAD) ** 2)
    weights = np.ones(len(free))
    for _ in range(3):
        shares: np.ndarray = chances * weights / (chances @ weights + stray)[:, None]
        used = shares.sum(0) + 0.6 * RATE
        weights = (weights * np.where(free, np.sqrt(used[free].mean() / used), 1)).clip(0.1, 10)
    return shares
