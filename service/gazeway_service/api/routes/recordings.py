"""Reading recordings and their results, and putting right what was filed wrongly."""

from typing import Any

from fastapi import APIRouter, Request
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_models.attention.tally import Tally
from gazeway_models.errors import ConflictError, InputError
from gazeway_models.files.fixes import is_past
from gazeway_service.api import speeds, waits
from gazeway_service.api.access import Admin, Caller, Reader, ReaderOrPublisher
from gazeway_service.api.inputs import (
    AnyCaseAlarm,
    AnyCaseSeat,
    Id,
    Input,
    Moment,
    PathId,
    Speed,
    Wait,
    text_body,
)
from gazeway_service.api.paging import FinelyPaged, Page, Paged, cursor_at
from gazeway_service.fleet import corrections, holdings, seats
from gazeway_service.schemas import Figures, Frame, GazeMap, Glance, Schema, wall_time
from gazeway_service.store import audit, fleets, ledger, lifecycle, observations, timelines, views
from gazeway_service.store.dating import claims_of
from gazeway_service.store.tables import NO_VEHICLE, NOBODY, Recording, StoredEvent

router = APIRouter(tags=["recordings"])


class Correction(Input):
    driver_id: Id | None = None
    """Null leaves it to the vehicle's assignments."""
    vehicle_id: Id | None = None
    """Null takes it out of its vehicle."""
    started_at: Moment | None = None
    """Null takes a correction back, and leaves it to what its sender and its file said."""
    speed_kmh: Speed | None = None
    """Null leaves it to the GPS in the video, or to telematics."""
    triggered: bool | None = None
    alarm: AnyCaseAlarm | None = None
    """Null takes it away."""
    seat: AnyCaseSeat | None = None


class Stint(Schema):
    start: float
    end: float
    driver_id: str | None
    assignment_id: str | None


@router.get("/recordings/{recording_id}")
async def get_recording(
    recording_id: PathId, caller: ReaderOrPublisher, wait: Wait = 0
) -> views.Recording:
    """A key that only sends can follow what it sent."""
    view = await run_in_threadpool(load_view, caller, recording_id)
    if wait and await waits.ended(caller, recording_id, wait):
        return await run_in_threadpool(load_view, caller, recording_id)
    return view


@router.get("/recordings/{recording_id}/stints")
def list_stints(recording_id: PathId, caller: Reader, pager: FinelyPaged) -> Page[Stint]:
    """Who drove which part of it."""
    with caller.read() as session:
        stints = timelines.stints_of(session, caller.find(session, Recording, recording_id))
    items = [Stint.model_validate(vars(s) | {"driver_id": s.driver_id or None}) for s in stints]
    return pager.listed(items)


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
        rows = observations.unpack(caller.find(session, Recording, recording_id).results.glances)
    return pager.page(
        (row for row in rows if not pager.after or row[1] > pager.after[0]),
        lambda row: cursor_at(row[1]),
        lambda row: Glance(zone=row[0], start=row[1], end=row[2]),
    )


@router.get("/recordings/{recording_id}/events")
def list_recording_events(recording_id: PathId, caller: Reader, pager: Paged) -> Page[views.Event]:
    """The events that start in it."""
    query = select(StoredEvent).filter_by(recording_id=recording_id, withdrawn=False)
    with caller.read() as session:
        caller.find(session, Recording, recording_id)
        return pager.query(session, query, (StoredEvent.start, StoredEvent.id), views.Event.of)


@router.get("/recordings/{recording_id}/figures")
def get_recording_figures(recording_id: PathId, caller: Reader) -> Figures:
    with caller.read() as session:
        stored = caller.find(session, Recording, recording_id).results.tally or {}
    tally = Tally()
    tally.add(Tally(**stored))
    return Figures.of(tally)


@router.get("/recordings/{recording_id}/gaze-map")
def get_gaze_map(recording_id: PathId, caller: Reader) -> GazeMap:
    """Where the gaze rested, among the zones as they were fitted. Empty until it has ended."""
    with caller.read() as session:
        stored = caller.find(session, Recording, recording_id).results.gaze_map
    return GazeMap.model_validate(stored or {"zones": []})


