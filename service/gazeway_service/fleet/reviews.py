"""Reviews. One belongs to the stretch of time that it judged, whichever event holds that now.

An event's history only grows. The verdict in force is the last one that has not been undone.
"""

import time
from collections.abc import Sequence

from sqlalchemy import and_, or_, select
from sqlalchemy.orm import Session

from gazeway_models.attention.detection import Detection
from gazeway_models.attention.events import behaviour_of
from gazeway_models.errors import ConflictError, NotFoundError
from gazeway_service.schemas import event_values
from gazeway_service.store import events, lessons, lifecycle, standings, stills, timelines, views
from gazeway_service.store.events import history
from gazeway_service.store.tables import (
    NOBODY,
    Driver,
    Recording,
    StoredEvent,
    StoredReview,
    new_id,
)
from gazeway_service.store.tables.timeline import SCORED

BY_DRIVER = "driver's link"  # in place of a key's name


def as_shown_to_driver(
    session: Session, row: StoredEvent
) -> tuple[views.Event, list[views.PastReview]]:
    """Without the managers' notes, an answer that was taken back, or another driver's history."""
    event = views.Event.of(row)
    theirs = [views.PastReview.of(r) for r in history(session, row) if r.driver_id == row.driver_id]
    for review in filter(None, [event.review, *theirs]):
        review.note = None
    for past in theirs:
        past.answer = None if past.undone_at else past.answer
    return event, theirs


def add(session: Session, event: StoredEvent, by: str, **verdict: str | None) -> None:
    """`verdict` is its status, and any of its reason, type, note, answer and statement."""
    verdict["type"] = verdict.get("type") or event.review_type  # until that one is undone
    after = max((review.at for review in history(session, event)), default=0.0)
    at = max(time.time(), after + 0.001)  # another gateway's clock may be ahead
    about = {"fleet_id": event.fleet_id, "event_id": event.id, "driver_id": event.driver_id}
    session.add(StoredReview(**about, **verdict, id=new_id(), by=by, at=at))
    if verdict.get("reason") == "wrong" and event.zone and not event.traits:
        lifecycle.rescore(session, Recording.id == event.recording_id)  # which measures them
    _follow_history(session, event)


def add_missed(
    session: Session, recording: Recording, missed: Detection, by: str, note: str | None
) -> StoredEvent:
    """An event that a reviewer has seen and no analysis found. No rescoring takes it away."""
    stint = timelines.stint_at(timelines.stints_of(session, recording), missed.start)
    if not (recording.scored and recording.results.counted_seconds) or stint.erased:
        raise ConflictError("That time does not count: it is unscored, repeated or erased.")
    start, end = recording.started_at + missed.start, recording.started_at + missed.end
    for other in timelines.showing_in(session, recording):
        same = behaviour_of(other.type) == behaviour_of(missed.type)
        if same and other.at < end and other.until > start:
            raise ConflictError(f"The event {other.id} has that time already, so review it.")
    event = StoredEvent(id=new_id(), evidence=[], added_by=by, recording_id=recording.id)
    events.change(
        session,
        event,
        **event_values(missed),
        fleet_id=recording.fleet_id,
        vehicle_id=recording.vehicle_id,
        driver_id=stint.driver_id,
        **stint.booking,
        at=round(start, 3),
        seconds=round(missed.end - missed.start, 3),
        basis=recording.basis(recording.results.calibration or "provisional"),
        counted=True,
        withdrawn=False,
    )
    session.add(event)
    add(session, event, by, status="confirmed", note=note)
    stills.lend(session, recording)
    return event


def undo(session: Session, event: StoredEvent, by: str, review_id: str | None) -> None:
    """One verdict, which puts the one before it back in force; or with None all of them.

    A driver's own dispute stays. It ends with a verdict, which they can read.
    """
    found = [review for review in history(session, event) if review_id in (None, review.id)]
    if review_id and not found:
        raise NotFoundError(f"There is no review with the id {review_id!r}.")
    disputes = [r for r in found if (r.status, r.by) == ("disputed", BY_DRIVER)]
    if review_id and disputes:
        raise ConflictError("Only a verdict ends a driver's dispute: give one, with an `answer`.")
    for review in found:
        if review.undone_at is None and review not in disputes:
            review.undone_at, review.undone_by = time.time(), by
    _follow_history(session, event)


def forget(session: Session, driver: Driver) -> None:
    """What was said by or of them, on events that are not theirs any more."""
    theirs = select(StoredReview).filter_by(fleet_id=driver.fleet_id, driver_id=driver.id)
    for review in session.scalars(theirs).all():
        event = session.get_one(StoredEvent, review.event_id)
        review.driver_id, review.note, review.answer, review.statement = NOBODY, None, None, None
        if review.status in events.PERSONAL:
            session.delete(review)
        events.change(session, event, **events.verdict_for(session, event, event.driver_id))


def last_judged(session: Session, event: StoredEvent, recording: Recording) -> StoredEvent | None:
    """Of an event's stretch of time, for an event that is new to it."""
    judged = [e for e in _same_stretch(session, event, recording) if e.review]
    return max(judged, key=lambda e: e.reviewed_at or 0, default=None)


def share_history(session: Session, source: StoredEvent, heir: StoredEvent) -> None:
    for review in history(session, source):
        values = {c.name: getattr(review, c.name) for c in StoredReview.__table__.c}
        session.merge(StoredReview(**values | {"event_id": heir.id}))


def _follow_history(session: Session, event: StoredEvent) -> None:
    if not event.counted:
        raise ConflictError("This is a copy in a repeated clip: review the one in /events.")
    events.change(session, event, **events.verdict_for(session, event, event.driver_id))
    if recording := event.recording_id and session.get_one(Recording, event.recording_id):
        # Its withdrawn forerunners, which a rescoring may bring back.
        for other in _same_stretch(session, event, recording):
            if other.withdrawn:
                events.change(session, other, **events.verdict_for(session, event, other.driver_id))
                share_history(session, event, other)
        onward = timelines.same_timeline(recording), timelines.during(event.at, event.until)
        later = select(Recording).where(*onward, Recording.triggered, Recording.is_in(SCORED))
        for each in {recording, *session.scalars(later)}:
            standings.refresh_recording(session, each)
        timelines.note_new_results(session, recording)
    lessons.release(session, event.fleet_id)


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
    query = query.where(
        rows.at.between(event.at - timelines.LONGEST_EVENT, event.until), rows.counted
    )
    query = query.where(rows.at + rows.end - rows.start > event.at, rows.at < event.until)
    found = session.scalars(query.join(Recording).where(same))
    return [e for e in found if e is not event and e.behaviour == event.behaviour]
