"""Prints the tables in docs/figures/accuracy.md: what real files and hard scenes give.

    python -m benchmarks.files CLIPS [files refresh scenes stills]

Each file is made from the clips with the `ffmpeg` command.
"""

import json
import struct
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.live import read
from benchmarks.remake import ffmpeg
from gazeway_models.vision.observer import Vision
from gazeway_workers.settings import WorkerSettings
from tests.support import clips
from tests.support.servers import gazeway

STARE, CLOSED, NO_FACE = "desk-stare-right.mp4", "desk-eyes-closed.mp4", "cabin-no-usable-face.mp4"
SCENE_CLIPS = STARE, CLOSED, "cabin-night-glasses.mp4"
SAME_SECONDS = 0.35
X264 = "-c:v libx264 -preset veryfast -g 20"
VP9 = "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -b:v 1M"
HEVC = "-c:v libx265 -preset ultrafast -x265-params log-level=none"
REFRESH = "-c:v libx264 -preset veryfast -x264-params intra-refresh=1:scenecut=0"
BESIDE = "-i ROAD -filter_complex [0]pad=1280:960:370[c];[1]scale=1280:960[r];"
INSET = "-i ROAD -filter_complex [0]scale=240:426[c];[1]scale=1280:720[r];[r][c]"

# The name, the file's ending, ffmpeg's options, and what is then done to the bytes.
FILES = [
    ("MOV, upper-case ending", "MOV", "-c copy"),
    ("MKV named .mp4", "mp4", "-c copy -f matroska"),
    ("WebM, VP9", "webm", VP9),
    ("WebM with no duration or index", "webm", f"{VP9} -live 1"),
    ("AVI, MJPEG", "avi", "-c:v mjpeg -q:v 5"),
    ("MPEG-TS", "ts", X264),
    ("Raw H.264", "h264", X264),
    ("Raw H.265", "h265", HEVC),
    ("MPEG program stream, H.264", "mpg", f"{X264} -f vob"),
    ("MPEG program stream, MPEG-2", "mpg", "-c:v mpeg2video -r 25 -q:v 4 -bf 2"),
    ("FLV", "flv", X264),
    ("ASF, H.264", "asf", X264),
    ("ASF, WMV", "wmv", "-c:v wmv2 -q:v 4"),
    ("HEVC, 10 bits", "mp4", f"{HEVC} -pix_fmt yuv420p10le"),
    ("Odd size", "mkv", f"{X264} -vf scale=405:721 -pix_fmt yuv444p"),
    ("Non-square pixels", "mp4", f"{X264} -vf scale=360:960,setsar=3/2"),
    ("Grey", "mp4", f"{X264} -pix_fmt gray"),
    ("Red channel alone, as for infrared", "mp4", f"{X264} -vf format=rgb24,extractplanes=r"),
    ("2 frames a second", "mp4", "-c:v libx264 -vf fps=2"),
    ("5 frames a second", "mp4", f"{X264} -vf fps=5"),
    ("60 frames a second", "mp4", f"{X264} -vf fps=60"),
    ("4K", "mp4", f"{X264} -preset ultrafast -vf scale=2160:3840"),
    ("Upside down, no tag", "mp4", f"{X264} -vf hflip,vflip"),
    ("On its side, no tag", "mp4", f"{X264} -vf transpose=1"),
    ("Tagged as flipped left to right", "mp4", f"{X264} -vf hflip", (-1, 0, 0, 1)),
    ("Tagged as flipped top to bottom", "mp4", f"{X264} -vf vflip", (1, 0, 0, -1)),
    ("Tagged as turned and flipped", "mp4", f"{X264} -vf transpose=0", (0, 1, 1, 0)),
    ("Variable frame rate", "mp4", f"{X264} -vf select='lt(t,2)+not(mod(n,3))' -fps_mode vfr"),
    ("Timestamps start late", "mkv", "-c copy -output_ts_offset 5000"),
    ("Timestamps wrap", "ts", f"{X264} -output_ts_offset 95440"),
    ("Timestamps jump", "mkv", f"{X264} -vf setpts='PTS+gt(T,2)*900/TB' -fps_mode passthrough"),
    ("Tracks: road, cabin", "mkv", "-i ROAD -map 1:v -map 0:v -c copy -t 5.3"),
    ("Tracks: cabin, road", "mkv", "-i ROAD -map 0:v -map 1:v -c copy -t 5.3"),
    ("Side by side: road, cabin", "mp4", f"{BESIDE}[r][c]hstack=shortest=1 {X264} -r 20"),
    ("Side by side: cabin, road", "mp4", f"{BESIDE}[c][r]hstack=shortest=1 {X264} -r 20"),
    *(
        (f"Inset at {place}", "mp4", f"{INSET}overlay={place}:shortest=1 {X264} -r 20")
        for place in ("0:0", "W-w:0", "16:H-h-16", "W-w-16:H-h-16")
    ),
    ("MP4 cut off, index first", "mp4", f"{X264} -movflags faststart", "cut"),
    ("MKV cut off", "mkv", X264, "cut"),
    ("MP4 cut off, no index", "mp4", X264, "cut"),
    ("MP4 damaged in the middle", "mp4", X264, "damage"),
    ("MPEG-TS damaged in the middle", "ts", X264, "damage"),
]


