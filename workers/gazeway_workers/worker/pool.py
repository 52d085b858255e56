"""A worker: one loop for uploads and one for live streams, each with a process of its own.

The uploads' process has the lower priority. Live frames therefore never wait behind a segment,
and uploads still get what is left of the core.
"""

import logging
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from multiprocessing.connection import Connection
from threading import Event, Thread

from gazeway_models.vision import catalog
from gazeway_models.vision.cache import ModelFiles
from gazeway_models.vision.runtime import Device, OnnxNetwork, uses_cuda
from gazeway_workers.queue.base import Queue, QueueUnavailableError
from gazeway_workers.queue.live import FrameQueue
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.worker.batching import Batcher, SharedNetwork
from gazeway_workers.worker.children import Child, Runner
from gazeway_workers.worker.large_model import answer_questions
from gazeway_workers.worker.live_process import LiveProcess
from gazeway_workers.worker.loops import ClipLoop

LIVE_NICENESS = 2  # just behind a gateway on the same machine, which cannot skip packets
UPLOAD_NICENESS = 15
LIVE_PATIENCE, UPLOAD_PATIENCE = 0.001, 0.005  # seconds that a call lets more urgent ones pass

log = logging.getLogger(__name__)


@contextmanager
def working(
    count: int,
    queue: Queue,
    frames: FrameQueue,
    settings: WorkerSettings,
    models: Sequence[ModelFiles],
    batcher: Batcher | None,
) -> Iterator[None]:
    """Runs workers. They warm up first, and drain on the way out."""

    def connect(patience: float) -> Callable[[], Connection] | None:
        return partial(batcher.connect, patience) if batcher else None

    stop = Event()
    children: list[Child] = []
    threads = []
    for _ in range(count):
        slow = Runner(settings, models, UPLOAD_NICENESS, connect(UPLOAD_PATIENCE))
        live = LiveProcess(
            frames, models, LIVE_NICENESS, connect(LIVE_PATIENCE), settings.redis_url
        )
        clips = ClipLoop(queue, slow, settings.blobs(), live)
        children += slow, live
        threads += [Thread(target=_repeat, args=(e.step, e.leave, stop)) for e in (live, clips)]
    if batcher and settings.redis_url and models[0].behaviours:
        load = partial(SharedNetwork, batcher.connect(UPLOAD_PATIENCE))
        arguments = settings.redis_url, models[0].path(catalog.SIGLIP), load, stop
        threads.append(Thread(target=answer_questions, args=arguments))
    with batcher.running() if batcher else nullcontext():
        try:
            for each in children:
                each.launch()
            for each in children:
                each.ready()
            for thread in threads:
                thread.start()
            yield
        finally:
            stop.set()
            for thread in filter(Thread.is_alive, threads):
                thread.join()
            for each in children:
                each.stop()


def gpu_batcher(device: Device, files: ModelFiles) -> Batcher | None:
    """None for the CPU, where batches gain nothing and each process runs its own networks."""
    if not uses_cuda(device, files.path(catalog.NEAR_DETECTOR)):
        return None
    return Batcher(partial(OnnxNetwork, cuda=True), partial(signal.raise_signal, signal.SIGTERM))


def _repeat(step: Callable[[], None], leave: Callable[[], None], stop: Event) -> None:
    while not stop.is_set():
        try:
            step()
        except QueueUnavailableError as error:
            log.warning("%s", error)
            stop.wait(2)
        except Exception:
            log.exception("A worker's step failed, and will be tried again")
            stop.wait(2)
    leave()
