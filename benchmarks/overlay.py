"""How rightly, and how cheaply, the time and the speed in the picture are read.

    python -m benchmarks.overlay DATA [fleet] [drawn] [cost]

It needs the `ffmpeg` command.
"""

import csv
import random
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import av
import cv2

from benchmarks.remake import ffmpeg
from gazeway_models import chunks
from gazeway_models.vision.observer import Vision
from gazeway_models.vision.seating import Seating
from gazeway_workers.clips import survey
from gazeway_workers.clips.runner import THE_FILE, ClipRun, OpenFile
from gazeway_workers.clips.tasks import SurveyTask
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.telemetry.overlay import Wanted
from gazeway_workers.telemetry.overlay_speed import SpeedReadings
from tests.support import overlays
from tests.support.overlays import Text

CLOCKS = (
    *("%Y-%m-%d %H:%M:%S", "%Y/%m/%d  %H:%M:%S", "%d/%m/%Y %H:%M:%S", "%d.%m.%Y %H:%M:%S"),
    *("%m/%d/%Y %I:%M:%S %p", "%-m/%-d/%Y %-I:%M:%S %p", "%H:%M:%S %Y/%m/%d"),
    *("%m-%d-%Y %a %H:%M:%S", "%d %b %Y %H:%M:%S", "%b %d, %Y %I:%M:%S%p"),
)
SPEEDS = "{kmh}KM/H", "{kmh:03} km/h", "{mph} MPH", "{mph}mph", "Speed: {kmh} km/h", "{kmh} kph"
BESIDE = "", "N13.7563 E100.5018 ", "AB 1234  ", "CH2 "
FONTS = (
    *("DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono", "DejaVuSansMono-Bold", "DejaVuSerif"),
    *("STIXGeneral", "STIXGeneralBol", "cmtt10", "cmss10"),
)
COLOURS = (255, 255, 255), (255, 255, 255), (0, 255, 255), (0, 255, 0), (40, 40, 255)
DRAWN = 150


def read(vision, path, seat, last=None):
    """Returns the survey, and each tenth of a second's speed. Nobody is watched."""
    wanted, cabin = Wanted(True, True, last and last.overlay.layout), last and last.cabin
    asked = SurveyTask(video=THE_FILE, seat=seat, mirrored=False, overlay=wanted, last=cabin)
    with path.open("rb") as file:
        run = ClipRun.begin(OpenFile(file, vision), asked)
        found = run.survey
        run.survey = replace(found, seating=Seating(None, absence="no_face"))
        seen = [o for start in run.watch() for o in chunks.decode(run.chunks[start])]
    return found, {o.t: o.overlay_kmh for o in seen}


def verdicts(found, speeds, start, kmh):
    """`kmh` is the truth at some times."""
    truth = start.replace(tzinfo=UTC).timestamp()
    errors = [abs(clock.reading - truth) for clock in found.overlay.clocks]
    clock = "unknown" if not errors else "WRONG" if min(errors) > 2 else "right"
    known = [abs(speeds[t] - truth) for t, truth in kmh.items() if speeds[t] is not None]
    whole = "right" if len(known) == len(kmh) else "unknown"
    speed = "WRONG" if max(known, default=0) > 3 else whole
    return f"time {'ambiguous' if clock == 'right' and errors[1:] else clock}", f"speed {speed}"


def fleet(vision, data, scratch):
    rows = list(csv.DictReader((data / "fleet/labels.csv").read_text().splitlines()))
    for halved in (False, True):
        counts, surveys = {"alone": Counter(), "after the last": Counter()}, {}
        for row in rows:
            path = data / "fleet" / row["clip"]
            if halved:
                with av.open(path) as container:
                    how = "-fps_mode", "passthrough", "-b:v", container.bit_rate // 2
                ffmpeg("-y", "-i", path, *how, "-preset", "veryfast", path := scratch / "half.mp4")
            for name, last in zip(counts, (None, surveys.get(row["vehicle"])), strict=True):
                surveyed, speeds = read(vision, path, "right", last)
                truth = datetime.fromisoformat(row["clock"]), {0: float(row["kmh"])}
                counts[name].update(found := verdicts(surveyed, speeds, *truth))
                if found != ("time right", "speed right"):
                    print(row["clip"], name, *found)
            surveys[row["vehicle"]] = surveyed
        print("Half the bit rate:" if halved else "As they are:", counts)


