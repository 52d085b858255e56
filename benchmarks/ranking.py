"""Times the ranking and the dashboard's other lists in a large fleet, for docs/figures/capacity.md.

    python -m benchmarks.ranking [sqlite|postgresql]

5,000 drivers each drive 8 hours on every one of 90 days, with a million events between them. Eight
drivers, whose shifts begin three hours apart, have every minute, and their blocks are summed by the
product. The others are copies with all events and all blocks of a day or more. To spare 216 million
rows, a copy has minutes and shorter blocks only around the periods' edges, where they are read.
"""

import os
import random
import sys
import tempfile
import time
from contextlib import ExitStack
from datetime import UTC, datetime

import numpy as np
from sqlalchemy import insert, text

from gazeway_models.attention.events import FACTOR_OF
from gazeway_models.dating import Claims
from gazeway_service.ingest.arrival import Origin, add_recording
from gazeway_service.schemas import wall_time
from gazeway_service.store import blocks, keys, reach
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Base, StoredEvent, StoredTally
from tests.support import servers

DRIVERS, ORIGINALS, DAYS, EVENTS, DAY = 5000, 8, 90, 200, 86400
FIRST = datetime(2026, 3, 1, tzinfo=UTC).timestamp()
ODD, MIDNIGHT = FIRST + 40 * DAY + 49_657, FIRST + 64 * DAY - 7200
PERIODS = {
    "A week from 13:47:37": (ODD, ODD + 7 * DAY),
    "A week from midnight in Berlin": (MIDNIGHT, MIDNIGHT + 7 * DAY),
    "31 days": (ODD, MIDNIGHT + 7 * DAY),
}
LISTS = (
    *("/events", "/events?review=pending", "/events?review=disputed", "/events?group=north"),
    *("/events?driver_id=d1&review=pending", "/events?type=long_glance&type=eyes_closed"),
    *("/events/count?review=pending", "/recordings", "/driver-names?limit=5000"),
    "/drivers/d1/series?by=week&figures=false",
)


def add_original(session, fleet, number):
    draw, name = random.Random(number), f"d{number}"
    row = add_recording(
        session, fleet, Origin(name), str, Claims(given=FIRST), source="upload", sha256=name
    )
    row.state = "done"
    own = {"fleet_id": fleet, "recording_id": row.id, "driver_id": name, "vehicle_id": ""}
    own["basis"], shift = "ranked", FIRST + 3 * 3600 * number + 17
    starts = [shift + DAY * day + 60 * minute for day in range(DAYS) for minute in range(480)]
    sums = {"moving": 60, "observed": 58, "figures": {}}
    minutes = [{"start": t, "end": t + 60, "off_road": draw.uniform(0, 2 + number)} for t in starts]
    session.execute(insert(StoredTally), [own | sums | minute for minute in minutes])
    event = {"start": 0, "end": 4, "seconds": 4, "severity": "high", "explanation": "-" * 60}
    events = [
        {"at": t, "type": draw.choice([*FACTOR_OF]), "review": draw.choice((None, "confirmed"))}
        for t in draw.sample(starts, EVENTS)
    ]
    session.execute(insert(StoredEvent), [own | event | {"counted": True} | e for e in events])


def copy(session, table, where="true", order="1", **changed):
    """Each original's rows, once for each of its copies."""
    names = [column.name for column in Base.metadata.tables[table].c]
    values = ", ".join(changed.get(name, f't."{name}"') for name in names)
    driver = {"drivers": "id", "recordings": "named_driver"}.get(table, "driver_id")
    quoted = ", ".join(f'"{name}"' for name in names)
    source = f"{table} t JOIN copies c ON c.original = t.{driver}"
    rows = f"SELECT {values} FROM {source} WHERE {where} ORDER BY {order}"
    session.execute(text(f"INSERT INTO {table} ({quoted}) {rows}"))


def fill(url):
    (database := Database(url)).migrate()
    fleet = keys.fleet_named(database, keys.DEFAULT_FLEET).id
    edges = {edge for period in PERIODS.values() for edge in period}
    with database.write(fleet) as session:
        for number in range(ORIGINALS):
            add_original(session, fleet, number)
        blocks.rebuild(session, fleet)
    with database.write(fleet) as session:
        session.execute(text("CREATE TEMPORARY TABLE copies (name text, original text)"))
        pairs = [{"a": f"d{n}", "b": f"d{n % ORIGINALS}"} for n in range(ORIGINALS, DRIVERS)]
        session.execute(text("INSERT INTO copies VALUES (:a, :b)"), pairs)
        own = {"driver_id": "c.name", "recording_id": "t.recording_id || c.name"}
        copy(session, "drivers", id="c.name")
        copy(session, "recordings", id="t.id || c.name", named_driver="c.name")
        copy(session, "events", order="t.at", id="t.id || c.name", **own)
        near = " OR ".join(f"abs(t.start - {edge}) < 400" for edge in edges)
        copy(session, "tallies", near, "t.start", **own)
        near = " OR ".join(f"abs(t.start - {edge}) < 25 * t.length" for edge in edges)
        copy(session, "blocks", f"t.length >= {DAY} OR {near}", "t.start", **own)
        session.execute(
            text(
                "INSERT INTO results (recording_id, fleet_id, zone_seconds, warnings) "
                "SELECT id, fleet_id, '{}', '[]' FROM recordings "
                "WHERE id NOT IN (SELECT recording_id FROM results)"
            )
        )
        for number in range(0, DRIVERS, 10):
            reach.set_groups(session, fleet, "drivers", f"d{number}", ["north"])
        if database.engine.dialect.name == "postgresql":  # as autovacuum would
            session.execute(text("ANALYZE"))
    database.engine.dispose()


def report(client, name, path, **query):
    seconds = []
    for _ in range(15):
        began = time.perf_counter()
        answer = client.get(path, params=query or None).raise_for_status()
        seconds.append(time.perf_counter() - began)
    print(f"  {name}: median {1000 * np.median(seconds):.0f} ms, least {1000 * min(seconds):.0f}")
    return answer.json()


def measure(url):
    with servers.serving(0, GAZEWAY_DATABASE_URL=url, GAZEWAY_LOG_LEVEL="warning") as client:
        for name, edges in PERIODS.items():
            start, end = (wall_time(edge).isoformat() for edge in edges)
            period = {"from": start, "to": end}
            page = report(client, name, "/drivers", limit=50, **period)
            worst, original = page["items"][0], int(page["items"][0]["id"][1:]) % ORIGINALS
            own = client.get(f"/drivers/d{original}/distraction", params=period).json()
            assert (page["total"], worst["rank"]) == (DRIVERS, 1)
            assert all(worst[n] == own[n] for n in ("score", "score_interval", "observed_seconds"))
        for path in LISTS:
            report(client, path, path)


if __name__ == "__main__":
    for kind in sys.argv[1:] or ("sqlite", "postgresql"):
        with ExitStack() as stack:
            os.environ["GAZEWAY_DATA_DIR"] = stack.enter_context(tempfile.TemporaryDirectory())
            url = f"sqlite:///{os.environ['GAZEWAY_DATA_DIR']}/gazeway.db"
            if kind == "postgresql":
                url = f"{stack.enter_context(servers.postgres_server())}/postgres"
            print(kind, flush=True)
            fill(url)
            measure(url)
