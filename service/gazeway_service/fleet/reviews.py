"""Reviews. One belongs to the stretch of time that it judged, whichever event holds that now.

An event's history only grows. The verdict in force is the last one that has not been undone.
"""

import time
from collections.abc import Sequence

from sqlalchemy import and_, or_, select
from sqlalchemy.orm import Session

from gazeway_models.attention.events import behaviour_of
from gazeway_models.errors import ConflictError, NotFoundError
from gazeway_service.fleet import blocks, standings
from gazeway_service.store import events, timelines, views
from gazeway_service.store.tables import (
    NOBODY,
    Driver,
    Recording,
    StoredEvent,
    StoredReview,
    new_id,
)

# The event's copy of each column of the verdict in force.
_COPIES = {
    "review": "status",
    "review_note": "note",
    "review_statement": "statement",
    "reviewed_by": "by",
    "reviewed_at": "at",
}


def history(session: Session, event: StoredEvent) -> Sequence[StoredReview]:
    query = select(StoredReview).filter_by(event_id=event.id)
    return session.scalars(query.order_by(StoredReview.at, StoredReview.id)).all()


def as_shown_to_driver(
    session: Session, row: StoredEvent
) -> tuple[views.Event, list[views.PastReview]]:
    """Without what was said while it was taken for somebody else's."""
    event = views.Event.of(row)
    theirs = [review for review in history(session, row) if review.driver_id == row.driver_id]
    if event.review and all(review.at != row.reviewed_at for review in theirs):
        event.review.note = event.review.statement = None
    return event, [views.PastReview.of(review) for review in theirs]


def add(session: Session, event: StoredEvent, by: str, **verdict: str | None) -> None:
    """`verdict` is its status, note and statement."""
    after = max((review.at for review in history(session, event)), default=0.0)
    at = max(time.time(), after + 0.001)  # another gateway's clock may be ahead
    about = {"fleet_id": event.fleet_id, "event_id": event.id, "driver_id": event.driver_id}
    session.add(StoredReview(**about, **verdict, id=new_id(), by=by, at=at))
    _follow_history(session, event)


def undo(session: Session, event: StoredEvent, by: str, review_id: str | None) -> None:
    """One verdict, which puts the one before it back in force; or with None all of them."""
    found = [review for review in history(session, event) if review_id in (None, review.id)]
    if review_id and not found:
        raise NotFoundError(f"There is no review with the id {review_id!r}.")
    for review in found:
        if review.undone_at is None:
            review.undone_at, review.undone_by = time.time(), by
    _follow_history(session, event)


def forget(session: Session, driver: Driver) -> None:
    """What was said by or of them, on events that have since gone to somebody else."""
    theirs = select(StoredReview).filter_by(fleet_id=driver.fleet_id, driver_id=driver.id)
    for review in session.scalars(theirs).all():
        review.driver_id, review.note, review.statement = NOBODY, None, None
        event = session.get_one(StoredEvent, review.event_id)
        if event.reviewed_at == review.at:
            events.change(session, event, review_note=None, review_statement=None)


def last_judged(session: Session, event: StoredEvent, recording: Recording) -> StoredEvent | None:
    """Of an event's stretch of time, for an event that is new to it."""
    judged = [e for e in _same_stretch(session, event, recording) if e.review]
    return max(judged, key=lambda e: e.reviewed_at or 0, default=None)


def inherited(judged: StoredEvent | None, driver_id: str) -> dict[str, object]:
    if judged is None:
        return {}
    values = {name: getattr(judged, name) for name in _COPIES}
    return values if judged.driver_id == driver_id else values | {"review_statement": None}


def share_history(session: Session, source: StoredEvent, heir: StoredEvent) -> None:
    for review in history(session, source):
        values = {c.name: getattr(review, c.name) for c in StoredReview.__table__.c}
        session.merge(StoredReview(**values | {"event_id": heir.id}))


def _follow_history(session: Session, event: StoredEvent) -> None:
    if not event.counted:
        raise ConflictError("This is a copy in a repeated clip: review the one in /events.")
    last = next((r for r in reversed(history(session, event)) if r.undone_at is None), None)
    values = {name: getattr(last, column, None) for name, column in _COPIES.items()}
    if last and last.driver_id != event.driver_id:
        values["review_statement"] = None
    events.change(session, event, **values)
    if recording := event.recording_id and session.get_one(Recording, event.recording_id):
        # Its withdrawn forerunners, which a rescoring may bring back.
        for other in _same_stretch(session, event, recording):
            if other.withdrawn:
                events.change(session, other, **inherited(event, other.driver_id))
                share_history(session, event, other)
        standings.refresh_recording(session, recording)
        timelines.note_new_results(session, recording)
    blocks.refresh(session, event.fleet_id, {event.driver_id: (event.at, event.at)})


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
