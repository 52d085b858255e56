"""Stored events and their evidence. Every change enters the feed."""

import time
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_service.store import timelines
from gazeway_service.store.tables import Evidence, Fleet, Recording, StoredEvent

LONGEST_EVENT = 86400.0  # seconds for which one is followed from clip to clip
SLACK = 0.01  # seconds by which rounding may put an event's first frame before its start


def change(session: Session, event: StoredEvent, **values: object) -> None:
    """Set the values, and move the event to the end of the feed if that changed anything."""
    changed = {name: value for name, value in values.items() if getattr(event, name) != value}
    for name, value in changed.items():
        setattr(event, name, value)
    if changed:
        event.updated_at = time.time()
    if changed and event.counted:
        fleet = session.get_one(Fleet, event.fleet_id)
        fleet.feed_position += 1
        event.position = fleet.feed_position


def showing_in(session: Session, recording: Recording) -> Sequence[StoredEvent]:
    """Those of its timeline that hold during any of it, wherever they began."""
    rows, start = StoredEvent, recording.started_at
    query = timelines.events_beside(recording).where(~rows.withdrawn)
    if recording.named_driver:
        query = query.where(rows.driver_id == recording.named_driver)
    query = query.where(rows.at.between(start - LONGEST_EVENT, recording.ended_at))
    query = query.where(rows.at + rows.end - rows.start > start).join(Recording)
    same = Recording.dated if recording.dated else Recording.id == recording.id
    return session.scalars(query.where(same)).all()


def add_evidence(
    session: Session, event: StoredEvent, source: Recording, t: float, files: dict[str, bytes]
) -> None:
    """Those of the kinds that it lacks. `t` is the moment of `source` that they show."""
    if new := {kind: content for kind, content in files.items() if kind not in event.evidence}:
        session.flush()
        owner = {"fleet_id": event.fleet_id, "event_id": event.id, "recording_id": source.id}
        session.add_all(Evidence(**owner, t=t, kind=k, content=c) for k, c in new.items())
        change(session, event, evidence=[*event.evidence, *new])


def drop_evidence(session: Session, **which: str) -> None:
    for item in session.scalars(select(Evidence).filter_by(**which)).all():
        event = session.get_one(StoredEvent, item.event_id)
        change(session, event, evidence=[kind for kind in event.evidence if kind != item.kind])
        session.delete(item)
