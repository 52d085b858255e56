"""Runs one copy of each network for many processes, in batches. It is how a GPU is kept fed.

The processes decode, crop and measure as they do alone. Only their calls to a network come here.
"""

import logging
import multiprocessing
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from threading import Event, Thread
from typing import Any

import numpy as np

from gazeway_models.errors import ModelError
from gazeway_models.vision.runtime import GPU_BATCHES, Arrays, Loader, Network, Signature

MAX_BATCH = GPU_BATCHES[-1]  # calls

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class _Call:
    caller: Connection
    network: Network
    inputs: Arrays
    deadline: float


class Batcher:
    """No call waits for company: those that come during one batch make up the next."""

    def __init__(self, load: Loader, on_failure: Callable[[], None]) -> None:
        self.sizes: Counter[int] = Counter()  # how many batches held so many calls
        self._load, self._on_failure = load, on_failure
        self._networks: dict[Path, Network] = {}
        self._calls: list[_Call] = []
        self._device = ThreadPoolExecutor(1)  # a CUDA graph belongs to the thread that recorded it
        self._patience: dict[Connection, float] = {}
        self._failure: Exception | None = None

    def connect(self, patience: float) -> Connection:
        """For a process whose calls let more urgent ones pass for so many seconds."""
        ours, theirs = multiprocessing.Pipe()
        self._patience[ours] = patience
        return theirs

    @contextmanager
    def running(self) -> Iterator[None]:
        stop = Event()
        thread = Thread(target=self._serve, args=(stop,))
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
            self._device.shutdown()
        if self._failure:
            raise ModelError(f"The networks stopped working: {self._failure}") from self._failure

    def _serve(self, stop: Event) -> None:
        while not stop.is_set():
            for caller in wait(list(self._patience), 0.1):
                assert isinstance(caller, Connection)
                self._receive(caller)

    def _receive(self, caller: Connection) -> None:
        try:
            path, request = caller.recv()
        except (EOFError, OSError):  # its process has ended; the pipe closes with its last call
            del self._patience[caller]
            return
        if isinstance(request, bool):
            self._device.submit(self._add, caller, path, request)
        else:
            deadline = time.monotonic() + self._patience[caller]
            self._calls.append(_Call(caller, self._networks[path], request, deadline))
            self._device.submit(self._run)

    def _add(self, caller: Connection, path: Path, coarse: bool) -> None:
        try:
            if path not in self._networks:
                self._networks[path] = self._load(path, coarse=coarse)
            _send(caller, self._networks[path].signature)
        except ModelError as error:
            _send(caller, error)
        except Exception as error:
            log.exception("%s cannot be loaded", path)
            _send(caller, ModelError(f"{path} cannot be run on this device: {error}"))

    def _run(self) -> None:
        """The most urgent call, and those that can run with it."""
        if not (waiting := sorted(self._calls, key=lambda call: call.deadline)):
            return  # an earlier batch took it along
        calls = [call for call in waiting if call.network is waiting[0].network][:MAX_BATCH]
        for call in calls:
            self._calls.remove(call)
        self.sizes[len(calls)] += 1
        try:
            results = calls[0].network.run(
                {name: np.concatenate([c.inputs[name] for c in calls]) for name in calls[0].inputs}
            )
        except Exception as error:
            # A GPU that has failed once fails every job after it, so the worker must stop.
            log.exception("A batch failed")
            if self._failure is None:
                self._failure = error
                self._on_failure()
            for call in calls:
                _send(call.caller, ModelError("A network failed on its device."))
            return
        end = 0
        for call in calls:
            start, end = end, end + len(next(iter(call.inputs.values())))
            _send(call.caller, {name: x[start:end] for name, x in results.items()})


def _send(caller: Connection, answer: object) -> None:
    with suppress(OSError):  # its process has ended, as the next read will find
        caller.send(answer)


class SharedNetwork(Network):
    """A network that a `Batcher` runs, as seen from another process."""

    def __init__(self, batcher: Connection, path: Path, *, coarse: bool = False) -> None:
        self._batcher, self._path = batcher, path
        self.signature: Signature = self._ask(coarse)

    def run(self, batch: Arrays) -> Arrays:
        results: Arrays = self._ask(batch)
        return results

    def _ask(self, request: bool | Arrays) -> Any:
        self._batcher.send((self._path, request))
        if isinstance(answer := self._batcher.recv(), ModelError):
            raise answer
        return answer
