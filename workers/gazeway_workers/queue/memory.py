"""The embedded queue, for workers started by the gateway's own process."""

import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from threading import Condition
from typing import TypeVar

from gazeway_workers.queue.base import (
    LEASE_SECONDS,
    MAX_DELIVERIES,
    Lease,
    Report,
    Ticket,
    abandoned,
)
from gazeway_workers.queue.jobs import Job, Result
from gazeway_workers.queue.roster import Roster, WorkerStatus

T = TypeVar("T")


@dataclass
class _Entry:
    job: Job
    result: Result | None = None
    leased_until: float = 0.0  # by a worker, or by the gateway once there is a result
    deliveries: int = 0


class MemoryQueue:
    def __init__(self, lease: float = LEASE_SECONDS) -> None:
        self._lease = lease
        self._entries: dict[Ticket, _Entry] = {}
        self._announced: dict[str, tuple[float, WorkerStatus]] = {}
        self._store_id: str | None = None
        self._changed = Condition()

    def check(self) -> None:
        """It has no server."""

    def put(self, job: Job) -> Ticket:
        ticket = Ticket(job.estimator, uuid.uuid4().hex)
        with self._changed:
            self._entries[ticket] = _Entry(job)
            self._changed.notify_all()
        return ticket

    def lost(self, tickets: Sequence[Ticket]) -> list[Ticket]:
        with self._changed:
            return [ticket for ticket in tickets if ticket not in self._entries]

    def reports(self, timeout: float) -> list[Report]:
        def collect() -> list[Report]:
            return [
                Report(ticket.id, ticket, entry.result)
                for ticket, entry in self._entries.items()
                if entry.result and self._claim(entry)
            ]

        return self._wait(collect, timeout)

    def settle(self, report: Report) -> None:
        self.discard(report.ticket)

    def discard(self, ticket: Ticket) -> None:
        with self._changed:
            self._entries.pop(ticket, None)

    def roster(self) -> Roster:
        with self._changed:
            now = time.monotonic()
            return Roster(tuple(each for until, each in self._announced.values() if until > now))

    def name_store(self, store_id: str) -> None:
        self._store_id = store_id

    def announce(self, status: WorkerStatus) -> None:
        with self._changed:
            self._announced[status.id] = time.monotonic() + self._lease, status

    def store_id(self) -> str | None:
        return self._store_id

    def take(self, estimators: Sequence[str], timeout: float) -> Lease | None:
        def first() -> Lease | None:
            for ticket, entry in self._entries.items():
                if ticket.estimator in estimators and not entry.result and self._claim(entry):
                    entry.deliveries += 1
                    if entry.deliveries <= MAX_DELIVERIES:
                        return Lease(ticket, entry.job)
                    self.finish(ticket, abandoned(entry.job))
            return None

        return self._wait(first, timeout)

    def keep(self, ticket: Ticket) -> None:
        with self._changed:
            if (entry := self._entries.get(ticket)) and not entry.result:
                entry.leased_until = time.monotonic() + self._lease

    def finish(self, ticket: Ticket, result: Result) -> None:
        with self._changed:
            if entry := self._entries.get(ticket):
                entry.result, entry.leased_until = result, 0.0
                self._changed.notify_all()

    def _claim(self, entry: _Entry) -> bool:
        if free := entry.leased_until <= time.monotonic():
            entry.leased_until = time.monotonic() + self._lease
        return free

    def _wait(self, find: Callable[[], T], timeout: float) -> T:
        with self._changed:
            return self._changed.wait_for(find, timeout)
