"""Measures the inbox's figures in docs/figures/capacity.md: its memory, its idle cost, and kills.

    python -m benchmarks.inbox [ALARM_CLIP] [VEHICLES]

One vehicle in 50 has ALARM_CLIP beside a road camera's clip of 720p, so that its channel must be
found. The others have a tiny synthetic clip. The gateway has no workers, since only what
arrives is counted.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil

from tests.support import clips, servers

OTHER_FILES = 99  # of each vehicle: a rear camera's, which are listed and left out
IDLE_SECONDS = 120
PATIENCE = 120  # seconds with no new clip, after which the rest count as lost


def lay_out(root, vehicles, others, real=None):
    """Returns the vehicle, name and alarm of each clip that must arrive."""
    scenery = np.tile(clips.cabin()[:80, :80], (9, 16, 1))
    road = clips.write(root / ".road.mp4", [(10, scenery)]) if real else None
    wanted, times = set(), "20220812145606_20220812145616"
    for number in range(vehicles):
        vehicle, alarm = f"lorry{number}", ("phone", "fatigue")[number % 2]
        (folder := root / vehicle / alarm).mkdir(parents=True)
        if real and number % 50 == 0:
            name = f"CHANNEL_0{3 + number % 3}_{times}.mp4"
            unique = (24).to_bytes(4) + b"free" + vehicle.encode().ljust(16)
            (folder / name).write_bytes(real.read_bytes() + unique)
            os.link(road, folder / f"CHANNEL_01_{times}.mp4")
        else:
            tiny_clip(folder / (name := f"{times}_CABIN.flv"))
        wanted.add((vehicle, name, alarm))
        for other in range(others):
            (root / vehicle / f"2022_0813_0900{other % 60:02}_{other:03}R.MP4").touch()
    return wanted


def tiny_clip(path):
    clips.write(path, [(0.3, np.zeros((64, 64, 3), np.uint8))], tags={"title": str(path)})


def arrived(client):
    found, query = Counter(), {"limit": 1000, "order": "received"}
    while True:
        page = client.get("/recordings", params=query).raise_for_status().json()
        found.update((r["vehicle_id"], r["file_name"], r["alarm"]["type"]) for r in page["items"])
        if not page["next"]:
            return found
        query["cursor"] = page["next"]


@contextmanager
def watching(root, client, output):
    """It ends by being killed."""
    command = servers.GAZEWAY, "upload", root, "--vehicle-from", "folder", "--watch"
    options = "--url", str(client.base_url), "--timezone", "Asia/Bangkok"
    environment = os.environ | {"GAZEWAY_API_KEY": servers.KEY}
    with psutil.Popen([*command, *options], env=environment, stdout=output, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def send_with_kills(root, client, clip_count, kills):
    """Each kill comes soon after a clip has arrived. Returns the peak of memory."""
    chance, peak = random.Random(1), 0.0
    for count in [*sorted(chance.sample(range(1, clip_count), kills)), clip_count]:
        with watching(root, client, subprocess.DEVNULL) as process:
            waiting, since = 0, time.monotonic()
            while waiting < count and time.monotonic() - since < PATIENCE:
                time.sleep(chance.uniform(0, 0.02 + clip_count / 500))
                before, waiting = waiting, client.get("/activity").json()["analysing"]
                since = since if waiting == before else time.monotonic()
            peak = max(peak, peak_megabytes(process))
    return peak


def cpu_seconds(process):
    return sum(process.cpu_times()[:4])


def main(real=None, vehicles=1000):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GAZEWAY_DATA_DIR"] = f"{scratch}/data"
        (root := Path(scratch, "inbox")).mkdir()
        wanted = lay_out(root, int(vehicles), OTHER_FILES, real and Path(real))
        with servers.serving(workers=0, log=subprocess.DEVNULL) as client:
            peak = send_with_kills(root, client, len(wanted), kills := 10)
            found = arrived(client)
            print(f"{vehicles} folders of {OTHER_FILES + 1} files, {kills} kills")
            print(f"Lost {len(wanted - found.keys())} of {len(wanted)}")
            print(f"Doubled or stray {found.total() - len(wanted & found.keys())}")
            print(f"Peak memory {peak:.0f} MB")
            with watching(root, client, subprocess.PIPE) as process:
                (root / "a-new-lorry").mkdir()
                tiny_clip(root / "a-new-lorry/clip.flv")
                process.stdout.readline()
                print(f"From a restart to a new clip: {(began := cpu_seconds(process)):.1f} core-s")
                time.sleep(IDLE_SECONDS)
                share = (cpu_seconds(process) - began) / IDLE_SECONDS
                print(f"Idle: {share:.1%} of a core, in {peak_megabytes(process):.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
