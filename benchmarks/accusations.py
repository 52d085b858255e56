"""Measures who is accused, and what is missed, on real drivers, for docs/accuracy.md.

    python -m benchmarks.accusations DATA [dashcam drivers steadiness]

`steadiness` needs the `ffmpeg` command.
"""

import sys
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks.accuracy import CAMERA, LABELS, analyse, rows_of
from benchmarks.remake import ffmpeg
from gazeway_models.attention.events import DEFINITIONS
from gazeway_workers.video.evidence import write_mp4

HELD_SECONDS, HELD_FPS = 5, 5
REMAKES = {
    "H.264 at CRF 30": ("-crf", "30"),
    "15 frames a second": ("-vf", "fps=15"),
    "three quarters of the size": ("-vf", "scale=2*trunc(iw*3/8):-2"),
    "MPEG-4": ("-c:v", "mpeg4", "-q:v", "5"),
    "mirrored": ("-vf", "hflip"),
}


def types_of(analysis):
    return sorted(event.type for event in analysis.events)


def dashcam(data):
    """Returns the labelled events that were missed, and those raised that are not allowed."""
    missed, false = [], []
    for row in rows_of(data / "dashcam/labels.csv"):
        found = set(types_of(analyse(data / "dashcam" / row["clip"])))
        labels = row["events"].split()
        missed += [(row["clip"], kind) for kind in set(labels) & DEFINITIONS.keys() - found]
        false += [(row["clip"], kind) for kind in found - {x.rstrip("?") for x in labels}]
    return missed, false


def drivers(data, step=1):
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
                print(" ", row["image"], types_of(analysis))
    return results


def steadiness(data):
    """For each remake of each real clip: its share of time in the same zone, and other events."""
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted([*(data / "clips").glob("*.mp4"), *(data / "dashcam").glob("a*")]):
            first = analyse(path)
            times = np.arange(0, list(first.decisions)[-1].end, 0.02)
            for name, options in REMAKES.items():
                ffmpeg("-y", "-i", path, "-an", *options, remade := Path(folder, f"{name}.mp4"))
                again = analyse(remade, replace(CAMERA, mirrored=name == "mirrored"))
                zones = [[a.decisions.at(t).verdict.zone for t in times] for a in (first, again)]
                changed = types_of(first) != types_of(again) and (types_of(first), types_of(again))
                yield path.name, name, np.equal(*zones).mean(), changed


def main(data, parts):
    if "dashcam" in parts:
        print("Missed: {}. Not allowed: {}.".format(*dashcam(data)))
    for group, each in drivers(data).items() if "drivers" in parts else ():
        seen, accused = np.sum(each, axis=0)
        print(f"{group}: {len(each)} stills, {seen} seen, {accused} with an event")
    if "steadiness" in parts:
        rows = list(steadiness(data))
        for clip, remake, share, changed in rows:
            if share < 0.93 or changed:
                print(f"  {clip}, {remake}: {share:.1%}", changed or "")
        shares = np.array([row[2] for row in rows])
        print(
            f"{len(rows)} remakes keep {shares.mean():.1%} of their zones, {sum(shares >= 0.93)} "
            f"keep 93%, and {sum(not row[3] for row in rows)} have the same events"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["dashcam", "drivers", "steadiness"])
