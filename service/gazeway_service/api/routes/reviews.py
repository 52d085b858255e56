"""Verdicts on events, and their history."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException, Response
from sqlalchemy.orm import Session

from gazeway_service.api.access import Caller, Reader, Reviewer
from gazeway_service.api.inputs import Input, Note, PathId
from gazeway_service.api.paging import Page, Paged
from gazeway_service.api.routes.events import tagged
from gazeway_service.fleet import reviews
from gazeway_service.store import views
from gazeway_service.store.events import history
from gazeway_service.store.tables import StoredEvent

router = APIRouter(tags=["events"])
IfMatch = Annotated[
    str | None, Header(description="The event's ETag. If it has changed since, the answer is 412")
]


class Verdict(Input):
    status: views.ReviewStatus
    note: Note | None = None
    """For managers. The driver never sees it."""
    answer: Note | None = None
    """To the driver, who reads it by their link."""
    statement: Note | None = None
    """The driver's own words."""


@router.get("/events/{event_id}/reviews")
def list_reviews(event_id: PathId, caller: Reader, pager: Paged) -> Page[views.PastReview]:
    """Every verdict, oldest first, with those that were undone."""
    with caller.read() as session:
        past = history(session, caller.find(session, StoredEvent, event_id))
    return pager.listed([views.PastReview.of(row) for row in past])


@router.put("/events/{event_id}/review")
def review_event(
    event_id: PathId,
    verdict: Verdict,
    caller: Reviewer,
    response: Response,
    if_match: IfMatch = None,
) -> views.Event:
    """A dismissed event leaves the score. A disputed one stays in it, and keeps its evidence."""

    def judge(session: Session, event: StoredEvent) -> None:
        reviews.add(session, event, caller.key.name, **dict(verdict))
        caller.audit(session, f"reviewed_{verdict.status}", event_id)

    return tagged(_change(caller, event_id, if_match, judge), response)


@router.delete("/events/{event_id}/review")
def undo_review(
    event_id: PathId, caller: Reviewer, response: Response, if_match: IfMatch = None
) -> views.Event:
    """Undoes all of its verdicts, so that it waits for review again. The history keeps them."""
    return tagged(_undo(caller, event_id, None, if_match), response)


@router.delete("/events/{event_id}/reviews/{review_id}")
def undo_verdict(
    event_id: PathId,
    review_id: PathId,
    caller: Reviewer,
    response: Response,
    if_match: IfMatch = None,
) -> views.Event:
    """Undoes one verdict. The last of the others is then in force."""
    return tagged(_undo(caller, event_id, review_id, if_match), response)


def _undo(caller: Caller, event_id: str, review_id: str | None, tags: str | None) -> StoredEvent:
    def undo(session: Session, event: StoredEvent) -> None:
        reviews.undo(session, event, caller.key.name, review_id)
        caller.audit(session, "undid_review", event_id, review_id=review_id)

    return _change(caller, event_id, tags, undo)


def _change(
    caller: Caller, event_id: str, tags: str | None, apply: Callable[[Session, StoredEvent], None]
) -> StoredEvent:
    with caller.write() as session:
        event = caller.find(session, StoredEvent, event_id)
        # A proxy that compresses answers makes their tags weak.
        known = {tag.strip().removeprefix("W/").strip('"') for tag in (tags or "").split(",")}
        if tags is not None and event.position and known.isdisjoint(("*", str(event.position))):
            verdict = f" It is now {event.review} by {event.reviewed_by}." if event.review else ""
            raise HTTPException(412, f"The event has changed since you read it.{verdict}")
        apply(session, event)
        return event
