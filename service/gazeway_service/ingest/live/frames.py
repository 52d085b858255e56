"""Takes a stream's compressed frames to its worker, and gives the observations back in order."""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Callable

from gazeway_models.errors import GazewayError
from gazeway_models.observation import Observation, tick_of
from gazeway_models.vision.seating import Seating
from gazeway_service.ingest.live.codecs import Packet
from gazeway_service.ingest.live.handover import Handover, Hosts
from gazeway_service.ingest.live.relay import Relay
from gazeway_service.store.tables import Recording, new_id
from gazeway_workers.clips.watcher import STEADY_FPS
from gazeway_workers.queue.frames import (
    Close,
    Cut,
    Kept,
    Lost,
    Sight,
    Start,
    Video,
    observation_of,
)

KEY_SECONDS = 0.5  # between two requests for a key frame
MAX_HELD = 12  # frames in one message: a tick at 120 a second
MAX_UNANSWERED = 100  # ticks
MAX_FAILED_IN_A_ROW = 100  # ten seconds' worth; a new stream then starts from a clean state

log = logging.getLogger(__name__)


class FrameFlow:
    """An error on a frame, at any step, costs that frame and is counted."""

    def __init__(
        self,
        relay: Relay,
        hosts: Hosts,
        recording: Recording,
        evidence: Kept,
        ask_for_key: Callable[[], None],
    ) -> None:
        self._relay, self._recording, self._evidence = relay, recording, evidence
        self._id, self._ask_for_key = recording.id, ask_for_key
        self._handover = Handover(relay.placement, hosts)
        self._held: list[tuple[float, bytes]] = []
        self._unanswered: deque[tuple[int, float]] = deque()  # each tick, and when it arrived
        self._tick, self._answered = -1, -math.inf
        self._number = self._key_number = 0
        self._key_asked = -math.inf
        self._stuck = False  # a worker waits for a key frame that it can decode
        self._use: Callable[[Observation], None] | None = None
        self._broken = asyncio.Event()
        self._failed_in_a_row = 0
        self.idle = asyncio.Event()
        self.seating = Seating(None)
        self.failed = 0
        self.received = time.monotonic()  # when the sender last gave anything of use
        self.started_at: float | None = None
        self.idle.set()

    def put(self, t: float, packet: Packet) -> None:
        now, t, handover = time.monotonic(), round(t, 3), self._handover
        self.started_at = self.started_at or round(time.time(), 3)
        begins_tick = (tick := tick_of(t, STEADY_FPS)) > self._tick
        self._tick = max(tick, self._tick)
        if packet.key:
            self._send(now)  # a key frame begins its message
        self._held.append((t, packet.data))
        if not (begins_tick or packet.key or len(self._held) >= MAX_HELD):
            return  # it is not looked at, so it can wait for the next one that is
        if begins_tick:
            self._await(tick, now)
        if worker := handover.awaiting_key(now):
            self._stuck = True
            if packet.key:
                self._hand_to(worker)
            elif now - self._key_asked > KEY_SECONDS:
                self._key_asked = now
                self._ask_for_key()
        elif not handover.answers(now):  # there is no worker, which is not the sender's fault
            self._stuck = False
        if not self._stuck:
            self.received = now
        self._send(now, self._start(packet) if packet.key else None)

    async def deliver(self, use: Callable[[Observation], None]) -> None:
        self._use, self._relay.streams[self._id] = use, self._hear
        try:
            await self._broken.wait()
            raise GazewayError("Frame after frame failed.")
        finally:
            self._use = None
            del self._relay.streams[self._id]

    async def cut(
        self, moment: float, reach: float, clip: bool, small: bool = False
    ) -> dict[str, bytes]:
        """Evidence from the worker's last seconds. Empty if it has none of that moment."""
        worker = self._handover.worker
        if not (worker and self._handover.answers(time.monotonic())):
            return {}
        names = {"gateway": self._relay.id, "stream": self._id, "id": new_id()}
        order = Cut(**names, moment=moment, reach=reach, clip=clip, small=small)
        return await self._relay.cut(worker, order)

    def close(self) -> None:
        self._hand_to(None)

    def _await(self, tick: int, now: float) -> None:
        self._unanswered.append((tick, now))
        self.idle.clear()
        if len(self._unanswered) > MAX_UNANSWERED:
            self._unanswered.popleft()
            self._relay.count_loss("dropped")

    def _hand_to(self, worker: str | None) -> None:
        if (old := self._handover.worker) and old != worker:
            self._relay.send(old, Close(stream=self._id))
            self._relay.handovers.inc(worker is not None)
        self._handover.give_to(worker)

    def _start(self, key_frame: Packet) -> Start:
        row = self._recording
        return Start(
            estimator=row.estimator,
            codec=key_frame.codec,
            seat=row.seat,
            mirrored=row.mirrored,
            seating=self.seating,
            evidence=self._evidence,
        )

    def _send(self, now: float, start: Start | None = None) -> None:
        frames, self._held, worker = self._held, [], self._handover.worker
        if not frames:
            return
        self._number += 1
        if start:
            self._key_number = self._number
        if worker and self._handover.answers(now):
            self._handover.sent(now)
            video = Video(
                gateway=self._relay.id,
                stream=self._id,
                number=self._number,
                frames=frames,
                start=start,
            )
            self._relay.send(worker, video)

    def _hear(self, answer: Sight | Lost) -> None:
        """The worker before this one may still answer, and counts while it is ahead."""
        now, handover = time.monotonic(), self._handover
        if answer.worker == handover.worker:
            handover.answered(now, leaving=isinstance(answer, Sight) and answer.leaving)
            if isinstance(answer, Lost) and answer.number >= self._key_number:
                handover.lost = True
        if isinstance(answer, Sight) and answer.t > self._answered:
            self._answered, self._stuck, self.received = answer.t, False, now
            self.seating = answer.seating or self.seating
            self._decide(answer, self._arrival_of(answer.t) or now)

    def _arrival_of(self, t: float) -> float | None:
        """The ticks before it will get no answer now."""
        tick, waiting, received = tick_of(t, STEADY_FPS), self._unanswered, None
        while waiting and waiting[0][0] < tick:
            waiting.popleft()
            self._relay.count_loss("dropped")
        if waiting and waiting[0][0] == tick:
            _, received = waiting.popleft()
        if not waiting:
            self.idle.set()
        return received

    def _decide(self, sight: Sight, received: float) -> None:
        assert self._use
        try:
            if sight.signals is None:
                raise GazewayError("The worker met an error on a frame; its log has the details.")
            self._use(observation_of(sight.t, sight.signals))
        except Exception:
            self.failed, self._failed_in_a_row = self.failed + 1, self._failed_in_a_row + 1
            self._relay.count_loss("failed")
            if self.failed.bit_count() == 1:  # ever more seldom, so that no log is flooded
                log.exception("A live frame failed", extra={"recording_id": self._id})
            if self._failed_in_a_row >= MAX_FAILED_IN_A_ROW:
                self._broken.set()
        else:
            self._failed_in_a_row = 0
            self._relay.count_decision(received)
