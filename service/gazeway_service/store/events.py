"""Stored events and their evidence. Every change enters the feed, and webhooks follow it."""

import time
from collections.abc import Sequence

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from gazeway_service.store import blocks, outbox, timelines, views
from gazeway_service.store.tables import (
    NOBODY,
    ErasedEvent,
    Evidence,
    Fleet,
    Recording,
    StoredEvent,
    StoredReview,
)
from gazeway_service.store.tables.scores import STRIP

SLACK = 0.01  # seconds by which rounding may put an event's first frame before its start
CLIP_REACH = 8.0  # seconds: an evidence clip's length, all of it before the still in a stream's
# A change to these is worth a message. An event's end is not, since a live one grows every second.
_ANNOUNCED = {"driver_id", "vehicle_id", "type", "severity", "at", "review", "reference"}
# The event's copy of each column of the verdict in force.
_VERDICT = {
    "review": "status",
    "review_reason": "reason",
    "review_type": "type",
    "review_note": "note",
    "review_answer": "answer",
    "review_statement": "statement",
    "reviewed_by": "by",
    "reviewed_at": "at",
}
UPHELD = "confirmed", "coached"
PERSONAL = "coached", "disputed"  # the verdicts that are about a driver, and not the pictures


def change(session: Session, event: StoredEvent, **values: object) -> None:
    """Set the values, and move the event to the end of the feed if that changed anything.

    `type` and `tentative` are the analysis's word, which a reviewer's overrules.
    """
    new = event.driver_id is None
    if (
        not new
        and values.get("driver_id", event.driver_id) != event.driver_id
        and "review" not in values
    ):
        values |= verdict_for(session, event, str(values["driver_id"]))
    values |= _as_judged(event, values)
    changed = {name: value for name, value in values.items() if getattr(event, name) != value}
    if not changed:
        return
    stood = _stands(event)
    if not new:
        _touch(session, event)
    for name, value in changed.items():
        setattr(event, name, value)
    _touch(session, event)
    event.updated_at = time.time()
    if event.counted and (event.position or not event.held_by):
        event.position = _next_position(session, event.fleet_id)
    about = event.fleet_id, event.driver_id, event.vehicle_id
    if _stands(event) and not (stood and _ANNOUNCED.isdisjoint(changed)):
        kind: outbox.MessageType = "event.updated" if event.announced else "event.created"
        event.announced = True
        outbox.announce(session, kind, *about, views.Event.of(event))
    elif stood and not _stands(event):
        outbox.announce(session, "event.retracted", *about, views.Retraction.of(event))


def _as_judged(event: StoredEvent, values: dict[str, object]) -> dict[str, object]:
    found = values.get("type", event.found_type or event.type)
    doubted = bool(values.get("tentative", event.doubted))
    kind = values.get("review_type", event.review_type) or found
    status = values.get("review", event.review)
    # A dispute leaves it as it was: a driver must not lose sight of an event by contesting it.
    confirmed = status in UPHELD or (status == "disputed" and event.doubted and not event.tentative)
    return {
        "type": kind,
        "found_type": None if kind == found else found,
        "doubted": doubted,
        "tentative": doubted and not confirmed,
    }


def erase(session: Session, *which: ColumnElement[bool]) -> None:
    """With their evidence and reviews. Whoever was told of one is told that it is gone."""
    for event in session.scalars(select(StoredEvent).where(*which)).all():
        if event.counted and event.position:
            position = _next_position(session, event.fleet_id)
            left = ErasedEvent(id=event.id, fleet_id=event.fleet_id, position=position)
            left.created_at = time.time()
            session.add(left)
            if event.announced:
                about = event.fleet_id, event.driver_id, event.vehicle_id
                outbox.announce(session, "event.retracted", *about, views.Retraction.of(left))
        _touch(session, event)
        session.delete(event)
    session.flush()


