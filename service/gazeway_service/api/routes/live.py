"""Publishing a stream by WHIP (RFC 9725), and watching its state."""

import json
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any, TypeVar

from aiortc import RTCIceServer
from aiortc.sdp import candidate_from_sdp
from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import StreamingResponse
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_models.errors import ConflictError, InputError, NotFoundError
from gazeway_service.api import waits
from gazeway_service.api.access import Calibrator, Caller, Publisher, Reader, publisher_if_any
from gazeway_service.api.inputs import PathId, text_body
from gazeway_service.api.intake import ForDriver, ForVehicle
from gazeway_service.api.paging import Page, Paged
from gazeway_service.ingest.arrival import Origin, add_stream
from gazeway_service.ingest.live import ice
from gazeway_service.ingest.live.bus import driver_channel, vehicle_channel
from gazeway_service.ingest.live.hub import Hub, NoRoomError
from gazeway_service.ingest.live.messages import Calibrate, State
from gazeway_service.ingest.live.peer import MalformedSdpError, Peer
from gazeway_service.ingest.live.schedule import Schedule
from gazeway_service.ingest.live.stream import Stream
from gazeway_service.schemas import Schema, wall_time
from gazeway_service.store import fleets, keys
from gazeway_service.store.tables import NOBODY, Driver, Recording, Vehicle
from gazeway_workers.queue.base import QueueUnavailableError
from gazeway_workers.queue.roster import Roster, WorkerStatus

router = APIRouter(tags=["live"])
SDP, FRAGMENT = "application/sdp", "application/trickle-ice-sdpfrag"
MAX_SDP = 64_000
RETRY = {"Retry-After": "10"}
KEEP_ALIVE_SECONDS = 2.0
_SESSION = "/live/{recording_id}"
_OFFER: dict[str, Any] = {
    "status_code": 201,
    "response_class": Response,
    "responses": {
        201: {"content": {SDP: {}}, "description": "The answer, and a `Location` to DELETE"}
    },
    "openapi_extra": text_body(SDP),
}

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])


async def _hub(request: Request) -> Hub:
    hub: Hub = request.app.state.hub
    return hub


Live = Annotated[Hub, Depends(_hub)]


class LiveStream(Schema):
    recording_id: str
    driver_id: str | None
    """Whoever drives now."""
    vehicle_id: str | None
    started_at: datetime
    now: State | None


async def present_state(hub: Hub, channel: str) -> State | None:
    return (await _present_states(hub, [channel]))[0]


async def _present_states(hub: Hub, channels: list[str]) -> list[State | None]:
    """None where the stream has ended, or its gateway has gone quiet."""
    try:
        found = await hub.bus.present(channels)
    except QueueUnavailableError:
        return [None] * len(channels)
    return [State.model_validate(m) if m and m["type"] == "state" else None for m in found]


async def _of_driver(driver_id: PathId) -> None:
    """Declares and checks the path's id, for the routes that read either from the request."""


async def _of_vehicle(vehicle_id: PathId) -> None:
    """Likewise."""


def _on_both(method: str, path: str, **options: Any) -> Callable[[Endpoint], Endpoint]:
    """The route under a driver, and under a vehicle."""

    def add(endpoint: Endpoint) -> Endpoint:
        for owner, declare, suffix in (
            ("/drivers/{driver_id}", _of_driver, ""),
            ("/vehicles/{vehicle_id}", _of_vehicle, "_by_vehicle"),
        ):
            names: dict[str, Any] = {"name": endpoint.__name__ + suffix, "methods": [method]}
            router.add_api_route(
                owner + path, endpoint, dependencies=[Depends(declare)], **names | options
            )
        return endpoint

    return add


@router.post("/vehicles/{vehicle_id}/live", **_OFFER)
async def publish_by_vehicle(
    vehicle_id: PathId,
    form: Annotated[ForVehicle, Query()],
    request: Request,
    caller: Publisher,
    hub: Live,
) -> Response:
    """Start a stream. It replaces the vehicle's last one, and follows its assignments."""
    return await _publish(form.for_origin() | {"vehicle_id": vehicle_id}, request, caller, hub)


