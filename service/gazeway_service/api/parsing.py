"""Works on a large body in a process of its own, which takes neither the GIL nor our memory."""

import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from threading import Semaphore, Thread
from typing import TypeVar

from pydantic import BaseModel

from gazeway_models.files.workbooks import is_workbook
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Key
from gazeway_workers.worker import processes

SMALL_BYTES = 50_000  # done in less time than a process takes to start
_turns = Semaphore(2)

T = TypeVar("T")
Import = Callable[[Database, Key, bytes], BaseModel]


def parsed(read: Callable[[bytes], T], content: bytes) -> T:
    """It blocks. `read` and its result must pickle."""
    return read(content) if _is_small(content) else _apart(partial(_behind_others, read), content)


def imported(work: Import, database: Database, key: Key, content: bytes) -> str:
    """The answer as JSON. Its 100,000 rows would hold up the gateway as much as the file's.

    It keeps its priority: on a busy machine it would else hold SQLite's lock for all the longer.
    """
    if _is_small(content):
        return work(database, key, content).model_dump_json(by_alias=True)
    return _apart(partial(_connected, work, database.address, key), content)


def _apart(work: Callable[[bytes], T], content: bytes) -> T:
    with _turns, ProcessPoolExecutor(1, processes.context(), _begin) as pool:
        return pool.submit(work, content).result()


def _behind_others(read: Callable[[bytes], T], content: bytes) -> T:
    processes.give_way()
    return read(content)


def _is_small(content: bytes) -> bool:
    return len(content) <= SMALL_BYTES and not is_workbook(content)


def _connected(work: Import, address: str, key: Key, content: bytes) -> str:
    database = Database(address)
    try:
        return work(database, key, content).model_dump_json(by_alias=True)
    finally:
        database.engine.dispose()


def _begin() -> None:
    Thread(target=_end_with_gateway, daemon=True).start()


def _end_with_gateway() -> None:
    """Or it would go on storing beside the import that is sent again, and then wait for ever."""
    if gateway := multiprocessing.parent_process():
        gateway.join()
        os._exit(1)
