"""The one way to the papers' methods, which a guided profile can use in place of the default.

Popov's are in `popov.py`, and Fridman's in `forest.py`.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol, TypeVar

import numpy as np

from gazeway_models.errors import InputError
from gazeway_models.observation import Angles, Observation
from gazeway_models.zones import popov
from gazeway_models.zones.centre import NEAR, RoadTrack
from gazeway_models.zones.forest import Forest, OnLandmarks, face_frame, normalised
from gazeway_models.zones.profile import Method, Point, Profile, Shape

FRAME_SECONDS = 120.0  # Fridman's period for the mean face box
MAX_SHAPES = 30  # of each zone: his 3 s, at ten frames a second
_ON_ANGLES: dict[Method, Callable[[Mapping[str, Sequence[Angles]]], "Classifier"]] = {
    "knn": popov.Neighbours,
    "centroid": popov.Centroids,
    "tree": popov.Tree,
}

T = TypeVar("T")


class Classifier(Protocol):
    zones: list[str]

    def probabilities(self, seen: Observation) -> np.ndarray | None:
        """One for each of `zones`, or None if the frame lacks what it needs."""


def classifier_of(profile: Profile) -> Classifier | None:
    """None where the default method applies."""
    if profile.forest and profile.landmark_frame and profile.classifier == "forest":
        return OnLandmarks(Forest.from_bytes(profile.forest), np.array(profile.landmark_frame))
    if profile.guide and profile.classifier in _ON_ANGLES:
        return _ON_ANGLES[profile.classifier](profile.guide.samples)
    return None


def with_method(profile: Profile, classifier: Method | None, min_ratio: float) -> Profile:
    """Choose a guided profile's classifier. One with landmarks gets the forest by default."""
    if profile.guide is None:
        raise InputError(f"The classifier `{classifier}` needs a guided calibration.")
    if classifier is None:
        classifier = "forest" if profile.estimator.startswith("forest-") else "default"
    if classifier == "forest" and len(profile.guide.shapes) < 2:
        raise InputError("A forest needs the landmarks of two zones, from the `forest` backend.")
    return profile.model_copy(update={"classifier": classifier, "min_ratio": min_ratio})


def pool_shapes(profiles: Sequence[Profile], each: int | None = 6) -> dict[str, list[Shape]]:
    """The landmarks of several calibrations for one forest, at most `each` from any zone."""
    pooled: dict[str, list[Shape]] = {}
    for profile in profiles:
        for zone, shapes in (profile.guide.shapes if profile.guide else {}).items():
            pooled.setdefault(zone, []).extend(thinned(shapes, each or len(shapes)))
    return pooled


def landmark_frame(
    observations: Sequence[Observation], track: RoadTrack, known: tuple[Point, Point] | None
) -> tuple[Point, Point] | None:
    """The mean face box of the first two minutes.

    The paper counts on those being mostly road. A short clip is not, so keep the road alone.
    """
    seen = [o for o in observations if o.gaze and o.landmarks is not None]
    seen = [o for o in seen if o.t < seen[0].t + FRAME_SECONDS]
    if not seen:
        return known
    away = np.array([o.gaze for o in seen]) - track.at(np.array([o.t for o in seen]))
    on_road = np.linalg.norm(away, axis=1) < 2 * NEAR
    if known and not on_road.any():
        return known
    shapes = np.array([o.landmarks for o in seen])
    low, high = face_frame(shapes[on_road] if on_road.any() else shapes).round(4).tolist()
    return (low[0], low[1]), (high[0], high[1])


def shapes_of(frames: list[Observation], frame: np.ndarray) -> list[Shape]:
    found = thinned([o.landmarks for o in frames if o.landmarks is not None], MAX_SHAPES)
    return [normalised(points, frame).round(4).tolist() for points in found]


def thinned(items: list[T], most: int) -> list[T]:
    return [items[i] for i in np.linspace(0, len(items) - 1, min(most, len(items))).astype(int)]
