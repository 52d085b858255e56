"""A worker has no port to ask, so it shows its health in the age of two files."""

from collections.abc import Sequence
from pathlib import Path

from gazeway_workers.queue.streams import RedisQueue


class BeatingQueue(RedisQueue):
    """A warm worker announces itself about once a second, between jobs and during them.

    `alive` is fresh while its loop turns, and `ready` while Redis also answers.
    """

    def __init__(self, url: str, folder: Path) -> None:
        super().__init__(url)
        folder.mkdir(parents=True, exist_ok=True)
        self._alive, self._ready = folder / "alive", folder / "ready"
        for path in (self._alive, self._ready):  # a restarted container keeps its volumes
            path.unlink(missing_ok=True)

    def announce(self, estimators: Sequence[str]) -> None:
        self._alive.touch()
        super().announce(estimators)
        self._ready.touch()
