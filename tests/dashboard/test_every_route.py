"""One card by `upload`, by the agent and by the browser, and each clip by `analyze`."""

import hashlib
import json
import shutil
from datetime import UTC, datetime

import pytest

from gazeway_service.store import keys
from tests.dashboard.pages import Fleet, see
from tests.support import clips
from tests.support.dashcams import closure_clip, nmea, with_gps
from tests.support.released import bearer
from tests.support.servers import eventually, gazeway

RECORDING = (
    *("file_name", "sha256", "started_at", "dated_by", "duration", "triggered", "driver_id"),
    *("score", "score_interval", "coverage", "unknown_motion", "zone_seconds", "warnings"),
)
EVENT = "type", "start", "end", "severity", "speed_kmh", "tentative"
SCORE = "score", "score_interval", "observed_seconds", "events", "factors"


@pytest.fixture
def card(data, tmp_path):
    """No cabin file has GPS. The clock is on Berlin's time, two hours ahead of UTC."""
    (folder := tmp_path / "card/DCIM/Movie/RO").mkdir(parents=True)
    cabin = closure_clip(data, tmp_path / "cabin.mp4")
    road = clips.write(tmp_path / "road.mp4", [(4, clips.cabin()[:64, :64])])

    def film(name):
        shutil.copy(cabin, folder.parent / f"{name}I.MP4")
        return shutil.copy(road, folder.parent / f"{name}F.MP4")

    def at(day, hour):
        return datetime(2026, 5, day, hour, tzinfo=UTC)

    with_gps(film("2026_0504_090000_001"), at(4, 7), [0] * 4)
    with_gps(film("RO/2026_0504_100000_002"), at(4, 8), [50] * 4)
    film("2026_0506_090000_003").with_suffix(".nmea").write_bytes(nmea(at(6, 7), [70] * 4))
    film("2026_0508_090000_004")
    return tmp_path / "card"


def pick(item, names):
    return {name: item[name] for name in names}


def results(fleet):
    eventually(
        lambda: not any(pick(fleet.get("/activity").json(), ["analysing", "rescoring"]).values())
    )
    found = []
    for recording in sorted(fleet.items("/recordings"), key=lambda item: item["file_name"]):
        events = [
            pick(event, (*EVENT, "driver_id", "started_at", "basis"))
            | {"shown": [*event["evidence"]]}
            for event in fleet.items(f"/recordings/{recording['id']}/events")
        ]
        found.append(pick(recording, RECORDING) | {"events": events})
    return found, pick(fleet.get("/drivers/ann/distraction").json(), SCORE)


def test_a_card_gives_the_same_by_every_route(server, page, card):
    def by_command(*command):
        def send(key, zone):
            where = "--url", server.base_url, "--vehicle", "van", "--key", key
            done = gazeway(*command, card, *where, "--timezone", zone)
            assert done.returncode == 0, done.stderr

        return send

    def by_browser(key, zone):
        page.goto(f"{server.base_url}/#key={key}")
        see(page, "Signed in as depot")
        page.visit("upload")
        page.get_by_label("Vehicle id").fill("van")
        page.get_by_label("Camera's time zone").select_option(zone)
        page.get_by_label("Choose a card").set_input_files(card)
        see(page, "1 corrected, 3 there already" if zone == "Europe/Berlin" else "4 sent")

    routes = {"upload": by_command("upload"), "agent": by_command("agent", "--once")}
    outcomes = {}
    for route, send in (routes | {"browser": by_browser}).items():
        fleet_id = keys.fleet_named(server.database, f"by {route}").id
        with server.database.write(fleet_id) as session:
            admin = keys.create(session, fleet_id, "manager", ["admin"])[1]
            depot = keys.create(session, fleet_id, "depot", ["publish"])[1]
        with Fleet(base_url=server.base_url, headers=bearer(admin), trust_env=False) as fleet:
            turn = {"driver_id": "ann", "vehicle_id": "van", "from": "2026-05-01T00:00:00Z"}
            fleet.post("/assignments", json=turn).raise_for_status()
            send(depot, "Europe/London")
            wrong = results(fleet)
            send(depot, "Europe/Berlin")
            outcomes[route] = wrong, results(fleet)

    assert outcomes["agent"] == outcomes["upload"]
    assert outcomes["browser"] == outcomes["upload"]
    (wrong, _), (recordings, _) = outcomes["upload"]
    assert wrong[-1]["started_at"] == "2026-05-08T08:00:00Z"
    assert [
        (r["started_at"][8:16], r["triggered"], [e["speed_kmh"] for e in r["events"]])
        for r in recordings
    ] == [
        ("04T07:00", False, []),
        ("04T08:00", True, [50]),
        ("06T07:00", False, [70]),
        ("08T07:00", False, [None]),
    ]
    for recording in recordings:
        [clip] = card.rglob(recording["file_name"])
        alone = json.loads(gazeway("analyze", clip, "--json", "--timezone", "Europe/Berlin").stdout)
        names = "started_at", "score", "score_interval", "coverage", "zone_seconds"
        assert pick(alone, names) == pick(recording, names)
        assert [pick(e, EVENT) for e in alone["events"]] == [
            pick(e, EVENT) for e in recording["events"]
        ]


def test_a_browser_on_plain_http_still_gets_each_files_checksum(page):
    script = """async (sizes) => {
        Object.defineProperty(crypto, "subtle", { value: undefined });
        const { checksum } = await import(new URL("checksum.js", document.scripts[0].src));
        const bytes = (length) => Uint8Array.from({ length }, (_, index) => index % 251);
        return Promise.all(sizes.map((size) => checksum(new Blob([bytes(size)]))));
    }"""
    sizes = [0, 1, 55, 56, 63, 64, 119, 120, 2**22 - 3, 2**22 + 70]
    content = bytes(range(251)) * 17_000
    assert page.evaluate(script, sizes) == [hashlib.sha256(content[:n]).hexdigest() for n in sizes]
