"""The time of day in a vehicle, whose own clock may say 1970 or its last shutdown.

The agent counts from the boot, and learns from GPS or the server what time that was.
"""

import json
import sys
import time
import uuid
from contextlib import suppress
from enum import IntEnum
from pathlib import Path
from threading import Lock

from gazeway_workers.agent.spool import Spool, SpoolError

EARLIEST = 1_767_225_600  # 2026; a receiver that has missed a week rollover is 19.6 years behind
SLACK = 1.0  # seconds of drift that are left alone, so that batches go on adjoining


class Witness(IntEnum):
    """A later one overrules an earlier. Assignments go by the server's time."""

    SYSTEM = 0
    GPS = 1
    SERVER = 2


def uptime() -> float:
    """Never set, and the same for every process of one boot."""
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)  # it runs on through a suspend
    return time.monotonic()


def boot_id() -> str:
    if sys.platform == "linux":
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return uuid.uuid4().hex


class BootClock:
    def __init__(self, spool: Spool, boot: str, trust_system: bool = False) -> None:
        self.boot, self._spool, self._lock = boot, spool, Lock()
        known = json.loads(spool.note("boot", boot) or "{}")
        self.offset: float | None = known.get("offset")
        self._witness: int = known.get("witness", Witness.SYSTEM)
        with suppress(SpoolError):
            needed = spool.boots() | {boot}
            spool.keep_notes("boot", lambda name: name in needed)
        if trust_system:
            self.learn(Witness.SYSTEM, time.time(), uptime(), 0)

    def now(self) -> float | None:
        return None if self.offset is None else self.offset + uptime()

    def learn(self, witness: Witness, moment: float, at: float, error: float) -> None:
        """It was `moment` at the uptime `at`, give or take `error`."""
        with self._lock:
            if witness < self._witness or (witness < Witness.SERVER and moment < EARLIEST):
                return
            offset = round(moment - at, 3)
            if self.offset is not None and abs(offset - self.offset) <= SLACK + error:
                offset = self.offset
            if (offset, witness) != (self.offset, self._witness):
                with suppress(SpoolError):  # it is learned again from the next
                    note = json.dumps({"offset": offset, "witness": witness})
                    self._spool.set_note("boot", self.boot, note)
                    self.offset, self._witness = offset, witness
