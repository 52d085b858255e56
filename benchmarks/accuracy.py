"""Measures every figure in docs/accuracy.md.

    python -m benchmarks.accuracy DATA [clips eyes faces zones poses driving speed]

DATA is a folder laid out as that page describes.
"""

import csv
import sys
import tempfile
import time
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np

from gazeway_models.analysis import analyze
from gazeway_models.attention.policy import Policy
from gazeway_models.evaluation.cases import Labelled, make_case
from gazeway_models.evaluation.methods import decide, evaluate
from gazeway_models.evaluation.metrics import balanced_accuracy
from gazeway_models.evaluation.report import overview
from gazeway_models.files.labels import labels_of_table
from gazeway_models.files.tables import read_table
from gazeway_models.observation import Angles
from gazeway_models.training.forest import train_forest
from gazeway_models.training.guided import calibrate
from gazeway_models.vision.observer import Observer, Vision
from gazeway_models.vision.seating import find_seating
from gazeway_models.zones.classifiers import OnLandmarks
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import BUILT_IN, FULL, SIX
from gazeway_service.cli.evaluate import run as run_evaluate
from gazeway_workers.offline import footage
from gazeway_workers.offline.drive import analyze_drive
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.video.evidence import write_mp4

LABELS = Path(__file__).with_name("labels")
CAMERA = footage.Camera("onnx", "left", mirrored=False)
TUNING_DRIVERS = ("d01", "d04", "d07", "d10", "d13")
POSES = dict(
    zip(SIX.names, [(0, 0), (30, -30), (0, -30), (30, 15), (-45, 0), (60, 0)], strict=True)
)
ON_ROAD = {"road", "far_windshield"}
OFF_ROAD = {"center_stack", "lap", "other", "right_window"}
RIGHT_ZONES = {
    "ahead": ON_ROAD,
    "left": {"left_mirror", "left_window", "other"},
    "right": {"right_mirror", "right_window", "other"},
    "down": {"instrument_cluster", "center_stack", "lap"},
    "closed": {"eyes_closed"},
}


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def load_vision(gaze_model=None):
    settings = WorkerSettings(**({"gaze_model": gaze_model} if gaze_model else {}))
    return Vision(settings.fetch_models("onnx"))


def uncalibrated(observations, duration):
    return analyze(observations, duration, Profile(estimator="any"), FULL, Policy())


def analyse(path, camera=CAMERA):
    return analyze_drive(path, camera)[1]


def analyse_clips(data):
    return {path.name: analyse(path) for path in sorted((data / "clips").glob("*.mp4"))}


def labelled_time_right(data, analyses):
    right = total = 0
    for label in rows_of(data / "clips/labels.csv"):
        looking, start, end = label["looking"], float(label["start"]), float(label["end"])
        for entry in analyses[label["clip"]].decisions if looking in RIGHT_ZONES else ():
            zone = entry.verdict.zone
            fits = zone in RIGHT_ZONES[looking]
            if fits and zone == "other":
                fits = entry.cell[0] * (1 if looking == "right" else -1) > 0
            seconds = max(0, min(end, entry.end) - max(start, entry.start))
            right, total = right + fits * seconds, total + seconds
    return right / total


def eyes_only_error(data, vision, step=1):
    labels, errors = rows_of(data / "eyes-only/labels.csv"), []
    for clip in sorted({label["clip"] for label in labels})[::step]:
        run = list(footage.watch(data / "eyes-only" / clip, vision, CAMERA, "auto").observations)
        offsets = np.array(
            [
                np.subtract(seen.gaze or (0, 0), (float(label["yaw"]), float(label["pitch"])))
                for label in labels
                for seen in run
                if label["clip"] == clip and float(label["start"]) <= seen.t < float(label["end"])
            ]
        )
        errors += np.linalg.norm(offsets - offsets.mean(0), axis=1).tolist()
    return float(np.mean(errors))


def observe_still(vision, picture, mirrored=False):
    seating = find_seating([vision.everyone(picture)], "left", mirrored)
    return Observer(vision, seating, mirrored).observe(0, picture)


def faces_found(data, vision, step=1):
    images = [data / "head-poses" / row["image"] for row in rows_of(data / "head-poses/labels.csv")]
    return np.mean([observe_still(vision, cv2.imread(p)).gaze is not None for p in images[::step]])


def zone_cases(data, zones, gain=1.0, shift=(0, 0), paired=False):
    """Each `-drive` table whole, calibrated on the driver's other day where there is one."""

    def labelled(path):
        table = read_table(path.read_bytes())

        def moved(angles):
            return angles and Angles(*(gain * np.array(angles) + shift).tolist())

        run = [replace(o, gaze=moved(o.gaze), head=moved(o.head)) for o in table.observations]
        return Labelled({"table": run}, table.duration, labels_of_table(table, zones))

    for path in sorted((data / "dmd-zones").glob("*-drive.csv")):
        driver, day, _ = path.stem.split("-")
        other = path.with_name(f"{driver}-{'b' if day == 'a' else 'a'}.csv")
        group = "tuning half" if driver in TUNING_DRIVERS else "other half"
        if not paired:
            test = labelled(path)
            truth = read_table(path.read_bytes()).zones
            case = make_case(path.stem, driver, group, "left", test, None, zones)
            truth = {t: zone for t, zone in truth.items() if zone in zones.names}
            yield replace(case, calibration=None, truth=truth)
        elif other.exists():
            yield make_case(
                path.stem, driver, group, "left", labelled(path), labelled(other), zones
            )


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


