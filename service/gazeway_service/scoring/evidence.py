"""Asks the workers for a new upload's pictures, while its video is still there."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from gazeway_models.attention.near_misses import Moment
from gazeway_service.store import events, ledger, timelines
from gazeway_service.store.tables import Recording
from gazeway_workers.clips import steps


def ask_for_events(
    session: Session, row: Recording, moments: Sequence[tuple[str, float]], clip: bool
) -> None:
    """Also for an event that began in the clip before, whose video is gone by now."""
    if not (row.video and moments):
        return
    survey = ledger.survey_of(row)
    bare = [event for event in timelines.showing_in(session, row) if not event.evidence]
    tasks = [
        steps.evidence_task(row.video, survey, event.id, kind, moment, clip)
        for kind, moment in moments
        for event in bare
        if event.type == kind and event.at - events.SLACK <= row.started_at + moment <= event.until
    ]
    ledger.add_prompt(session, row, tasks)


def ask_for_near_misses(session: Session, row: Recording, moments: Sequence[Moment]) -> None:
    if row.video and moments:
        tasks = steps.stills_tasks(row.video, ledger.survey_of(row), moments)
        ledger.add_prompt(session, row, tasks)
