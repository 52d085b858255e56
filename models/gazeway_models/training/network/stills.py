"""Finds the face to learn from in a single picture."""

from pathlib import Path

import cv2
import numpy as np

from gazeway_models.errors import InputError
from gazeway_models.observation import Seat
from gazeway_models.vision.crop import Square
from gazeway_models.vision.face.finder import FaceFinder
from gazeway_models.vision.face.mesh import Face
from gazeway_models.vision.seating import find_seating


def read_picture(path: Path) -> np.ndarray:
    content = np.fromfile(path, np.uint8)  # imread cannot open every Windows path
    picture = cv2.imdecode(content, cv2.IMREAD_COLOR) if content.size else None
    if picture is None:
        raise InputError(f"{path} is not a picture that can be read, such as a JPEG or a PNG.")
    return picture


def face_in(finder: FaceFinder, picture: np.ndarray, seat: Seat, mirrored: bool) -> Face | None:
    """A lone face is the labelled one wherever it is. Of several, it is the driver's."""
    height, width = picture.shape[:2]
    faces = list(finder.search(picture, Square(width / 2, height / 2, max(height, width))))
    if not faces:  # a small one needs the slower search
        faces = [f for square in finder.everyone(picture) if (f := finder.follow(picture, square))]
    if len(faces) < 2:
        return next(iter(faces), None)
    boxes = [face.square.box_in(picture) for face in faces]
    driver = find_seating([boxes], seat, mirrored).driver
    return faces[boxes.index(driver)] if driver else None
