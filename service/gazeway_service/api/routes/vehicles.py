"""Vehicles: which side the driver sits on, and how the camera is mounted."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_models.dating import GpsTime, TimeZoneName
from gazeway_models.observation import Seat
from gazeway_service.api import waits
from gazeway_service.api.access import Admin, Reader
from gazeway_service.api.inputs import (
    AnyCaseBackend,
    AnyCaseSeat,
    GroupFilter,
    Groups,
    Input,
    MoveClips,
    Name,
    PathId,
    RetiredFilter,
    Wait,
)
from gazeway_service.api.paging import Page, Paged
from gazeway_service.fleet import erasure, rezoning
from gazeway_service.schemas import Schema, wall_time
from gazeway_service.store import (
    audit,
    dating,
    fleets,
    lifecycle,
    profiles,
    reach,
    tables,
    timelines,
)
from gazeway_service.store.tables import NO_VEHICLE, Recording
from gazeway_workers.settings import Backend

router = APIRouter(tags=["vehicles"])

Mount = Literal["ahead", "steering_column", "rear_mirror", "dash_center", "a_pillar"]
# As a driver on the left sees them.
_MOUNTS = {
    "ahead": (0, 0),
    "steering_column": (0, -20),
    "rear_mirror": (29, 12),
    "dash_center": (30, -10),
    "a_pillar": (-25, 0),
}


_CLOCK = {"time_zone", "gps_time"}


class CameraPlace(Input):
    """Where the driver sees the camera, in degrees right of and above the road ahead."""

    yaw: float = Field(ge=-50, le=50)
    pitch: float = Field(ge=-35, le=35)


class Vehicle(Schema):
    id: str
    seat: Seat
    mirrored: bool
    backend: Backend
    camera: CameraPlace | None
    time_zone: str | None
    gps_time: GpsTime | None
    groups: list[str] = []
    retired: bool
    last_seen: datetime | None = None
    """The end of its newest recording."""


class ChangedVehicle(Vehicle):
    moved: rezoning.MovedIfAny = None


class VehicleChange(Input):
    """What is left out stays as it is."""

    seat: AnyCaseSeat | None = None
    mirrored: bool | None = None
    backend: AnyCaseBackend | None = None
    camera: CameraPlace | Mount | None = None
    time_zone: TimeZoneName | None = None
    """Of its camera's clock and its telematics. Null leaves it to the fleet's."""
    gps_time: GpsTime | None = None
    """`local` for a camera that writes local time as GPS time. Null leaves it to each clip."""
    groups: Groups | None = None
    """In place of those so far."""
    retired: bool | None = None
    """Takes it out of the list until it drives again, and keeps its records."""


@router.get("/vehicles")
def list_vehicles(
    caller: Reader,
    pager: Paged,
    search: Annotated[Name | None, Query(description="Part of an id")] = None,
    group: GroupFilter = None,
    retired: RetiredFilter = None,
) -> Page[Vehicle]:
    order = tables.Vehicle.created_at, tables.Vehicle.id
    with caller.read() as session:
        query = caller.select(tables.Vehicle, session, group)
        query = query.where(fleets.retired_is(tables.Vehicle, retired))
        if search:
            query = query.where(tables.Vehicle.id.icontains(search, autoescape=True))
        page = pager.query(session, query, order, _view)
        _complete(session, caller.fleet_id, page.items)
        return page


@router.get("/vehicles/{vehicle_id}")
def get_vehicle(vehicle_id: PathId, caller: Reader) -> Vehicle:
    with caller.read() as session:
        return _alone(session, caller.find(session, tables.Vehicle, vehicle_id))


@router.put("/vehicles/{vehicle_id}")
async def put_vehicle(
    vehicle_id: PathId,
    change: VehicleChange,
    caller: Admin,
    move_clips: MoveClips = True,
    wait: Wait = 10,
) -> ChangedVehicle:
    """A `time_zone` or `gps_time` moves its clips, and a `camera` rescores the provisional ones.

    The rest is for later recordings.
    """

    def apply() -> ChangedVehicle:
        with caller.write() as session:
            row = fleets.vehicle(session, caller.fleet_id, vehicle_id)
            before, clocks = _alone(session, row).model_dump(), _clocks(session, row, change)
            planned = rezoning.begin(session, caller.fleet_id, clocks, move_clips)
            _change(session, row, change)
            after = _alone(session, row).model_dump()
            caller.audit(session, "changed_vehicle", row.id, **audit.changes(before, after))
        return ChangedVehicle(**after, moved=rezoning.finish(caller.gateway.database, planned))

    changed = await run_in_threadpool(apply)
    await waits.settled(caller, wait * bool(changed.moved), Recording.vehicle_id == vehicle_id)
    return changed


@router.post("/vehicles/{vehicle_id}/preview")
def preview_vehicle(vehicle_id: PathId, change: VehicleChange, caller: Admin) -> rezoning.Moved:
    """What this change would move. It changes nothing."""
    with caller.read() as session:
        row = caller.find(session, tables.Vehicle, vehicle_id)
        return rezoning.plan(session, caller.fleet_id, _clocks(session, row, change)).moved


@router.delete("/vehicles/{vehicle_id}", status_code=204)
def delete_vehicle(vehicle_id: PathId, caller: Admin) -> None:
    """Only one with no recordings, assignments, profiles or keys, such as a mistyped one."""
    with caller.write() as session:
        erasure.delete_vehicle(session, caller.find(session, tables.Vehicle, vehicle_id))
        caller.audit(session, "deleted_vehicle", vehicle_id)


def _alone(session: Session, row: tables.Vehicle) -> Vehicle:
    _complete(session, row.fleet_id, [view := _view(row)])
    return view


def _complete(session: Session, fleet_id: str, views: list[Vehicle]) -> None:
    reach.add_groups(session, fleet_id, "vehicles", views)
    rows, by_id = tables.Vehicle, {view.id: view for view in views}
    its = timelines.drives(fleet_id), Recording.vehicle_id == rows.id
    newest = select(Recording.ended_at).where(*its).order_by(Recording.ended_at.desc()).limit(1)
    query = select(rows.id, newest.scalar_subquery()).filter_by(fleet_id=fleet_id)
    for name, end in session.execute(query.where(rows.id.in_(by_id))):
        by_id[name].last_seen = wall_time(end) if end else None


def _view(row: tables.Vehicle) -> Vehicle:
    return Vehicle.model_validate(row, from_attributes=True)


def _clocks(session: Session, row: tables.Vehicle, change: VehicleChange) -> rezoning.Clocks:
    if not (given := change.model_dump(include=_CLOCK, exclude_unset=True)):
        return {}
    usual, _ = dating.clock_of(session, row.fleet_id, NO_VEHICLE)
    zone = given.get("time_zone", row.time_zone) or usual
    return {row.id: (zone, given.get("gps_time", row.gps_time))}


def _change(session: Session, row: tables.Vehicle, change: VehicleChange) -> None:
    if change.retired is not None:
        fleets.retire(row, change.retired)
    if given := change.model_dump(include={"seat", "mirrored", "backend"}, exclude_none=True):
        fleets.configure(row, **given)
    for name in _CLOCK & change.model_fields_set:
        setattr(row, name, getattr(change, name))
    if change.groups is not None:
        reach.set_groups(session, row.fleet_id, "vehicles", row.id, change.groups)
    if "camera" in change.model_fields_set:
        camera = change.camera
        if isinstance(camera, str):
            yaw, pitch = _MOUNTS[camera]
            camera = CameraPlace(yaw=yaw if row.seat == "left" else -yaw, pitch=pitch)
        row.camera = camera.model_dump() if camera else None
        lifecycle.rescore(
            session,
            Recording.fleet_id == row.fleet_id,
            Recording.vehicle_id == row.id,
            profiles.provisional(),
        )
