"""Polls two fleets, one with ten times the history of the other, taking turns.

Every driver has 30 days of 20 minutes. Those who are polled have 30 days of 8 hours, in one-minute
clips. The rows are made in SQL, with no observations behind them.
"""

import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import psycopg

from gazeway_service.store import keys
from gazeway_service.store.database import Database
from tests.support.servers import serving

SIZES = (500, 5000)
POLLED = 10
ROWS = """
INSERT INTO drivers (fleet_id, id, created_at, synthetic, search_text, revision)
SELECT {fleet}, 'd' || n, 0, false, 'd' || n, 0
FROM generate_series(0, {drivers} - 1) n;

INSERT INTO recordings (id, fleet_id, created_at, named_driver, vehicle_id, source, status,
    started_at, ended_at, duration, dated, seat, mirrored, backend, estimator, triggered, sha256,
    shows_driver, observed, stale, scored)
SELECT md5(n || '/' || at), {fleet}, {now}, 'd' || n, '', 'upload', 'done', at, at + seconds,
    seconds, true, 'left', false, 'onnx', 'geometry', false, md5(at::text), true, true, 0, true
FROM generate_series(1, 30) day, generate_series(0, {drivers} - 1) n,
    generate_series(0, CASE WHEN n < {polled} THEN 479 ELSE 0 END) clip,
    LATERAL (SELECT {now} - 86400 * day + 60 * clip AS at,
        CASE WHEN n < {polled} THEN 60 ELSE 1200 END AS seconds) _;

INSERT INTO results (recording_id, fleet_id, counted_seconds, zone_seconds, warnings)
SELECT id, fleet_id, duration, '{{}}', '[]' FROM recordings;

INSERT INTO tallies (fleet_id, recording_id, start, "end", driver_id, basis, moving, observed,
    off_road, figures)
SELECT fleet_id, id, at, at + 60, named_driver, 'ranked', 60, 58, 3, '{{}}'
FROM recordings, generate_series(started_at::bigint, ended_at::bigint - 1, 60) at ORDER BY at;

INSERT INTO events (id, fleet_id, created_at, recording_id, driver_id, vehicle_id, type, start,
    "end", at, seconds, severity, explanation, basis, counted, withdrawn, evidence, position,
    updated_at)
SELECT id, fleet_id, {now}, id, named_driver, '', 'long_glance', 5, 9, started_at + 5, 4, 'high',
    '', 'ranked', true, false, '[]', row_number() OVER (), {now}
FROM recordings WHERE duration > 60 OR ({now} - started_at)::bigint % 1800 = 0;

ANALYZE;
"""


def fill(postgres, drivers):
    with psycopg.connect(f"{postgres}/postgres", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE fleet{drivers}")
    database = Database(url := f"{postgres}/fleet{drivers}")
    database.migrate()
    fleet = keys.fleet_named(database, keys.DEFAULT_FLEET).id
    values = {"fleet": fleet, "drivers": drivers, "polled": POLLED, "now": round(time.time())}
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("SET session_replication_role = replica")  # no foreign key checks
        connection.execute(psycopg.sql.SQL(ROWS).format(**values))
        connection.execute("VACUUM")
        [[minutes]] = connection.execute("SELECT count(*) FROM tallies")
    database.engine.dispose()
    print(f"{drivers} drivers have {minutes:,} minutes", flush=True)
    return url


def compare(postgres):
    urls = {size: fill(postgres, size) for size in SIZES}
    calls = {"distraction": "/drivers/d{}/distraction"}
    with ExitStack() as stack:
        unlimited = {"GAZEWAY_MAX_REQUESTS_PER_SECOND": "100000"}
        clients = {
            size: stack.enter_context(serving(0, GAZEWAY_DATABASE_URL=url, **unlimited))
            for size, url in urls.items()
        }

        def poll(size, name, n):
            began = time.perf_counter()
            answer = clients[size].get(calls[name].format(n % POLLED)).json()
            assert answer["observed_seconds"] > 50 * 3600
            return time.perf_counter() - began

        times = defaultdict(list)
        for n in range(300):
            for key in ((size, name) for name in calls for size in SIZES):
                times[key].append(poll(*key, n))
        for name in calls:
            small, large = (1000 * np.median(times[size, name]) for size in SIZES)
            began = time.perf_counter()
            with ThreadPoolExecutor(4) as pool:
                list(pool.map(poll, [SIZES[1]] * 1000, [name] * 1000, range(1000)))
            rate = 1000 / (time.perf_counter() - began)
            print(
                f"{name}: {small:.1f} and {large:.1f} ms, {large / small:.2f} times, {rate:.0f}/s"
            )
