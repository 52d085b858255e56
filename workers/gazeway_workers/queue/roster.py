"""The workers that are alive, by what each says of itself."""

from dataclasses import dataclass

from gazeway_workers.jobs import Message


class WorkerStatus(Message):
    id: str
    estimators: tuple[str, ...]
    refusal: str | None = None  # why it takes no clips; live frames need no blob store
    host: str = ""
    live_load: float = 0.0  # the share of its time that live frames have lately taken
    frame_seconds: float | None = None  # what one of them takes


@dataclass(frozen=True)
class Roster:
    workers: tuple[WorkerStatus, ...] = ()

    @property
    def estimators(self) -> set[str]:
        return {name for worker in self.workers for name in worker.estimators}

    def running(self, estimator: str) -> list[WorkerStatus]:
        return [worker for worker in self.workers if estimator in worker.estimators]

    def slots(self, estimator: str) -> int:
        """How many of its jobs can run at once."""
        return sum(worker.refusal is None for worker in self.running(estimator))

    def why_waiting(self, estimator: str) -> str | None:
        if self.slots(estimator):
            return None
        refusals = sorted({worker.refusal or "" for worker in self.running(estimator)})
        waiting = f"Waiting for a worker that runs `{estimator}`."
        return " ".join([waiting, *(f"One refuses work: {refusal}" for refusal in refusals)])
