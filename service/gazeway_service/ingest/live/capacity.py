"""Whether another stream fits. Delay rises only once it is too late, so this goes by cost."""

import socket
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from gazeway_workers.clips.watcher import STEADY_FPS
from gazeway_workers.queue.roster import LiveLoad, WorkerStatus
from gazeway_workers.worker.processes import cores

WINDOW_SECONDS = 4.0
# Seconds for each analysed frame of 480p at 30 frames a second, until streams show their own.
LOOP_COST, WORKER_COST = 0.002, 0.007
PRIOR_FRAMES = 100  # what those weigh
# Frames come in bunches, so queues build well before a part is always busy.
MAX_LOOP_LOAD, MAX_WORKER_LOAD = 0.5, 0.75
MAX_CORE_LOAD = 0.65  # the large model runs in the rest
MAX_DELAY = 0.08  # seconds at p95, from arrival to decision: the rest of 100 ms is the way here


@dataclass(frozen=True)
class Usage:
    """Totals since the gateway started."""

    at: float
    loop: float  # CPU seconds of the event loop, which handles every packet


class Capacity:
    def __init__(self, gateway: str) -> None:
        self._gateway = gateway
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
        others = sum(worker.live.share for worker in workers if worker.live)
        if streams == 1:  # a slow machine must still serve one
            return others < MAX_WORKER_LOAD * len(workers)
        first, last = self._usage[0], self._usage[-1]
        frames, rate = len(self._delays), streams * STEADY_FPS
        delays = [delay for _, delay in self._delays]
        if frames >= PRIOR_FRAMES / 5 and np.percentile(delays, 95) > MAX_DELAY:
            return False
        loop = rate * _per_frame(last.loop - first.loop, frames, LOOP_COST)
        each = frame_seconds(workers)
        vision = rate * each + sum(self._for_others(w.live) for w in workers if w.live)
        beside = fmean(worker.host == socket.gethostname() for worker in workers)
        return (
            loop <= MAX_LOOP_LOAD
            and vision <= MAX_WORKER_LOAD * len(workers)
            and loop + beside * vision <= MAX_CORE_LOAD * cores()
        )

    def _for_others(self, live: LiveLoad) -> float:
        """The share of a worker's time that goes to other gateways."""
        total = sum(live.streams.values())
        return live.share * (total - live.streams.get(self._gateway, 0)) / max(total, 1)


def frame_seconds(workers: Sequence[WorkerStatus]) -> float:
    known = [w.live.frame_seconds for w in workers if w.live and w.live.frame_seconds]
    return fmean(known or [WORKER_COST])


def _per_frame(seconds: float, frames: int, prior: float) -> float:
    return (seconds + PRIOR_FRAMES * prior) / (frames + PRIOR_FRAMES) if frames else prior
