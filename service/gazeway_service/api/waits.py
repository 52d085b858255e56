"""Waits for background work, without holding a thread. It may end on another replica."""

import asyncio
import time
from collections.abc import Callable

from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_service.api.access import Caller
from gazeway_service.store.tables import NO_VEHICLE, NOBODY, Recording, Trash, unindexed
from gazeway_service.store.tables.timeline import SCORED


async def until(caller: Caller, done: Callable[[Session], bool], seconds: float) -> bool:
    def check() -> bool:
        with caller.read() as session:
            return done(session)

    start = time.monotonic()
    while not await run_in_threadpool(check):
        waited = time.monotonic() - start
        if waited >= seconds:
            return False
        await asyncio.sleep(min(seconds - waited, 0.5, 0.03 + waited / 20))
    return True


async def ended(caller: Caller, recording_id: str, seconds: float) -> bool:
    status = select(Recording.state).where(Recording.id == recording_id)
    return await until(caller, lambda s: s.scalar(status) in ("done", "failed", None), seconds)


async def settled(caller: Caller, seconds: float, *which: ColumnElement[bool]) -> None:
    """Until the changes to these recordings, or to all, show in their results."""
    stale = select(Recording.id).where(Recording.stale > 0, Recording.is_in(SCORED), *which)
    stale = stale.limit(1).where(
        Recording.error.is_(None), unindexed(Recording.fleet_id) == caller.fleet_id
    )
    trash = select(Trash.blob).filter_by(fleet_id=caller.fleet_id, due_at=0).limit(1)
    await until(caller, lambda s: not (s.scalar(stale) or s.scalar(trash)), seconds)


def related_to(row: Recording) -> ColumnElement[bool]:
    """The recordings of its vehicle, those of its named driver, and its copies."""
    return or_(
        Recording.vehicle_id.in_({row.vehicle_id} - {NO_VEHICLE}),
        Recording.named_driver.in_({row.named_driver} - {NOBODY}),
        Recording.sha256 == row.sha256,
    )
