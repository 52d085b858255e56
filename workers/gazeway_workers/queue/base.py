"""What both queues promise. A queue may lose work: the gateway's ledger sends it again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from gazeway_workers.jobs import Job, Result

LEASE_SECONDS = 10.0  # a worker silent for this long is taken for dead
MAX_DELIVERIES = 5


class QueueUnavailableError(Exception):
    """The queue cannot be reached just now."""


@dataclass(frozen=True)
class Ticket:
    """Names one job in the queue, from `put` until its result is settled."""

    estimator: str
    id: str


@dataclass(frozen=True)
class Delivery:
    ticket: Ticket
    job: Job


@dataclass(frozen=True)
class Report:
    id: str
    ticket: Ticket
    result: Result


class Queue(Protocol):
    # The gateway's side
    def put(self, job: Job) -> Ticket: ...

    def lost(self, tickets: Sequence[Ticket]) -> list[Ticket]:
        """Those of the tickets that the queue knows nothing of."""

    def reports(self, timeout: float) -> list[Report]:
        """Results, each offered again after a lease unless it is settled."""

    def settle(self, report: Report) -> None: ...

    def discard(self, ticket: Ticket) -> None:
        """Remove a job that nobody wants any more."""

    def estimators(self) -> set[str]:
        """Those that some living worker runs."""

    # A worker's side
    def announce(self, estimators: Sequence[str]) -> None: ...

    def take(self, estimators: Sequence[str], timeout: float) -> Delivery | None:
        """The oldest job that is new, or whose worker has gone silent."""

    def keep(self, ticket: Ticket) -> None:
        """Renew the lease on a job."""

    def finish(self, ticket: Ticket, result: Result) -> None: ...


def abandoned(job: Job) -> Result:
    return Result(job_id=job.id, error="Every worker that took this video stopped answering.")
