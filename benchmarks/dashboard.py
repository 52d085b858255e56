"""Times every view of the dashboard with 5,000 drivers and a million events, all synthetic.

    python -m benchmarks.dashboard           the times, for docs/figures/capacity.md
    python -m benchmarks.dashboard FOLDER    the README's pictures of the demo fleet instead

The fleet is that of `benchmarks.ranking`, with 1,000 vehicles, 20,000 rentals and a two-hour
recording added. A view is open once nothing in it is loading, and it has been drawn.
"""

import io
import os
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from PIL import Image
from sqlalchemy import insert, text

from benchmarks import ranking
from gazeway_service.ingest import demo
from gazeway_service.schemas import wall_time
from gazeway_service.settings import Settings
from gazeway_service.store import fleets, keys
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Assignment
from tests.support.browser import browser
from tests.support.servers import KEY, eventually, serving

VEHICLES, RENTALS, TRIES = 1000, 20, 5
WEEK = ranking.MIDNIGHT + 7200  # which `benchmarks.ranking` has the short blocks for
OPEN = """async (place) => {
    const began = place == null ? 0 : performance.now();
    const frame = () => new Promise(requestAnimationFrame);
    if (place != null) await new Promise((resolve) => {
        addEventListener("hashchange", resolve, { once: true });
        location.hash = place;
    });
    do await frame(); while (document.querySelector(".loading") || !document.querySelector("h1"));
    if (document.querySelector("[role=status] > p.alert-warning")) throw new Error(place);
    return performance.now() - began;
}"""


def take_pictures(folder):
    size = {"width": 1440, "height": 1060}
    with serving(workers=0) as api, browser(viewport=size) as page:
        api.post("/demo")
        [event] = eventually(lambda: api.get("/events?review=disputed").json()["items"], 300)
        page.goto(f"{api.base_url}/#key={KEY}")
        for name, place, theme in (
            ("driver", "drivers/demo-2", "light"),
            ("fleet", "", "light"),
            ("recording", f"recordings/{event['recording_id']}", "dark"),
        ):
            page.emulate_media(color_scheme=theme)
            page.evaluate(OPEN, f"#/{place}")
            picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            picture = picture.quantize(256, kmeans=2, dither=Image.Dither.NONE)
            picture.save(folder / f"{name}.png", optimize=True)


def fill_fleet(url):
    ranking.fill(url)
    database = Database(url)
    fleet = keys.fleet_named(database, keys.DEFAULT_FLEET).id
    demo.TRIP_SECONDS, demo.DAYS_AGO, demo.DRIVERS = 7200, (1,), [(1, demo.RADIO, 0.02, 0.02)]
    trip = next(demo.trips())._replace(vehicle_id="", start=WEEK + ranking.DAY)
    turns = np.arange(RENTALS) * 8 * 3600.0 + WEEK
    rentals = [
        {"driver_id": f"d{car + VEHICLES * (n % 5)}", "vehicle_id": f"v{car}", "start": start}
        | {"fleet_id": fleet, "end": start + 8 * 3600, "reference": f"B-{car}-{n}"}
        for car in range(VEHICLES)
        for n, start in enumerate(turns.tolist())
    ]
    with database.write(fleet) as session:
        fleets.add_missing(session, fleet, set(), {f"v{car}" for car in range(VEHICLES)})
        vehicle = f"'v' || (CAST(substr(driver_id, 2) AS INTEGER) % {VEHICLES})"
        for table in ("events", "tallies"):
            session.execute(text(f"UPDATE {table} SET vehicle_id = {vehicle}"))
        session.execute(insert(Assignment), rentals)
        demo.add_fleet(session, fleet, [trip])
    database.engine.dispose()


def places(api):
    def first(path):
        return api.get(path).json()["items"][0]["id"]

    week = "from={:%Y-%m-%d}&to={:%Y-%m-%d}".format(*map(wall_time, (WEEK, WEEK + 7 * ranking.DAY)))
    hook = api.post("/webhooks", json={"url": "http://127.0.0.1:9/"}).json()["id"]
    return {
        "Today": "",
        "Fleet": f"fleet?{week}",
        "Fleet, searched": f"fleet?{week}&search=d4920",
        "Driver": f"drivers/d1?{week}",
        "Driver's own page": f"me/{api.post('/drivers/d1/links').json()['token']}?{week}",
        "Review": "review",
        "Events": f"events?{week}",
        "Events of a group": f"events?{week}&group=north&type=eyes_closed",
        "Recording of two hours": f"recordings/{first('/drivers/demo-1/recordings')}",
        "Vehicles": "vehicles",
        "Vehicle": f"vehicles/v1?{week}",
        "Rentals": f"rentals?{week}",
        "Rental": f"rentals/{first('/assignments?reference=B-1-0')}",
        **{name.title(): name for name in ("import", "upload", "live", "calibrate", "settings")},
        "Watch": "watch/d1",
        "Audit log": "audit",
        "Deliveries": f"webhooks/{hook}",
    }


def measure():
    quiet = {"GAZEWAY_LOG_LEVEL": "warning", "GAZEWAY_WEBHOOK_ALLOW": "127.0.0.1/32"}
    with serving(0, **quiet) as api, browser(viewport={"width": 1440, "height": 900}) as page:
        eventually(lambda: not api.get("/activity").json()["analysing"], 300)
        page.goto(f"{api.base_url}/#key={KEY}")
        print(f"The first load, of Today: {page.evaluate(OPEN):.0f} ms")
        gateway = psutil.Process(api.process.pid)
        for name, place in places(api).items():
            times, before = [], sum(gateway.cpu_times()[:2])
            for _ in range(TRIES):
                page.evaluate(OPEN, "#/nowhere")
                times.append(page.evaluate(OPEN, f"#/{place}"))
            cpu = 1000 * (sum(gateway.cpu_times()[:2]) - before) / TRIES
            spread = f"median {median(times):.0f} ms, {min(times):.0f} to {max(times):.0f}"
            print(f"{name}: {spread}. The gateway's CPU: {cpu:.0f} ms", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        os.environ["GAZEWAY_DATA_DIR"] = data
        if sys.argv[1:]:
            take_pictures(Path(sys.argv[1]))
        else:
            fill_fleet(Settings().database())
            measure()
