"""Drivers: their scores, their ranking and their erasure."""

from datetime import datetime, timedelta
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Query
from pydantic import ConfigDict, Field
from sqlalchemy import func, select
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_models.errors import InputError
from gazeway_service.api import waiting
from gazeway_service.api.access import Admin, Reader
from gazeway_service.api.inputs import From, Input, Moment, Name, PathId, Wait
from gazeway_service.api.paging import Page, Paged
from gazeway_service.api.routes.live import Live, present_states
from gazeway_service.live.messages import State
from gazeway_service.shapes import Figures, Shape, wall_time
from gazeway_service.store import fleets, ledger, profiles, recordings, standings, tables
from gazeway_service.store.tables import Recording

router = APIRouter(tags=["drivers"])
MAX_BUCKETS = 1000


class Driver(Shape):
    """Over the 7 days that end with the driver's newest recording."""

    id: str
    name: str | None
    synthetic: bool
    """Part of the demo fleet."""
    rank: int | None
    """1 is the most distracted, and ties share a rank. Null for a driver with `flags`."""
    ranked_score: int | None = None
    """Without provisional and triggered recordings."""
    score: int | None = None
    previous_score: int | None = None
    """Over the 7 days before."""
    coverage: float | None = None
    observed_seconds: float = 0
    flags: list[Literal["little_observed", "low_coverage"]] = ["little_observed"]
    last_seen: datetime | None = None


class DriverDetails(Input):
    name: Name | None = None


class Factor(Shape):
    name: str
    points: int


class Scored(Shape):
    model_config = ConfigDict(validate_by_name=True)

    start: datetime = Field(validation_alias="from", serialization_alias="from")
    to: datetime
    score: int | None
    """0 attentive to 100. Null if the driver was never seen."""
    observed_seconds: float
    coverage: float | None
    factors: list[Factor]
    """They add up to the score."""
    events: dict[str, int]


class Distraction(Scored):
    driver_id: str
    provisional_seconds: float
    """The part of `observed_seconds` from before the road centre was known."""
    now: State | None = None
    """Null unless a stream is live."""


@router.get("/drivers")
def list_drivers(
    caller: Reader,
    pager: Paged,
    search: Annotated[Name | None, Query(description="Part of an id or a name")] = None,
) -> Page[Driver]:
    """The ranked drivers, most distracted first, and then the flagged ones."""
    query = select(tables.Driver).filter_by(fleet_id=caller.fleet_id)
    if search:
        query = query.where(tables.Driver.search_text.contains(search.casefold(), autoescape=True))
    with caller.read() as session:
        ranks = _ranks(session, caller.fleet_id)
        order = tables.Driver.sort_key, tables.Driver.id
        return pager.query(session, query, order, lambda row: _driver(row, ranks))


@router.get("/drivers/{driver_id}")
def get_driver(driver_id: PathId, caller: Reader) -> Driver:
    with caller.read() as session:
        row = caller.find(session, tables.Driver, driver_id)
        return _driver(row, _ranks(session, caller.fleet_id))


@router.put("/drivers/{driver_id}")
def put_driver(driver_id: PathId, details: DriverDetails, caller: Admin) -> Driver:
    with caller.write() as session:
        fleets.name_driver(row := fleets.driver(session, caller.fleet_id, driver_id), details.name)
        return _driver(row, _ranks(session, caller.fleet_id))


@router.delete("/drivers/{driver_id}", status_code=204)
async def erase_driver(driver_id: PathId, caller: Admin, wait: Wait = 10) -> None:
    """Delete the driver with all their recordings, events, evidence and profiles."""

    def erase() -> None:
        with caller.write() as session:
            row = caller.find(session, tables.Driver, driver_id)
            profiles.remove_all(session, row)
            theirs = Recording.fleet_id == row.fleet_id, Recording.driver_id == row.id
            tickets = ledger.tickets_of(session, *theirs)
            recordings.erase_driver(session, row)
            caller.audit(session, "erased_driver", driver_id)
        caller.gateway.finish_erasing(tickets)

    await run_in_threadpool(erase)
    await waiting.settled(caller, wait, driver_id)