def analyse(path):
    done = gazeway("analyze", path, "--json")
    return json.loads(done.stdout) if done.returncode == 0 else {"error": done.stderr.strip()}


def verdict(report, original):
    if report["error"]:
        return report["error"].splitlines()[-1]
    events, expected = report["events"], original["events"]
    same = len(events) == len(expected) and all(
        a["type"] == b["type"] and all(abs(a[e] - b[e]) <= SAME_SECONDS for e in ("start", "end"))
        for a, b in zip(events, expected, strict=True)
    )
    listed = ", ".join(f"`{e['type']}` {e['start']:.1f} to {e['end']:.1f} s" for e in events)
    new = [warning for warning in report["warnings"] if warning not in original["warnings"]]
    return ". ".join(["Same" if same else listed or "No event", *new])


def files(folder, scratch, pool):
    original = analyse(folder / STARE)

    def row(numbered):
        number, (name, ending, options, *harm) = numbered
        path = scratch / f"{number}.{ending}"
        words = [folder / NO_FACE if w == "ROAD" else w for w in options.split()]
        ffmpeg("-i", folder / STARE, *words, "-an", path)
        content = bytearray(path.read_bytes())
        middle = len(content) * 6 // 10
        if "cut" in harm:
            del content[middle:]
        if "damage" in harm:
            content[middle : middle + 9000] = np.random.default_rng(0).bytes(9000)
        if harm and isinstance(harm[0], tuple):  # a display matrix's a, b, c and d
            a, b, c, d = (n << 16 for n in harm[0])
            struct.pack_into(">5i", content, content.rindex(b"tkhd") + 44, a, b, 0, c, d)
        path.write_bytes(content)
        return f"| {name} | {verdict(analyse(path), original)} |"

    for line in pool.map(row, enumerate(FILES)):
        print(line, flush=True)


def refresh(folder, scratch, pool):
    """The clip eight times over, which makes several segments, with and without intra refresh."""

    def looped(numbered):
        path = scratch / f"refresh{numbered[0]}.mp4"
        ffmpeg("-stream_loop", 7, "-i", folder / STARE, *numbered[1].split(), "-an", path)
        return analyse(path)

    periods = 10, 50, 250
    original, *reports = pool.map(
        looped, enumerate([X264, *(f"{REFRESH} -g {n}" for n in periods)])
    )
    for period, report in zip(periods, reports, strict=True):
        name = f"Intra refresh every {period} frames"
        print(f"| {name} | {report['coverage']:.0%} | {verdict(report, original)} |", flush=True)


