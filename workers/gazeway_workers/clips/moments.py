"""Which moments of a drive get a picture, and what it must show."""

from statistics import median_high

from gazeway_models.analysis import Analysis
from gazeway_models.attention.decision_log import Decision
from gazeway_models.attention.detection import Detection
from gazeway_models.attention.events import OFFENCES
from gazeway_models.attention.near_misses import Moment, near_misses
from gazeway_models.zones.sets import EYES_CLOSED

Stills = dict[Moment, bytes]  # as JPEG


def moment_of(analysis: Analysis, event: Detection, start: float, end: float) -> float:
    """The middle of the time that shows the event, which its own middle need not."""
    period = max(start, event.start), min(end, event.end)
    showing = [e.start for e in analysis.decisions.within(*period) if _shows(e.verdict, event)]
    return median_high(showing) if showing else sum(period) / 2


def worth_a_still(analysis: Analysis, start: float, end: float) -> list[Moment]:
    """Each event's moment and the near misses, in the analysis's own seconds."""
    events = [Moment(moment_of(analysis, e, start, end), subject_of(e)) for e in analysis.events]
    near = near_misses(analysis.decisions, analysis.policy, start, end)
    return events + [moment._replace(t=start + moment.t) for moment in near]


def subject_of(event: Detection) -> str:
    """What its still is filed under, and found by."""
    return event.zone or event.type


def shows_hands(subject: str) -> bool:
    return subject in OFFENCES


def _shows(verdict: Decision, event: Detection) -> bool:
    if event.type in OFFENCES:
        return event.type in verdict.offences
    if event.type == "drowsiness" and not event.of_gaze:
        return verdict.yawning or verdict.zone == EYES_CLOSED
    return event.zone in (verdict.zone, verdict.target or "")
