"""Importing a card: files that go up in parts, and can be described again to correct them."""

import hashlib
from collections.abc import AsyncIterator
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Path, Query, Request
from pydantic import Field
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_models.dating import Claims
from gazeway_models.errors import ConflictError, InputError
from gazeway_models.files.clip_names import Clock
from gazeway_models.speeds import Speeds
from gazeway_service.api.access import Caller, Publisher
from gazeway_service.api.inputs import AnyCaseAlarm, Id, Moment, Name
from gazeway_service.api.intake import ForDriver, ForVehicle, check_backlog, store_video
from gazeway_service.api.routes.recordings import load_view, start_time
from gazeway_service.api.video_headers import HeaderCheck
from gazeway_service.ingest import imports
from gazeway_service.schemas import Schema
from gazeway_service.store import fleets, views
from gazeway_service.store.parts import Parts

router = APIRouter(tags=["recordings"])
Checksum = Annotated[str, Path(pattern="^[0-9a-f]{64}$")]
MIN_PART = 2**16  # bytes, but for the last, so that a file has a bounded number
_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class ImportSettings(Schema):
    time_zone: str | None
    """Of the camera's clock: the vehicle's, or else the fleet's."""
    positions: bool
    """Whether the fleet keeps its events' positions. If not, send none."""


class CardFile(ForDriver, ForVehicle):
    file_name: Name
    size: int = Field(gt=0)
    claims: Claims | None = None
    """What each source says of its start, so that a later change of zone can move it."""
    started_at: Moment | None = None
    """In place of `claims`, from a sender that has worked it out."""
    dated_by: Literal["gps", "clock"] = "clock"
    """Where `started_at` comes from. GPS in the video beats a clock."""
    triggered: bool = False
    alarm: AnyCaseAlarm | None = None
    speeds: Speeds | None = None
    """From the camera's own GPS, with `times` in seconds of the clip."""
    dry_run: bool = False

    def said(self) -> Claims:
        if (start := start_time(self.started_at)) is None:
            return self.claims or Claims()
        return Claims(gps=start) if self.dated_by == "gps" else Claims(tag=Clock(start, True))


class ImportState(Schema):
    state: Literal["wanted", "sent", "unchanged", "corrected"]
    received: int = 0
    """While it is `wanted`: send the bytes from here on, and then describe it again."""
    changed: list[str] = []
    recording: views.Recording | None = None


@router.get("/imports")
def get_import_settings(caller: Publisher, vehicle_id: Id | None = None) -> ImportSettings:
    """What a sender must know to read a card."""
    with caller.read() as session:
        caller.check_sending(session, {vehicle_id} if vehicle_id else set())
        zone = fleets.zone_of(session, caller.fleet_id, vehicle_id or caller.key.vehicle_id or "")
        options = fleets.options_of(session, caller.fleet_id)
    return ImportSettings(time_zone=zone.key if zone else None, positions=options.positions)


@router.put("/imports/{sha256}")
async def describe_file(sha256: Checksum, file: CardFile, caller: Publisher) -> ImportState:
    """Say whose a file is. If the fleet has it under this name, that recording is corrected."""
    if file.size > (limit := caller.gateway.settings.max_upload_bytes):
        raise HTTPException(413, f"An upload can be {limit:,} bytes at most.")
    if not (file.vehicle_id or file.driver_id or caller.key.vehicle_id):
        raise InputError("A recording needs a vehicle or a driver.")
    parts = Parts(caller.fleet_id, caller.key.id, sha256)

    def compare(session: Session) -> imports.Comparison:
        origin = caller.origin(session, **file.for_origin())
        about = file.file_name, origin, file.said(), file.triggered, file.speeds, file.alarm
        return imports.compare(session, caller.key, imports.Import(sha256, *about))

    def settle() -> tuple[ImportState, list[str]]:
        with caller.write() as session:
            found = compare(session)
            changed = [*found.changed]
            if found.row is None or found.needs_video:
                blobs, received = parts.stored(session)
                return ImportState(state="wanted", received=received, changed=changed), blobs
            if not file.dry_run:
                imports.correct(session, caller.key, found)
        state: Literal["corrected", "unchanged"] = "corrected" if changed else "unchanged"
        recording = load_view(caller, found.row.id)
        return ImportState(state=state, changed=changed, recording=recording), []

    def describe(session: Session) -> dict[str, Any]:
        columns = imports.make_room(session, caller.key, compare(session))
        parts.discard(session)
        return columns | {"source": "upload"}

    def discard() -> None:
        with caller.write() as session:
            parts.discard(session)

    state, blobs = await run_in_threadpool(settle)
    if state.state != "wanted" or state.received < file.size or file.dry_run:
        return state
    try:
        vehicles = {file.vehicle_id} if file.vehicle_id else set()
        row = await store_video(caller, vehicles, _joined(caller, blobs, sha256), lambda: describe)
    except InputError:
        await run_in_threadpool(discard)
        raise
    recording = await run_in_threadpool(load_view, caller, row.id)
    return ImportState(state="sent", changed=state.changed, recording=recording)


@router.patch("/imports/{sha256}", openapi_extra={"requestBody": {"content": _BYTES}})
async def add_part(
    sha256: Checksum, offset: Annotated[int, Query(ge=0)], request: Request, caller: Publisher
) -> ImportState:
    """The next bytes of a file that is `wanted`, up to 32 MiB. They are kept for a day."""
    content, parts = await request.body(), Parts(caller.fleet_id, caller.key.id, sha256)
    blob = parts.blob(offset, end := offset + len(content))

    def reserve() -> None:
        with caller.write() as session:
            check_backlog(session, caller)
            earlier, received = parts.stored(session)
            if offset != received:
                raise ConflictError(f"The next byte of this file is number {received}.")
            if not content or len(earlier) * MIN_PART > offset:
                raise InputError("Each part but the last must have 64 KiB or more.")
            if end > (limit := caller.gateway.settings.max_upload_bytes):
                raise HTTPException(413, f"An upload can be {limit:,} bytes at most.")
            parts.make_room(session)
            parts.reserve(session, blob)

    def discard() -> None:
        with caller.write() as session:
            parts.discard(session, blob)

    async def whole() -> AsyncIterator[bytes]:
        yield content

    if not offset:
        HeaderCheck().feed(content)
    await run_in_threadpool(reserve)
    try:
        await caller.gateway.blobs.put(blob, whole())
    except Exception:
        await run_in_threadpool(discard)
        raise
    return ImportState(state="wanted", received=end)


async def _joined(caller: Caller, blobs: list[str], sha256: str) -> AsyncIterator[bytes]:
    def read(blob: str) -> bytes:
        try:
            with caller.gateway.blobs.reading(blob) as part:
                return part.read()
        except FileNotFoundError:  # its gateway died while it was stored
            return b""

    digest, header = hashlib.sha256(), HeaderCheck()
    for blob in blobs:
        content = await run_in_threadpool(read, blob)
        await run_in_threadpool(digest.update, content)
        header.feed(content)
        yield content
    if digest.hexdigest() != sha256:
        raise InputError("What arrived has another checksum, so send the file again.")
    header.finish()
