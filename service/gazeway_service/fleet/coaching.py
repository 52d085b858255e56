"""A talk with a driver about some of their events, and how they drove before and after it."""

import time
from collections.abc import Sequence
from datetime import datetime
from typing import Self

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.errors import ConflictError
from gazeway_service.fleet import reviews, standings
from gazeway_service.fleet.distraction import Scored
from gazeway_service.fleet.minutes import Subject
from gazeway_service.schemas import Schema, wall_time
from gazeway_service.store import tables
from gazeway_service.store.tables import Driver, StoredEvent

COMPARED = 2 * standings.WEEK  # to each side of a talk


class Coaching(Schema):
    id: str
    driver_id: str
    at: datetime
    by: str
    note: str
    event_ids: list[str]
    """Those that are still stored, and still theirs."""
    types: list[str]
    """Of the events, when they were picked."""
    before: Scored
    """The 14 days up to it."""
    after: Scored
    """The 14 days from it, which may not have ended."""

    @classmethod
    def of(cls, session: Session, row: tables.Coaching) -> Self:
        def scored(start: float, end: float) -> Scored:
            subject = Subject(row.fleet_id, row.driver_id)
            return Scored.of(standings.total(session, subject, start, end), start, end)

        at, picked = row.created_at, StoredEvent.id.in_(row.event_ids)
        owners = dict(
            session.execute(select(StoredEvent.id, StoredEvent.driver_id).where(picked)).all()
        )
        return cls(
            id=row.id,
            driver_id=row.driver_id,
            at=wall_time(at),
            by=row.by,
            note=row.note,
            event_ids=[name for name in row.event_ids if owners.get(name) == row.driver_id],
            types=row.types,
            before=scored(at - COMPARED, at),
            after=scored(at, at + COMPARED),
        )


def add(
    session: Session, driver: Driver, events: Sequence[StoredEvent], by: str, note: str
) -> tables.Coaching:
    """Its events become `coached`. The note stays with the driver, since an event can move."""
    for event in events:
        if event.driver_id != driver.id:
            raise ConflictError(f"The event {event.id} is not this driver's.")
        if event.withdrawn or event.tentative or event.review == "dismissed":
            raise ConflictError(f"The event {event.id} does not count against this driver.")
        if event.review == "disputed":
            raise ConflictError(f"The event {event.id} is disputed, so give it a verdict first.")
    for event in events:
        if event.review != "coached":
            reviews.add(session, event, by, status="coached", note=None, statement=None)
    row = tables.Coaching(
        id=tables.new_id(),
        created_at=time.time(),
        fleet_id=driver.fleet_id,
        driver_id=driver.id,
        by=by,
        note=note,
        event_ids=[event.id for event in events],
        types=sorted({event.type for event in events}),
    )
    session.add(row)
    return row


def of_driver(session: Session, driver: Driver) -> list[Coaching]:
    """Newest first."""
    query = select(tables.Coaching).filter_by(fleet_id=driver.fleet_id, driver_id=driver.id)
    rows = session.scalars(query.order_by(tables.Coaching.created_at.desc())).all()
    return [Coaching.of(session, row) for row in rows]
