"""Stored events and their evidence. Every change enters the feed."""

import time

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_service.store.tables import Evidence, Fleet, Recording, StoredEvent

LONGEST_EVENT = 86400.0  # seconds for which one is followed from clip to clip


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


def add_evidence(
    session: Session, event: StoredEvent, source: Recording, files: dict[str, bytes]
) -> None:
    if not event.evidence:
        session.flush()
        owner = {"fleet_id": event.fleet_id, "event_id": event.id, "recording_id": source.id}
        session.add_all(Evidence(**owner, kind=k, content=content) for k, content in files.items())
        change(session, event, evidence=list(files))


def drop_evidence(session: Session, **which: str) -> None:
    for item in session.scalars(select(Evidence).filter_by(**which)).all():
        event = session.get_one(StoredEvent, item.event_id)
        change(session, event, evidence=[kind for kind in event.evidence if kind != item.kind])
        session.delete(item)
