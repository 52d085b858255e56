"""Measures the core-seconds that each stage takes for a second of video."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from gazeway_models.analysis import Analysis, analyze
from gazeway_models.attention.policy import Policy
from gazeway_models.timeline import Timeline
from gazeway_models.vision import catalog
from gazeway_models.vision.behaviours.networks import BehaviourNetworks
from gazeway_models.vision.cache import ModelFiles
from gazeway_models.vision.observer import Vision
from gazeway_models.vision.runtime import Arrays, Network, OnnxNetwork
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import FULL
from gazeway_workers.clips.runner import ClipRun, OpenFile
from gazeway_workers.clips.tasks import ClipTask, Findings
from gazeway_workers.clips.watcher import Rate
from gazeway_workers.offline.footage import Camera
from gazeway_workers.video import decode
from gazeway_workers.video.frame import Frame

STAGES = {
    "survey": "Finding the driver",
    "decode": "Decoding",
    "detector": "Face detectors",
    "mesh": "Face mesh",
    "gaze": "Gaze network",
    "phone": "Phones, smoking and belts",
    "measure": "Crops and measurements",
    "second_look": "Second look at events",
    "score": "Zones, events and score",
}
_WHOLE = "survey", "second_look"  # tasks that are a stage each, with their decoding and networks
_NETWORKS = {model.filename: "detector" for model in catalog.FACE_MODELS}
_NETWORKS |= {model.filename: "mesh" for model in (catalog.MESH, catalog.EYE, catalog.LIPS)}
_NETWORKS |= {model.filename: "phone" for model in catalog.BEHAVIOUR_MODELS}


class Stopwatch:
    """Gives this process's CPU time to the innermost stage."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._running: list[str] = []
        self._since = 0.0

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        self._lap()
        self._running.append(next((whole for whole in _WHOLE if whole in self._running), name))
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
        self._vision.behaviour_networks = BehaviourNetworks(files.folder, self._load)

    def measure(self, clip: Path, camera: Camera, fps: Rate) -> tuple[float, dict[str, float]]:
        """The clip's duration, and each stage's core-seconds."""
        vision, stage = self._vision, self._stopwatch.stage
        self._stopwatch.seconds.clear()

        def execute(task: ClipTask) -> Findings:
            with stage(task.kind if task.kind in _WHOLE else "measure"):
                return OpenFile(file, vision)(task)

        def judge(timeline: Timeline) -> Analysis:
            prior = Profile(estimator=vision.estimator, seat=camera.seat)
            return analyze(timeline, run.survey.duration, prior, FULL, Policy())

        with clip.open("rb") as file, self._timing_decoders(), stage("score"):
            run = ClipRun.begin(execute, camera.survey_task(), fps)
            list(run.watch())
            run.judged(judge).summary(*run.period)
        return run.survey.duration, {name: self._stopwatch.seconds[name] for name in STAGES}

    @contextmanager
    def _timing_decoders(self) -> Iterator[None]:
        token = decode.METER.set(self._decoding)
        try:
            yield
        finally:
            decode.METER.reset(token)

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
