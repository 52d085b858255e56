"""Runs the scorer apart from the gateway, so that no rescoring holds the lock that polls need."""

import logging
import select
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING

from gazeway_service import garbage, logs
from gazeway_service.fleet import rentals
from gazeway_service.loops import Loops, Steps
from gazeway_service.scoring.scorer import score_next
from gazeway_service.settings import Settings
from gazeway_service.store.database import Database
from gazeway_workers.worker import processes

if TYPE_CHECKING:
    from multiprocessing.process import BaseProcess

POLL_SECONDS = 0.2  # for the commits of other gateways, of which nothing tells it

log = logging.getLogger(__name__)


@contextmanager
def scoring(database: Database) -> Iterator[Loops]:
    loops = Loops()
    eager: Steps = {partial(score_next, database): POLL_SECONDS}
    with loops.running(eager, {partial(rentals.announce_ended, database): 1.0}):
        yield loops


class _Link:
    """A socket over which two processes tell each other of their commits."""

    def __init__(self, end: socket.socket) -> None:
        self.end = end
        end.setblocking(False)

    def tell(self) -> None:
        with suppress(OSError):  # it is full, so the other knows already, or it has closed
            self.end.send(b".")

    def listen(self, on_commit: Callable[[], None]) -> bool:
        """False once the other process is gone."""
        if not select.select([self.end], [], [], POLL_SECONDS)[0]:
            return True
        on_commit()
        with suppress(ConnectionError):
            return bool(self.end.recv(65536))
        return False


class ScorerProcess:
    """The scorer that a gateway starts for itself, and starts again if it dies."""

    def __init__(self, settings: Settings, on_commit: Callable[[], None]) -> None:
        self._settings, self._on_commit = settings, on_commit
        self._child: tuple[BaseProcess, _Link] | None = None

    def wake(self) -> None:
        if child := self._child:
            child[1].tell()

    def watch(self) -> bool:
        if self._child is None:
            ours, theirs = socket.socketpair()
            with theirs:
                process = processes.context().Process(target=_serve, args=(theirs, self._settings))
                process.start()
            self._child = process, _Link(ours)
        if self._child[1].listen(self._on_commit):
            return True
        log.error("The scorer died, and will be started again")
        self.stop()
        return False

    def stop(self) -> None:
        """A scoring that is cut off has stored nothing, and is done again."""
        child, self._child = self._child, None
        if child:
            child[0].kill()
            child[0].join()
            child[1].end.close()


def _serve(end: socket.socket, settings: Settings) -> None:
    for name in (signal.SIGINT, signal.SIGTERM):  # one to the whole group is for the gateway
        signal.signal(name, signal.SIG_IGN)
    garbage.collect_between_bytecodes()
    logs.configure(settings.log_level)
    processes.give_way()
    database, link = Database(settings.database()), _Link(end)
    database.on_commit.append(link.tell)
    with scoring(database) as loops:
        while link.listen(loops.wake):
            pass
