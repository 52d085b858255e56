"""Times the dashboard with 5,000 drivers and a two-hour recording, all synthetic.

    python -m benchmarks.dashboard [FOLDER]

With FOLDER, it first saves the README's pictures of the demo fleet there.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from gazeway_service.ingest import demo
from gazeway_service.settings import Settings
from gazeway_service.store import fleets, keys
from gazeway_service.store.database import Database
from tests.support.browser import browser
from tests.support.servers import KEY, eventually, serving


def settle(api):
    eventually(lambda: "gazeway_recordings_unfinished 0" in api.get("/metrics").text, 300)


def take_pictures(api, page, folder):
    api.post("/demo")
    settle(api)
    [event] = api.get("/events?type=phone_glances&limit=1").json()["items"]
    for name, place in (("fleet", ""), ("recording", f"recordings/{event['recording_id']}")):
        page.goto(f"{api.base_url}/#/{place}")
        page.reload()
        page.locator("table").wait_for()
        time.sleep(1)
        page.screenshot(path=folder / f"{name}.png")
    api.delete("/demo")


def fill_fleet():
    database = Database(Settings().database())
    fleet = keys.fleet_named(database, keys.DEFAULT_FLEET)
    demo.TRIP_SECONDS, demo.DAYS_AGO, demo.HABITS = 7200, (1,), {"radio": demo.HABITS["radio"]}
    trips = list(demo.trips())
    with database.write(fleet.id) as session:
        demo.add_fleet(session, fleet.id, trips)
        for number in range(5000):
            driver, score = fleets.driver(session, fleet.id, f"d{number:04}"), number % 60
            driver.standing = {"score": score, "ranked_score": score, "flags": []}
            driver.sort_key = -1000 - score


def timed(what, act, shown):
    began = time.perf_counter()
    act()
    shown.wait_for()
    print(f"{what}: {time.perf_counter() - began:.2f} s")


def main(folder):
    with serving(workers=0) as api, browser(viewport={"width": 1280, "height": 860}) as page:
        page.goto(f"{api.base_url}/#key={KEY}")
        if folder:
            take_pictures(api, page, folder)
        fill_fleet()
        settle(api)
        [recording] = api.get("/drivers/demo-1/recordings").json()["items"]
        page.goto("about:blank")
        timed("The ranking", lambda: page.goto(f"{api.base_url}/"), page.get_by_text("d0059"))
        search = page.get_by_label("Search drivers")
        timed("A search", lambda: search.fill("d4920"), page.get_by_text("d4920"))
        place = f"{api.base_url}/#/recordings/{recording['id']}"
        timed("The recording", lambda: page.goto(place), page.locator("canvas"))
        slider = page.get_by_label("Time", exact=True)
        timed("A seek in it", lambda: slider.press("End"), page.get_by_text("02:00:00 ·"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        os.environ["GAZEWAY_DATA_DIR"] = data
        main(Path(sys.argv[1]) if sys.argv[1:] else None)
