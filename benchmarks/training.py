"""Measures the comparisons in docs/figures/networks.md.

    python -m benchmarks.training DATA WORK [errors head zones clips fleet speed]

DATA is laid out as accuracy.md describes. The networks are kept in WORK, and not trained
again. Every face is found and cropped by the code that serves.
"""

import sys
import time
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import permutations
from pathlib import Path

import cv2
import numpy as np

from benchmarks.accuracy import CAMERA, load_vision, rows_of, uncalibrated
from benchmarks.accuracy.papers import POSES
from benchmarks.accuracy.pictures import labelled_time_right
from gazeway_models.training.network import split
from gazeway_models.training.network.export import export
from gazeway_models.training.network.fit import Trainer
from gazeway_models.training.network.recipe import Recipe
from gazeway_models.training.network.samples import Samples
from gazeway_models.vision.eyes.face_gaze import eye_centres
from gazeway_models.vision.observer import Observer
from gazeway_models.vision.seating import Seating, find_seating
from gazeway_models.zones.popov import Neighbours
from gazeway_workers.offline.examples import sources_of
from gazeway_workers.offline.footage import watch

SETS = ("head-poses", "eyes-only")
SEEDS = (0, 1, 2)
TEST_SHARE = 0.3
VARIANTS = {
    "three-branch": Recipe(),
    "colour": Recipe(colour=True),
    "vector": Recipe(target="vector"),
    "plain": Recipe("plain"),
    "three-input": Recipe("three-input"),
}
SEVEN_POSES = POSES | {"far_windshield": (30, 0)}
CALIBRATION_FRAMES = 20  # 2 s


class Study:
    def __init__(self, data, work):
        self.data, self.work = data, work

    def examples(self, *inputs):
        vision = load_vision()
        return [e for s in sources_of(inputs) for e in s.examples(vision, CAMERA) if e]

    @cached_property
    def parts(self):
        """For each set, the examples to learn from and those of the test people."""
        parts = {}
        for name in SETS:
            examples = self.examples(self.data / name / "labels.csv")
            held = split.held_out(np.array([e.person for e in examples]), TEST_SHARE)
            parts[name] = [[e for e in examples if (e.person in held) == t] for t in (False, True)]
            print(name, [len(part) for part in parts[name]], "tested on", *held, flush=True)
        return parts

    def labelled(self):
        return [example for learned, _ in self.parts.values() for example in learned]

    def networks(self, name, recipe, examples):
        """One for each seed, loaded as GAZEWAY_GAZE_MODEL would load it."""
        examples, folder = cache(examples), self.work / name
        for seed in SEEDS:
            if not (path := self.work / f"{name}-{seed}.onnx").exists():
                folder.mkdir(parents=True, exist_ok=True)
                samples = Samples.write(folder, recipe.framing, examples())
                start = time.process_time()
                trainer = Trainer(samples, np.arange(len(samples)), replace(recipe, seed=seed))
                while trainer.epoch < trainer.epochs:
                    trainer.run_epoch()
                export(trainer.net, samples, path, {})
                weights = sum(p.numel() for p in trainer.net.parameters())
                took = (
                    f"{len(samples)} faces, {weights} weights, {time.process_time() - start:.0f} s"
                )
                print(f"Trained {path.name}: {took}", flush=True)
            yield load_vision(str(path))

    def estimators(self, *variants):
        yield "default", [load_vision()]
        yield "geometry", [load_vision("geometry")]
        for name in variants:
            yield name, list(self.networks(name, VARIANTS[name], self.labelled))


def covered(example):
    """A black bar over both eyes, which is not a shape that training draws."""
    left, right = eye_centres(example.face)
    side = example.face.square.side
    along = (right - left) / np.linalg.norm(right - left)
    out, down = 0.14 * side * along, 0.08 * side * np.array([-along[1], along[0]])
    corners = np.array(
        [left - out - down, right + out - down, right + out + down, left - out + down]
    )
    return cv2.fillConvexPoly(example.picture.copy(), corners.round().astype(np.int32), (0, 0, 0))


def follower(vision, example):
    """An observer that saw this face in the frame before."""
    square = example.face.square
    seating = Seating(square.box_in(example.picture))
    observer = Observer(vision, seating, mirrored=False)
    observer.last = square
    return observer


def served(vision, example, picture):
    return follower(vision, example).observe(0, picture).gaze


def bare(vision, example, picture):
    """A whole-face network's own answer, which serving moves toward the head as the eyes hide."""
    if not vision.face_gaze:
        return served(vision, example, picture)
    face = follower(vision, example).track(picture)
    return face and vision.face_gaze(picture, face)


def head_alone(vision, example, picture):
    return follower(vision, example).observe(0, picture).head


