"""Takes a stream's frames to the workers, and gives their observations back in order."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import AsyncIterator, Callable

import numpy as np
from av import VideoFrame

from gazeway_models.errors import GazewayError
from gazeway_models.observation import Observation
from gazeway_service.ingest.live.backlog import Arrival, Backlog
from gazeway_service.ingest.live.relay import Relay
from gazeway_service.ingest.live.tracker import Tracker
from gazeway_workers.frames import FrameResult

IN_FLIGHT = 2  # frames of each stream, so that overload thins all streams alike
EVIDENCE_FRAMES = 80
MAX_FAILED_IN_A_ROW = 100  # ten seconds' worth; a new stream then starts from a clean state

Answer = tuple[FrameResult | None, np.ndarray]

log = logging.getLogger(__name__)


class FrameFlow:
    """An error on a frame, at any step, costs that frame and is counted."""

    def __init__(self, relay: Relay, tracker: Tracker, recording_id: str) -> None:
        self._relay, self._tracker, self._recording_id = relay, tracker, recording_id
        self._backlog: Backlog[VideoFrame] = Backlog()
        self._asked: deque[tuple[float, asyncio.Task[Answer]]] = deque()
        self._busy, self.idle = asyncio.Event(), asyncio.Event()
        self._failed_in_a_row = 0
        self.pictures: deque[tuple[float, bytes]] = deque(maxlen=EVIDENCE_FRAMES)  # as JPEG
        self.failed = 0
        self.received = time.monotonic()
        self.started_at: float | None = None
        self.idle.set()

    async def receive(self, frames: AsyncIterator[tuple[float, VideoFrame]]) -> None:
        async for t, frame in frames:
            self.received = time.monotonic()
            self.started_at = self.started_at or round(time.time(), 3)
            if crowded_out := self._backlog.put(t, frame, self.received):
                self._relay.count_loss("dropped", crowded_out)
            self._ask_for_more()

    async def deliver(self, use: Callable[[Observation], None]) -> None:
        """Takes the answers in the order of their frames, whichever worker was first."""
        try:
            while await self._busy.wait():
                await self._deliver_next(use)
                self._asked.popleft()
                self._ask_for_more()
        finally:
            for _, task in self._asked:
                task.cancel()

    async def _deliver_next(self, use: Callable[[Observation], None]) -> None:
        received, answer = self._asked[0]
        try:
            result, grey = await answer
            if result is None:
                self._relay.count_loss("dropped")
                return
            use(self._tracker.observation(result, grey))
        except Exception as error:
            self.failed, self._failed_in_a_row = self.failed + 1, self._failed_in_a_row + 1
            self._relay.count_loss("failed")
            if self.failed.bit_count() == 1:  # ever more seldom, so that no log is flooded
                log.exception("A live frame failed", extra={"recording_id": self._recording_id})
            if self._failed_in_a_row >= MAX_FAILED_IN_A_ROW:
                raise GazewayError("Frame after frame failed.") from error
        else:
            self._failed_in_a_row = 0
            self._relay.count_decision(received)

    def _ask_for_more(self) -> None:
        while self._backlog and len(self._asked) < IN_FLIGHT:
            frame, skipped = self._backlog.take(time.monotonic())
            self._relay.count_loss("dropped", skipped)
            self._asked.append((frame.received, asyncio.create_task(self._ask(frame))))
        now, not_now = (self._busy, self.idle) if self._asked else (self.idle, self._busy)
        now.set()
        not_now.clear()

    async def _ask(self, frame: Arrival[VideoFrame]) -> Answer:
        jpeg, grey = await asyncio.to_thread(self._tracker.compress, frame.picture)
        self.pictures.append((frame.t, jpeg))
        return await self._relay.ask(self._tracker.job(frame.t, jpeg)), grey
