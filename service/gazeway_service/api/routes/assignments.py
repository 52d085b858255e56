"""Who drove which vehicle when, and the score of each rental or shift."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated, Any, Self

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import ConfigDict, Field
from sqlalchemy import Select
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_models.attention.events import OFFENCES
from gazeway_models.errors import InputError
from gazeway_service.api import sheets, waits
from gazeway_service.api.access import Assigner, Caller, Reader, ReaderOrAssigner
from gazeway_service.api.inputs import (
    AnyOf,
    GroupFilter,
    Id,
    Input,
    Moment,
    Name,
    PathId,
    Wait,
)
from gazeway_service.api.paging import Page, Paged, any_of
from gazeway_service.api.periods import Between
from gazeway_service.api.routes.live import Live, present_state
from gazeway_service.fleet import assignments, distraction
from gazeway_service.fleet.distraction import AssignmentScore
from gazeway_service.fleet.terms import Terms
from gazeway_service.ingest.live.bus import vehicle_channel
from gazeway_service.ingest.live.messages import State
from gazeway_service.schemas import Schema
from gazeway_service.store import dating, tables
from gazeway_service.store.search import driver_or_vehicle
from gazeway_service.store.tables import FOREVER, Recording

router = APIRouter(tags=["assignments"])
_ORDER = tables.Assignment.start, tables.Assignment.id
_CSV_COLUMNS = (
    *("id", "reference", "driver_id", "driver_name", "vehicle_id", "from", "to", "score"),
    *("score_low", "score_high", "observed_seconds", "coverage", "events", "tentative_events"),
    "unknown_motion",
    "events_url",
    *OFFENCES,
)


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
        return cls(id=row.id, **Terms.of(row).shown())


class MadeAssignment(Assignment):
    warnings: list[str] = Field(default=[], exclude_if=lambda found: not found)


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
) -> MadeAssignment:
    """Two drivers in one vehicle at once, or one driver in two, is refused with 409."""

    def store() -> tuple[tables.Assignment, bool, list[str]]:
        terms = Terms(**_terms(wanted.model_dump()))
        with caller.write() as session:
            caller.check_sending(session, {terms.vehicle_id})
            row, created = assignments.add(session, caller.key, terms)
            return row, created, dating.check_reach(session, row)

    row, created, warnings = await run_in_threadpool(store)
    response.status_code = 201 if created else 200
    response.headers["Location"] = f"/assignments/{row.id}"
    await waits.settled(caller, wait, Recording.vehicle_id == row.vehicle_id)
    return MadeAssignment(**dict(Assignment.of(row)), warnings=warnings)


def _matching(
    caller: ReaderOrAssigner,
    between: Between,
    reference: AnyOf[Name] = None,
    driver_id: AnyOf[Id] = None,
    vehicle_id: AnyOf[Id] = None,
    group: GroupFilter = None,
    search: Annotated[
        Name | None, Query(description="Part of a reference, a driver's id or name, or a vehicle")
    ] = None,
) -> Select[tables.Assignment]:
    rows = tables.Assignment
    wanted = {rows.reference: reference, rows.driver_id: driver_id, rows.vehicle_id: vehicle_id}
    with caller.read() as session:
        query = caller.select(rows, session, group).where(*any_of(wanted))
        if search:
            theirs = driver_or_vehicle(session, caller.key, rows, search)
            query = query.where(theirs | rows.reference.icontains(search, autoescape=True))
        return query.where(*between.where(session, caller.fleet_id, rows.start, rows.end))


Matching = Annotated[Select[tables.Assignment], Depends(_matching)]


@router.get("/assignments")
def list_assignments(caller: ReaderOrAssigner, pager: Paged, query: Matching) -> Page[Assignment]:
    """Newest first. `from` and `to` find those that overlap that period."""
    with caller.read() as session:
        return pager.query(session, query, _ORDER, Assignment.of, newest_first=True)


@router.get("/assignments.csv", **sheets.SHEET)
def export_assignments(caller: Reader, query: Matching, request: Request) -> StreamingResponse:
    """Oldest first, each with its score."""

    def show(session: Session, row: tables.Assignment) -> sheets.Line:
        score = distraction.of_assignment(session, row)
        url = f"{request.base_url}events.csv?assignment_id={row.id}"
        line = sheets.interval(score.model_dump()) | {"id": row.id} | Terms.of(row).shown()
        line |= {name: score.events.get(name, 0) for name in OFFENCES}
        return line | {"events": sum(score.events.values()), "events_url": url}

    lines = sheets.in_order(caller, query, _ORDER, show)
    return sheets.sheet(caller, "assignments", _CSV_COLUMNS, lines)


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
            terms = replace(Terms.of(row), **changes)
            caller.check_sending(session, vehicles := {row.vehicle_id, terms.vehicle_id})
            assignments.correct(session, row, terms, caller.key)
            return row, vehicles

    row, vehicles = await run_in_threadpool(store)
    await waits.settled(caller, wait, Recording.vehicle_id.in_(vehicles))
    return Assignment.of(row)


@router.delete("/assignments/{assignment_id}", status_code=204)
async def delete_assignment(assignment_id: PathId, caller: Assigner, wait: Wait = 10) -> None:
    """Its time and its events become unassigned."""

    def store() -> str:
        with caller.write() as session:
            row = _changeable(session, caller, assignment_id)
            assignments.remove(session, caller.key, row)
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


def _terms(given: dict[str, Any]) -> dict[str, Any]:
    if None in (given.get(name, "") for name in ("driver_id", "vehicle_id", "start")):
        raise InputError("Only `to` and `reference` can be null.")
    if "start" in given:
        given["start"] = round(given["start"].timestamp(), 3)
    if "to" in given:
        end = given.pop("to")
        given["end"] = round(end.timestamp(), 3) if end else FOREVER
    return given