@router.patch("/recordings/{recording_id}")
async def correct_recording(
    recording_id: PathId, change: Correction, caller: Admin, wait: Wait = 10
) -> views.Recording:
    """Move it to the right driver, vehicle or time, or give its speed."""

    def apply() -> ColumnElement[bool]:
        with caller.write() as session:
            row = _clip(session, caller, recording_id)
            before, given = waits.related_to(row), change.model_dump(exclude_unset=True)
            filed = _filed(row)
            driver_id = given.get("driver_id", row.named_driver) or NOBODY
            vehicle_id = given.get("vehicle_id", row.vehicle_id) or NO_VEHICLE
            if not (driver_id or vehicle_id):
                raise InputError("A recording needs a vehicle or a driver.")
            changed = {driver_id, row.named_driver} if driver_id != row.named_driver else set()
            fleets.add_missing(session, row.fleet_id, changed, {vehicle_id})
            if "speed_kmh" in given:
                row.speeds = speeds.constant_speed(change.speed_kmh)
            row.triggered = row.triggered if change.triggered is None else change.triggered
            row.alarm = given.get("alarm", row.alarm)
            row.triggered |= row.alarm is not None
            claims = claims_of(row)
            if "started_at" in given:
                claims = claims.but(corrected=start_time(change.started_at))
            corrections.move(session, row, driver_id, vehicle_id, claims)
            if change.seat:
                row.seat_given = True
                seats.reseat(session, row, change.seat)
            speed = {"speed_kmh": change.speed_kmh} if "speed_kmh" in given else {}
            details = audit.changes(filed, _filed(row))
            details["after"] |= speed
            caller.audit(session, "corrected_recording", row.id, **details)
            return before | waits.related_to(row)

    await waits.settled(caller, wait, await run_in_threadpool(apply))
    return await run_in_threadpool(load_view, caller, recording_id)


@router.put(
    "/recordings/{recording_id}/speed", openapi_extra=text_body("text/csv", "application/gpx+xml")
)
async def put_speed(
    recording_id: PathId, request: Request, caller: Admin, wait: Wait = 10
) -> views.Recording:
    """Send the speed as a CSV, GPX or NMEA file, which is the whole body."""

    def apply(content: bytes) -> ColumnElement[bool]:
        with caller.read() as session:
            stated = speeds.from_file(session, content, _clip(session, caller, recording_id))
        with caller.write() as session:
            row = _clip(session, caller, recording_id)
            row.speeds = stated
            lifecycle.rescore_around(session, row)
            caller.audit(session, "uploaded_speed", row.id)
            return waits.related_to(row)

    await waits.settled(caller, wait, await run_in_threadpool(apply, await request.body()))
    return await run_in_threadpool(load_view, caller, recording_id)


@router.get("/recordings/{recording_id}/holdings")
def get_recording_holdings(recording_id: PathId, caller: Admin) -> holdings.Holdings:
    """What deleting it would take."""
    with caller.read() as session:
        return holdings.of_recording(session, caller.find(session, Recording, recording_id))


@router.delete("/recordings/{recording_id}", status_code=204)
async def delete_recording(recording_id: PathId, caller: Admin, wait: Wait = 10) -> None:
    """Its events are withdrawn, and all else of it is deleted."""

    def apply() -> ColumnElement[bool]:
        with caller.write() as session:
            row = caller.find(session, Recording, recording_id)
            tickets = ledger.tickets_of(session, row)
            corrections.remove(session, row)
            caller.audit(session, "deleted_recording", recording_id, **_filed(row))
        caller.gateway.finish_erasing(tickets)
        return waits.related_to(row)

    await waits.settled(caller, wait, await run_in_threadpool(apply))


def load_view(caller: Caller, recording_id: str) -> views.Recording:
    with caller.read() as session:
        return view_of(session, caller, caller.find(session, Recording, recording_id))


def view_of(session: Session, caller: Caller, row: Recording) -> views.Recording:
    roster = caller.gateway.backends.roster
    waiting = row.video and row.status in ("queued", "processing")
    delay = roster.why_waiting(row.estimator) if roster and waiting else None
    return views.Recording.of(session, row, delay)


def _filed(row: Recording) -> dict[str, Any]:
    owners = {"driver_id": row.named_driver or None, "vehicle_id": row.vehicle_id or None}
    return owners | {
        "started_at": wall_time(row.started_at),
        "triggered": row.triggered,
        "seat": row.seat,
    }


def _clip(session: Session, caller: Caller, recording_id: str) -> Recording:
    row = caller.find(session, Recording, recording_id)
    if row.source == "calibration":
        raise ConflictError(
            "A calibration cannot be changed: delete its profile and post it again."
        )
    if not row.rescorable:
        raise ConflictError("Its observations have expired, so it can only be deleted.")
    if row.status == "live":
        raise ConflictError("A stream can be changed once it has ended.")
    return row


def start_time(moment: Moment | None) -> float | None:
    # A driver's week ends with their newest recording, so one far ahead would hide all others.
    if moment and not is_past(moment.timestamp()):
        raise InputError("`started_at` lies in the future; check the camera's clock.")
    return round(moment.timestamp(), 3) if moment else None
