"""Finds the faces in a picture, with MediaPipe's BlazeFace networks."""

from dataclasses import dataclass

import numpy as np

from gazeway_models.vision.crop import Square, angle_between
from gazeway_models.vision.picture import Picture, SkinTinted, shrunk
from gazeway_models.vision.runtime import Network

MIN_SCORE = 0.4  # under MediaPipe's 0.5, as the mesh confirms each face
NEAR_GRIDS = ((16, 2), (8, 6))  # cells a side, and anchors a cell, as in MediaPipe
FAR_GRIDS = ((48, 1),)


@dataclass(frozen=True)
class FoundFace:
    square: Square  # tight around the face, eyes level
    score: float


class BlazeFace:
    def __init__(self, network: Network, grids: tuple[tuple[int, int], ...]) -> None:
        self._network = network
        self._size = network.signature.inputs["image"][0]
        self._anchors = self._size * np.concatenate(
            [
                np.repeat((np.mgrid[:cells, :cells][::-1].reshape(2, -1).T + 0.5) / cells, count, 0)
                for cells, count in grids
            ]
        )

    def __call__(self, picture: Picture, region: Square) -> list[FoundFace]:
        """The faces in the part of an upright region that lies in the picture."""
        height, width = picture.shape[:2]
        reach = region.side / 2
        x0, x1 = max(0, region.x - reach), min(width, region.x + reach)
        y0, y1 = max(0, region.y - reach), min(height, region.y + reach)
        if x1 <= x0 or y1 <= y0:
            return []
        scale = self._size / max(x1 - x0, y1 - y0)
        w, h = max(1, round((x1 - x0) * scale)), max(1, round((y1 - y0) * scale))
        left, top = (self._size - w) // 2, (self._size - h) // 2
        canvas = np.zeros((self._size, self._size, 3), np.uint8)
        # Always so: it costs little in daylight, and finds more faces in infrared.
        part = shrunk(SkinTinted(picture), (x0, y0, x1, y1), (w, h))
        canvas[top : top + h, left : left + w] = part
        output = self._network(image=canvas)
        scores = 1 / (1 + np.exp(-output["scores"].clip(-50, 50)))
        found = []
        for index in np.flatnonzero(scores > MIN_SCORE):
            # A row holds the centre, the size, then both eyes, as offsets from its anchor.
            row = output["boxes"][index].reshape(-1, 2)
            x, y = (row[0] + self._anchors[index] - (left, top)) / scale + (x0, y0)
            side = float(row[1].max() / scale)
            found.append(
                FoundFace(Square(x, y, side, angle_between(row[2], row[3])), float(scores[index]))
            )
        return found


def distinct(detections: list[FoundFace]) -> list[FoundFace]:
    """The best detection of each face, best first."""
    kept: list[FoundFace] = []
    for detection in sorted(detections, key=lambda d: -d.score):
        if not any(same_face(detection.square, other.square) for other in kept):
            kept.append(detection)
    return kept


def same_face(a: Square, b: Square) -> bool:
    return bool(np.hypot(a.x - b.x, a.y - b.y) < 0.5 * max(a.side, b.side))
