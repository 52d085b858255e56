"""What both queues promise. A queue may lose work: the gateway's ledger sends it again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from gazeway_workers.queue.jobs import Job, Result
from gazeway_workers.queue.roster import Roster, WorkerStatus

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
class Lease:
    """A job in a worker's hands."""

    ticket: Ticket
    job: Job


@dataclass(frozen=True)
class Report:
    id: str
    ticket: Ticket
    result: Result


class Queue(Protocol):
    def check(self) -> None:
        """Raise GazewayError if the server is of a kind that cannot carry this queue."""

    # The gateway's side
    def put(self, job: Job) -> Ticket: ...

    def lost(self, tickets: Sequence[Ticket]) -> list[Ticket]:
        """Those of the tickets for which the queue holds neither the job nor a result."""

    def reports(self, timeout: float) -> list[Report]:
        """Results, each offered again after a lease unless it is settled."""

    def settle(self, report: Report) -> None: ...

    def discard(self, ticket: Ticket) -> None:
        """Remove a job that nobody wants any more."""

    def roster(self) -> Roster: ...

    def name_store(self, store_id: str) -> None:
        """Tell the workers which blob store the videos are in."""

    # A worker's side
    def announce(self, status: WorkerStatus) -> None: ...

    def store_id(self) -> str | None: ...

    def take(self, estimators: Sequence[str], timeout: float) -> Lease | None:
        """The oldest job that is new, or whose worker has gone silent."""

    def keep(self, ticket: Ticket) -> None:
        """Renew the lease on a job."""

    def finish(self, ticket: Ticket, result: Result) -> None: ...


def abandoned(job: Job) -> Result:
    error = "Every worker that took this video stopped answering."
    return Result(job_id=job.id, error=error, final=False)
