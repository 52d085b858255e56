"""How well the vision reads faces, and who is accused for no more than how they look."""

import tempfile
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from benchmarks.accuracy import (
    CAMERA,
    LABELS,
    analyse,
    load_vision,
    observe_still,
    print_table,
    rows_of,
)
from benchmarks.accuracy.clips import Clip
from benchmarks.accuracy.tables import ON_ROAD
from gazeway_workers.offline import footage
from gazeway_workers.video.evidence import write_mp4

HELD_SECONDS, HELD_FPS = 5, 5
AHEAD_DEGREES = 15  # DrivFace calls a head frontal within this
RIGHT_ZONES = {
    "ahead": ON_ROAD,
    "left": {"left_mirror", "left_window", "other"},
    "right": {"right_mirror", "right_window", "other"},
    "down": {"instrument_cluster", "center_stack", "lap"},
    "closed": {"eyes_closed"},
}


def gaze(data, cache):
    """Labelled time in `clips/`, the error in `eyes-only/`, and the turns of `head-poses/`."""
    paths = sorted((data / "clips").glob("*.mp4"))
    analyses = {path.name: cache.analysis(Clip(path)) for path in paths}
    print(f"Labelled time right: {labelled_time_right(data, analyses):.1%}")
    for vision in map(load_vision, (None, "geometry")):
        print(f"Eyes only, {vision.estimator}: {eyes_only_error(data, vision):.2f}°")
    poses = posed(data, load_vision())
    print(f"Faces found: {np.mean([seen.gaze is not None for _, seen in poses]):.1%}")
    for degrees in (15, 30, 45, 60):
        read = [np.sign(yaw) * s.gaze.yaw for yaw, s in poses if abs(yaw) == degrees and s.gaze]
        print(
            f"A turn of {degrees}° reads as a gaze of {np.median(read):.0f}° ± {np.std(read):.0f}°"
        )


def drivface(data, cache):
    """Ahead, left or right in each photo. The labels are of the head, wherever the eyes are."""
    answers = {"zone": defaultdict(list), "head": defaultdict(list)}
    labels = rows_of(data / "drivface/labels.csv")
    for name in sorted({label["clip"] for label in labels}):
        clip = Clip(data / "drivface" / name)
        heads = [(seen.t, seen.head.yaw) for seen in cache.observations(clip)[0] if seen.head]
        times, yaws = np.transpose(heads)
        decisions = cache.analysis(clip).decisions
        for label in (label for label in labels if label["clip"] == name):
            middle = (float(label["start"]) + float(label["end"])) / 2
            zone = decisions.at(middle).verdict.zone
            by_zone = next((s for s in ("left", "right") if zone.startswith(s)), "ahead")
            turn = np.interp(middle, times, yaws) - np.median(yaws)
            by_head = "ahead" if abs(turn) < AHEAD_DEGREES else "left" if turn < 0 else "right"
            answers["zone"][label["looking"]].append(zone != "unknown" and by_zone)
            answers["head"][label["looking"]].append(by_head)
    rows = []
    for method, said in answers.items():
        right = {truth: said[truth].count(truth) for truth in ("ahead", "left", "right")}
        balanced = np.mean([count / len(said[truth]) for truth, count in right.items()])
        cells = (f"{count} of {len(said[truth])}" for truth, count in right.items())
        rows.append([method, *cells, f"{balanced:.1%}"])
    print_table(["By the", "Ahead", "Left", "Right", "Balanced"], rows)


def stills(data, cache):
    """The drivers who do not yawn, each held for 5 s."""
    rows = [[group, len(each), *np.sum(each, axis=0)] for group, each in held_stills(data).items()]
    print_table(["Group", "Stills", "Seen", "With an event"], rows)


def held_stills(data, step=1):
    """For each group, whether each of its stills was seen, and whether it raised any event."""
    results = defaultdict(list)
    stills = [row for row in rows_of(LABELS / "drivers.csv") if row["image"].startswith("no-yawn")]
    with tempfile.TemporaryDirectory() as folder:
        for row in stills[::step]:
            picture, path = cv2.imread(data / "drivers" / row["image"]), Path(folder, "held.mp4")
            with path.open("wb") as file:
                write_mp4(file, ((n / HELD_FPS, picture) for n in range(HELD_SECONDS * HELD_FPS)))
            analysis = analyse(path)
            seen = analysis.summary(0, HELD_SECONDS - 1).coverage > 0.5
            for group in ("all", *(row["groups"].split() or ["none of these"])):
                results[group].append((seen, bool(analysis.events)))
            if analysis.events:
                print(" ", row["image"], [event.type for event in analysis.events])
    return results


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


def posed(data, vision, step=1):
    """The labelled yaw of each picture, and what was seen."""
    rows = rows_of(data / "head-poses/labels.csv")[::step]
    return [
        (int(row["yaw"]), observe_still(vision, cv2.imread(data / "head-poses" / row["image"])))
        for row in rows
    ]
