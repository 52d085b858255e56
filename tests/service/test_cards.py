"""From a card and two exports to each renter's events, through the real command and workers."""

import hashlib
import json
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from gazeway_service.cli.upload import CardUpload
from gazeway_workers.cards.plan import CardOptions
from tests.support import clips
from tests.support.dashcams import closure_clip, with_gps
from tests.support.servers import KEY, eventually, gazeway, serving

MIDNIGHT = datetime(2026, 10, 24, 22, tzinfo=UTC)  # in Berlin, three hours before winter time
BOOKINGS = """Mietvorgänge Oktober
Booking no;Customer;Car;Pickup;Return
B1;Ann;van;24.10.2026 23:00;25.10.2026 00:00
B2;Jürgen;van;25.10.2026 00:00;2026-10-25 02:00+01:00
B3;Cy;van;2026-10-25 02:00+01:00;25.10.2026 05:00
"""
# It stands through the clip at 03:30, and drives through the one at 04:00. Another car does not.
TELEMATICS = "Größe\nVehicle;Time;Speed (km/h)\n" + "".join(
    f"{name};25.10.2026 {clock};{kmh}\n"
    for minute, speeds in (("03:30", (0, 80)), ("04:00", (55, 0)))
    for clock in (f"{minute}:00", f"{minute}:30")
    for name, kmh in zip(("van", "car"), speeds, strict=True)
)


@pytest.fixture(scope="module")
def closure(data, tmp_path_factory):
    return closure_clip(data, tmp_path_factory.mktemp("card") / "closure.mp4")


@pytest.mark.thorough
def test_a_card_and_two_exports_give_each_renter_their_events(closure, tmp_path):
    card = tmp_path / "card"
    road = clips.write(tmp_path / "road.mp4", [(4, clips.cabin()[:64, :64])])

    def film(name, start=None, kmh=50):
        (folder := (card / "DCIM/Movie" / name).parent).mkdir(parents=True, exist_ok=True)
        for channel, source in (("F", road), ("I", closure), ("R", road)):
            path = shutil.copy(source, folder / f"{name.rpartition('/')[2]}{channel}.MP4")
            if start and channel == "F":
                with_gps(path, start, [kmh] * 4)

    # Before midnight and after it, by a clock that is years out.
    film("2019_0101_000000_001", MIDNIGHT - timedelta(seconds=5))
    film("2019_0101_000020_002", MIDNIGHT + timedelta(seconds=15))
    film("2019_0101_001000_003", MIDNIGHT + timedelta(seconds=595), kmh=0)
    film("2026_1025_024000_004")
    film("RO/2026_1025_021000_005")
    film("2026_1025_033010_006")
    film("2026_1025_040010_007")
    film("Parking/2026_1025_043000_008P")
    with serving(workers=1) as client:
        client.put("/vehicles/van", json={"time_zone": "Europe/Berlin"}).raise_for_status()
        key = client.post("/keys", json={"name": "depot", "scopes": ["publish"]}).json()["key"]
        command = "upload", card, "--vehicle", "van", "--url", client.base_url, "--json"
        done = gazeway(*command, GAZEWAY_API_KEY=key)
        assert done.returncode == 0, done.stderr
        files = {file["path"][-9:]: file for file in json.loads(done.stdout)["files"]}
        sent = [name for name, file in files.items() if file["action"] == "sent"]
        assert sorted(sent) == [f"_00{n}I.MP4" for n in range(1, 8)]
        assert [name for name in sent if files[name]["recording"]["triggered"]] == ["_005I.MP4"]
        assert files["_001F.MP4"]["action"] == "used for speed"
        assert files["008PI.MP4"]["reason"] == "a parking clip"
        for path, export in (("/assignments/import", BOOKINGS), ("/telematics", TELEMATICS)):
            answer = client.post(f"{path}?timezone=Europe/Berlin", content=export.encode("cp1252"))
            assert answer.status_code == 200, answer.text
        events = client.get("/events?type=eyes_closed").json()["items"]
    assert sorted((e["driver_id"], e["started_at"][8:16], e["speed_kmh"]) for e in events) == [
        ("Ann", "24T21:59", 50),
        ("Cy", "25T01:10", None),
        ("Cy", "25T03:00", 55),
        ("Jürgen", "24T22:00", 50),
        ("Jürgen", "25T00:40", None),
    ]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    with serving(workers=1, GAZEWAY_DATA_DIR=str(folder)) as client:
        client.folder = folder
        yield client


def importing(server, folder, capsys, timezone="UTC", dry_run=False, **fields):
    about = (
        folder,
        CardOptions(stated_zone=timezone),
        str(server.base_url),
        KEY,
        {"triggered": False} | fields,
    )
    CardUpload(*about, wait=True, dry_run=dry_run, as_json=True).once()
    return json.loads(capsys.readouterr().out)["files"]


