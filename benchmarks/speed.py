"""Core-seconds for a second of video: Gazeway beside its peers, taking turns in one run.

    python -m benchmarks.speed CLIPS [--heights 540 720 1080] [--rounds 2] [--glances]
    python -m benchmarks.speed CLIPS --steady    # a minute of steady driving, from ../dashcam

It needs the `ffmpeg` command. The dlib pipeline runs if GAZEWAY_DLIB_PREDICTOR is set.
"""

import argparse
import os
import subprocess
import time
import venv
from collections import defaultdict
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import av
import numpy as np

from benchmarks.accuracy import CAMERA, load_vision, uncalibrated
from benchmarks.remake import ffmpeg
from gazeway_workers.clips.survey import survey
from gazeway_workers.offline import footage
from gazeway_workers.offline.bench import Bench
from gazeway_workers.settings import WorkerSettings

CACHE = Path(__file__).parent.parent / ".cache"
# MediaPipe's own requirements add JAX, which Face Mesh does not use.
PEER_NEEDS = ["numpy<2", "av", "protobuf<5", "absl-py", "attrs", "matplotlib", "flatbuffers"]
DLIB_FRAMES = 30  # of each clip, as it is slow
STEADY = {"a01.mp4": 7, "a11.mp4": 10, "a12.avi": 14, "a14.avi": 19}  # and their whole seconds
DASHCAM = "-g", "30", "-bf", "0"


def encoded(clips, height, *options):
    """Each clip at 30 fps in H.264 with x264's defaults, its shorter side `height`."""
    folder = CACHE / "clips" / "".join([str(height), *options])
    folder.mkdir(parents=True, exist_ok=True)
    scale = f"fps=30,scale='if(gt(iw,ih),-2,{height})':'if(gt(iw,ih),{height},-2)'"
    for clip in clips:
        if not (target := folder / f"{clip.stem}.mp4").exists():
            how = "-an", "-vf", scale, "-c:v", "libx264", "-pix_fmt", "yuv420p", *options
            partial = folder / "partial.mp4"
            ffmpeg("-y", "-i", clip, *how, partial)
            partial.replace(target)
        yield target


def steady(folder, height):
    """Drivers who watch the road, each looped to the minute that a dashcam puts in a file."""
    sources = [folder / name for name in STEADY]
    for clip, seconds in zip(encoded(sources, height, *DASHCAM), STEADY.values(), strict=True):
        if not (target := clip.with_stem(f"{clip.stem}-minute")).exists():
            ffmpeg("-y", "-i", clip, "-t", seconds, "-c", "copy", once := clip.with_stem("once"))
            ffmpeg("-y", "-stream_loop", -1, "-i", once, "-t", 60, "-c", "copy", target)
        yield target


@contextmanager
def peer():
    python = CACHE / "peer/bin/python"
    if not (done := CACHE / "peer/installed").exists():
        venv.create(CACHE / "peer", with_pip=True)
        for needs in (["--no-deps", "mediapipe==0.10.21"], [*PEER_NEEDS, "opencv-python-headless"]):
            subprocess.run([python, "-m", "pip", "install", "--quiet", *needs], check=True)
        done.touch()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([python, Path(__file__).with_name("peer.py")], text=True, **pipes) as p:

        def cost(clip):
            print(clip, file=p.stdin, flush=True)
            return float(p.stdout.readline())

        yield cost


def each_frame(clip, work, most=None):
    """The core-seconds for the whole clip, judged from its first `most` frames."""
    began = time.process_time()
    with av.open(clip) as container:
        stream = container.streams.video[0]
        stream.codec_context.thread_count = 1
        done = len([work(frame) for frame in islice(container.decode(stream), most)])
        return (time.process_time() - began) * stream.frames / done


def fridman(predictor):
    """HOG and the 68 landmarks on every frame. Its forest, 0.15 ms a frame, is left out."""
    import dlib

    detect, predict = dlib.get_frontal_face_detector(), dlib.shape_predictor(predictor)

    def work(frame):
        grey = np.ascontiguousarray(frame.to_ndarray(format="gray"))
        return len([predict(grey, box) for box in detect(grey)])

    return lambda clip: each_frame(clip, work, DLIB_FRAMES)


