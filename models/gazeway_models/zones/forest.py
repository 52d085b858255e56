"""Fridman's classifier at work: landmarks to features, and a forest as plain arrays."""

import io
import zipfile
from dataclasses import dataclass, fields

import numpy as np

from gazeway_models.observation import Observation

VERSION = 1
POINTS = 56
MAX_DEPTH = 30
MAX_BYTES = 200_000_000


def face_frame(landmarks: np.ndarray) -> np.ndarray:
    """The mean box of [frames, 56, 2] landmarks, as its low and high corners."""
    return np.stack([landmarks.min(1).mean(0), landmarks.max(1).mean(0)])


def normalised(landmarks: np.ndarray, frame: np.ndarray) -> np.ndarray:
    return np.asarray((landmarks - frame[0]) / (frame[1] - frame[0]))


def features(points: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """The 112 coordinates of normalised landmarks, then the three angles of each triangle."""
    corners = (points @ (1, 1j))[..., triangles]
    onward, back = np.roll(corners, -1, -1) - corners, np.roll(corners, 1, -1) - corners
    angles = np.abs(np.angle(onward * back.conj()))
    batch = points.shape[:-2]
    # Single precision, in which scikit-learn chose the thresholds.
    return np.concatenate([points.reshape(*batch, -1), angles.reshape(*batch, -1)], -1, dtype="f4")


@dataclass(frozen=True)
class Forest:
    """The nodes of all trees in one set of arrays. A leaf's children are itself."""

    zones: np.ndarray
    triangles: np.ndarray
    roots: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    children: np.ndarray  # [nodes, 2]: at most the threshold, and above it
    shares: np.ndarray  # [nodes, zones], out of 255

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        """For one feature vector. All trees take each step down together."""
        nodes = self.roots
        for _ in range(MAX_DEPTH):
            right = x[self.feature[nodes]] > self.threshold[nodes]
            nodes, before = self.children[nodes, right.view(np.uint8)], nodes
            if np.array_equal(nodes, before):
                break
        votes = self.shares[nodes].sum(0)
        return np.asarray(votes / max(votes.sum(), 1))

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez_compressed(buffer, version=VERSION, **vars(self))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Forest":
        """Raises ValueError for anything unsound, as profiles come from outside. No pickle."""
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                if sum(item.file_size for item in archive.infolist()) > MAX_BYTES:
                    raise ValueError("it is too large")
            with np.load(io.BytesIO(content), allow_pickle=False) as stored:
                if stored["version"] != VERSION:
                    raise ValueError("it was made by a newer Gazeway")
                forest = cls(*(stored[field.name] for field in fields(cls)))
            # Touching every index proves that none is out of range.
            x = features(np.zeros((POINTS, 2)), forest.triangles)
            reached = np.concatenate([forest.roots, forest.children.ravel()])
            np.greater(x[forest.feature[reached]], forest.threshold[reached])
            forest.shares[reached].reshape(len(reached), len(forest.zones))
            forest.probabilities(x)
        except (zipfile.BadZipFile, KeyError, IndexError, TypeError, ValueError, MemoryError) as e:
            raise ValueError(f"the forest cannot be read: {e}") from e
        return forest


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
