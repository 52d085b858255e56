"""Measures every figure in docs/figures/accuracy.md.

    python -m benchmarks.phones DATA [clips remakes stills left-out live cost]

`remakes` needs the `ffmpeg` command.
"""

import hashlib
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean, median_low
from unittest import mock

import cv2

from benchmarks.accuracy import LABELS, observe_still, rows_of
from benchmarks.remake import ffmpeg
from gazeway_models.analysis import analyze
from gazeway_models.attention.events import OFFENCES
from gazeway_models.attention.policy import Policy
from gazeway_models.attention.yawns import OPEN
from gazeway_models.observation import Observation
from gazeway_models.vision.behaviours import belt, cigarette, phone
from gazeway_models.vision.behaviours.examiner import Examiner
from gazeway_models.vision.behaviours.memory import Memory
from gazeway_models.vision.behaviours.networks import BehaviourNetworks
from gazeway_models.vision.behaviours.watch import RATE, BehaviourWatch
from gazeway_models.vision.observer import Observer, Vision
from gazeway_models.vision.seating import find_seating
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import FULL
from gazeway_workers.clips.runner import THE_FILE, ClipRun, OpenFile
from gazeway_workers.clips.tasks import SurveyTask
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.video.decode import pictures

PHONE, SMOKING, BELT = OFFENCES
REMAKES = {
    "grey": "hue=s=0",
    "mirrored": "hflip",
    "tinted": "hue=h=200:s=3",
    "noisy": "format=gray,eq=gamma=1.6,noise=alls=20:allf=t",
    "half size": "scale=2*trunc(iw/4):-2",
}
# The values that each limit may take when a lorry or a source is left out.
LIMITS = (
    (PHONE, phone, "LIMIT", (-1, -0.5, 0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5)),
    (SMOKING, cigarette, "LIMIT", (0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5)),
    (BELT, belt, "NO_STRAP", (0.29, 0.31, 0.33, 0.35, 0.37, 0.39, 0.41, 0.43, 0.45)),
    (BELT, belt, "NO_BELT", (0, 0.5, 1, 1.5, 2, 2.5, 3)),
)
STILL_SECONDS = 6  # for which a still is held, as if it were a clip


@dataclass(frozen=True)
class Case:
    path: Path
    group: str  # a lorry, a clip's people, or half of the people in the stills
    required: frozenset = frozenset()
    unsure: frozenset = frozenset()
    seat: str = "left"


def clips_of(data):
    for row in rows_of(data / "fleet/labels.csv"):
        required = {*row["events"].split(), *[BELT] * (row["belt"] == "off")} & OFFENCES.keys()
        unsure = {BELT} if row["belt"] == "unsure" else set()
        yield Case(data / "fleet" / row["clip"], row["vehicle"], required, unsure, "right")
    for row in rows_of(data / "dashcam/labels.csv"):
        yield Case(data / "dashcam" / row["clip"], "dashcam", {PHONE} & {*row["events"].split()})
    for path in sorted([*data.glob("clips/*.mp4"), *data.glob("drivface/*.mp4")]):
        yield Case(path, path.stem, {BELT} if path.stem == "cabin-buckling" else set())


def stills_of(data):
    """Their belts are on, but for those in belts.csv. Those count neither way, being stills."""
    others = {row["image"] for row in rows_of(LABELS / "belts.csv")}
    halves = {row["image"]: row["half"] for row in rows_of(LABELS / "drivers.csv")}
    for path in sorted([*data.glob("drivers/*.jpg"), *data.glob("infrared/*.jpg")]):
        required = {PHONE} if path.name == "80.jpg" else set()
        unsure = {BELT} if path.name in others else set()
        yield Case(path, f"stills {halves.get(path.name, 'infrared')}", required, unsure)


class Counted(BehaviourNetworks):
    """With `remember`, no picture goes through a network twice."""

    def __init__(self, folder, remember):
        super().__init__(folder)
        self.verdicts, self.remember, self.known = 0, remember, {}

    def look_of(self, crop):
        return self._once(super().look_of, crop)

    def examine(self, crop):
        self.verdicts += 1
        return self._once(super().examine, crop)

    def _once(self, work, crop):
        if not self.remember:
            return work(crop)
        key = work.__name__, hashlib.sha256(crop.pixels).digest()
        if key not in self.known:
            self.known[key] = work(crop)
        return self.known[key]


