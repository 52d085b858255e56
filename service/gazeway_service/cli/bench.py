"""`gazeway bench`. It sends the clips through a whole service, as those of one camera."""

import json
import socket
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Thread

import uvicorn

from gazeway_models import chunks
from gazeway_models.errors import InputError
from gazeway_service.api.app import create_app
from gazeway_service.cli import options
from gazeway_service.cli.terminal import out, progress_bar, show, table
from gazeway_service.gateway import Gateway
from gazeway_service.scoring.scorer import score_next
from gazeway_service.settings import Settings
from gazeway_service.store import keys
from gazeway_service.store.tables import Recording
from gazeway_workers.client import Api
from gazeway_workers.clips.tasks import SecondLookTask, WatchTask
from gazeway_workers.clips.watcher import Rate
from gazeway_workers.offline.bench import STAGES, Bench, instructions
from gazeway_workers.offline.footage import Camera
from gazeway_workers.queue.jobs import Job, Result
from gazeway_workers.queue.roster import WorkerStatus
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.video.container import check_video
from gazeway_workers.worker.jobs import do_job

POLL_SECONDS = 0.02


@dataclass(frozen=True)
class Cost:
    video_seconds: float
    stages: dict[str, float]  # core-seconds
    large_model_runs: int


@dataclass
class TimedService:
    """This thread is its worker and its scorer. All other threads are the gateway's."""

    gateway: Gateway
    api: Api
    bench: Bench
    estimator: str
    camera: Camera
    sent: dict[Path, str] = field(default_factory=dict)

    def measure(self, clip: Path, fps: Rate = "auto", vehicle: str = "bench") -> Cost:
        if earlier := self.sent.get(clip.resolve()):  # a repeat would cost nothing
            self.api.request("DELETE", f"/recordings/{earlier}")
        stopwatch, queue = self.bench.stopwatch, self.gateway.queue
        worker = WorkerStatus(id="bench", estimators=(self.estimator,))
        queue.announce(worker)
        stopwatch.seconds.clear()
        stopwatch.entries.clear()
        others = time.process_time() - time.thread_time()
        with clip.open("rb") as file:
            path, form = f"/vehicles/{vehicle}/recordings", vars(self.camera)
            posted = self.api.call("POST", path, "id", files={"video": file}, data=form)
        self.sent[clip.resolve()] = posted["id"]
        while not (row := self._recording(posted["id"])).ended:
            queue.announce(worker)
            if lease := queue.take([self.estimator], POLL_SECONDS):
                queue.finish(lease.ticket, self._do(lease.job, fps))
            elif row.stale:
                with stopwatch.stage("score"):
                    score_next(self.gateway.database)
        if row.error or not row.duration:
            raise InputError(f"{clip.name}: {row.error}")
        stopwatch.seconds["gateway"] = time.process_time() - time.thread_time() - others
        stages = {name: stopwatch.seconds[name] for name in STAGES}
        return Cost(row.duration, stages, stopwatch.entries["large_model"])

    def _do(self, job: Job, fps: Rate) -> Result:
        task = job.task
        if isinstance(task, WatchTask):
            job = job.model_copy(update={"task": task.model_copy(update={"fps": fps})})
        elif isinstance(task, SecondLookTask) and fps != "auto":
            return Result(job_id=job.id, files={"chunk": chunks.encode([])})
        with self.bench.timing(task.kind):
            return do_job(job, self.bench.vision, self.gateway.blobs, lambda: None)

    def _recording(self, recording_id: str) -> Recording:
        with self.gateway.database.read() as session:
            return session.get_one(Recording, recording_id)


@contextmanager
def timed_service(camera: Camera) -> Iterator[TimedService]:
    """In a temporary folder and on loopback, whatever the settings name."""
    files = WorkerSettings().fetch_models(camera.backend)
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as port:
        apart = dict.fromkeys(("redis_url", "storage_url", "database_url", "mediamtx_secret"))
        gateway = Gateway(Settings().model_copy(update={**apart, "data_dir": Path(folder)}), 0)
        gateway.queue.announce(WorkerStatus(id="bench", estimators=(files.estimator,)))
        key = keys.ensure_first(gateway.database, None)
        server = uvicorn.Server(uvicorn.Config(create_app(gateway), log_config=None))
        serving = Thread(target=server.run, args=([port],))
        api = Api(f"http://127.0.0.1:{port.getsockname()[1]}", str(key))
        with gateway.at_work(scorer=False), closing(api):
            serving.start()
            try:
                api.request("GET", "/me")
                yield TimedService(gateway, api, Bench(files), files.estimator, camera)
            finally:
                server.should_exit = True
                serving.join()


def run(clips: Sequence[Path], camera: Camera, fps: str, as_json: bool) -> None:
    rate = options.rate(fps)
    for clip in clips:
        check_video(clip)
    with timed_service(camera) as service, progress_bar() as bar:
        runs = [service.measure(clip, rate) for clip in bar.track(clips, description="Measuring")]
    seconds = sum(each.video_seconds for each in runs)
    stages = {name: sum(each.stages[name] for each in runs) / seconds for name in STAGES}
    cost, asked = sum(stages.values()), sum(each.large_model_runs for each in runs)
    if as_json:
        report = {
            "estimator": service.estimator,
            "instructions": instructions(),
            "video_seconds": round(seconds, 3),
            "stages": {name: round(value, 5) for name, value in stages.items()},
            "large_model_runs": asked,
            "core_seconds_per_second": round(cost, 5),
            "vehicles_per_core": round(1 / cost, 1),
        }
        print(json.dumps(report))
        return
    out.print(f"{seconds:.1f} s of video, with {service.estimator} and --fps {fps}")
    out.print(f"This CPU has {', '.join(instructions()) or 'no wide instructions'}")
    listing = table("Stage", "Core-seconds a second", "Share")
    for name, value in stages.items():
        listing.add_row(STAGES[name], f"{value:.4f}", f"{value / cost:.0%}")
    listing.add_row("Total", f"{cost:.4f}", "100%")
    show(listing)
    out.print(f"\nThe large model ran {asked} times.")
    out.print(f"One core keeps up with {1 / cost:.1f} vehicles that record without a break.")
