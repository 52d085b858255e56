"""The fleet's events: finding, following and exporting them, and their evidence."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse
from sqlalchemy import ColumnElement, Select, and_, func, or_, select
from sqlalchemy.orm import Session

from gazeway_models.attention.events import EventType, Severity
from gazeway_models.errors import NotFoundError
from gazeway_service.api import sheets
from gazeway_service.api.access import Caller, Reader
from gazeway_service.api.inputs import AnyOf, GroupFilter, Id, Name, PathId
from gazeway_service.api.paging import Page, Paged, any_of, cursor_at
from gazeway_service.api.periods import Between
from gazeway_service.schemas import Schema
from gazeway_service.store import views
from gazeway_service.store.search import driver_or_vehicle
from gazeway_service.store.tables import (
    NOBODY,
    Assignment,
    ErasedEvent,
    Evidence,
    StoredEvent,
    unindexed,
)

router = APIRouter(tags=["events"])
MEDIA_TYPES = {"still": "image/jpeg", "clip": "video/mp4"}
MAX_COUNT = 10_000
_CSV_COLUMNS = (
    *("id", "driver_id", "vehicle_id", "recording_id", "type", "zone", "severity", "started_at"),
    *("ended_at", "start", "end", "speed_kmh", "basis", "explanation"),
    *("review_status", "review_note", "review_by", "review_at", "tentative"),
    *("review_statement", "driver_name", "evidence_url", "page_url"),
    *("review_reason", "reference"),
)


class Feed(Page[views.Event | views.Retraction]):
    next: str
    more: bool


class Count(Schema):
    count: int
    more: bool
    """Counting stopped at 10,000."""


def _matching(
    caller: Reader,
    between: Between,
    driver_id: AnyOf[Id] = None,
    vehicle_id: AnyOf[Id] = None,
    type: AnyOf[EventType] = None,
    severity: AnyOf[Severity] = None,
    review: AnyOf[Literal[views.ReviewStatus, "pending"]] = None,
    group: GroupFilter = None,
    assignment_id: AnyOf[Id] = None,
    unassigned: Annotated[AnyOf[bool], Query(description="Whether it has no driver")] = None,
    tentative: Annotated[
        AnyOf[bool], Query(description="Both by default, but false with `review=pending`")
    ] = None,
    search: Annotated[
        Name | None, Query(description="Part of a driver's id or name, or of a vehicle's id")
    ] = None,
) -> Select[StoredEvent]:
    rows = StoredEvent
    with caller.read() as session:
        query = caller.select(rows, session, group).filter_by(counted=True, withdrawn=False)
        query = query.where(*between.where(session, caller.fleet_id, rows.at))
        rentals = [caller.find(session, Assignment, name) for name in assignment_id or ()]
        if search:
            query = query.where(driver_or_vehicle(session, caller.key, rows, search))
    if rentals:
        query = query.where(or_(*map(_during, rentals)))
    # One index serves, in the order of time: the one that is likely to find the fewest.
    narrow = bool(driver_id or vehicle_id or rentals or search)
    by_review = not narrow and len(review or ()) == 1 and not (type and review == ["pending"])
    by_type = not (narrow or by_review) and len(type or ()) == 1
    query = query.where(
        *any_of({rows.driver_id: driver_id, rows.vehicle_id: vehicle_id, rows.severity: severity}),
        *any_of({rows.type if by_type else unindexed(rows.type): type, rows.tentative: tentative}),
    )
    if unassigned and len(set(unassigned)) == 1:
        query = query.where(rows.driver_id == NOBODY if unassigned[0] else rows.driver_id != NOBODY)
    if review:
        status = rows.review if by_review else unindexed(rows.review)
        pending = status.is_(None) if tentative else status.is_(None) & ~rows.tentative
        query = query.where(or_(*(pending if r == "pending" else status == r for r in review)))
    return query


def _during(rental: Assignment) -> ColumnElement[bool]:
    rows = StoredEvent
    theirs = rows.driver_id == rental.driver_id, rows.vehicle_id == rental.vehicle_id
    return and_(*theirs, rows.at >= rental.start, rows.at < rental.end)


Matching = Annotated[Select[StoredEvent], Depends(_matching)]


@router.get("/events")
def list_events(caller: Reader, query: Matching, pager: Paged) -> Page[views.Event]:
    """Newest first, without those that were withdrawn."""
    with caller.read() as session:
        return pager.query(
            session, query, (StoredEvent.at, StoredEvent.id), views.Event.of, newest_first=True
        )


@router.get("/events.csv", **sheets.SHEET)
def export_events(caller: Reader, query: Matching, request: Request) -> StreamingResponse:
    """Oldest first. Text that a spreadsheet would run as a formula gets an apostrophe."""

    def show(_: Session, row: StoredEvent) -> sheets.Line:
        line = views.Event.of(row).model_dump()
        line |= {f"review_{name}": value for name, value in (line["review"] or {}).items()}
        if path := line["evidence"].get("clip") or line["evidence"].get("still"):
            line["evidence_url"] = f"{request.base_url}{path[1:]}"
        return line | {"page_url": f"{request.base_url}#/review/{row.id}"}

    lines = sheets.in_order(caller, query, (StoredEvent.at, StoredEvent.id), show)
    return sheets.sheet(caller, "events", _CSV_COLUMNS, lines)


@router.get("/events/count")
def count_events(caller: Reader, query: Matching) -> Count:
    """How many `GET /events` would list."""
    some = query.with_only_columns(StoredEvent.at).limit(MAX_COUNT + 1).subquery()
    with caller.read() as session:
        count = session.scalars(select(func.count()).select_from(some)).one()
    return Count(count=min(count, MAX_COUNT), more=count > MAX_COUNT)


@router.get("/events/feed")
def follow_events(caller: Reader, pager: Paged) -> Feed:
    """Each event again whenever it changes, withdrawals too. Keep `next`, and poll with it.

    An event that was erased comes as its id alone.
    """
    after = int(pager.after[0]) if pager.after else 0
    changed = caller.select(StoredEvent).where(StoredEvent.position > after)
    changed = changed.order_by(StoredEvent.position).limit(pager.limit + 1)
    erased = select(ErasedEvent).filter_by(fleet_id=caller.fleet_id)
    erased = erased.where(ErasedEvent.position > after).order_by(ErasedEvent.position)
    with caller.read() as session:
        items: list[views.Event | views.Retraction] = [
            *map(views.Event.of, session.scalars(changed)),
            *map(views.Retraction.of, session.scalars(erased.limit(pager.limit + 1))),
        ]
    page = sorted(items, key=lambda item: item.version)[: pager.limit]
    last = page[-1].version if page else after
    return Feed(items=page, next=cursor_at(last), more=len(items) > len(page))


@router.get("/events/{event_id}")
def get_event(event_id: PathId, caller: Reader, response: Response) -> views.Event:
    with caller.read() as session:
        return tagged(caller.find(session, StoredEvent, event_id), response)


def media(kind: str) -> dict[str, Any]:
    return {"response_class": Response, "responses": {200: {"content": {MEDIA_TYPES[kind]: {}}}}}


@router.get("/events/{event_id}/still", **media("still"))
def get_still(event_id: PathId, caller: Reader) -> Response:
    return evidence(caller, event_id, "still")


@router.get("/events/{event_id}/clip", **media("clip"))
def get_clip(event_id: PathId, caller: Reader) -> Response:
    return evidence(caller, event_id, "clip")


def tagged(row: StoredEvent, response: Response) -> views.Event:
    if row.position:  # a copy in a repeated clip has no version
        response.headers["ETag"] = f'"{row.position}"'
    return views.Event.of(row)


def evidence(caller: Caller, event_id: str, kind: str) -> Response:
    with caller.read() as session:
        caller.find(session, StoredEvent, event_id)
        item = session.get(Evidence, (event_id, kind))
        content = item.content if item and caller.may_see(session, item) else None
    if content is None:
        raise NotFoundError(f"No {kind} is kept for this event.")
    caller.audit_now("viewed_evidence", event_id)
    return Response(content, media_type=MEDIA_TYPES[kind], headers={"Cache-Control": "no-store"})
