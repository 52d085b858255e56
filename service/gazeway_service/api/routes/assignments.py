"""Who drove which vehicle when, and the score of each rental or shift."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated, Any, Self

from fastapi import APIRouter, Query, Request, Response
from pydantic import ConfigDict, Field
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_models.errors import InputError
from gazeway_models.files.assignments import AssignmentRow, read_assignments
from gazeway_service.api import waits
from gazeway_service.api.access import Assigner, Caller, Reader, ReaderOrAssigner
from gazeway_service.api.inputs import (
    From,
    Id,
    Input,
    Moment,
    Name,
    PathId,
    TimeZone,
    Wait,
    text_body,
    zone_named,
)
from gazeway_service.api.paging import Page, Paged
from gazeway_service.api.routes.live import Live, present_state
from gazeway_service.fleet import assignments, distraction
from gazeway_service.fleet.assignments import Terms
from gazeway_service.fleet.distraction import AssignmentScore
from gazeway_service.ingest.live.bus import vehicle_channel
from gazeway_service.ingest.live.messages import State
from gazeway_service.schemas import Schema, wall_time
from gazeway_service.store import tables
from gazeway_service.store.tables import FOREVER, Recording

router = APIRouter(tags=["assignments"])


class NewAssignment(Input):
    driver_id: Id
    vehicle_id: Id
    start: Moment = Field(alias="from")
    to: Moment | None = None
    """Null while it lasts."""
    reference: Name | None = None
    """The operator's own, such as a booking's number."""


class AssignmentChange(Input):
    """What is left out stays as it is."""

    driver_id: Id | None = None
    vehicle_id: Id | None = None
    start: Moment | None = Field(default=None, alias="from")
    to: Moment | None = None
    """Null opens it again."""
    reference: Name | None = None


class Assignment(Schema):
    model_config = ConfigDict(validate_by_name=True)

    id: str
    driver_id: str
    vehicle_id: str
    start: datetime = Field(validation_alias="from", serialization_alias="from")
    to: datetime | None
    reference: str | None

    @classmethod
    def of(cls, row: tables.Assignment) -> Self:
        names = {name: getattr(row, name) for name in ("id", "driver_id", "vehicle_id")}
        end = wall_time(row.end) if row.end < FOREVER else None
        return cls(**names, start=wall_time(row.start), to=end, reference=row.reference)


class Imported(Schema):
    created: int = 0
    corrected: int = 0
    """Rows that were stored before, with other details."""
    removed: int = 0
    """Rows that were stored before, and are now cancelled."""
    unchanged: int = 0


class AssignmentDistraction(AssignmentScore):
    now: State | None = None
    """Null unless it lasts and a stream is live."""


@router.post(
    "/assignments",
    status_code=201,
    responses={200: {"model": Assignment, "description": "The very same one is stored already"}},
)
async def create_assignment(
    wanted: NewAssignment, response: Response, caller: Assigner, wait: Wait = 10
) -> Assignment:
    """Two drivers in one vehicle at once, or one driver in two, is refused with 409."""

    def store() -> tuple[tables.Assignment, bool]:
        terms = Terms(**_terms(wanted.model_dump()))
        with caller.write() as session:
            caller.check_sending(session, {terms.vehicle_id})
            return assignments.add(session, caller.fleet_id, terms)

    row, created = await run_in_threadpool(store)
    response.status_code = 201 if created else 200
    response.headers["Location"] = f"/assignments/{row.id}"
    await waits.settled(caller, wait, Recording.vehicle_id == row.vehicle_id)
    return Assignment.of(row)


@router.post("/assignments/import", openapi_extra=text_body("text/csv"))
async def import_assignments(
    request: Request,
    caller: Assigner,
    timezone: Annotated[TimeZone | None, Query(description="Of times with no offset")] = None,
    day_first: Annotated[bool | None, Query(description="For dates like 04/05/2026")] = None,
    wait: Wait = 10,
) -> Imported:
    """A booking or dispatch system's CSV, as the whole body. All rows are stored, or none."""

    def store(content: bytes) -> Imported:
        zone = zone_named(timezone, "timezone") if timezone else None
        found = read_assignments(content, zone, day_first)
        rows = [_row_terms(row) for row in found if not row.cancelled]
        cancelled = {_row_terms(row) for row in found if row.cancelled}
        with caller.write() as session:
            caller.check_sending(session, {row.vehicle_id for row in found})
            own = caller.vehicles(session)
            return Imported(
                **assignments.import_all(session, caller.fleet_id, rows, cancelled, own)
            )

    imported = await run_in_threadpool(store, await request.body())
    await waits.settled(caller, wait, ~Recording.learned_from)
    return imported


