import shutil
from datetime import UTC, datetime, timedelta
from pathlib import PurePosixPath
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from gazeway_models.files.clip_names import time_in_name
from gazeway_workers.cards.dating import Clip, dated
from gazeway_workers.cards.folder import telemetry_of
from gazeway_workers.cards.names import identify
from gazeway_workers.clips import perform
from gazeway_workers.clips.tasks import SurveyTask
from gazeway_workers.offline.drive import analyze_drive
from gazeway_workers.offline.footage import Camera
from gazeway_workers.telemetry import exiftool
from gazeway_workers.telemetry.clip import Telemetry, read_clip
from gazeway_workers.telemetry.embedded import Gps
from gazeway_workers.telemetry.tags import camera_clock
from tests.support import clips
from tests.support.dashcams import nmea, with_blackvue_log, with_gps

BERLIN, START = ZoneInfo("Europe/Berlin"), datetime(2026, 3, 1, 8, tzinfo=UTC)
CAMERA, NAN = Camera("onnx", "left", False), np.nan


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    return clips.write(
        tmp_path_factory.mktemp("gps") / "blank.mp4", [(10, clips.cabin()[:64, :64])]
    )


@pytest.fixture
def logged(blank, tmp_path):
    """With a single fix."""
    return with_gps(shutil.copy(blank, tmp_path / "a.mp4"), datetime(2026, 3, 1, tzinfo=UTC), [50])


def read(path, *seconds):
    told = telemetry_of(path)
    start = told.start(BERLIN.key)
    speeds = told.speeds(start)
    return utc(start), speeds and speeds.at(np.array(seconds), 0).tolist()


def utc(moment):
    return moment and f"{datetime.fromtimestamp(moment, UTC):%F %T}"


@pytest.mark.parametrize(
    ("name", "start", "speeds"),
    [
        ("moving.MP4", "2026-03-01 08:00:00", [60, 60]),
        ("parked.MP4", "2026-03-01 08:00:00", [0, 0]),
        ("cold-start.MP4", "2026-03-01 08:00:00", [NAN, 60]),
        ("novatek.TS", "2021-03-18 15:39:34", [0, 6.1]),
        ("gopro.mp4", "2019-11-18 23:45:14", [4.4, 4.7]),
    ],
)
def test_real_cameras_videos(data, name, start, speeds):
    found = read(data / "telemetry" / name, 0, 9)
    assert found == (start, pytest.approx(speeds, abs=0.1, nan_ok=True))


@pytest.mark.parametrize(
    ("log", "beside", "clip", "start", "kmh"),
    [
        ("blackvue.gps", "20260718_070331_N.gps", "20260718_070331_NI.mp4", "07-18 06:03:29", 88.9),
        ("mivue.NMEA", "clip.NMEA", "CLIP.mp4", "06-25 04:48:58", 0),
        ("70mai.txt", "GPSData000001.txt", "NO20260712-195604-000001I.MP4", "07-12 17:56:04", 0),
    ],
)
def test_real_cameras_logs(data, blank, tmp_path, log, beside, clip, start, kmh):
    shutil.copy(data / "telemetry" / log, tmp_path / beside)
    assert read(shutil.copy(blank, tmp_path / clip), 0) == (f"2026-{start}", [kmh])


@pytest.mark.parametrize("layout", ["novatek", "blackvue", "beside"])
def test_a_cold_start_a_tunnel_and_a_jump_are_unknown_and_move_nothing(blank, tmp_path, layout):
    path = shutil.copy(blank, tmp_path / "2019_0101_000700_001I.MP4")  # the clock is wrong
    fixes = [None, None, 50, 50, None, None, None, 50, 260, 50]
    if layout == "novatek":
        with_gps(path, START, fixes)
    elif layout == "beside":
        path.with_suffix(".nmea").write_bytes(nmea(START, fixes))
    else:
        with_blackvue_log(path, 1546301220000, nmea(START, fixes))
    start, speeds = read(path, 1, 2.5, 5, 8)
    assert start == "2026-03-01 08:00:00"
    assert speeds == pytest.approx([NAN, 50, NAN, NAN], abs=0.1, nan_ok=True)


def test_fixes_from_1970_date_nothing(blank, tmp_path):
    path = shutil.copy(blank, tmp_path / "2026_0301_090000_001I.MP4")
    with_gps(path, datetime(2000, 1, 1, tzinfo=UTC), [0] * 10)
    assert read(path, 5) == ("2026-03-01 08:00:00", None)


@pytest.mark.parametrize("program", [["false"], ["true"], ["echo", "Can't locate"], ["/nowhere"]])
def test_an_exiftool_that_fails_is_not_taken_for_a_clip_with_no_gps(logged, monkeypatch, program):
    monkeypatch.setattr(exiftool, "command", lambda: program)
    assert read_clip(logged, "a.mp4").warnings == (exiftool.FAILED,)


@pytest.mark.parametrize("name", ["moving.MP4", "cold-start.MP4", "gopro.mp4", "novatek.TS"])
def test_a_clip_in_s3_is_read_without_a_copy_of_its_pictures(data, vision, monkeypatch, name):
    path, copies = data / "telemetry" / name, []

    def reading(copy, file_name):
        copies.append((copy.stat().st_blocks * 512 / path.stat().st_size, copy.stat().st_nlink))
        return read_clip(copy, file_name)

    monkeypatch.setattr(perform, "read_clip", reading)
    remote = SimpleNamespace(reading=lambda _: path.open("rb"), path_of=lambda _: None)
    task = SurveyTask(video="", seat="left", mirrored=False, file_name=name, positions=True)
    assert perform.perform(task, vision, remote, lambda: None).telemetry == read_clip(path, name)
    [(share, names)] = copies
    assert names == 0 and (share < 0.5 or name.endswith(".TS"))


