"""The zones of one cabin around its road centre, and how near a gaze is to each."""

from collections.abc import Mapping

import numpy as np

from gazeway_models.observation import Angles, Seat
from gazeway_models.zones.sets import OTHER, ROAD, ZoneSet, opposite

# All set by hand on five of DMD's ten parked drivers, but for what `fit-sequence` tries.
# A gaze is measured worse the further out it goes, so distances shrink beyond these degrees of
# yaw and pitch.
SOFTENING = np.array([25.0, 15.0])
OUTSIDE = 17.0  # from every zone, in such distance, beyond which a gaze is `other`
Scan = tuple[float, float, float]
# Degrees that the road reaches left, right and down, until the driver's own are known.
SCAN = 8.0, 8.0, 4.0
LAP_BELOW = 24.0  # degrees, at least, under the lowest zone that was shown or learned

Extent = tuple[float, float, float, float]  # left, right, down and up, for a driver on the left
# How far a zone reaches from its centre. The others are points.
_REACH: dict[str, Extent] = {
    "instrument_cluster": (0, 0, 4, 0),
    "center_stack": (4, 0, 0, 3),  # toward where phones are mounted
    "lap": (55, 55, 40, 1),
    "left_window": (40, 0, 8, 8),
    "right_window": (0, 40, 4, 8),
    "right_mirror": (0, 0, 0, 4),
}
# Edges that the car itself sets, where distance counts for more: pillar, wheel and dash.
FIRM: dict[str, Extent] = {
    "far_windshield": (1, 2, 1, 1),
    "instrument_cluster": (1, 1.5, 1, 1),
    "right_window": (2, 1, 1, 1),
    "lap": (1, 1, 1, 1.5),
}

_EDGES = np.ones(4)


class Cabin:
    """Angles here are from the road centre, in arrays whose last axis is yaw and pitch.

    `scale` is the cabin's size against a typical one, as this driver's gaze measures it.
    """

    def __init__(
        self, centres: Mapping[str, Angles], seat: Seat, scale: float = 1.0, scan: Scan = SCAN
    ) -> None:
        self.names = list(centres)
        self.centres = np.array(list(centres.values()), float)
        self.seat, self.scale, self.scan = seat, scale, scan
        self._unit = scale * SOFTENING
        left, right, down = scan
        reach = _REACH | {
            ROAD: (left, right, down, 8) if seat == "left" else (right, left, down, 8)
        }
        low, high = map(self._softened, self.boxes(reach, (0, 0, 0, 0)))
        below, above = self._sides(FIRM, (1, 1, 1, 1))
        # How far a gaze lies beyond each zone's four edges is linear in it.
        self._offsets = np.hstack([low * below, -high * above]).ravel()
        axes = np.tile(np.eye(2), 2 * len(self.names))
        self._slopes = axes * np.hstack([-below, above]).ravel()

    @classmethod
    def typical(
        cls,
        zones: ZoneSet,
        seat: Seat,
        known: Mapping[str, Angles] = {},
        scale: float = 1.0,
        scan: Scan = SCAN,
    ) -> "Cabin":
        """Every zone that the rules know, where `known` puts it or else where it usually is."""
        centres = {}
        for name, zone in zones.for_rules().items():
            if centre := zone.centre(seat):
                centres[name] = Angles(scale * centre.yaw, scale * centre.pitch)
            if name in known and name != OTHER:
                centres[name] = known[name]
        if known and "lap" not in known:
            lowest = min(centre.pitch for centre in known.values()) - LAP_BELOW * scale
            centres["lap"] = Angles(centres["lap"].yaw, min(centres["lap"].pitch, lowest))
        return cls(centres, seat, scale, scan)

    def moved_to(self, centres: np.ndarray) -> "Cabin":
        moved = dict(zip(self.names, map(Angles._make, centres.tolist()), strict=True))
        return Cabin(moved, self.seat, self.scale, self.scan)

    def as_dict(self) -> dict[str, Angles]:
        return dict(zip(self.names, map(Angles._make, self.centres.tolist()), strict=True))

    def boxes(
        self, extents: Mapping[str, Extent], default: Extent
    ) -> tuple[np.ndarray, np.ndarray]:
        """The low and high corners of a box around each zone's centre."""
        below, above = self._sides(extents, default)
        return self.centres - self.scale * below, self.centres + self.scale * above

    def _sides(self, extents: Mapping[str, Extent], default: Extent) -> tuple[np.ndarray, ...]:
        """Each zone's left and down, then its right and up, for this seat."""
        left = self.seat == "left"
        rows = np.array([extents.get(n if left else opposite(n), default) for n in self.names])
        return (rows[:, [0, 2]], rows[:, [1, 3]]) if left else (rows[:, [1, 2]], rows[:, [0, 3]])

    def squared_distances(self, gaze: np.ndarray) -> np.ndarray:
        """From each gaze to each zone's edge, as if in a cabin of typical size."""
        beyond = np.maximum(self._softened(gaze) @ self._slopes + self._offsets, 0)
        return np.asarray((beyond * beyond).reshape(*gaze.shape[:-1], len(self.names), 4) @ _EDGES)

    def _softened(self, angles: np.ndarray) -> np.ndarray:
        return np.asarray(SOFTENING * np.arcsinh(angles / self._unit))
