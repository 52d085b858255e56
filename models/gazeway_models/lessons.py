"""Whether an event is the same mistake as one that a reviewer has dismissed as wrong.

It must have been measured alike, and be no graver. Whatever cannot be compared is raised.
"""

import math
from collections.abc import Iterable, Sequence
from statistics import median
from typing import get_args

from pydantic import BaseModel

from gazeway_models.attention.decision_log import DecisionLog
from gazeway_models.attention.detection import Detection, Severity
from gazeway_models.observation import Angles, Observation
from gazeway_models.vision.behaviours.memory import ALIKE, Judged, distances
from gazeway_models.zones.sets import EYES_CLOSED

# Degrees: half the way between the closest two zones, and what a head sinks as the eyes close.
SAME_GAZE, SAME_HEAD = 7.0, 10.0
SAME_LIDS = 0.05  # of wide open eyes: a sixth of the way from shut to the limit of half open
TIGHT = 0.06  # lids that read as this narrow cannot be told from those of a sleeper
LONGER = 2.0  # times the mistake's seconds, from which it is another matter
SURER = 2.0  # in the logarithm of the odds: twice what a verdict wavers by


class Traits(BaseModel):
    """The medians of an event's frames. Angles are the camera's, so no calibration moves them."""

    gaze: Angles | None = None
    head: Angles | None = None
    openness: float | None = None


def traits_of(
    event: Detection, observations: Iterable[Observation], decisions: DecisionLog
) -> Traits | None:
    """None for one that rests on no gaze, or for most of which the face was out of sight."""
    within = (seen for seen in observations if event.start <= seen.t < event.end)
    judged = ((seen, decisions.at(seen.t).verdict) for seen in within if event.zone)
    showing = [seen for seen, verdict in judged if event.zone in (verdict.zone, verdict.target)]
    if not (gazes := [seen.gaze for seen in showing if seen.gaze]) or 2 * len(gazes) < len(showing):
        return None
    lids = [seen.eye_openness for seen in showing if seen.eye_openness is not None]
    return Traits(
        gaze=_middle(gazes),
        head=_middle([seen.head for seen in showing if seen.head]),
        openness=round(median(lids), 3) if lids else None,
    )


def measured_alike(event: Detection, traits: Traits, wrong: Detection, taught: Traits) -> bool:
    if event.seconds > LONGER * wrong.seconds or (event.zone == EYES_CLOSED) != (
        wrong.zone == EYES_CLOSED
    ):
        return False
    grades = get_args(Severity)
    graver = grades.index(event.severity) > grades.index(wrong.severity)
    same_head = _apart(traits.head, taught.head) <= SAME_HEAD
    if event.zone != EYES_CLOSED:
        return same_head and not graver and _apart(traits.gaze, taught.gaze) <= SAME_GAZE
    if traits.openness is None or taught.openness is None:
        return False
    if traits.openness <= TIGHT:  # only the pose is left to go by, and that never excuses sleep
        return taught.openness <= TIGHT and same_head and event.severity != "high"
    return traits.openness >= taught.openness - SAME_LIDS


def pictured_alike(pictures: Sequence[Judged], taught: Sequence[Judged], behaviour: str) -> bool:
    """Every picture that accuses must be like one of the mistake's, and not much surer."""
    if not (pictures and taught):
        return False
    surest = max(picture.verdicts[behaviour].odds or 0 for picture in taught)
    return all(
        distances(picture.look, [other.look for other in taught]).min() < ALIKE
        and (picture.verdicts[behaviour].odds or 0) <= surest + SURER
        for picture in pictures
    )


def _middle(angles: Sequence[Angles]) -> Angles | None:
    return Angles(*(round(median(a), 1) for a in zip(*angles, strict=True))) if angles else None


def _apart(a: Angles | None, b: Angles | None) -> float:
    """A table may have no head at all."""
    return math.dist(a, b) if a and b else 0.0 if a == b else math.inf
