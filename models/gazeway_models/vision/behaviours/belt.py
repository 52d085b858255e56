"""The seat belt. It is off only on a chest in plain view, where two methods both find none.

Each misses belts that the other sees: the edges miss a short piece, and SigLIP a faint strap.
"""

import numpy as np

from gazeway_models.vision.behaviours.behaviour import UNKNOWN, Behaviour, Examine, Judgement
from gazeway_models.vision.behaviours.captions import IN_A_CAB, Contrast, things
from gazeway_models.vision.behaviours.shot import Area, Shot, View, noise_in
from gazeway_models.vision.behaviours.strap import strap_in

A_BELT = Contrast(things("a seat belt", "a seatbelt strap"), IN_A_CAB + things("a hand"))
COVERED = Contrast(
    things("a scarf", "long hair", "a thick winter coat", "a hand", "an arm"),
    things("a shirt", "a t-shirt", "a tank top", "a jacket"),
)
CHEST = View(Area(1.2, 0.0, 1.8), stretched=True)
SHOULDERS = Area(0.9, 0.7, 1.3)  # all of this must be in the picture
DARKEST = 45  # their median grey level. A black belt on black clothes shows no edge
NOISIEST = 4.0  # grey levels. Real footage had under 2, and 11 hid belts from both methods
PATCHES = 3
# With no belt, 19 frames in 20 were under the first of each pair. Between the two it is unknown.
NO_STRAP, PLAIN_STRAP = 0.37, 0.45
NO_BELT, PLAIN_BELT = 1.5, 3.0
PLAINLY_COVERED = 4.0  # a scarf was over 6
WORN = Judgement(-3.0)


def at_a_glance(shot: Shot) -> Judgement | None:
    if not shot.face_seen:
        return UNKNOWN
    if (strap := strap_in(shot)) >= PLAIN_STRAP:
        return WORN
    left, _, right, bottom = shot.bounds
    if strap >= NO_STRAP or min(-left, right) < SHOULDERS.across or bottom < SHOULDERS.bottom:
        return UNKNOWN
    box = -SHOULDERS.across, SHOULDERS.top, SHOULDERS.across, SHOULDERS.bottom
    hidden = np.median(shot.cut(box, (32, 16))) < DARKEST or noise_in(shot.pixels) > NOISIEST
    return UNKNOWN if hidden else None


def judge(examine: Examine) -> Judgement:
    chest = examine(CHEST)
    if (belt := chest.at_best(A_BELT, CHEST.area, PATCHES)) >= PLAIN_BELT:
        return WORN
    if belt >= NO_BELT or chest.as_a_whole(COVERED, SHOULDERS) >= PLAINLY_COVERED:
        return UNKNOWN
    return Judgement(PLAIN_BELT - belt)


BELT = Behaviour(
    name="belts",
    signal="belt",
    missing_accuses=True,
    view=CHEST,
    contrasts=(A_BELT, COVERED),
    judge=judge,
    at_a_glance=at_a_glance,
    soonest=4.0,
    holds=8.0,
)
