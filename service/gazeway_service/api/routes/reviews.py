"""Verdicts on events, and their history."""

from collections.abc import Callable
from typing import Annotated, Self

from fastapi import APIRouter, Header, HTTPException, Response
from pydantic import Field, model_validator
from sqlalchemy.orm import Session

from gazeway_models.attention.detection import Detection, Severity
from gazeway_models.attention.events import EventType
from gazeway_models.errors import InputError
from gazeway_service.api.access import Caller, Reader, Reviewer
from gazeway_service.api.inputs import Input, Note, PathId
from gazeway_service.api.paging import Page, Paged
from gazeway_service.api.routes.events import tagged
from gazeway_service.fleet import reviews
from gazeway_service.store import views
from gazeway_service.store.events import history
from gazeway_service.store.tables import Recording, StoredEvent

router = APIRouter(tags=["events"])
IfMatch = Annotated[
    str | None, Header(description="The event's ETag. If it has changed since, the answer is 412")
]


SEEN = "A reviewer saw this."


class Verdict(Input):
    status: views.ReviewStatus
    reason: views.DismissalReason | None = None
    """Of a dismissal: it did not happen, is excused, was not this driver, or cannot be told."""
    type: EventType | None = None
    """What it really was, if it is confirmed as another kind."""
    note: Note | None = None
    """For managers. The driver never sees it."""
    answer: Note | None = None
    """To the driver, who reads it by their link."""
    statement: Note | None = None
    """The driver's own words."""

    @model_validator(mode="after")
    def _fitting(self) -> Self:
        if self.reason and self.status != "dismissed":
            raise ValueError("only a dismissal has a `reason`")
        if self.type and self.status != "confirmed":
            raise ValueError("only a confirmation can correct the `type`")
        return self


class MissedEvent(Input):
    type: EventType
    start: float = Field(ge=0)
    end: float
    severity: Severity = "medium"
    note: Note | None = None


@router.post("/recordings/{recording_id}/events", status_code=201)
def add_event(
    recording_id: PathId, missed: MissedEvent, caller: Reviewer, response: Response
) -> views.Event:
    """Add one that was missed. It is confirmed and counts. To take it back, dismiss it."""
    with caller.write() as session:
        row = caller.find(session, Recording, recording_id)
        end = min(missed.end, row.duration or 0)
        if missed.start >= end:
            raise InputError(
                f"`start` must lie before `end`, within the recording's {row.duration or 0:g} s."
            )
        found = Detection(
            missed.type, None, missed.start, end, missed.severity, end - missed.start, None, SEEN
        )
        event = reviews.add_missed(session, row, found, caller.key.name, missed.note)
        caller.audit(session, "added_event", event.id)
    response.headers["Location"] = f"/events/{event.id}"
    return tagged(event, response)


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
