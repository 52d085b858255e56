"""Runs jobs in a child process, so that a video which crashes or hangs a decoder fails alone."""

import multiprocessing
import signal
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from gazeway_models.errors import GazewayError
from gazeway_models.vision.cache import ModelFiles
from gazeway_models.vision.observer import Vision
from gazeway_models.vision.runtime import Device
from gazeway_workers.jobs import Job, Result
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.tasks import perform

if TYPE_CHECKING:
    from multiprocessing.process import BaseProcess

HUNG_SECONDS = 120.0  # without a sign of progress


class Runner:
    def __init__(
        self, settings: WorkerSettings, models: Sequence[ModelFiles], device: Device
    ) -> None:
        self.estimators = [files.estimator for files in models]
        self._arguments = (settings, models, device)
        self._child: tuple[BaseProcess, Connection] | None = None

    def start(self) -> str:
        """Load the first estimator's networks, and return the device that they run on."""
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, *self._arguments))
        process.start()
        theirs.close()
        self._child = process, ours
        if isinstance(answer := ours.recv(), GazewayError):
            self.stop()
            raise answer
        return str(answer)

    def run(self, job: Job, waiting: Callable[[], None]) -> Result:
        """`waiting` is called about once a second until the job ends."""
        cause = "hung"
        try:
            if self._child is None:
                self.start()
            assert self._child
            pipe = self._child[1]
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

    def stop(self) -> None:
        if self._child:
            process, pipe = self._child
            pipe.close()
            process.kill()
            process.join()
        self._child = None


def _serve(
    pipe: Connection, settings: WorkerSettings, models: Sequence[ModelFiles], device: Device
) -> None:
    # A signal to the whole group is for the parent, which lets the job finish.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    try:
        visions = {models[0].estimator: Vision(models[0], device)}
        blobs = settings.blobs()
    except GazewayError as error:
        pipe.send(error)
        return
    pipe.send(visions[models[0].estimator].faces.device)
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
            job: Job = pipe.recv()
            if job.estimator not in visions:
                files = next(files for files in models if files.estimator == job.estimator)
                visions[job.estimator] = Vision(files, device)
            pipe.send(perform(job, visions[job.estimator], blobs, alive))
