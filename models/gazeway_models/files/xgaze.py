"""ETH-XGaze's HDF5 files: one a person, with `face_patch` and `face_gaze`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np

from gazeway_models.errors import InputError
from gazeway_models.observation import Angles


def read_gazes(path: Path) -> list[Angles]:
    """Its angles are pitch and then yaw, in radians. Their signs are the same as ours."""
    with _opened(path) as file:
        patches, gazes = file.get("face_patch"), file.get("face_gaze")
        if not isinstance(patches, h5py.Dataset):
            raise InputError(f"{path.name} has no `face_patch`, so it is not ETH-XGaze's layout.")
        if not isinstance(gazes, h5py.Dataset):
            raise InputError(f"{path.name} has no `face_gaze`: only ETH-XGaze's `train` files do.")
        if patches.shape[3:] != (3,) or patches.dtype != np.uint8:
            raise InputError(f"`face_patch` in {path.name} must be bytes, [n, height, width, 3].")
        if gazes.shape != (len(patches), 2) or not (np.abs(gazes[:]) <= np.pi).all():
            raise InputError(f"`face_gaze` in {path.name} must be two radians for each face.")
        return [Angles(yaw, pitch) for pitch, yaw in np.degrees(gazes[:]).tolist()]


def read_patches(path: Path) -> Iterator[np.ndarray]:
    """Stored as BGR. They are cut so close that the detectors need a border around them."""
    with _opened(path) as file:
        for patch in file["face_patch"]:
            border = len(patch) // 3
            yield np.pad(patch, ((border, border), (border, border), (0, 0)), "edge")


@contextmanager
def _opened(path: Path) -> Iterator[h5py.File]:
    try:
        with h5py.File(path, "r") as file:
            yield file
    except OSError as error:
        raise InputError(f"{path.name} is not a sound HDF5 file.") from error
