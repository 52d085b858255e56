"""Posting clips, reading their results, and putting right what was filed wrongly."""

import math
import time
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from sqlalchemy import select
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_models.attention.tally import Tally
from gazeway_models.errors import ConflictError, InputError
from gazeway_models.files.speeds import Speeds, read_speeds
from gazeway_service.api import waiting
from gazeway_service.api.access import Admin, Caller, Publisher, Reader
from gazeway_service.api.inputs import Id, Input, Moment, PathId, Speed, Wait
from gazeway_service.api.intake import CameraForm, accept, documented
from gazeway_service.api.paging import FinelyPaged, Page, Paged, cursor_at
from gazeway_service.shapes import Figures, Frame, GazeMap, Glance
from gazeway_service.store import fleets, ledger, observations, profiles, recordings, views
from gazeway_service.store.tables import NO_VEHICLE, Driver, Event, Recording

router = APIRouter(tags=["recordings"])
FUTURE_SECONDS = 2 * 86400  # room for a clock set to the wrong zone


class UploadForm(CameraForm):
    started_at: Moment | None = None
    speed_kmh: Speed | None = None
    speed: bytes | None = None
    """A CSV or GPX file of speeds."""
    triggered: bool = False
    """The camera sent it because something happened."""


class Correction(Input):
    driver_id: Id | None = None
    vehicle_id: Id | None = None
    """Null takes it out of its vehicle."""
    started_at: Moment | None = None
    speed_kmh: Speed | None = None
    """Null makes the speed unknown."""
    triggered: bool | None = None


@router.post(
    "/drivers/{driver_id}/recordings",
    status_code=202,
    responses={200: {"model": views.Recording, "description": "It ended within `wait`"}},
    openapi_extra=documented(UploadForm),
)
async def post_recording(
    driver_id: PathId, request: Request, response: Response, caller: Publisher, wait: Wait = 0
) -> views.Recording:
    """Upload a clip. It is answered as soon as it is safely stored."""
    row = await accept(request, caller, driver_id, UploadForm, _upload_details)
    response.headers["Location"] = f"/recordings/{row.id}"
    return await _outcome(caller, row, response, wait)


@router.post(
    "/recordings/{recording_id}/retry",
    status_code=202,
    responses={200: {"model": views.Recording, "description": "It ended within `wait`"}},
)
async def retry_recording(
    recording_id: PathId, response: Response, caller: Admin, wait: Wait = 0
) -> views.Recording:
    """Analyse a failed recording again. Its video is kept for 7 days."""

    def apply() -> Recording:
        with caller.write() as session:
            row = caller.find(session, Recording, recording_id)
            recordings.retry(session, row, caller.gateway.estimator(row.backend))
            return row

    return await _outcome(caller, await run_in_threadpool(apply), response, wait)


@router.get("/drivers/{driver_id}/recordings")
def list_recordings(
    driver_id: PathId,
    caller: Reader,
    pager: Paged,
    sha256: Annotated[str | None, Query(pattern="^[0-9a-f]{64}$")] = None,
) -> Page[views.Recording]:
    """Newest first. `sha256` finds the uploads of one file."""
    query = select(Recording).where(recordings.of_driver(caller.fleet_id, driver_id))
    with caller.read() as session:
        caller.find(session, Driver, driver_id)
        return pager.query(
            session,
            query.filter_by(sha256=sha256) if sha256 else query,
            (Recording.started_at, Recording.id),
            lambda row: _shown(session, caller, row),
            newest_first=True,
        )


@router.get("/recordings/{recording_id}")
async def get_recording(recording_id: PathId, caller: Reader, wait: Wait = 0) -> views.Recording:
    view = await run_in_threadpool(_view, caller, recording_id)
    if wait and await waiting.ended(caller, recording_id, wait):
        return await run_in_threadpool(_view, caller, recording_id)
    return view


@router.get("/recordings/{recording_id}/frames")
def list_frames(recording_id: PathId, caller: Reader, pager: FinelyPaged) -> Page[Frame]:
    with caller.read() as session:
        caller.find(session, Recording, recording_id)
        after = pager.after[0] if pager.after else -1
        frames = observations.frames_after(session, recording_id, after)
        return pager.page(frames, lambda frame: cursor_at(frame.t), lambda frame: frame)


@router.get("/recordings/{recording_id}/glances")
def list_glances(recording_id: PathId, caller: Reader, pager: FinelyPaged) -> Page[Glance]:
    with caller.read() as session:
        rows = observations.unpack(caller.find(session, Recording, recording_id).glances)
    return pager.page(
        (row for row in rows if not pager.after or row[1] > pager.after[0]),
        lambda row: cursor_at(row[1]),
        lambda row: Glance(zone=row[0], start=row[1], end=row[2]),
    )


@router.get("/recordings/{recording_id}/events")
def list_recording_events(recording_id: PathId, caller: Reader, pager: Paged) -> Page[views.Event]:
    """The events that start in it."""
    query = select(Event).filter_by(recording_id=recording_id, withdrawn=False)
    with caller.read() as session:
        caller.find(session, Recording, recording_id)
        return pager.query(session, query, (Event.start, Event.id), views.Event.of)


@router.get("/recordings/{recording_id}/figures")
def get_recording_figures(recording_id: PathId, caller: Reader) -> Figures:
    with caller.read() as session:
        stored = caller.find(session, Recording, recording_id).tally or {}
    tally = Tally()
    tally.add(Tally(**stored))
    return Figures.of(tally)


@router.get("/recordings/{recording_id}/gaze-map")
def get_gaze_map(recording_id: PathId, caller: Reader) -> GazeMap:
    """Where the gaze rested, among the zones as they were fitted. Empty until it has ended."""
    with caller.read() as session:
        stored = caller.find(session, Recording, recording_id).gaze_map
    return GazeMap.model_validate(stored or {"zones": []})


