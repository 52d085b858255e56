"""A driver's link, and all that it opens: their own score, events and evidence."""

import time
from datetime import datetime
from typing import Annotated, Self

from fastapi import APIRouter, Request, Response
from pydantic import StringConstraints
from sqlalchemy.orm import Session

from gazeway_models.errors import ConflictError, InputError
from gazeway_service.api.access import Admin, Linked, LinkHolder
from gazeway_service.api.inputs import Input, Moment, Note, PathId
from gazeway_service.api.paging import Page, Paged
from gazeway_service.api.periods import Between
from gazeway_service.api.routes import events, scores
from gazeway_service.fleet import reviews
from gazeway_service.fleet.distraction import Scored
from gazeway_service.schemas import Schema, wall_time
from gazeway_service.store import fleets, keys, strips, tables, views
from gazeway_service.store.events import pictures_of
from gazeway_service.store.tables import Driver, StoredEvent

router = APIRouter(tags=["links"])
DAY = 86400
USUAL_DAYS, MAX_DAYS = 14, 90


class NewLink(Input):
    expires_at: Moment | None = None
    """By default in 14 days, and in 90 at most."""


class LinkInfo(Schema):
    id: str
    created_at: datetime
    expires_at: datetime

    @classmethod
    def of(cls, row: tables.Link, **more: str) -> Self:
        made, ends = wall_time(row.created_at), wall_time(row.expires_at)
        return cls(id=row.id, created_at=made, expires_at=ends, **more)


class LinkWithSecret(LinkInfo):
    token: str
    """Shown only now. It is the bearer token of the routes under `/own`."""
    url: str
    """The driver's page. The token follows a `#`, so no server or proxy logs it."""


class Holder(Schema):
    driver_id: str
    name: str | None
    time_zone: str
    expires_at: datetime


class OwnEvent(views.Event):
    reviews: list[views.PastReview]
    """Those from while it was theirs, oldest first."""


class Dispute(Input):
    statement: Annotated[Note, StringConstraints(strip_whitespace=True, min_length=1)]


@router.post("/drivers/{driver_id}/links", status_code=201)
def create_link(
    driver_id: PathId, request: Request, caller: Admin, wanted: NewLink | None = None
) -> LinkWithSecret:
    given = wanted.expires_at if wanted else None
    expires_at = given.timestamp() if given else time.time() + USUAL_DAYS * DAY
    if expires_at > time.time() + MAX_DAYS * DAY:
        raise InputError(f"A link can last {MAX_DAYS} days at most.")
    with caller.write() as session:
        row, token = keys.create_link(session, caller.find(session, Driver, driver_id), expires_at)
        details = {"link_id": row.id, "expires_at": wall_time(expires_at)}
        caller.audit(session, "created_link", driver_id, **details)
    return LinkWithSecret.of(row, token=token, url=f"{request.base_url}#/me/{token}")


@router.get("/drivers/{driver_id}/links")
def list_links(driver_id: PathId, caller: Admin, pager: Paged) -> Page[LinkInfo]:
    """Those that still work."""
    rows = tables.Link
    query = caller.select(rows).filter_by(driver_id=driver_id).where(rows.expires_at > time.time())
    with caller.read() as session:
        caller.find(session, Driver, driver_id)
        return pager.query(session, query, (rows.created_at, rows.id), LinkInfo.of)


@router.delete("/links/{link_id}", status_code=204)
def revoke_link(link_id: PathId, caller: Admin) -> None:
    with caller.write() as session:
        session.delete(row := caller.find(session, tables.Link, link_id))
        caller.audit(session, "revoked_link", row.driver_id, link_id=link_id)


@router.get("/own")
def get_holder(caller: Linked) -> Holder:
    """This and the routes under it take a driver's link as their bearer token, and no key."""
    with caller.read() as session:
        driver, options = _driver(session, caller), fleets.options_of(session, caller.fleet_id)
    ends = wall_time(caller.link.expires_at)
    return Holder(
        driver_id=driver.id, name=driver.name, time_zone=options.time_zone, expires_at=ends
    )


@router.get("/own/distraction")
def get_own_distraction(caller: Linked, between: Between) -> Scored:
    totals, period = scores.total(caller, Driver, caller.link.driver_id, between)
    return Scored.of(totals, *period)


@router.get("/own/series")
def get_own_series(caller: Linked, wanted: scores.Series) -> Page[scores.Bucket]:
    return wanted.of(caller, Driver, caller.link.driver_id)


@router.get("/own/events")
def list_own_events(caller: Linked, pager: Paged, between: Between) -> Page[OwnEvent]:
    """Newest first, without the tentative and the withdrawn."""
    order = StoredEvent.at, StoredEvent.id
    with caller.read() as session:
        query = caller.select(StoredEvent)
        query = query.where(*between.where(session, caller.fleet_id, StoredEvent.at))
        return pager.query(
            session, query, order, lambda row: _view(session, caller, row), newest_first=True
        )


@router.get("/own/events/{event_id}")
def get_own_event(event_id: PathId, caller: Linked) -> OwnEvent:
    with caller.read() as session:
        return _view(session, caller, caller.find(session, StoredEvent, event_id))


@router.get("/own/events/{event_id}/still", **events.media("still"))
def get_own_still(event_id: PathId, caller: Linked) -> Response:
    return events.evidence(caller, event_id, "still")


@router.get("/own/events/{event_id}/clip", **events.media("clip"))
def get_own_clip(event_id: PathId, caller: Linked) -> Response:
    return events.evidence(caller, event_id, "clip")


@router.get("/own/events/{event_id}/strip")
def get_own_strip(event_id: PathId, caller: Linked, response: Response) -> strips.Strip:
    return events.get_strip(event_id, caller, response)


@router.post("/own/events/{event_id}/dispute")
def dispute_event(event_id: PathId, dispute: Dispute, caller: Linked) -> OwnEvent:
    """Contest it. It is `disputed`, and keeps its evidence, until the next verdict."""
    with caller.write() as session:
        event = caller.find(session, StoredEvent, event_id)
        if event.review == "dismissed":
            raise ConflictError("This event was dismissed, and counts against nobody.")
        if event.review == "disputed" and event.review_statement:
            raise ConflictError("This event is disputed already, and waits for a verdict.")
        reviews.add(session, event, caller.key.name, status="disputed", **dict(dispute))
        caller.audit(session, "reviewed_disputed", event_id)
        return _view(session, caller, event)


def _driver(session: Session, caller: LinkHolder) -> Driver:
    return caller.find(session, Driver, caller.link.driver_id)


def _view(session: Session, caller: LinkHolder, row: StoredEvent) -> OwnEvent:
    kept = pictures_of(session, row)
    paths = {i.kind: f"/own/events/{row.id}/{i.kind}" for i in kept if caller.may_see(session, i)}
    event, history = reviews.as_shown_to_driver(session, row)
    strip = event.strip and strips.shown(session, row) and f"/own{event.strip}"
    return OwnEvent(**dict(event) | {"evidence": paths, "strip": strip}, reviews=history)
