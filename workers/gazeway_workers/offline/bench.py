"""Measures the core-seconds that each stage takes for a second of video."""

import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2

from gazeway_models.vision import catalog
from gazeway_models.vision.cache import ModelFiles
from gazeway_models.vision.observer import Vision
from gazeway_models.vision.runtime import Arrays, Network, OnnxNetwork
from gazeway_workers.video import decode
from gazeway_workers.video.frame import Frame

STAGES = {
    "survey": "Finding the driver",
    "decode": "Decoding",
    "detector": "Face detectors",
    "mesh": "Face mesh",
    "gaze": "Gaze network",
    "phone": "Telling when the picture is new",
    "large_model": "Phones, smoking and belts",
    "measure": "Crops and measurements",
    "second_look": "Second look at events",
    "evidence": "Stills and strips",
    "score": "Zones, events and score",
    "gateway": "Gateway and database",
}
# Tasks that are a stage each, with their decoding and their small networks.
_OF_TASK = {"survey": "survey", "second_look": "second_look"}
_OF_TASK |= {"stills": "evidence", "evidence": "evidence"}
_LOADING = "loading"
_INSTRUCTIONS = "AVX2", "AVX512F", "AVX512VNNI", "NEON", "NEON_DOTPROD"  # as OpenCV names them
_FEATURES = 256  # its numbers for single instructions lie under this
_NETWORKS = {model.filename: "detector" for model in catalog.FACE_MODELS}
_NETWORKS |= {model.filename: "mesh" for model in (catalog.MESH, catalog.EYE, catalog.LIPS)}
_NETWORKS |= {model.filename: "phone" for model in catalog.BEHAVIOUR_MODELS}
_NETWORKS[catalog.SIGLIP.filename] = "large_model"


def own_seconds() -> float:
    """The CPU time of this thread, and of the programs that have ended, such as ExifTool."""
    spent = os.times()
    return time.thread_time() + spent.children_user + spent.children_system


class Stopwatch:
    """Gives one thread's CPU time to the innermost stage."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self.entries = Counter[str]()
        self._running: list[str] = []
        self._since = 0.0

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        self._lap()
        whole = [each for each in self._running if each in _OF_TASK.values()]
        self._running.append(name if name in (_LOADING, "large_model") else [*whole, name][0])
        self.entries[name] += 1
        try:
            yield
        finally:
            self._lap()
            self._running.pop()

    def _lap(self) -> None:
        before, self._since = self._since, own_seconds()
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
    """A vision that times its stages. Loading the networks is left out."""

    def __init__(self, files: ModelFiles) -> None:
        self.stopwatch = Stopwatch()
        self.vision = Vision(files, self._load, self._load)

    @contextmanager
    def timing(self, kind: str) -> Iterator[None]:
        """For one task of this kind."""
        token = decode.METER.set(self._decoding)
        try:
            with self.stopwatch.stage(_OF_TASK.get(kind, "measure")):
                yield
        finally:
            decode.METER.reset(token)

    def _load(self, path: Path, *, coarse: bool = False) -> Network:
        with self.stopwatch.stage(_LOADING):
            network = OnnxNetwork(path, coarse=coarse)
        return _Timed(network, _NETWORKS.get(path.name, "gaze"), self.stopwatch)

    def _decoding(self, frames: Iterator[Frame]) -> Iterator[Frame]:
        while True:
            with self.stopwatch.stage("decode"):
                frame = next(frames, None)
            if frame is None:
                return
            yield frame


def instructions() -> list[str]:
    """Those of this CPU on which the networks' speed depends."""
    features = map(cv2.getHardwareFeatureName, filter(cv2.checkHardwareSupport, range(_FEATURES)))
    return [name for name in features if name in _INSTRUCTIONS]
