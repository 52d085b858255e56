"""Measures the figures in docs/figures/capacity.md, with real processes.

    python -m benchmarks.agent DATA [events cost kills hour fleet] [--vehicles 1000] [--scorers 1]

It needs Linux, the `ffmpeg` command and PostgreSQL.
"""

import argparse
import os
import tempfile
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import psutil

from benchmarks import vehicles
from benchmarks.memory import peak
from benchmarks.remake import ffmpeg
from benchmarks.speed import DASHCAM, encoded
from gazeway_workers.offline import footage
from tests.support import servers
from tests.support.agents import agent, frame_times, gaps, key_for
from tests.support.rtsp import rtsp_camera
from tests.support.servers import KEY, eventually, free_port, serving

QUIET = {"GAZEWAY_LOG_LEVEL": "warning"}
STEADY, EVENTFUL = "cabin-night-glasses", "desk-turns"


def at_720p(data, name):
    """30 frames a second with no B-frames, as cameras write them."""
    return next(encoded([data / "clips" / f"{name}.mp4"], 720, *DASHCAM))


def looped(clip, scratch, seconds):
    how = "-stream_loop", "-1", "-i", clip, "-t", str(seconds), "-c", "copy"
    ffmpeg(*how, path := scratch / f"{clip.stem}-{seconds}.mp4")
    return path


def upload(client, vehicle, clip, **form):
    with clip.open("rb") as video:
        path = f"/vehicles/{vehicle}/recordings?wait=100"
        made = client.post(path, files={"video": video}, data=form).json()
    assert made["status"] == "done", made
    return made


def events_of(client, recording):
    found = client.get(f"/recordings/{recording['id']}/events").json()["items"]
    names = "type", "zone", "start", "end", "severity", "tentative", "speed_kmh"
    return [[*map(event.get, names), "still" in event["evidence"]] for event in found]


def events(data, scratch, _):
    clips = [p for name in ("clips", "dashcam") for p in sorted((data / name).iterdir())]
    clips = [p for p in clips if p.suffix in (".mp4", ".avi")]
    same = count = 0
    with serving(1, **QUIET) as client:
        for clip in clips:
            uploaded = upload(client, f"upload-{clip.stem}", clip)
            with agent(clip, client.base_url, clip.stem, KEY) as process:
                assert process.wait() == 0
            [sent] = client.get(f"/vehicles/{clip.stem}/recordings").json()["items"]
            ours, theirs = ([events_of(client, r), r["score"]] for r in (sent, uploaded))
            same, count = same + (ours == theirs), count + len(theirs[0])
            if ours != theirs:
                print(f"{clip.name}: {ours} by the agent, and {theirs} uploaded")
    print(
        f"{same} of {len(clips)} clips give the upload's score, events and stills: {count} events"
    )


def cost(data, scratch, _, seconds=45):
    with serving(0, **QUIET) as client:
        for name in (STEADY, EVENTFUL):
            clip = at_720p(data, name)
            with (
                rtsp_camera(clip) as address,
                agent(address, client.base_url, name, KEY) as process,
            ):
                process.stdout.readline()
                watched = psutil.Process(process.pid)
                before = sum(watched.cpu_times()[:4])
                time.sleep(seconds)
                share = (sum(watched.cpu_times()[:4]) - before) / seconds
                fps = client.get(f"/vehicles/{name}/agent").json()["health"]["fps"]
                print(f"{name} by RTSP: {share:.2f} of a core at {fps} fps, {peak(process)} MB")
            with agent(looped(clip, scratch, 120), client.base_url, f"{name}-2", KEY) as process:
                _, status, usage = os.wait4(process.pid, 0)
                assert status == 0
                share = (usage.ru_utime + usage.ru_stime) / 120
                print(f"{name} as a file: {share:.2f} of a core")


