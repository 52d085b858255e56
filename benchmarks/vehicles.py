"""Simulated agents, for benchmarks.agent. They cost little, since they share the server's cores."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime
from http.client import HTTPConnection
from secrets import token_hex

import numpy as np
import psutil
import psycopg

from gazeway_models import chunks
from gazeway_models.attention.near_misses import Moment
from gazeway_workers.agent.messages import AgentReport, AgentSetup, AgentState
from gazeway_workers.agent.uplink import PROFILE_SECONDS
from tests.support.agents import AS_BATCH, HEALTH, key_for, packed
from tests.support.servers import KEY, eventually
from tests.support.timelines import observe, ordinary

SETUP = AgentSetup()
MORNING = time.time() // 3600 * 3600 - 86400
STILL_BYTES = 25_000  # as those of a 720p camera, one in each minute
# Ordinary driving has an event in each hour, which sends two batches early.
BATCH_SECONDS = 250
WINDOW, POLLS_A_SECOND = 100, 10
SENDERS = 30  # vehicles with a past, which send the batches of all


def moment(seconds):
    return datetime.fromtimestamp(MORNING + seconds, UTC).isoformat()


def meter(database):
    """Gives the core-seconds so far of the processes that this one has started."""
    with psycopg.connect(database) as connection:
        postmaster = psutil.Process(connection.info.backend_pid).parent()

    def spent():
        total = 0
        for process in {postmaster, *postmaster.children(), *psutil.Process().children(True)}:
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
        return total

    return spent


def assign(client, names):
    rows = "".join(f"driver-{name},{name},{moment(0)},\n" for name in names)
    table = {"content": f"driver_id,vehicle_id,from,to\n{rows}"}
    client.post(
        "/assignments/import", **table, headers={"Content-Type": "text/csv"}
    ).raise_for_status()


class Drive:
    """One batch, which is sent again and again under new names and times."""

    def __init__(self, observations, seconds):
        jpeg = b"\xff\xd8\xff" + random.randbytes(STILL_BYTES)
        stills = {Moment(t, "lap"): jpeg for t in range(30, seconds, 60)}
        self.seconds, self.stills_bytes = seconds, len(stills) * STILL_BYTES
        line, _, self._parts = packed(observations, seconds, stills)[1:].partition(b"\n")
        self._header = json.loads(line)
        seen = chunks.encode(observations[:1])
        state = AgentState(seen=seen, zone="road", confidence=1, kind="road", calibration="learned")
        self.report = (
            AgentReport(status="ok", health=HEALTH, state=state).model_dump_json().encode()
        )

    def batch(self, start):
        header = self._header | {"sha256": token_hex(32), "started_at": MORNING + start}
        return b"\1" + json.dumps(header).encode() + b"\n" + self._parts


class Vehicle:
    def __init__(self, client, name, key, drive):
        self._port, self.name, self._key, self.drive = client.base_url.port, name, key, drive
        self._driven = self.bytes = 0

    def report(self):
        kind = {"Content-Type": "application/json"}
        self._call("PUT", f"/vehicles/{self.name}/agent", self.drive.report, kind)

    def fetch_setup(self):
        self._call("GET", f"/vehicles/{self.name}/agent/setup?estimator=geometry")

    def send(self, wait=0, drive=None):
        drive = drive or self.drive
        body, self._driven = drive.batch(self._driven), self._driven + drive.seconds
        self._call("POST", f"/vehicles/{self.name}/observations?wait={wait}", body, AS_BATCH)

    def poll(self):
        self._call("GET", f"/drivers/driver-{self.name}/distraction", key=KEY)

    def _call(self, method, path, body=b"", headers=None, key=None):
        """On a new connection, as after an agent's pause."""
        headers = {"Authorization": f"Bearer {key or self._key}", **(headers or {})}
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=90)) as connection:
            connection.request(method, path, body, headers)
            text = (answer := connection.getresponse()).read()
        assert answer.status < 300, text
        self.bytes += len(body) + len(text)


def scripted(script):
    """With every signal that a camera gives, since each costs the scorer something."""
    rest = {
        "roll": 2.0,
        "mouth_openness": 0.05,
        "mouth_width": 0.6,
        "gaze_error": 4.0,
        "light": 0.4,
    }
    seen = observe(script, noise=2.0, speed=lambda t: 50 + 10 * np.sin(t / 20), course=lambda t: 90)
    return Drive([replace(each, **rest) for each in seen], BATCH_SECONDS)


def simulate(client, database, count):
    """Every vehicle reports. Batches come at the rate of all, from vehicles that have a past."""
    calm = scripted(ordinary(BATCH_SECONDS))
    eventful = scripted([(10, "road"), (4, "lap"), (11, "road"), *ordinary(BATCH_SECONDS - 25)])
    assign(client, names := [f"v{n}" for n in range(count)])
    fleet = [Vehicle(client, name, key_for(client, name), calm) for name in names]
    senders, spent = fleet[:SENDERS], meter(database)

    def waiting():
        with psycopg.connect(database) as connection:
            query = "SELECT count(*) FROM recordings WHERE status != 'done' OR stale > 0"
            return connection.execute(query).fetchone()[0]

    for vehicle in fleet:
        vehicle.report()
    for vehicle in senders * 2:
        vehicle.send()
    eventually(lambda: time.sleep(0.5) or not waiting(), 300)

    def send(n):
        return lambda: senders[n % len(senders)].send(drive=calm if n % 14 else eventful)

    random.seed(0)
    plan = []
    for kind, rate, work in (
        ("batch", count / BATCH_SECONDS, send),
        ("report", count / SETUP.report_seconds, lambda n: fleet[n % count].report),
        ("setup", count / PROFILE_SECONDS, lambda n: random.choice(senders).fetch_setup),
        ("poll", POLLS_A_SECOND, lambda n: random.choice(senders).poll),
    ):
        times = sorted(random.uniform(0, WINDOW) for _ in range(round(rate * WINDOW)))
        plan += [(at, kind, work(n)) for n, at in enumerate(times)]

    def timed(due, call):
        call()
        return time.monotonic() - due

    calls, began, before, own = {}, time.monotonic(), spent(), time.process_time()
    with ThreadPoolExecutor(64) as pool:
        for at, kind, call in sorted(plan, key=lambda item: item[0]):
            time.sleep(max(0, began + at - time.monotonic()))
            calls.setdefault(kind, []).append(pool.submit(timed, began + at, call))
    seconds, backlog = time.monotonic() - began, waiting()
    cores, own = (spent() - before) / seconds, (time.process_time() - own) / seconds
    print(
        f"{count} vehicles for {seconds:.0f} s: {cores:.2f} cores, and {own:.2f} to simulate them"
    )
    for kind, futures in calls.items():
        middle, slow = np.percentile([1000 * future.result() for future in futures], [50, 95])
        print(f"{len(futures)} of `{kind}`: {middle:.0f} ms at p50, and {slow:.0f} ms at p95")
    ended = time.monotonic()
    while waiting() and time.monotonic() - ended < 20:
        time.sleep(0.2)
    late = f"{waiting()} after {time.monotonic() - ended:.1f} s more"
    print(f"Recordings still to be scored: {backlog} at the end, and {late}")
