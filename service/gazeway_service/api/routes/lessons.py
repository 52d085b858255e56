"""What has been learned from events that were dismissed as wrong."""

import time
from datetime import datetime
from functools import partial

from fastapi import APIRouter
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from gazeway_models.attention.events import OFFENCES, EventType
from gazeway_models.errors import NotFoundError
from gazeway_models.zones.sets import EYES_CLOSED
from gazeway_service.api.access import Caller, Reader, Reviewer
from gazeway_service.api.inputs import GroupFilter, PathId
from gazeway_service.api.paging import Page, Paged
from gazeway_service.schemas import Schema, wall_time
from gazeway_service.store import lessons
from gazeway_service.store.tables import StoredEvent
from gazeway_service.store.tables.scores import HELD, WRONG

router = APIRouter(tags=["accuracy"])


class Lesson(Schema):
    id: str
    """That of the event which was wrong."""
    type: EventType
    recording_id: str
    driver_id: str | None
    vehicle_id: str | None
    explanation: str
    taught_by: str
    taught_at: datetime
    expires_at: datetime
    held_back: int
    """Later events that it has kept from being raised."""


@router.get("/lessons")
def list_lessons(caller: Reader, pager: Paged, group: GroupFilter = None) -> Page[Lesson]:
    """Those in force, oldest first."""
    with caller.read() as session:
        query = _lessons(caller, session, group)
        query = query.where(StoredEvent.reviewed_at > time.time() - lessons.SECONDS)
        order = StoredEvent.created_at, StoredEvent.id
        return pager.query(session, query, order, partial(_view, session))


@router.delete("/lessons/{event_id}", status_code=204)
def forget_lesson(event_id: PathId, caller: Reviewer) -> None:
    """The event stays dismissed. Those that it has held back are raised after all."""
    with caller.write() as session:
        if (row := session.scalar(_lessons(caller, session).filter_by(id=event_id))) is None:
            raise NotFoundError(f"There is no lesson with the id {event_id!r}.")
        row.unlearned = True
        lessons.release(session, caller.fleet_id)
        caller.audit(session, "forgot_lesson", event_id)


def _lessons(caller: Caller, session: Session, group: GroupFilter = None) -> Select[StoredEvent]:
    query = caller.select(StoredEvent, session, group)
    return query.where(WRONG, lessons.teaches(), StoredEvent.counted)


def _view(session: Session, row: StoredEvent) -> Lesson:
    assert row.recording_id and row.reviewed_at and row.reviewed_by
    held = select(func.count()).select_from(StoredEvent).where(HELD)
    held = held.filter_by(fleet_id=row.fleet_id, held_by=row.id, counted=True)
    if row.type in OFFENCES:
        explanation = "Pictures like these, from this camera."
    elif row.zone == EYES_CLOSED:
        explanation = "This driver's eyes when they are as narrow, for up to twice as long."
    else:
        explanation = "This driver's gaze that way in this vehicle, for up to twice as long."
    return Lesson(
        id=row.id,
        type=row.type,
        recording_id=row.recording_id,
        driver_id=row.driver_id or None,
        vehicle_id=row.vehicle_id or None,
        explanation=explanation,
        taught_by=row.reviewed_by,
        taught_at=wall_time(row.reviewed_at),
        expires_at=wall_time(row.reviewed_at + lessons.SECONDS),
        held_back=session.scalars(held).one(),
    )