def dark(picture, face):
    noise = np.random.default_rng(int(picture.sum())).normal(0, 6, picture.shape[:2])[..., None]
    return np.clip(picture * 0.15 + noise, 0, 255).astype(np.uint8)


def glare(picture, face):
    rows, columns = np.ogrid[: picture.shape[0], : picture.shape[1]]
    x, y, width, height = face
    glow = np.exp(
        -((columns - x - width / 2) ** 2 + (rows - y - height / 3) ** 2) / (0.3 * width**2)
    )
    return np.clip(picture + 200 * glow[..., None], 0, 255).astype(np.uint8)


def covered(top, bottom, colour):
    def cover(picture, face):
        x, y, width, height = face
        corners = np.array([(x, y + top * height), (x + width, y + bottom * height)], int)
        return cv2.rectangle(picture.copy(), *corners.tolist(), colour, cv2.FILLED)

    return cover


def half_out(picture, face):
    shift = np.float32([[1, 0, picture.shape[1] - face[0] - face[2] / 2], [0, 1, 0]])
    return cv2.warpAffine(picture, shift, picture.shape[1::-1], borderValue=(90, 90, 90))


def passenger(picture, face):
    beside = cv2.resize(clips.PORTRAIT, (len(picture) // 14 * 12, len(picture)))
    return np.hstack([beside, picture])


SCENES = {
    "Dark and noisy": dark,
    "Glare": glare,
    "Sunglasses": covered(0.03, 0.38, (12, 12, 12)),
    "Face mask": covered(0.48, 1.2, (225, 205, 170)),
    "Half out of frame": half_out,
    "Nearer passenger": passenger,
}


def scenes(folder, scratch, pool):
    vision = Vision(WorkerSettings().fetch_models("onnx"))

    def row(shown, original, name):
        frames = [(0.1, SCENES[name](*pair)) for pair in shown]
        report = analyse(clips.write(scratch / f"{name}.mp4", frames))
        return f"{name} | {report['coverage']:.0%} | {verdict(report, original)}"

    for clip in SCENE_CLIPS:
        shown, face = [], (0, 0, 1, 1)
        for _, picture in read(folder / clip, 10):
            face = next(face_boxes(vision, picture), face)
            shown.append((picture, face))
        for line in pool.map(partial(row, shown, analyse(folder / clip)), SCENES):
            print(f"| {clip} | {line} |", flush=True)


def stills(folder, scratch, pool):
    """The infrared stills beside the clips, each held for 4 s."""
    vision = Vision(WorkerSettings().fetch_models("onnx"))
    for path in sorted(folder.with_name("infrared").glob("*.jpg")):
        picture = cv2.imread(path)
        picture = picture[: len(picture) // 2 * 2, : picture.shape[1] // 2 * 2]
        face = max(face_boxes(vision, picture), key=lambda box: box[2])
        shown = {"As it is": picture} | {name: how(picture, face) for name, how in SCENES.items()}
        files = [clips.write(scratch / f"{n}.mp4", [(4, p)]) for n, p in enumerate(shown.values())]
        reports = list(pool.map(analyse, files))
        for name, report in zip(shown, reports, strict=True):
            zone = next(iter(report["zone_seconds"]))
            print(f"| {path.stem} | {name} | {zone} | {verdict(report, reports[0])} |", flush=True)


def face_boxes(vision, picture):
    height, width = picture.shape[:2]
    for box in vision.everyone(picture):
        side = box.size * width / 1.5  # the box has a margin
        yield box.x * width - side / 2, box.y * height - side / 2, side, side


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(2) as threads:
        parts = {"files": files, "refresh": refresh, "scenes": scenes, "stills": stills}
        for part in sys.argv[2:] or parts:
            parts[part](Path(sys.argv[1]), Path(temporary), threads)
