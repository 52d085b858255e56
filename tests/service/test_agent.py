"""The agent against a real gateway: as a process, and with scripts in place of its vision."""

import json
import lzma
import shutil
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import av
import numpy as np
import pytest

from gazeway_models.errors import GazewayError
from gazeway_models.files import fixes
from gazeway_models.vision.seating import Seating
from gazeway_workers.agent import clip, files, monitoring
from gazeway_workers.agent.alerts import Alerts
from gazeway_workers.agent.cab import Cab
from gazeway_workers.agent.clock import BootClock, uptime
from gazeway_workers.agent.gps import Fix
from gazeway_workers.agent.server import Server
from gazeway_workers.agent.spool import Spool
from gazeway_workers.agent.uplink import Overrides, Uplink
from gazeway_workers.cards import facts
from gazeway_workers.client import Api
from gazeway_workers.clips import standing
from gazeway_workers.video.frame import Frame
from tests.support import clips
from tests.support.agents import agent, frame_times, gaps, key_for
from tests.support.released import bearer
from tests.support.rtsp import rtsp_camera
from tests.support.servers import KEY, eventually, free_port, gazeway, serving
from tests.support.timelines import FACE, during, length, observe, ordinary

PICTURE = av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8), "bgr24").reformat(
    format="yuv420p"
)
LAPSE = [*ordinary(25), (3, "road"), (5, "lap"), (17, "road")]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(1, GAZEWAY_DATA_DIR=(folder := str(tmp_path_factory.mktemp("server")))) as client:
        client.folder = folder
        yield client


@pytest.fixture
def linked(server, tmp_path, vision):
    """Makes the links of one vehicle's agent, which share a spool."""
    with ExitStack() as stack:

        def link(vehicle, boot="boot", key=KEY, **given):
            stack.close()  # as at the end of the last run
            spool = stack.enter_context(closing(Spool(tmp_path / "spool", 10**7)))
            about, said = {"version": "test", "source": "camera"}, []
            to, names = Server(Api(str(server.base_url), key), vehicle), {"onnx": vision.estimator}
            made = Uplink(
                to, spool, BootClock(spool, boot), Overrides(**given), names, about, said.append
            )
            made.said, made.ends = said, True
            return made

        yield link


@pytest.fixture
def drive(monkeypatch, tmp_path):
    """Plays a script that has just ended to a link's agent."""
    monkeypatch.setattr("gazeway_workers.agent.cab.PLAYERS", ())

    def play(link, script, kmh=50):
        began, seen = uptime() - length(script), observe(script)
        each = iter(seen)
        tracker = SimpleNamespace(
            seating=Seating(FACE), observe=lambda t, _: replace(next(each), t=t)
        )
        monkeypatch.setattr(monitoring, "Tracker", lambda *_: tracker)
        watching = monitoring.Monitoring(
            link, list, Cab(tmp_path, link.say), lambda: Fix(kmh, 90, None)
        )
        for observation in seen:
            watching.see(Frame(began + observation.t, PICTURE))
        watching.finish()
        return [line.split()[3] for line in link.said if "ALERT 1" in line]

    return play


def sent(server, link, vehicle):
    with link.running():
        link.show(monitoring.Shown("ok"))
        eventually(lambda: not link.spool.seconds("sealed"))
    return recordings(server, vehicle)


def recordings(server, vehicle):
    return server.get(f"/vehicles/{vehicle}/recordings").json().get("items", [])


def events(server, recording):
    return server.get(f"/recordings/{recording['id']}/events").json()["items"]


def test_alerts_need_no_network_and_the_drive_is_dated_later(server, linked, drive):
    ended = time.time()
    link = linked("tunnel")
    assert drive(link, LAPSE) == ["long_glance"]
    [recording] = sent(server, link, "tunnel")
    start = datetime.fromisoformat(recording["started_at"]).timestamp()
    assert start + recording["duration"] == pytest.approx(ended, abs=2)
    [event] = events(server, recording)
    assert (event["type"], round(event["start"]), event["speed_kmh"]) == ("long_glance", 28, 50)
    assert server.get(event["evidence"]["still"]).content.startswith(b"\xff\xd8")
    frames = server.get(event["strip"]).json()["frames"]
    assert (len(frames), round(frames[0]["t"])) == (6, -1)
    assert drive(linked("tunnel"), LAPSE, kmh=0) == []


