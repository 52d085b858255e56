"""Which worker should hold a stream. It has no I/O and no clock."""

import math
from collections import Counter
from collections.abc import Sequence

from gazeway_service.ingest.live.capacity import frame_seconds
from gazeway_workers.clips.watcher import STEADY_FPS
from gazeway_workers.queue.base import LEASE_SECONDS
from gazeway_workers.queue.roster import WorkerStatus

SILENT_SECONDS = 1.0  # without an answer, after which another worker is better
AVOID_SECONDS = 1.5 * LEASE_SECONDS  # a dead worker stays on the roster for a lease
CROWDED = 0.85  # the share of a worker's time from which its frames queue
EASE_SECONDS = 4.0  # between two moves, so that the workers' loads show the first


class Placement:
    def __init__(self, gateway: str) -> None:
        self._gateway = gateway
        self._held: Counter[str] = Counter()
        self._avoided: dict[str, float] = {}
        self._heard: dict[str, float] = {}
        self._eased = -math.inf

    def move(self, old: str | None, new: str | None) -> None:
        self._held += Counter(filter(None, [new]))
        self._held -= Counter(filter(None, [old]))
        self._heard = {name: at for name, at in self._heard.items() if name in self._held}

    def avoid(self, worker: str, now: float) -> None:
        self._avoided = {name: end for name, end in self._avoided.items() if end > now}
        self._avoided[worker] = now + AVOID_SECONDS

    def trust(self, worker: str, now: float) -> None:
        self._avoided.pop(worker, None)
        self._heard[worker] = now

    def doubt(self, worker: str, since: float, now: float) -> None:
        """One that still answers another stream is busy, not dead. Moves would only add work."""
        if now - max(since, self._heard.get(worker, since)) > SILENT_SECONDS:
            self.avoid(worker, now)

    def avoids(self, worker: str, now: float) -> bool:
        return self._avoided.get(worker, -math.inf) > now

    def least_loaded(self, workers: Sequence[WorkerStatus], now: float) -> str | None:
        """One that is avoided, only if all are."""
        loads, _ = self._loads(workers)
        return min(loads, key=lambda name: (self.avoids(name, now), loads[name]), default=None)

    def eases(self, worker: str, workers: Sequence[WorkerStatus], now: float) -> bool:
        """Whether one of its streams should move now, to a worker that would still have less."""
        if now - self._eased < EASE_SECONDS:
            return False
        loads, counts = self._loads(workers)
        if (load := loads.get(worker, 0)) < CROWDED or counts[worker] < 2:
            return False
        others = (loads[name] for name in loads if name != worker and not self.avoids(name, now))
        if min(others, default=math.inf) + 2 * load / counts[worker] > load:
            return False
        self._eased = now
        return True

    def _loads(self, workers: Sequence[WorkerStatus]) -> tuple[dict[str, float], dict[str, int]]:
        """A worker's report lags, so this gateway's own streams are counted as they are now."""
        each, loads, counts = STEADY_FPS * frame_seconds(workers), {}, {}
        for worker in workers:
            if live := worker.live:
                new = self._held[worker.id] - live.streams.get(self._gateway, 0)
                counts[worker.id] = count = sum(live.streams.values()) + new
                loads[worker.id] = max(live.share + new * each, count * each)
        return loads, counts