def decisions_of(cases, set_name):
    """With no calibration: for each table, its frames' true zones, given zones and confidences."""
    return [decide(case, Profile(estimator="table"), BUILT_IN[set_name]) for case in cases]


def zone_accuracy(tables):
    return np.mean([balanced_accuracy(decisions) for decisions in tables])


def pooled(sets):
    """Whether each decision was right, and its confidence."""
    every = [d for tables in sets for decisions in tables for d in decisions]
    return np.array([(d.truth == d.zone, d.confidence) for d in every]).T


def reliability(tables):
    right, confidence = pooled([tables])
    near = {level: abs(confidence - level) <= 0.05 for level in (0.5, 0.7, 0.9)}
    return ", ".join(f"at {level} {right[some].mean():.0%} right" for level, some in near.items())


def driving(data):
    """Its observations, and whether each is labelled as on the road."""
    path = data / "dmd-driving.csv"
    on_road = np.array([row["on_road"] == "1" for row in rows_of(path)])
    return read_table(path.read_bytes()).observations, on_road


def driving_halves(data):
    run, on_road = driving(data)
    middle = len(run) // 2
    second = [replace(seen, t=round(seen.t - run[middle].t, 3)) for seen in run[middle:]]
    return (run[:middle], on_road[:middle]), (second, on_road[middle:])


def driving_figures(run, on_road):
    t = np.array([seen.t for seen in run])
    analysis = uncalibrated(run, t[-1] + 0.03)
    zones = np.array([entry.verdict.zone for entry in analysis.decisions])
    off, on = np.isin(zones, list(OFF_ROAD)), ~np.isin(zones, [*OFF_ROAD, "unknown"])

    long, first = [], 0
    for labelled_on, frames in groupby(on_road):
        last = min(first + len(list(frames)), len(t) - 1)
        if not labelled_on and t[last] - t[first] > 2:
            long.append((t[first] + 0.3, t[last] - 0.3))
        first = last
    back = np.isin(zones, [*ON_ROAD, "unknown"])
    events = [e for e in analysis.events if e.type == "long_glance"]
    toward_off = [e for e in events if e.zone in OFF_ROAD]
    return {
        "balanced accuracy": round((off[~on_road].mean() + on[on_road].mean()) / 2, 4).item(),
        "glances over 2 s": len(long),
        "unbroken": sum(not back[(t >= a) & (t < b)].any() for a, b in long),
        "long glances toward off-road zones": len(toward_off),
        "mostly on the road": sum(
            bool(on_road[(t >= e.start) & (t < e.end)].mean() > 0.5) for e in toward_off
        ),
        "long glances an hour toward driving zones": round(
            (len(events) - len(toward_off)) * 3600 / run[-1].t, 1
        ),
    }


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


def main(data, parts):
    if "clips" in parts:
        analyses = analyse_clips(data)
        print(f"Labelled time right: {labelled_time_right(data, analyses):.1%}")
        for name, analysis in analyses.items():
            events = [(e.type, e.zone, e.start, e.end) for e in analysis.events]
            print(
                name,
                "coverage",
                analysis.summary(0, list(analysis.decisions)[-1].end).coverage,
                events,
            )
    for model in (None, "geometry") if "eyes" in parts else ():
        vision = load_vision(model)
        print(f"Eyes only, {vision.estimator}: {eyes_only_error(data, vision):.2f}°")
    if "faces" in parts:
        print(f"Faces found: {faces_found(data, load_vision()):.1%}")
    for zones in BUILT_IN.values() if "zones" in parts else ():
        print_zones("all tables", zone_cases(data, zones), zones)
        print_zones("camera moved", zone_cases(data, zones, shift=(30, -15)), zones)
        print_zones("two days", zone_cases(data, zones, paired=True), zones)
        print_zones("angles times 0.6", zone_cases(data, zones, 0.6, paired=True), zones)
    if "poses" in parts:
        with tempfile.TemporaryDirectory() as folder:
            manifest = write_pose_clips(data, Path(folder))
            run_evaluate([manifest], None, "six", "left", False, False, None)
    if "driving" in parts:
        print(driving_figures(*driving(data)))
    if "speed" in parts:
        print("Forest, ms for one frame (median, p99):", forest_milliseconds(data))


if __name__ == "__main__":
    everything = ["clips", "eyes", "faces", "zones", "poses", "driving", "speed"]
    main(Path(sys.argv[1]), sys.argv[2:] or everything)
