"""Posting clips and observation tables, and having a failed recording analysed again."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_models.dating import Claims
from gazeway_models.errors import InputError
from gazeway_service.api import speeds, waits
from gazeway_service.api.access import Admin, Caller, Publisher
from gazeway_service.api.inputs import (
    AnyCaseAlarm,
    AnyCaseSeat,
    FileName,
    Id,
    Input,
    Moment,
    Name,
    PathId,
    Speed,
    Wait,
    text_body,
)
from gazeway_service.api.intake import (
    CameraForm,
    ForDriver,
    ForVehicle,
    accept,
    check_backlog,
    documented,
)
from gazeway_service.api.routes.recordings import load_view, start_time
from gazeway_service.ingest.arrival import PostedTable
from gazeway_service.ingest.batches import PostedBatch
from gazeway_service.schemas import wall_time
from gazeway_service.store import lifecycle, views
from gazeway_service.store.tables import Recording
from gazeway_workers.agent import batch

router = APIRouter(tags=["recordings"])
_ACCEPTED: dict[str, Any] = {
    "status_code": 202,
    "responses": {200: {"model": views.Recording, "description": "It ended within `wait`"}},
}


class ClipForm(CameraForm):
    started_at: Moment | None = None
    """By default from its GPS, its camera's clock or its name."""
    speed_kmh: Speed | None = None
    speed: bytes | None = None
    """A CSV, GPX or NMEA file. It beats the GPS in the video."""
    triggered: bool = False
    """The camera sent it because something happened."""
    alarm: AnyCaseAlarm | None = None
    """What the camera claims, to get a verdict on it. It implies `triggered`."""


class DriverClipForm(ClipForm, ForDriver):
    pass


class VehicleClipForm(ClipForm, ForVehicle):
    pass


class TableQuery(Input):
    started_at: Moment | None = None
    """Its first row. It can be left out if `t` is Unix time."""
    driver_id: Id | None = None
    seat: AnyCaseSeat | None = None
    mirrored: bool = False
    """Yaw is positive to the driver's left."""
    speed_kmh: Speed | None = None
    triggered: bool = False
    alarm: AnyCaseAlarm | None = None
    file_name: FileName | None = None
    reference: Name | None = None
    """The sender's own, to find the recording by."""
    wait: Wait = 0


@router.post(
    "/vehicles/{vehicle_id}/recordings", **_ACCEPTED, openapi_extra=documented(VehicleClipForm)
)
async def post_vehicle_recording(
    vehicle_id: PathId, request: Request, response: Response, caller: Publisher, wait: Wait = 0
) -> views.Recording:
    """Upload a clip. Assignments say who drove, unless `driver_id` names one for all of it."""
    row = await accept(request, caller, {"vehicle_id": vehicle_id}, VehicleClipForm, _clip_details)
    return await _outcome(caller, row, response, wait)


@router.post(
    "/drivers/{driver_id}/recordings", **_ACCEPTED, openapi_extra=documented(DriverClipForm)
)
async def post_recording(
    driver_id: PathId, request: Request, response: Response, caller: Publisher, wait: Wait = 0
) -> views.Recording:
    """Upload a clip with its driver named. It is answered as soon as it is safely stored."""
    row = await accept(request, caller, {"driver_id": driver_id}, DriverClipForm, _clip_details)
    return await _outcome(caller, row, response, wait)


@router.post(
    "/vehicles/{vehicle_id}/observations",
    **_ACCEPTED,
    openapi_extra=text_body("text/csv", batch.MEDIA_TYPE),
)
async def post_observations(
    vehicle_id: PathId,
    given: Annotated[TableQuery, Query()],
    request: Request,
    response: Response,
    caller: Publisher,
) -> views.Recording:
    """Send another tracker's observation table, or an agent's batch, as the whole body."""
    is_batch = request.headers.get("content-type", "").lower().startswith(batch.MEDIA_TYPE)
    names = {"vehicle_id": vehicle_id, "driver_id": given.driver_id, "seat": given.seat}

    def admit() -> None:
        with caller.read() as session:
            caller.origin(session, **names)
            check_backlog(session, caller)

    def store(content: bytes) -> Recording:
        table = PostedBatch(content) if is_batch else PostedTable(content, given.mirrored)
        stated = given.started_at or (wall_time(table.started_at) if table.started_at else None)
        columns: dict[str, Any] = {"triggered": given.triggered, "file_name": given.file_name}
        columns["alarm"] = given.alarm
        columns["speeds"] = speeds.constant_speed(given.speed_kmh)
        with caller.write() as session:
            origin = caller.origin(session, **names, reference=given.reference)
            return table.add(
                session, caller.key, origin, claims=Claims(given=start_time(stated)), **columns
            )

    await run_in_threadpool(admit)
    row = await run_in_threadpool(store, await request.body())
    return await _outcome(caller, row, response, given.wait)


@router.post("/recordings/{recording_id}/retry", **_ACCEPTED)
async def retry_recording(
    recording_id: PathId, response: Response, caller: Admin, wait: Wait = 0
) -> views.Recording:
    """Analyse a failed recording again. Its video is kept for 7 days."""

    def apply() -> Recording:
        with caller.write() as session:
            row = caller.find(session, Recording, recording_id)
            lifecycle.retry(session, row, caller.gateway.estimator(row.backend))
            caller.audit(session, "retried_recording", row.id)
            return row

    return await _outcome(caller, await run_in_threadpool(apply), response, wait)


async def _outcome(
    caller: Caller, row: Recording, response: Response, wait: float
) -> views.Recording:
    response.headers["Location"] = f"/recordings/{row.id}"
    if wait and await waits.ended(caller, row.id, wait):
        response.status_code = 200
        await waits.settled(caller, min(wait, 10), waits.related_to(row))
    return await run_in_threadpool(load_view, caller, row.id)


def _clip_details(session: Session, form: ClipForm, row: Recording) -> dict[str, Any]:
    started_at, stated = start_time(form.started_at), speeds.constant_speed(form.speed_kmh)
    if form.speed:
        if stated:
            raise InputError("Send either `speed_kmh` or `speed`, not both.")
        row.dated, row.started_at = started_at is not None, started_at or 0
        stated = speeds.from_file(session, form.speed, row)
    return {
        "source": "upload",
        "triggered": form.triggered,
        "alarm": form.alarm,
        "speeds": stated,
        "claims": Claims(given=started_at),
    }