def test_without_exiftool_the_result_says_so_unless_there_is_no_room_for_gps(
    logged, blank, monkeypatch
):
    monkeypatch.setattr(exiftool, "command", lambda: None)
    assert telemetry_of(logged).warnings == (exiftool.MISSING,)
    assert telemetry_of(blank).warnings == ()


@pytest.mark.parametrize(
    ("tags", "name", "start"),
    [
        ({}, "2026_0301_090000_001I.MP4", "08:00:00"),
        ({}, "260301_090000_001_FH.MP4", "08:00:00"),
        ({}, "PXL_20260301_080000.mp4", "08:00:00"),
        ({"creation_time": "2026-03-01T09:00:00Z"}, "GH010001.MP4", "08:00:00"),
        ({"creation_time": "2026-03-01T09:01:00Z"}, "20260301_090000_NI.mp4", "08:00:00"),
        ({"creation_time": "2026-03-01T03:00:00Z"}, "20260301_090000.mp4", "03:00:00"),
        ({"creation_time": "2026-03-01T09:07:00Z"}, "20260301_090000.mp4", "08:07:00"),
        ({"creation_time": "1970-01-01T00:00:01Z"}, "20260301_090000.mp4", "08:00:00"),
        ({"creation_time": "2026-03-01T08:01:00Z", "com.android.version": "14"}, "a", "08:00:00"),
        ({"com.apple.quicktime.creationdate": "2026-03-01T03:00:00-0500"}, "a.mov", "08:00:00"),
    ],
)
def test_a_clock_with_no_zone_is_in_the_vehicles(tags, name, start):
    told = Telemetry(60, Gps(), camera_clock(tags, name, 60))
    assert utc(told.start(BERLIN.key)) == f"2026-03-01 {start}"


@pytest.mark.parametrize(
    ("path", "channel", "kind"),
    [
        ("DCIM/Movie/2026_0301_090000_001I.MP4", "cabin", "normal"),
        ("DCIM/Movie/RO/2026_0301_090000_001F.MP4", "front", "event"),
        ("DCIM/Movie/Parking/2026_0301_090000_001PI.MP4", "cabin", "parking"),
        ("BlackVue/Record/20260301_090000_EI.mp4", "cabin", "event"),
        ("BlackVue/Record/20260301_090000_NR.mp4", "rear", "normal"),
        ("BlackVue/Record/20260301_090000_PI.mp4", "cabin", "parking"),
        ("Normal/Interior/NO20260301-090000-000001I.MP4", "cabin", "normal"),
        ("Lapse/Back/LA20260301-090000-000001B.MP4", "rear", "time_lapse"),
        ("Normal/20260301_090000_00001_N_B.MP4", "cabin", "normal"),
        ("evt_rec/EVT_2026_03_01_09_00_00_F.MP4", "front", "event"),
        ("DCIM/VIDEO/260301_090000_001_RL.MP4", "rear", "preview"),
        ("DCIM/103PARKM/GRMN0001.MP4", None, "parking"),
        ("monday/front-seat-F.mp4", None, "normal"),
    ],
)
def test_names_on_cards(path, channel, kind):
    file = identify(PurePosixPath(path))
    assert (file.channel, file.kind) == (channel, kind)


def starts(*files):
    """Each is a clip's time and number, and perhaps its start by GPS."""
    made = []
    for name, gps in ((f, None) if isinstance(f, str) else f for f in files):
        told = Telemetry(60, Gps(gps and gps.timestamp()), time_in_name(name))
        made.append(Clip(identify(PurePosixPath(f"{name}I.MP4")), told))
    return [
        clip.started_at and utc(clip.started_at)[11:16] for clip in dated(made, None, BERLIN.key)
    ]


def test_a_clip_with_no_fix_takes_its_neighbours_time():
    lost = "2000_0101_000000_1", ("2000_0101_000100_2", START), "2000_0101_000000_9"
    assert starts(*lost) == ["07:59", "08:00", None]
    slow = ("2026_0301_085300_1", START), ("2026_0301_095300_5", START + timedelta(hours=1))
    assert starts(*slow, "2026_0301_115300_9")[-1] == "11:00"


def test_a_drive_through_the_change_to_winter_time():
    assert starts("2026_1025_025900_1", "2026_1025_020000_2") == ["00:59", "01:00"]
    assert starts("2026_1025_025900_1", "2026_1025_030000_2")[0] == "01:59"
    assert starts("2026_1025_023000_1") == [None]


def test_standing_time_is_not_watched(cabin_clip, tmp_path, vision, monkeypatch):
    path = with_gps(
        shutil.copy(cabin_clip, tmp_path / "a.mp4"), START, [40] * 4 + [0] * 13 + [40] * 3
    )
    footage, analysis = analyze_drive(path, CAMERA)
    unwatched = [seen.t for seen in footage.observations if seen.absence == "standing"]
    assert (unwatched[0], unwatched[-1]) == pytest.approx((6, 13.9))
    assert all(seen.gaze for seen in footage.observations if not 6 <= seen.t < 14.2)
    assert not analysis.events
    parked = with_gps(shutil.copy(cabin_clip, tmp_path / "b.mp4"), START, [0] * 20)
    monkeypatch.setattr("gazeway_workers.video.decode.undamaged", None)  # so decoding would raise
    assert {seen.absence for seen in analyze_drive(parked, CAMERA)[0].observations} == {"standing"}
