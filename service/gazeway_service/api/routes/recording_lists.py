"""Finding recordings: the fleet's, a driver's or a vehicle's."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Query
from pydantic import StringConstraints
from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from gazeway_service.api.access import Caller, ReaderOrPublisher
from gazeway_service.api.inputs import AnyOf, FileName, GroupFilter, Id, Name, PathId
from gazeway_service.api.paging import Page, Paged, Pager, any_of
from gazeway_service.api.periods import Between
from gazeway_service.api.routes.recordings import view_of
from gazeway_service.schemas import Status
from gazeway_service.store import keys, reach, timelines, views
from gazeway_service.store.tables import Driver, Recording, Vehicle, unindexed

router = APIRouter(tags=["recordings"])
Checksum = Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")]


@dataclass(frozen=True)
class _Filters:
    between: Between
    status: AnyOf[Status] = None
    sha256: AnyOf[Checksum] = None
    file_name: AnyOf[FileName] = None
    reference: AnyOf[Name] = None
    search: Annotated[Name | None, Query(description="Part of a file's name or a reference")] = None

    def conditions(self, session: Session, fleet_id: str) -> list[ColumnElement[bool]]:
        rows = Recording
        # Most are `done`, so only the other statuses are worth their index.
        status = unindexed(rows.status) if "done" in (self.status or ()) else rows.status
        found = any_of({status: self.status, rows.sha256: self.sha256})
        found += any_of({rows.file_name: self.file_name, rows.reference: self.reference})
        if self.search:
            names = rows.file_name, rows.reference
            found.append(or_(*(name.icontains(self.search, autoescape=True) for name in names)))
        start, end = self.between.seconds(session, fleet_id)
        if start is not None:  # one whose length is not yet known ends where it starts
            found.append(or_(rows.ended_at > start, rows.started_at == start))
            found.append(rows.started_at > start - timelines.LONGEST)
        return found if end is None else [*found, rows.started_at < end]


Filters = Annotated[_Filters, Depends()]


@router.get("/recordings")
def list_fleet_recordings(
    caller: ReaderOrPublisher,
    pager: Paged,
    filters: Filters,
    driver_id: AnyOf[Id] = None,
    vehicle_id: AnyOf[Id] = None,
    group: GroupFilter = None,
    order: Literal["started", "received"] = "started",
) -> Page[views.Recording]:
    """Newest first. `from` and `to` find those that overlap that period."""
    _check_scope(caller, filters)
    which = any_of({Recording.vehicle_id: vehicle_id})
    which.append(
        timelines.driven_by(caller.fleet_id, driver_id)
        if driver_id
        else timelines.drives(caller.fleet_id)
    )
    by = Recording.started_at if order == "started" else Recording.created_at
    with caller.read() as session:
        if group:
            which.append(caller.in_groups(session, group, Recording))
        return _page(session, caller, pager, filters, by, *which)


@router.get("/drivers/{driver_id}/recordings")
def list_recordings(
    driver_id: PathId, caller: ReaderOrPublisher, pager: Paged, filters: Filters
) -> Page[views.Recording]:
    """Those that they drove any of, newest first. `sha256` finds the uploads of one file."""
    with caller.read() as session:
        _check_owner(session, caller, filters, Driver, driver_id)
        theirs = timelines.driven_by(caller.fleet_id, [driver_id])
        return _page(session, caller, pager, filters, Recording.started_at, theirs)


@router.get("/vehicles/{vehicle_id}/recordings")
def list_vehicle_recordings(
    vehicle_id: PathId, caller: ReaderOrPublisher, pager: Paged, filters: Filters
) -> Page[views.Recording]:
    """Newest first, by their ends. `sha256` finds the uploads of one file."""
    with caller.read() as session:
        _check_owner(session, caller, filters, Vehicle, vehicle_id)
        its = timelines.drives(caller.fleet_id), Recording.vehicle_id == vehicle_id
        return _page(session, caller, pager, filters, Recording.ended_at, *its)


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
    filters: _Filters,
    by: InstrumentedAttribute[float],
    *which: ColumnElement[bool],
) -> Page[views.Recording]:
    """`which` holds it to the fleet."""
    query = select(Recording).where(*which, reach.visible(caller.key, Recording))
    query = query.where(*filters.conditions(session, caller.fleet_id))
    return pager.query(
        session,
        query,
        (by, Recording.id),
        lambda row: view_of(session, caller, row),
        newest_first=True,
    )
