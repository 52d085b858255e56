"""Fridman's 56 landmarks: the 68 of Multi-PIE without the eyes, from the mesh or from dlib."""

from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from gazeway_models.errors import ModelError
from gazeway_models.vision.crop import Square
from gazeway_models.vision.face.mesh import Face
from gazeway_models.vision.picture import Picture

# fmt: off
_MESH_POINTS = [
    127, 234, 132, 58, 172, 150, 176, 148, 152, 377, 400, 379, 397, 288, 361, 454, 356,  # jaw
    70, 63, 105, 66, 107, 336, 296, 334, 293, 300,  # brows
    168, 197, 5, 4, 98, 97, 2, 326, 327,  # nose
    61, 40, 37, 0, 267, 270, 291, 321, 314, 17, 84, 91,  # outer lips
    78, 81, 13, 311, 308, 402, 14, 178,  # inner lips
]
# fmt: on
_EYES = range(36, 48)
_DLIB_CROP = 256  # pixels, in which the face is about half, well above HOG's smallest


class Landmarker(Protocol):
    def __call__(self, picture: Picture, face: Face) -> np.ndarray | None:
        """[56, 2] points in pixels."""


def mesh_landmarks(picture: Picture, face: Face) -> np.ndarray:
    return face.points[_MESH_POINTS, :2]


class DlibLandmarks:
    """The paper's own HOG detector and predictor, run where the tracker has the driver."""

    def __init__(self, predictor: Path) -> None:
        try:
            import dlib

            self._predict = dlib.shape_predictor(str(predictor))
        except ImportError as error:
            raise ModelError("GAZEWAY_DLIB_PREDICTOR needs Gazeway's `dlib` extra.") from error
        except RuntimeError as error:
            raise ModelError(f"{predictor} is not a dlib shape predictor.") from error
        self._detect = dlib.get_frontal_face_detector()

    def __call__(self, picture: Picture, face: Face) -> np.ndarray | None:
        region = Square(face.square.x, face.square.y, 2 * face.square.side)
        grey = cv2.cvtColor(region.cut(picture, _DLIB_CROP), cv2.COLOR_BGR2GRAY)
        middle = _DLIB_CROP // 2
        box = next((box for box in self._detect(grey) if box.contains(middle, middle)), None)
        if box is None:
            return None
        parts = self._predict(grey, box).parts()
        if len(parts) != 68:
            raise ModelError("GAZEWAY_DLIB_PREDICTOR must be the predictor of 68 points.")
        points = np.delete([(part.x, part.y, 1) for part in parts], _EYES, axis=0)
        return np.asarray(points @ region.to_picture(_DLIB_CROP).T)
