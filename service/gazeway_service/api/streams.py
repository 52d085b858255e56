"""Admits and starts a live stream, whether it comes by WHIP or through MediaMTX."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from fastapi import HTTPException
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_service.api.access import Caller
from gazeway_service.ingest.arrival import Origin, add_stream
from gazeway_service.ingest.live.hub import Hub, NoRoomError
from gazeway_service.ingest.live.schedule import Schedule
from gazeway_service.ingest.live.stream import Source, Stream
from gazeway_service.store import fleets
from gazeway_service.store.tables import NOBODY, Recording
from gazeway_workers.queue.base import QueueUnavailableError
from gazeway_workers.queue.roster import Roster, WorkerStatus

RETRY = {"Retry-After": "10"}


@asynccontextmanager
async def admitted(caller: Caller, hub: Hub, given: dict[str, Any]) -> AsyncIterator[Origin]:
    """Holds a place for it, or raises the reason why there is none."""
    origin, workers, older = await run_in_threadpool(_prospects, caller, given)
    try:
        with hub.admitted(workers, older):
            yield origin
    except NoRoomError as error:
        raise HTTPException(503, "There is no room for another stream just now.", RETRY) from error


async def start(
    caller: Caller,
    hub: Hub,
    given: dict[str, Any],
    source: Source,
    connect: Callable[[], Awaitable[None]] | None = None,
) -> Recording:
    """`connect` runs once it has a place. The source is closed if it does not start."""
    try:
        async with admitted(caller, hub, given) as origin:
            if connect:
                await connect()
            begun, older = await run_in_threadpool(_begin, caller, origin)
    except BaseException:
        await source.close()
        raise
    recording, gateway = begun[0], caller.gateway

    def hosts() -> list[WorkerStatus]:
        return (gateway.backends.roster or Roster()).hosts(recording.estimator)

    stream = Stream(gateway.database, hub.bus, hub.relay, hosts, source, caller.key, *begun)
    hub.start(recording.id, stream)
    for recording_id in older:  # a vehicle that lost its connection could not say so
        with suppress(QueueUnavailableError):
            await hub.command(recording_id, {"type": "stop"})
    return recording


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
