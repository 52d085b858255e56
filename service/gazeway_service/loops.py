"""Background steps, each repeated in a thread of its own."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from gazeway_service.store.database import DATABASE_AWAY
from gazeway_workers.queue.base import QueueUnavailableError

# Each step says whether it has more to do. Otherwise it rests for so many seconds.
Steps = dict[Callable[[], bool], float]

log = logging.getLogger(__name__)


class Loops:
    def __init__(self) -> None:
        self._eager: list[Event] = []

    def wake(self) -> None:
        """Ends the rest of the eager steps. It is for a commit, which may have given them work."""
        for waker in self._eager:
            waker.set()

    @contextmanager
    def running(self, eager: Steps, steady: Steps) -> Iterator[None]:
        stop = Event()
        wakers = {step: Event() for step in (*eager, *steady)}
        self._eager = [wakers[step] for step in eager]
        threads = [
            Thread(target=_repeat, args=(step, rest, wakers[step], stop))
            for step, rest in {**eager, **steady}.items()
        ]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            for event in (stop, *wakers.values()):
                event.set()
            for thread in threads:
                thread.join()


def _repeat(step: Callable[[], bool], rest: float, wake: Event, stop: Event) -> None:
    while True:
        wake.clear()
        if stop.is_set():
            return
        try:
            if not step():
                wake.wait(rest)
        except (QueueUnavailableError, *DATABASE_AWAY) as error:
            log.warning("%s", str(error).partition("\n")[0])
            stop.wait(2)
        except Exception:
            log.exception("A background step failed, and will be tried again")
            stop.wait(2)
