"""Measures the fault figures in docs/figures/capacity.md, with real processes and servers.

    python -m benchmarks.faults CLIPS [UPLOADS]

Each clip is remade with the `ffmpeg` command.
"""

import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import redis

from benchmarks.remake import ffmpeg
from deploy.servers import s3_command
from tests.support import servers
from tests.support.servers import GAZEWAY, KEY

STARTED_AT = "2026-05-04T08:00:00Z"
SHIFTS = {"a": (STARTED_AT, "2026-05-04T08:00:02Z"), "b": ("2026-05-04T08:00:02Z", None)}
KINDS = 8  # each of the four clips, with its assignments before it and after it
PIECES = {
    "desk-stare-right.mp4": 0,
    "desk-eyes-closed.mp4": 4,
    "desk-turns.mp4": 10,
    "two-people.mp4": 0,
}
WRONG_WORKERS = {
    "worker with another store": {"GAZEWAY_STORAGE_URL": ""},
    "worker with a wrong S3 key": {"AWS_SECRET_ACCESS_KEY": "wrong"},
}
FIGURES = "status", "score", "coverage", "zone_seconds"


class Victim:
    """A command that is killed, with its children, and started again."""

    def __init__(self, *command, **options):
        self._command, self._options = [str(part) for part in command], options
        self.start()

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._process = subprocess.Popen(
            self._command, start_new_session=True, **quiet, **self._options
        )

    def kill(self):
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def restart(self):
        self.kill()
        self.start()


def insist(client, method, path, **options):
    """As a camera would: again and again, until the gateway answers."""
    while True:
        with suppress(httpx.TransportError):
            answer = client.request(method, path, **options)
            if answer.status_code != 503:
                return answer.raise_for_status().json()
        time.sleep(0.3)


def outcome(client, name, number, videos):
    """One clip of one vehicle, in which the driver changes."""

    def assign():
        for shift, (start, end) in SHIFTS.items():
            names = {"driver_id": f"{shift}-{name}", "vehicle_id": name}
            insist(client, "POST", "/assignments", json=names | {"from": start, "to": end})

    first, video = divmod(number % KINDS, len(videos))
    if first:
        assign()
    # The same bytes for two vehicles would count once, so each gets an MP4 box of its own.
    own = videos[video] + (8 + len(name)).to_bytes(4) + b"free" + name.encode()
    form = {"files": {"video": own}, "data": {"started_at": STARTED_AT}}
    insist(client, "POST", f"/vehicles/{name}/recordings", **form)
    recording = settled(client, name)
    if not first:
        assign()
        recording = settled(client, name)
    events = insist(client, "GET", "/events", params={"vehicle_id": name})["items"]
    # The totals would show a clip that was counted twice.
    owners = [f"/vehicles/{name}", *(f"/drivers/{shift}-{name}" for shift in SHIFTS)]
    totals = [insist(client, "GET", f"{owner}/distraction") for owner in owners]
    return (
        [recording[figure] for figure in FIGURES],
        insist(client, "GET", f"/recordings/{recording['id']}/frames")["items"],
        [(e["driver_id"][0], e["type"], e["start"], e["end"], list(e["evidence"])) for e in events],
        [(total["events"], total["observed_seconds"], total["score"]) for total in totals],
    )


def settled(client, vehicle):
    """A post whose answer was lost is sent again, and every copy must be done."""
    while True:
        copies = insist(client, "GET", f"/vehicles/{vehicle}/recordings")["items"]
        if all(c["status"] in ("done", "failed") and not c["rescoring"] for c in copies):
            return min(copies, key=lambda copy: copy["status"] == "done")
        time.sleep(1)


def cluster(stack, scratch, port):
    """Its processes by name, and the function that empties Redis."""
    postgres, redis_port = stack.enter_context(servers.postgres_server()), servers.free_port()
    s3, s3_folder, s3_variables = stack.enter_context(s3_command())
    env = os.environ | s3_variables
    env |= {
        "GAZEWAY_API_KEY": KEY,
        "GAZEWAY_DATABASE_URL": f"{postgres}/postgres",
        "GAZEWAY_REDIS_URL": f"redis://127.0.0.1:{redis_port}",
        "GAZEWAY_STORAGE_URL": "s3://gazeway",
    }
    queue = "redis-server", "--bind", "127.0.0.1", "--port", redis_port, "--save", ""
    victims = {
        "redis": Victim(*queue, cwd=scratch),
        "blob store": Victim(*s3, cwd=s3_folder, env=s3_variables),
        "gateway": Victim(GAZEWAY, "serve", "--port", port, "--workers", 0, "--no-scorer", env=env),
        "scorer": Victim(GAZEWAY, "scorer", env=env),
        **{f"worker {n}": Victim(GAZEWAY, "worker", env=env) for n in (1, 2)},
    }
    for victim in victims.values():
        stack.callback(victim.kill)
    return victims, env, redis.Redis("127.0.0.1", redis_port).flushall


def chaos(folder, scratch, uploads):
    videos, port = [], servers.free_port()
    for name, start in PIECES.items():
        cut = "-ss", str(start), "-i", folder / name, "-t", "3", "-an", "-vf", "fps=10,scale=360:-2"
        ffmpeg(*cut, scratch / name)
        videos.append((scratch / name).read_bytes())
    options = {"headers": {"Authorization": f"Bearer {KEY}"}, "timeout": 60, "trust_env": False}
    with ExitStack() as stack:
        client = stack.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{port}", **options))
        pool = stack.enter_context(ThreadPoolExecutor(48))
        victims, env, flush = cluster(stack, scratch, port)
        calm = [outcome(client, f"calm-{n}", n, videos) for n in range(KINDS)]
        for name, wrong in WRONG_WORKERS.items():
            victims[name] = Victim(GAZEWAY, "worker", env=env | wrong)
            stack.callback(victims[name].kill)
        faults = {name: victim.restart for name, victim in victims.items()} | {"flush": flush}
        # SeaweedFS holds writes for 15 s after each start, so it is struck less often.
        weights = [0.7 if name == "blob store" else 1 for name in faults]
        runs = [pool.submit(outcome, client, f"v{n}", n, videos) for n in range(uploads)]
        chance, done = random.Random(0), Counter()
        while not all(run.done() for run in runs):
            time.sleep(chance.uniform(3, 8))
            [name] = chance.choices(list(faults), weights)
            with suppress(redis.ConnectionError):  # a flush of a Redis that is still starting
                faults[name]()
                done[name] += 1
            print(f"{name}, with {sum(run.done() for run in runs)} results in", flush=True)
    wrong = [n for n, run in enumerate(runs) if run.result() != calm[n % KINDS]]
    for n in wrong[:5]:
        print(
            n,
            *(
                f"{a}\nnot {b}"
                for a, b in zip(runs[n].result(), calm[n % KINDS], strict=True)
                if a != b
            ),
        )
    print(f"{uploads - len(wrong)} of {uploads} results equal the calm run's, after {dict(done)}")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["GAZEWAY_DATA_DIR"] = f"{temporary}/data"
        chaos(Path(sys.argv[1]), Path(temporary), int(sys.argv[2]) if sys.argv[2:] else 1000)