@pytest.mark.thorough
def test_running_it_again_corrects_the_first_import(server, closure, tmp_path, capsys):
    shutil.copy(closure, tmp_path / "2026_0504_103000_01I.MP4")
    given = {"vehicle_id": "again", "driver_id": "d1"}

    def run(**change):
        given.update(change)
        [file] = importing(server, tmp_path, capsys, **given)
        events = server.get("/events?vehicle_id=again&type=eyes_closed").json()["items"]
        return file["action"], [
            (e["driver_id"], e["started_at"][11:16], e["basis"]) for e in events
        ]

    assert run(dry_run=True) == ("would send", [])
    assert run(dry_run=False) == ("sent", [("d1", "10:30", "provisional")])
    assert run(timezone="Europe/Berlin") == ("corrected", [("d1", "08:30", "provisional")])
    assert run(driver_id="d2", triggered=True) == ("corrected", [("d2", "08:30", "triggered")])
    [recording] = server.get("/vehicles/again/recordings").json()["items"]
    server.patch(f"/recordings/{recording['id']}", json={"driver_id": "d3"}).raise_for_status()
    assert run() == ("already there", [("d3", "08:30", "triggered")])
    assert run(seat="right")[0] == "corrected"
    [recording] = server.get("/vehicles/again/recordings").json()["items"]
    assert (recording["seat"], recording["driver_id"]) == ("right", "d3")


def test_it_resumes_within_a_file(server, cabin_clip, tmp_path, capsys, monkeypatch):
    content = shutil.copy(
        with_gps(shutil.copy(cabin_clip, tmp_path / "a"), MIDNIGHT, [0] * 20), tmp_path / "a.mp4"
    ).read_bytes()
    path = f"/imports/{hashlib.sha256(content).hexdigest()}"
    assert server.patch(f"{path}?offset=0", content=content[:70_000]).json()["received"] == 70_000
    assert server.patch(f"{path}?offset=5", content=content[5:]).status_code == 409
    monkeypatch.setattr("gazeway_workers.client.PART_BYTES", 2**16)
    [file] = importing(server, tmp_path, capsys, vehicle_id="resumed")
    assert f"resumed at {70_000 / len(content):.0%}" in file["reason"]
    assert (file["recording"]["status"], file["recording"]["duration"]) == ("done", 20)


def test_a_browser_gets_the_same_plan_and_nothing_of_its_card_is_kept(server, closure, tmp_path):
    names = "yawn/2026_0504_080000_001I.MP4", "2026_0504_080000_001F.MP4", "._a.mp4", "a.txt"
    content = with_gps(shutil.copy(closure, tmp_path / "a"), MIDNIGHT, [50] * 4).read_bytes()
    card = {"files": dict.fromkeys(names, len(content)), "facts": []}
    [wanted] = server.post("/cards/plan", json=card).json()["wanted"]
    body = json.dumps(wanted).encode() + b"\n" + b"".join(content[a:b] for a, b in wanted["ranges"])
    card["facts"].append(server.post("/cards/readings", content=body).json()["facts"])
    road, cabin = server.post("/cards/plan", json=card).json()["videos"]
    assert (road["reason"], cabin["details"]["triggered"]) == ("the front camera", True)
    [_, stated] = server.post("/cards/plan", json=card | {"alarm": "phone"}).json()["videos"]
    assert (cabin["details"]["alarm"], stated["details"]["alarm"]) == ("yawn", "phone")
    assert cabin["details"]["speeds"]["kmh"] == [50] * 4 and "latitude" not in card["facts"][0]
    assert "shorter" in server.post("/cards/readings", content=body[:-1]).json()["detail"]
    assert server.post("/cards/plan", json=card | {"facts": ["[3]"]}).status_code == 422
    eventually(lambda: not list(server.folder.glob("blobs/pieces/*")))
    assert 'gazeway_jobs{estimator="gaze-estimation-adas-0002"} 0' in server.get("/metrics").text


def test_parts_that_are_not_the_file_are_refused_and_dropped(server, cabin_clip):
    content, path = cabin_clip.read_bytes(), f"/imports/{'0' * 64}"
    server.patch(f"{path}?offset=0", content=content).raise_for_status()
    about = {"file_name": "a.mp4", "size": len(content), "vehicle_id": "van"}
    assert "another checksum" in server.put(path, json=about).json()["detail"]
    assert server.put(path, json=about).json()["received"] == 0


@pytest.mark.parametrize(
    ("name", "events"), [("parked", []), ("moving", [60]), ("cold-start", [60])]
)
def test_a_posted_clip_is_dated_and_paced_by_its_gps(server, data, name, events):
    server.patch("/options", json={"positions": name == "moving"}).raise_for_status()
    files = {"video": (data / f"telemetry/{name}.MP4").read_bytes()}
    recording = server.post(f"/vehicles/{name}/recordings?wait=60", files=files).json()
    assert (recording["started_at"], recording["dated_by"]) == ("2026-03-01T08:00:00Z", "gps")
    found = server.get(f"/recordings/{recording['id']}/events").json()["items"]
    assert [(e["type"], e["speed_kmh"]) for e in found] == [("eyes_closed", v) for v in events]
    assert [e["position"] is not None for e in found] == [name == "moving"] * len(events)


def test_a_posted_clips_clock_follows_the_zone_that_its_vehicle_gets(server, closure):
    files = {"video": ("2026_0504_103000_01I.MP4", closure.read_bytes())}
    recording = server.post("/vehicles/zoned/recordings?wait=60", files=files).json()
    assert "read as UTC" in recording["warnings"][-1]
    server.put("/vehicles/zoned", json={"time_zone": "Europe/Berlin"}).raise_for_status()
    assert server.get(f"/recordings/{recording['id']}").json()["started_at"][11:16] == "08:30"