def load(detect="all", remember=False):
    vision = Vision(files := WorkerSettings(detect=detect).fetch_models("onnx"))
    vision.behaviour_networks = Counted(files.folder, remember)
    return vision


def first_look(vision, case, memory=None):
    asked = SurveyTask(video=THE_FILE, seat=case.seat, mirrored=False, memory=memory or Memory())
    with case.path.open("rb") as file:
        run = ClipRun.begin(OpenFile(file, vision), asked)
        list(run.watch())
    return run


def offences_in(run):
    run = [replace(seen, speed_kmh=50) for seen in run]
    events = analyze(run, run[-1].t + 0.1, Profile(estimator="any"), FULL, Policy()).events
    return {event.type for event in events} & OFFENCES.keys()


def faults(results, kind):
    """The cases in which it was missed, and those in which it was false."""
    missed = [case for case, found in results if kind in case.required - found]
    return missed, [case for case, found in results if kind in found - case.required - case.unsure]


def report(title, results, kinds=OFFENCES):
    for kind in kinds:
        missed, false = ([case.path.stem for case in each] for each in faults(results, kind))
        required = sum(kind in case.required for case, _ in results)
        without = sum(kind not in case.required | case.unsure for case, _ in results)
        counts = f"{required - len(missed)} of {required}, false in {len(false)} of {without}"
        print(f"{title}: {kind} {counts}. Missed {missed}, false {false}", flush=True)


def clips(data, remake=None):
    vision, results = load(), []
    with tempfile.TemporaryDirectory() as folder:
        for case in clips_of(data):
            made = case
            if remake:
                seat = {"left": "right", "right": "left"}[case.seat]
                seat = seat if remake == "mirrored" else case.seat
                made = replace(case, path=Path(folder, "remade.mp4"), seat=seat)
                how = (
                    "-an",
                    "-vf",
                    REMAKES[remake],
                    "-fps_mode",
                    "passthrough",
                    "-preset",
                    "veryfast",
                )
                ffmpeg("-y", "-i", case.path, *how, "-pix_fmt", "yuv420p", made.path)
            results.append((case, offences_in(first_look(vision, made).timeline)))
    report(remake or "As they are", results)


def remakes(data):
    for remake in REMAKES:
        clips(data, remake)


def shots_of(vision, case, fps=RATE):
    """Each time, picture and face that the behaviours are shown."""
    if case.path.suffix == ".jpg":
        picture = cv2.imread(case.path)
        seating = find_seating([vision.everyone(picture)], case.seat, False)
        frames = [(n / RATE, picture) for n in range(RATE * STILL_SECONDS)]
    else:
        survey = first_look(vision, case).survey
        with case.path.open("rb") as file:
            seating = survey.seating
            frames = list(pictures(file, [replace(survey.segments[0], end=survey.duration)], fps))
    observer = Observer(vision, seating, False)
    return [(t, each, (face := observer.track(each)) and face.square) for t, each in frames]


def replayed(vision, shots):
    watch = BehaviourWatch(Examiner(vision.behaviour_networks, Memory()), vision.behaviours)

    def run():
        for t, picture, face in shots:
            watch.see(t, picture, face)
            yield Observation(t)

    return offences_in(watch.revised(run()))


def stills(data):
    vision, right = load(remember=True), defaultdict(list)
    results = []
    for case in stills_of(data):
        results.append((case, replayed(vision, shots_of(vision, case))))
        vision.behaviour_networks.known.clear()
    report("Stills", results)
    off = {row["image"] for row in rows_of(LABELS / "belts.csv") if row["belt"] == "off"}
    found = sum(BELT in raised for case, raised in results if case.path.name in off)
    print(f"Of {len(off)} stills with no belt, {found} raise {BELT}")
    for row in rows_of(data / "drivers/labels.csv"):
        seen = observe_still(vision, cv2.imread(data / "drivers" / row["image"]))
        right[row["yawn"]].append(((seen.mouth_openness or 0) >= OPEN) == (row["yawn"] == "1"))
    print(f"An open mouth for a yawn: {mean(map(mean, right.values())):.1%} balanced")


