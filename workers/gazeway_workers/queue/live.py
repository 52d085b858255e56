"""The way of live video from a gateway to one worker, and of the answers back.

Nothing is stored on the way, and anything may be lost: the stream then goes on from a key frame.
"""

import asyncio
import logging
import select
import socket
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from functools import partial
from threading import Lock
from typing import Any, Protocol, cast

import redis.asyncio

from gazeway_workers.queue.base import QueueUnavailableError
from gazeway_workers.queue.frames import Answer, AnyAnswer, AnyOrder, Order
from gazeway_workers.queue.server import RedisClient, parsed

MAX_UNSENT = 16 * 2**20  # bytes in a gateway, for a worker or a Redis that does not read
QUIET_SECONDS = 3.0  # after which a subscription is pinged, and after as long again, renewed

Send = Callable[[str, Order], None]  # to the worker of this id. It never waits
Hear = Callable[[Answer], None]

log = logging.getLogger(__name__)


class Port(Protocol):
    """A worker's end."""

    def take(self, timeout: float) -> Iterable[Order]:
        """All that has come. It waits only for the first."""

    def answer(self, gateway: str, answer: Answer) -> None:
        """Any thread may call it."""


class FrameQueue(Protocol):
    def port(self, worker: str) -> Callable[[], Port]:
        """To be called in the worker's live process. Each new process needs its own."""

    def open(self, gateway: str, hear: Hear) -> AbstractAsyncContextManager[Send]: ...


class MemoryFrameQueue:
    """For a gateway's own workers: lines of JSON, straight between its event loop and them."""

    def __init__(self) -> None:
        self._ends: dict[str, tuple[socket.socket, socket.socket]] = {}

    def port(self, worker: str) -> Callable[[], Port]:
        old, self._ends[worker] = self._ends.get(worker, ()), socket.socketpair()
        for end in old:
            end.close()
        return partial(_SocketPort, self._ends[worker][1])

    @asynccontextmanager
    async def open(self, gateway: str, hear: Hear) -> AsyncIterator[Send]:
        lines: dict[str, _Line] = {}

        def send(worker: str, order: Order) -> None:
            if ends := self._ends.get(worker):
                if worker in lines and lines[worker].end is not ends[0]:  # a new process
                    lines.pop(worker).close()
                if worker not in lines:
                    lines[worker] = _Line(ends[0], hear)
                lines[worker].send(_line(order))

        try:
            yield send
        finally:
            for line in lines.values():
                line.close()


class _Line(asyncio.Protocol):
    def __init__(self, end: socket.socket, hear: Hear) -> None:
        self.end, self._hear, self._lines = end, hear, _Lines()
        self._transport: asyncio.WriteTransport | None = None
        self._early: list[bytes] = []
        connecting = asyncio.get_running_loop().create_connection(lambda: self, sock=end.dup())
        self._connecting = asyncio.create_task(connecting)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.WriteTransport, transport)
        while self._early:
            self._transport.write(self._early.pop(0))

    def data_received(self, data: bytes) -> None:
        for line in self._lines.feed(data):
            _pass_on(line, self._hear)

    def send(self, line: bytes) -> None:
        if not (transport := self._transport):
            self._early.append(line)
        elif not transport.is_closing() and transport.get_write_buffer_size() < MAX_UNSENT:
            transport.write(line)

    def close(self) -> None:
        self._connecting.cancel()
        if self._transport:
            self._transport.abort()


class _SocketPort:
    def __init__(self, end: socket.socket) -> None:
        self._end, self._lines, self._writing = end, _Lines(), Lock()

    def take(self, timeout: float) -> Iterator[Order]:
        if select.select([self._end], [], [], timeout)[0]:
            if not (data := self._end.recv(2**18)):
                raise EOFError
            yield from _orders(self._lines.feed(data))

    def answer(self, gateway: str, answer: Answer) -> None:
        with self._writing:
            self._end.sendall(_line(answer))


