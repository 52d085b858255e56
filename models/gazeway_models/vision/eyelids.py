"""How open the eyes are. The mesh sees them in a few pixels, so a network of their own checks it.

Seen from the mirror or through glasses, the mesh draws open eyes half shut and shut ones half open.
"""

import math
from dataclasses import replace
from statistics import fmean

import numpy as np

from gazeway_models.ramp import ramp
from gazeway_models.vision.eyes import Eye, lid_depths
from gazeway_models.vision.picture import Picture
from gazeway_models.vision.runtime import Network

SIZE = 64
MARGIN = 2.3  # eye widths, as MediaPipe crops for this network
CAREFUL_MARGINS = (2.0, MARGIN, 2.6)
# Gaps between the lids in eye widths, as this network draws them: `benchmarks.fit lids`.
# Between these, the fitted limit of 0.135 is where typical eyes count as shut.
SHUT_GAP, WIDE_GAP = 0.075, 0.345
PLAINLY_OPEN = 0.72  # by the mesh. It drew no eye that is labelled shut wider than 0.61
UNEVEN = 0.2  # two eyes that differ by more are not both read right
GLARE = 0.12  # of an eye's opening: enough to hide a narrow eye's iris


class Eyelids:
    def __init__(self, network: Network) -> None:
        self._network = network

    def openness(self, picture: Picture, eyes: tuple[Eye, Eye], careful: bool) -> float | None:
        """One figure for both eyes, or None if neither can be judged."""
        if not (visible := visible_eyes(eyes)):
            return None
        if not careful and min(eye.openness for eye in visible) >= PLAINLY_OPEN:
            return fmean(eye.openness for eye in visible)
        gaps = self.gaps(picture, visible, CAREFUL_MARGINS if careful else (MARGIN,))
        # One eye in profile is too little: a lid that is only lowered hides it.
        if sum(eye.seen for eye in eyes) < 1 and min(gaps) < WIDE_GAP / 2:
            return None
        read = [(ramp(gap, SHUT_GAP, WIDE_GAP), e) for gap, e in zip(gaps, visible, strict=True)]
        read.sort(key=lambda item: item[0])
        (narrow, narrow_eye), (wide, wide_eye) = read[0], read[-1]
        if narrow_eye.glare > GLARE:
            return wide if wide_eye.glare <= GLARE or wide > UNEVEN else None
        # Both networks draw an open eye over hair or shadow, so only an iris proves one.
        iris_shows = wide_eye.contrast > 2 * narrow_eye.contrast and wide_eye.openness > 0.5
        return wide if wide - narrow > UNEVEN and iris_shows else narrow

    def gaps(self, picture: Picture, eyes: list[Eye], margins: tuple[float, ...]) -> list[float]:
        crops = [
            # It knows only the eye on the picture's left, so the other is mirrored.
            replace(eye.square, side=margin * eye.square.side).cut(picture, SIZE)[:, :: eye.facing]
            for eye in eyes
            for margin in margins
        ]
        outlines = self._network.run({"image": np.stack(crops)})["eye"].reshape(len(crops), -1, 3)
        gaps = np.array([_gap(outline[:16, :2]) for outline in outlines])
        return list(gaps.reshape(len(eyes), -1).mean(1).tolist())


def visible_eyes(eyes: tuple[Eye, Eye]) -> list[Eye]:
    best = max(eye.seen for eye in eyes)
    return [eye for eye in eyes if eye.seen > best / 2 and best >= 0.5]


def _gap(outline: np.ndarray) -> float:
    lower, upper = lid_depths(outline[:, 1].tolist())
    return (lower - upper) / math.dist(outline[0], outline[8])