def race(clips, rivals, rounds):
    costs = defaultdict(list)
    for _ in range(rounds):
        for clip in clips:
            for name, rival in rivals.items():
                costs[clip, name].append(rival(clip))
    table = np.array([[np.median(costs[clip, name]) for name in rivals] for clip in clips])
    seconds = np.array([duration_of(clip) for clip in clips])
    print("| Clip |", " | ".join(rivals), "| Default ÷ decoding | Peer ÷ default |")
    rows = [*zip((clip.stem for clip in clips), table / seconds[:, None], strict=True)]
    for name, row in [*rows, ("All", table.sum(0) / seconds.sum())]:
        cost = dict(zip(rivals, row, strict=True))
        cells = " | ".join(f"{value:.3f}" for value in row)
        over, under = cost["Default"] / cost["Decoding"], cost["Peer"] / cost["Default"]
        print(f"| {name} | {cells} | {over:.2f} | {under:.2f} |", flush=True)


def duration_of(clip):
    with av.open(clip) as container:
        return container.duration / av.time_base


def compare_glances(clips):
    """How many of the glances of 0.3 s or more that `--fps all` finds the default finds too."""
    vision, errors = load_vision(), []
    for clip in clips:
        runs = (footage.watch(clip, vision, CAMERA, fps) for fps in ("all", "auto"))
        every, default = (uncalibrated(run.observations, run.duration).glances for run in runs)
        for glance in (g for g in every if g.end - g.start > 0.298):
            apart = [
                max(abs(g.start - glance.start), abs(g.end - glance.end))
                for g in default
                if g.zone == glance.zone and g.start < glance.end and g.end > glance.start
            ]
            errors.append(min(apart, default=np.inf))
            if errors[-1] > 0.102:
                print(f"  {clip.stem}: {glance}, off by {errors[-1]:.2f} s")
    found, close = np.isfinite(errors).sum(), np.less(errors, 0.102).sum()
    print(f"{len(errors)} glances, {found} found, {close} with both edges within 0.1 s")


def compare_surveys(clips):
    """Each clip's survey from nothing, and then after a clip just like it."""
    vision, costs = load_vision(), [0.0, 0.0]
    for clip in clips:
        last = None
        for turn in range(2):
            with clip.open("rb") as file:
                began = time.process_time()
                last = survey(vision, file, CAMERA.seat, CAMERA.mirrored, last=last).cabin
                costs[turn] += time.process_time() - began
    first, later = np.divide(costs, sum(map(duration_of, clips)))
    print(f"Finding the driver: {first:.4f} of the default, and {later:.4f} after a last clip")


def main(options):
    clips = sorted(options.clips.glob("*.mp4"))
    if options.glances:
        compare_glances(clips)
        compare_glances(encoded(clips, 720))
        return
    bench = Bench(WorkerSettings().fetch_models("onnx"))

    def ours(fps):
        return lambda clip: sum(bench.measure(clip, CAMERA, fps)[1].values())

    with peer() as mediapipe:
        rivals = {
            "Decoding": lambda clip: each_frame(clip, bool),
            "Default": ours("auto"),
            "`--fps all`": ours("all"),
            "Peer": mediapipe,
        }
        if predictor := os.environ.get("GAZEWAY_DLIB_PREDICTOR"):
            rivals["dlib"] = fridman(predictor)
        for height in options.heights:
            print(f"\n{height}p")
            if options.steady:
                made = steady(options.clips.with_name("dashcam"), height)
            else:
                made = encoded(clips, height, *options.x264.split())
            race(made := list(made), rivals, options.rounds)
            compare_surveys(made)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clips", type=Path)
    parser.add_argument("--heights", type=int, nargs="+", default=[540, 720, 1080])
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--x264", default="", help="ffmpeg's options, such as '-g 30 -bf 0'")
    parser.add_argument("--glances", action="store_true", help="compare with --fps all instead")
    parser.add_argument("--steady", action="store_true", help="a minute of steady driving")
    main(parser.parse_args())