@router.patch("/recordings/{recording_id}")
async def correct_recording(
    recording_id: PathId, change: Correction, caller: Admin, wait: Wait = 10
) -> views.Recording:
    """Move it to the right driver, vehicle or time, or give its speed."""

    def apply() -> tuple[str, str]:
        with caller.write() as session:
            row = _clip(session, caller, recording_id)
            before = row.driver_id
            if change.driver_id not in (None, before):
                for driver_id in (before, change.driver_id or before):
                    fleets.real_driver(session, row.fleet_id, driver_id)
            vehicle_id = row.vehicle_id
            if "vehicle_id" in change.model_fields_set:
                vehicle_id = change.vehicle_id or NO_VEHICLE
            if change.vehicle_id:
                fleets.vehicle(session, row.fleet_id, change.vehicle_id)
            if (change.driver_id or before, vehicle_id) != (before, row.vehicle_id):
                profiles.forget_recording(session, row)
            if "speed_kmh" in change.model_fields_set:
                row.speeds = _constant(change.speed_kmh)
            row.triggered = row.triggered if change.triggered is None else change.triggered
            started_at = _timestamp(change.started_at)
            recordings.move(session, row, change.driver_id or before, vehicle_id, started_at)
            return before, row.driver_id

    await waiting.settled(caller, wait, *await run_in_threadpool(apply))
    return await run_in_threadpool(_view, caller, recording_id)


@router.put(
    "/recordings/{recording_id}/speed",
    openapi_extra={
        "requestBody": {
            "required": True,
            "content": {
                k: {"schema": {"type": "string"}} for k in ("text/csv", "application/gpx+xml")
            },
        }
    },
)
async def put_speed(
    recording_id: PathId, request: Request, caller: Admin, wait: Wait = 10
) -> views.Recording:
    """Send the speed as a CSV or GPX file, which is the whole body."""

    def apply(content: bytes) -> str:
        speeds = read_speeds(content)
        with caller.write() as session:
            row = _clip(session, caller, recording_id)
            _check_clock(speeds, row.started_at if row.dated else None, row.duration)
            row.speeds = speeds.model_dump()
            recordings.disturb(session, row)
            return row.driver_id

    await waiting.settled(caller, wait, await run_in_threadpool(apply, await request.body()))
    return await run_in_threadpool(_view, caller, recording_id)


@router.delete("/recordings/{recording_id}", status_code=204)
async def delete_recording(recording_id: PathId, caller: Admin, wait: Wait = 10) -> None:
    """Its events are withdrawn, and all else of it is deleted."""

    def apply() -> str:
        with caller.write() as session:
            row = caller.find(session, Recording, recording_id)
            profiles.forget_recording(session, row)
            tickets = ledger.tickets_of(session, Recording.id == row.id)
            recordings.remove(session, row)
            caller.audit(session, "deleted_recording", recording_id)
        caller.gateway.finish_erasing(tickets)
        return row.driver_id

    await waiting.settled(caller, wait, await run_in_threadpool(apply))


async def _outcome(
    caller: Caller, row: Recording, response: Response, wait: float
) -> views.Recording:
    if wait and await waiting.ended(caller, row.id, wait):
        response.status_code = 200
        await waiting.settled(caller, min(wait, 10), row.driver_id)
    return await run_in_threadpool(_view, caller, row.id)


def _view(caller: Caller, recording_id: str) -> views.Recording:
    with caller.read() as session:
        return _shown(session, caller, caller.find(session, Recording, recording_id))


def _shown(session: Session, caller: Caller, row: Recording) -> views.Recording:
    place = ledger.place_of(session, row) if row.status == "queued" else None
    roster = caller.gateway.parts.roster
    waits = row.video and row.status in ("queued", "processing")
    delay = roster.why_waiting(row.estimator) if roster and waits else None
    return views.Recording.of(row, place, delay)


def _clip(session: Session, caller: Caller, recording_id: str) -> Recording:
    row = caller.find(session, Recording, recording_id)
    if row.source == "calibration":
        raise ConflictError(
            "A calibration cannot be changed: delete its profile and post it again."
        )
    if row.fixed:
        raise ConflictError("Its observations have expired, so it can only be deleted.")
    if row.status == "live":
        raise ConflictError("A stream can be changed once it has ended.")
    return row


def _upload_details(_: Session, form: UploadForm) -> dict[str, Any]:
    details = {"source": "upload", "triggered": form.triggered, "speeds": _constant(form.speed_kmh)}
    if (started_at := _timestamp(form.started_at)) is not None:
        details |= {"started_at": started_at, "dated": True}
    if form.speed:
        if form.speed_kmh is not None:
            raise InputError("Send either `speed_kmh` or `speed`, not both.")
        speeds = read_speeds(form.speed)
        _check_clock(speeds, started_at, None)
        details["speeds"] = speeds.model_dump()
    return details


def _timestamp(moment: Moment | None) -> float | None:
    # A driver's week ends with their newest recording, so one far ahead would hide all others.
    if moment and moment.timestamp() > time.time() + FUTURE_SECONDS:
        raise InputError("`started_at` lies in the future; check the camera's clock.")
    return round(moment.timestamp(), 3) if moment else None


def _constant(kmh: float | None) -> dict[str, Any] | None:
    return None if kmh is None else Speeds(kmh=[kmh]).model_dump()


def _check_clock(speeds: Speeds, started_at: float | None, duration: float | None) -> None:
    if speeds.wall_clock and started_at is None:
        raise InputError("Speeds with times of day need the recording's `started_at`.")
    if not speeds.touches(started_at or 0, duration or math.inf):
        raise InputError("No speed in the file lies within the recording; check the time zone.")
