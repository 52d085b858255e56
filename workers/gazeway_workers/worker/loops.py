"""A worker's loop for clips, which takes their jobs while it is fit to."""

import logging
import socket
import time
from contextlib import suppress

from gazeway_models.errors import GazewayError
from gazeway_workers.blobs import Blobs, StoreUnavailableError
from gazeway_workers.queue.base import Lease, Queue, QueueUnavailableError
from gazeway_workers.queue.roster import WorkerStatus
from gazeway_workers.worker.children import NO_NETWORKS, Runner
from gazeway_workers.worker.live_process import LiveProcess

POLL_SECONDS = 0.5
CHECK_SECONDS = 5.0  # between two looks at the blob store
LONGEST_REST = 30.0  # seconds, after job upon job that could not be tried
OTHER_STORE = (
    "It does not see the gateway's blob store, so it needs the same GAZEWAY_DATA_DIR or "
    "GAZEWAY_STORAGE_URL."
)

log = logging.getLogger(__name__)


class ClipLoop:
    """A worker that is set up wrongly would fail every clip, so it checks itself first."""

    def __init__(self, queue: Queue, runner: Runner, blobs: Blobs, live: LiveProcess) -> None:
        self._queue, self._runner, self._blobs, self._live = queue, runner, blobs, live
        self._refusal: str | None = None
        self._check_at = 0.0
        self._store_id: str | None = None  # as the gateway last named it
        self._untried = 0  # jobs in a row

    def step(self) -> None:
        if (named := self._queue.store_id()) and named != self._store_id:
            self._store_id, self._check_at = named, 0.0
        if time.monotonic() >= self._check_at:
            self._refuse(self._fault(), CHECK_SECONDS)
        self._announce()
        if self._refusal:
            time.sleep(POLL_SECONDS)
        elif lease := self._queue.take(self._runner.estimators, POLL_SECONDS):
            self._work(lease)

    def leave(self) -> None:
        """Its last word stands for a lease, in which no stream should be sent here."""
        self._live.leaving = True
        with suppress(QueueUnavailableError):
            self._announce()

    def _work(self, lease: Lease) -> None:
        def waiting() -> None:
            with suppress(QueueUnavailableError):
                self._announce()
                self._queue.keep(lease.ticket)

        result = self._runner.run(lease.job, waiting)
        self._untried = self._untried + 1 if result.blameless or result.missing else 0
        if self._untried > 1:  # the checks pass, so only its record shows that it is unfit
            self._refuse(result.error, min(LONGEST_REST, 2.0 ** min(self._untried - 2, 10)))
            self._announce()
        elif not result.final:
            self._check_at = 0.0
        self._queue.finish(lease.ticket, result)

    def _fault(self) -> str | None:
        try:
            self._runner.ready()
            own = self._blobs.store_id()
        except StoreUnavailableError as error:
            return str(error)
        except GazewayError as error:
            log.warning("%s", error)
            return NO_NETWORKS
        return OTHER_STORE if self._store_id not in (None, own) else None

    def _refuse(self, refusal: str | None, seconds: float) -> None:
        if refusal and refusal != self._refusal:
            log.error("This worker refuses work. %s", refusal)
        elif self._refusal and not refusal:
            log.info("This worker takes work again")
        self._refusal, self._check_at = refusal, time.monotonic() + seconds

    def _announce(self) -> None:
        self._queue.announce(
            WorkerStatus(
                id=self._live.worker,
                estimators=tuple(self._runner.estimators),
                refusal=self._refusal,
                host=socket.gethostname(),
                live=self._live.load,
            )
        )
