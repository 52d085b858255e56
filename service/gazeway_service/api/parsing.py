"""Reads a large body in a process of its own, so that it takes neither the GIL nor our memory."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from threading import Semaphore
from typing import TypeVar

from gazeway_workers.worker import processes

SMALL_BYTES = 200_000  # read in less time than a process takes to start
_turns = Semaphore(2)

T = TypeVar("T")


def parsed(read: Callable[[bytes], T], content: bytes) -> T:
    """It blocks. `read` and its result must pickle."""
    if len(content) <= SMALL_BYTES:
        return read(content)
    with _turns, ProcessPoolExecutor(1, processes.context(), processes.give_way) as pool:
        return pool.submit(read, content).result()
