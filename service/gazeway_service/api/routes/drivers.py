"""Drivers: their ranking, their names and groups, and their erasure."""

import math
import time
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import StreamingResponse
from pydantic import ConfigDict, Field
from sqlalchemy import Select, select
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_service.api import sheets, waits
from gazeway_service.api.access import Admin, Caller, Reader
from gazeway_service.api.inputs import (
    AnyOf,
    GroupFilter,
    Groups,
    Id,
    Input,
    Name,
    PathId,
    RetiredFilter,
    Wait,
)
from gazeway_service.api.paging import FinelyPaged, Page, Paged, any_of, cursor_at
from gazeway_service.api.periods import Between, Bounds
from gazeway_service.fleet import erasure, holdings, ranking
from gazeway_service.fleet.ranking import Line, Standing
from gazeway_service.schemas import Schema, wall_time
from gazeway_service.store import audit, fleets, reach, tables
from gazeway_service.store.tables import Recording
from gazeway_service.store.timelines import Period

router = APIRouter(tags=["drivers"])
HIGHLIGHTS = 5
_CSV_COLUMNS = (
    *("rank", "driver_id", "driver_name", "groups", "from", "to", "score", "score_low"),
    *("score_high", "previous_score", "observed_seconds", "coverage", "flags", "last_seen"),
    "unknown_motion",
    *("retired", "events_url"),
)


class _InPeriod(Schema):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    start: datetime = Field(validation_alias="from", serialization_alias="from")
    to: datetime


class Driver(Standing, _InPeriod):
    id: str
    name: str | None
    groups: list[str] = []
    synthetic: bool
    """Part of the demo fleet."""
    retired: bool
    rank: int | None
    """By the low end of `score_interval`, 1 the most distracted. Null with `flags`."""


class Ranking(Page[Driver], _InPeriod):
    total: int
    """The drivers on all of its pages."""


class Highlights(Schema):
    first: list[Driver]
    """Of the ranking."""
    worsened: list[Driver]
    worsened_total: int


class DriverName(Schema):
    id: str
    name: str | None


class DriverDetails(Input):
    """What is left out stays as it is, but `{}` clears the name."""

    name: Name | None = None
    groups: Groups | None = None
    """In place of those so far."""
    retired: bool | None = None
    """Takes them out of the ranking until they drive again, and keeps their records."""


@dataclass(frozen=True)
class _Table:
    """Drivers who are ranked among each other."""

    fleet_id: str
    period: Period
    lines: dict[str, Line]
    ranks: dict[float, int]

    def views(self, session: Session, ids: Sequence[str]) -> list[Driver]:
        found = {name: self.lines[name] for name in ids}
        standings = ranking.standings(session, self.fleet_id, found, self.period)
        query = select(tables.Driver).filter_by(fleet_id=self.fleet_id)
        rows = {row.id: row for row in session.scalars(query.where(tables.Driver.id.in_(ids)))}
        period = {"start": wall_time(self.period[0]), "to": wall_time(self.period[1])}
        views = [
            Driver(
                id=row.id,
                name=row.name,
                synthetic=row.synthetic,
                retired=row.retired_at is not None,
                rank=self.ranks.get(found[row.id].key),
                **dict(standings[row.id]) | period,
            )
            for row in (rows[name] for name in ids if name in rows)
        ]
        reach.add_groups(session, self.fleet_id, "drivers", views)
        return views


@dataclass(frozen=True)
class _Wanted:
    between: Between
    search: Annotated[Name | None, Query(description="Part of an id or a name")] = None
    driver_id: AnyOf[Id] = None
    group: GroupFilter = None
    retired: RetiredFilter = None
    order: Annotated[
        Literal["rank", "worsened"],
        Query(description="`worsened`: the ranked who rose most since the period before"),
    ] = "rank"

    def rank(self, session: Session, caller: Caller) -> tuple[_Table, list[tuple[float, str]]]:
        """With those to show, in order."""
        drivers = caller.select(tables.Driver, session, self.group)
        drivers = drivers.where(fleets.retired_is(tables.Driver, self.retired))
        table = _rank(session, caller, drivers, _period(session, caller, self.between))
        chosen = any_of({tables.Driver.id: self.driver_id})
        if self.search:
            text = tables.Driver.search_text
            chosen.append(text.contains(self.search.casefold(), autoescape=True))
        ids = _ids(session, drivers.where(*chosen)) if chosen else table.lines
        keys = {name: table.lines[name].key for name in ids}
        if self.order == "worsened":
            found = {name: table.lines[name] for name in ids}
            keys = ranking.by_rise(session, caller.fleet_id, found, table.period)
        return table, sorted((key, name) for name, key in keys.items())


Wanted = Annotated[_Wanted, Depends()]


@router.get("/drivers")
def list_drivers(caller: Reader, pager: Paged, wanted: Wanted) -> Ranking:
    """The ranked drivers, most distracted first, and then the flagged ones.

    By default over the 7 days that end with the fleet's newest recording. With `group`, or a key
    that is held to groups, the ranks are among those drivers.
    """
    with caller.read() as session:
        table, order = wanted.rank(session, caller)
        rest = order[bisect_right(order, pager.after) :] if pager.after else order
        page = pager.page(rest, lambda place: cursor_at(*place), lambda place: place[1])
        items = table.views(session, page.items)
    start, to = map(wall_time, table.period)
    return Ranking(items=items, next=page.next, total=len(order), start=start, to=to)