def history(session: Session, event: StoredEvent) -> Sequence[StoredReview]:
    query = select(StoredReview).filter_by(event_id=event.id)
    return session.scalars(query.order_by(StoredReview.at, StoredReview.id)).all()


def verdict_for(session: Session, event: StoredEvent, driver_id: str) -> dict[str, object]:
    """The verdict in force if the event is this driver's, as its columns.

    What the pictures show holds whoever drove. A talk, a dispute and an answer are one person's.
    """
    for review in reversed(history(session, event)):
        theirs = review.driver_id in (driver_id, NOBODY)
        if review.undone_at is None and (theirs or review.status not in PERSONAL):
            values = {name: getattr(review, column) for name, column in _VERDICT.items()}
            return values if theirs else values | {"review_answer": None, "review_statement": None}
    return dict.fromkeys(_VERDICT)


def follow_stints(session: Session, recording: Recording) -> None:
    """Gives each of its events to whoever drove then, with no new analysis."""
    stints = timelines.stints_of(session, recording)
    for event in session.scalars(select(StoredEvent).filter_by(recording_id=recording.id)).all():
        stint = timelines.stint_at(stints, event.start)
        place = {
            "vehicle_id": recording.vehicle_id,
            "at": round(recording.started_at + event.start, 3),
        }
        hidden = event.withdrawn or stint.erased
        change(
            session, event, driver_id=stint.driver_id, withdrawn=hidden, **place, **stint.booking
        )


def is_withheld(session: Session, item: Evidence) -> bool:
    periods = timelines.withheld_in(session, session.get_one(Recording, item.recording_id))
    reach = CLIP_REACH if item.kind == "clip" else 0.0
    return any(item.t is None or a - reach <= item.t < b + reach for a, b in periods)


def _touch(session: Session, event: StoredEvent) -> None:
    blocks.touch(session, event.fleet_id, event.driver_id, event.at, event.at)


def _stands(event: StoredEvent) -> bool:
    doubted = event.withdrawn or event.tentative or event.review == "dismissed"
    return bool(event.counted) and not doubted


def _next_position(session: Session, fleet_id: str) -> int:
    fleet = session.get_one(Fleet, fleet_id)
    fleet.feed_position += 1
    return fleet.feed_position


def add_evidence(
    session: Session, event: StoredEvent, source: Recording, t: float, files: dict[str, bytes]
) -> None:
    """Those of the kinds that it lacks. `t` is the moment of `source` that they show."""
    if new := {kind: content for kind, content in files.items() if kind not in event.evidence}:
        session.flush()
        owner = {"fleet_id": event.fleet_id, "event_id": event.id, "recording_id": source.id}
        session.add_all(Evidence(**owner, t=t, kind=k, content=c) for k, c in new.items())
        change(session, event, evidence=[*event.evidence, *new])


def pictures_of(session: Session, event: StoredEvent) -> Sequence[Evidence]:
    """Its still and its clip."""
    query = select(Evidence).filter_by(event_id=event.id)
    return session.scalars(query.where(~Evidence.kind.startswith(STRIP))).all()


def shows_only(session: Session, item: Evidence, driver_id: str) -> bool:
    """Near a change of driver, or after a correction, an event's picture can be of another."""
    stints = timelines.stints_of(session, session.get_one(Recording, item.recording_id))
    if item.t is not None:
        reach = CLIP_REACH if item.kind == "clip" else 0.0
        stints = [
            s for s in stints if s.start <= item.t + reach and item.t - reach < s.end
        ] or stints
    return timelines.sole_driver(stints) == driver_id


def drop_evidence(session: Session, **which: str) -> None:
    for item in session.scalars(select(Evidence).filter_by(**which)).all():
        event = session.get_one(StoredEvent, item.event_id)
        session.delete(item)
        left = {
            other.form for other in session.scalars(select(Evidence).filter_by(event_id=event.id))
        }
        change(session, event, evidence=[form for form in event.evidence if form in left])
