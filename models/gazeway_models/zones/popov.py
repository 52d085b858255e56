"""Popov's classifiers, which take a calibration's gaze angles as the camera saw them."""

from collections.abc import Mapping, Sequence

import numpy as np

from gazeway_models.observation import Angles, Observation

NEIGHBOURS = 5  # as in the paper
SPREAD = 8.0  # degrees, for turning distances to centroids into probabilities. It changes no zone


class _OnAngles:
    def __init__(self, samples: Mapping[str, Sequence[Angles]]) -> None:
        self.zones = list(samples)
        self.points = np.concatenate([np.array(points) for points in samples.values()])
        self.labels = np.repeat(range(len(samples)), [len(points) for points in samples.values()])


class Neighbours(_OnAngles):
    def probabilities(self, seen: Observation) -> np.ndarray:
        nearest = np.linalg.norm(self.points - np.array(seen.gaze), axis=1).argsort()[:NEIGHBOURS]
        # A trace more for the nearer ones settles ties.
        weights = 1 - 1e-3 * np.arange(len(nearest))
        return np.asarray(
            np.bincount(self.labels[nearest], weights, len(self.zones)) / weights.sum()
        )


class Centroids(_OnAngles):
    def __init__(self, samples: Mapping[str, Sequence[Angles]]) -> None:
        super().__init__(samples)
        self._centres = np.array([np.mean(points, axis=0) for points in samples.values()])

    def probabilities(self, seen: Observation) -> np.ndarray:
        distances = ((self._centres - np.array(seen.gaze)) ** 2).sum(1)
        odds = np.exp((distances.min() - distances) / (2 * SPREAD**2))
        return np.asarray(odds / odds.sum())


class Tree(_OnAngles):
    def __init__(self, samples: Mapping[str, Sequence[Angles]]) -> None:
        from sklearn.tree import DecisionTreeClassifier  # slow to import, and seldom needed

        super().__init__(samples)
        self._tree = DecisionTreeClassifier(random_state=0).fit(self.points, self.labels)

    def probabilities(self, seen: Observation) -> np.ndarray:
        x = np.array([seen.gaze], np.float32)
        return np.asarray(self._tree.predict_proba(x, check_input=False)[0])
