"""Publishing a stream by WHIP (RFC 9725), and watching its state."""

import json
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any

from aiortc import RTCIceServer
from aiortc.sdp import candidate_from_sdp
from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import StreamingResponse
from sqlalchemy import select
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_models.errors import ConflictError, InputError, NotFoundError
from gazeway_models.zones.profile import Profile
from gazeway_service.api import waiting
from gazeway_service.api.access import Calibrator, Caller, Publisher, Reader, publisher_if_any
from gazeway_service.api.inputs import PathId
from gazeway_service.api.intake import CameraForm, add_recording
from gazeway_service.api.paging import Page, Paged
from gazeway_service.live import ice
from gazeway_service.live.bus import driver_channel
from gazeway_service.live.hub import Hub, NoRoomError
from gazeway_service.live.messages import Calibrate, State
from gazeway_service.live.peer import MalformedSdpError, Peer
from gazeway_service.live.stream import Stream
from gazeway_service.shapes import Shape, wall_time
from gazeway_service.store import fleets, profiles
from gazeway_service.store.tables import Key, Recording, Vehicle, new_id
from gazeway_workers.queue.base import QueueUnavailableError
from gazeway_workers.queue.roster import WorkerStatus

router = APIRouter(tags=["live"])
SDP, FRAGMENT = "application/sdp", "application/trickle-ice-sdpfrag"
MAX_SDP = 64_000
RETRY = {"Retry-After": "10"}
KEEP_ALIVE_SECONDS = 2.0
_SESSION = "/drivers/{driver_id}/live/{recording_id}"


async def _hub(request: Request) -> Hub:
    hub: Hub = request.app.state.hub
    return hub


Live = Annotated[Hub, Depends(_hub)]


class LiveStream(Shape):
    recording_id: str
    driver_id: str
    vehicle_id: str | None
    started_at: datetime
    now: State | None


async def present_states(hub: Hub, fleet_id: str, driver_ids: list[str]) -> list[State | None]:
    """None for a driver whose stream has ended, or whose gateway has gone quiet."""
    try:
        found = await hub.bus.present([driver_channel(fleet_id, name) for name in driver_ids])
    except QueueUnavailableError:
        return [None] * len(driver_ids)
    return [State.model_validate(m) if m and m["type"] == "state" else None for m in found]


def _text_body(media_type: str) -> dict[str, Any]:
    return {
        "requestBody": {"required": True, "content": {media_type: {"schema": {"type": "string"}}}}
    }


@router.post(
    "/drivers/{driver_id}/live",
    status_code=201,
    response_class=Response,
    responses={
        201: {"content": {SDP: {}}, "description": "The answer, and a `Location` to DELETE"}
    },
    openapi_extra=_text_body(SDP),
)
async def publish(
    driver_id: PathId,
    form: Annotated[CameraForm, Query()],
    request: Request,
    caller: Publisher,
    hub: Live,
) -> Response:
    """Start a stream. It replaces the driver's last one. Past capacity the answer is 503."""
    offer = await _body(request, SDP)
    workers, older = await run_in_threadpool(_prospects, caller, driver_id, form)
    servers = _ice_servers(caller)
    try:
        with hub.admitted(workers, older):
            peer = Peer(servers)
            try:
                answer = await peer.answer(offer)
                begun, older = await run_in_threadpool(_begin, caller, driver_id, form)
            except BaseException:
                await peer.close()
                raise
    except NoRoomError as error:
        raise HTTPException(503, "There is no room for another stream just now.", RETRY) from error
    except MalformedSdpError as error:
        raise HTTPException(400, str(error)) from error
    recording, database = begun[0], caller.gateway.database
    hub.start(recording.id, Stream(database, hub.bus, hub.relay, peer, caller.key, *begun))
    for recording_id in older:  # a vehicle that lost its connection could not say so
        with suppress(QueueUnavailableError):
            await hub.command(recording_id, {"type": "stop"})
    path = request.scope["raw_path"].decode().partition("?")[0]
    headers = {"Location": f"{path}/{recording.id}", "ETag": f'"{recording.id}"'}
    return _with_links(Response(answer, 201, headers, SDP), servers)


@router.options("/drivers/{driver_id}/live", include_in_schema=False)
def describe_endpoint(caller: Annotated[Caller | None, Depends(publisher_if_any)]) -> Response:
    """With a key it lists the ICE servers, for clients that need them before they offer."""
    response = Response(headers={"Accept-Post": SDP})
    return _with_links(response, _ice_servers(caller) if caller else [])


@router.get("/drivers/{driver_id}/live", status_code=204, include_in_schema=False)
@router.get(_SESSION, status_code=204, include_in_schema=False)
def get_nothing(_: Publisher) -> None:
    """WHIP's resources have no representation."""


@router.patch(_SESSION, status_code=204, openapi_extra=_text_body(FRAGMENT))
async def trickle(
    driver_id: PathId, recording_id: PathId, request: Request, caller: Publisher, hub: Live
) -> None:
    """Add ICE candidates. An ICE restart is refused with 422: start a new stream instead."""
    await run_in_threadpool(_stream, caller, recording_id, driver_id)
    lines = (await _body(request, FRAGMENT)).splitlines()
    if (tag := request.headers.get("if-match")) is None:  # RFC 9725, section 4.3.1
        raise HTTPException(428, "Send the stream's ETag as `If-Match`.")
    if tag in ("*", '"*"'):
        raise InputError("ICE restarts are not supported; start a new stream.")
    if tag != f'"{recording_id}"':
        raise HTTPException(412, "`If-Match` is not this stream's ETag.")
    candidates = [line for line in lines if line.startswith("a=candidate:")]
    try:
        for line in candidates:
            candidate_from_sdp(line.partition(":")[2])
    except (AssertionError, IndexError, ValueError) as error:
        raise HTTPException(400, "A candidate is malformed.") from error
    await hub.command(recording_id, {"type": "candidates", "lines": candidates})


