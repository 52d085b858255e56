"""Head pose from the mesh.

The mesh is fitted to a crop, so its angles are from the line to the camera, wherever the face
is in the picture. Vectors have x to the picture's right, y down and z away from the camera.
"""

import math

import numpy as np

from gazeway_models.observation import Angles
from gazeway_models.vision.face.mesh import Face


def head_pose(face: Face) -> Angles:
    """The mesh flattens turns: in `head-poses/`, it reads 30°, 45° and 60° as 27°, 38° and 45°."""
    yaw, pitch = to_angles(face.facing)
    return Angles(
        min(90, max(-90, yaw * (1 + abs(yaw) / 200))),
        # Small nods read as half their size, and deep ones nearly in full.
        pitch + 12 * math.tanh(pitch / 15),
    )


def to_angles(vector: np.ndarray) -> Angles:
    x, y, z = vector.tolist()
    return Angles(math.degrees(math.atan2(-x, -z)), math.degrees(math.atan2(-y, math.hypot(x, z))))


def to_vector(angles: Angles) -> np.ndarray:
    yaw, pitch = math.radians(angles.yaw), math.radians(angles.pitch)
    return -np.array(
        [math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)]
    )


def levelling(face: Face) -> np.ndarray:
    """The rotation that puts both eyes on one row."""
    cos, sin = math.cos(face.square.angle), math.sin(face.square.angle)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
