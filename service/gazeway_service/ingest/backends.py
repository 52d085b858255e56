"""What a gateway knows of the queue, the blob store and the workers, so that no request asks."""

import logging
from contextlib import suppress

from gazeway_models.errors import GazewayError
from gazeway_workers.blobs import Blobs, StoreUnavailableError
from gazeway_workers.queue.base import Queue, QueueUnavailableError
from gazeway_workers.queue.roster import Roster

log = logging.getLogger(__name__)


class Backends:
    def __init__(self, queue: Queue, blobs: Blobs) -> None:
        """Raises for a queue's server of the wrong kind. One that is away is checked on return."""
        self._queue, self._blobs = queue, blobs
        self._store_id: str | None = None
        self.roster: Roster | None = None  # None while the queue is away
        self.blobs_up = True
        with suppress(QueueUnavailableError):
            queue.check()
            self.roster = queue.roster()

    def check_queue(self) -> bool:
        try:
            if self.roster is None:
                self._queue.check()
            if self._store_id:
                self._queue.name_store(self._store_id)
            self.roster = self._queue.roster()
        except (QueueUnavailableError, GazewayError) as error:
            self.roster = None
            raise QueueUnavailableError(str(error)) from error
        return False

    def check_blobs(self) -> bool:
        try:
            self._store_id, self.blobs_up = self._blobs.check(), True
        except StoreUnavailableError as error:
            self.blobs_up = False
            log.warning("%s (%s)", error, str(error.__cause__).partition("\n")[0])
        return False

    def unavailable(self) -> list[str]:
        return ["blobs"] * (not self.blobs_up) + ["queue"] * (self.roster is None)
