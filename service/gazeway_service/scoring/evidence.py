"""Asks the workers for a new upload's pictures, while its video is still there."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from gazeway_models.attention.near_misses import Moment
from gazeway_service.store import events, ledger, timelines
from gazeway_service.store.tables import Recording
from gazeway_workers.clips import steps


def ask_for_pictures(
    session: Session,
    row: Recording,
    best: Sequence[tuple[str, float]],
    others: Sequence[Moment],
    clip: bool,
) -> None:
    """`best` is each event's type and moment, and `others` are the near misses and the strips.

    Also for an event that began in the clip before, whose video is gone by now.
    """
    if not (row.video and (best or others)):
        return
    survey, showing = ledger.survey_of(row), timelines.showing_in(session, row) if best else []
    own = [
        (Moment(t, kind), event.id)
        for kind, t in best
        for event in showing
        if event.type == kind and "still" not in event.evidence
        if event.at - events.SLACK <= row.started_at + t <= event.until
    ]
    clips = [steps.evidence_task(row.video, survey, name, at) for at, name in own if clip]
    stills = steps.stills_tasks(row.video, survey, others, [] if clip else own)
    ledger.add_prompt(session, row, [*clips, *stills])
