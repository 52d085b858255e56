"""Trains Fridman's forest: choose 19 points, triangulate them once, and grow 1,000 trees."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy.spatial import Delaunay
from sklearn.ensemble import RandomForestClassifier

from gazeway_models.zones.forest import MAX_DEPTH, POINTS, Forest, features
from gazeway_models.zones.profile import Shape

TREES = 1000
CHOSEN_POINTS = 19
# Three seconds show one posture, and the next drive has another. In face boxes:
SHIFT, ZOOM, JITTER = 0.08, 0.04, 0.004
COPIES = 3


def train_forest(
    shapes: Mapping[str, Sequence[Shape]], alive: Callable[[], None] = lambda: None
) -> Forest:
    """`shapes` holds each zone's normalised landmarks. The same shapes give the same forest."""
    seen = np.concatenate([np.array(group) for group in shapes.values()])
    labels = np.repeat(list(shapes), [len(group) for group in shapes.values()])
    points, labels = _shaken(np.tile(seen, (COPIES, 1, 1))), np.tile(labels, COPIES)
    chosen = _eliminate(points, labels, alive)
    triangles = chosen[Delaunay(seen.mean(0)[chosen]).simplices]

    x = features(points, triangles)
    model = RandomForestClassifier(max_depth=MAX_DEPTH, random_state=0, warm_start=True)
    weights = 1 / np.array([len(shapes[label]) for label in labels])
    for count in range(100, TREES + 1, 100):
        model.set_params(n_estimators=count).fit(x, labels, sample_weight=weights / weights.mean())
        alive()
    return flatten(model, triangles)


def flatten(model: RandomForestClassifier, triangles: np.ndarray) -> Forest:
    trees = [estimator.tree_ for estimator in model.estimators_]
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    children = np.concatenate([np.c_[tree.children_left, tree.children_right] for tree in trees])
    leaf = children[:, :1] < 0
    own = np.arange(len(children))[:, None]
    shares = np.concatenate([tree.value[:, 0] for tree in trees])
    return Forest(
        zones=np.array(model.classes_, str),
        triangles=triangles,
        roots=roots.astype(np.int32),
        feature=np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.int16),
        threshold=np.concatenate([tree.threshold for tree in trees]).astype(np.float32),
        children=np.where(leaf, own, children + np.repeat(roots, sizes)[:, None]).astype(np.int32),
        shares=(255 * shares * leaf).round().astype(np.uint8),
    )


def _shaken(points: np.ndarray) -> np.ndarray:
    random = np.random.default_rng(0)
    zoom = random.normal(1, ZOOM, (len(points), 1, 1))
    shift = random.normal(0.5, SHIFT, (len(points), 1, 2))
    return np.asarray((points - 0.5) * zoom + shift + random.normal(0, JITTER, points.shape))


def _eliminate(points: np.ndarray, labels: np.ndarray, alive: Callable[[], None]) -> np.ndarray:
    """Recursive feature elimination, by whole points: scikit-learn's would split x from y."""
    kept = np.arange(POINTS)
    while len(kept) > CHOSEN_POINTS:
        model = RandomForestClassifier(30, max_depth=MAX_DEPTH, random_state=0)
        model.fit(points[:, kept].reshape(len(points), -1), labels)
        worth = model.feature_importances_.reshape(-1, 2).sum(1)
        kept = np.sort(kept[np.argsort(-worth)[: max(CHOSEN_POINTS, len(kept) - 5)]])
        alive()
    return kept
