"""Measures the fault figures in docs/operations.md, with real processes, Redis and PostgreSQL.

    python -m benchmarks.faults CLIPS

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
from contextlib import suppress
from pathlib import Path

import httpx
import redis

from benchmarks.remake import ffmpeg
from tests.support import servers
from tests.support.servers import GAZEWAY, KEY

UPLOADS = 200
PIECES = {
    "desk-stare-right.mp4": 0,
    "desk-eyes-closed.mp4": 4,
    "desk-turns.mp4": 10,
    "two-people.mp4": 0,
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


def outcome(client, driver, video):
    recording = insist(client, "POST", f"/drivers/{driver}/recordings", files={"video": video})
    path = f"/recordings/{recording['id']}"
    while recording["status"] not in ("done", "failed"):
        recording = insist(client, "GET", path, params={"wait": 20})
    frames = insist(client, "GET", f"{path}/frames")["items"]
    events = insist(client, "GET", f"{path}/events")["items"]
    # The driver's totals would show a clip that was counted twice.
    totals = insist(client, "GET", f"/drivers/{driver}/distraction")
    return (
        [recording[name] for name in FIGURES],
        frames,
        [(e["type"], e["start"], e["end"], list(e["evidence"])) for e in events],
        (totals["events"], totals["observed_seconds"]),
    )


def chaos(folder, scratch):
    videos = []
    for name, start in PIECES.items():
        cut = "-ss", str(start), "-i", folder / name, "-t", "3", "-an", "-vf", "fps=10,scale=360:-2"
        ffmpeg(*cut, scratch / name)
        videos.append((scratch / name).read_bytes())
    port, redis_port = servers.free_port(), servers.free_port()
    headers = {"Authorization": f"Bearer {KEY}"}
    with (
        servers.postgres_server() as postgres,
        httpx.Client(
            base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=60, trust_env=False
        ) as client,
        ThreadPoolExecutor(16) as pool,
    ):
        env = os.environ | {
            "GAZEWAY_API_KEY": KEY,
            "GAZEWAY_DATABASE_URL": f"{postgres}/postgres",
            "GAZEWAY_REDIS_URL": f"redis://127.0.0.1:{redis_port}",
        }
        victims = {
            "redis": Victim(
                "redis-server",
                "--bind",
                "127.0.0.1",
                "--port",
                redis_port,
                "--save",
                "",
                cwd=scratch,
            ),
            "gateway": Victim(GAZEWAY, "serve", "--port", port, "--workers", 0, env=env),
            **{f"worker {n}": Victim(GAZEWAY, "worker", env=env) for n in (1, 2)},
        }
        faults = {name: victim.restart for name, victim in victims.items()}
        faults["flush"] = redis.Redis("127.0.0.1", redis_port).flushall
        try:
            calm = [outcome(client, f"calm-{n}", video) for n, video in enumerate(videos)]
            runs = [
                pool.submit(outcome, client, f"d{n}", videos[n % len(videos)])
                for n in range(UPLOADS)
            ]
            chance, done = random.Random(0), Counter()
            while not all(run.done() for run in runs):
                time.sleep(chance.uniform(2, 5))
                faults[name := chance.choice(list(faults))]()
                done[name] += 1
                print(f"{name}, with {sum(run.done() for run in runs)} results in", flush=True)
            equal = sum(run.result() == calm[n % len(calm)] for n, run in enumerate(runs))
        finally:
            for victim in victims.values():
                victim.kill()
    print(f"{equal} of {UPLOADS} results equal the calm run's, after {dict(done)}")
    if equal != UPLOADS:
        sys.exit(1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["GAZEWAY_DATA_DIR"] = f"{temporary}/data"
        chaos(Path(sys.argv[1]), Path(temporary))
