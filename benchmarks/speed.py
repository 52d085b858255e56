"""Core-seconds for a second of video: Gazeway beside its peers, taking turns in one run.

    python -m benchmarks.speed DATA [--heights 720 1080] [--minutes 3] [--glances]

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

from benchmarks.accuracy import CAMERA, load_vision, print_table, uncalibrated
from benchmarks.remake import ffmpeg
from gazeway_service.cli.bench import timed_service
from gazeway_workers.offline import footage
from gazeway_workers.offline.bench import STAGES, instructions

CACHE = Path(__file__).parent.parent / ".cache"
# MediaPipe's own requirements add JAX, which Face Mesh does not use.
PEER_NEEDS = ["numpy<2", "av", "protobuf<5", "absl-py", "attrs", "matplotlib", "flatbuffers"]
DLIB_FRAMES = 30  # of each clip, as it is slow
# For each camera a clip's calm seconds, and one of the same driver with an event.
DRIVES = ("a03.mp4", 0, 7, "a09.mp4"), ("a10.mp4", 4.2, 7.6, "a06.mp4"), ("a12.avi", 0, 14, None)
NO_VNNI = 0.25  # core-seconds a run with AVX2 alone: the 0.22 of cost.md, rounded up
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


def minute_of(folder, drive, number, height):
    """Calm seconds to and fro, and then any event. Pace, shake and light differ in each minute.

    So no two frames are alike, though a real drive has more poses than these.
    """
    calm, start, end, event = drive
    target = CACHE / "clips" / f"{Path(calm).stem}-{height}-{number}.mp4"
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        rest = duration_of(folder / event) if event else 0
        graph = (
            f"[0]trim={start}:{end},setpts={1 + number / 13}*(PTS-STARTPTS),fps=30,split[a][b];"
            f"[b]reverse[c];[a][c]concat,loop=-1:32767,trim=0:{60 - rest}"
            + ("[d];[1]fps=30[e];[d][e]concat" if event else "")
            + f",eq=eval=frame:brightness=0.04*sin(t/7+{number})"
            f",scale={1.83 * height}:{1.03 * height}"
            f",crop={height * 16 // 9}:{height}:(iw-ow)*(1+sin(t/3+{number}))/2"
            f":(ih-oh)*(1+sin(t*0.8+{number}))/2,setsar=1"
        )
        sources = [part for name in (calm, event) if name for part in ("-i", folder / name)]
        how = "-filter_complex", graph, "-an", "-t", 60, "-preset", "veryfast", *DASHCAM
        ffmpeg("-y", *sources, *how, partial := target.with_stem("partial"))
        partial.replace(target)
    return target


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


def race(cameras, rivals):
    """`cameras` has each one's minutes, in order."""
    rows = defaultdict(list)
    with timed_service(CAMERA) as service:
        service.measure(cameras[0][0], vehicle="warm-up")
        for name, minutes in enumerate(cameras):
            for number, clip in enumerate(minutes):
                cost = service.measure(clip, vehicle=f"camera-{name}")
                each = {rival: measure(clip) for rival, measure in rivals.items()} | cost.stages
                each["Gazeway"] = ours = sum(cost.stages.values())
                slower = NO_VNNI * cost.large_model_runs - cost.stages["large_model"]
                each |= {"No VNNI": ours + slower, "Runs": cost.large_model_runs}
                rows["Later minutes" if number else "A first minute"].append(each)
    table, stages = [], []
    for title, costs in rows.items():
        mean = {name: np.mean([each[name] for each in costs]) / 60 for name in costs[0]}
        ratios = [
            f"{mean[ours] / mean[rival]:.2f}"
            for ours in ("Gazeway", "No VNNI")
            for rival in ("Decoding", "Peer")
        ]
        spent = [f"{mean[name]:.4f}" for name in (*rivals, "Gazeway")]
        table.append([title, *spent, f"{60 * mean['Runs']:.1f}", *ratios])
        stages.append([f"{mean[name]:.4f}" for name in STAGES])
    over = "÷ decoding", "÷ peer", "No VNNI ÷ decoding", "÷ peer"
    print_table(["", *rivals, "Gazeway", "Large model's runs", *over], table)
    print_table(["Stage", *rows], zip(STAGES.values(), *stages, strict=True))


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


def main(options):
    if options.glances:
        compare_glances(clips := sorted((options.data / "clips").glob("*.mp4")))
        compare_glances(encoded(clips, 720))
        return
    print("This CPU has", *instructions())
    with peer() as mediapipe:
        rivals = {"Decoding": lambda clip: each_frame(clip, bool), "Peer": mediapipe}
        if predictor := os.environ.get("GAZEWAY_DLIB_PREDICTOR"):
            rivals["dlib"] = fridman(predictor)
        for height in options.heights:
            print(f"\n{height}p", flush=True)
            folder, minutes = options.data / "dashcam", range(options.minutes)
            race([[minute_of(folder, d, n, height) for n in minutes] for d in DRIVES], rivals)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--heights", type=int, nargs="+", default=[720, 1080])
    parser.add_argument("--minutes", type=int, default=3, help="of each camera")
    parser.add_argument("--glances", action="store_true", help="compare with --fps all instead")
    main(parser.parse_args())
