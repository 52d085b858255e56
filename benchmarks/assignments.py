"""Measures imports, and polls beside many assignments and a rescoring, for capacity.md.

    python -m benchmarks.assignments [sizes imports limits]

For `sizes`, two servers take turns: one with 100 assignments, and one with 100,000. The other two
measure what an import costs another fleet, for docs/figures/capacity.md. It needs PostgreSQL.
"""

import os
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack

import numpy as np
import psycopg

from benchmarks.bystander import AFTERWARDS, another_fleet, commas, measure, on_each_database
from tests.support import servers
from tests.support.service import at
from tests.support.timelines import as_table, observe, ordinary
from tests.support.workbooks import workbook

VEHICLES, BATCH, HOURS = 100, 10_000, 6
IMPORT = "/assignments/import?wait=0"
DRIVE = as_table(observe([*ordinary(3575), (10, "road"), (4, "lap"), (11, "road")], noise=1))


def bookings(first, count, shift=0, swap=0, status="completed"):
    """One of an hour for each vehicle and hour, going back in time from the last drive."""
    rows = ["Booking,Customer,Vehicle,Start,End,Status"]
    for number in range(first, first + count):
        hours_back, vehicle = divmod(number, VEHICLES)
        start = 3600 * (HOURS - 1 - hours_back) + shift
        driver = (vehicle + swap) % VEHICLES + VEHICLES * (hours_back % 50)
        rows.append(f"B{number},d{driver},v{vehicle},{at(start)},{at(start + 3600)},{status}")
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
    seconds = [timed(client.post, IMPORT, content=rows) for rows in batches]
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


def sizes():
    os.environ["GAZEWAY_LOG_LEVEL"] = "warning"
    with tempfile.TemporaryDirectory() as folder, servers.postgres_server() as postgres:
        os.environ["GAZEWAY_DATA_DIR"], names = folder, ("few", "many")
        compare("SQLite", [{"GAZEWAY_DATA_DIR": f"{folder}/{size}"} for size in names])
        with psycopg.connect(f"{postgres}/postgres", autocommit=True) as admin:
            for size in names:
                admin.execute(f"CREATE DATABASE {size}")
        compare("PostgreSQL", [{"GAZEWAY_DATABASE_URL": f"{postgres}/{size}"} for size in names])


def imports():
    for client in on_each_database():
        client.post(IMPORT, content=bookings(0, BATCH)).raise_for_status()
        measure(client, "10,000 cancelled", IMPORT, bookings(0, BATCH, status="cancelled"))
        measure(client, "A preview of 100,000", f"{IMPORT}&preview=true", bookings(0, 10 * BATCH))
        measure(client, "Commas", IMPORT, commas("driver,car,from,to"))


def limits():
    """The fleet has a profile of each driver of one hour, which a correction makes void."""
    most, minute = 10 * BATCH, as_table(observe(ordinary(75), noise=1))
    for client in on_each_database():
        measure(client, "100,000 new", IMPORT, bookings(0, most))
        for number in range(VEHICLES):
            path, query = f"/vehicles/v{number}/observations", {"started_at": at(0)}
            client.post(path, content=minute, params=query | {"wait": 100}).raise_for_status()
        for name, content in (
            ("100,000 moved by two hours", bookings(0, most, shift=7200)),
            ("100,000 with another driver", bookings(0, most, shift=7200, swap=1)),
            ("100,000 cancelled", bookings(0, most, shift=7200, swap=1, status="cancelled")),
        ):
            measure(client, name, IMPORT, content, afterwards=AFTERWARDS).raise_for_status()
        rows = [line.split(",") for line in bookings(0, most).splitlines()]
        measure(client, "A workbook of 100,000", IMPORT, workbook({"May": rows})).raise_for_status()
        two = [another_fleet(client, name) for name in ("north", "south")]
        measure(client, "100,000 new in two fleets", IMPORT, bookings(0, most), two)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (sizes, imports, limits)}
    for name in sys.argv[1:] or parts:
        parts[name]()
