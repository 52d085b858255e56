"""`gazeway bench`: the core-seconds that each stage takes for a second of video."""

import json
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from gazeway_models import chunks
from gazeway_models.analysis import analyze
from gazeway_models.attention.policy import Policy
from gazeway_models.vision import catalog
from gazeway_models.vision.cache import ModelFiles
from gazeway_models.vision.observer import Vision
from gazeway_models.vision.runtime import Arrays, Network, OnnxNetwork
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import FULL
from gazeway_service.cli import sources
from gazeway_service.cli.terminal import out, progress_bar, show, table
from gazeway_workers import seeing, surveying
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.video.frame import Frame

STAGES = {
    "survey": "Finding the driver",
    "decode": "Decoding",
    "detector": "Face detectors",
    "mesh": "Face mesh",
    "gaze": "Gaze network",
    "measure": "Crops and measurements",
    "score": "Zones, events and score",
}
_NETWORKS = {model.filename: "detector" for model in catalog.FACE_MODELS}
_NETWORKS[catalog.MESH.filename] = "mesh"


class Stopwatch:
    """Gives this process's CPU time to the innermost stage. A survey keeps all of its own."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._running: list[str] = []
        self._since = 0.0

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        self._lap()
        self._running.append("survey" if "survey" in self._running else name)
        try:
            yield
        finally:
            self._lap()
            self._running.pop()

    def _lap(self) -> None:
        before, self._since = self._since, time.process_time()
        if self._running:
            self.seconds[self._running[-1]] += self._since - before


@dataclass
class _Timed(Network):
    network: Network
    name: str
    stopwatch: Stopwatch

    def __post_init__(self) -> None:
        self.signature = self.network.signature

    def run(self, batch: Arrays) -> Arrays:
        with self.stopwatch.stage(self.name):
            return self.network.run(batch)


class Bench:
    """Does what `gazeway analyze` does. Loading the networks is left out."""

    def __init__(self, files: ModelFiles) -> None:
        self._stopwatch = Stopwatch()
        self._vision = Vision(files, self._load)

    def measure(
        self, clip: Path, camera: sources.Camera, fps: seeing.Rate
    ) -> tuple[float, dict[str, float]]:
        """The clip's duration, and each stage's core-seconds."""
        vision, stage, observations = self._vision, self._stopwatch.stage, []
        self._stopwatch.seconds.clear()
        with clip.open("rb") as file:
            with stage("survey"):
                found = surveying.survey(vision, file, camera.seat, camera.mirrored)
            for segment in found.segments:
                with stage("measure"):
                    decoded = self._decoding(seeing.decode(file, segment, fps))
                    where = segment, found.seating, camera.mirrored
                    run = list(seeing.observe(vision, decoded, *where, fps))
                    observations += chunks.decode(chunks.encode(run))
        with stage("score"):
            prior = Profile(estimator=vision.estimator, seat=camera.seat)
            analyze(observations, found.duration, prior, FULL, Policy()).summary(0, found.duration)
        return found.duration, {name: self._stopwatch.seconds[name] for name in STAGES}

    def _load(self, path: Path, *, coarse: bool = False) -> Network:
        return _Timed(
            OnnxNetwork(path, coarse=coarse), _NETWORKS.get(path.name, "gaze"), self._stopwatch
        )

    def _decoding(self, frames: Iterator[Frame]) -> Iterator[Frame]:
        while True:
            with self._stopwatch.stage("decode"):
                frame = next(frames, None)
            if frame is None:
                return
            yield frame


def run(clips: Sequence[Path], camera: sources.Camera, fps: str, as_json: bool) -> None:
    rate = sources.rate(fps)
    for clip in clips:
        sources.check_video(clip)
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
