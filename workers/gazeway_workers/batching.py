"""Runs one copy of each network for many processes, in batches. It is how a GPU is kept fed.

The processes decode, crop and measure as they do alone. Only their calls to a network come here.
"""

import logging
import math
import multiprocessing
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from threading import Event, Thread
from typing import Any, Generic, TypeVar

import numpy as np

from gazeway_models.errors import ModelError
from gazeway_models.vision.runtime import Arrays, Loader, Network, Signature

MAX_BATCH = 32  # calls
BUSY_SECONDS = 0.05  # a process answered longer ago than this is not waited for

Caller = TypeVar("Caller")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Call(Generic[Caller]):
    caller: Caller
    network: Path
    inputs: Arrays
    deadline: float


class Gathering(Generic[Caller]):
    """Decides when to stop waiting for more calls. It has no I/O and no clock."""

    def __init__(self) -> None:
        self._calls: list[Call[Caller]] = []
        self._busy_until: dict[Caller, float] = {}

    def add(self, call: Call[Caller]) -> None:
        self._calls.append(call)
        self._busy_until.pop(call.caller, None)

    def answered(self, caller: Caller, now: float) -> None:
        self._busy_until = {c: until for c, until in self._busy_until.items() if until > now}
        self._busy_until[caller] = now + BUSY_SECONDS

    def due(self) -> float:
        """The first deadline, or sooner if nobody else is about to call or a batch is full."""
        if not self._calls:
            return math.inf
        if max(Counter(call.network for call in self._calls).values()) >= MAX_BATCH:
            return -math.inf
        quiet = max(self._busy_until.values(), default=-math.inf)
        return min(quiet, *(call.deadline for call in self._calls))

    def take(self) -> list[Call[Caller]]:
        """The most urgent call, and those that can run with it."""
        self._calls.sort(key=lambda call: call.deadline)
        batch = [c for c in self._calls if c.network == self._calls[0].network][:MAX_BATCH]
        self._calls = [c for c in self._calls if not any(c is taken for taken in batch)]
        return batch


class Batcher:
    def __init__(self, load: Loader, on_failure: Callable[[], None]) -> None:
        self.sizes: Counter[int] = Counter()  # how many batches held so many calls
        self._load, self._on_failure = load, on_failure
        self._networks: dict[Path, Network] = {}
        self._patience: dict[Connection, float] = {}
        self._gathering: Gathering[Connection] = Gathering()
        self._failure: Exception | None = None

    def connect(self, patience: float) -> Connection:
        """For a process whose calls may wait so many seconds for company."""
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
        if self._failure:
            raise ModelError(f"The networks stopped working: {self._failure}") from self._failure

    def _serve(self, stop: Event) -> None:
        while not stop.is_set():
            timeout = min(0.1, max(0, self._gathering.due() - time.monotonic()))
            for caller in wait(list(self._patience), timeout):
                assert isinstance(caller, Connection)
                self._receive(caller)
            if self._gathering.due() <= time.monotonic():
                self._run(self._gathering.take())

    def _receive(self, caller: Connection) -> None:
        try:
            path, request = caller.recv()
        except (EOFError, OSError):  # its process has ended
            del self._patience[caller]
            caller.close()
            return
        if not isinstance(request, bool):
            deadline = time.monotonic() + self._patience[caller]
            self._gathering.add(Call(caller, path, request, deadline))
            return
        try:
            if path not in self._networks:
                self._networks[path] = self._load(path, coarse=request)
            _send(caller, self._networks[path].signature)
        except ModelError as error:
            _send(caller, error)

    def _run(self, calls: list[Call[Connection]]) -> None:
        self.sizes[len(calls)] += 1
        batch = {name: np.concatenate([c.inputs[name] for c in calls]) for name in calls[0].inputs}
        try:
            results = self._networks[calls[0].network].run(batch)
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
            self._gathering.answered(call.caller, time.monotonic())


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