def left_out(data):
    """Each group is scored at the middle of the limits that do best on all the others."""
    vision, plain, results = load(remember=True), load("none"), defaultdict(list)
    everything = vision.behaviours
    for case in [*clips_of(data), *stills_of(data)]:
        shots = shots_of(plain, case)
        for kind, module, name, values in LIMITS:
            vision.behaviours = everything[2:] if kind == BELT else everything[:2]
            for value in values:
                with mock.patch.object(module, name, value):
                    results[kind, name, value].append((case, replayed(vision, shots)))
        vision.behaviour_networks.known.clear()
    for kind, _, name, values in LIMITS:
        each, scored, chosen = {v: results[kind, name, v] for v in values}, [], Counter()
        counts = {v: tuple(map(len, faults(found, kind))) for v, found in each.items()}
        print(f"{kind}, missed and false by {name}: {counts}")
        for group in {case.group for case, _ in each[values[0]]}:
            others = {v: [r for r in found if r[0].group != group] for v, found in each.items()}
            wrong = {v: sum(map(len, faults(found, kind))) for v, found in others.items()}
            best = median_low(v for v in values if wrong[v] == min(wrong.values()))
            scored += [result for result in each[best] if result[0].group == group]
            chosen[best] += 1
        report(f"Left out, with {name} at {dict(chosen)}", scored, [kind])


class Delayed:
    """Stands in for a stream's background, on a CPU whose verdicts take so many seconds."""

    def __init__(self, networks, seconds):
        self._networks, self._seconds, self._due, self._future = networks, seconds, 0.0, None

    def submit(self, work, shot):
        before = self._networks.verdicts
        work(shot)
        self._due = shot.t + self._seconds * (self._networks.verdicts - before)
        self._future = Future()
        return self._future

    def is_ready(self, t):
        if self._future and not self._future.done() and t >= self._due:
            self._future.set_result(None)
        return t >= self._due


def live(data):
    """Each clip as a stream that knows nothing yet."""
    vision, plain, results = load(remember=True), load("none"), defaultdict(list)
    networks, verdicts, length = vision.behaviour_networks, Counter(), 0.0
    for case in clips_of(data):
        shots = shots_of(plain, case, 10)
        length += shots[-1][0]
        for seconds in (0.07, 0.23, 0.3):  # with VNNI, without, and so in an agent
            background, before = Delayed(networks, seconds), networks.verdicts
            watch = BehaviourWatch(Examiner(networks, Memory()), vision.behaviours, background)
            run = [Observation(-0.1)]
            for t, picture, face in shots:
                background.is_ready(t)
                watch.see(t, picture, face)
                # Until the work would have ended, the answer before it stands.
                told = watch.as_now(Observation(t)) if background.is_ready(t) else run[-1]
                run.append(replace(told, t=t))
            results[seconds].append((case, offences_in(run[1:])))
            verdicts[seconds] += networks.verdicts - before
        networks.known.clear()
    for seconds, found in results.items():
        report(f"{seconds} s a verdict, {60 * verdicts[seconds] / length:.0f} a minute", found)


def cost(data):
    """The first look at each lorry's clips: with nothing known, and with its memory carried on."""
    vision, plain = load(), load("yawns")
    networks, memories, rows = vision.behaviour_networks, {}, defaultdict(list)
    for case in (case for case in clips_of(data) if case.path.parent.name != "clips"):
        ways = (
            ("off", plain, None),
            ("cold", vision, None),
            ("warm", vision, memories.get(case.group)),
        )
        for way, used, memory in ways:
            verdicts, seconds = networks.verdicts, time.process_time()
            run = first_look(used, case, memory)
            row = networks.verdicts - verdicts, time.process_time() - seconds
            kind = "an offence" if case.required else "no offence"
            rows[case.path.parent.name, kind, way].append(row)
        memories[case.group] = run.memory
    for key, found in rows.items():
        verdicts, seconds = map(mean, zip(*found, strict=True))
        print(*key, f"{len(found)} clips: {verdicts:.1f} verdicts, {seconds:.2f} core-s", sep=", ")


PARTS = {
    part.__name__.replace("_", "-"): part for part in (clips, remakes, stills, left_out, live, cost)
}

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]))
