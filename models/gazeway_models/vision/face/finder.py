"""Finds faces and confirms them with the mesh."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from gazeway_models.vision import catalog
from gazeway_models.vision.cache import ModelFiles
from gazeway_models.vision.crop import Square
from gazeway_models.vision.face.detector import (
    FAR_GRIDS,
    NEAR_GRIDS,
    BlazeFace,
    distinct,
    same_face,
)
from gazeway_models.vision.face.mesh import Face, Mesh
from gazeway_models.vision.picture import Picture
from gazeway_models.vision.runtime import Loader

# A cab's wall that passed for a face scored up to 0.57, with a `likeness` of up to 0.32. Masked and
# noisy faces mostly have more of one or the other.
GOOD_SCORE, LEAST_LIKENESS = 0.6, 0.35
TRACKED_PRESENCE = 0.5  # MediaPipe's
# The rest are set by hand, so that `clips/cabin-no-usable-face` and test patterns show no face.
NEW_FACE_PRESENCE = 0.8
# The mesh sees faces in ears and the backs of heads, but only when it may lie on its side.
START_ROLL = math.radians(20)
MAX_ROLL = math.radians(50)
SHRUNK, GROWN = 0.6, 1.7  # how far the mesh may resize a face
OFF_CENTRE = 0.08  # of a face. A crop that is further off bends the angles
MAX_FACES = 6  # a car's seats, and one more
# Pixels across. Blown up from fewer, any few blots pass for a face, and no eye could be read.
SMALLEST_FACE = 24


class FaceFinder:
    def __init__(self, files: ModelFiles, load: Loader) -> None:
        self._mesh = Mesh(load(files.path(catalog.MESH)))
        self._far = BlazeFace(load(files.path(catalog.FAR_DETECTOR), coarse=True), FAR_GRIDS)
        self._near = BlazeFace(load(files.path(catalog.NEAR_DETECTOR), coarse=True), NEAR_GRIDS)

    def follow(self, picture: Picture, square: Square) -> Face | None:
        """The face that was in this square a moment ago, if it still is."""
        face = self._mesh(picture, square)
        moved = math.hypot(face.square.x - square.x, face.square.y - square.y)
        if face.presence > TRACKED_PRESENCE and moved > OFF_CENTRE * square.side:
            face = self._mesh(picture, face.square)
        return face if _plausible(face, square, TRACKED_PRESENCE) else None

    def search(
        self, picture: Picture, region: Square, known: Sequence[Square] = ()
    ) -> Iterator[Face]:
        """The other faces in an upright region, surest first. Stop early to save the work."""
        found = list(known)
        for detector in (self._far, self._near):
            for detection in distinct(detector(picture, region))[:MAX_FACES]:
                box = detection.square
                box = replace(box, angle=min(START_ROLL, max(-START_ROLL, box.angle)))
                if any(same_face(box, other) for other in found):
                    continue
                if face := self._confirm(picture, box, detection.score):
                    found.append(face.square)
                    yield face

    def everyone(self, picture: Picture) -> list[Square]:
        """Every face in the picture. Square tiles show the detectors more of a small one."""
        height, width = picture.shape[:2]
        side, longest = min(height, width), max(height, width)
        regions = [Square(width / 2, height / 2, longest)]
        if longest > 1.2 * side:
            for at in np.linspace(
                side / 2, longest - side / 2, min(5, math.ceil(1.1 * longest / side))
            ):
                regions.append(
                    Square(*((at, side / 2) if width > height else (side / 2, at)), side)
                )
        found: list[Square] = []
        for region in regions:
            for face in self.search(picture, region, found):
                if not any(same_face(face.square, other) for other in found):
                    found.append(face.square)
        return found

    def likeness(self, picture: Picture, face: Square) -> float:
        """How surely this face is upright. The mesh cannot tell: it fits an inverted one.

        Each detector sees it at the size that suits it, and then still knows it behind a mask. In
        close-up the far one is strict, which tells a face that lies on its side.
        """
        scores = []
        for detector, widths in ((self._far, 4.5), (self._near, 3.0), (self._far, 1.8)):
            found = detector(picture, replace(face, side=widths * face.side))
            scores.append(max((d.score for d in found if same_face(d.square, face)), default=0.0))
        return fmean(scores)

    def _confirm(self, picture: Picture, box: Square, score: float) -> Face | None:
        if box.side < SHRUNK * SMALLEST_FACE:
            return None
        # A detector's box is rough behind a mask or in noise. Even a fit that the mesh doubts
        # lies nearer to the face, so a good detection gets a second one.
        first = self._mesh(picture, box)
        if not _plausible(first, box, 0 if score >= GOOD_SCORE else TRACKED_PRESENCE):
            return None
        face = self._mesh(picture, first.square)
        sure = max(first.presence, face.presence) > NEW_FACE_PRESENCE
        sure = sure and face.square.side >= SMALLEST_FACE
        if not sure or not _plausible(face, box, TRACKED_PRESENCE):
            return None
        weak = score < GOOD_SCORE and self.likeness(picture, face.square) < LEAST_LIKENESS
        return None if weak else face


def _plausible(face: Face, expected: Square, presence: float) -> bool:
    square = face.square
    return (
        face.presence > presence
        and abs(square.angle) < MAX_ROLL
        and SHRUNK < square.side / expected.side < GROWN
    )
