"""A gateway's live streams."""

import asyncio
import logging
from collections.abc import AsyncIterator, Collection, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, nullcontext

from prometheus_client import CollectorRegistry, Gauge

from gazeway_service.ingest.live.bus import Bus, MemoryBus, Message, RedisBus, stream_channel
from gazeway_service.ingest.live.mediamtx import MediaMtx
from gazeway_service.ingest.live.relay import Relay
from gazeway_service.ingest.live.stream import Stream
from gazeway_service.settings import Settings
from gazeway_workers.queue.live import FrameQueue
from gazeway_workers.queue.roster import WorkerStatus

log = logging.getLogger(__name__)


class NoRoomError(Exception):
    """Another stream would slow down those that run."""


class Hub:
    def __init__(self, settings: Settings, frames: FrameQueue) -> None:
        url = settings.redis_url
        self.bus: Bus = RedisBus(url) if url else MemoryBus()
        self.metrics = CollectorRegistry()
        self.relay = Relay(frames, self.metrics)
        secret = settings.mediamtx_secret
        self.mediamtx = MediaMtx(settings, secret.get_secret_value()) if secret else None
        self._max_streams = settings.max_streams
        self._streams: dict[str, tuple[Stream, asyncio.Task[None]]] = {}
        self._negotiating = 0  # offers that will be streams in a moment
        streams = Gauge("gazeway_live_streams", "Streams on this gateway", registry=self.metrics)
        streams.set_function(self._streams.__len__)

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        async with self.relay.open():
            try:
                async with self.mediamtx.open() if self.mediamtx else nullcontext():
                    yield
            finally:
                for stream, _ in self._streams.values():
                    stream.stop("The gateway was shut down.")
                tasks = [task for _, task in self._streams.values()]
                await asyncio.gather(*tasks, return_exceptions=True)
                await self.bus.close()

    @contextmanager
    def admitted(
        self, workers: Sequence[WorkerStatus], replaced: Collection[str]
    ) -> Iterator[None]:
        """Holds a place during the negotiation. A stream that replaces one here gets its place."""
        held = self._streams.keys()
        streams = len(held - set(replaced)) + self._negotiating + 1
        fits = not held.isdisjoint(replaced) or self.relay.capacity.fits(streams, workers)
        if streams > self._max_streams or not fits:
            raise NoRoomError
        self._negotiating += 1
        try:
            yield
        finally:
            self._negotiating -= 1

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
            await self.bus.publish(stream_channel(recording_id), command)
