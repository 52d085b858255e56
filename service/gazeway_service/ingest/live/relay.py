"""The way that all of a gateway's live streams share, to the workers and back."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Literal

from prometheus_client import CollectorRegistry, Counter, Histogram

from gazeway_service.ingest.live.capacity import Capacity, Usage
from gazeway_service.ingest.live.placement import Placement
from gazeway_service.store.tables import new_id
from gazeway_workers.queue.frames import Answer, Cut, Evidence, Lost, Order, Sight
from gazeway_workers.queue.live import FrameQueue, Send

STILL_SECONDS, CLIP_SECONDS = 2.0, 6.0  # that a save waits for one
_BUCKETS = (0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.125, 0.15, 0.2, 0.3, 0.5, 0.8)


class Relay:
    def __init__(self, frames: FrameQueue, registry: CollectorRegistry) -> None:
        self.id = new_id()
        self.capacity, self.placement = Capacity(self.id), Placement(self.id)
        self.streams: dict[str, Callable[[Sight | Lost], None]] = {}  # who hears their answers
        self._frames = frames
        self._send: Send = lambda *_: None
        self._cuts: dict[str, asyncio.Future[dict[str, bytes]]] = {}
        self._counts = Counter("gazeway_live_frames", "Live frames", ["outcome"], registry=registry)
        self._analysed = self._counts.labels("analysed")
        meaning = "From a frame's arrival to its decision"
        self._delays = Histogram(
            "gazeway_live_seconds", meaning, buckets=_BUCKETS, registry=registry
        )
        meaning = "Streams that went on with another worker"
        self.handovers = Counter("gazeway_live_handovers", meaning, registry=registry)

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        async with self._frames.open(self.id, self.hear) as self._send:
            meter = asyncio.create_task(self._meter())
            await asyncio.sleep(0)  # its first reading
            try:
                yield
            finally:
                meter.cancel()

    def send(self, worker: str, order: Order) -> None:
        self._send(worker, order)

    def hear(self, answer: Answer) -> None:
        if isinstance(answer, Evidence):
            with suppress(KeyError, asyncio.InvalidStateError):  # it came too late
                self._cuts[answer.id].set_result(answer.files)
        elif hear := self.streams.get(answer.stream):
            hear(answer)

    async def cut(self, worker: str, wanted: Cut) -> dict[str, bytes]:
        answer = self._cuts[wanted.id] = asyncio.Future[dict[str, bytes]]()
        try:
            self.send(worker, wanted)
            return await asyncio.wait_for(answer, CLIP_SECONDS if wanted.clip else STILL_SECONDS)
        except TimeoutError:
            return {}
        finally:
            del self._cuts[wanted.id]

    def count_decision(self, received: float) -> None:
        now = time.monotonic()
        self._analysed.inc()
        self._delays.observe(now - received)
        self.capacity.note_frame(now, now - received)

    def count_loss(self, outcome: Literal["dropped", "failed"], frames: int = 1) -> None:
        self._counts.labels(outcome).inc(frames)

    async def _meter(self) -> None:
        while True:
            self.capacity.note_usage(Usage(time.monotonic(), time.thread_time()))
            await asyncio.sleep(0.5)
