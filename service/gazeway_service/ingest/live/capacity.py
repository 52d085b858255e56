"""Whether another stream fits. Delay rises only once it is too late, so this goes by cost."""

import socket
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import mean

import numpy as np

from gazeway_workers.processes import cores
from gazeway_workers.queue.roster import WorkerStatus
from gazeway_workers.watcher import STEADY_FPS

WINDOW_SECONDS = 4.0
# Seconds for each analysed frame of 480p at 30 frames a second, until streams show their own.
LOOP_COST, CODEC_COST, WORKER_COST = 0.004, 0.004, 0.008
PRIOR_FRAMES = 100  # what those weigh
# Frames come in bunches, so queues build well before a part is always busy.
MAX_LOOP_LOAD, MAX_WORKER_LOAD, MAX_CORE_LOAD = 0.5, 0.65, 0.75
MAX_DELAY = 0.08  # seconds at p95, from decoding to decision: the rest of 100 ms is the way here


class CpuMeter:
    """Sums the CPU time that any thread spends inside `running`."""

    def __init__(self) -> None:
        self.seconds = 0.0

    @contextmanager
    def running(self) -> Iterator[None]:
        began = time.thread_time()
        try:
            yield
        finally:
            self.seconds += time.thread_time() - began


CODECS = CpuMeter()  # aiortc makes its decoders itself, so no meter can be handed to them


@dataclass(frozen=True)
class Usage:
    """Totals since the gateway started."""

    at: float
    loop: float  # CPU seconds of the event loop, which handles every packet
    codecs: float


class Capacity:
    def __init__(self) -> None:
        self._usage: deque[Usage] = deque()
        self._delays: deque[tuple[float, float]] = deque()

    def note_usage(self, usage: Usage) -> None:
        self._usage.append(usage)
        while self._usage[0].at < usage.at - WINDOW_SECONDS:
            self._usage.popleft()
        while self._delays and self._delays[0][0] < self._usage[0].at:
            self._delays.popleft()

    def note_frame(self, at: float, delay: float) -> None:
        self._delays.append((at, delay))

    def fits(self, streams: int, workers: Sequence[WorkerStatus]) -> bool:
        """`streams` is how many this gateway would then hold. Other gateways share the workers."""
        others = sum(worker.live_load for worker in workers)
        if streams == 1:  # a slow machine must still serve one
            return others < MAX_WORKER_LOAD * len(workers)
        first, last = self._usage[0], self._usage[-1]
        frames, rate = len(self._delays), streams * STEADY_FPS
        delays = [delay for _, delay in self._delays]
        if frames >= PRIOR_FRAMES / 5 and np.percentile(delays, 95) > MAX_DELAY:
            return False
        loop = rate * _per_frame(last.loop - first.loop, frames, LOOP_COST)
        codecs = rate * _per_frame(last.codecs - first.codecs, frames, CODEC_COST)
        each = mean([w.frame_seconds for w in workers if w.frame_seconds] or [WORKER_COST])
        others -= each * frames / max(last.at - first.at, 1.0)
        vision = rate * each + max(0.0, others)
        beside = mean(worker.host == socket.gethostname() for worker in workers)
        return (
            loop <= MAX_LOOP_LOAD
            and vision <= MAX_WORKER_LOAD * len(workers)
            and loop + codecs + beside * vision <= MAX_CORE_LOAD * cores()
        )


def _per_frame(seconds: float, frames: int, prior: float) -> float:
    return (seconds + PRIOR_FRAMES * prior) / (frames + PRIOR_FRAMES) if frames else prior
