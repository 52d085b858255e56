"""The time and the speed in the picture, on every way in."""

import json
from datetime import timedelta

import pytest

from tests.support import overlays
from tests.support.agents import key_for
from tests.support.overlays import START, Text
from tests.support.servers import KEY, eventually, gazeway, serving

TEXTS = Text("%Y-%m-%d %H:%M:%S"), Text("{kmh}KM/H", "rt")
ZONE = "Asia/Bangkok"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(1, GAZEWAY_DATA_DIR=str(tmp_path_factory.mktemp("server"))) as client:
        client.patch("/options", json={"time_zone": ZONE}).raise_for_status()
        yield client


def clip(folder, minutes, kmh=64):
    start = START + timedelta(minutes=minutes)
    return overlays.write(folder / "alarm.mp4", TEXTS, 3, start, lambda _: kmh)


def read(server, vehicle):
    def scored():
        rows = server.get(f"/vehicles/{vehicle}/recordings").json()["items"]
        return [row for row in rows if row["status"] == "done" and not row["rescoring"]]

    [row] = eventually(scored)
    frames = server.get(f"/recordings/{row['id']}/frames").json()["items"]
    assert all(frame["zone"] != "unknown" for frame in frames)  # standing time is watched too
    return row["started_at"][11:19], row["dated_by"], *{frame["speed_kmh"] for frame in frames}


def test_a_posted_clip_gives_way_to_better_sources(server, tmp_path):
    files = {"video": clip(tmp_path, 0, kmh=0).read_bytes()}
    server.post("/vehicles/posted/recordings", files=files).raise_for_status()
    assert read(server, "posted") == ("14:07:09", "overlay", 0)
    export = "time,speed_kmh\n2024-03-25T14:07:05Z,70\n2024-03-25T14:07:15Z,70\n"
    server.post("/vehicles/posted/telematics", content=export).raise_for_status()
    assert read(server, "posted") == ("14:07:09", "overlay", 70)
    server.put("/vehicles/posted", json={"time_zone": "UTC"}).raise_for_status()
    assert read(server, "posted") == ("21:07:09", "overlay", 0)

    given = {"started_at": "2024-01-01T00:00:00Z", "speed_kmh": 30}
    row = server.post("/vehicles/given/recordings?wait=60", files=files, data=given).json()
    assert (read(server, "given"), row["claims"]["overlay"]) == (("00:00:00", None, 30), [])


@pytest.mark.thorough
def test_upload_keeps_it_and_can_correct_the_zone(server, tmp_path):
    command = "upload", clip(tmp_path, 1), "--vehicle", "sent", "--url", server.base_url
    for options, start in (((), "14:08:09"), (("--timezone", "Asia/Tokyo"), "12:08:09")):
        assert gazeway(*command, *options, GAZEWAY_API_KEY=KEY).returncode == 0
        assert read(server, "sent") == (start, "overlay", 64)


def test_an_agent_reads_it(server, tmp_path):
    command = "agent", clip(tmp_path, 2), "--server", server.base_url, "--vehicle", "van"
    done = gazeway(*command, GAZEWAY_API_KEY=key_for(server, "van"))
    assert done.returncode == 0, done.stderr
    assert read(server, "van") == ("14:09:09", "overlay", 64)


def test_analyze_reads_it(tmp_path):
    done = gazeway("analyze", clip(tmp_path, 3), "--timezone", ZONE, "--json")
    report = json.loads(done.stdout)
    assert (report["started_at"], report["unknown_motion"]) == ("2024-03-25T14:10:09Z", False)
