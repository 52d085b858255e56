"""How open the eyes are. The mesh sees them in a few pixels, so a network of their own checks it.

Seen from the mirror or through glasses, the mesh draws open eyes half shut and shut ones half open.
"""

import math
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import numpy as np

from gazeway_models.ramp import ramp
from gazeway_models.vision.eyes.measures import Eye, lid_depths
from gazeway_models.vision.picture import Picture
from gazeway_models.vision.runtime import Network

SIZE, MARGIN = 64, 2.3  # pixels and eye widths, as MediaPipe crops for this network
# Gaps between the lids in eye widths, as this network draws them: `benchmarks.accuracy fit-lids`.
# Between these, the fitted limit of 0.135 is where typical eyes count as shut.
SHUT_GAP, WIDE_GAP = 0.075, 0.345
NARROW_GAP = WIDE_GAP / 2  # half open
PLAINLY_OPEN = 0.72  # by the mesh. It drew no eye that is labelled shut wider than 0.61
# Eyes that the network finds this open are not checked again for a while, unless the mesh
# has them sinking. It sees the least of a closure behind glasses: 0.09, in `dashcam/a07`.
SURELY_OPEN, STEADY_SECONDS, SINKING = 0.4, 0.8, 0.06
GLARE = 0.12  # of an eye's opening: about the size of a narrow eye's iris


class _Check(NamedTuple):
    """What the network found of open eyes, and how the mesh drew them then."""

    t: float
    by_mesh: float
    openness: float


class Eyelids:
    """For one run of frames. A `careful` one asks the network about every frame in doubt."""

    def __init__(self, network: Network, careful: bool = False) -> None:
        self._network, self._careful = network, careful
        self._last: _Check | None = None

    def openness(self, t: float, picture: Picture, eyes: tuple[Eye, Eye]) -> float | None:
        """One figure for both eyes, or None if neither can be judged."""
        if not (visible := visible_eyes(eyes)):
            return None
        if (by_mesh := min(eye.openness for eye in visible)) >= PLAINLY_OPEN:
            return fmean(eye.openness for eye in visible)
        last = self._last
        if last and abs(t - last.t) < STEADY_SECONDS and by_mesh > last.by_mesh - SINKING:
            return last.openness
        openness = self._by_network(picture, visible, sum(eye.seen for eye in eyes) < 1)
        settled = openness is not None and openness > SURELY_OPEN and not self._careful
        self._last = _Check(t, by_mesh, openness or 0) if settled else None
        return openness

    def _by_network(self, picture: Picture, visible: list[Eye], in_profile: bool) -> float | None:
        gaps = self.gaps(picture, visible)
        # A narrow eye in profile or in glare may be open or shut.
        read = [
            ramp(gap, SHUT_GAP, WIDE_GAP)
            for gap, eye in zip(gaps, visible, strict=True)
            if gap >= NARROW_GAP or not (in_profile or eye.glare > GLARE)
        ]
        # The network draws an open eye over hair or shadow, so the narrower one decides.
        return min(read, default=None)

    def gaps(self, picture: Picture, eyes: list[Eye]) -> list[float]:
        crops = [
            # It knows only the eye on the picture's left, so the other is mirrored.
            replace(eye.square, side=MARGIN * eye.square.side).cut(picture, SIZE)[:, :: eye.facing]
            for eye in eyes
        ]
        outlines = self._network.run({"image": np.stack(crops)})["eye"].reshape(len(crops), -1, 3)
        return [_gap(outline[:16, :2]) for outline in outlines]


def visible_eyes(eyes: tuple[Eye, Eye]) -> list[Eye]:
    best = max(eye.seen for eye in eyes)
    return [eye for eye in eyes if eye.seen > best / 2 and best >= 0.5]


def _gap(outline: np.ndarray) -> float:
    lower, upper = lid_depths(outline[:, 1].tolist())
    return (lower - upper) / math.dist(outline[0], outline[8])
