"""Measures imports, and polls beside many assignments and a rescoring, for docs/performance.md.

    python -m benchmarks.assignments

Two servers take turns: one with 100 assignments, and one with 100,000. It needs PostgreSQL.
"""

import os
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack

import numpy as np
import psycopg

from tests.support import servers
from tests.support.service import at
from tests.support.timelines import as_table, observe, ordinary

VEHICLES, BATCH, HOURS = 100, 10_000, 6
DRIVE = as_table(observe([*ordinary(3575), (10, "road"), (4, "lap"), (11, "road")], noise=1))


def bookings(first, count):
    """One of an hour for each vehicle and hour, going back in time from the last drive."""
    rows = ["Booking,Customer,Vehicle,Start,End"]
    for number in range(first, first + count):
        hours_back, vehicle = divmod(number, VEHICLES)
        start = 3600 * (HOURS - 1 - hours_back)
        driver = vehicle + VEHICLES * (hours_back % 50)
        rows.append(f"B{number},d{driver},v{vehicle},{at(start)},{at(start + 3600)}")
    return "\n".join(rows)


def timed(call, *arguments, **options):
    began = time.perf_counter()
    call(*arguments, **options).raise_for_status()
    return time.perf_counter() - began


def fill(client, count):
    for hour in range(HOURS):
        query = {"started_at": at(3600 * hour), "wait": 100}
        client.post("/vehicles/v0/observations", content=DRIVE, params=query).raise_for_status()
    batches = (bookings(first, min(count, BATCH)) for first in range(0, count, BATCH))
    seconds = [timed(client.post, "/assignments/import?wait=0", content=rows) for rows in batches]
    while any(r["rescoring"] for r in client.get("/vehicles/v0/recordings").json()["items"]):
        time.sleep(0.5)
    return seconds


def polls_of(client):
    [rental] = client.get("/assignments?reference=B0").json()["items"]
    return {
        "driver": "/drivers/d0/distraction",
        "vehicle": "/vehicles/v0/distraction",
        "rental": f"/assignments/{rental['id']}/distraction",
        "reference": "/assignments?reference=B0",
        "recordings": "/drivers/d0/recordings",
    }


def compare(name, settings):
    with ExitStack() as stack:
        few, many = (stack.enter_context(servers.serving(0, **each)) for each in settings)
        fill(few, VEHICLES)
        seconds = fill(many, 10 * BATCH)
        print(f"{name}: 10,000 rows take {min(seconds):.1f} to {max(seconds):.1f} s")
        paths, times = {client: polls_of(client) for client in (few, many)}, defaultdict(list)
        for _ in range(100):
            for client, poll in ((c, p) for p in paths[few] for c in (few, many)):
                times[client, poll].append(timed(client.get, paths[client][poll]))
        for poll in paths[few]:
            small, large = (1000 * np.median(times[client, poll]) for client in (few, many))
            print(f"  {poll}: {small:.1f} ms with 100, and {large:.1f} ms with 100,000")
        calm = [timed(many.get, paths[many]["driver"]) for _ in range(500)]
        many.put("/policy?rescore=true&wait=0", json={"long_glance_seconds": 2.5})
        busy = [timed(many.get, paths[many]["driver"]) for _ in range(500)]
        assert any(r["rescoring"] for r in many.get("/vehicles/v0/recordings").json()["items"])
        for state, delays in (("calm", calm), ("during a rescoring", busy)):
            p50, p95 = 1000 * np.percentile(delays, (50, 95))
            print(f"  {state}: p50 {p50:.1f} ms, p95 {p95:.1f} ms")


if __name__ == "__main__":
    os.environ["GAZEWAY_LOG_LEVEL"] = "warning"
    with tempfile.TemporaryDirectory() as folder, servers.postgres_server() as postgres:
        os.environ["GAZEWAY_DATA_DIR"], sizes = folder, ("few", "many")
        compare("SQLite", [{"GAZEWAY_DATA_DIR": f"{folder}/{size}"} for size in sizes])
        with psycopg.connect(f"{postgres}/postgres", autocommit=True) as admin:
            for size in sizes:
                admin.execute(f"CREATE DATABASE {size}")
        compare("PostgreSQL", [{"GAZEWAY_DATABASE_URL": f"{postgres}/{size}"} for size in sizes])
