"""Drivers: their ranking, their names and groups, and their erasure."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from sqlalchemy import Select, func
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_service.api import waits
from gazeway_service.api.access import Admin, Caller, Reader
from gazeway_service.api.inputs import GroupFilter, Groups, Input, Name, PathId, Wait
from gazeway_service.api.paging import Page, Paged
from gazeway_service.fleet import erasure, standings
from gazeway_service.schemas import Schema, ScoreInterval
from gazeway_service.store import fleets, reach, tables
from gazeway_service.store.tables import Recording

router = APIRouter(tags=["drivers"])


class Driver(Schema):
    """Over the 7 days that end with the driver's newest recording."""

    id: str
    name: str | None
    groups: list[str] = []
    synthetic: bool
    """Part of the demo fleet."""
    rank: int | None
    """By the low end of `score_interval`, 1 the most distracted. Null with `flags`."""
    ranked_score: int | None = None
    """The same as `score`, but null with `flags`."""
    score: int | None = None
    """As in the driver's `/distraction`."""
    score_interval: ScoreInterval = None
    previous_score: int | None = None
    """Over the 7 days before."""
    coverage: float | None = None
    observed_seconds: float = 0
    flags: list[Literal["little_observed", "low_coverage"]] = ["little_observed"]
    last_seen: datetime | None = None


class DriverDetails(Input):
    name: Name | None = None
    groups: Groups | None = None
    """In place of those so far. Sent alone, it leaves the name as it is."""


@router.get("/drivers")
def list_drivers(
    caller: Reader,
    pager: Paged,
    search: Annotated[Name | None, Query(description="Part of an id or a name")] = None,
    group: GroupFilter = None,
) -> Page[Driver]:
    """The ranked drivers, most distracted first, and then the flagged ones.

    With `group`, or a key that is held to groups, the ranks are among those drivers.
    """
    with caller.read() as session:
        ranked = query = caller.select(tables.Driver, session, group)
        if search:
            text = tables.Driver.search_text
            query = query.where(text.contains(search.casefold(), autoescape=True))
        ranks, order = _ranks(session, ranked), (tables.Driver.sort_key, tables.Driver.id)
        page = pager.query(session, query, order, lambda row: _driver(row, ranks))
        reach.add_groups(session, caller.fleet_id, "drivers", page.items)
        return page


@router.get("/drivers/{driver_id}")
def get_driver(driver_id: PathId, caller: Reader) -> Driver:
    with caller.read() as session:
        return _alone(session, caller, caller.find(session, tables.Driver, driver_id))


@router.put("/drivers/{driver_id}")
def put_driver(driver_id: PathId, details: DriverDetails, caller: Admin) -> Driver:
    with caller.write() as session:
        row = fleets.driver(session, caller.fleet_id, driver_id)
        if details.model_fields_set != {"groups"}:
            fleets.name_driver(row, details.name)
        if details.groups is not None:
            reach.set_groups(session, caller.fleet_id, "drivers", driver_id, details.groups)
        return _alone(session, caller, row)


@router.delete("/drivers/{driver_id}", status_code=204)
async def erase_driver(driver_id: PathId, caller: Admin, wait: Wait = 10) -> None:
    """Delete the driver with all their time, events, evidence, assignments and profiles."""

    def erase() -> set[str]:
        with caller.write() as session:
            row = caller.find(session, tables.Driver, driver_id)
            tickets, vehicles = erasure.erase_driver(session, row)
            caller.audit(session, "erased_driver", driver_id)
        caller.gateway.finish_erasing(tickets)
        return vehicles

    await waits.settled(caller, wait, Recording.vehicle_id.in_(await run_in_threadpool(erase)))


def _ranks(session: Session, drivers: Select[tables.Driver]) -> dict[float, int]:
    key = tables.Driver.sort_key
    counts = drivers.with_only_columns(key, func.count()).where(key <= -standings.RANKED_FIRST)
    ranks, ahead = {}, 0
    for sort_key, count in session.execute(counts.group_by(key).order_by(key)):
        ranks[sort_key], ahead = ahead + 1, ahead + count
    return ranks


def _alone(session: Session, caller: Caller, row: tables.Driver) -> Driver:
    driver = _driver(row, _ranks(session, caller.select(tables.Driver)))
    reach.add_groups(session, caller.fleet_id, "drivers", [driver])
    return driver


def _driver(row: tables.Driver, ranks: dict[float, int]) -> Driver:
    rank = ranks.get(row.sort_key)
    return Driver(id=row.id, name=row.name, synthetic=row.synthetic, rank=rank, **row.standing)
