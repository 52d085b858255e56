"""Keeps the agents' reports: their health in SQL, and their states on the bus.

Most reports say nothing new. Those are stored together, and the gateway renews each state itself,
which the bus would otherwise drop long before the next report.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from itertools import takewhile

from starlette.concurrency import run_in_threadpool

from gazeway_service.ingest.live.bus import (
    FRESH_SECONDS,
    Bus,
    Message,
    driver_channel,
    vehicle_channel,
)
from gazeway_service.ingest.live.messages import State
from gazeway_service.store import agents
from gazeway_service.store.agents import Heard
from gazeway_service.store.database import DATABASE_AWAY, Database
from gazeway_workers.agent.messages import AgentReport, AgentSetup
from gazeway_workers.queue.base import QueueUnavailableError

REPORT_SECONDS = AgentSetup().report_seconds
STATE_SECONDS = 1.5 * REPORT_SECONDS  # for which a state is `now`
SILENT_SECONDS = 4.5 * REPORT_SECONDS  # four reports were missed
STORE_SECONDS = 5.0
TICK = 0.1
ENDED = {"type": "ended", "recording_id": "", "error": None}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Shown:
    channels: list[str]  # the vehicle's is first
    message: Message
    until: float
    posted_at: float = 0.0


class Presence:
    def __init__(self, database: Database, bus: Bus) -> None:
        self._database, self._bus = database, bus
        self._stored: dict[str, object] = {}  # the gist of each vehicle's last report
        self._unstored: dict[str, Heard] = {}
        self._shown: dict[str, _Shown] = {}  # in the order of their posting

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        steps = (self._renew, TICK), (self._store, STORE_SECONDS)
        tasks = [asyncio.create_task(_repeat(*step)) for step in steps]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, self._store(), return_exceptions=True)

    async def hear(self, fleet_id: str, vehicle: str, driver_id: str, report: AgentReport) -> None:
        channels = [name := vehicle_channel(fleet_id, vehicle)]
        channels += [driver_channel(fleet_id, driver_id)] if driver_id else []
        if report.state:
            # It has no recording until its batch is sent.
            state = State.of_decision(report.state.decision(), "", driver_id)
            message = state.model_dump(mode="json")
            self._post(_Shown(channels, message, time.monotonic() + STATE_SECONDS))
        elif shown := self._shown.pop(name, None):
            for channel in shown.channels:
                self._bus.post(channel, ENDED, keep=True)
        heard = Heard(fleet_id, vehicle, time.time(), report.status, report.health.model_dump())
        gist = report.status, report.health.problem
        if self._stored.get(name) == gist:
            self._unstored[name] = heard
        else:
            await run_in_threadpool(self._add, heard)
            self._stored[name] = gist

    def _post(self, shown: _Shown) -> None:
        self._shown.pop(shown.channels[0], None)
        self._shown[shown.channels[0]] = replace(shown, posted_at=time.monotonic())
        for channel in shown.channels:
            self._bus.post(channel, shown.message, keep=True)

    async def _renew(self) -> None:
        now = time.monotonic()
        due = list(takewhile(lambda s: now - s.posted_at > FRESH_SECONDS / 2, self._shown.values()))
        names = [shown.channels[0] for shown in due]
        for name, shown, present in zip(names, due, await self._bus.present(names), strict=True):
            if self._shown.get(name) is not shown:
                continue
            if now < shown.until and present in (None, shown.message):
                self._post(shown)
            else:  # or its next report has reached another gateway
                del self._shown[name]

    def _add(self, heard: Heard) -> None:
        with self._database.write(heard.fleet_id) as session:
            agents.add(session, heard)

    async def _store(self) -> None:
        reports, self._unstored = list(self._unstored.values()), {}

        def renew() -> None:
            with self._database.write(None, quietly=True) as session:
                agents.renew(session, reports)

        if reports:
            await run_in_threadpool(renew)


async def _repeat(step: Callable[[], Awaitable[None]], seconds: float) -> None:
    while True:
        await asyncio.sleep(seconds)
        try:
            await step()
        except (QueueUnavailableError, *DATABASE_AWAY):  # the next reports make up for it
            await asyncio.sleep(1)
        except Exception:
            log.exception("The agents' reports could not be kept")
