"""The card planner: on listings alone, on folders, and on the pieces that a browser sends."""

import io
import shutil
from datetime import UTC, datetime
from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeway_models.errors import InputError
from gazeway_models.files.clip_names import time_in_name
from gazeway_workers.cards import facts, pieces
from gazeway_workers.cards.facts import Facts, Question
from gazeway_workers.cards.folder import Folder, telemetry_of
from gazeway_workers.cards.plan import CardOptions, plan
from gazeway_workers.telemetry.clip import Telemetry, read_clip
from gazeway_workers.telemetry.embedded import Gps
from gazeway_workers.video import outline
from tests.support import clips
from tests.support.dashcams import nmea, with_gps

START = datetime(2026, 3, 1, 8, tzinfo=UTC)
ROAD = clips.cabin()[:64, :64]


def cabin_files(names, faces, **options):
    """`faces` has the size of the face in each file whose name holds that text."""
    looked = set()

    def ask(question):
        if question.about == "face":
            looked.add(question.path)
            return Facts(face=sum(size for text, size in faces.items() if text in question.path))
        clock = time_in_name(PurePosixPath(question.path).name)
        return Facts(telemetry=Telemetry(60, Gps(), clock, named=clock))

    planned = plan(names, ask, CardOptions(**options))
    return [each.path for each in planned if each.fate == "to send"], len(looked)


VANTRUE = ["2018_0301_090000_001A.MP4", "2018_0301_090001_002B.MP4"]
BLACKVUE = [f"20260301_090000_N{letter}.mp4" for letter in "FORI"]
RECORDER = [f"CHANNEL_0{n}_20220812145606_20220812145616.mp4" for n in (1, 3, 4)]


@pytest.mark.parametrize(
    ("names", "faces", "cabin", "looks"),
    [
        (VANTRUE, {"B.": 0.2, "A.": 0.03}, [1], 2),
        (VANTRUE, {"A.": 0.2}, [0], 2),
        (VANTRUE, {}, [], 2),
        (VANTRUE[:1], {}, [], 1),
        (BLACKVUE[:3], {"NO": 0.2}, [1], 1),
        (BLACKVUE[:3], {}, [], 1),
        (BLACKVUE, {"NO": 0.2}, [3], 0),
        (RECORDER, {"_03_": 0.1, "_04_": 0.2}, [2], 3),
        ([RECORDER[1], RECORDER[2].replace("0812", "0813")], {}, [0, 1], 0),  # two lorries' alarms
        (
            ["Back/NO20260301-090000-000001B.MP4", "Interior/NO20260301-090000-000001C.MP4"],
            {},
            [1],
            0,
        ),
    ],
)
def test_where_names_leave_the_cabin_open_the_picture_settles_it(names, faces, cabin, looks):
    assert cabin_files(names, faces) == ([names[index] for index in cabin], looks)


def test_few_pictures_are_looked_at_and_none_if_the_sender_names_the_channel():
    names = [name.replace("0900", f"09{n:02}") for n in range(50) for name in VANTRUE]
    assert cabin_files(names, {"B.": 0.2}) == (names[1::2], 4)
    assert cabin_files(names, {}) == ([], 10)
    assert cabin_files(names, {}, channel="rear") == (names[1::2], 0)


def test_an_older_vantrues_cabin_is_found_and_gets_the_roads_gps(tmp_path, vision):
    with_gps(clips.write(tmp_path / VANTRUE[0], [(3, ROAD)], format="mp4"), START, [40] * 3)
    clips.write(tmp_path / VANTRUE[1], [(3, clips.cabin(0.3))], format="mp4")
    (folder := Folder(tmp_path, lambda: vision)).scan()
    road, cabin = folder.plan(CardOptions())
    assert (road.fate, cabin.fate) == ("used for speed", "to send")
    assert (cabin.clip.started_at, cabin.clip.speeds.kmh[1]) == (START.timestamp() + 1, 40)
    assert telemetry_of(tmp_path / VANTRUE[1]) == cabin.clip.told


