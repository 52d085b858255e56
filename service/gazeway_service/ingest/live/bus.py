"""Where gateways leave a stream's present state for each other, and pass messages on."""

import asyncio
import json
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, suppress
from typing import Any, Protocol

import redis.asyncio

from gazeway_workers.queue.base import QueueUnavailableError

Message = dict[str, Any]
Listener = Callable[[float], Awaitable[Message | None]]  # the next message, or None on timeout
FRESH_SECONDS = 2.0  # a state that is not renewed within this is gone
BACKLOG = 100  # messages for a listener that has fallen behind
MAX_UNSENT = 1000
GATHER_SECONDS = 0.04  # viewers wait this long, so that many streams share a call to Redis


class Bus(Protocol):
    def post(self, channel: str, message: Message, keep: bool = False) -> None:
        """Never waits, and may lose it. With `keep`, it becomes the channel's present state."""

    async def publish(self, channel: str, message: Message) -> None:
        """Raises if it cannot be sent."""

    async def present(self, channels: list[str]) -> list[Message | None]: ...

    def listen(self, channel: str) -> AbstractAsyncContextManager[Listener]: ...

    async def close(self) -> None: ...


class MemoryBus:
    def __init__(self) -> None:
        self._states: dict[str, tuple[float, Message]] = {}
        self._listeners: dict[str, list[asyncio.Queue[Message]]] = defaultdict(list)

    async def publish(self, channel: str, message: Message) -> None:
        self.post(channel, message)

    def post(self, channel: str, message: Message, keep: bool = False) -> None:
        if keep:
            self._states.pop(channel, None)  # so that the stalest is always first
            self._states[channel] = time.monotonic() + FRESH_SECONDS, message
            self._expire()
        for inbox in self._listeners.get(channel, ()):
            if inbox.full():
                inbox.get_nowait()
            inbox.put_nowait(message)

    async def present(self, channels: list[str]) -> list[Message | None]:
        self._expire()
        return [self._states.get(channel, (0, None))[1] for channel in channels]

    @asynccontextmanager
    async def listen(self, channel: str) -> AsyncIterator[Listener]:
        inbox: asyncio.Queue[Message] = asyncio.Queue(BACKLOG)

        async def receive(timeout: float) -> Message | None:
            with suppress(TimeoutError):
                async with asyncio.timeout(timeout):
                    return await inbox.get()
            return None

        self._listeners[channel].append(inbox)
        try:
            yield receive
        finally:
            self._listeners[channel].remove(inbox)
            if not self._listeners[channel]:
                del self._listeners[channel]

    async def close(self) -> None:
        self._states.clear()

    def _expire(self) -> None:
        now = time.monotonic()
        while (first := next(iter(self._states), None)) and self._states[first][0] < now:
            del self._states[first]


class RedisBus:
    def __init__(self, url: str) -> None:
        self._client: Any = redis.asyncio.Redis.from_url(
            url, protocol=2, socket_timeout=2, socket_connect_timeout=2, max_connections=10_000
        )
        self._posted: deque[tuple[str, str, bool]] = deque(maxlen=MAX_UNSENT)
        self._sending: asyncio.Task[None] | None = None

    def post(self, channel: str, message: Message, keep: bool = False) -> None:
        self._posted.append((f"gazeway:live:{channel}", json.dumps(message), keep))
        if self._sending is None or self._sending.done():
            self._sending = asyncio.create_task(self._send_posted())

    async def publish(self, channel: str, message: Message) -> None:
        with _reaching():
            await self._client.publish(f"gazeway:live:{channel}", json.dumps(message))

    async def present(self, channels: list[str]) -> list[Message | None]:
        with _reaching():
            texts = (
                await self._client.mget([f"gazeway:live:{c}" for c in channels]) if channels else []
            )
        return [_read(text) for text in texts]

    @asynccontextmanager
    async def listen(self, channel: str) -> AsyncIterator[Listener]:
        async def receive(timeout: float) -> Message | None:
            with _reaching():
                found = await subscription.get_message(timeout=timeout)
            return _read(found["data"]) if found and found["type"] == "message" else None

        async with self._client.pubsub() as subscription:
            with _reaching():
                await subscription.subscribe(f"gazeway:live:{channel}")
                await subscription.get_message(timeout=2)  # its confirmation
            yield receive

    async def close(self) -> None:
        if self._sending:
            await self._sending
        await self._client.aclose()

    async def _send_posted(self) -> None:
        """Apart from the streams, so that a silent Redis delays no alert to a cab."""
        while self._posted:
            await asyncio.sleep(GATHER_SECONDS)
            batch = self._client.pipeline(transaction=False)
            while self._posted:
                name, text, keep = self._posted.popleft()
                if keep:
                    batch.set(name, text, px=int(FRESH_SECONDS * 1000))
                batch.publish(name, text)
            with suppress(redis.RedisError):
                await batch.execute()


def _read(text: bytes | None) -> Message | None:
    with suppress(ValueError):
        return message if isinstance(message := json.loads(text or "0"), dict) else None
    return None


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except redis.RedisError as error:
        raise QueueUnavailableError(f"Redis is unavailable: {error}") from error


def driver_channel(fleet_id: str, driver_id: str) -> str:
    return f"driver:{fleet_id}:{driver_id}"


def vehicle_channel(fleet_id: str, vehicle_id: str) -> str:
    return f"vehicle:{fleet_id}:{vehicle_id}"


def stream_channel(recording_id: str) -> str:
    """For commands to the gateway that holds the stream."""
    return f"stream:{recording_id}"
