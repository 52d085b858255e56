"""Measures every figure in docs/phones.md.

    python -m benchmarks.phones DATA [clips remakes stills cost]

`remakes` needs the `ffmpeg` command.
"""

import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks.accuracy import CAMERA, analyse, load_vision, observe_still, rows_of
from benchmarks.remake import ffmpeg
from gazeway_models.attention.yawns import OPEN
from gazeway_models.vision.observer import Vision
from gazeway_workers.offline import footage
from gazeway_workers.settings import WorkerSettings

CALLS = {"a08": (1.0, 5.0), "a09": (4.2, 8.5)}  # as dashcam/labels.csv describes them
RAISED_HANDS = {*CALLS, "a02", "cabin-rotated-narrow-eyes"}
REMAKES = {"mirrored": "hflip", "grey": "hue=s=0", "half size": "scale=2*trunc(iw/4):-2"}
COST_ROUNDS = 2


def clips_of(data):
    return [*sorted((data / "dashcam").glob("a*")), *sorted((data / "clips").glob("*.mp4"))]


def judge_clips(data, remake=None):
    """Prints each phone and yawn, and returns the worst edge of a call and whatever is wrong."""
    labels = {row["clip"]: row for row in rows_of(data / "dashcam/labels.csv")}
    worst, wrong = 0.0, []
    with tempfile.TemporaryDirectory() as folder:
        for path in clips_of(data):
            source = Path(folder, "remade.mp4") if remake else path
            if remake:
                ffmpeg(
                    "-y", "-i", path, "-an", "-vf", REMAKES[remake], "-preset", "veryfast", source
                )
            analysis = analyse(source, replace(CAMERA, mirrored=remake == "mirrored"))
            calls = [(e.start, e.end) for e in analysis.events if e.type == "phone_in_hand"]
            yawns = [(yawn.start, yawn.end) for yawn in analysis.yawns]
            if calls or yawns:
                print(f"  {path.stem}: phone {calls}, yawns {yawns}")
            if len(calls) != (path.stem in CALLS):
                wrong.append(f"{path.stem} has {len(calls)} calls")
            elif calls:
                worst = max(worst, np.abs(np.subtract(calls[0], CALLS[path.stem])).max())
            label = labels.get(path.name, {}).get("yawn")
            if label and len(yawns) != (label == "yes"):
                wrong.append(f"{path.stem} has {len(yawns)} yawns")
            if label == "yes" and any(event.type == "eyes_closed" for event in analysis.events):
                wrong.append(f"{path.stem} has eyes_closed")
    return worst, wrong


def stills(data):
    """The stills that show a phone, and the balanced accuracy of an open mouth for a yawn."""
    vision, phones, right = load_vision(), [], {"0": [], "1": []}
    for row in rows_of(data / "drivers/labels.csv"):
        seen = observe_still(vision, cv2.imread(data / "drivers" / row["image"]))
        phones += [row["image"]] * ((seen.phone or 0) >= 0.5)
        right[row["yawn"]].append(((seen.mouth_openness or 0) >= OPEN) == (row["yawn"] == "1"))
    for path in sorted((data / "infrared").glob("*.jpg")):
        print(f"  infrared/{path.name}: {observe_still(vision, cv2.imread(path)).phone:.2f}")
    return phones, sum(map(len, right.values())), np.mean([np.mean(r) for r in right.values()])


def cost(data):
    """Core-seconds of the first look at each clip with both on and both off, taken in turns."""
    visions = {d: Vision(WorkerSettings(detect=d).fetch_models("onnx")) for d in ("all", "none")}
    for path in clips_of(data):
        seconds = Counter()
        for detect in [*visions] * COST_ROUNDS:
            before = time.process_time()
            footage.watch(path, visions[detect], CAMERA, "auto")
            seconds[detect] += (time.process_time() - before) / COST_ROUNDS
        yield path.stem, seconds["all"], seconds["none"]


def main(data, parts):
    for remake in [None] * ("clips" in parts) + [*REMAKES] * ("remakes" in parts):
        worst, wrong = judge_clips(data, remake)
        print(f"{remake or 'As they are'}: edges within {worst:.2f} s. Wrong: {wrong}")
    if "stills" in parts:
        print("A phone in {} of {} stills. Yawns: {:.1%} balanced".format(*stills(data)))
    if "cost" in parts:
        rows = list(cost(data))
        for clip, on, off in rows:
            print(f"  {clip}: {on:.2f} against {off:.2f}, {on / off - 1:+.0%}")
        on, off = np.sum([row[1:] for row in rows if row[0] not in RAISED_HANDS], axis=0)
        print(f"With no raised hand: {on:.1f} against {off:.1f} core-seconds, {on / off - 1:+.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["clips", "remakes", "stills", "cost"])
