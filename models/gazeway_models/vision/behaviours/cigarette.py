"""A cigarette in the mouth, or in a hand near it."""

from gazeway_models.vision.behaviours.behaviour import Behaviour, Examine, Judgement
from gazeway_models.vision.behaviours.captions import (
    HANDS,
    IN_A_CAB,
    NEAR_A_FACE,
    OTHER_ACTS,
    Contrast,
    doing,
    things,
)
from gazeway_models.vision.behaviours.shot import DRIVER, Area, View

SMOKING = Contrast(
    doing("smoking a cigarette", "with a cigarette in the mouth", "holding a cigarette"),
    OTHER_ACTS
    + doing("with an open mouth", "with closed lips", "yawning", "laughing", "talking")
    + doing("with a moustache", "with a beard", "wearing a face mask")
    + doing("drinking through a straw", "talking on a cell phone"),
)
A_CIGARETTE = Contrast(
    things("a cigarette"),
    IN_A_CAB + NEAR_A_FACE + HANDS + things("a smartphone", "a toothpick", "a straw"),
)
AROUND_THE_MOUTH = Area(0.9, 0.0, 1.0)
FACE = View(Area(0.85, -0.55, 1.15))
PATCHES = 3
IN_DOUBT = -2.0, 6.5  # outside these, a close-up hardly ever changed the verdict
LIMIT = 3.0  # the lowest with at most one false case: `benchmarks.phones left-out`


def judge(examine: Examine) -> Judgement:
    """In the whole driver's view a cigarette is a pixel or two wide, so that only suggests one."""
    odds = examine(DRIVER).as_a_whole(SMOKING, AROUND_THE_MOUTH)
    if IN_DOUBT[0] < odds < IN_DOUBT[1]:
        face = examine(FACE)
        pose = face.as_a_whole(SMOKING, AROUND_THE_MOUTH)
        thing = face.at_best(A_CIGARETTE, AROUND_THE_MOUTH, PATCHES)
        odds = (odds + 2 * pose + thing) / 4
    return Judgement(odds - LIMIT)


CIGARETTE = Behaviour(
    name="smoking",
    signal="cigarette",
    view=DRIVER,
    contrasts=(SMOKING, A_CIGARETTE),
    judge=judge,
    while_standing=True,
)