@router.delete(_SESSION, response_class=Response)
async def end_stream(
    driver_id: PathId, recording_id: PathId, caller: Publisher, hub: Live
) -> Response:
    """End a stream, on whichever gateway holds it. It answers once the results are final."""
    if (await run_in_threadpool(_stream, caller, recording_id, driver_id)).status == "live":
        await hub.command(recording_id, {"type": "stop"})
    await waiting.ended(caller, recording_id, 5)
    return Response()


@router.post(f"{_SESSION}/calibration", status_code=202, response_class=Response)
async def calibrate_stream(
    driver_id: PathId, recording_id: PathId, wanted: Calibrate, caller: Calibrator, hub: Live
) -> None:
    """Start a guided calibration. Its prompts and result go to the cab and to viewers."""
    if (await run_in_threadpool(_stream, caller, recording_id, driver_id)).status != "live":
        raise ConflictError("The stream has ended.")
    await hub.command(recording_id, wanted.model_dump())


@router.get("/live")
async def list_streams(caller: Reader, hub: Live, pager: Paged) -> Page[LiveStream]:
    """Who is streaming now."""

    def show(row: Recording) -> LiveStream:
        return LiveStream(
            recording_id=row.id,
            driver_id=row.driver_id,
            vehicle_id=row.vehicle_id or None,
            started_at=wall_time(row.started_at),
            now=None,
        )

    def load() -> Page[LiveStream]:
        query = select(Recording).filter_by(fleet_id=caller.fleet_id, status="live")
        with caller.read() as session:
            return pager.query(session, query, (Recording.created_at, Recording.id), show)

    page = await run_in_threadpool(load)
    states = await present_states(hub, caller.fleet_id, [item.driver_id for item in page.items])
    for item, state in zip(page.items, states, strict=True):
        item.now = state
    return page


@router.get(
    "/drivers/{driver_id}/watch",
    response_class=StreamingResponse,
    responses={200: {"content": {"text/event-stream": {}}}},
)
async def watch(driver_id: PathId, caller: Reader, hub: Live) -> StreamingResponse:
    """The data channel's messages as server-sent events, from this stream and later ones."""

    def still_allowed() -> bool:
        with caller.read() as session:
            return session.get(Key, caller.key.id) is not None

    async def messages() -> AsyncIterator[str]:
        with suppress(QueueUnavailableError):
            async with hub.bus.listen(driver_channel(caller.fleet_id, driver_id)) as receive:
                while await run_in_threadpool(still_allowed):
                    yield ": listening\n\n"
                    until = time.monotonic() + KEEP_ALIVE_SECONDS
                    while (left := until - time.monotonic()) > 0:
                        if message := await receive(left):
                            yield f"data: {json.dumps(message)}\n\n"

    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingResponse(messages(), media_type="text/event-stream", headers=headers)


async def _body(request: Request, media_type: str) -> str:
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != media_type:
        raise HTTPException(415, f"The body must be {media_type}.")
    if len(body := await request.body()) > MAX_SDP:
        raise HTTPException(413, f"An SDP can be {MAX_SDP:,} bytes at most.")
    return body.decode(errors="replace")


def _ice_servers(caller: Caller) -> list[RTCIceServer]:
    settings = caller.gateway.settings
    secret = settings.turn_secret.get_secret_value() if settings.turn_secret else None
    return ice.servers(settings.ice_servers, secret, caller.key.id)


def _with_links(response: Response, servers: list[RTCIceServer]) -> Response:
    for server in servers:
        response.headers.append("Link", ice.as_link(server))
    return response


def _prospects(
    caller: Caller, driver_id: str, form: CameraForm
) -> tuple[list[WorkerStatus], list[str]]:
    """The workers that would serve a stream, and the streams that it would replace."""
    with caller.read() as session:
        older = _under_way(session, caller, driver_id)
        known = session.get(Vehicle, (caller.fleet_id, form.vehicle_id or ""))
    estimator = caller.gateway.estimator(form.backend or (known.backend if known else "onnx"))
    if not (workers := caller.gateway.queue.roster().running(estimator)):
        raise HTTPException(503, f"No worker runs `{estimator}` just now.", RETRY)
    return workers, older


def _under_way(session: Session, caller: Caller, driver_id: str) -> list[str]:
    live = select(Recording.id).filter_by(fleet_id=caller.fleet_id, status="live")
    return list(session.scalars(live.filter_by(driver_id=driver_id)))


def _begin(
    caller: Caller, driver_id: str, form: CameraForm
) -> tuple[tuple[Recording, Profile, fleets.Rules], list[str]]:
    now = round(time.time(), 3)
    with caller.write() as session:
        older = _under_way(session, caller, driver_id)
        # Its id stands in for a file's checksum, since no stream repeats another.
        identity = {"id": (recording_id := new_id()), "sha256": recording_id, "source": "live"}
        timing = {"status": "live", "started_at": now, "heard_at": now, "dated": True}
        row = add_recording(session, caller, driver_id, form, **identity, **timing)
        rules = fleets.rules_of(session, row.fleet_id)
        return (row, profiles.prior_for(session, row), rules), older


def _stream(caller: Caller, recording_id: str, driver_id: str) -> Recording:
    with caller.read() as session:
        row = caller.find(session, Recording, recording_id)
    if (row.source, row.driver_id) != ("live", driver_id):
        raise NotFoundError(f"This driver has no stream with the id {recording_id!r}.")
    return row
