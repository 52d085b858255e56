"""The gateway's parts, and the threads that work behind its HTTP side."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from threading import Event, Thread

from gazeway_models.vision import catalog
from gazeway_models.vision.cache import GEOMETRY, ModelFiles
from gazeway_service.fleet.webhooks.sender import Sender
from gazeway_service.parts import Parts
from gazeway_service.pipeline import collect, dispatch, retention, scoring, tidying
from gazeway_service.settings import Settings
from gazeway_service.store.database import DATABASE_AWAY, Database
from gazeway_workers.queue.base import Queue, QueueUnavailableError, Ticket
from gazeway_workers.queue.live import FrameQueue, MemoryFrameQueue, RedisFrameQueue
from gazeway_workers.queue.memory import MemoryQueue
from gazeway_workers.queue.roster import Roster
from gazeway_workers.queue.streams import RedisQueue
from gazeway_workers.settings import Backend
from gazeway_workers.worker import gpu_batcher, working

Steps = Mapping[Callable[[], bool], float]

log = logging.getLogger(__name__)


class Gateway:
    def __init__(self, settings: Settings, workers: int) -> None:
        self.settings = settings
        self.database = Database(settings.database())
        self.database.migrate()
        self.blobs = settings.blobs()
        self.queue: Queue = RedisQueue(settings.redis_url) if settings.redis_url else MemoryQueue()
        self.frames: FrameQueue = MemoryFrameQueue()
        if settings.redis_url:
            self.frames = RedisFrameQueue(settings.redis_url)
        self.parts = Parts(self.queue, self.blobs)
        self._workers = workers
        # With no workers and no setting of its own, a gateway goes by what its workers run.
        self._models: dict[Backend, ModelFiles] = {}
        if workers or settings.gaze_model:
            self._models["onnx"] = settings.estimator("onnx")
        if workers or settings.dlib_predictor:
            self._models["forest"] = settings.estimator("forest")
        if workers:
            settings.models().fetch_face_models()
        self.batcher = gpu_batcher("auto", self._models["onnx"]) if workers else None

    @property
    def running(self) -> set[str]:
        """The estimators that have a worker."""
        return (self.parts.roster or Roster()).estimators

    def estimator(self, backend: Backend) -> str:
        if backend in self._models:
            return self._models[backend].estimator
        forest = backend == "forest"
        default = self.settings.estimator("forest").estimator if forest else catalog.GAZE.name
        offered = [name for name in self.running if name.startswith("forest-") == forest]
        return min(offered, key=lambda n: (n != default, n == GEOMETRY, n), default=default)

    def finish_erasing(self, tickets: list[Ticket]) -> None:
        """A job that stays in a queue which is down holds only ids, and its result is dropped."""
        with suppress(QueueUnavailableError):
            for ticket in tickets:
                self.queue.discard(ticket)
        self.database.scrub()

    @contextmanager
    def at_work(self) -> Iterator[None]:
        """On the way out the workers drain first, and their last results are still stored."""
        database, queue = self.database, self.queue
        sender = Sender(database, self.settings)
        dispatcher = dispatch.Dispatcher(database, queue)
        # Each step says whether it has more to do. Otherwise it rests for so many seconds or,
        # if eager, until the next commit.
        eager: Steps = {
            lambda: dispatcher.send_next(self.parts.roster or Roster()): 0.25,
            partial(scoring.score_next, database): 1.0,
            partial(tidying.end_recordings, database, self.blobs): 1.0,
            partial(tidying.empty_trash, database, self.blobs): 1.0,
            sender.send_due: 1.0,
        }
        steady: Steps = {
            partial(collect.collect, database, queue, self.blobs): 1.0,
            partial(dispatch.recover_lost, database, queue): 2.0,
            partial(tidying.end_orphaned_streams, database, set()): 10.0,
            partial(retention.expire, database): 60.0,
            self.parts.check_queue: 0.25,
            self.parts.check_blobs: 5.0,
        }
        models = list(self._models.values())
        try:
            with (
                self._loops(eager, steady),
                working(self._workers, queue, self.frames, self.settings, models, self.batcher),
            ):
                yield
        finally:
            sender.close()
            database.engine.dispose()

    @contextmanager
    def _loops(self, eager: Steps, steady: Steps) -> Iterator[None]:
        stop = Event()
        wakers = {step: Event() for step in (*eager, *steady)}
        self.database.on_commit += [wakers[step].set for step in eager]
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
