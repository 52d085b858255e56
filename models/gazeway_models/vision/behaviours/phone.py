"""A phone in the hand: at the ear, or held out in front."""

from gazeway_models.vision.behaviours.behaviour import (
    SUSPECT_ODDS,
    UNKNOWN,
    Behaviour,
    Examine,
    Judgement,
)
from gazeway_models.vision.behaviours.captions import (
    HANDS,
    IN_A_CAB,
    NEAR_A_FACE,
    OTHER_ACTS,
    Contrast,
    doing,
    things,
)
from gazeway_models.vision.behaviours.shot import DRIVER, Area

CALLING = doing("talking on a cell phone", "holding a smartphone to the ear")
READING = doing("holding a cell phone", "texting on a smartphone")
USING = Contrast(CALLING + READING, OTHER_ACTS + doing("smoking a cigarette"))
A_PHONE = Contrast(
    things("a smartphone", "a hand holding a phone"),
    IN_A_CAB + NEAR_A_FACE + HANDS + things("a cigarette"),
)
A_HAND = Contrast(HANDS, IN_A_CAB + NEAR_A_FACE + things("a cigarette", "a smartphone"))
AT_EAR = Contrast(CALLING, READING)
WITHIN_REACH = Area(2.0, -0.3, 2.4)  # further out is a passenger
PATCHES = 6  # about what a phone covers
LIMIT = 1.5  # from 1 to 3 nothing is missed or false: `benchmarks.phones left-out`
PLAIN_HAND = 2.0  # pictures with no hand stayed under it
PLAINLY_CALLING = 2.5  # calls were over 2.7, and the one driver who reads a phone under 2.1


def judge(examine: Examine) -> Judgement:
    """The pose tells a call whose phone is hidden, and the thing itself a phone held far out."""
    driver = examine(DRIVER)
    pose = driver.as_a_whole(USING, WITHIN_REACH)
    thing = driver.at_best(A_PHONE, WITHIN_REACH, PATCHES)
    odds = (pose + thing) / 2 - LIMIT
    if odds > SUSPECT_ODDS and pose < 0 and driver.at_best(A_HAND, WITHIN_REACH, 2) < PLAIN_HAND:
        return UNKNOWN  # it may be in a mount
    at_ear = driver.as_a_whole(AT_EAR, WITHIN_REACH) > PLAINLY_CALLING
    return Judgement(odds, ("phone_at_ear",) * at_ear)


PHONE = Behaviour(
    name="phones",
    signal="phone",
    details=("phone_at_ear",),
    view=DRIVER,
    contrasts=(USING, A_PHONE, A_HAND, AT_EAR),
    judge=judge,
)
