"""The fleet's events: finding, following, reviewing and exporting them."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import StreamingResponse
from sqlalchemy import Select, select, tuple_

from gazeway_models.attention.events import EventType, Severity
from gazeway_models.errors import NotFoundError
from gazeway_service.api.access import Caller, Reader, Reviewer
from gazeway_service.api.inputs import From, GroupFilter, Id, Input, Moment, Note, PathId
from gazeway_service.api.paging import Page, Paged, cursor_at
from gazeway_service.fleet import reviews
from gazeway_service.store import views
from gazeway_service.store.tables import NOBODY, Assignment, Evidence, StoredEvent

router = APIRouter(tags=["events"])
_CSV_COLUMNS = (
    *("id", "driver_id", "vehicle_id", "recording_id", "type", "zone", "severity", "started_at"),
    *("ended_at", "start", "end", "speed_kmh", "basis", "explanation"),
    *("review_status", "review_note", "review_by", "review_at", "tentative"),
)
_CSV_BATCH = 1000
# Also after a semicolon, tab or new line, where some spreadsheets begin a cell of their own.
_FORMULA = re.compile(r"(^|[;\t\r\n])([ \"]*[=+@-]|^[\t\r])")


class Feed(Page[views.Event]):
    next: str
    more: bool


class Verdict(Input):
    status: views.ReviewStatus
    note: Note | None = None


def _matching(
    caller: Reader,
    driver_id: Id | None = None,
    vehicle_id: Id | None = None,
    type: EventType | None = None,
    severity: Severity | None = None,
    review: views.ReviewStatus | Literal["pending"] | None = None,
    start: From = None,
    to: Moment | None = None,
    group: GroupFilter = None,
    assignment_id: Id | None = None,
    unassigned: Annotated[bool | None, Query(description="Whether it has no driver")] = None,
    tentative: Annotated[
        bool | None, Query(description="Both by default, but false with `review=pending`")
    ] = None,
) -> Select[StoredEvent]:
    wanted = {"driver_id": driver_id, "vehicle_id": vehicle_id, "type": type, "severity": severity}
    with caller.read() as session:
        query = caller.select(StoredEvent, session, group).filter_by(counted=True, withdrawn=False)
        if assignment_id:
            rental = caller.find(session, Assignment, assignment_id)
            query = query.filter_by(driver_id=rental.driver_id, vehicle_id=rental.vehicle_id)
            query = query.where(StoredEvent.at >= rental.start, StoredEvent.at < rental.end)
    if unassigned is not None:
        nobodys = StoredEvent.driver_id == NOBODY
        query = query.where(nobodys if unassigned else ~nobodys)
    query = query.filter_by(**{name: value for name, value in wanted.items() if value})
    if tentative is not None or review == "pending":
        query = query.filter_by(tentative=bool(tentative))
    if review:
        query = query.filter_by(review=None if review == "pending" else review)
    if start:
        query = query.where(StoredEvent.at >= start.timestamp())
    return query.where(StoredEvent.at < to.timestamp()) if to else query


Matching = Annotated[Select[StoredEvent], Depends(_matching)]


@router.get("/events")
def list_events(caller: Reader, query: Matching, pager: Paged) -> Page[views.Event]:
    """Newest first, without those that were withdrawn."""
    with caller.read() as session:
        return pager.query(
            session, query, (StoredEvent.at, StoredEvent.id), views.Event.of, newest_first=True
        )


@router.get(
    "/events.csv", response_class=StreamingResponse, responses={200: {"content": {"text/csv": {}}}}
)
def export_events(caller: Reader, query: Matching) -> StreamingResponse:
    """Oldest first. Text that a spreadsheet would run as a formula gets an apostrophe."""
    caller.audit_now("exported_events")
    headers = {"Content-Disposition": 'attachment; filename="events.csv"'}
    return StreamingResponse(_csv(caller, query), media_type="text/csv", headers=headers)


@router.get("/events/feed")
def follow_events(caller: Reader, pager: Paged) -> Feed:
    """Each event again whenever it changes, withdrawals too. Keep `next`, and poll with it."""
    after = int(pager.after[0]) if pager.after else 0
    query = caller.select(StoredEvent).where(StoredEvent.position > after)
    with caller.read() as session:
        rows = session.scalars(query.order_by(StoredEvent.position).limit(pager.limit + 1)).all()
    page = rows[: pager.limit]
    last = (page[-1].position or after) if page else after
    items = [views.Event.of(row) for row in page]
    return Feed(items=items, next=cursor_at(last), more=len(rows) > len(page))


@router.get("/events/{event_id}")
def get_event(event_id: PathId, caller: Reader) -> views.Event:
    with caller.read() as session:
        return views.Event.of(caller.find(session, StoredEvent, event_id))


@router.put("/events/{event_id}/review")
def review_event(event_id: PathId, verdict: Verdict, caller: Reviewer) -> views.Event:
    """A dismissed event leaves the score."""
    return _review(caller, event_id, verdict)


@router.delete("/events/{event_id}/review")
def undo_review(event_id: PathId, caller: Reviewer) -> views.Event:
    return _review(caller, event_id, None)


def _media(media_type: str) -> dict[str, Any]:
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


@router.get("/events/{event_id}/still", **_media("image/jpeg"))
def get_still(event_id: PathId, caller: Reader) -> Response:
    return _evidence(caller, event_id, "still", "image/jpeg")


@router.get("/events/{event_id}/clip", **_media("video/mp4"))
def get_clip(event_id: PathId, caller: Reader) -> Response:
    return _evidence(caller, event_id, "clip", "video/mp4")


def _review(caller: Caller, event_id: str, verdict: Verdict | None) -> views.Event:
    with caller.write() as session:
        event = caller.find(session, StoredEvent, event_id)
        status, note = (verdict.status, verdict.note) if verdict else (None, None)
        reviews.review(session, event, status, note, caller.key.name)
        caller.audit(session, f"reviewed_{status}" if status else "undid_review", event_id)
        return views.Event.of(event)


def _evidence(caller: Caller, event_id: str, kind: str, media_type: str) -> Response:
    with caller.read() as session:
        caller.find(session, StoredEvent, event_id)
        content = session.scalar(select(Evidence.content).filter_by(event_id=event_id, kind=kind))
    if content is None:
        raise NotFoundError(f"No {kind} is kept for this event.")
    caller.audit_now("viewed_evidence", event_id)
    return Response(content, media_type=media_type, headers={"Cache-Control": "no-store"})


def _csv(caller: Caller, query: Select[StoredEvent]) -> Iterator[str]:
    yield "\N{BYTE ORDER MARK}" + ",".join(_CSV_COLUMNS) + "\r\n"  # so that Excel reads UTF-8
    page = query = query.order_by(StoredEvent.at, StoredEvent.id).limit(_CSV_BATCH)
    while True:
        with caller.read() as session:
            rows = session.scalars(page).all()
        if not rows:
            return
        text = io.StringIO()
        writer = csv.writer(text)
        for row in rows:
            values = views.Event.of(row).model_dump(mode="json")
            values |= {f"review_{name}": value for name, value in (values["review"] or {}).items()}
            writer.writerow(_harmless(values.get(column)) for column in _CSV_COLUMNS)
        yield text.getvalue()
        page = query.where(tuple_(StoredEvent.at, StoredEvent.id) > (rows[-1].at, rows[-1].id))


def _harmless(value: object) -> object:
    return _FORMULA.sub(r"\1'\2", value) if isinstance(value, str) else value
