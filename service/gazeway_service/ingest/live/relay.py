"""The way that all of a gateway's live frames share, to the workers and back."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from threading import Event, Thread
from typing import Literal

from prometheus_client import CollectorRegistry, Counter, Histogram

from gazeway_service.ingest.live.capacity import CODECS, Capacity, Usage
from gazeway_service.store.tables import new_id
from gazeway_workers.frames import FrameJob, FrameResult
from gazeway_workers.queue.base import QueueUnavailableError
from gazeway_workers.queue.live import FrameQueue

ANSWER_SECONDS = 0.8
_BUCKETS = (0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.125, 0.15, 0.2, 0.3, 0.5, 0.8)

log = logging.getLogger(__name__)


class Relay:
    def __init__(self, frames: FrameQueue, registry: CollectorRegistry) -> None:
        self.id, self.capacity = new_id(), Capacity()
        self._frames = frames
        self._asked: dict[str, asyncio.Future[FrameResult]] = {}
        self._counts = Counter("gazeway_live_frames", "Live frames", ["outcome"], registry=registry)
        meaning = "From a frame's decoding to its decision"
        self._delays = Histogram(
            "gazeway_live_seconds", meaning, buckets=_BUCKETS, registry=registry
        )

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        closing = Event()
        reader = Thread(target=self._read_answers, args=(asyncio.get_running_loop(), closing))
        reader.start()
        meter = asyncio.create_task(self._meter())
        await asyncio.sleep(0)  # its first reading
        try:
            yield
        finally:
            meter.cancel()
            closing.set()
            await asyncio.to_thread(reader.join)

    async def ask(self, job: FrameJob) -> FrameResult | None:
        answer: asyncio.Future[FrameResult] = asyncio.Future()
        self._asked[job.id] = answer
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                await asyncio.to_thread(self._frames.put, job)
                return await answer
        except (TimeoutError, QueueUnavailableError):
            return None
        finally:
            del self._asked[job.id]

    def count_decision(self, received: float) -> None:
        now = time.monotonic()
        self._counts.labels("analysed").inc()
        self._delays.observe(now - received)
        self.capacity.note_frame(now, now - received)

    def count_loss(self, outcome: Literal["dropped", "failed"], frames: int = 1) -> None:
        self._counts.labels(outcome).inc(frames)

    async def _meter(self) -> None:
        while True:
            self.capacity.note_usage(Usage(time.monotonic(), time.thread_time(), CODECS.seconds))
            await asyncio.sleep(0.25)

    def _read_answers(self, loop: asyncio.AbstractEventLoop, closing: Event) -> None:
        def deliver(result: FrameResult) -> None:
            with suppress(KeyError, asyncio.InvalidStateError):  # it came too late
                self._asked[result.job_id].set_result(result)

        while not closing.is_set():
            try:
                if result := self._frames.next_answer(self.id, 0.2):
                    loop.call_soon_threadsafe(deliver, result)
            except QueueUnavailableError:
                closing.wait(0.2)
