"""A limit on each key's rate of requests, in one gateway."""

import time
from threading import Lock

BURST_SECONDS = 10


class RateLimit:
    """A token bucket, kept as the time at which it will be full again."""

    def __init__(self, per_second: float) -> None:
        self._cost = 1 / per_second
        self._full_at: dict[str, float] = {}
        self._lock = Lock()

    def allows(self, key_id: str) -> bool:
        with self._lock:
            now = time.monotonic()
            full_at = max(now, self._full_at.get(key_id, now)) + self._cost
            if allowed := full_at - now <= BURST_SECONDS:
                self._full_at[key_id] = full_at
            return allowed
