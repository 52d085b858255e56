"""Checks that a GPU worker agrees with the CPU, and measures how much video each gets through.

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
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from queue import SimpleQueue

import numpy as np
import psutil

from gazeway_models import chunks
from gazeway_models.errors import GazewayError
from gazeway_models.vision.observer import Vision
from gazeway_models.vision.runtime import OnnxNetwork
from gazeway_workers.clips.tasks import SurveyTask, WatchTask
from gazeway_workers.queue.jobs import Job
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.worker.batching import Batcher
from gazeway_workers.worker.children import Runner
from gazeway_workers.worker.jobs import do_job
from gazeway_workers.worker.pool import UPLOAD_PATIENCE, gpu_batcher

# The CPU's gaze network has 8 bits and the GPU's 32, which alone puts them 0.3° apart.
MAX_MEAN_DEGREES, MIN_SAME_FACES = 1.0, 0.98


def batcher_on(device):
    files = WorkerSettings().fetch_models("onnx")
    return gpu_batcher(device, files) or Batcher(OnnxNetwork, on_failure=lambda: None)


@contextmanager
def worker(processes, batcher):
    """Runs jobs in a worker's real processes. With no batcher, each has its own networks."""
    settings, idle = WorkerSettings(), SimpleQueue()
    connect = batcher and partial(batcher.connect, UPLOAD_PATIENCE)
    models = [settings.fetch_models("onnx")]
    runners = [Runner(settings, models, connect=connect) for _ in range(processes)]

    def run(job):
        runner = idle.get()
        try:
            return runner.run(job, lambda: None)
        finally:
            idle.put(runner)

    with batcher.running() if batcher else nullcontext(), ThreadPoolExecutor(processes) as pool:
        try:
            for runner in runners:
                runner.launch()
            for runner in runners:
                runner.ready()
                idle.put(runner)
            yield lambda jobs: list(pool.map(run, jobs))
        finally:
            for runner in runners:
                runner.stop()


def alone(vision, job):
    return do_job(job, vision, WorkerSettings().blobs(), lambda: None)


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


def agreement(expected, got):
    """The share of frames that agree on whether there is a face, and the gaze's distances."""
    ours, theirs = (
        [seen for result in results for seen in chunks.decode(result.files["chunk"])]
        for results in (expected, got)
    )
    pairs = list(zip(ours, theirs, strict=True))
    same = np.mean([(a.gaze is None) == (b.gaze is None) for a, b in pairs])
    return same, [math.dist(a.gaze, b.gaze) for a, b in pairs if a.gaze and b.gaze]


def core_seconds():
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:2]) for process in family)


def throughput(run, jobs):
    began, spent = time.perf_counter(), core_seconds()
    if errors := [result.error for result in run(jobs) if result.error]:
        raise GazewayError(errors[0])
    seconds = sum(job.task.segment.end - job.task.segment.start for job in jobs)
    return (
        f"{seconds / (time.perf_counter() - began):.0f} s of video a second, "
        f"{(core_seconds() - spent) / seconds:.3f} core-seconds for each"
    )


def main(options):
    vision = Vision(WorkerSettings().fetch_models("onnx"))
    usual = list(jobs_for(sorted(options.clips.glob("*.mp4")), vision, "auto"))
    steady = [j.model_copy(update={"task": j.task.model_copy(update={"fps": 10})}) for j in usual]
    agreed = True
    for count in options.processes:
        with worker(count, None) as run:
            expected = run(steady)
            print(f"{count} processes alone: {throughput(run, usual * count)}", flush=True)
        with worker(count, batcher := batcher_on(options.device)) as run:
            same, apart = agreement(expected, run(steady))
            agreed &= same >= MIN_SAME_FACES and np.mean(apart) <= MAX_MEAN_DEGREES
            batcher.sizes.clear()
            print(
                f"{count} processes on {options.device}: {throughput(run, usual * count)}, "
                f"{np.mean(list(batcher.sizes.elements())):.1f} calls a batch. {same:.1%} of faces "
                f"agree, gaze {np.mean(apart):.2f}° apart (p99 {np.percentile(apart, 99):.2f}°)",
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
