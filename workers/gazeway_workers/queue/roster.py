"""The workers that are alive, by what each says of itself."""

from dataclasses import dataclass

from gazeway_workers.message import Message


class LiveLoad(Message):
    streams: dict[str, int] = {}  # how many it holds for each gateway
    share: float = 0.0  # of its time, that they have lately taken
    frame_seconds: float | None = None  # what a tick takes: its decoding, and the look at it


class WorkerStatus(Message):
    id: str
    estimators: tuple[str, ...]
    refusal: str | None = None  # why it takes no clips; streams need no blob store
    host: str = ""
    live: LiveLoad | None = LiveLoad()  # None while it can take no stream


@dataclass(frozen=True)
class Roster:
    workers: tuple[WorkerStatus, ...] = ()

    @property
    def estimators(self) -> set[str]:
        return {name for worker in self.workers for name in worker.estimators}

    def running(self, estimator: str) -> list[WorkerStatus]:
        return [worker for worker in self.workers if estimator in worker.estimators]

    def hosts(self, estimator: str) -> list[WorkerStatus]:
        """Those that can take a live stream."""
        return [worker for worker in self.running(estimator) if worker.live]

    def slots(self, estimator: str) -> int:
        """How many of its jobs can run at once."""
        return sum(worker.refusal is None for worker in self.running(estimator))

    def why_waiting(self, estimator: str) -> str | None:
        if self.slots(estimator):
            return None
        refusals = sorted({worker.refusal or "" for worker in self.running(estimator)})
        waiting = f"Waiting for a worker that runs `{estimator}`."
        return " ".join([waiting, *(f"One refuses work: {refusal}" for refusal in refusals)])