def test_an_event_is_sent_early_and_a_covered_lens_is_reported(server, linked, drive):
    with (link := linked("covered")).running():
        link.show(monitoring.Shown("ok"))
        assert link.reachable.wait(30)
        drive(link, [*LAPSE, (15, "camera_blocked")])
        eventually(
            lambda: server.get("/vehicles/covered/agent").json()["status"] == "camera_blocked"
        )
        eventually(lambda: not link.spool.seconds("sealed"))
    last, *_, first = found = recordings(server, "covered")
    assert 33 < first["duration"] < 40 and last["id"] != first["id"]
    assert sum(each["counted_seconds"] for each in found) == pytest.approx(65, abs=0.01)


def test_the_fleets_policy_holds_offline_after_a_restart(server, linked, drive):
    server.put("/policy", json={"long_glance_seconds": 8})
    sent(server, linked("lenient"), "lenient")
    server.put("/policy", json={})
    assert drive(linked("lenient", boot="next"), LAPSE) == []


@pytest.mark.parametrize(("second", "drowsy"), [("ann", True), ("ben", False)])
def test_one_drivers_yawns_do_not_count_against_the_next(server, linked, second, drowsy):
    van, run = f"shared-with-{second}", observe([(90, "road")], speed=50)
    for start in (10, 30, 70):
        run = during(run, start, start + 4, mouth_openness=0.8)
    shift = {"vehicle_id": van, "driver_id": f"{van}-ann", "from": "2026-01-01T00:00:00Z"}
    shift = server.post("/assignments", json=shift).json()
    with (link := linked(van)).running():
        assert link.tried.wait(30)
        alerts, tag = Alerts(link, link.origin().camera, 0), link.setup.tag
        for seen in run[:500]:
            alerts.see(seen)
        change = {"driver_id": f"{van}-{second}"}
        server.patch(f"/assignments/{shift['id']}", json=change).raise_for_status()
        server.put(f"/vehicles/{van}", json={"time_zone": "Europe/Berlin"}).raise_for_status()
        link.show(monitoring.Shown("ok"))
        eventually(lambda: link.setup.tag != tag)
        for seen in run[500:]:
            alerts.see(seen)
    assert [event.type for event in alerts.session.events()] == ["drowsiness"] * drowsy


def test_time_watched_on_a_wrong_guess_of_the_seat_accuses_nobody(server, linked, drive):
    server.put("/vehicles/british", json={"seat": "right"})
    drive(link := linked("british"), [(5, "road")])
    assert sent(server, link, "british") == []
    health = server.get("/vehicles/british/agent").json()["health"]
    assert health["lost_seconds"] == 5 and "wrong seat" in health["problem"]


def durations(server, link, vehicle, key=KEY):
    sent(server, link, vehicle)
    found = server.get("/recordings", params={"vehicle_id": vehicle}, headers=bearer(key))
    return [each["duration"] for each in found.json()["items"]]


@pytest.fixture(scope="module")
def rival(server):
    """The key of another fleet."""
    made = gazeway("keys", "create", "boss", "--fleet", "rival", GAZEWAY_DATA_DIR=server.folder)
    return made.stdout.strip()


def test_a_revoked_key_loses_nothing(server, linked, drive):
    old = server.post("/keys", json={"name": "old", "scopes": ["publish"]}).json()
    sent(server, linked("revoked", key=old["key"]), "revoked")
    server.delete(f"/keys/{old['id']}").raise_for_status()
    drive(link := linked("revoked", key=old["key"]), [(5, "road")])
    with link.running():
        eventually(lambda: link.refusal)
    assert durations(server, linked("revoked"), "revoked") == [5]


@pytest.mark.parametrize("heard", [True, False])
def test_a_batch_goes_only_to_the_fleet_that_it_was_recorded_for(
    server, linked, drive, rival, heard
):
    van = f"sold-{heard}"
    if heard:
        sent(server, linked(van), van)
    drive(linked(van), [(5, "road")])
    drive(linked(van, key=rival), [(7, "road")])  # with the first fleet's setup still stored
    assert durations(server, linked(van, key=rival, claim_spool=heard), van, rival) == [7]
    health = server.get(f"/vehicles/{van}/agent", headers=bearer(rival)).json()["health"]
    assert "is held" in health["problem"]
    assert durations(server, linked(van), van) == [5]


