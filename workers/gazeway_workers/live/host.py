"""A worker's live process: it holds streams, and gives each its turn."""

import logging
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from statistics import median

from gazeway_models.vision.observer import Vision
from gazeway_workers.live import pictures
from gazeway_workers.live.held import HeldStream
from gazeway_workers.queue.base import QueueUnavailableError
from gazeway_workers.queue.frames import Answer, Close, Cut, Evidence, Lost, Order, Video
from gazeway_workers.queue.live import Port
from gazeway_workers.queue.roster import LiveLoad
from gazeway_workers.video.sampling import TimedPicture

LOAD_SECONDS = 2.0  # over which the load is measured
FORGET_SECONDS = 35.0  # without video: a stream outlasts a tunnel of 30 s, but not its gateway

log = logging.getLogger(__name__)


class Host:
    def __init__(
        self, worker: str, port: Port, load: Callable[[str], Vision], cutter: Executor
    ) -> None:
        """`cutter` makes the evidence, since a clip takes as long as dozens of frames."""
        self._worker, self._port, self._load, self._cutter = worker, port, load, cutter
        self._streams: dict[str, HeldStream] = {}
        self._due: deque[HeldStream] = deque()  # taking turns shares an overload evenly
        self._turns: deque[tuple[float, float, bool]] = deque()  # end, seconds, whether it looked
        self.leaving = False

    def step(self, timeout: float) -> None:
        """Takes in what has come, and gives one stream its turn."""
        for order in self._port.take(0 if self._due else timeout):
            self._obey(order)
        if not self._due:
            return
        stream, began = self._due.popleft(), time.monotonic()
        lost = stream.decode(began)
        sight = stream.look(began, self.leaving)
        if stream.busy:
            self._due.append(stream)
        if sight:
            self._answer(stream.gateway, sight)
        if lost:
            self._answer(stream.gateway, lost)
        ended = time.monotonic()
        self._turns.append((ended, ended - began, sight is not None))

    def review(self) -> LiveLoad:
        """Forgets the streams that are gone, and tells what the others cost."""
        now = time.monotonic()
        self._streams = {n: s for n, s in self._streams.items() if now - s.heard < FORGET_SECONDS}
        while self._turns and self._turns[0][0] < now - LOAD_SECONDS:
            self._turns.popleft()
        looks = [seconds for _, seconds, looked in self._turns if looked]
        running = (s.gateway for s in self._streams.values() if now - s.heard < LOAD_SECONDS)
        return LiveLoad(
            streams=Counter(running),
            share=sum(seconds for _, seconds, _ in self._turns) / LOAD_SECONDS,
            # A stream's first frames search for the face, and would overstate the rest.
            frame_seconds=median(looks) if len(looks) >= 10 else None,
        )

    def _obey(self, order: Order) -> None:
        stream = self._streams.get(order.stream)
        if isinstance(order, Close):
            self._streams.pop(order.stream, None)
        elif isinstance(order, Cut):
            shots, seated = stream.pictures.at_hand(order.small) if stream else ([], False)
            self._cutter.submit(self._cut, order, shots, seated)
        else:
            self._take(order, stream)

    def _take(self, video: Video, stream: HeldStream | None) -> None:
        if stream is None:
            if video.start is None:
                lost = Lost(worker=self._worker, stream=video.stream, number=video.number)
                self._answer(video.gateway, lost)
                return
            stream = HeldStream(self._worker, video, video.start, self._load)
            self._streams[video.stream] = stream
        if not stream.busy:
            self._due.append(stream)
        stream.put(video, time.monotonic())

    def _cut(self, wanted: Cut, shots: list[TimedPicture], seated: bool) -> None:
        files = {}
        try:
            files = pictures.cut(shots, seated, wanted.moment, wanted.reach, wanted.clip)
        except Exception:  # the event stands without it
            log.exception("Evidence could not be cut", extra={"recording_id": wanted.stream})
        self._answer(wanted.gateway, Evidence(id=wanted.id, files=files))

    def _answer(self, gateway: str, answer: Answer) -> None:
        with suppress(QueueUnavailableError):  # the next `take` will find that too
            self._port.answer(gateway, answer)
