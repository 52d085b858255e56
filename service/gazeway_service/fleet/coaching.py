"""A talk with a driver about some of their events, and how they drove before and after it."""

import time
from collections.abc import Sequence
from datetime import datetime
from typing import Self

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.errors import ConflictError
from gazeway_service.fleet import reviews
from gazeway_service.fleet.distraction import Scored
from gazeway_service.schemas import Schema, wall_time
from gazeway_service.store import standings, tables
from gazeway_service.store.minutes import Subject
from gazeway_service.store.tables import Driver, StoredEvent, StoredReview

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
            reviews.add(session, event, by, status="coached")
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


def remove(session: Session, talk: tables.Coaching, by: str) -> None:
    """Its events are `coached` no longer, unless another talk was about them too."""
    session.delete(talk)
    theirs = {"fleet_id": talk.fleet_id, "driver_id": talk.driver_id}
    others = session.scalars(select(tables.Coaching.event_ids).filter_by(**theirs))
    alone = set(talk.event_ids).difference(*others)
    verdicts = select(StoredReview).filter_by(**theirs, status="coached", undone_at=None)
    # The pieces of a split event hold the verdict under one id.
    ids = verdicts.with_only_columns(StoredReview.id).where(StoredReview.event_id.in_(alone))
    for verdict in session.scalars(verdicts.where(StoredReview.id.in_(ids))).all():
        reviews.undo(session, session.get_one(StoredEvent, verdict.event_id), by, verdict.id)