def test_what_was_recorded_under_a_mistyped_key_can_be_claimed(server, linked, drive):
    drive(linked("mistyped", key="gw_wrong"), [(5, "road")])
    assert durations(server, linked("mistyped"), "mistyped") == []
    assert durations(server, linked("mistyped", claim_spool=True), "mistyped") == [5]


@pytest.mark.parametrize("fleet", ["never heard", "ours", "another"])
def test_a_spool_of_the_last_release_is_sent_whole(server, linked, tmp_path, fleet):
    """It holds a file's batch, and a camera's that was still open. See its make_spool.py."""
    (folder := tmp_path / "spool").mkdir()
    packed = Path(__file__).parents[1] / "fixtures/0.2.0/spool.db.xz"
    (folder / "spool.db").write_bytes(lzma.decompress(packed.read_bytes()))
    with closing(Spool(folder, 10**7)) as spool:
        if fleet != "never heard":
            setup = server.get("/vehicles/old/agent/setup?estimator=geometry").json()
            fleet_id = setup["fleet_id"] if fleet == "ours" else fleet
            spool.set_note("setup", "", json.dumps(setup | {"fleet_id": fleet_id}))
    (link := linked(van := f"upgraded-{fleet[0]}", time_zone="Europe/Berlin")).spool.seal()
    found = sent(server, link, van)
    if fleet == "another":
        assert (found, link.spool.seconds("held") > 20) == ([], True)
        return
    camera, file = sorted(found, key=lambda each: each["file_name"] or "")
    assert (file["started_at"], file["duration"]) == ("2026-03-01T08:00:00Z", 20)
    assert camera["dated"] and camera["duration"] > 2
    [event] = events(server, file)
    assert (event["type"], list(event["evidence"])) == ("camera_blocked", ["still"])
    for each in found:  # or the next case would repeat them
        server.delete(f"/recordings/{each['id']}").raise_for_status()


def test_a_file_gives_an_uploads_results_though_it_is_stopped_and_repeated(
    server, linked, vision, cabin_clip, monkeypatch
):
    watched, watch, stop = [], standing.watch, Event()

    def counted(*arguments):
        watched.append(arguments[2].start)
        if len(watched) == 2:
            stop.set()
        return watch(*arguments)

    def run():
        with (link := linked("file")).running():
            link.tried.wait(30)
            files.Files(link, lambda: vision, cabin_clip, stop).send_all()

    monkeypatch.setattr(standing, "watch", counted)
    with pytest.raises(GazewayError, match="run this again"):
        run()
    stop.clear()
    run()
    assert watched.count(0) == 1
    run()
    [ours] = recordings(server, "file")
    video = {"video": cabin_clip.read_bytes()}
    theirs = server.post("/vehicles/upload/recordings?wait=60", files=video).json()
    names = "type", "start", "end", "severity"

    def results(recording):
        frames = server.get(f"/recordings/{recording['id']}/frames").json()["items"]
        found = [[*map(e.get, names), list(e["evidence"])] for e in events(server, recording)]
        return found, frames, recording["sha256"], recording["estimator"], recording["dated"]

    assert results(ours) == results(theirs)


def test_a_long_file_goes_as_batches_that_adjoin(server, linked, vision, cabin_clip, monkeypatch):
    monkeypatch.setattr(clip, "MAX_SECONDS", 13)
    (link := linked("long")).given = Overrides(started_at=1.78e9)
    with link.running():
        files.Files(link, lambda: vision, cabin_clip, Event()).send_all()
    assert [each["duration"] for each in recordings(server, "long")] == [10, 10]
    assert frame_times(server, "long") == [1.78e9 + n / 10 for n in range(200)]


