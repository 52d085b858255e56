"""Cropped faces and their labels, kept on disk: a large data set does not fit in memory."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gazeway_models.errors import InputError
from gazeway_models.observation import Angles
from gazeway_models.vision.eyes.face_gaze import FACE, Framing, eye_centres, face_inputs, regions
from gazeway_models.vision.face.head import head_pose, levelling, to_angles, to_vector
from gazeway_models.vision.face.mesh import Face


@dataclass(frozen=True)
class Example:
    """`gaze` is as the picture shows it: yaw to the picture's left, whether mirrored or not."""

    picture: np.ndarray
    face: Face
    gaze: Angles
    person: str
    model_labelled: bool = False


class Samples:
    """One record a face. Its `gaze` and `head` are in the crop, with the head's roll undone."""

    def __init__(self, folder: Path, framing: Framing) -> None:
        self._folder, self.framing = folder, framing
        self.people: np.ndarray = np.load(folder / "people.npy")
        self.labels: np.ndarray = np.load(folder / "labels.npy")
        self.crops = np.memmap(folder / "crops.bin", _crop_type(framing), "r")

    def __len__(self) -> int:
        return len(self.people)

    def __reduce__(self) -> tuple[type["Samples"], tuple[Path, Framing]]:
        return Samples, (self._folder, self.framing)  # a loader's process maps the file anew

    @staticmethod
    def lie_in(folder: Path) -> bool:
        return (folder / "people.npy").is_file()

    @classmethod
    def write(cls, folder: Path, framing: Framing, examples: Iterable[Example]) -> "Samples":
        people, labels = [], []
        with (folder / "crops.bin").open("wb") as file:
            for example in examples:
                for crop in face_inputs(example.picture, example.face, framing).values():
                    file.write(crop.transpose(1, 2, 0).tobytes())
                people.append(example.person)
                labels.append(_label(example, framing))
        if not people:
            raise InputError("No usable face was found in any of the inputs.")
        np.save(folder / "labels.npy", np.array(labels, _LABEL_TYPE))
        np.save(folder / "partial.npy", np.array(people))
        (folder / "partial.npy").replace(folder / "people.npy")  # last, so it marks a whole set
        return cls(folder, framing)


_LABEL_TYPE = np.dtype(
    [("gaze", "f4", 2), ("head", "f4", 2), ("eyes", "f4", (2, 2)), ("model_labelled", "?")]
)


def _crop_type(framing: Framing) -> np.dtype:
    return np.dtype([(name, "u1", (size, size, 3)) for name, size in framing.sizes.items()])


def _label(example: Example, framing: Framing) -> tuple[Angles, Angles, np.ndarray, bool]:
    face = example.face
    gaze, head = (
        to_angles(levelling(face) @ to_vector(a)) for a in (example.gaze, head_pose(face))
    )
    matrix = regions(face, framing)[FACE].to_picture(1)
    eyes = np.linalg.solve(matrix[:, :2], (eye_centres(face) - matrix[:, 2]).T).T
    return gaze, head, eyes, example.model_labelled
