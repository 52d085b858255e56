"""Vehicles' speeds from a telematics system, before or after their video."""

from datetime import datetime, tzinfo
from functools import partial
from typing import Annotated
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Query, Request
from sqlalchemy import func, select
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_models.files.exports import Track, read_export
from gazeway_models.files.telematics import Reading, Unit
from gazeway_service.api import waits
from gazeway_service.api.access import Admin, Assigner, Caller
from gazeway_service.api.inputs import (
    Id,
    Input,
    PathId,
    TimeZone,
    Wait,
    text_body,
    zone_named,
)
from gazeway_service.api.parsing import parsed
from gazeway_service.api.periods import Between
from gazeway_service.ingest import telematics
from gazeway_service.schemas import Schema, wall_time
from gazeway_service.store import fleets
from gazeway_service.store.tables import FOREVER, Recording, Vehicle

router = APIRouter(tags=["vehicles"])
_BODY = text_body("text/csv", "application/gpx+xml", "text/plain")


class ExportQuery(Input):
    timezone: TimeZone | None = None
    """Of times with no offset. By default each vehicle's, or else the fleet's."""
    day_first: bool | None = None
    """For dates like 04/05/2026."""
    unit: Unit | None = None
    """Of a column `speed` that names none."""
    preview: bool = False
    """Say what would be used, and store nothing."""
    wait: Wait = 10


class FleetExportQuery(ExportQuery):
    vehicle_id: Id | None = None
    """For a file that names none."""


class VehicleTelematics(Schema):
    vehicle_id: str
    new_vehicle: bool
    """The fleet had none with this id, which may mean that the two systems name it differently."""
    used: int
    """Rows."""
    left_out: dict[str, int]
    """Rows, by reason."""
    first: datetime | None
    last: datetime | None
    seconds: float
    """Whose speed is now known."""
    recordings: int
    """In that period so far. With none, check the time zone, unless the video is still to come."""


class Telematics(Schema):
    used: int
    left_out: int
    vehicles: list[VehicleTelematics]


@router.post("/telematics", openapi_extra=_BODY)
async def post_telematics(
    given: Annotated[FleetExportQuery, Query()], request: Request, caller: Assigner
) -> Telematics:
    """A CSV of any number of vehicles, or one's GPX or NMEA, as the whole body."""
    return await _post(caller, await request.body(), given.vehicle_id, given)


@router.post("/vehicles/{vehicle_id}/telematics", openapi_extra=_BODY)
async def post_vehicle_telematics(
    vehicle_id: PathId, given: Annotated[ExportQuery, Query()], request: Request, caller: Assigner
) -> Telematics:
    """As `POST /telematics`. The rows of other vehicles are left out."""
    return await _post(caller, await request.body(), vehicle_id, given)


@router.delete("/vehicles/{vehicle_id}/telematics", status_code=204)
async def delete_telematics(
    vehicle_id: PathId, caller: Admin, between: Between, wait: Wait = 10
) -> None:
    """That of each hour which the period touches."""

    def apply() -> None:
        with caller.write() as session:
            caller.find(session, Vehicle, vehicle_id)
            start, end = between.seconds(session, caller.fleet_id)
            telematics.remove(session, caller.fleet_id, vehicle_id, start or 0, end or FOREVER)
            caller.audit(session, "deleted_telematics", vehicle_id)

    await run_in_threadpool(apply)
    await waits.settled(caller, wait, Recording.vehicle_id == vehicle_id)


async def _post(
    caller: Caller, content: bytes, vehicle_id: str | None, given: ExportQuery
) -> Telematics:
    def store() -> list[VehicleTelematics]:
        with caller.read() as session:
            caller.check_sending(session, {vehicle_id} if vehicle_id else set())
            how = reading_for(session, caller.fleet_id, vehicle_id, given)
        tracks = parsed(partial(read_export, vehicle_id=vehicle_id, how=how), content)
        names = {track.vehicle_id for track in tracks if track.pieces}
        with caller.read() as session:
            caller.check_sending(session, names)
            views = [_view(session, caller.fleet_id, track) for track in tracks]
        for track in () if given.preview else (track for track in tracks if track.pieces):
            with caller.write() as session:  # one at a time, so that uploads go on meanwhile
                fleets.vehicle(session, caller.fleet_id, track.vehicle_id)
                telematics.store(session, caller.fleet_id, track)
                caller.audit(session, "imported_telematics", track.vehicle_id)
        return views

    views = await run_in_threadpool(store)
    await waits.settled(caller, 0 if given.preview else given.wait)
    left_out = sum(count for view in views for count in view.left_out.values())
    return Telematics(used=sum(view.used for view in views), left_out=left_out, vehicles=views)


def reading_for(
    session: Session, fleet_id: str, vehicle_id: str | None, given: ExportQuery
) -> Reading:
    if given.timezone:
        return Reading(zone_named(given.timezone, "timezone"), {}, given.day_first, given.unit)
    query = select(Vehicle.id, Vehicle.time_zone).filter_by(fleet_id=fleet_id)
    stored = () if vehicle_id else session.execute(query.where(Vehicle.time_zone.is_not(None)))
    zones: dict[str, tzinfo] = {name: ZoneInfo(zone) for name, zone in stored if zone}
    usual = fleets.zone_of(session, fleet_id, vehicle_id or "")
    return Reading(usual, zones, given.day_first, given.unit)


def _view(session: Session, fleet_id: str, track: Track) -> VehicleTelematics:
    first, last = map(wall_time, track.period) if track.period else (None, None)
    within = telematics.recordings_in(fleet_id, track.vehicle_id, *track.period or (0, 0))
    return VehicleTelematics(
        vehicle_id=track.vehicle_id,
        new_vehicle=session.get(Vehicle, (fleet_id, track.vehicle_id)) is None,
        used=track.used,
        left_out=track.left_out,
        first=first,
        last=last,
        seconds=track.seconds,
        recordings=session.scalars(select(func.count()).where(within)).one(),
    )
