"""Stored events: each keeps its id through rescoring, and every change enters the feed."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_service.store.tables import Event, Evidence, Fleet, Recording, new_id


def change(session: Session, event: Event, **values: object) -> None:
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


def reconcile(
    session: Session, recordings: Sequence[Recording], found: Sequence[dict[str, Any]]
) -> list[Event]:
    """Make the recordings' events those found. Returns those that are new.

    An event is the same one if it has the same type and overlaps in time. One with a review
    wins when two have merged, so that a person's decision stands.
    """
    stored = session.scalars(
        select(Event).where(Event.recording_id.in_(recording.id for recording in recordings))
    ).all()
    starts = np.array([row.at for row in stored])
    ends = starts + [row.end - row.start for row in stored]
    pairs = []
    for index, values in enumerate(found):
        end = values["at"] + values["end"] - values["start"]
        overlaps = np.minimum(ends, end) - np.maximum(starts, values["at"])
        for at in np.flatnonzero(overlaps > 0).tolist():
            if _same_kind(row := stored[at], values):
                rank = not row.withdrawn, row.review is not None, overlaps[at]
                pairs.append((rank, index, row))
    matched: dict[int, Event] = {}
    left = set(stored)
    for _, index, row in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if index not in matched and row in left:
            matched[index] = row
            left.remove(row)

    for row in left:
        change(session, row, withdrawn=True)
    new = []
    for index, values in enumerate(found):
        event = matched.get(index)
        if event is None:
            event = Event(id=new_id(), fleet_id=recordings[0].fleet_id, evidence=[])
            new.append(event)
        change(session, event, withdrawn=False, **values)
        session.add(event)
    return new


def add_evidence(
    session: Session, event: Event, source: Recording, files: dict[str, bytes]
) -> None:
    if not event.evidence:
        session.flush()
        owner = {"fleet_id": event.fleet_id, "event_id": event.id, "recording_id": source.id}
        session.add_all(Evidence(**owner, kind=k, content=content) for k, content in files.items())
        change(session, event, evidence=list(files))


def drop_evidence(session: Session, **which: str) -> None:
    for item in session.scalars(select(Evidence).filter_by(**which)).all():
        event = session.get_one(Event, item.event_id)
        change(session, event, evidence=[kind for kind in event.evidence if kind != item.kind])
        session.delete(item)


def _same_kind(row: Event, values: dict[str, Any]) -> bool:
    if (row.type, row.counted) != (values["type"], values["counted"]):
        return False
    return row.counted or row.recording_id == values["recording_id"]
