"""The queues for live frames. They are bounded, and drop a frame that has gone stale."""

import queue
import time
from collections import deque
from collections.abc import Sequence
from threading import Condition
from typing import Protocol

from gazeway_workers.frames import FrameJob, FrameResult
from gazeway_workers.queue.server import RedisClient, parsed

STALE_SECONDS = 0.5
MAX_FRAMES = 1000


class FrameQueue(Protocol):
    def put(self, job: FrameJob) -> None: ...

    def take(self, estimators: Sequence[str], timeout: float) -> FrameJob | None: ...

    def answer(self, gateway: str, result: FrameResult) -> None: ...

    def next_answer(self, gateway: str, timeout: float) -> FrameResult | None: ...


class MemoryFrameQueue:
    """It has one gateway, and workers that all run the same estimators."""

    def __init__(self) -> None:
        self._jobs: deque[tuple[float, FrameJob]] = deque(maxlen=MAX_FRAMES)
        self._arrived = Condition()
        self._answers: queue.SimpleQueue[FrameResult] = queue.SimpleQueue()

    def put(self, job: FrameJob) -> None:
        with self._arrived:
            self._jobs.append((time.monotonic() + STALE_SECONDS, job))
            self._arrived.notify()

    def take(self, estimators: Sequence[str], timeout: float) -> FrameJob | None:
        with self._arrived:
            if not self._arrived.wait_for(lambda: self._jobs, timeout):
                return None
            stale_at, job = self._jobs.popleft()
        return job if time.monotonic() < stale_at and job.estimator in estimators else None

    def answer(self, gateway: str, result: FrameResult) -> None:
        self._answers.put(result)

    def next_answer(self, gateway: str, timeout: float) -> FrameResult | None:
        try:
            return self._answers.get(timeout=timeout)
        except queue.Empty:
            return None


class RedisFrameQueue:
    """A list of ids for each estimator. The frames themselves expire, by Redis's own clock."""

    def __init__(self, url: str) -> None:
        self._redis = RedisClient(url)

    def put(self, job: FrameJob) -> None:
        ids = f"gazeway:frames:{job.estimator}"
        with self._redis.use() as client, client.pipeline(transaction=False) as batch:
            batch.set(
                f"gazeway:frame:{job.id}", job.model_dump_json(), px=int(STALE_SECONDS * 1000)
            )
            batch.rpush(ids, job.id).ltrim(ids, -MAX_FRAMES, -1).execute()

    def take(self, estimators: Sequence[str], timeout: float) -> FrameJob | None:
        with self._redis.use() as client:
            found = client.blpop([f"gazeway:frames:{name}" for name in estimators], timeout)
            content = found and client.getdel(f"gazeway:frame:{found[1]}")
        return parsed(FrameJob, content) if content else None

    def answer(self, gateway: str, result: FrameResult) -> None:
        answers = f"gazeway:answers:{gateway}"
        with self._redis.use() as client, client.pipeline(transaction=False) as batch:
            batch.rpush(answers, result.model_dump_json()).expire(answers, 5).execute()

    def next_answer(self, gateway: str, timeout: float) -> FrameResult | None:
        with self._redis.use() as client:
            found = client.blpop([f"gazeway:answers:{gateway}"], timeout)
        return parsed(FrameResult, found[1]) if found else None
