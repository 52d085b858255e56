"""Keeps one stream in a worker's hands. It can change hands only at a key frame."""

import math
from collections.abc import Callable, Sequence

from gazeway_service.ingest.live.placement import Placement
from gazeway_workers.queue.roster import WorkerStatus

GIVE_UP_SECONDS = 4.0  # without an answer. No more is sent then, which bounds what waits on the way
REVIEW_SECONDS = 2.0  # between two looks at the workers' loads

Hosts = Callable[[], Sequence[WorkerStatus]]


class Handover:
    """A worker that is to be left keeps the stream until then, so a false alarm costs nothing."""

    def __init__(self, placement: Placement, hosts: Hosts) -> None:
        self._placement, self._hosts = placement, hosts
        self.worker: str | None = None
        self.lost = False  # the worker can decode nothing until a key frame
        self._waiting_since = math.inf
        self._reviewed, self._crowded = -math.inf, False

    def sent(self, now: float) -> None:
        self._waiting_since = min(self._waiting_since, now)

    def answered(self, now: float, *, leaving: bool) -> None:
        assert self.worker
        self._waiting_since = math.inf
        if leaving:
            self._placement.avoid(self.worker, now)
        else:
            self._placement.trust(self.worker, now)

    def answers(self, now: float) -> bool:
        """Whether it is worth sending anything."""
        return self.worker is not None and now - self._waiting_since < GIVE_UP_SECONDS

    def awaiting_key(self, now: float) -> str | None:
        """The worker that should get the next key frame, if one is needed."""
        placement, worker = self._placement, self.worker
        if worker is None:
            return placement.least_loaded(self._hosts(), now)
        placement.doubt(worker, self._waiting_since, now)
        if now - self._reviewed > REVIEW_SECONDS and not self._crowded:
            self._reviewed, self._crowded = now, placement.eases(worker, self._hosts(), now)
        if self._crowded or placement.avoids(worker, now):
            other = placement.least_loaded([w for w in self._hosts() if w.id != worker], now)
            if other and not placement.avoids(other, now):
                return other
            self._crowded = False
        if not self.answers(now):
            return placement.least_loaded(self._hosts(), now)
        return worker if self.lost else None

    def give_to(self, worker: str | None) -> None:
        self._placement.move(self.worker, worker)
        self.worker, self.lost, self._crowded = worker, False, False
        self._waiting_since = math.inf