def test_a_folder_reads_a_file_once_and_a_clip_waits_for_its_gps(tmp_path, monkeypatch):
    read, folder = [], Folder(tmp_path)
    monkeypatch.setattr(facts, "read_clip", lambda *a: read.append(a[1][-5]) or read_clip(*a))
    cabin = clips.write(tmp_path / "2026_0301_090000_001I.MP4", [(3, ROAD)], format="mp4")
    road = shutil.copy(cabin, tmp_path / "2026_0301_090000_001F.MP4")

    def fates():
        changed = folder.scan(patiently=True)
        return changed, *(each.fate for each in folder.plan(CardOptions()))

    assert fates() == (False, "left out", "waiting")
    with_gps(road, START, [40] * 3)
    assert fates() == (True, "left out", "waiting")
    assert fates() == (True, "used for speed", "to send")
    assert (fates(), read) == ((False, "used for speed", "to send"), ["I", "F"])


def by_pieces(path, question, vision=None):
    """As a browser does. Returns the facts, and the share of the file in its last request."""
    content, task = path.read_bytes(), pieces.ReadTask(pieces="", max_bytes=2**30, positions=True)
    wanted = pieces.first_pieces([question], len(content))
    for _ in range(4):
        body = b"".join(content[start:end] for start, end in wanted.ranges)
        blob = io.BytesIO(wanted.model_dump_json().encode() + b"\n" + body)
        reading = pieces.read_pieces(task, blob, vision, lambda: None)
        if not (wanted := reading.wanted):
            return pieces.ANSWERS.validate_json(reading.facts)[0][1], len(body) / len(content)
    raise AssertionError("It wants ever more.")


@pytest.mark.parametrize("name", ["moving.MP4", "cold-start.MP4", "gopro.mp4", "novatek.TS"])
def test_pieces_of_a_real_cameras_file_say_what_all_of_it_does(data, monkeypatch, name):
    monkeypatch.setattr(pieces, "TAIL", 100)
    monkeypatch.setattr(outline, "HEAD", 100)
    found, share = by_pieces(path := data / "telemetry" / name, Question("telemetry", name))
    assert found.telemetry == read_clip(path, name)
    assert share == 1 if name.endswith(".TS") else share < 0.5


def test_pieces_serve_for_a_log_a_face_and_a_file_that_is_no_video(tmp_path, vision):
    (log := tmp_path / "a.nmea").write_bytes(nmea(START, [40] * 3))
    assert by_pieces(log, Question("log", "a.nmea", "a.mp4"))[0].log.kmh == [40] * 3
    assert "not a video" in by_pieces(log, Question("telemetry", "a.mp4"))[0].error
    clip = clips.write(tmp_path / "a.mp4", [(1, clips.cabin(0.7))])
    assert by_pieces(clip, Question("face", "a.mp4"), vision)[0].face > 0.1


@pytest.mark.parametrize(
    ("line", "why"),
    [
        (b"rubbish", "first line"),
        (b'{"questions": [Q], "size": 2000, "ranges": []}', "1,000 bytes at most"),
        (b'{"questions": [Q], "size": 9, "ranges": [[0, 10]]}', "within the file"),
        (b'{"questions": [Q], "size": 9, "ranges": [[0, 9]]}', "shorter"),
        (b'{"questions": [Q, Q], "size": 9, "ranges": []}', "one question"),
    ],
)
def test_bad_pieces_are_refused(line, why):
    blob = io.BytesIO(line.replace(b"Q", b'{"about": "face", "path": "a"}') + b"\n...")
    with pytest.raises(InputError, match=why):
        pieces.read_pieces(
            pieces.ReadTask(pieces="", max_bytes=1000, positions=False), blob, None, list
        )


@given(st.lists(st.tuples(st.integers(0, 40), st.sampled_from([b"ftyp", b"mdat", b"moov"]))))
def test_whatever_a_files_boxes_say_what_is_wanted_lies_in_it_and_comes_to_an_end(boxes):
    file = io.BytesIO(content := b"".join((n.to_bytes(4) + kind).ljust(16) for n, kind in boxes))
    held = []
    for _ in range(3):
        wanted = outline.around_pictures(file, held)
        assert all(0 <= start <= end <= len(content) for start, end in wanted)
        held = outline.joined([*held, *wanted])
    assert outline.holds(held, outline.around_pictures(file, held))
