"""The papers' classifiers, which a guided profile can use in place of the default."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np

from gazeway_models.observation import Angles, Observation
from gazeway_models.zones.forest import Forest, features, normalised
from gazeway_models.zones.profile import Profile

NEIGHBOURS = 5
SPREAD = 8.0  # degrees, for turning distances to centroids into probabilities


class Classifier(Protocol):
    zones: list[str]

    def probabilities(self, seen: Observation) -> np.ndarray | None:
        """One for each of `zones`, or None if the frame lacks what it needs."""


class _OnAngles:
    """Popov's methods, which take the camera's angles as they are."""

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


class OnLandmarks:
    """Fridman's method. `frame` is the mean face box that the landmarks are measured in."""

    def __init__(self, forest: Forest, frame: np.ndarray) -> None:
        self.zones = [str(zone) for zone in forest.zones]
        self._forest, self._frame = forest, frame

    def probabilities(self, seen: Observation) -> np.ndarray | None:
        if seen.landmarks is None:
            return None
        points = normalised(seen.landmarks, self._frame)
        return self._forest.probabilities(features(points, self._forest.triangles))


def classifier_of(profile: Profile) -> Classifier | None:
    """None where the default method applies."""
    if profile.forest and profile.landmark_frame and profile.classifier == "forest":
        return OnLandmarks(Forest.from_bytes(profile.forest), np.array(profile.landmark_frame))
    if not profile.guide:
        return None
    match profile.classifier:
        case "knn":
            return Neighbours(profile.guide.samples)
        case "centroid":
            return Centroids(profile.guide.samples)
        case "tree":
            return Tree(profile.guide.samples)
    return None