def test_a_recorders_cabin_clips_are_taken_once_whatever_the_clock_says(
    server, linked, vision, tmp_path, monkeypatch
):
    (card := tmp_path / "card/DCIM/Movie").mkdir(parents=True)
    first = clips.write(card / "2026_0301_090000_001I.MP4", [(1, clips.cabin(0.7))], format="mp4")
    shutil.copy(first, card / "2026_0301_090000_002F.MP4")
    (card / "2026_0301_085900_000I.MP4").write_bytes(b"cut off")
    monkeypatch.setattr(files, "SCAN_SECONDS", 0.05)
    monkeypatch.setattr(fixes, "time", SimpleNamespace(time=lambda: 86400.0))
    link, scans, listing = linked("card"), [], files.Folder.scan
    link.given, stop = Overrides(time_zone="Europe/Berlin"), Event()

    def scanning(folder, **how):
        scans.append(folder)
        if len(scans) == 3:
            clips.write(card / "2026_0301_090001_003I.MP4", [(2, clips.cabin(0.7))], format="mp4")
        elif len(scans) == 6:
            stop.set()
        return listing(folder, **how)

    monkeypatch.setattr(files.Folder, "scan", scanning)
    files.Files(link, lambda: vision, tmp_path / "card", stop).follow()
    found = [(each["started_at"], each["duration"]) for each in sent(server, link, "card")]
    assert found == [("2026-03-01T08:00:01Z", 2), ("2026-03-01T08:00:00Z", 1)]
    assert len(link.said) == 2
    assert "000I" in server.get("/vehicles/card/agent").json()["health"]["problem"]


def test_a_followed_card_is_read_once_corrected_by_a_new_zone_and_kept_from_another_fleet(
    server, linked, vision, rival, tmp_path, monkeypatch
):
    (card := tmp_path / "card/yawn").mkdir(parents=True)
    clips.write(card / "2026_0302_090000_001I.MP4", [(3, clips.cabin(0.7))], format="mp4")
    monkeypatch.setattr(files, "SCAN_SECONDS", 0.05)

    def follow(**given):
        stop = Event()
        with (link := linked("followed", **given)).running():
            work = files.Files(link, lambda: vision, card.parent, stop)
            correct = work._correct

            def correcting(drives):
                if drives and not correct(drives) and link.is_up_to_date():
                    stop.set()

            work._correct = correcting
            work.follow()
        return [
            (each["started_at"][11:16], each["seat"]) for each in recordings(server, "followed")
        ]

    assert follow(time_zone="Europe/London") == [("09:00", "left")]
    assert recordings(server, "followed")[0]["alarm"]["type"] == "yawn"
    monkeypatch.setattr(facts, "read_clip", None)  # so that reading it again would raise
    assert follow(time_zone="Europe/Berlin") == [("08:00", "left")]
    assert follow(time_zone="Europe/Berlin", seat="right") == [("08:00", "right")]
    follow(key=rival)
    assert (
        server.get("/recordings?vehicle_id=followed", headers=bearer(rival)).json()["items"] == []
    )


@pytest.mark.thorough
def test_two_kills_with_the_server_away_double_nothing(server, tmp_path):
    pictures = [(0.1, picture) for _, picture in clips.swaying(clips.cabin(0.7), 1)]
    key, away, killed = key_for(server, "van"), f"http://127.0.0.1:{free_port()}", []
    log = tmp_path / "data/agent/van/spool.db-wal"

    def next_write():
        before = log.stat().st_mtime_ns
        eventually(lambda: log.stat().st_mtime_ns > before)

    with rtsp_camera(clips.write(tmp_path / "loop.mp4", pictures)) as address:
        for _ in range(2):
            with agent(address, away, "van", key) as process:
                assert "Watching" in process.stdout.readline()
                next_write()
                time.sleep(0.5)
                process.kill()
                killed.append(time.time())
        with agent(address, server.base_url, "van", key) as process:
            eventually(lambda: server.get("/vehicles/van/agent").json().get("now"))
        assert process.returncode == 0
    times = eventually(lambda: frame_times(server, "van"))
    assert len(set(times)) == len(times) >= 25
    lost = [
        at - before for before, after in gaps(times, 0.5) for at in killed if before < at < after
    ]
    assert len(lost) == 2 and max(lost) <= 5
    assert server.get("/vehicles/van/agent").json()["status"] == "stopped"
