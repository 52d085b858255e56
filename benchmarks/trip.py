"""Measures what each one-minute recording of a long trip costs the gateway and its scorer.

python -m benchmarks.trip [--minutes 200] [--database URL]
"""

import argparse
import os
import tempfile
import time
from itertools import groupby
from statistics import mean

from gazeway_service.gateway import Gateway
from gazeway_service.ingest.arrival import Origin, PostedTable
from gazeway_service.ingest.cleanup import end_recordings
from gazeway_service.scoring.scorer import score_next
from gazeway_service.settings import Settings
from gazeway_service.store import keys
from tests.support.service import MORNING
from tests.support.timelines import observe, ordinary


def tables(minutes):
    """Ordinary driving, with a look at the lap every 250 s, so some lie across a join."""
    script = [*ordinary(225), (20, "road"), (5, "lap")] * (minutes // 4 + 1)
    seen = observe(script, camera=(-20, -10), noise=2)[: 600 * minutes]
    for _, run in groupby(seen, key=lambda o: o.t // 60):
        rows = (f"{o.t},{o.gaze.yaw},{o.gaze.pitch},{o.eye_openness},50\n" for o in run)
        yield "t,gaze_yaw,gaze_pitch,eye_openness,speed_kmh\n" + "".join(rows)


def costs(gateway, name, contents):
    database = gateway.database
    fleet_id = keys.fleet_named(database, name).id
    for minute, content in enumerate(contents):
        began = time.process_time()
        table, origin = PostedTable(content.encode(), False), Origin("driver", "car")
        with database.write(fleet_id) as session:
            table.add(session, fleet_id, origin, started_at=MORNING.timestamp() + 60 * minute)
        while score_next(database):
            pass
        end_recordings(database, gateway.blobs)
        yield 1000 * (time.process_time() - began)


def main(options):
    gateway = Gateway(Settings(gaze_model="geometry", database_url=options.database), workers=0)
    contents = list(tables(options.minutes))
    list(costs(gateway, "warming up", contents[:8]))
    second = mean(list(costs(gateway, f"short {n}", contents[n : n + 2]))[1] for n in range(5))
    each = list(costs(gateway, "long", contents))
    print(f"The first ten: {', '.join(f'{ms:.0f}' for ms in each[:10])} ms")
    print(f"The second, over five trips: {second:.0f} ms")
    for name, last in (("last", each[-1]), ("last 20, on average", mean(each[-20:]))):
        print(f"The {name}: {last:.0f} ms, {last / second:.2f} times that")
    print(f"An hour: {mean(each) * 60 / 1000:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--minutes", type=int, default=200)
    parser.add_argument("--database", help="by default SQLite")
    with tempfile.TemporaryDirectory() as data:
        os.environ["GAZEWAY_DATA_DIR"] = data
        main(parser.parse_args())
