"""Finding recordings: the fleet's, a driver's or a vehicle's."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal, get_args

from fastapi import APIRouter, Depends, HTTPException, Query
from pydantic import StringConstraints
from sqlalchemy import Select, SQLColumnExpression, or_, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from gazeway_models.alarms import AlarmType, AlarmVerdict
from gazeway_service.api.access import Caller, ReaderOrPublisher
from gazeway_service.api.inputs import AnyOf, FileName, GroupFilter, Id, Name, PathId
from gazeway_service.api.paging import Page, Paged, Pager, any_of
from gazeway_service.api.periods import Between
from gazeway_service.api.routes.recordings import view_of
from gazeway_service.schemas import Status
from gazeway_service.store import keys, reach, timelines, views
from gazeway_service.store.tables import LISTED, Driver, Recording, Results, Vehicle, unindexed
from gazeway_service.store.tables.timeline import STATUS_OF
from gazeway_service.store.unsettled import is_unsettled

router = APIRouter(tags=["recordings"])
Checksum = Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")]


@dataclass(frozen=True)
class _Filters:
    between: Between
    status: AnyOf[Status] = None
    sha256: AnyOf[Checksum] = None
    file_name: AnyOf[FileName] = None
    reference: AnyOf[Name] = None
    alarm: AnyOf[AlarmType] = None
    alarm_verdict: AnyOf[AlarmVerdict] = None
    dated: Annotated[bool | None, Query(description="False for those with no sure time")] = None
    withheld: Annotated[bool, Query(description="Only those with time that is held back")] = False
    unsettled: Annotated[
        bool, Query(description="Only those to check: in doubt, undated, withheld or clashing")
    ] = False
    search: Annotated[Name | None, Query(description="Part of a file's name or a reference")] = None

    def query(
        self,
        session: Session,
        caller: Caller,
        drivers: Sequence[str] | None = None,
        vehicles: Sequence[str] | None = None,
    ) -> Select[Recording]:
        """Only the filter that is likely to find the fewest is left with its index."""
        rows, fleet_id = Recording, caller.fleet_id
        names = {rows.file_name: self.file_name, rows.reference: self.reference}
        exact = any_of({rows.sha256: self.sha256, **names})
        by_vehicle = bool(vehicles) and not (exact or drivers)
        narrow = bool(exact or drivers or vehicles)
        states = [state for state, status in STATUS_OF.items() if status in (self.status or ())]
        by_status = not narrow and "done" not in (self.status or ["done"])
        found = any_of({_column(rows.vehicle_id, by_vehicle): vehicles}) + exact
        found += any_of({_column(rows.state, by_status): states})
        found.append(_column(rows.fleet_id, bool(exact) or not (drivers or by_status)) == fleet_id)
        found += [] if self.dated is None else [rows.dated == self.dated]
        found += [rows.withheld_at.is_not(None)] * self.withheld
        found += [is_unsettled()] if self.unsettled else []
        if self.alarm or self.alarm_verdict:
            found.append(rows.alarm.in_(self.alarm or get_args(AlarmType)))
        if self.alarm_verdict:
            found.append(rows.results.has(Results.alarm_verdict.in_(self.alarm_verdict)))
        if drivers:
            found.append(timelines.driven_by(fleet_id, drivers))
        if self.search:
            found.append(or_(*(name.icontains(self.search, autoescape=True) for name in names)))
        start, end = self.between.seconds(session, fleet_id)
        if start is not None:  # one whose length is not yet known ends where it starts
            found += [rows.ended_at >= start, or_(rows.ended_at > start, rows.started_at == start)]
        if end is not None:
            found += [rows.ended_at < end + timelines.LONGEST, rows.started_at < end]
        query = select(rows).where(*found, reach.visible(caller.key, rows))
        query = query.where(rows.source != "calibration")
        return query if narrow or by_status or self.unsettled else query.where(LISTED)


def _column(column: InstrumentedAttribute[Any], indexed: bool) -> SQLColumnExpression[Any]:
    return column if indexed else unindexed(column)


Filters = Annotated[_Filters, Depends()]


@router.get("/recordings")
def list_fleet_recordings(
    caller: ReaderOrPublisher,
    pager: Paged,
    filters: Filters,
    driver_id: AnyOf[Id] = None,
    vehicle_id: AnyOf[Id] = None,
    group: GroupFilter = None,
    order: Literal["ended", "received"] = "ended",
) -> Page[views.Recording]:
    """Newest first. `from` and `to` find those that overlap that period."""
    _check_scope(caller, filters)
    by = Recording.ended_at if order == "ended" else Recording.created_at
    with caller.read() as session:
        query = filters.query(session, caller, driver_id, vehicle_id)
        if group:
            query = query.where(caller.in_groups(session, group, Recording))
        return _page(session, caller, pager, query, by)


@router.get("/drivers/{driver_id}/recordings")
def list_recordings(
    driver_id: PathId, caller: ReaderOrPublisher, pager: Paged, filters: Filters
) -> Page[views.Recording]:
    """Those that they drove any of, newest first. `sha256` finds the uploads of one file."""
    with caller.read() as session:
        _check_owner(session, caller, filters, Driver, driver_id)
        query = filters.query(session, caller, drivers=[driver_id])
        return _page(session, caller, pager, query, Recording.started_at)


@router.get("/vehicles/{vehicle_id}/recordings")
def list_vehicle_recordings(
    vehicle_id: PathId, caller: ReaderOrPublisher, pager: Paged, filters: Filters
) -> Page[views.Recording]:
    """Newest first, by their ends. `sha256` finds the uploads of one file."""
    with caller.read() as session:
        _check_owner(session, caller, filters, Vehicle, vehicle_id)
        query = filters.query(session, caller, vehicles=[vehicle_id])
        return _page(session, caller, pager, query, Recording.ended_at)


def _check_scope(caller: Caller, filters: _Filters) -> None:
    if not (filters.sha256 or keys.allows(caller.key, "read")):
        raise HTTPException(403, "Without the scope `read`, a key can only look up a `sha256`.")


def _check_owner(
    session: Session, caller: Caller, filters: _Filters, table: type[Driver | Vehicle], name: str
) -> None:
    """A key may send for a driver whom it cannot see, and must still find what it sent."""
    _check_scope(caller, filters)
    if not filters.sha256 or (keys.allows(caller.key, "read") and not caller.held):
        caller.find(session, table, name)


def _page(
    session: Session,
    caller: Caller,
    pager: Pager,
    query: Select[Recording],
    by: InstrumentedAttribute[float],
) -> Page[views.Recording]:
    show = partial(view_of, session, caller)
    return pager.query(session, query, (by, Recording.id), show, newest_first=True)
