"""Gaze from the whole face, by a network that `gazeway train` made. Training crops here too."""

from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gazeway_models.errors import ModelError, describe
from gazeway_models.observation import Angles
from gazeway_models.vision.crop import Square
from gazeway_models.vision.face.head import levelling, to_angles, to_vector
from gazeway_models.vision.face.mesh import EYE_POINTS, Face
from gazeway_models.vision.picture import Picture
from gazeway_models.vision.runtime import Network, Signature

FRAMING_KEY = "gazeway.framing"  # in the ONNX file's metadata
FACE, OUTPUT = "face", "gaze"
EYES = ("left_eye", "right_eye")  # the picture's left and right
_CORNERS = [(points[0], points[8]) for points in EYE_POINTS]


class Framing(BaseModel):
    """What a network is shown and what it answers. Its file carries this."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    version: Literal[1] = 1
    pixels: Literal["BGR, 0 to 255, eyes level"] = "BGR, 0 to 255, eyes level"
    angles: Literal["degrees in the crop: yaw to its left, pitch up"] = (
        "degrees in the crop: yaw to its left, pitch up"
    )
    face_size: int = Field(96, ge=16, le=1024)
    face_side: float = Field(1.0, gt=0, le=4)  # in sides of the square around the mesh
    eye_line: float = Field(1 / 3, ge=0, le=1)  # how far down the crop the eyes lie
    eye_size: int | None = Field(None, ge=8, le=1024)  # None: the face is the only input
    eye_side: float = Field(0.32, gt=0, le=4)

    @property
    def sizes(self) -> dict[str, int]:
        return {FACE: self.face_size} | (
            dict.fromkeys(EYES, self.eye_size) if self.eye_size else {}
        )


def eye_centres(face: Face) -> np.ndarray:
    return np.asarray(face.points[_CORNERS, :2].mean(axis=1))


def regions(face: Face, framing: Framing) -> dict[str, Square]:
    """The face's crop hangs from the eyes, so that each keeps to its half as the head turns."""
    eyes, side, angle = eye_centres(face), face.square.side, face.square.angle
    down = np.array([-np.sin(angle), np.cos(angle)])
    x, y = eyes.mean(0) + down * (0.5 - framing.eye_line) * framing.face_side * side
    return {FACE: Square(float(x), float(y), framing.face_side * side, angle)} | {
        name: Square(float(x), float(y), framing.eye_side * side, angle)
        for name, (x, y) in zip(EYES, eyes, strict=True)
    }


def face_inputs(picture: Picture, face: Face, framing: Framing) -> dict[str, np.ndarray]:
    """Each input as bytes of shape [3, size, size]."""
    squares = regions(face, framing)
    return {
        name: squares[name].cut(picture, size).transpose(2, 0, 1)
        for name, size in framing.sizes.items()
    }


def face_angles(output: np.ndarray, face: Face) -> Angles:
    """The network saw the eyes level, so the head's roll is put back."""
    return to_angles(levelling(face).T @ to_vector(Angles(*output.tolist())))


def framing_of(network: Signature) -> Framing:
    """Refuses a network that is not what its own metadata says."""
    try:
        framing = Framing.model_validate_json(network.metadata[FRAMING_KEY])
    except ValidationError as error:
        raise ModelError(
            f"The gaze network's `{FRAMING_KEY}` is not one that this version of Gazeway can "
            f"follow: {describe(error.errors())}"
        ) from error
    inputs = {name: [3, size, size] for name, size in framing.sizes.items()}
    if network.inputs != inputs or network.outputs != {OUTPUT: [2]}:
        raise ModelError(
            f"By its `{FRAMING_KEY}` the gaze network must take {inputs} and give "
            f"{ {OUTPUT: [2]} }, but it takes {network.inputs} and gives {network.outputs}."
        )
    return framing


class FaceGaze:
    def __init__(self, network: Network) -> None:
        self.framing = framing_of(network.signature)
        self._network = network

    def __call__(self, picture: Picture, face: Face) -> Angles:
        return face_angles(self._network(**face_inputs(picture, face, self.framing))[OUTPUT], face)
