"""What the parts of `python -m benchmarks.accuracy` share."""

import csv
from pathlib import Path

from gazeway_models.analysis import analyze
from gazeway_models.attention.policy import Policy
from gazeway_models.vision.observer import Observer, Vision
from gazeway_models.vision.seating import find_seating
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import FULL
from gazeway_workers.offline import footage
from gazeway_workers.offline.drive import analyze_drive
from gazeway_workers.settings import WorkerSettings

LABELS = Path(__file__).parent.with_name("labels")
CAMERA = footage.Camera("onnx", "left", mirrored=False)


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def load_vision(gaze_model=None):
    settings = WorkerSettings(**({"gaze_model": gaze_model} if gaze_model else {}))
    return Vision(settings.fetch_models("onnx"))


def uncalibrated(observations, duration):
    return analyze(observations, duration, Profile(estimator="any"), FULL, Policy())


def analyse(path, camera=CAMERA):
    return analyze_drive(path, camera)[1]


def observe_still(vision, picture, mirrored=False):
    seating = find_seating([vision.everyone(picture)], "left", mirrored)
    return Observer(vision, seating, mirrored).observe(0, picture)


def print_table(headers, rows):
    """In Markdown, as the docs have it."""
    for row in (headers, ["---"] * len(headers), *rows):
        print("|", " | ".join(map(str, row)), "|")
