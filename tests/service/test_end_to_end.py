"""Real processes, real video and the real models."""

import json
import subprocess
import sys
import sysconfig
from itertools import takewhile
from pathlib import Path

import cv2
import numpy as np
import pytest
import redis

from tests.support import clips
from tests.support.servers import (
    GAZEWAY,
    KEY,
    gazeway,
    running,
    serving,
    working,
)


def post(client, clip, wait=100):
    return client.post(
        f"/drivers/d1/recordings?wait={wait}", files={"video": clip.read_bytes()}
    ).json()


def results(client, recording):
    parts = {
        p: client.get(f"/recordings/{recording['id']}/{p}").json()["items"]
        for p in ("frames", "glances", "events")
    }
    return essence(recording | parts)


def essence(report):
    events = [(e["type"], e["start"], e["end"]) for e in report["events"]]
    names = ("status", "score", "coverage", "zone_seconds", "estimator", "frames", "glances")
    return {name: report[name] for name in names} | {"events": events}


@pytest.fixture(scope="module")
def analyzed(cabin_clip):
    report = essence(json.loads(gazeway("analyze", cabin_clip, "--json").stdout))
    assert report["zone_seconds"] == {"road": 13, "unknown": 7}
    assert report["events"] == [("camera_blocked", 7, 14)]
    return report


@pytest.mark.thorough
def test_with_no_other_server_it_gives_what_analyze_gives(cabin_clip, analyzed, tmp_path):
    (junk := tmp_path / "junk.mp4").write_text("not a video")
    with serving(workers=2) as client:
        failed = post(client, junk)
        assert (failed["status"], "not a video" in failed["error"]) == ("failed", True)
        assert results(client, post(client, cabin_clip)) == analyzed
        [event] = client.get("/events").json()["items"]
        still = np.frombuffer(client.get(event["evidence"]["still"]).content, np.uint8)
        picture = cv2.imdecode(still, cv2.IMREAD_COLOR)
        assert picture.shape[1] < clips.WIDTH / 2  # the driver's seat alone
        assert picture.max() < 10
    assert client.process.returncode == 0


@pytest.mark.thorough
def test_a_job_waits_for_its_own_estimator_and_outlives_redis(cabin_clip, analyzed, redis_url):
    shared = {"GAZEWAY_REDIS_URL": redis_url}
    with serving(workers=0, **shared) as client, working("--backend", "forest", **shared):
        waiting = post(client, cabin_clip, wait=2)
        assert waiting["status"] == "queued"
        assert analyzed["estimator"] in waiting["warnings"][0]
        with redis.Redis.from_url(redis_url) as raw:
            raw.flushall()
        with working(**shared):
            done = client.get(f"/recordings/{waiting['id']}?wait=100").json()
        assert results(client, done) == analyzed


def test_a_key_is_made_and_shown_only_once():
    def start():
        command = GAZEWAY, "serve", "--port", "0", "--workers", "0"
        with running(*command, stdout=subprocess.PIPE, text=True) as process:
            return "".join(takewhile(lambda line: "With no workers" not in line, process.stdout))

    assert "export KEY=gw_" in start()
    assert "gw_" not in start()


@pytest.mark.thorough
def test_an_sd_card_can_be_uploaded_again(tmp_path):
    card = tmp_path / "card"
    (card / "DCIM").mkdir(parents=True)
    clips.write(card / "DCIM/2026_0504_103000_01.MP4", [(2, clips.cabin(0.7))])
    clips.write(
        card / "tagged.mkv", [(2, clips.cabin(0.6))], tags={"creation_time": "2026-05-04T09:00:00Z"}
    )
    (card / "DCIM/._2026_0504_103000_01.MP4").write_text("left by a Mac")
    (card / "broken.mp4").write_text("cut off")
    with serving(workers=1) as client:
        command = (
            "upload",
            card,
            "--driver",
            "d 1",
            "--url",
            client.base_url,
            "--timezone",
            "Europe/Berlin",
        )
        first = gazeway(*command, GAZEWAY_API_KEY=KEY)
        assert (first.returncode, first.stderr) == (1, "1 of 3 clips failed.\n")
        (card / "broken.mp4").unlink()
        second = gazeway(*command, GAZEWAY_API_KEY=KEY)
        assert (second.returncode, second.stdout.count("already there")) == (0, 2)
        stored = client.get("/drivers/d 1/recordings").json()["items"]
        van = gazeway(
            "keys", "create", "van", "--vehicle", "van", "--scope", "publish", "--scope", "read"
        )
        for vehicle, code in (("van", 0), ("cab", 1)):
            by_vehicle = "upload", card, "--vehicle", vehicle, "--url", client.base_url
            assert gazeway(*by_vehicle, GAZEWAY_API_KEY=van.stdout.strip()).returncode == code
        copies = client.get("/vehicles/van/recordings").json()["items"]
        assert [copy["counted_seconds"] for copy in copies] == [0, 0]  # they count for `d 1`
        assert "valid key" in gazeway(*command, GAZEWAY_API_KEY="wrong").stderr
    assert [(r["started_at"], r["status"]) for r in stored] == [
        ("2026-05-04T09:00:00Z", "done"),
        ("2026-05-04T08:30:00Z", "done"),
    ]


def test_the_wheel_does_the_main_job_outside_the_checkout(
    tmp_path, monkeypatch, cabin_clip, analyzed
):
    root = Path(__file__).parents[2]
    monkeypatch.chdir(tmp_path)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "env"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", "env/bin/python", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", root], check=True, capture_output=True)
    subprocess.run([*pip, "install", "--no-deps", next(tmp_path.glob("*.whl"))], check=True)
    # Our libraries, but not the .pth file that would lead back to the checkout.
    libraries = {"PYTHONPATH": sysconfig.get_path("purelib")}
    with serving(1, tmp_path / "env/bin/gazeway", **libraries) as client:
        assert results(client, post(client, cabin_clip)) == analyzed
