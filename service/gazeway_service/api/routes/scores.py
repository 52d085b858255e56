"""Scores and glance figures over a period, of a driver or of a vehicle."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Depends, Query
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_models.errors import InputError
from gazeway_service.api.access import Caller, Reader
from gazeway_service.api.inputs import PathId, TimeZone, zone_named
from gazeway_service.api.paging import FinelyPaged, Page, Paged, cursor_at
from gazeway_service.api.periods import Between, Bounds
from gazeway_service.api.routes.live import Live, present_state
from gazeway_service.fleet.distraction import Scored
from gazeway_service.ingest.live.bus import driver_channel, vehicle_channel
from gazeway_service.ingest.live.messages import State
from gazeway_service.schemas import Figures
from gazeway_service.store import dating, fleets, standings
from gazeway_service.store.minutes import Subject
from gazeway_service.store.standings import WEEK, Totals
from gazeway_service.store.tables import FOREVER, NOBODY, Driver, Vehicle
from gazeway_service.store.timelines import Period

router = APIRouter(tags=["scores"])
MAX_BUCKETS = 1000

Kind = type[Driver] | type[Vehicle]
Step = Literal["hour", "day", "week", "month"]
_USUAL_LENGTH = {"hour": WEEK, "day": WEEK, "week": 12 * WEEK, "month": 52 * WEEK}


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


class Unassigned(Scored):
    undated_recordings: list[str]
    """Those in it with no sure time. No assignment reaches them: correct each one instead."""


class Bucket(Scored):
    figures: Figures | None = None
    """Null with `figures=false`."""


@dataclass(frozen=True)
class _Series:
    between: Between
    pager: FinelyPaged
    by: Step = "day"
    tz: Annotated[TimeZone | None, Query(description="Whose days; by default the fleet's")] = None
    figures: Annotated[bool, Query(description="Leaving them out is much quicker")] = True

    def of(self, caller: Caller, kind: Kind, name: str) -> Page[Bucket]:
        with caller.read() as session:
            usual = fleets.options_of(session, caller.fleet_id).zone
            zone = zone_named(self.tz, "tz") if self.tz else usual
            subject, newest = _subject(session, caller, kind, name)
            length = _USUAL_LENGTH[self.by]
            period = self.between.period(session, caller.fleet_id, newest, length, zone)
            parts = pairwise(_edges(*period, self.by, zone))
            return self.pager.listed([self._bucket(session, subject, part) for part in parts])

    def _bucket(self, session: Session, subject: Subject, part: Period) -> Bucket:
        glances = standings.glance_figures(session, subject, *part) if self.figures else None
        totals = standings.total(session, subject, *part)
        return Bucket.of(totals, *part, figures=glances and Figures.of(glances))


Series = Annotated[_Series, Depends()]


@router.get("/drivers/{driver_id}/distraction")
async def get_distraction(
    driver_id: PathId, caller: Reader, hub: Live, between: Between
) -> Distraction:
    """By default over the 7 days that end with the driver's newest recording."""
    totals, period = await run_in_threadpool(total, caller, Driver, driver_id, between)
    now = await present_state(hub, driver_channel(caller.fleet_id, driver_id))
    return Distraction.of(totals, *period, driver_id=driver_id, now=now)


@router.get("/vehicles/{vehicle_id}/distraction")
async def get_vehicle_distraction(
    vehicle_id: PathId, caller: Reader, hub: Live, between: Between
) -> VehicleDistraction:
    """As a driver's, whoever drove."""
    totals, period = await run_in_threadpool(total, caller, Vehicle, vehicle_id, between)
    now = await present_state(hub, vehicle_channel(caller.fleet_id, vehicle_id))
    unassigned = round(totals.unassigned, 1)
    return VehicleDistraction.of(
        totals, *period, vehicle_id=vehicle_id, unassigned_seconds=unassigned, now=now
    )


@router.get("/vehicles/{vehicle_id}/unassigned")
def list_unassigned(
    vehicle_id: PathId, caller: Reader, pager: Paged, between: Between
) -> Page[Unassigned]:
    """The recorded periods that nobody is assigned to, oldest first, from all of its history.

    `GET /events?unassigned=true` lists their events.
    """
    subject = Subject(caller.fleet_id, NOBODY, vehicle_id)
    with caller.read() as session:
        caller.find(session, Vehicle, vehicle_id)
        start, end = between.seconds(session, caller.fleet_id)
        first = pager.after[0] if pager.after else start or 0.0

        def view(period: Period) -> Unassigned:
            undated = dating.undated_in(session, caller.fleet_id, vehicle_id, *period)
            totals = standings.total(session, subject, *period)
            return Unassigned.of(totals, *period, undated_recordings=[row.id for row in undated])

        return pager.page(
            standings.stretches(session, subject, first, FOREVER if end is None else end),
            lambda period: cursor_at(period[1]),
            view,
        )


@router.get("/drivers/{driver_id}/figures")
def get_driver_figures(driver_id: PathId, caller: Reader, between: Between) -> Figures:
    with caller.read() as session:
        subject, newest = _subject(session, caller, Driver, driver_id)
        period = between.period(session, caller.fleet_id, newest)
        return Figures.of(standings.glance_figures(session, subject, *period))


@router.get("/drivers/{driver_id}/series")
def get_series(driver_id: PathId, caller: Reader, wanted: Series) -> Page[Bucket]:
    """The score and figures of each hour, day, week or month. With no driving, the score is null.

    Weeks begin on Monday. By default it covers 7 days, 12 weeks or a year.
    """
    return wanted.of(caller, Driver, driver_id)


@router.get("/vehicles/{vehicle_id}/series")
def get_vehicle_series(vehicle_id: PathId, caller: Reader, wanted: Series) -> Page[Bucket]:
    """As a driver's, whoever drove."""
    return wanted.of(caller, Vehicle, vehicle_id)


def total(caller: Caller, kind: Kind, name: str, between: Bounds) -> tuple[Totals, Period]:
    with caller.read() as session:
        subject, newest = _subject(session, caller, kind, name)
        period = between.period(session, caller.fleet_id, newest)
        return standings.total(session, subject, *period), period


def _subject(session: Session, caller: Caller, kind: Kind, name: str) -> tuple[Subject, float]:
    """With the end of its newest recording."""
    row: Driver | Vehicle = caller.find(session, kind, name)
    subject = Subject(caller.fleet_id, *((name, None) if kind is Driver else (None, name)))
    return subject, standings.newest(session, subject) or row.created_at


def _edges(start: float, end: float, by: Step, zone: ZoneInfo) -> list[float]:
    edge = datetime.fromtimestamp(start, zone).replace(minute=0, second=0, microsecond=0)
    edges = [start]
    while edges[-1] < end:
        edge = _after(edge, by)
        edges.append(min(end, edge.timestamp()))
        if len(edges) > MAX_BUCKETS + 1:
            raise InputError(f"A series can have {MAX_BUCKETS} {by}s at most.")
    return edges


def _after(edge: datetime, by: Step) -> datetime:
    if by == "hour":
        return datetime.fromtimestamp(edge.timestamp() + 3600, edge.tzinfo)
    day = edge.replace(hour=0)  # by the wall clock, where a day can have 23 or 25 hours
    if by == "month":
        return (day.replace(day=1) + timedelta(days=31)).replace(day=1)
    return day + timedelta(days=1 if by == "day" else 7 - day.weekday())
