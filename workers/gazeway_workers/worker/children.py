"""Runs jobs in a child process, so that a video which crashes or hangs a decoder fails alone."""

import logging
import os
import signal
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from gazeway_models.errors import GazewayError
from gazeway_models.vision.cache import ModelFiles
from gazeway_models.vision.observer import Vision
from gazeway_models.vision.runtime import Loader, OnnxNetwork
from gazeway_workers.queue.jobs import Job, Result
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.worker import processes
from gazeway_workers.worker.batching import SharedNetwork
from gazeway_workers.worker.jobs import do_job
from gazeway_workers.worker.large_model import load_behaviour_network

if TYPE_CHECKING:
    from multiprocessing.process import BaseProcess

HUNG_SECONDS = 120.0  # without a sign of progress
NO_NETWORKS = "Its networks cannot be loaded; its log has the details."

log = logging.getLogger(__name__)


class Child:
    """A process with networks. `main` gets its pipe, a loader of visions, and `arguments()`."""

    def __init__(
        self,
        main: Callable[..., None],
        arguments: Callable[[], tuple[object, ...]],
        models: Sequence[ModelFiles],
        niceness: int,
        connect: Callable[[], Connection] | None,
        redis_url: str | None,
    ) -> None:
        """With `connect`, the networks are a batcher's. Otherwise the child loads its own."""
        self.estimators = [files.estimator for files in models]
        self._setup = models, niceness, redis_url, main
        self._arguments, self._connect = arguments, connect
        self._child: tuple[BaseProcess, Connection] | None = None
        self._warm = False

    def launch(self) -> None:
        context = processes.context()
        ours, theirs = context.Pipe()
        batcher = self._connect() if self._connect else None
        arguments = theirs, batcher, *self._setup, *self._arguments()
        process = context.Process(target=_start, args=arguments)
        process.start()
        for end in filter(None, (theirs, batcher)):
            end.close()
        self._child = process, ours

    def ready(self) -> Connection:
        """Wait until a child has loaded the first estimator's networks, or raise why it cannot."""
        if self._child is None:
            self.launch()
        assert self._child
        if not self._warm:
            try:
                answer = self._child[1].recv()
            except (EOFError, OSError):
                answer = GazewayError("The worker's process ended while it loaded its networks.")
            if isinstance(answer, GazewayError):
                self.stop()
                raise answer
            self._warm = True
        return self._child[1]

    def stop(self) -> None:
        if self._child:
            process, pipe = self._child
            pipe.close()
            process.kill()
            process.join()
        self._child, self._warm = None, False


class Runner(Child):
    def __init__(
        self,
        settings: WorkerSettings,
        models: Sequence[ModelFiles],
        niceness: int = 0,
        connect: Callable[[], Connection] | None = None,
    ) -> None:
        super().__init__(
            _do_jobs, lambda: (settings,), models, niceness, connect, settings.redis_url
        )

    def run(self, job: Job, waiting: Callable[[], None]) -> Result:
        """`waiting` is called about once a second until the job ends."""
        pipe, cause = self.ready(), "hung"
        try:
            pipe.send(job)
            heard = time.monotonic()
            while time.monotonic() - heard < HUNG_SECONDS:
                if pipe.poll(1):
                    if isinstance(answer := pipe.recv(), Result):
                        return answer
                    heard = time.monotonic()
                waiting()
        except (EOFError, OSError):
            cause = "crashed"
        self.stop()
        return Result(job_id=job.id, error=f"The decoder {cause} on this video.", final=False)


def _start(
    pipe: Connection,
    batcher: Connection | None,
    models: Sequence[ModelFiles],
    niceness: int,
    redis_url: str | None,
    main: Callable[..., None],
    *arguments: object,
) -> None:
    """`main` sends None on the pipe once it is ready."""
    # A signal to the whole group is for the parent, which lets the job finish.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    load: Loader = partial(SharedNetwork, batcher) if batcher else OnnxNetwork
    large: Loader = partial(load_behaviour_network, redis_url) if redis_url else OnnxNetwork

    @cache
    def vision_of(estimator: str) -> Vision:
        return Vision(next(files for files in models if files.estimator == estimator), load, large)

    try:
        vision_of(models[0].estimator)
    except GazewayError as error:
        pipe.send(error)
        return
    if hasattr(os, "nice"):
        os.nice(niceness)
    with suppress(EOFError, OSError):  # the parent is gone
        main(pipe, vision_of, *arguments)


def _do_jobs(
    pipe: Connection, vision_of: Callable[[str], Vision], settings: WorkerSettings
) -> None:
    try:
        blobs = settings.blobs()
    except GazewayError as error:
        pipe.send(error)
        return
    pipe.send(None)
    told = time.monotonic()

    def alive() -> None:
        nonlocal told
        if time.monotonic() - told > 1:
            told = time.monotonic()
            try:
                pipe.send(None)
            except OSError:  # the parent is gone
                raise SystemExit from None

    while True:
        job: Job = pipe.recv()
        try:
            vision = vision_of(job.estimator)
        except Exception:
            log.exception("The networks of %s cannot be loaded", job.estimator)
            pipe.send(Result(job_id=job.id, error=NO_NETWORKS, final=False, blameless=True))
        else:
            pipe.send(do_job(job, vision, blobs, alive))
