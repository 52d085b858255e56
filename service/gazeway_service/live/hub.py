"""A gateway's live streams, and their shared way to the workers and back."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from threading import Event, Thread
from typing import Literal

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from gazeway_service.gateway import Gateway
from gazeway_service.live.board import Board, MemoryBoard, Message, RedisBoard, stream_channel
from gazeway_service.live.stream import Stream
from gazeway_service.store.tables import new_id
from gazeway_workers.frames import FrameJob, FrameResult
from gazeway_workers.queue.base import QueueUnavailableError

ANSWER_SECONDS = 0.8
LOAD_SECONDS = 3.0
MAX_DROPPED = 0.2  # of the frames, beyond which the workers have no room for another stream
_BUCKETS = (0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.125, 0.15, 0.2, 0.3, 0.5, 0.8)

log = logging.getLogger(__name__)


class Hub:
    def __init__(self, gateway: Gateway) -> None:
        self.id, self.database = new_id(), gateway.database
        url = gateway.settings.redis_url
        self.board: Board = RedisBoard(url) if url else MemoryBoard()
        self.negotiating = 0  # offers that will be streams in a moment
        self._gateway = gateway
        self._streams: dict[str, tuple[Stream, asyncio.Task[None]]] = {}
        self._asked: dict[str, asyncio.Future[FrameResult]] = {}
        self._outcomes: deque[tuple[float, bool]] = deque(maxlen=2000)

        self.metrics = registry = CollectorRegistry()
        self._frames = Counter("gazeway_live_frames", "Live frames", ["outcome"], registry=registry)
        help_text = "From a frame's decoding to its decision"
        self.latency = Histogram(
            "gazeway_live_seconds", help_text, buckets=_BUCKETS, registry=registry
        )
        streams = Gauge("gazeway_live_streams", "Streams on this gateway", registry=registry)
        streams.set_function(self._streams.__len__)

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        closing = Event()
        reader = Thread(target=self._read_answers, args=(asyncio.get_running_loop(), closing))
        reader.start()
        try:
            yield
        finally:
            for stream, _ in self._streams.values():
                stream.stop()
            await asyncio.gather(
                *(task for _, task in self._streams.values()), return_exceptions=True
            )
            closing.set()
            await asyncio.to_thread(reader.join)
            await self.board.close()

    def is_full(self) -> bool:
        since = time.monotonic() - LOAD_SECONDS
        dropped = [was_dropped for at, was_dropped in self._outcomes if at > since]
        overloaded = len(dropped) > 50 and sum(dropped) > MAX_DROPPED * len(dropped)
        return (
            overloaded
            or len(self._streams) + self.negotiating >= self._gateway.settings.max_streams
        )

    def start(self, recording_id: str, stream: Stream) -> None:
        def finished(task: asyncio.Task[None]) -> None:
            del self._streams[recording_id]
            if not task.cancelled() and (error := task.exception()):
                log.error("Stream %s ended badly", recording_id, exc_info=error)

        task = asyncio.create_task(stream.run())
        self._streams[recording_id] = stream, task
        task.add_done_callback(finished)

    async def command(self, recording_id: str, command: Message) -> None:
        if here := self._streams.get(recording_id):
            await here[0].command(command)
        else:
            await self.board.publish(stream_channel(recording_id), command)

    async def ask(self, job: FrameJob) -> FrameResult | None:
        answer: asyncio.Future[FrameResult] = asyncio.Future()
        self._asked[job.id] = answer
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                await asyncio.to_thread(self._gateway.frames.put, job)
                return await answer
        except (TimeoutError, QueueUnavailableError):
            return None
        finally:
            del self._asked[job.id]

    def count(self, outcome: Literal["analysed", "dropped"]) -> None:
        self._frames.labels(outcome).inc()
        self._outcomes.append((time.monotonic(), outcome == "dropped"))

    def _read_answers(self, loop: asyncio.AbstractEventLoop, closing: Event) -> None:
        def deliver(result: FrameResult) -> None:
            with suppress(KeyError, asyncio.InvalidStateError):  # it came too late
                self._asked[result.job_id].set_result(result)

        while not closing.is_set():
            try:
                if result := self._gateway.frames.next_answer(self.id, 0.2):
                    loop.call_soon_threadsafe(deliver, result)
            except QueueUnavailableError:
                closing.wait(1)
