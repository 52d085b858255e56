"""`gazeway upload` on a folder for each vehicle, and `--watch`, against a real gateway."""

import json

import pytest

from benchmarks import inbox as benchmark
from gazeway_models.errors import GazewayError
from gazeway_service.cli import upload
from gazeway_service.cli.upload import CardUpload
from gazeway_workers.cards import facts, folder, inbox
from gazeway_workers.cards.plan import CardOptions
from gazeway_workers.client import Api, AwayError, RefusedError
from tests.support import clips
from tests.support.dashcams import closure_clip
from tests.support.servers import KEY, gazeway, serving

ALARM = "CHANNEL_0{}_20220812{}5606_20220812{}5616.mp4"


def named(channel, hour=14):
    return ALARM.format(channel, hour, hour)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(workers=1, GAZEWAY_DATA_DIR=str(tmp_path_factory.mktemp("data"))) as client:
        yield client


@pytest.fixture
def root(tmp_path):
    (root := tmp_path / "inbox").mkdir()
    return root


def film(path, picture):
    path.parent.mkdir(parents=True, exist_ok=True)
    return clips.write(path, [(1, picture)], format="mp4", tags={"title": str(path)})


def stored(server, vehicle):
    found = server.get(f"/recordings?vehicle_id={vehicle}").json()["items"]
    return sorted(recording["file_name"] for recording in found)


@pytest.fixture
def watch(server, root, monkeypatch, capsys):
    """Watches until `steps` end, one of which is taken in each pause. Returns what was printed."""

    def watch(steps, key=KEY, wait=False, **fields):
        def pause(_):
            if next(steps, "end") == "end":
                raise KeyboardInterrupt

        steps = iter(steps)
        monkeypatch.setattr(inbox, "sleep", pause)
        monkeypatch.setattr(upload, "sleep", pause)
        about = root, CardOptions(stated_zone="UTC"), str(server.base_url), key
        given = {"triggered": False} | fields
        by_vehicle = "vehicle_id" not in fields
        CardUpload(*about, given, wait, dry_run=False, as_json=True, by_vehicle=by_vehicle).watch()
        lines = capsys.readouterr().out.splitlines()
        return [file for line in lines for file in json.loads(line)["files"]]

    return watch


def actions(files):
    return [(file["path"], file["action"]) for file in files]


def test_each_lorrys_alarms_get_their_verdicts(server, data, root):
    (root / "north/Fatigue").mkdir(parents=True)
    closure_clip(data, root / "north/Fatigue" / named(3))
    film(root / "north/Fatigue" / named(4), clips.cabin())
    for channel in (1, 5):
        film(root / "south/phone" / named(channel), clips.cabin() * 0)
    film(root / "stray.mp4", clips.cabin())
    command = "upload", root, "--vehicle-from", "folder", "--url", server.base_url
    done = gazeway(*command, GAZEWAY_API_KEY=KEY)
    assert (done.returncode, "stray.mp4" in done.stderr) == (0, True), done.stderr
    assert "fatigue confirmed: " in done.stdout and "phone unclear: " in done.stdout
    assert "Alarms: 1 confirmed, 0 refuted, 1 unclear." in done.stdout
    assert (stored(server, "north"), stored(server, "south")) == ([named(3)], [named(5)])
    done = gazeway(*command, "--alarm", "yawn", GAZEWAY_API_KEY=KEY)
    assert done.stdout.count("corrected (") == done.stdout.count("\n  yawn ") == 2


def test_a_watched_file_is_sent_once_it_has_stopped_growing(watch, root, tmp_path):
    content = film(tmp_path / "whole.mp4", clips.cabin(0.7)).read_bytes()
    path = root / "2026_0505_103000_01I.MP4"
    steps = (path.write_bytes(content[:size]) for size in (100, 500, 2000, 3000, len(content)))
    found = watch((step for some in (steps, range(4)) for step in some), vehicle_id="w")
    assert [file["action"] for file in found if file["action"] != "not sent"] == ["sent"]
    assert found[-1]["recording"]["vehicle_id"] == "w"


