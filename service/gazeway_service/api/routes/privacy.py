"""A driver's data in full, and kept video."""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO, Any

from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from gazeway_models.errors import NotFoundError
from gazeway_service.api.access import Admin
from gazeway_service.api.inputs import PathId
from gazeway_service.fleet import export
from gazeway_service.store import timelines
from gazeway_service.store.tables import Driver, Recording

router = APIRouter(tags=["privacy"])


def _download(media_type: str) -> dict[str, Any]:
    return {"response_class": StreamingResponse, "responses": {200: {"content": {media_type: {}}}}}


@router.get("/recordings/{recording_id}/video", **_download("application/octet-stream"))
def get_video(recording_id: PathId, caller: Admin) -> StreamingResponse:
    """The file as it was uploaded, while the fleet's `video_days` keep it."""
    with caller.read() as session:
        row = caller.find(session, Recording, recording_id)
        if not row.video or not row.ended or timelines.withheld_in(session, row):
            raise NotFoundError("No video is kept for this recording, or it is withheld.")
    caller.audit_now("viewed_video", recording_id)
    return _sent(caller.gateway.blobs.open(row.video), "application/octet-stream", row.id)


@router.get("/drivers/{driver_id}/export", **_download("application/zip"))
def export_driver(driver_id: PathId, caller: Admin) -> StreamingResponse:
    """All that is stored of a driver, as JSON and media files."""
    with ExitStack() as cleanup:
        file = cleanup.enter_context(tempfile.TemporaryFile())
        with caller.read() as session, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            export.write_driver(
                archive, session, caller.gateway.blobs, caller.find(session, Driver, driver_id)
            )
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
