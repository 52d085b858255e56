"""Keeps CPython 3.11's garbage collector out of the middle of C calls, where it can crash.

3.11 collects inside an allocation, such as the one in `dict.copy()`. A finalizer that runs then
lets other threads in, and if one of them adds to the dict, the copy reads freed memory. SQLAlchemy
does just that to the `__dict__` of a shared table or column: one thread copies it to annotate it,
while another memoizes an attribute in it on first use. From 3.12 on, Python collects only between
bytecodes, and this module does nothing.
"""

import gc
import sys
import time
from threading import Thread

PAUSE = 0.02  # seconds between looks at the counts: Python's four switch intervals


def collect_between_bytecodes() -> None:
    """Call it before any thread starts. It is for every process that runs threads for long."""
    gc.set_threshold(30_000)  # fewer collections save time
    if sys.version_info < (3, 12) and gc.isenabled():
        gc.disable()
        Thread(target=_collect, name="garbage collector", daemon=True).start()


def _collect() -> None:
    """While this thread runs, every other one has let go of the GIL at a place that allows it."""
    while True:
        time.sleep(PAUSE)
        counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
        due = [generation for generation, (count, most) in enumerate(counts) if count > most]
        if 0 in due:
            gc.collect(max(due))
