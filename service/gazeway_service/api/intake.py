"""Accepts a video: into the blob store, and then into the database with its first job."""

import logging
import time
from collections.abc import AsyncIterable, Callable
from dataclasses import fields
from typing import Any, TypeVar

from fastapi import HTTPException, Request
from pydantic import ValidationError
from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_models.dating import Claims
from gazeway_models.errors import InputError, describe
from gazeway_service.api.access import Caller
from gazeway_service.api.inputs import AnyCaseBackend, AnyCaseSeat, Id, Input, Name
from gazeway_service.api.multipart import LINK, VIDEO, PostedForm
from gazeway_service.ingest.arrival import Origin, add_recording
from gazeway_service.store import ledger, tables
from gazeway_service.store.parts import ABANDONED_SECONDS
from gazeway_service.store.tables import Recording, Trash, new_id, unindexed
from gazeway_service.store.tables.timeline import UNFINISHED

FILE_FIELDS = ("labels", "speed")

log = logging.getLogger(__name__)


class CameraForm(Input):
    """Each holds for this recording, in place of the vehicle's setting."""

    seat: AnyCaseSeat | None = None
    mirrored: bool | None = None
    backend: AnyCaseBackend | None = None
    reference: Name | None = None
    """The sender's own, to find the recording by."""

    def for_origin(self) -> dict[str, Any]:
        return self.model_dump(include={field.name for field in fields(Origin)})


class ForDriver(CameraForm):
    vehicle_id: Id | None = None


class ForVehicle(CameraForm):
    driver_id: Id | None = None
    """Stands for all of it, over any assignment."""


Form = TypeVar("Form", bound=CameraForm)
Description = Callable[[Session], dict[str, Any]]  # a new recording's columns, and its `origin`


def documented(form: type[CameraForm]) -> dict[str, Any]:
    """The OpenAPI of a body that the route reads by itself."""
    schema = form.model_json_schema()
    for name, field in schema["properties"].items():
        field.update(field.pop("anyOf", [{}])[0])  # a form has no null
        if field.get("default", ...) is None:
            del field["default"]
        if name in FILE_FIELDS:
            field["format"] = "binary"
    link = {
        "type": "string",
        "description": "In place of `video`: a link, which is fetched at once",
    }
    video = {VIDEO: {"type": "string", "format": "binary"}, LINK: link}
    schema["properties"] = video | schema["properties"]
    return {
        "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}
    }


async def accept(
    request: Request,
    caller: Caller,
    owner: dict[str, str],
    form_type: type[Form],
    details: Callable[[Session, Form, Recording], dict[str, Any]],
) -> Recording:
    """`owner` is what the path names. `details` gives the other columns, for a draft of it."""
    upload = PostedForm(request, caller.gateway.settings)

    def prepare() -> Description:
        form = _parse(form_type, upload.parts)
        with caller.read() as session:
            origin = caller.origin(session, **form.for_origin(), **owner)
            named = {"file_name": upload.file_name}
            draft = Recording(fleet_id=caller.fleet_id, vehicle_id=origin.vehicle_id, **named)
            columns = details(session, form, draft) | named
        return lambda _: columns | {"origin": origin, "sha256": upload.sha256.hexdigest()}

    vehicles = {value for name, value in owner.items() if name == "vehicle_id"}
    return await store_video(caller, vehicles, upload.video(), prepare)


async def store_video(
    caller: Caller,
    vehicle_ids: set[str],
    pieces: AsyncIterable[bytes],
    prepare: Callable[[], Description],
) -> Recording:
    """`prepare` runs once the video has arrived, and before the transaction."""
    recording_id = new_id()
    blob = f"videos/{recording_id}"
    this_trash = Trash.blob == blob

    def reserve() -> None:
        # It changes nothing of the fleet's, so it does not wait for the fleet's turn.
        with caller.gateway.database.write(None, quietly=True) as session:
            caller.check_sending(session, vehicle_ids)
            check_backlog(session, caller)
            due = time.time() + ABANDONED_SECONDS
            session.add(Trash(fleet_id=caller.fleet_id, blob=blob, due_at=due))

    def record() -> Recording:
        description = prepare()
        with caller.write() as session:
            columns = description(session)
            request, claims = columns.pop("request", None), columns.pop("claims", Claims())
            file = tables.Upload(fleet_id=caller.fleet_id, video=blob, request=request)
            where = session, caller.fleet_id, columns.pop("origin"), caller.gateway.estimator
            recording = add_recording(*where, claims, id=recording_id, upload=file, **columns)
            ledger.enqueue(session, recording)
            session.execute(delete(Trash).where(this_trash))
        log.info("Accepted", extra={"recording_id": recording_id})
        return recording

    def discard() -> None:
        with caller.write() as session:
            session.execute(update(Trash).where(this_trash).values(due_at=0))

    await run_in_threadpool(reserve)
    try:
        await caller.gateway.blobs.put(blob, pieces)
        return await run_in_threadpool(record)
    except Exception:
        await run_in_threadpool(discard)
        raise


def check_backlog(session: Session, caller: Caller) -> None:
    unfinished = select(func.count()).where(Recording.state.in_(UNFINISHED))
    ours = unindexed(Recording.fleet_id) == caller.fleet_id
    backlog = session.scalars(unfinished.where(ours)).one()
    if backlog >= caller.gateway.settings.max_backlog:
        detail = f"{backlog:,} of the fleet's clips are still waiting, so send this later."
        raise HTTPException(429, detail, {"Retry-After": "60"})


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
