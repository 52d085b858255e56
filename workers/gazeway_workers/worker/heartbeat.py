"""A worker has no port to ask, so it shows its health in the age of two files."""

from pathlib import Path

from gazeway_workers.queue.roster import WorkerStatus
from gazeway_workers.queue.streams import RedisQueue


class BeatingQueue(RedisQueue):
    """A warm worker announces itself about once a second, between jobs and during them.

    `alive` is fresh while its loop turns, and `ready` while Redis answers and it takes work.
    """

    def __init__(self, url: str, folder: Path) -> None:
        super().__init__(url)
        folder.mkdir(parents=True, exist_ok=True)
        self._alive, self._ready = folder / "alive", folder / "ready"
        for path in (self._alive, self._ready):  # a restarted container keeps its volumes
            path.unlink(missing_ok=True)

    def announce(self, status: WorkerStatus) -> None:
        self._alive.touch()
        super().announce(status)
        if status.refusal is None:
            self._ready.touch()