@router.post("/drivers/{driver_id}/live", **_OFFER)
async def publish(
    driver_id: PathId,
    form: Annotated[ForDriver, Query()],
    request: Request,
    caller: Publisher,
    hub: Live,
) -> Response:
    """Start a stream. It replaces the driver's last one. Past capacity the answer is 503."""
    return await _publish(form.for_origin() | {"driver_id": driver_id}, request, caller, hub)


async def _publish(given: dict[str, Any], request: Request, caller: Caller, hub: Hub) -> Response:
    offer = await _body(request, SDP)
    origin, workers, older = await run_in_threadpool(_prospects, caller, given)
    servers = _ice_servers(caller)
    try:
        with hub.admitted(workers, older):
            peer = Peer(servers)
            try:
                answer = await peer.answer(offer)
                begun, older = await run_in_threadpool(_begin, caller, origin)
            except BaseException:
                await peer.close()
                raise
    except NoRoomError as error:
        raise HTTPException(503, "There is no room for another stream just now.", RETRY) from error
    except MalformedSdpError as error:
        raise HTTPException(400, str(error)) from error
    recording, gateway = begun[0], caller.gateway

    def hosts() -> list[WorkerStatus]:
        return (gateway.backends.roster or Roster()).hosts(recording.estimator)

    stream = Stream(gateway.database, hub.bus, hub.relay, hosts, peer, caller.key, *begun)
    hub.start(recording.id, stream)
    for recording_id in older:  # a vehicle that lost its connection could not say so
        with suppress(QueueUnavailableError):
            await hub.command(recording_id, {"type": "stop"})
    path = request.scope["raw_path"].decode().partition("?")[0]
    headers = {"Location": f"{path}/{recording.id}", "ETag": f'"{recording.id}"'}
    return _with_links(Response(answer, 201, headers, SDP), servers)


@_on_both("OPTIONS", "/live", include_in_schema=False)
def describe_endpoint(caller: Annotated[Caller | None, Depends(publisher_if_any)]) -> Response:
    """With a key it lists the ICE servers, for clients that need them before they offer."""
    response = Response(headers={"Accept-Post": SDP})
    return _with_links(response, _ice_servers(caller) if caller else [])


@_on_both("GET", "/live", status_code=204, include_in_schema=False)
@_on_both("GET", _SESSION, status_code=204, include_in_schema=False)
def get_nothing(_: Publisher) -> None:
    """WHIP's resources have no representation."""


@_on_both("PATCH", _SESSION, status_code=204, openapi_extra=text_body(FRAGMENT))
async def trickle(recording_id: PathId, request: Request, caller: Publisher, hub: Live) -> None:
    """Add ICE candidates. An ICE restart is refused with 422: start a new stream instead."""
    await run_in_threadpool(_stream, caller, request)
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


@_on_both("DELETE", _SESSION, response_class=Response)
async def end_stream(
    recording_id: PathId, request: Request, caller: Publisher, hub: Live
) -> Response:
    """End a stream, on whichever gateway holds it. It answers once the results are final."""
    if (await run_in_threadpool(_stream, caller, request)).status == "live":
        await hub.command(recording_id, {"type": "stop"})
    await waits.ended(caller, recording_id, 5)
    return Response()


@_on_both("POST", f"{_SESSION}/calibration", status_code=202, response_class=Response)
async def calibrate_stream(
    recording_id: PathId, request: Request, wanted: Calibrate, caller: Calibrator, hub: Live
) -> None:
    """Start a guided calibration. Its prompts and result go to the cab and to viewers."""
    if (await run_in_threadpool(_stream, caller, request)).status != "live":
        raise ConflictError("The stream has ended.")
    await hub.command(recording_id, wanted.model_dump())


