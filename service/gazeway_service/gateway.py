"""The gateway's parts, and the threads that work behind its HTTP side."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from gazeway_models.vision import catalog
from gazeway_models.vision.cache import GEOMETRY, ModelFiles
from gazeway_service.fleet import recount, retention
from gazeway_service.fleet.webhooks.sender import Sender
from gazeway_service.ingest import cleanup, collect, dispatch, readings
from gazeway_service.ingest.backends import Backends
from gazeway_service.loops import Loops, Steps
from gazeway_service.scoring.process import ScorerProcess
from gazeway_service.settings import Settings
from gazeway_service.store import keys
from gazeway_service.store.database import Database
from gazeway_workers.queue.base import Queue, QueueUnavailableError, Ticket
from gazeway_workers.queue.live import FrameQueue, MemoryFrameQueue, RedisFrameQueue
from gazeway_workers.queue.memory import MemoryQueue
from gazeway_workers.queue.roster import Roster
from gazeway_workers.queue.streams import RedisQueue
from gazeway_workers.settings import Backend, backend_of
from gazeway_workers.worker.pool import gpu_batcher, working


class Gateway:
    def __init__(self, settings: Settings, workers: int) -> None:
        self.settings = settings
        self.database = Database(settings.database())
        self.database.migrate()
        recount.recount_outdated(self.database)
        self.key_uses = keys.Uses(self.database)
        self.blobs = settings.blobs()
        self.queue: Queue = RedisQueue(settings.redis_url) if settings.redis_url else MemoryQueue()
        self.frames: FrameQueue = MemoryFrameQueue()
        if settings.redis_url:
            self.frames = RedisFrameQueue(settings.redis_url)
        self.backends = Backends(self.queue, self.blobs)
        self._workers = workers
        # With no workers and no setting of its own, a gateway goes by what its workers run.
        self._models: dict[Backend, ModelFiles] = {}
        if workers or settings.gaze_model:
            self._models["onnx"] = settings.estimator("onnx")
        if workers or settings.dlib_predictor:
            self._models["forest"] = settings.estimator("forest")
        if workers:
            settings.models().fetch_face_models()
            settings.models().fetch_text_models()
        self.batcher = gpu_batcher("auto", self._models["onnx"]) if workers else None

    @property
    def running(self) -> set[str]:
        """The estimators that have a worker."""
        return (self.backends.roster or Roster()).estimators

    def estimator(self, backend: Backend) -> str:
        if backend in self._models:
            return self._models[backend].estimator
        default = (
            catalog.GAZE.name if backend == "onnx" else self.settings.estimator(backend).estimator
        )
        offered = [name for name in self.running if backend_of(name) == backend]
        return min(offered, key=lambda n: (n != default, n == GEOMETRY, n), default=default)

    def finish_erasing(self, tickets: list[Ticket]) -> None:
        """A job that stays in a queue which is down holds only ids, and its result is dropped."""
        with suppress(QueueUnavailableError):
            for ticket in tickets:
                self.queue.discard(ticket)
        self.database.scrub()

    @contextmanager
    def at_work(self, scorer: bool) -> Iterator[None]:
        """On the way out the workers drain first, and their last results are still stored."""
        database, queue, loops = self.database, self.queue, Loops()
        sender, dispatcher = Sender(database, self.settings), dispatch.Dispatcher(database, queue)
        eager: Steps = {
            lambda: dispatcher.send_next(self.backends.roster or Roster()): 0.25,
            partial(cleanup.end_recordings, database, self.blobs): 0.25,
            partial(cleanup.empty_trash, database, self.blobs): 1.0,
            sender.send_due: 1.0,
        }
        steady: Steps = {
            partial(collect.collect, database, queue, self.blobs): 1.0,
            partial(dispatch.recover_lost, database, queue): 2.0,
            partial(cleanup.end_orphaned_streams, database, set()): 10.0,
            partial(retention.expire, database): 60.0,
            partial(readings.drop_abandoned, database): 600.0,
            self.key_uses.store: 10.0,
            self.backends.check_queue: 0.25,
            self.backends.check_blobs: 5.0,
        }
        database.on_commit.append(loops.wake)
        with ExitStack() as stack:
            stack.callback(database.engine.dispose)
            stack.callback(sender.close)
            if scorer:
                process = ScorerProcess(self.settings, loops.wake)
                database.on_commit.append(process.wake)
                steady[process.watch] = 1.0
                stack.callback(process.stop)
            stack.enter_context(loops.running(eager, steady))
            models = list(self._models.values())
            stack.enter_context(
                working(self._workers, queue, self.frames, self.settings, models, self.batcher)
            )
            yield