@router.get("/drivers.csv", **sheets.SHEET)
def export_ranking(caller: Reader, wanted: Wanted, request: Request) -> StreamingResponse:
    with caller.read() as session:
        table, order = wanted.rank(session, caller)

    def show(driver: Driver) -> sheets.Line:
        period = {"from": driver.start.isoformat(), "to": driver.to.isoformat()}
        url = f"{request.base_url}events.csv?{urlencode({'driver_id': driver.id, **period})}"
        return sheets.interval(driver.model_dump()) | {"driver_id": driver.id, "events_url": url}

    def batches() -> Iterator[list[sheets.Line]]:
        for at in range(0, len(order), sheets.BATCH):
            with caller.read() as session:
                views = table.views(session, [name for _, name in order[at : at + sheets.BATCH]])
            yield [show(view) for view in views]

    return sheets.sheet(caller, "ranking", _CSV_COLUMNS, batches())


@router.get("/driver-highlights")
def get_highlights(caller: Reader, between: Between, group: GroupFilter = None) -> Highlights:
    """The first five of `/drivers` in both of its orders, for the work of one request."""
    with caller.read() as session:
        table, order = _Wanted(between, group=group).rank(session, caller)
        rises = ranking.by_rise(session, caller.fleet_id, table.lines, table.period)
        worst = sorted(rises, key=lambda name: (rises[name], name))
        return Highlights(
            first=table.views(session, [name for _, name in order[:HIGHLIGHTS]]),
            worsened=table.views(session, worst[:HIGHLIGHTS]),
            worsened_total=len(worst),
        )


@router.get("/driver-names")
def list_driver_names(
    caller: Reader, pager: FinelyPaged, driver_id: AnyOf[Id] = None
) -> Page[DriverName]:
    """Of those given, or of all, with the retired. It sums nothing, so it is quick."""
    rows = tables.Driver
    query = caller.select(rows).where(*any_of({rows.id: driver_id})).order_by(rows.id)
    with caller.read() as session:
        query = query.where(rows.id > pager.after[1]) if pager.after else query
        return pager.page(
            session.execute(query.with_only_columns(rows.id, rows.name)).all(),
            lambda row: cursor_at(0, row.id),
            lambda row: DriverName(id=row.id, name=row.name),
        )


@router.get("/drivers/{driver_id}")
def get_driver(driver_id: PathId, caller: Reader, between: Between) -> Driver:
    """Their line of the ranking."""
    with caller.read() as session:
        row = caller.find(session, tables.Driver, driver_id)
        period = _period(session, caller, between)
        lines, ranks = ranking.lines(session, caller.fleet_id, [driver_id], period), {}
        if not (lines[driver_id].flags or row.retired_at):
            others = caller.select(tables.Driver).filter_by(retired_at=None)
            ranks = _rank(session, caller, others, period).ranks
        return _Table(caller.fleet_id, period, lines, ranks).views(session, [driver_id])[0]


@router.put("/drivers/{driver_id}")
def put_driver(driver_id: PathId, details: DriverDetails, caller: Admin) -> Driver:
    with caller.write() as session:
        row = fleets.driver(session, caller.fleet_id, driver_id)
        before, name = reach.membership(session, "drivers", row), row.name
        if "name" in details.model_fields_set or not details.model_fields_set:
            fleets.name_driver(row, details.name)
        if details.groups is not None:
            reach.set_groups(session, caller.fleet_id, "drivers", driver_id, details.groups)
        if details.retired is not None:
            fleets.retire(row, details.retired)
        changes = audit.changes(before, reach.membership(session, "drivers", row))
        about = {"driver_id": driver_id, "renamed": row.name != name}
        caller.audit(session, "changed_driver", driver_id, **about | changes)
    return get_driver(driver_id, caller, Bounds(None, None))


@router.get("/drivers/{driver_id}/holdings")
def get_driver_holdings(driver_id: PathId, caller: Admin) -> holdings.Holdings:
    """What erasing them would take."""
    with caller.read() as session:
        return holdings.of_driver(session, caller.find(session, tables.Driver, driver_id))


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


def _period(session: Session, caller: Caller, between: Bounds) -> Period:
    """With no driving yet it ends with this hour, so that polls get the same answer."""
    newest = ranking.newest(session, caller.fleet_id) or 3600 * math.ceil(time.time() / 3600)
    return between.period(session, caller.fleet_id, newest)


def _ids(session: Session, drivers: Select[tables.Driver]) -> Sequence[str]:
    return session.scalars(drivers.with_only_columns(tables.Driver.id)).all()


def _rank(
    session: Session, caller: Caller, drivers: Select[tables.Driver], period: Period
) -> _Table:
    lines = ranking.lines(session, caller.fleet_id, _ids(session, drivers), period)
    return _Table(caller.fleet_id, period, lines, ranking.ranks(lines.values()))
