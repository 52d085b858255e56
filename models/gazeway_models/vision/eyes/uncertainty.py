"""How far off a measured gaze may be, from what the picture itself shows."""

import math

from gazeway_models.observation import HEAD_ERROR, Angles
from gazeway_models.vision.eyes.measures import Eye

# What each of `doubts` adds to the variance, in square degrees: `benchmarks.accuracy fit-error`.
VARIANCES = 1.2, 1.1, 0.011, 20.0, 43.0
USUAL_PIXELS = 30.0  # across an eye, from the mirror at 480p


def doubts(eyes: tuple[Eye, Eye], gaze: Angles, geometry: Angles) -> tuple[float, ...]:
    """A floor, few pixels, two estimates that disagree, narrow lids, and glare."""
    pixels = max(eye.square.side for eye in eyes)
    narrow = 1 - min(eye.openness for eye in eyes)
    glare = max(eye.glare for eye in eyes)
    return 1, (USUAL_PIXELS / pixels) ** 2, math.dist(gaze, geometry) ** 2, narrow**2, glare


def gaze_error(eyes: tuple[Eye, Eye], gaze: Angles, geometry: Angles, seen: float) -> float:
    """A standard deviation on each axis. Glare, lenses and a turned head all lower `seen`."""
    terms = zip(VARIANCES, doubts(eyes, gaze, geometry), strict=True)
    by_eyes = min(HEAD_ERROR, math.sqrt(sum(variance * doubt for variance, doubt in terms)))
    return seen * by_eyes + (1 - seen) * HEAD_ERROR
