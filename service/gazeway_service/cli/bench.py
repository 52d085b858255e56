"""`gazeway bench`."""

import json
from collections.abc import Sequence
from pathlib import Path

from gazeway_service.cli import options
from gazeway_service.cli.terminal import out, progress_bar, show, table
from gazeway_workers.offline.bench import STAGES, Bench
from gazeway_workers.offline.footage import Camera
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.video.container import check_video


def run(clips: Sequence[Path], camera: Camera, fps: str, as_json: bool) -> None:
    rate = options.rate(fps)
    for clip in clips:
        check_video(clip)
    files = WorkerSettings().fetch_models(camera.backend)
    bench = Bench(files)
    with progress_bar() as bar:
        runs = [bench.measure(c, camera, rate) for c in bar.track(clips, description="Measuring")]
    seconds = sum(duration for duration, _ in runs)
    stages = {name: sum(costs[name] for _, costs in runs) / seconds for name in STAGES}
    cost = sum(stages.values())
    if as_json:
        report = {
            "estimator": files.estimator,
            "video_seconds": round(seconds, 3),
            "stages": {name: round(value, 5) for name, value in stages.items()},
            "core_seconds_per_second": round(cost, 5),
            "vehicles_per_core": round(1 / cost, 1),
        }
        print(json.dumps(report))
        return
    out.print(f"{seconds:.1f} s of video, with {files.estimator} and --fps {fps}")
    listing = table("Stage", "Core-seconds a second", "Share")
    for name, value in stages.items():
        listing.add_row(STAGES[name], f"{value:.4f}", f"{value / cost:.0%}")
    listing.add_row("Total", f"{cost:.4f}", "100%")
    show(listing)
    out.print(f"\nOne core keeps up with {1 / cost:.1f} vehicles that record without a break.")
