"""Reviews. One belongs to the stretch of time that it judged, whichever event holds that now."""

import time
from collections.abc import Sequence

from sqlalchemy import and_, or_
from sqlalchemy.orm import Session

from gazeway_models.attention.events import behaviour_of
from gazeway_models.errors import ConflictError
from gazeway_service.fleet import standings
from gazeway_service.store import events, timelines
from gazeway_service.store.tables import Recording, StoredEvent

_FIELDS = "review", "review_note", "reviewed_by", "reviewed_at"


def review(
    session: Session, event: StoredEvent, status: str | None, note: str | None, by: str
) -> None:
    """A status of None undoes it."""
    if not event.counted:
        raise ConflictError("This is a copy in a repeated clip: review the one in /events.")
    verdict = (status, note, by, time.time()) if status else (None,) * len(_FIELDS)
    values = dict(zip(_FIELDS, verdict, strict=True))
    events.change(session, event, **values)
    if recording := event.recording_id and session.get_one(Recording, event.recording_id):
        # Its withdrawn forerunners, which a rescoring may bring back.
        for other in _same_stretch(session, event, recording):
            if other.withdrawn:
                events.change(session, other, **values)
        standings.refresh_recording(session, recording)
        timelines.note_new_results(session, recording)
    standings.refresh(session, event.fleet_id, [event.driver_id])


def inherited(session: Session, event: StoredEvent, recording: Recording) -> dict[str, object]:
    """The latest review of an event's stretch of time, for an event that is new to it."""
    judged = [e for e in _same_stretch(session, event, recording) if e.review]
    latest = max(judged, key=lambda e: e.reviewed_at or 0, default=None)
    return {name: getattr(latest, name) for name in _FIELDS} if latest else {}


def _same_stretch(
    session: Session, event: StoredEvent, recording: Recording
) -> Sequence[StoredEvent]:
    rows, same = StoredEvent, Recording.id == recording.id
    if recording.dated:
        sharing = or_(
            Recording.named_driver == recording.named_driver, rows.driver_id == event.driver_id
        )
        same = and_(Recording.dated, sharing)
    query = timelines.events_beside(recording)
    query = query.where(rows.at.between(event.at - events.LONGEST_EVENT, event.until), rows.counted)
    query = query.where(rows.at + rows.end - rows.start > event.at, rows.at < event.until)
    found = session.scalars(query.join(Recording).where(same))
    return [e for e in found if e is not event and behaviour_of(e.type) == behaviour_of(event.type)]
