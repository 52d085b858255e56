"""Talks with drivers."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field, StringConstraints

from gazeway_service.api.access import Caller, Linked, Reader, Reviewer
from gazeway_service.api.inputs import Id, Input, Note, PathId
from gazeway_service.api.paging import Page, Paged, Pager
from gazeway_service.fleet import coaching
from gazeway_service.fleet.coaching import Coaching
from gazeway_service.store import tables
from gazeway_service.store.tables import Driver, StoredEvent

router = APIRouter(tags=["coaching"])


class NewCoaching(Input):
    event_ids: list[Id] = Field(min_length=1, max_length=100)
    """They must count against this driver, and not be disputed."""
    note: Annotated[Note, StringConstraints(strip_whitespace=True, min_length=1)]
    """The driver can read it."""


@router.post("/drivers/{driver_id}/coachings", status_code=201)
def create_coaching(driver_id: PathId, wanted: NewCoaching, caller: Reviewer) -> Coaching:
    """Note a talk that has just been held. Its events get the verdict `coached`."""
    with caller.write() as session:
        driver = caller.find(session, Driver, driver_id)
        events = [caller.find(session, StoredEvent, n) for n in dict.fromkeys(wanted.event_ids)]
        for event in events:
            if event.review != "coached":
                caller.audit(session, "reviewed_coached", event.id)
        row = coaching.add(session, driver, events, caller.key.name, wanted.note)
        caller.audit(session, "created_coaching", driver_id, coaching_id=row.id)
        return Coaching.of(session, row)


@router.get("/drivers/{driver_id}/coachings")
def list_coachings(driver_id: PathId, caller: Reader, pager: Paged) -> Page[Coaching]:
    """Newest first, each with the driver's score before and after."""
    return _page(caller, driver_id, pager)


@router.get("/own/coachings")
def list_own_coachings(caller: Linked, pager: Paged) -> Page[Coaching]:
    return _page(caller, caller.link.driver_id, pager)


@router.delete("/coachings/{coaching_id}", status_code=204)
def delete_coaching(coaching_id: PathId, caller: Reviewer) -> None:
    """The verdicts `coached` that it gave are undone."""
    with caller.write() as session:
        row = caller.find(session, tables.Coaching, coaching_id)
        coaching.remove(session, row, caller.key.name)
        caller.audit(session, "deleted_coaching", row.driver_id, coaching_id=coaching_id)


def _page(caller: Caller, driver_id: str, pager: Pager) -> Page[Coaching]:
    rows = tables.Coaching
    query, order = caller.select(rows).filter_by(driver_id=driver_id), (rows.created_at, rows.id)
    with caller.read() as session:
        caller.find(session, Driver, driver_id)
        return pager.query(session, query, order, partial(Coaching.of, session), newest_first=True)
