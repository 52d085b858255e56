"""Cameras that push to MediaMTX. It asks us who may, and we then read what they send."""

import logging
from functools import partial
from secrets import compare_digest
from typing import Annotated

import httpx
from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBasic, HTTPBasicCredentials
from pydantic import BaseModel, TypeAdapter, ValidationError
from starlette.concurrency import run_in_threadpool

from gazeway_models.errors import ForbiddenError, GazewayError
from gazeway_service.api import streams
from gazeway_service.api.access import Caller, publisher_if_any
from gazeway_service.api.inputs import Id
from gazeway_service.api.routes.live import Live
from gazeway_service.ingest.live.hub import Hub
from gazeway_service.ingest.live.mediamtx import MediaMtx, path_of, vehicle_in
from gazeway_service.ingest.live.pull import CODECS, Pull
from gazeway_service.store.tables import Fleet

router = APIRouter(include_in_schema=False)
_ID: TypeAdapter[str] = TypeAdapter(Id)

log = logging.getLogger(__name__)


class Attempt(BaseModel):
    """What MediaMTX tells of someone who wants in."""

    action: str
    path: str = ""
    user: str = ""
    password: str = ""


async def _mediamtx(
    hub: Live, given: Annotated[HTTPBasicCredentials | None, Depends(HTTPBasic(auto_error=False))]
) -> MediaMtx:
    if not (hub.mediamtx and given and _is_secret(given.password, hub.mediamtx)):
        raise HTTPException(401, "This is for MediaMTX, with GAZEWAY_MEDIAMTX_SECRET.")
    return hub.mediamtx


@router.post("/mediamtx/auth", status_code=204)
async def admit(
    attempt: Attempt, request: Request, hub: Live, mediamtx: Annotated[MediaMtx, Depends(_mediamtx)]
) -> None:
    """A key may only publish. Only gateways may do anything else.

    MediaMTX serves nobody while it waits for this answer, so its API cannot be called here.
    """
    if attempt.action != "publish":
        if not _is_secret(attempt.password, mediamtx):
            raise HTTPException(401, "Streams cannot be read.")
        return
    if not (attempt.user or attempt.password):  # an RTSP camera first waits to be asked
        raise HTTPException(401, "Give the key as the password.")
    try:
        caller, vehicle_id = await run_in_threadpool(_publisher, request, attempt)
        async with streams.admitted(caller, hub, {"vehicle_id": vehicle_id}):
            mediamtx.expect(attempt.path, partial(_take, caller, hub, mediamtx, attempt.path))
    except HTTPException as error:
        log.warning("A camera's push is refused. %s", error.detail)
        raise


def _is_secret(password: str, mediamtx: MediaMtx) -> bool:
    return compare_digest(password.encode(errors="replace"), mediamtx.secret.encode())


def _publisher(request: Request, attempt: Attempt) -> tuple[Caller, str]:
    """No refusal repeats the path, in which a key may have been put by mistake."""
    bearer = HTTPAuthorizationCredentials(scheme="Bearer", credentials=attempt.password)
    try:
        caller = publisher_if_any(request, bearer)
    except HTTPException as error:
        detail = "The password is not a valid key." if error.status_code == 401 else error.detail
        raise HTTPException(error.status_code, detail) from None
    assert caller
    with caller.read() as session:
        fleet = session.get_one(Fleet, caller.fleet_id).name
        try:
            vehicle_id = _ID.validate_python(vehicle_in(attempt.path))
            caller.check_sending(session, {vehicle_id})
        except (ValidationError, ForbiddenError):
            vehicle_id = ""
    if not vehicle_id or attempt.path != path_of(fleet, vehicle_id):
        path = path_of(fleet, caller.key.vehicle_id or "VEHICLE")
        raise HTTPException(403, f"The key {caller.key.id} pushes only to `{path}`, in its reach.")
    return caller, vehicle_id


async def _take(caller: Caller, hub: Hub, mediamtx: MediaMtx, path: str) -> None:
    """A push that is not taken is left unread, and so is soon disconnected."""
    try:
        if not (push := await mediamtx.next_push(path)):
            raise GazewayError("It sent nothing that MediaMTX can read.")
        if not (track := next(filter(CODECS.__contains__, push.tracks), None)):
            raise GazewayError(f"It sends {', '.join(push.tracks)}: set it to H.264 or H.265.")
        given, source = {"vehicle_id": vehicle_in(path)}, Pull(mediamtx.address_of(path), track)
        await streams.start(caller, hub, given, source)
    except (GazewayError, HTTPException, httpx.HTTPError) as error:
        log.warning("The push to %s is refused. %s", path, getattr(error, "detail", error))
    except Exception:
        log.exception("The push to %s failed", path)