@router.get("/assignments")
def list_assignments(
    caller: ReaderOrAssigner,
    pager: Paged,
    reference: Name | None = None,
    driver_id: Id | None = None,
    vehicle_id: Id | None = None,
    start: From = None,
    to: Moment | None = None,
) -> Page[Assignment]:
    """Newest first. `from` and `to` find those that overlap that period."""
    rows, wanted = tables.Assignment, {"driver_id": driver_id, "vehicle_id": vehicle_id}
    query = caller.select(rows).filter_by(**{name: v for name, v in wanted.items() if v})
    query = query.filter_by(reference=reference) if reference else query
    query = query.where(rows.end > start.timestamp()) if start else query
    query = query.where(rows.start < to.timestamp()) if to else query
    with caller.read() as session:
        return pager.query(session, query, (rows.start, rows.id), Assignment.of, newest_first=True)


@router.get("/assignments/{assignment_id}")
def get_assignment(assignment_id: PathId, caller: ReaderOrAssigner) -> Assignment:
    with caller.read() as session:
        return Assignment.of(caller.find(session, tables.Assignment, assignment_id))


@router.patch("/assignments/{assignment_id}")
async def correct_assignment(
    assignment_id: PathId, change: AssignmentChange, caller: Assigner, wait: Wait = 10
) -> Assignment:
    def store() -> tuple[tables.Assignment, set[str]]:
        with caller.write() as session:
            row = _changeable(session, caller, assignment_id)
            changes = _terms(change.model_dump(exclude_unset=True))
            terms = replace(Terms.of(row), where="this", **changes)
            caller.check_sending(session, vehicles := {row.vehicle_id, terms.vehicle_id})
            assignments.correct(session, row, terms)
            return row, vehicles

    row, vehicles = await run_in_threadpool(store)
    await waits.settled(caller, wait, Recording.vehicle_id.in_(vehicles))
    return Assignment.of(row)


@router.delete("/assignments/{assignment_id}", status_code=204)
async def delete_assignment(assignment_id: PathId, caller: Assigner, wait: Wait = 10) -> None:
    """Its time and its events become unassigned."""

    def store() -> str:
        with caller.write() as session:
            assignments.remove(session, row := _changeable(session, caller, assignment_id))
            return row.vehicle_id

    await waits.settled(caller, wait, Recording.vehicle_id == await run_in_threadpool(store))


@router.get("/assignments/{assignment_id}/distraction")
async def get_assignment_distraction(
    assignment_id: PathId, caller: Reader, hub: Live
) -> AssignmentDistraction:
    """`GET /events?assignment_id=` lists its events."""

    def load() -> tuple[tables.Assignment, AssignmentScore]:
        with caller.read() as session:
            row = caller.find(session, tables.Assignment, assignment_id)
            return row, distraction.of_assignment(session, row)

    row, score = await run_in_threadpool(load)
    now = await present_state(hub, vehicle_channel(row.fleet_id, row.vehicle_id))
    theirs = now and now.driver_id == row.driver_id and row.start <= now.at.timestamp() < row.end
    return AssignmentDistraction(**dict(score), now=now if theirs else None)


def _changeable(session: Session, caller: Caller, assignment_id: str) -> tables.Assignment:
    row = caller.find(session, tables.Assignment, assignment_id)
    caller.check_sending(session, {row.vehicle_id})
    return row


def _row_terms(row: AssignmentRow) -> Terms:
    period = round(row.start, 3), round(row.end or FOREVER, 3)
    return Terms(row.driver_id, row.vehicle_id, *period, row.reference, f"line {row.line}")


def _terms(given: dict[str, Any]) -> dict[str, Any]:
    if None in (given.get(name, "") for name in ("driver_id", "vehicle_id", "start")):
        raise InputError("Only `to` and `reference` can be null.")
    if "start" in given:
        given["start"] = round(given["start"].timestamp(), 3)
    if "to" in given:
        end = given.pop("to")
        given["end"] = round(end.timestamp(), 3) if end else FOREVER
    return given