def kills(data, scratch, _, leg=25):
    """Three runs of one drive. The server starts in the last, and the kills have no warning."""
    port, killed = free_port(), []
    with rtsp_camera(at_720p(data, EVENTFUL)) as address:
        start = partial(agent, address, f"http://127.0.0.1:{port}", "van", KEY)
        for _ in range(2):
            with start() as process:
                time.sleep(leg)
                process.kill()
                killed.append(time.time())
        with start() as process:
            time.sleep(leg)
            with serving(0, port=port, **QUIET) as client:
                eventually(lambda: client.get("/vehicles/van/agent").is_success)
                process.terminate()
                process.wait()
                times = eventually(lambda: frame_times(client, "van"))
                found = client.get("/events").json()["items"]
    print(f"{times[-1] - times[0]:.0f} s driven, with {len(times)} frames and {len(found)} events")
    for before, after in gaps(times, 0.5):
        kill = [
            f"{at - before:.1f} s of it before the kill" for at in killed if before < at < after
        ]
        print(f"Lost: {after - before:.1f} s", *kill, sep=", ")
    spans = sorted((e["started_at"], e["ended_at"]) for e in found if e["type"] == "long_glance")
    twice = (
        sum(b - a < 0.01 for a, b in pairwise(times)),
        sum(b[0] < a[1] for a, b in pairwise(spans)),
    )
    print("Doubled: {} frames and {} events".format(*twice))


@contextmanager
def on_postgres(workers):
    with servers.postgres_server() as postgres:
        database = f"{postgres}/postgres"
        with serving(workers, GAZEWAY_DATABASE_URL=database, **QUIET) as client:
            yield client, database


def hour(data, scratch, _, minutes=5):
    """One minute of steady driving, over and over. Waiting costs a server too, and is taken off."""
    minute, rates = looped(at_720p(data, STEADY), scratch, 60), {"camera": 10, "recorder": "auto"}
    with on_postgres(1) as (client, database):
        spent = vehicles.meter(database)
        vehicles.assign(client, ["warm", "video", *rates])

        def clips(name, count):
            for n in range(count):
                upload(client, name, minute, started_at=vehicles.moment(60 * n))

        def batches(van):
            for n in range(12):
                for _ in range(15):
                    van.report()
                van.send(wait=60)
                if n % 3 == 0:
                    van.fetch_setup()

        def measured(work, *arguments, idle=0.0):
            began, before = time.monotonic(), spent()
            work(*arguments)
            return spent() - before - idle * (time.monotonic() - began)

        clips("warm", 1)
        idle = measured(time.sleep, 10) / 10
        video = measured(clips, "video", minutes, idle=idle) * 60 / minutes
        print(f"An hour costs {video:.0f} core-seconds as video")
        for name, rate in rates.items():
            seen = footage.load(minute, footage.Camera("onnx", "left", False), rate).observations
            run = [replace(o, t=60 * n + o.t) for n in range(5) for o in seen if o.t < 60]
            van = vehicles.Vehicle(client, name, key_for(client, name), vehicles.Drive(run, 300))
            sent, stills = measured(batches, van, idle=idle), 12 * van.drive.stills_bytes
            print(
                f"{sent:.1f} with a {name}'s {len(run) / 300:.0f} observations a second, which is "
                f"1/{video / sent:.0f}; {van.bytes / 1e6:.2f} MB, with {stills / 1e6} of stills"
            )


def fleet(data, scratch, given):
    with on_postgres(0) as (client, database), ExitStack() as stack:
        variables = os.environ | QUIET | {"GAZEWAY_DATABASE_URL": database}
        for _ in range(given.scorers - 1):
            stack.enter_context(servers.running(servers.GAZEWAY, "scorer", env=variables))
        vehicles.simulate(client, database, given.vehicles)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (events, cost, kills, hour, fleet)}
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--vehicles", type=int, default=1000)
    parser.add_argument("--scorers", type=int, default=1)
    given = parser.parse_args()
    for name in given.parts or parts:
        with tempfile.TemporaryDirectory() as temporary:
            os.environ["GAZEWAY_DATA_DIR"] = f"{temporary}/data"
            parts[name](given.data, Path(temporary), given)
