"""The zones of one cabin around its road centre, and how near a gaze is to each."""

from collections.abc import Mapping

import numpy as np

from gazeway_models.observation import Angles, Seat
from gazeway_models.zones.sets import OTHER, ROAD, ZoneSet

SPREAD = 8.0  # degrees: how far a measured gaze strays from what it rests on
OUTSIDE = 26.0  # degrees from every zone, beyond which a gaze is `other`
# How far a zone reaches left, right, down and up from its centre. The others are points.
_REACH = {
    ROAD: (3, 3, 1, 8),
    "lap": (55, 55, 40, 2),
    "left_window": (40, 0, 0, 8),
    "right_window": (0, 40, 0, 8),
}


class Cabin:
    """Angles here are from the road centre, in arrays whose last axis is yaw and pitch."""

    def __init__(self, centres: Mapping[str, Angles]) -> None:
        self.names = list(centres)
        self.centres = np.array(list(centres.values()), float)
        reach = np.array([_REACH.get(name, (0, 0, 0, 0)) for name in centres])
        self._low = self.centres - reach[:, [0, 2]]
        self._high = self.centres + reach[:, [1, 3]]

    @classmethod
    def typical(cls, zones: ZoneSet, seat: Seat, known: Mapping[str, Angles] = {}) -> "Cabin":
        """Every zone that the rules know, where `known` puts it or else where it usually is."""
        centres = {
            name: known.get(name, zone.centre(seat))
            for name, zone in zones.for_rules().items()
            if name != OTHER
        }
        return cls({name: centre for name, centre in centres.items() if centre is not None})

    def moved_to(self, centres: np.ndarray) -> "Cabin":
        return Cabin(dict(zip(self.names, map(Angles._make, centres.tolist()), strict=True)))

    def as_dict(self) -> dict[str, Angles]:
        return dict(zip(self.names, map(Angles._make, self.centres.round(1).tolist()), strict=True))

    def squared_distances(self, gaze: np.ndarray) -> np.ndarray:
        """From each gaze to each zone's edge."""
        gaze = gaze[..., None, :]
        outside = np.maximum(np.maximum(self._low - gaze, gaze - self._high), 0)
        return np.asarray((outside * outside).sum(-1))
