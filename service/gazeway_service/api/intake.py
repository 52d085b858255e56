"""Accepts a video: into the blob store, and then into the database with its first job."""

import logging
import time
from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import HTTPException, Request
from pydantic import ValidationError
from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_models.errors import InputError, describe
from gazeway_service.api.access import Caller
from gazeway_service.api.inputs import AnyCaseBackend, AnyCaseSeat, Id, Input
from gazeway_service.api.multipart import VIDEO, Upload
from gazeway_service.store import fleets, ledger
from gazeway_service.store.tables import NO_VEHICLE, Recording, Trash, Vehicle, new_id

ABANDONED_SECONDS = 86400.0  # after which an upload that was never accepted is deleted
FILE_FIELDS = ("labels", "speed")

log = logging.getLogger(__name__)


class CameraForm(Input):
    """A vehicle remembers these, so later uploads need only `vehicle_id`."""

    vehicle_id: Id | None = None
    seat: AnyCaseSeat | None = None
    mirrored: bool | None = None
    backend: AnyCaseBackend | None = None


Form = TypeVar("Form", bound=CameraForm)


def documented(form: type[CameraForm]) -> dict[str, Any]:
    """The OpenAPI of a body that the route reads by itself."""
    schema = form.model_json_schema()
    for name, field in schema["properties"].items():
        field.update(field.pop("anyOf", [{}])[0])  # a form has no null
        if field.get("default", ...) is None:
            del field["default"]
        if name in FILE_FIELDS:
            field["format"] = "binary"
    schema["properties"] = {VIDEO: {"type": "string", "format": "binary"}, **schema["properties"]}
    schema["required"] = [VIDEO, *schema.get("required", ())]
    return {
        "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}
    }


async def accept(
    request: Request,
    caller: Caller,
    driver_id: str,
    form_type: type[Form],
    details: Callable[[Session, Form], dict[str, Any]],
) -> Recording:
    """`details` gives the recording's own columns from the form, or raises InputError."""
    upload = Upload(request, caller.gateway.settings.max_upload_bytes)
    recording_id = new_id()
    blob = f"videos/{recording_id}"
    this_trash = Trash.blob == blob

    def reserve() -> None:
        unfinished = select(func.count()).where(Recording.status.in_(("queued", "processing")))
        with caller.write() as session:
            backlog = session.scalars(unfinished.where(Recording.fleet_id == caller.fleet_id)).one()
            if backlog >= caller.gateway.settings.max_backlog:
                detail = f"{backlog:,} of the fleet's clips are still waiting, so send this later."
                raise HTTPException(429, detail, {"Retry-After": "60"})
            due = time.time() + ABANDONED_SECONDS
            session.add(Trash(fleet_id=caller.fleet_id, blob=blob, due_at=due))

    def record() -> Recording:
        form = _parse(form_type, upload.parts)
        with caller.read() as session:
            columns = {"started_at": round(time.time(), 3), "dated": False} | details(session, form)
        with caller.write() as session:
            file = {"id": recording_id, "sha256": upload.sha256.hexdigest(), "video": blob}
            recording = add_recording(session, caller, driver_id, form, **file, **columns)
            ledger.enqueue(session, recording)
            session.execute(delete(Trash).where(this_trash))
        log.info("Accepted", extra={"recording_id": recording_id})
        return recording

    def discard() -> None:
        with caller.write() as session:
            session.execute(update(Trash).where(this_trash).values(due_at=0))

    await run_in_threadpool(reserve)
    try:
        await caller.gateway.blobs.put(blob, upload.video())
        return await run_in_threadpool(record)
    except Exception:
        await run_in_threadpool(discard)
        raise


def add_recording(
    session: Session, caller: Caller, driver_id: str, form: CameraForm, **columns: Any
) -> Recording:
    fleets.real_driver(session, caller.fleet_id, driver_id)
    car = _vehicle(session, caller.fleet_id, form)
    recording = Recording(
        fleet_id=caller.fleet_id,
        driver_id=driver_id,
        vehicle_id=car.id,
        seat=car.seat,
        mirrored=car.mirrored,
        backend=car.backend,
        estimator=caller.gateway.estimator(car.backend),
        ended_at=columns["started_at"],
        **columns,
    )
    session.add(recording)
    return recording


def _parse(form_type: type[Form], parts: dict[str, bytearray]) -> Form:
    values = {
        name: bytes(content) if name in FILE_FIELDS else content.decode(errors="replace").strip()
        for name, content in parts.items()
        if content  # browsers send the fields that were left empty
    }
    try:
        return form_type.model_validate(values)
    except ValidationError as error:
        raise InputError(describe(error.errors())) from error


def _vehicle(session: Session, fleet_id: str, form: CameraForm) -> Vehicle:
    if form.vehicle_id:
        given = {"seat": form.seat, "mirrored": form.mirrored, "backend": form.backend}
        return fleets.vehicle(session, fleet_id, form.vehicle_id, **given)
    seat, backend = form.seat or "left", form.backend or "onnx"
    return Vehicle(id=NO_VEHICLE, seat=seat, mirrored=bool(form.mirrored), backend=backend)
