"""Asks the workers for a new upload's pictures, while its video is still there."""

from collections.abc import Sequence
from statistics import median_high

from sqlalchemy.orm import Session

from gazeway_models.analysis import Analysis
from gazeway_models.attention.decision_log import Verdict
from gazeway_models.attention.detection import Detection
from gazeway_models.attention.near_misses import Moment
from gazeway_models.attention.rules.phone_in_hand import PHONE_IN_HAND
from gazeway_models.zones.sets import EYES_CLOSED
from gazeway_service.store import events, ledger, timelines
from gazeway_service.store.tables import Recording
from gazeway_workers.clips.survey import Survey
from gazeway_workers.queue.jobs import EvidenceTask, StillsTask
from gazeway_workers.video.evidence import STILL_REACH
from gazeway_workers.video.plan import Segment

CLIP_MARGIN = 4.0  # seconds of an evidence clip to each side of its still
STILLS_IN_A_JOB = 60  # all that ten minutes can have, and about 2 MB in the queue


def moment_of(analysis: Analysis, event: Detection, start: float, end: float) -> float:
    """The middle of the time that shows the event, which its own middle need not."""
    period = max(start, event.start), min(end, event.end)
    showing = [e.start for e in analysis.decisions.within(*period) if _shows(e.verdict, event)]
    return median_high(showing) if showing else sum(period) / 2


def _shows(verdict: Verdict, event: Detection) -> bool:
    if event.type == PHONE_IN_HAND:
        return verdict.phone
    if event.type == "drowsiness" and not event.of_gaze:
        return verdict.yawning or verdict.zone == EYES_CLOSED
    return event.zone in (verdict.zone, verdict.target or "")


def ask_for_events(
    session: Session, row: Recording, moments: Sequence[tuple[str, float]], clip: bool
) -> None:
    """Also for an event that began in the clip before, whose video is gone by now."""
    if not (row.video and moments):
        return
    survey, tasks = ledger.survey_of(row), []
    bare = [event for event in timelines.showing_in(session, row) if not event.evidence]
    for kind, moment in moments:
        at, period = row.started_at + moment, (max(0, moment - CLIP_MARGIN), moment + CLIP_MARGIN)
        tasks += [
            EvidenceTask(
                video=row.video,
                event_id=event.id,
                segment=_segment_at(survey, period[0] if clip else moment - STILL_REACH),
                driver=survey.seating.driver,
                moment=moment,
                clip=period if clip else None,
                hands=kind == PHONE_IN_HAND,
            )
            for event in bare
            if event.type == kind and event.at - events.SLACK <= at <= event.until
        ]
    ledger.add_prompt(session, row, tasks)


def ask_for_near_misses(session: Session, row: Recording, moments: Sequence[Moment]) -> None:
    if not (row.video and moments):
        return
    survey = ledger.survey_of(row)
    shots = [(moment, _segment_at(survey, moment.t - STILL_REACH)) for moment in moments]
    batches = (shots[at : at + STILLS_IN_A_JOB] for at in range(0, len(shots), STILLS_IN_A_JOB))
    tasks = [StillsTask(video=row.video, driver=survey.seating.driver, shots=b) for b in batches]
    ledger.add_prompt(session, row, tasks)


def _segment_at(survey: Survey, t: float) -> Segment:
    return [segment for segment in survey.segments if segment.start <= max(0, t)][-1]