@router.get("/live")
async def list_streams(caller: Reader, hub: Live, pager: Paged) -> Page[LiveStream]:
    """Who is streaming now."""

    def show(row: Recording) -> LiveStream:
        return LiveStream(
            recording_id=row.id,
            driver_id=row.named_driver or None,
            vehicle_id=row.vehicle_id or None,
            started_at=wall_time(row.started_at),
            now=None,
        )

    def load() -> Page[LiveStream]:
        query = caller.select(Recording).filter_by(state="live")
        with caller.read() as session:
            return pager.query(session, query, (Recording.created_at, Recording.id), show)

    page = await run_in_threadpool(load)
    channels = [
        driver_channel(caller.fleet_id, item.driver_id)
        if item.driver_id
        else vehicle_channel(caller.fleet_id, item.vehicle_id or "")
        for item in page.items
    ]
    for item, state in zip(page.items, await _present_states(hub, channels), strict=True):
        item.now, item.driver_id = state, item.driver_id or (state.driver_id if state else None)
    return page


@_on_both(
    "GET",
    "/watch",
    response_class=StreamingResponse,
    responses={200: {"content": {"text/event-stream": {}}}},
)
async def watch(request: Request, caller: Reader, hub: Live) -> StreamingResponse:
    """The data channel's messages as server-sent events, from this stream and later ones."""

    [(kind, name)] = request.path_params.items()
    table, channel = (Driver, driver_channel) if kind == "driver_id" else (Vehicle, vehicle_channel)

    def still_allowed() -> bool:
        """A key that is not held may wait for a driver or vehicle that is yet to come."""
        held = caller.key.vehicle_id or caller.key.groups
        with caller.read() as session:
            visible = not held or session.scalar(caller.select(table).filter_by(id=name))
            return bool(visible and keys.still_valid(session, caller.key.id))

    if not await run_in_threadpool(still_allowed):
        raise NotFoundError(f"There is no {kind.removesuffix('_id')} with the id {name!r}.")

    async def messages() -> AsyncIterator[str]:
        with suppress(QueueUnavailableError):
            async with hub.bus.listen(channel(caller.fleet_id, name)) as receive:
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
    caller: Caller, given: dict[str, Any]
) -> tuple[Origin, list[WorkerStatus], list[str]]:
    """Whose stream it is, the workers that would serve it, and the streams it would replace."""
    with caller.read() as session:
        origin = caller.origin(session, **given)
        estimator = caller.gateway.estimator(origin.camera(session, caller.fleet_id)["backend"])
        older = _under_way(session, caller, origin)
    if not (workers := caller.gateway.queue.roster().hosts(estimator)):
        raise HTTPException(503, f"No worker runs `{estimator}` just now.", RETRY)
    return origin, workers, older


def _under_way(session: Session, caller: Caller, origin: Origin) -> list[str]:
    """The same driver's, and the same vehicle's unless both streams name their drivers."""
    return [
        row.id
        for row in session.scalars(caller.select(Recording).filter_by(state="live"))
        if (
            row.named_driver == origin.driver_id
            if NOBODY not in (row.named_driver, origin.driver_id)
            else row.vehicle_id == origin.vehicle_id
        )
    ]


def _begin(
    caller: Caller, origin: Origin
) -> tuple[tuple[Recording, Schedule, fleets.Rules], list[str]]:
    with caller.write() as session:
        older = _under_way(session, caller, origin)
        row = add_stream(session, caller.fleet_id, origin, caller.gateway.estimator, time.time())
        return (row, Schedule(session, row), fleets.rules_of(session, row.fleet_id)), older


def _stream(caller: Caller, request: Request) -> Recording:
    names = request.path_params
    with caller.read() as session:
        row = caller.find(session, Recording, names["recording_id"])
    own = {"recording_id": row.id, "driver_id": row.named_driver, "vehicle_id": row.vehicle_id}
    if row.source != "live" or not names.items() <= own.items():
        raise NotFoundError(f"There is no stream with the id {row.id!r} at this address.")
    return row
