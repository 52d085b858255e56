"""Which zone the gaze rests on, as a hidden Markov model with a fixed lag.

Evidence and switches are counted by the second, so the frame rate changes nothing.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gazeway_models.observation import Seat
from gazeway_models.zones.sets import ROAD, Zone

TICK = 0.1  # seconds of gaze that count as one measurement
TAILS = 4.0  # Student's degrees of freedom: trackers give wild frames
MOST_EVIDENCE = 5.0  # for one tick, which is thus never enough to switch and switch back
ROAD_SECONDS, GLANCE_SECONDS = 3.0, 1.0  # usual lengths. Three times as long changes nothing
DIRECT = 0.3  # the odds that a glance leads to another, and not back to the road
# Less gains a little on DMD, and more is steadier on real video.
IN_TRAVEL = 0.2  # of its evidence is left to a frame in which the eyes are on their way


@dataclass(frozen=True)
class Fitted:
    """From `benchmarks.accuracy fit-sequence`. Distances are the cabin's; odds are logs."""

    spread: float = 3.0  # of a well measured gaze around the zone that it rests on
    travel_odds: float = 3.0  # against the road, in travel: ISO 15007 counts that to the glance
    far_window_odds: float = 0.8  # where a passenger sits, against the mirror beside them
    placement: float = 5.0  # by which a zone may lie elsewhere than thought, for `confidence`


FITTED = Fitted()


class ZoneModel:
    """Arrays have one value for each zone."""

    def __init__(self, zones: Sequence[Zone], seat: Seat, fitted: Fitted) -> None:
        self.fitted = fitted
        far_window = "right_window" if seat == "left" else "left_window"
        self._on_road = np.array([zone.kind == "road" for zone in zones])
        self._odds = fitted.far_window_odds * np.array([zone.name == far_window for zone in zones])
        self._road = [zone.name for zone in zones].index(ROAD)

    def evidence(self, distances: np.ndarray, error: float, travel: float) -> np.ndarray:
        """Log-likelihoods for one tick, from squared distances. `travel` runs from 0 to 1."""
        variance = self.fitted.spread**2 + error**2
        logs = np.log1p(distances / (TAILS * variance)) * (-(TAILS + 2) / 2)
        if travel:
            logs *= 1 - travel * (1 - IN_TRAVEL)
            logs -= travel * self.fitted.travel_odds * self._on_road
        # The odds settle a close call between two zones. A poorly seen gaze must not drift by them.
        logs += self._odds * (self.fitted.spread**2 / variance)
        return np.asarray(np.maximum(logs - logs[logs.argmax()], -MOST_EVIDENCE))

    def switches(self, seconds: float) -> np.ndarray:
        return _switches(len(self._odds), self._road, round(min(seconds, 3 * TICK), 3))

    def chances(self, distances: np.ndarray, error: float) -> np.ndarray:
        """In proportion. A zone that is misplaced stays so, however many frames agree."""
        variance = self.fitted.placement**2 + error**2
        return np.asarray((1 + distances / (2 * TAILS * variance)) ** -(TAILS + 1))


@lru_cache(maxsize=512)
def _switches(count: int, road: int, seconds: float) -> np.ndarray:
    """The chance of going from each zone to each."""
    toward = np.full((count, count), DIRECT / (count - 2))
    toward[:, road] = 1
    np.fill_diagonal(toward, 0)
    leaving = -np.expm1(-seconds / np.where(np.arange(count) == road, ROAD_SECONDS, GLANCE_SECONDS))
    return np.asarray(np.diag(1 - leaving) + (leaving / toward.sum(1))[:, None] * toward)


_ones = lru_cache(np.ones)  # never written to


class Smoother:
    """Each frame is judged by all that came before it, and by those added since."""

    def __init__(self) -> None:
        self._forward: np.ndarray | None = None
        self._waiting: deque[tuple[np.ndarray, np.ndarray]] = deque()

    def add(self, switches: np.ndarray, likelihoods: np.ndarray) -> None:
        self._forward = self.peek(switches, likelihoods)
        self._waiting.append((self._forward, switches * likelihoods))

    def peek(self, switches: np.ndarray, likelihoods: np.ndarray) -> np.ndarray:
        """A newest frame's chances, by the past alone."""
        before = 1 if self._forward is None else self._forward.dot(switches)
        chances = before * likelihoods
        return np.asarray(chances / chances.dot(_ones(len(chances))))

    def pop(self) -> np.ndarray:
        """The oldest frame's chances, in proportion."""
        forward, _ = self._waiting.popleft()
        backward = _ones(len(forward))
        for _, step in reversed(self._waiting):
            backward = step.dot(backward)
        return np.asarray(forward * backward)