@router.get("/drivers/{driver_id}/distraction")
async def get_distraction(
    driver_id: PathId, caller: Reader, hub: Live, start: From = None, to: Moment | None = None
) -> Distraction:
    """By default over the 7 days that end with the driver's newest recording."""

    def load() -> Distraction:
        with caller.read() as session:
            row = caller.find(session, tables.Driver, driver_id)
            period = _period(session, row, start, to)
            total = standings.total(session, row, *period)
        scored, provisional = _scored(total, *period), round(total.provisional, 1)
        return Distraction(driver_id=driver_id, provisional_seconds=provisional, **dict(scored))

    distraction = await run_in_threadpool(load)
    [distraction.now] = await present_states(hub, caller.fleet_id, [driver_id])
    return distraction


@router.get("/drivers/{driver_id}/figures")
def get_driver_figures(
    driver_id: PathId, caller: Reader, start: From = None, to: Moment | None = None
) -> Figures:
    with caller.read() as session:
        row = caller.find(session, tables.Driver, driver_id)
        [period] = standings.in_parts(session, row, list(_period(session, row, start, to)))
    return Figures.of(period.tally)


class Bucket(Scored):
    figures: Figures


@router.get("/drivers/{driver_id}/series")
def get_series(
    driver_id: PathId,
    caller: Reader,
    by: Literal["hour", "day"] = "day",
    tz: Annotated[str, Query(pattern=r"^[\w+/-]{1,64}$", description="Whose days")] = "UTC",
    start: From = None,
    to: Moment | None = None,
) -> Page[Bucket]:
    """The score and figures of each hour or day. One with no driving has a null score."""
    with caller.read() as session:
        row = caller.find(session, tables.Driver, driver_id)
        edges = _edges(*_period(session, row, start, to), by, tz)
        periods = standings.in_parts(session, row, edges)
    items = [
        Bucket(figures=Figures.of(period.tally), **dict(_scored(period, a, b)))
        for period, a, b in zip(periods, edges, edges[1:], strict=False)
    ]
    return Page(items=items, next=None)


def _ranks(session: Session, fleet_id: str) -> dict[float, int]:
    key = tables.Driver.sort_key
    counts = select(key, func.count()).where(tables.Driver.fleet_id == fleet_id)
    counts = counts.where(key <= -standings.RANKED_FIRST).group_by(key).order_by(key)
    ranks, ahead = {}, 0
    for sort_key, count in session.execute(counts):
        ranks[sort_key], ahead = ahead + 1, ahead + count
    return ranks


def _driver(row: tables.Driver, ranks: dict[float, int]) -> Driver:
    return Driver(
        id=row.id,
        name=row.name,
        synthetic=row.synthetic,
        rank=ranks.get(row.sort_key),
        **row.standing,
    )


def _period(
    session: Session, driver: tables.Driver, start: datetime | None, to: datetime | None
) -> tuple[float, float]:
    end = to.timestamp() if to else standings.last_seen(session, driver) or driver.created_at
    if start is None:
        return max(0, end - standings.WEEK), end
    if to and start > to:
        raise InputError("`from` must not come after `to`.")
    return start.timestamp(), max(start.timestamp(), end)


def _scored(period: standings.Period, start: float, end: float) -> Scored:
    score = period.score
    return Scored(
        start=wall_time(start),
        to=wall_time(end),
        score=score.value,
        observed_seconds=round(period.tally.observed, 1),
        coverage=period.tally.coverage,
        factors=[Factor(name=name, points=points) for name, points in score.factors.items()],
        events=period.events,
    )


def _edges(start: float, end: float, by: str, tz: str) -> list[float]:
    try:
        zone = ZoneInfo(tz)
    except (KeyError, ValueError, OSError) as error:
        raise InputError("`tz` must be a time zone such as Europe/Berlin.") from error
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