def error_figures(study, vision, answer=bare):
    def errors(name, spoil=lambda example: example.picture):
        examples = study.parts[name][1]
        # A lost face answers zero.
        answers = np.array([answer(vision, e, spoil(e)) or (0, 0) for e in examples], float)
        labels, people = zip(*((e.gaze, e.person) for e in examples), strict=True)
        return split.errors(answers, np.array(labels), np.array(people))

    eyes = errors("eyes-only")
    return {
        "head-poses": errors("head-poses").plain,
        "eyes-only": eyes.plain,
        "eyes-only less offsets": eyes.less_offsets,
        "head-poses covered": errors("head-poses", covered).plain,
        "eyes-only covered less offsets": errors("eyes-only", covered).less_offsets,
    }


def milliseconds(study):
    """The median for a tracked frame. They take turns, so that a busy spell slows them alike."""
    visions = {name: seeds[0] for name, seeds in study.estimators(*VARIANTS)}
    times = {name: [] for name in visions}
    examples = study.parts["head-poses"][1]
    for first in list(range(0, len(examples), 30)) * 2:
        for name, vision in visions.items():
            for example in examples[first : first + 30]:
                observer, start = follower(vision, example), time.process_time()
                observer.observe(0, example.picture)
                times[name].append(1000 * (time.process_time() - start))
    return {name: round(float(np.median(each)), 2) for name, each in times.items()}


def zone_figures(study, vision):
    """Each series of each test person calibrates in turn, and every other series is classified."""
    people = {example.person for example in study.parts["head-poses"][1]}
    zone_of = {pose: zone for zone, pose in SEVEN_POSES.items()}
    runs = {}
    for row in rows_of(study.data / "head-poses/labels.csv"):
        if row["person"] in people and (zone := zone_of.get((int(row["yaw"]), int(row["pitch"])))):
            picture = cv2.imread(study.data / "head-poses" / row["image"])
            observer = Observer(
                vision, find_seating([vision.everyone(picture)], "left", False), False
            )
            run = [observer.observe(n / 10, picture) for n in range(CALIBRATION_FRAMES)]
            runs.setdefault((row["person"], row["series"]), {})[zone] = run
    right = {"same person": [], "other people": []}
    for first, second in permutations(runs, 2):
        knn = Neighbours(
            {zone: [s.gaze for s in run if s.gaze] for zone, run in runs[first].items()}
        )
        right["same person" if first[0] == second[0] else "other people"] += [
            bool(seen.gaze) and knn.zones[knn.probabilities(seen).argmax()] == zone
            for zone, run in runs[second].items()
            for seen in run
        ]
    return {name: 100 * np.mean(hits) for name, hits in right.items()}


def clip_figures(study, vision):
    analyses = {}
    for path in (study.data / "clips").glob("*.mp4"):
        run = watch(path, vision, CAMERA, "auto")
        analyses[path.name] = uncalibrated(run.observations, run.duration)
    return {"time right": 100 * labelled_time_right(study.data, analyses)}


def report(study, name, visions, figures):
    """The mean over the seeds, and their standard deviation."""
    runs = [figures(study, vision) for vision in visions]
    cells = []
    for key in runs[0]:
        values = [run[key] for run in runs]
        spread = f" ± {np.std(values, ddof=1):.2f}" if len(values) > 1 else ""
        cells.append(f"{key} {np.mean(values):.2f}{spread}")
    print(name, *cells, sep=" | ", flush=True)


def learn_from_video(study):
    people = sorted({example.person for example in study.parts["eyes-only"][0]})
    clips = [study.data / "eyes-only" / person for person in people]
    taught = list(study.networks("unlabelled", Recipe(), lambda: study.examples(*clips)))
    report(study, "eyes-only without its labels", taught, error_figures)

    def with_clips():
        return study.labelled() + study.examples(*sorted((study.data / "clips").glob("*.mp4")))

    adapted = list(study.networks("with-clips", Recipe(), with_clips))
    report(study, "both sets and the clips, unlabelled", adapted, clip_figures)


def main(study, parts):
    for name, visions in study.estimators(*VARIANTS) if "errors" in parts else ():
        report(study, name, visions, error_figures)
    if "head" in parts:
        report(
            study, "head pose", [load_vision("geometry")], partial(error_figures, answer=head_alone)
        )
        paper = study.networks("three-branch", VARIANTS["three-branch"], study.labelled)
        report(study, "as served", paper, partial(error_figures, answer=served))
    for part, figures in (("zones", zone_figures), ("clips", clip_figures)):
        for name, visions in study.estimators("three-branch") if part in parts else ():
            report(study, name, visions, figures)
    if "fleet" in parts:
        learn_from_video(study)
    if "speed" in parts:
        print("ms a frame:", milliseconds(study))


if __name__ == "__main__":
    everything = ["errors", "head", "zones", "clips", "fleet", "speed"]
    main(Study(Path(sys.argv[1]), Path(sys.argv[2])), sys.argv[3:] or everything)
