"""The MediaMTX that takes cameras' RTMP, RTSP and SRT for us, as its control API shows it."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import unquote

import httpx
from pydantic import BaseModel

from gazeway_service.settings import Settings

USER = "gazeway"
BEGIN_SECONDS = 20.0  # from signing in to the first video, which MediaMTX waits 10 s for
UNREAD_SECONDS = 6.0  # after which a camera whose stream no gateway takes is disconnected
SWEEP_SECONDS = 2.0
# Each kind of publisher, and where the API lists it.
_CONNECTIONS = {
    "rtmpConn": "rtmpconns",
    "rtmpsConn": "rtmpsconns",
    "rtspSession": "rtspsessions",
    "rtspsSession": "rtspssessions",
    "srtConn": "srtconns",
}


class _Connection(BaseModel, frozen=True):
    type: str
    id: str


class Push(BaseModel):
    """One of MediaMTX's paths."""

    name: str
    ready: bool
    source: _Connection | None
    tracks: list[str] = []
    readers: list[_Connection] = []


def path_of(fleet: str, vehicle_id: str) -> str:
    """A path has few characters to choose from, so any other is a dot and two hex digits a byte."""

    def escaped(match: re.Match[str]) -> str:
        return "".join(f".{byte:02X}" for byte in match[0].encode())

    return "/".join(re.sub(r"[^A-Za-z0-9_-]", escaped, name) for name in (fleet, vehicle_id))


def vehicle_in(path: str) -> str:
    return unquote(path.rpartition("/")[2].replace(".", "%"))


class MediaMtx:
    def __init__(self, settings: Settings, secret: str) -> None:
        self.secret, self._rtsp = secret, httpx.URL(settings.mediamtx_rtsp)
        api = httpx.URL(settings.mediamtx_api).join("/v3/")
        self._client = httpx.AsyncClient(base_url=api, auth=(USER, secret), trust_env=False)
        self._taking: dict[str, asyncio.Task[None]] = {}  # by path

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        async with self._client:
            sweeping = asyncio.create_task(self._sweep())
            try:
                yield
            finally:
                for task in (tasks := [sweeping, *self._taking.values()]):
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)

    def expect(self, path: str, take: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Runs `take` in the background, unless an earlier sign-in still awaits that path."""
        if path not in self._taking:
            self._taking[path] = task = asyncio.create_task(take())
            task.add_done_callback(lambda _: self._taking.pop(path))

    def address_of(self, path: str) -> str:
        """It holds the secret."""
        return str(self._rtsp.copy_with(username=USER, password=self.secret, path=f"/{path}"))

    async def next_push(self, path: str) -> Push | None:
        """Unread, since a camera that lost its link stays until its new connection takes over."""
        until, pause = time.monotonic() + BEGIN_SECONDS, 0.05
        while time.monotonic() < until:
            await asyncio.sleep(pause := min(0.5, 1.5 * pause))
            for push in await self._unread():
                if push.name == path:
                    return push
        return None

    async def _unread(self) -> list[Push]:
        listed = await self._client.get("paths/list", params={"itemsPerPage": 100_000})
        pushes = map(Push.model_validate, listed.raise_for_status().json()["items"])
        return [push for push in pushes if push.ready and not push.readers]

    async def _sweep(self) -> None:
        """Whatever ended its stream, even a gateway's death, the camera must sign in afresh."""
        since: dict[_Connection, float] = {}
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            with suppress(httpx.HTTPError, ValueError):  # with MediaMTX away, no camera is there
                unread, now = [push.source for push in await self._unread()], time.monotonic()
                since = {source: since.get(source, now) for source in unread if source}
                for source, began in since.items():
                    if now - began >= UNREAD_SECONDS and source.type in _CONNECTIONS:
                        await self._client.post(f"{_CONNECTIONS[source.type]}/kick/{source.id}")