@pytest.mark.thorough
def test_a_watch_waits_for_the_drivers_channel_and_prints_the_verdict(server, watch, root):
    def steps():
        yield from range(3)
        film(root / "late/yawn" / named(4), clips.cabin(0.3))
        yield from range(3)
        [recording] = server.get("/recordings?vehicle_id=late").json()["items"]
        server.get(f"/recordings/{recording['id']}?wait=60")
        yield

    film(root / "late/yawn" / named(1), clips.cabin())
    road, cabin, judged = watch(steps(), wait=True)
    assert actions([road, cabin]) == [
        (f"late/yawn/{named(1)}", "left out"),
        (f"late/yawn/{named(4)}", "sent"),
    ]
    assert (judged["action"], judged["recording"]["alarm"]["verdict"]) == ("judged", "unclear")


def test_a_restart_reads_and_asks_nothing_unless_an_option_is_new(watch, root, monkeypatch):
    film(root / "again/a.mp4", clips.cabin(0.7))
    assert actions(watch(range(2))) == [("again/a.mp4", "sent")]
    monkeypatch.setattr(facts, "read_clip", None)  # so that reading it again would raise
    monkeypatch.setattr(Api, "import_file", None)
    with monkeypatch.context() as patch:
        patch.setattr(Api, "request", None)
        assert watch(range(2)) == []
    assert actions(watch(range(2), triggered=True)) == [("again/a.mp4", "corrected")]


def test_damaged_notes_cost_only_time(watch, root, data_dir):
    film(root / "damaged/a.mp4", clips.cabin(0.7))
    watch(range(2))
    next(data_dir.glob("inbox-*.db")).write_bytes(b"rubbish" * 1000)
    assert actions(watch(range(2))) == [("damaged/a.mp4", "already there")]


@pytest.mark.parametrize(
    "fault", [OSError("I/O error"), RefusedError("Not that byte.", 409), AwayError("No answer.")]
)
def test_a_clip_that_meets_a_passing_fault_is_sent_later(server, watch, root, monkeypatch, fault):
    def import_file(*given):
        if faults:
            raise faults.pop()
        return real(*given)

    faults, real, vehicle = [fault, fault], Api.import_file, type(fault).__name__
    monkeypatch.setattr(Api, "import_file", import_file)
    monkeypatch.setattr(inbox, "LULL_SECONDS", 0)
    monkeypatch.setattr(folder, "LULL_SECONDS", 0)
    film(root / vehicle / "a.mp4", clips.cabin(0.7))
    found = [file["action"] for file in watch(range(12))]
    assert (found[-1], stored(server, vehicle)) == ("sent", ["a.mp4"]) and len(found) <= 2


def test_a_vehicle_out_of_reach_fails_alone_and_a_wrong_key_ends_it(server, watch, root):
    for vehicle in ("a-rival", "own", "x" * 129):
        film(root / vehicle / "a.mp4", clips.cabin(0.7))
    server.put("/vehicles/own", json={}).raise_for_status()
    key = server.post("/keys", json={"name": "k", "scopes": ["publish"], "vehicle_id": "own"})
    found = watch(range(2), key=key.json()["key"])
    assert [file["action"] for file in found] == ["not sent", "sent", "not sent"]
    with pytest.raises(GazewayError, match="valid key"):
        watch(range(2), key="wrong")


def test_a_killed_inbox_loses_and_doubles_nothing(root):
    wanted = benchmark.lay_out(root, vehicles=20, others=2)
    with serving(workers=0) as client:
        peak = benchmark.send_with_kills(root, client, len(wanted), kills=2)
        assert (benchmark.arrived(client), peak < 300) == (dict.fromkeys(wanted, 1), True)
