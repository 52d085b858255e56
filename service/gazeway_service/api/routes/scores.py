"""Scores and glance figures over a period, of a driver or of a vehicle."""

from datetime import datetime, timedelta
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_models.errors import InputError
from gazeway_service.api.access import Reader
from gazeway_service.api.inputs import From, Moment, PathId, TimeZone, zone_named
from gazeway_service.api.paging import Page, Paged, cursor_at
from gazeway_service.api.routes.live import Live, present_state
from gazeway_service.fleet import standings
from gazeway_service.fleet.distraction import Scored
from gazeway_service.fleet.standings import Subject
from gazeway_service.ingest.live.bus import driver_channel, vehicle_channel
from gazeway_service.ingest.live.messages import State
from gazeway_service.schemas import Figures
from gazeway_service.store.tables import FOREVER, NOBODY, Driver, Vehicle

router = APIRouter(tags=["scores"])
MAX_BUCKETS = 1000


class Distraction(Scored):
    driver_id: str
    now: State | None = None
    """Null unless a stream is live."""


class VehicleDistraction(Scored):
    vehicle_id: str
    unassigned_seconds: float
    """The part of `observed_seconds` that counts against no driver."""
    now: State | None = None
    """Null unless a stream is live."""


class Bucket(Scored):
    figures: Figures


@router.get("/drivers/{driver_id}/distraction")
async def get_distraction(
    driver_id: PathId, caller: Reader, hub: Live, start: From = None, to: Moment | None = None
) -> Distraction:
    """By default over the 7 days that end with the driver's newest recording."""

    def load() -> Distraction:
        with caller.read() as session:
            subject, first, last = _scope(
                session, caller.find(session, Driver, driver_id), start, to
            )
            totals = standings.total(session, subject, first, last)
        return Distraction.of(totals, first, last, driver_id=driver_id)

    distraction = await run_in_threadpool(load)
    distraction.now = await present_state(hub, driver_channel(caller.fleet_id, driver_id))
    return distraction


@router.get("/vehicles/{vehicle_id}/distraction")
async def get_vehicle_distraction(
    vehicle_id: PathId, caller: Reader, hub: Live, start: From = None, to: Moment | None = None
) -> VehicleDistraction:
    """As a driver's, whoever drove."""

    def load() -> VehicleDistraction:
        with caller.read() as session:
            subject, first, last = _scope(
                session, caller.find(session, Vehicle, vehicle_id), start, to
            )
            totals = standings.total(session, subject, first, last)
        more = {"vehicle_id": vehicle_id, "unassigned_seconds": round(totals.unassigned, 1)}
        return VehicleDistraction.of(totals, first, last, **more)

    distraction = await run_in_threadpool(load)
    distraction.now = await present_state(hub, vehicle_channel(caller.fleet_id, vehicle_id))
    return distraction


@router.get("/vehicles/{vehicle_id}/unassigned")
def list_unassigned(
    vehicle_id: PathId, caller: Reader, pager: Paged, start: From = None, to: Moment | None = None
) -> Page[Scored]:
    """The recorded periods that nobody is assigned to, oldest first, from all of its history.

    `GET /events?unassigned=true` lists their events.
    """
    subject = Subject(caller.fleet_id, NOBODY, vehicle_id)
    first = pager.after[0] if pager.after else start.timestamp() if start else 0.0
    with caller.read() as session:
        caller.find(session, Vehicle, vehicle_id)
        return pager.page(
            standings.stretches(session, subject, first, to.timestamp() if to else FOREVER),
            lambda period: cursor_at(period[1]),
            lambda period: Scored.of(standings.total(session, subject, *period), *period),
        )


@router.get("/drivers/{driver_id}/figures")
def get_driver_figures(
    driver_id: PathId, caller: Reader, start: From = None, to: Moment | None = None
) -> Figures:
    with caller.read() as session:
        subject, *period = _scope(session, caller.find(session, Driver, driver_id), start, to)
        [totals] = standings.in_parts(session, subject, period)
    return Figures.of(totals.tally)


@router.get("/drivers/{driver_id}/series")
def get_series(
    driver_id: PathId,
    caller: Reader,
    by: Literal["hour", "day"] = "day",
    tz: Annotated[TimeZone, Query(description="Whose days")] = "UTC",
    start: From = None,
    to: Moment | None = None,
) -> Page[Bucket]:
    """The score and figures of each hour or day. One with no driving has a null score."""
    with caller.read() as session:
        subject, first, last = _scope(session, caller.find(session, Driver, driver_id), start, to)
        parts = standings.in_parts(session, subject, edges := _edges(first, last, by, tz))
    items = [
        Bucket.of(totals, a, b, figures=Figures.of(totals.tally))
        for totals, a, b in zip(parts, edges, edges[1:], strict=False)
    ]
    return Page(items=items, next=None)


def _scope(
    session: Session, row: Driver | Vehicle, start: datetime | None, to: datetime | None
) -> tuple[Subject, float, float]:
    subject = Subject(
        row.fleet_id, *((row.id, None) if isinstance(row, Driver) else (None, row.id))
    )
    end = to.timestamp() if to else standings.last_seen(session, subject) or row.created_at
    if start is None:
        return subject, max(0, end - standings.WEEK), end
    if to and start > to:
        raise InputError("`from` must not come after `to`.")
    return subject, start.timestamp(), max(start.timestamp(), end)


def _edges(start: float, end: float, by: str, tz: str) -> list[float]:
    zone = zone_named(tz, "tz")
    edge = datetime.fromtimestamp(start, zone).replace(minute=0, second=0, microsecond=0)
    edges = [start]
    while edges[-1] < end:
        if by == "day":  # by the wall clock, where a day can have 23 or 25 hours
            edge = edge.replace(hour=0) + timedelta(days=1)
        else:
            edge = datetime.fromtimestamp(edge.timestamp() + 3600, zone)
        edges.append(min(end, edge.timestamp()))
        if len(edges) > MAX_BUCKETS + 1:
            raise InputError(f"A series can have {MAX_BUCKETS} {by}s at most.")
    return edges
