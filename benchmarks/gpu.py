"""Checks that a GPU worker agrees with the CPU, and measures how much video it gets through.

    python -m benchmarks.gpu CLIPS [--device cuda] [--processes 4 8 16]

It exits with 1 if they disagree. `--device cpu` runs the same batching with no GPU.
"""

import argparse
import asyncio
import math
import os
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from gazeway_models import chunks
from gazeway_models.errors import GazewayError
from gazeway_models.vision.observer import Vision
from gazeway_models.vision.runtime import OnnxNetwork
from gazeway_workers.batching import Batcher
from gazeway_workers.frames import FrameJob
from gazeway_workers.jobs import Job, SurveyTask, WatchTask
from gazeway_workers.queue.live import MemoryFrameQueue
from gazeway_workers.queue.memory import MemoryQueue
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.tasks import perform
from gazeway_workers.video.decode import pictures
from gazeway_workers.worker import gpu_batcher, working

# The CPU's gaze network has 8 bits and the GPU's 16, which alone puts them 0.3° apart.
MAX_MEAN_DEGREES, MIN_SAME_FACES = 1.0, 0.98


@dataclass
class Rig:
    """A real worker on the embedded queues."""

    queue: MemoryQueue
    frames: MemoryFrameQueue
    batcher: Batcher

    def run(self, jobs, meanwhile=lambda: time.sleep(0.01)):
        results = {}
        for job in jobs:
            self.queue.put(job)
        while len(results) < len(jobs):
            meanwhile()
            for report in self.queue.reports(timeout=0):
                self.queue.settle(report)
                results[report.result.job_id] = report.result
        return [results[job.id] for job in jobs]

    def delay(self, frame):
        began = time.perf_counter()
        self.frames.put(frame)
        return time.perf_counter() - began if self.frames.next_answer("", 30) else math.inf


@contextmanager
def rig(device, processes):
    settings = WorkerSettings()
    files = settings.fetch_models("onnx")
    batcher = gpu_batcher(device, files) or Batcher(OnnxNetwork, on_failure=lambda: None)
    made = Rig(MemoryQueue(), MemoryFrameQueue(), batcher)
    with working(processes, made.queue, made.frames, settings, [files], batcher):
        yield made


def alone(vision, job):
    return perform(job, vision, WorkerSettings().blobs(), lambda: None)


def jobs_for(clips, vision, fps):
    async def pieces(clip):
        yield clip.read_bytes()

    for number, clip in enumerate(clips):
        asyncio.run(WorkerSettings().blobs().put(video := f"clip-{number}", pieces(clip)))
        task = SurveyTask(video=video, seat="left", mirrored=False)
        found = alone(vision, Job(id=video, estimator=vision.estimator, task=task)).survey
        for segment in found.segments:
            task = WatchTask(
                video=video, segment=segment, seating=found.seating, mirrored=False, fps=fps
            )
            yield Job(id=f"{video}-{segment.start}", estimator=vision.estimator, task=task)


def frame_job(job):
    with WorkerSettings().blobs().open(job.task.video) as file:
        _, picture = next(pictures(file, [job.task.segment], 10))
    where = {"seat": "left", "mirrored": False, "seating": job.task.seating, "last": None}
    jpeg = cv2.imencode(".jpg", picture)[1].tobytes()
    return FrameJob(
        id="", estimator=job.estimator, reply_to="", t=0, survey=False, jpeg=jpeg, **where
    )


def agreement(expected, got):
    """The share of frames that agree on whether there is a face, and the gaze's distances."""
    ours, theirs = (
        [seen for result in results for seen in chunks.decode(result.files["chunk"])]
        for results in (expected, got)
    )
    pairs = list(zip(ours, theirs, strict=True))
    same = np.mean([(a.gaze is None) == (b.gaze is None) for a, b in pairs])
    return same, [math.dist(a.gaze, b.gaze) for a, b in pairs if a.gaze and b.gaze]


def throughput(worker, jobs):
    frame, delays = frame_job(next(job for job in jobs if job.task.seating.driver)), []

    def stream():
        delays.append(worker.delay(frame))
        time.sleep(0.1)

    worker.batcher.sizes.clear()
    began = time.perf_counter()
    worker.run(jobs, stream)
    seconds = sum(job.task.segment.end - job.task.segment.start for job in jobs)
    return (
        f"{seconds / (time.perf_counter() - began):.0f} s of video a second, "
        f"{np.mean(list(worker.batcher.sizes.elements())):.1f} calls a batch, "
        f"p95 of a live frame {1000 * np.percentile(delays, 95):.0f} ms"
    )


def main(options):
    vision, clips = (
        Vision(WorkerSettings().fetch_models("onnx")),
        sorted(options.clips.glob("*.mp4")),
    )
    steady, usual = (list(jobs_for(clips, vision, fps)) for fps in (10, "auto"))
    expected, agreed = [alone(vision, job) for job in steady], True
    for count in options.processes:
        with rig(options.device, count) as worker:
            same, apart = agreement(expected, worker.run(steady))  # which also warms it up
            agreed &= same >= MIN_SAME_FACES and np.mean(apart) <= MAX_MEAN_DEGREES
            many = [j.model_copy(update={"id": f"{j.id}/{n}"}) for n in range(count) for j in usual]
            print(
                f"{count} processes on {options.device}: {same:.1%} of faces agree, gaze "
                f"{np.mean(apart):.2f}° apart (p99 {np.percentile(apart, 99):.2f}°), "
                f"{throughput(worker, many)}",
                flush=True,
            )
    return 0 if agreed else 1


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clips", type=Path)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument(
        "--processes", type=int, nargs="+", default=[os.cpu_count(), 2 * os.cpu_count()]
    )
    with tempfile.TemporaryDirectory() as data:
        os.environ["GAZEWAY_DATA_DIR"] = data
        try:
            sys.exit(main(parser.parse_args()))
        except GazewayError as error:
            sys.exit(str(error))
