"""Calibrations, and the papers' methods beside the default."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks.accuracy import CAMERA, rows_of
from benchmarks.accuracy.tables import zone_cases
from gazeway_models.evaluation.methods import evaluate
from gazeway_models.evaluation.report import overview
from gazeway_models.training.forest import train_forest
from gazeway_models.training.guided import calibrate
from gazeway_models.zones.forest import OnLandmarks
from gazeway_models.zones.sets import BUILT_IN, SIX
from gazeway_service.cli.evaluate import run as run_evaluate
from gazeway_workers.offline import footage
from gazeway_workers.video.evidence import write_mp4

POSES = dict(
    zip(SIX.names, [(0, 0), (30, -30), (0, -30), (30, 15), (-45, 0), (60, 0)], strict=True)
)


def papers(data, cache):
    """Each method, calibrated on another day or another series of pictures."""
    for zones in BUILT_IN.values():
        print_zones("two days", zone_cases(data, zones, paired=True), zones)
        print_zones("angles times 0.6", zone_cases(data, zones, 0.6, paired=True), zones)
    with tempfile.TemporaryDirectory() as folder:
        manifest = write_pose_clips(data, Path(folder))
        run_evaluate([manifest], None, "six", "left", False, False, None)
    print("Forest, ms for one frame (median, p99):", forest_milliseconds(data))


def write_pose_clips(data, folder):
    """Each person's two series as clips of 3 s on each pose, and their manifest."""
    stills = {}
    for row in rows_of(data / "head-poses/labels.csv"):
        key = int(row["person"]), int(row["series"]), (int(row["yaw"]), int(row["pitch"]))
        stills[key] = data / "head-poses" / row["image"]
    people = sorted({person for person, _, _ in stills})
    labels = [f"{zone},{3 * i},{3 * i + 3}" for i, zone in enumerate(POSES)]
    manifest = ["input,calibration,driver,group"]
    for person in people:
        for series in (1, 2):
            pictures = [cv2.imread(stills[person, series, pose]) for pose in POSES.values()]
            with (folder / f"{person}-{series}.mp4").open("wb") as file:
                write_mp4(file, ((n / 10, pictures[n // 30]) for n in range(30 * len(pictures))))
            (folder / f"{person}-{series}.labels.csv").write_text(
                "\n".join(["zone,start,end", *labels])
            )
        group = "tuning half" if person in people[::2] else "other half"
        manifest.append(f"{person}-2.mp4,{person}-1.mp4,{person},{group}")
    (folder / "manifest.csv").write_text("\n".join(manifest))
    return folder / "manifest.csv"


def forest_milliseconds(data):
    with tempfile.TemporaryDirectory() as folder:
        clip = write_pose_clips(data, Path(folder)).with_name("1-1.mp4")
        run = list(footage.load(clip, replace(CAMERA, backend="forest"), 10).observations)
        profile, _ = calibrate(run, footage.labels_for(clip, None, SIX), "forest", "left", SIX)
    forest = OnLandmarks(train_forest(profile.guide.shapes), np.array(profile.landmark_frame))
    times = []
    for seen in run * 10:
        start = time.perf_counter()
        forest.probabilities(seen)
        times.append(1000 * (time.perf_counter() - start))
    return np.percentile(times, (50, 99)).round(2).tolist()


def print_zones(title, cases, zones):
    evaluation = evaluate(list(cases), zones)
    headers, rows = overview(evaluation)
    print(f"\n{zones.name}, {title}", *(" | ".join(row) for row in (headers, *rows)), sep="\n")
    print(*evaluation.notes, sep="\n")
