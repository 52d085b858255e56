"""Gaze angles: from the irises' geometry, from a network, and from the head when both fail."""

import math
from typing import Protocol

import numpy as np

from gazeway_models.errors import ModelError
from gazeway_models.observation import Angles
from gazeway_models.vision.eyes.measures import CROP_SIZE, Eye
from gazeway_models.vision.face.head import head_pose, levelling, to_angles, to_vector
from gazeway_models.vision.face.mesh import Face
from gazeway_models.vision.runtime import Network

# An eye as a ball, in eye widths. The corners sit in front of its centre, so they turn with
# the head and hide part of the iris's travel. Set by hand, on `eyes-only/` and `head-poses/`.
BALL_RADIUS = 0.29
CORNER_DEPTH = 0.12
LEVEL_HEIGHT = -0.125  # of the iris and upper lid together, looking into the camera
HEIGHT_PER_DEGREE = 0.0024
# The network and the geometry err differently: this blend is 0.2° better on both of those sets.
GEOMETRY_SHARE = 0.3


class GazeEstimator(Protocol):
    def __call__(self, face: Face, eyes: tuple[Eye, Eye]) -> Angles: ...


def iris_gaze(face: Face, eyes: tuple[Eye, Eye]) -> Angles:
    level = levelling(face)
    head = to_angles(level @ to_vector(head_pose(face)))
    weights = [eye.seen + 1e-3 for eye in eyes]
    measures = [(eye.iris_right, eye.iris_down, eye.upper_lid_down) for eye in eyes]
    right, down, lid = (np.dot(weights, measures) / sum(weights)).tolist()
    sideways = (CORNER_DEPTH * math.sin(math.radians(head.yaw)) - right) / BALL_RADIUS
    yaw = math.degrees(math.asin(min(0.95, max(-0.95, sideways))))
    # The upper lid follows the gaze, and is easier to see than the iris's height.
    pitch = (LEVEL_HEIGHT - (down + lid) / 2) / HEIGHT_PER_DEGREE + 0.2 * head.pitch
    return to_angles(level.T @ to_vector(Angles(yaw, min(45, max(-60, pitch)))))


class NetworkGaze:
    """Any network with the inputs and output of Intel's gaze-estimation-adas-0002."""

    def __init__(self, network: Network) -> None:
        eye = [3, CROP_SIZE, CROP_SIZE]
        inputs = {"left_eye_image": eye, "right_eye_image": eye, "head_pose_angles": [3]}
        has = network.signature
        if has.inputs != inputs or list(has.outputs.values()) != [[3]]:
            raise ModelError(
                f"A gaze network not made by `gazeway train` must take {inputs} and give one "
                f"vector of 3, but it takes {has.inputs} and gives {has.outputs}."
            )
        self._network = network

    def __call__(self, face: Face, eyes: tuple[Eye, Eye]) -> Angles:
        level = levelling(face)
        head = to_angles(level @ face.facing)
        left, right = (eye.crop.transpose(2, 0, 1) for eye in eyes)
        # The network leans to one side. Asking about the mirror image too gains 0.3°.
        batch = {
            "left_eye_image": np.array([left, right[..., ::-1]]),
            "right_eye_image": np.array([right, left[..., ::-1]]),
            # Its head angles are positive to the picture's right and down.
            "head_pose_angles": np.array([[-head.yaw, -head.pitch, 0], [head.yaw, -head.pitch, 0]]),
        }
        [vectors] = self._network.run(batch).values()
        direct, mirrored = (_toward_camera(*vector) for vector in vectors.tolist())
        learned = to_angles(level.T @ (direct + mirrored * (-1, 1, 1)))
        return blend(learned, iris_gaze(face, eyes), GEOMETRY_SHARE)


def _toward_camera(x: float, up: float, z: float) -> np.ndarray:
    return np.divide([x, -up, -abs(z)], max(math.hypot(x, up, z), 1e-6))


def blend(first: Angles, second: Angles, share_of_second: float) -> Angles:
    return Angles(*(a + (b - a) * share_of_second for a, b in zip(first, second, strict=True)))
