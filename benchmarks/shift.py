"""Drives the dashboard's Live page from Chromium on a busy machine, and checks the recording.

    python -m benchmarks.shift CLIPS [MINUTES]

The camera loops desk-eyes-closed.mp4, which has one closure of 4.5 s.
"""

import json
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

import cv2

from benchmarks.live import read
from tests.support import clips
from tests.support.browser import browser
from tests.support.servers import KEY, running, serving

FPS = 20  # what the dashboard asks of a camera
SHORTEST_CLOSURE = 4.0  # seconds: the labels give 4.3, and the clip's upload 4.5


def camera_of(clip, folder):
    """The file for Chromium, and the seconds of one loop."""
    shown = [cv2.resize(picture, (360, 640)) for _, picture in read(clip, FPS)]
    scenes = [(1 / FPS, picture) for picture in shown]
    path = clips.write(folder / "camera.y4m", scenes, FPS, codec="wrapped_avframe")
    return path, len(shown) / FPS


def keep_uploading(client, clip, until):
    while time.monotonic() < until:
        driver = f"busy-{time.monotonic_ns()}"
        client.post(f"/drivers/{driver}/recordings?wait=30", files={"video": clip.read_bytes()})


def drive(folder, minutes):
    """Returns what went wrong. Beside the stream run uploads, and a spinning process a core."""
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        camera, loop = camera_of(folder / "desk-eyes-closed.mp4", scratch)
        log = stack.enter_context((scratch / "log").open("w+"))
        client = stack.enter_context(serving(2, log=log, GAZEWAY_DATA_DIR=str(scratch / "data")))
        with browser(camera) as page, ExitStack() as load:
            page.goto(f"{client.base_url}/#key={KEY}")
            page.goto(f"{client.base_url}/#/live")
            page.get_by_role("button", name="Start the camera").click()
            page.locator(".cabin .lit").wait_for()
            for _ in range(os.cpu_count()):
                load.enter_context(running(sys.executable, "-c", "while True: pass"))
            until, pool = time.monotonic() + 60 * minutes, load.enter_context(ThreadPoolExecutor())
            pool.submit(keep_uploading, client, folder / "desk-turns.mp4", until)
            page.wait_for_timeout(60_000 * minutes)
            page.get_by_role("button", name="Stop").click()
            load.close()
            page.get_by_role("heading", name="Timeline").wait_for(timeout=120_000)
        recordings = client.get("/drivers/webcam/recordings").json()["items"]
        path = f"/recordings/{recordings[0]['id']}"
        events = client.get(f"{path}/events?limit=1000").json()["items"]
        metrics = [m for m in client.get("/metrics").text.splitlines() if "frames_total{" in m]
        log.seek(0)
        errors = [line for line in log if json.loads(line)["level"] == "error"]
    closures = [(e["start"], e["end"]) for e in events if e["type"] == "eyes_closed"]
    print(f"{len(recordings)} recording, {recordings[0]['duration']} s:", *metrics, sep="\n")
    return errors + faults(recordings, closures, loop, 60 * minutes)


def faults(recordings, closures, loop, seconds):
    duration = recordings[0]["duration"]
    whole = [end - start for start, end in closures if start > 1 and end < duration - 1]
    starts = [0, *(start for start, _ in closures), duration]
    longest_wait = max(b - a for a, b in pairwise(starts))
    print(
        f"{len(closures)} closures in {duration / loop:.1f} loops, of {min(whole):.1f} s to "
        f"{max(whole):.1f} s, and at most {longest_wait:.1f} s apart. {recordings[0]['warnings']}"
    )
    checks = {
        "The drive was split": len(recordings) > 1,
        "It was cut short": duration < seconds or recordings[0]["interruption"],
        "A closure was missed": longest_wait > 1.5 * loop,
        "A closure was shortened or split": min(whole) < SHORTEST_CLOSURE,
    }
    return [fault for fault, found in checks.items() if found]


def wizard(folder):
    """Returns how the calibration wizard ends. The clip obeys no prompt, so it is refused."""
    with tempfile.TemporaryDirectory() as scratch:
        camera, _ = camera_of(folder / "desk-eyes-closed.mp4", Path(scratch))
        with serving(2, GAZEWAY_DATA_DIR=f"{scratch}/data") as client, browser(camera) as page:
            page.goto(f"{client.base_url}/#key={KEY}")
            page.goto(f"{client.base_url}/#/calibrate/learner")
            page.get_by_role("button", name="Start the camera").click()
            page.get_by_role("button", name="Begin").click()
            page.get_by_text("Zone 10 of 10").wait_for(timeout=90_000)
            page.get_by_role("button", name="Start again").wait_for()
            return page.get_by_role("main").inner_text()


if __name__ == "__main__":
    print("The wizard ends with:", wizard(Path(sys.argv[1])), flush=True)
    found = drive(Path(sys.argv[1]), float(sys.argv[2]) if sys.argv[2:] else 30)
    sys.exit("\n".join(found) or None)
