"""A driver's data in full, kept video, and the log of who saw what."""

import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import fields
from datetime import datetime
from typing import IO, Any

from fastapi import APIRouter
from fastapi.responses import StreamingResponse
from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.errors import NotFoundError
from gazeway_service.api.access import Admin, Caller
from gazeway_service.api.inputs import PathId
from gazeway_service.api.paging import Page, Paged
from gazeway_service.shapes import Shape, wall_time
from gazeway_service.store import observations, tables, views
from gazeway_service.store.tables import Driver, Event, Evidence, Profile, Recording

router = APIRouter(tags=["privacy"])


class AuditEntry(Shape):
    at: datetime
    key_id: str
    key_name: str
    action: str
    subject: str | None
    """The id of the event, recording, profile or driver."""


def _download(media_type: str) -> dict[str, Any]:
    return {"response_class": StreamingResponse, "responses": {200: {"content": {media_type: {}}}}}


@router.get("/audit")
def list_audit(caller: Admin, pager: Paged) -> Page[AuditEntry]:
    """Who viewed evidence, reviewed, exported or erased. Newest first."""

    def show(row: tables.AuditEntry) -> AuditEntry:
        return AuditEntry.model_validate(vars(row) | {"at": wall_time(row.created_at)})

    query = select(tables.AuditEntry).filter_by(fleet_id=caller.fleet_id)
    order = tables.AuditEntry.created_at, tables.AuditEntry.id
    with caller.read() as session:
        return pager.query(session, query, order, show, newest_first=True)


@router.get("/recordings/{recording_id}/video", **_download("application/octet-stream"))
def get_video(recording_id: PathId, caller: Admin) -> StreamingResponse:
    """The file as it was uploaded, while the fleet's `video_days` keep it."""
    with caller.read() as session:
        row = caller.find(session, Recording, recording_id)
    if not row.video or not views.Recording.of(row).video_kept:
        raise NotFoundError("No video is kept for this recording.")
    caller.audit_now("viewed_video", recording_id)
    return _sent(caller.gateway.blobs.open(row.video), "application/octet-stream", row.id)


@router.get("/drivers/{driver_id}/export", **_download("application/zip"))
def export_driver(driver_id: PathId, caller: Admin) -> StreamingResponse:
    """All that is stored of a driver, as JSON and media files."""
    with ExitStack() as cleanup:
        file = cleanup.enter_context(tempfile.TemporaryFile())
        with caller.read() as session, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            _write_driver(archive, session, caller, caller.find(session, Driver, driver_id))
        caller.audit_now("exported_driver", driver_id)
        cleanup.pop_all()  # the response closes it
    file.seek(0)
    return _sent(file, "application/zip", "driver.zip")


def _sent(file: IO[bytes], media_type: str, name: str) -> StreamingResponse:
    def pieces() -> Iterator[bytes]:
        with file:
            yield from iter(lambda: file.read(1 << 18), b"")

    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return StreamingResponse(pieces(), media_type=media_type, headers=headers)


def _write_driver(
    archive: zipfile.ZipFile, session: Session, caller: Caller, driver: Driver
) -> None:
    theirs = {"fleet_id": driver.fleet_id, "driver_id": driver.id}
    archive.writestr(
        "driver.json", json.dumps({"id": driver.id, "name": driver.name, **driver.standing})
    )
    for profile in session.scalars(select(Profile).filter_by(**theirs)):
        archive.writestr(f"profiles/{profile.id}.json", profile.whole().model_dump_json())
    for event in session.scalars(select(Event).filter_by(**theirs)).all():
        archive.writestr(f"events/{event.id}.json", views.Event.of(event).model_dump_json())
        for item in session.scalars(select(Evidence).filter_by(event_id=event.id)).all():
            suffix = {"still": "jpg", "clip": "mp4"}[item.kind]
            archive.writestr(f"events/{event.id}.{suffix}", item.content)
    for row in session.scalars(select(Recording).filter_by(**theirs)).all():
        more = {name: getattr(row, name) for name in ("speeds", "survey", "tally", "gaze_map")}
        more["glances"] = observations.unpack(row.glances)
        summary = views.Recording.of(row).model_dump(mode="json") | more
        archive.writestr(f"recordings/{row.id}/recording.json", json.dumps(summary))
        with archive.open(
            f"recordings/{row.id}/observations.jsonl", "w", force_zip64=True
        ) as lines:
            for seen in observations.load(session, row.id):
                values = {field.name: getattr(seen, field.name) for field in fields(seen)}
                line = json.dumps(values, default=lambda array: array.tolist())
                lines.write(line.encode() + b"\n")
        if row.video and views.Recording.of(row).video_kept:
            target = archive.open(f"recordings/{row.id}/video", "w", force_zip64=True)
            with target, caller.gateway.blobs.open(row.video) as video:
                shutil.copyfileobj(video, target)
