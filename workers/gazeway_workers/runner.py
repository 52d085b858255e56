"""Runs jobs in a child process, so that a video which crashes or hangs a decoder fails alone."""

import logging
import os
import signal
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from gazeway_models.errors import GazewayError
from gazeway_models.vision.cache import ModelFiles
from gazeway_models.vision.observer import Vision
from gazeway_models.vision.runtime import Loader, OnnxNetwork
from gazeway_workers import processes
from gazeway_workers.batching import SharedNetwork
from gazeway_workers.frames import FrameJob, FrameResult, observe_frame
from gazeway_workers.jobs import Job, Result
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.tasks import perform

if TYPE_CHECKING:
    from multiprocessing.process import BaseProcess

HUNG_SECONDS = 120.0  # without a sign of progress
NO_NETWORKS = "Its networks cannot be loaded; its log has the details."

log = logging.getLogger(__name__)


class Runner:
    def __init__(
        self,
        settings: WorkerSettings,
        models: Sequence[ModelFiles],
        niceness: int = 0,
        connect: Callable[[], Connection] | None = None,
    ) -> None:
        """With `connect`, the networks are a batcher's. Otherwise the child loads its own."""
        self.estimators = [files.estimator for files in models]
        self._arguments = (settings, models, niceness)
        self._connect = connect
        self._child: tuple[BaseProcess, Connection] | None = None
        self._warm = False

    def launch(self) -> None:
        context = processes.context()
        ours, theirs = context.Pipe()
        batcher = self._connect() if self._connect else None
        process = context.Process(target=_serve, args=(theirs, batcher, *self._arguments))
        process.start()
        for end in filter(None, (theirs, batcher)):
            end.close()
        self._child = process, ours

    def ready(self) -> None:
        """Wait until a child has loaded the first estimator's networks, or raise why it cannot."""
        if self._child is None:
            self.launch()
        assert self._child
        if self._warm:
            return
        try:
            answer = self._child[1].recv()
        except (EOFError, OSError):
            answer = GazewayError("The worker's process ended while it loaded its networks.")
        if isinstance(answer, GazewayError):
            self.stop()
            raise answer
        self._warm = True

    def run(self, job: Job | FrameJob, waiting: Callable[[], None]) -> Result | FrameResult:
        """`waiting` is called about once a second until the job ends."""
        self.ready()
        cause = "hung"
        try:
            assert self._child
            pipe = self._child[1]
            pipe.send(job)
            heard = time.monotonic()
            while time.monotonic() - heard < HUNG_SECONDS:
                if pipe.poll(1):
                    if isinstance(answer := pipe.recv(), Result | FrameResult):
                        return answer
                    heard = time.monotonic()
                waiting()
        except (EOFError, OSError):
            cause = "crashed"
        self.stop()
        return Result(job_id=job.id, error=f"The decoder {cause} on this video.", final=False)

    def stop(self) -> None:
        if self._child:
            process, pipe = self._child
            pipe.close()
            process.kill()
            process.join()
        self._child, self._warm = None, False


def _serve(
    pipe: Connection,
    batcher: Connection | None,
    settings: WorkerSettings,
    models: Sequence[ModelFiles],
    niceness: int,
) -> None:
    # A signal to the whole group is for the parent, which lets the job finish.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    load: Loader = partial(SharedNetwork, batcher) if batcher else OnnxNetwork
    try:
        visions = {models[0].estimator: Vision(models[0], load)}
        blobs = settings.blobs()
    except GazewayError as error:
        pipe.send(error)
        return
    pipe.send(None)
    if hasattr(os, "nice"):
        os.nice(niceness)
    told = time.monotonic()

    def alive() -> None:
        nonlocal told
        if time.monotonic() - told > 1:
            told = time.monotonic()
            try:
                pipe.send(None)
            except OSError:  # the parent is gone
                raise SystemExit from None

    with suppress(EOFError, OSError):
        while True:
            job: Job | FrameJob = pipe.recv()
            if job.estimator not in visions:
                files = next(files for files in models if files.estimator == job.estimator)
                try:
                    visions[job.estimator] = Vision(files, load)
                except Exception:
                    log.exception("The networks of %s cannot be loaded", job.estimator)
                    pipe.send(Result(job_id=job.id, error=NO_NETWORKS, final=False, blameless=True))
                    continue
            vision = visions[job.estimator]
            if isinstance(job, FrameJob):
                pipe.send(observe_frame(job, vision))
            else:
                pipe.send(perform(job, vision, blobs, alive))