class _Lines:
    def __init__(self) -> None:
        self._rest = b""

    def feed(self, data: bytes) -> list[str]:
        *lines, self._rest = (self._rest + data).split(b"\n")
        return [line.decode() for line in lines]


class RedisFrameQueue:
    """A channel for each worker and each gateway. Redis keeps nothing that is published."""

    def __init__(self, url: str) -> None:
        self._url = url

    def port(self, worker: str) -> Callable[[], Port]:
        return partial(_RedisPort, self._url, worker)

    @asynccontextmanager
    async def open(self, gateway: str, hear: Hear) -> AsyncIterator[Send]:
        link = _RedisLink(self._url)
        listening = asyncio.create_task(link.listen(gateway, hear))
        try:
            yield link.send
        finally:
            listening.cancel()
            await asyncio.wait([listening])
            await link.close()


class _RedisLink:
    def __init__(self, url: str) -> None:
        self._client: Any = redis.asyncio.Redis.from_url(
            url, protocol=2, socket_timeout=2, socket_connect_timeout=2
        )
        self._unsent: deque[tuple[str, bytes]] = deque()
        self._size = 0
        self._sending: asyncio.Task[None] | None = None

    def send(self, worker: str, order: Order) -> None:
        if self._size < MAX_UNSENT:
            self._unsent.append((_channel(worker), line := _line(order)))
            self._size += len(line)
        if self._sending is None or self._sending.done():
            self._sending = asyncio.create_task(self._send_all())

    async def listen(self, gateway: str, hear: Hear) -> None:
        while True:
            with suppress(redis.RedisError):
                async with self._client.pubsub() as subscription:
                    await subscription.subscribe(_channel(gateway))
                    quiet = 0
                    while quiet < 2:
                        found = await subscription.get_message(timeout=QUIET_SECONDS)
                        if quiet := 0 if found else quiet + 1:
                            await subscription.ping()
                        elif found["type"] == "message":
                            _pass_on(found["data"].decode(errors="replace"), hear)
            await asyncio.sleep(0.2)

    async def close(self) -> None:
        if self._sending:
            await self._sending
        await self._client.aclose()

    async def _send_all(self) -> None:
        while self._unsent:
            batch, self._size = self._client.pipeline(transaction=False), 0
            while self._unsent:
                batch.publish(*self._unsent.popleft())
            with suppress(redis.RedisError):
                await batch.execute()


class _RedisPort:
    def __init__(self, url: str, worker: str) -> None:
        self._redis, self._channel = RedisClient(url), _channel(worker)
        self._subscription: Any = None
        self._heard = self._pinged = 0.0

    def take(self, timeout: float) -> list[Order]:
        lines, now = [], time.monotonic()
        try:
            with self._redis.use() as client:
                if self._subscription is None:
                    self._subscription, self._heard = client.pubsub(), now
                    self._subscription.subscribe(self._channel)
                while found := self._subscription.get_message(timeout=timeout):
                    lines += [found["data"]] if found["type"] == "message" else []
                    self._heard, timeout = now, 0
                if self._heard < self._pinged < now - QUIET_SECONDS:
                    raise redis.TimeoutError("It does not answer.")
                if self._pinged <= self._heard < now - QUIET_SECONDS:
                    self._pinged = now
                    self._subscription.ping()
        except QueueUnavailableError:
            self._subscription.close()
            self._subscription = None
            raise
        return list(_orders(lines))

    def answer(self, gateway: str, answer: Answer) -> None:
        with self._redis.use() as client:
            client.publish(_channel(gateway), _line(answer))


def _channel(listener: str) -> str:
    return f"gazeway:video:{listener}"


def _line(message: Order | Answer) -> bytes:
    return message.model_dump_json().encode() + b"\n"


def _orders(lines: Iterable[str]) -> Iterator[Order]:
    return (order.root for line in lines if (order := parsed(AnyOrder, line)))


def _pass_on(line: str, hear: Hear) -> None:
    try:
        if answer := parsed(AnyAnswer, line):
            hear(answer.root)
    except Exception:  # every stream of the gateway depends on this reader
        log.exception("A worker's answer could not be used")
