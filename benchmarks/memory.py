"""Measures the peak memory figures in capacity.md. Needs Linux and the `ffmpeg` command.

python -m benchmarks.memory CLIPS [MINUTES ...]
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from benchmarks.remake import ffmpeg
from tests.support import servers

# Looks away, closed eyes and many glances, so that there are events and evidence too.
CLIPS = "desk-turns.mp4", "desk-eyes-closed.mp4", "desk-stare-right.mp4"


def film(folder, scratch, minutes):
    inputs = [part for name in CLIPS for part in ("-i", folder / name)]
    alike = "".join(f"[{n}:v]fps=30,scale=-2:360,pad=640:360:-1,setsar=1[v{n}];" for n in range(3))
    joined = f"{alike}[v0][v1][v2]concat=3"
    ffmpeg(*inputs, "-filter_complex", joined, "-g", 30, piece := scratch / "piece.mp4")
    looped = "-stream_loop", -1, "-i", piece, "-t", 60 * minutes, "-c", "copy"
    ffmpeg(*looped, video := scratch / "long.mp4")
    return video


def peak(process):
    """In MB, by the kernel's own mark, which misses no brief peak."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) >> 10


def served(video):
    with servers.serving(2) as client, video.open("rb") as file:
        recording = client.post("/drivers/d1/recordings", files={"video": file}).json()
        while recording["status"] not in ("done", "failed"):
            recording = client.get(f"/recordings/{recording['id']}?wait=60").json()
        if recording["error"]:
            sys.exit(recording["error"])
        gateway = psutil.Process(client.process.pid)
        return recording, peak(gateway), max(map(peak, gateway.children(recursive=True)))


def analyzed(video):
    command = subprocess.Popen(
        [servers.GAZEWAY, "analyze", video, "--json"], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(command.pid, 0)
    if status:
        sys.exit("`gazeway analyze` failed.")
    return usage.ru_maxrss >> 10


if __name__ == "__main__":
    for minutes in map(int, sys.argv[2:] or (6, 60)):
        with tempfile.TemporaryDirectory() as temporary:
            os.environ["GAZEWAY_DATA_DIR"] = f"{temporary}/data"
            video = film(Path(sys.argv[1]), Path(temporary), minutes)
            recording, gateway, worker = served(video)
            print(
                f"{minutes} minutes, score {recording['score']}, coverage {recording['coverage']}:",
                f"gateway {gateway} MB, worker {worker} MB, analyze {analyzed(video)} MB",
                flush=True,
            )
