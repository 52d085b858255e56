"""Finds faces and confirms them with the mesh."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gazeway_models.vision import catalog
from gazeway_models.vision.cache import ModelFiles
from gazeway_models.vision.crop import Square
from gazeway_models.vision.detector import FAR_GRIDS, NEAR_GRIDS, BlazeFace, distinct, same_face
from gazeway_models.vision.mesh import Face, Mesh
from gazeway_models.vision.runtime import Device, Network

NEW_FACE_PRESENCE = 0.8
TRACKED_PRESENCE = 0.5
# The mesh sees faces in ears and the backs of heads, but only when it may lie on its side.
START_ROLL = math.radians(20)
MAX_ROLL = math.radians(50)
MAX_FACES = 6


class FaceFinder:
    def __init__(self, files: ModelFiles, device: Device) -> None:
        mesh = Network(files.path(catalog.MESH), device)
        self.device = mesh.device
        self._mesh = Mesh(mesh)
        self._far = BlazeFace(Network(files.path(catalog.FAR_DETECTOR), device), FAR_GRIDS)
        self._near = BlazeFace(Network(files.path(catalog.NEAR_DETECTOR), device), NEAR_GRIDS)

    def follow(self, picture: np.ndarray, square: Square) -> Face | None:
        """The face that was in this square a moment ago, if it still is."""
        face = self._mesh(picture, square)
        moved = math.hypot(face.square.x - square.x, face.square.y - square.y)
        if face.presence > TRACKED_PRESENCE and moved > 0.08 * square.side:
            face = self._mesh(picture, face.square)  # an off-centre crop bends the angles
        return face if _plausible(face, square, TRACKED_PRESENCE) else None

    def search(self, picture: np.ndarray, region: Square) -> Iterator[Face]:
        """The faces in an upright region, surest first. Stop early to save the work."""
        left, top = (max(0, round(centre - region.side / 2)) for centre in (region.x, region.y))
        part = picture[top : round(region.y + region.side / 2)]
        part = part[:, left : round(region.x + region.side / 2)]
        found: list[Square] = []
        for detector in (self._far, self._near) if part.size else ():
            for detection in distinct(detector(part))[:MAX_FACES]:
                box = detection.square
                roll = min(START_ROLL, max(-START_ROLL, box.angle))
                box = replace(box, x=box.x + left, y=box.y + top, angle=roll)
                if any(same_face(box, other) for other in found):
                    continue
                if face := self._confirm(picture, box):
                    found.append(face.square)
                    yield face

    def everyone(self, picture: np.ndarray) -> list[Square]:
        """Every face in the picture. Square tiles show the detectors more of a small one."""
        height, width = picture.shape[:2]
        side, longest = min(height, width), max(height, width)
        regions = [Square(width / 2, height / 2, longest)]
        if longest > 1.2 * side:
            for at in np.linspace(side / 2, longest - side / 2, min(5, round(longest / side) + 1)):
                regions.append(
                    Square(*((at, side / 2) if width > height else (side / 2, at)), side)
                )
        found: list[Square] = []
        for region in regions:
            for face in self.search(picture, region):
                if not any(same_face(face.square, other) for other in found):
                    found.append(face.square)
        return found

    def likeness(self, picture: np.ndarray) -> float:
        """How surely it shows an upright face. The mesh cannot tell: it fits an inverted one."""
        found = (detector(picture) for detector in (self._far, self._near))
        return sum(max((face.score for face in faces), default=0.0) for faces in found) / 2

    def _confirm(self, picture: np.ndarray, box: Square) -> Face | None:
        first = self._mesh(picture, box)
        if not _plausible(first, box, TRACKED_PRESENCE):
            return None
        face = self._mesh(picture, first.square)
        sure = max(first.presence, face.presence) > NEW_FACE_PRESENCE
        return face if sure and _plausible(face, box, TRACKED_PRESENCE) else None


def _plausible(face: Face, expected: Square, presence: float) -> bool:
    square = face.square
    return (
        face.presence > presence
        and abs(square.angle) < MAX_ROLL
        and 0.6 < square.side / expected.side < 1.7
    )
