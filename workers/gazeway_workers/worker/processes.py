"""How a worker's child processes start. This module imports nothing slow."""

import multiprocessing
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Windows has no fork server
    from multiprocessing.context import ForkServerContext, SpawnContext


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def preload(*modules: str) -> None:
    """Begin the children's imports now, once for them all, while the caller does its own."""
    if sys.platform == "linux":  # elsewhere, forking after those imports is not safe
        from multiprocessing import forkserver

        multiprocessing.set_start_method("forkserver", force=True)
        multiprocessing.set_forkserver_preload(["gazeway_workers.worker.live_process", *modules])
        forkserver.ensure_running()


def context() -> "ForkServerContext | SpawnContext":
    if multiprocessing.get_start_method(allow_none=True) == "forkserver":
        return multiprocessing.get_context("forkserver")
    return multiprocessing.get_context("spawn")


def give_way() -> None:
    """Go behind requests and live frames, and stay ahead of the workers on uploads."""
    if hasattr(os, "nice"):
        os.nice(10)
