"""Starts a worker's live process, and another when it crashes or hangs. No video passes here."""

import gc
import logging
import time
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection

from gazeway_models.vision.cache import ModelFiles
from gazeway_models.vision.observer import Vision
from gazeway_workers.live.host import Host
from gazeway_workers.queue.base import QueueUnavailableError
from gazeway_workers.queue.live import FrameQueue, Port
from gazeway_workers.queue.roster import LiveLoad
from gazeway_workers.worker.children import Child

REPORT_SECONDS = 0.4
SILENT_SECONDS = 3.0  # without a report, after which it is offered no stream
HUNG_SECONDS = 20.0  # and after which it is replaced
DRAIN_SECONDS = 5.0  # for its streams to reach a key frame, and with it another worker

log = logging.getLogger(__name__)


class LiveProcess(Child):
    def __init__(
        self,
        frames: FrameQueue,
        models: Sequence[ModelFiles],
        niceness: int = 0,
        connect: Callable[[], Connection] | None = None,
        redis_url: str | None = None,
    ) -> None:
        self.worker = worker = uuid.uuid4().hex
        super().__init__(
            _hold, lambda: (worker, frames.port(worker)), models, niceness, connect, redis_url
        )
        self.leaving = False
        self._load, self._heard = LiveLoad(), time.monotonic()

    @property
    def load(self) -> LiveLoad | None:
        fresh = self._warm and time.monotonic() - self._heard < SILENT_SECONDS
        return self._load if fresh and not self.leaving else None

    def ready(self) -> Connection:
        was_warm, pipe = self._warm, super().ready()
        if not was_warm:
            self._load, self._heard = LiveLoad(), time.monotonic()
        return pipe

    def step(self) -> None:
        pipe = self.ready()
        try:
            if pipe.poll(REPORT_SECONDS):
                self._load, self._heard = pipe.recv(), time.monotonic()
            elif time.monotonic() - self._heard > HUNG_SECONDS:
                raise TimeoutError
        except (EOFError, OSError):
            log.error("The process for live streams crashed or hung. Another takes its place")
            self.stop()

    def leave(self) -> None:
        """It goes on serving its streams until their gateways have moved them."""
        self.leaving, until = True, time.monotonic() + DRAIN_SECONDS
        if self._warm:
            with suppress(OSError):
                self.ready().send(None)
        while self._warm and self._load.streams and time.monotonic() < until:
            self.step()


def _hold(
    pipe: Connection,
    vision_of: Callable[[str], Vision],
    worker: str,
    open_port: Callable[[], Port],
) -> None:
    port = open_port()
    with suppress(QueueUnavailableError):  # so that it listens before it is announced
        port.take(0)
    host = Host(worker, port, vision_of, ThreadPoolExecutor(1))
    gc.freeze()  # a full collection that walked all the imports would stall every stream
    pipe.send(None)
    while True:
        until = time.monotonic() + REPORT_SECONDS
        while (left := until - time.monotonic()) > 0:
            try:
                host.step(left)
            except QueueUnavailableError:  # the loop for clips logs it
                time.sleep(left)
        host.leaving = pipe.poll()
        pipe.send(host.review())