def drawn(vision, data, scratch):
    """Random styles, over real cabins. The reader was developed on the seeds before these."""
    stills, counts = sorted((data / "drivers").glob("*.jpg")), Counter()
    for seed in range(DRAWN, 2 * DRAWN):
        lot = random.Random(seed)
        style = lot.choice(FONTS), lot.uniform(0.025, 0.05), lot.choice(COLOURS), lot.choice((0, 1))
        clock, speed = lot.choice(CLOCKS), lot.choice(BESIDE) + lot.choice(SPEEDS)
        first, second = lot.choice("lmr") + "t", lot.choice("lmr") + "b"
        first, second = lot.sample((first, second), 2)
        texts = [Text(clock, first, *style), Text(speed, second, *style)]
        if lot.random() < 0.3:
            texts = [Text("  ".join(lot.sample((clock, speed), 2)), first, *style)]
        size = lot.choice(((640, 480), (1280, 720), (1280, 720), (1920, 1080)))
        picture = cv2.resize(cv2.imread(str(lot.choice(stills))), size)
        start = overlays.START + timedelta(seconds=lot.randrange(-(10**8), 0))
        base, change = lot.choice((7, 97, lot.randrange(10, 130))), lot.choice((-2, 0, 2))
        kmh = {t: base + change * t for t in range(4)}
        path = overlays.write(scratch / "a.mp4", texts, 4, start, kmh.get, picture=picture, fps=2)
        counts.update(found := verdicts(*read(vision, path, "left"), start, kmh))
        if any(each.endswith(("WRONG", "unknown")) for each in found):
            print(seed, *found, size, texts)
    print(f"Of {DRAWN} drawn:", sorted(counts.items()))


def cost(vision, data, scratch):
    """A minute at 720p, with a speed that swings by 40 km/h. Reading is timed where it is done."""
    spent = Counter()

    def timed(owner, name):
        work = getattr(owner, name)

        def timing(*arguments):
            began, result = time.process_time(), work(*arguments)
            spent["reading"] += time.process_time() - began
            return result

        setattr(owner, name, timing)

    timed(survey, "read_overlay")
    timed(SpeedReadings, "_read_crops")
    timed(SpeedReadings, "_cut")
    font = f"fontfile={overlays.FONTS}/DejaVuSansMono.ttf:fontsize=26:fontcolor=white:borderw=1"
    clock = rf"drawtext={font}:x=20:y=20:text='%{{pts\:gmtime\:1711400829}}'"
    speed = rf"drawtext={font}:x=1100:y=20:text='%{{eif\:60+20*sin(floor(t)/10)\:d}}km/h'"
    for name, filters in (("text", [clock, speed]), ("no text", [])):
        how = "-vf", ",".join(["fps=30,scale=1280:720", *filters]), "-g", 30, "-bf", 0, "-an"
        source = "-stream_loop", -1, "-i", data / "dashcam/a14.avi", "-t", 60
        ffmpeg("-y", *source, *how, "-preset", "veryfast", path := scratch / "minute.mp4")
        vision, last = Vision(WorkerSettings().fetch_models("onnx")), None
        for turn in ("first, with loading", "second", "third"):
            spent.clear()
            wanted, began = Wanted(True, True, last), time.process_time()
            with path.open("rb") as file:
                asked = SurveyTask(video=THE_FILE, seat="left", mirrored=False, overlay=wanted)
                list((run := ClipRun.begin(OpenFile(file, vision), asked)).watch())
            rest, last = time.process_time() - began - spent["reading"], run.survey.overlay.layout
            share = spent["reading"] / rest
            print(f"{name}, {turn}: {spent['reading']:.3f} s on {rest:.2f} s, {share:.1%}")


def main():
    data, *names = sys.argv[1:]
    vision = Vision(WorkerSettings().fetch_models("onnx"))
    with tempfile.TemporaryDirectory() as scratch:
        for part in (fleet, drawn, cost):
            if part.__name__ in names or not names:
                part(vision, Path(data), Path(scratch))


if __name__ == "__main__":
    main()
