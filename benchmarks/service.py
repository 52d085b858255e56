"""Measures the service's figures in docs/figures/capacity.md, with real processes.

    python -m benchmarks.service CLIPS [start workers overhead alarm_clips storage polls]

It needs the `ffmpeg` command, Redis and PostgreSQL.
"""

import os
import sqlite3
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from benchmarks import history
from benchmarks.accuracy import rows_of
from benchmarks.remake import ffmpeg
from benchmarks.speed import encoded
from tests.support import servers
from tests.support.servers import eventually, gazeway, serving, working


def looped(clips, scratch, seconds):
    """A clip with an event in every 16 s, at 720p with a key frame each second."""
    [source] = encoded([clips / "desk-turns.mp4"], 720, "-g", "30")
    how = "-stream_loop", "-1", "-i", source, "-t", str(seconds), "-c", "copy"
    ffmpeg(*how, path := scratch / f"{seconds}.mp4")
    return path


def post(client, driver, clip, **form):
    with clip.open("rb") as video:
        made = client.post(
            f"/drivers/{driver}/recordings", files={"video": video}, data=form
        ).json()
    while made["status"] not in ("done", "failed"):
        made = client.get(f"/recordings/{made['id']}?wait=60").json()
    assert made["status"] == "done", made


@contextmanager
def through_redis(workers):
    with ExitStack() as stack:
        url = stack.enter_context(servers.redis_server(None))
        client = stack.enter_context(serving(0, GAZEWAY_REDIS_URL=url, GAZEWAY_LOG_LEVEL="warning"))
        for _ in range(workers):
            stack.enter_context(working(GAZEWAY_REDIS_URL=url))
        yield client


def children_seconds():
    """The CPU time of every process that this one has started, ended or not."""
    me = psutil.Process()
    return sum(me.cpu_times()[2:4]) + sum(sum(p.cpu_times()[:4]) for p in me.children(True))


def spent(work, *arguments, **options):
    before = children_seconds()
    work(*arguments, **options)
    return children_seconds() - before


def start(clips, scratch):
    times = []
    for _ in range(6):
        began = time.perf_counter()
        with serving(2) as client:
            eventually(lambda: client.get("/readyz").status_code == 200)
            times.append(time.perf_counter() - began)
    print(f"A warm start with two workers: {np.median(times[1:]):.2f} s")


def workers(clips, scratch):
    short, long, times = looped(clips, scratch, 20), looped(clips, scratch, 300), {1: [], 2: []}
    for turn, count in enumerate((1, 2, 1, 2)):
        with through_redis(count) as client:
            post(client, f"warm-{turn}", short)
            began = time.perf_counter()
            post(client, f"d{turn}", long)
            times[count].append(time.perf_counter() - began)
    one, two = map(np.mean, times.values())
    print(f"Five minutes: {one:.1f} s with one worker, {two:.1f} s with two, {one / two:.2f} times")


def minute_of_trip(client, clip, number):
    post(
        client, "d1", clip, started_at=datetime.fromtimestamp(1.78e9 + 60 * number, UTC).isoformat()
    )


def overhead(clips, scratch):
    """Ten one-minute clips of one trip. Each is also given to `analyze`, less its start-up."""
    tiny, minute, costs = looped(clips, scratch, 0.1), looped(clips, scratch, 60), []
    with through_redis(1) as client:
        post(client, "warm", minute)
        gateway = psutil.Process(client.process.pid)
        for number in range(10):
            alone, start_up = (spent(gazeway, "analyze", clip, "--json") for clip in (minute, tiny))
            before = sum(gateway.cpu_times()[:2])
            served = spent(minute_of_trip, client, minute, number)
            costs.append((served, alone - start_up, sum(gateway.cpu_times()[:2]) - before))
    served, alone, in_gateway = np.mean(costs, axis=0)
    print(f"A minute: {served:.2f} core-seconds served, {in_gateway:.2f} of them in the gateway")
    print(f"{alone:.2f} by `analyze`, so {served / alone:.2f} times")


def alarm_clips(clips, scratch):
    """Each lorry's, as a fleet sends them. The first clip only warms the service up."""
    rows = rows_of((folder := clips.with_name("fleet")) / "labels.csv")
    with serving(1, GAZEWAY_LOG_LEVEL="warning") as client:
        post(client, "warm", clips.with_name("dashcam") / "a08.mp4")
        before = children_seconds()
        for row in rows:
            form = {"vehicle_id": row["vehicle"], "seat": "right", "triggered": True}
            post(client, row["vehicle"], folder / row["clip"], **form)
        eventually(lambda: not client.get("/activity").json()["rescoring"])
        print(f"An alarm clip: {(children_seconds() - before) / len(rows):.2f} core-seconds")


def storage(clips, scratch):
    minute = looped(clips, scratch, 60)
    with serving(2, GAZEWAY_LOG_LEVEL="warning") as client, ThreadPoolExecutor(2) as pool:
        empty = stored_bytes()
        list(pool.map(partial(minute_of_trip, client, minute), range(60)))
        grown = {table: size - empty[table] for table, size in stored_bytes().items()}
    evidence = grown.pop("evidence") + grown.pop("stills")
    print(
        f"An hour stores {sum(grown.values()) / 1e6:.2f} MB, and {evidence / 1e6:.1f} of evidence"
    )
    print({table: size for table, size in grown.items() if size})


def stored_bytes():
    """The pages in use by each table, with its indexes."""
    query = (
        """SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_schema USING (name) GROUP BY 1"""
    )
    with closing(sqlite3.connect(Path(os.environ["GAZEWAY_DATA_DIR"], "gazeway.db"))) as database:
        return dict(database.execute(query))


def polls(clips, scratch):
    with servers.postgres_server() as postgres:
        history.compare(postgres)


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (start, workers, overhead, alarm_clips, storage, polls)
    }
    for name in sys.argv[2:] or parts:
        with tempfile.TemporaryDirectory() as temporary:
            os.environ["GAZEWAY_DATA_DIR"] = f"{temporary}/data"
            parts[name](Path(sys.argv[1]), Path(temporary))
