"""Reading the time and the speed in the picture, with the real networks."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from gazeway_models import chunks
from gazeway_models.observation import Observation
from gazeway_models.vision.seating import Seating
from gazeway_workers.clips import steps
from gazeway_workers.clips.runner import THE_FILE, ClipRun, OpenFile
from gazeway_workers.clips.tasks import SurveyTask
from gazeway_workers.telemetry.overlay import SEARCH_AGAIN, Wanted, read_overlay
from tests.support import clips, overlays
from tests.support.overlays import START, Text

CLOCK, SPEED = Text("%Y-%m-%d %H:%M:%S"), Text("{kmh}KM/H", "rt")


@pytest.fixture
def read(vision, tmp_path):
    """Gives the starts that a clip may have, its speed in each second, and its survey."""

    def read(texts, last=None, **how):
        path = how.get("path") or overlays.write(tmp_path / "a.mp4", texts, fps=2, **how)
        wanted = Wanted(True, True, last and last.overlay.layout)
        with path.open("rb") as file:
            asked = SurveyTask(video=THE_FILE, seat="left", mirrored=False, overlay=wanted)
            run = ClipRun.begin(OpenFile(file, vision), asked)
            run.survey = replace(run.survey, seating=Seating(None, absence="no_face"))
            list(run.watch())
        starts = [datetime.fromtimestamp(c.reading, UTC) for c in run.survey.overlay.clocks]
        speeds = [seen.overlay_kmh for seen in run.timeline if seen.t % 1 == 0]
        return [start.replace(tzinfo=None) for start in starts], speeds, run.survey

    return read


@pytest.mark.parametrize(
    ("texts", "kmh"),
    [
        ([Text("%m/%d/%Y %-I:%M:%S %p", "rb", "DejaVuSerif"), Text("{mph} MPH", "lb")], 64.4),
        ([Text("AB 1234 N13.7563 E100.5018 {kmh:03}km/h %H:%M:%S %d.%m.%Y", "mb", "cmtt10")], 64),
        ([Text("%d %b %Y", colour=(0, 255, 255)), Text("%H:%M:%S", row=1), SPEED], 64),
    ],
)
def test_other_corners_fonts_and_forms(read, texts, kmh):
    starts, speeds, survey = read(texts)
    assert (starts, speeds) == ([START], [kmh] * 4)
    assert not any(secret in repr(survey) for secret in ("1234", "7563", "5018"))


@pytest.mark.parametrize("rate", [0, 3, -1])
def test_a_clock_that_does_not_run_with_the_video_is_unknown(read, rate):
    assert read([CLOCK], rate=rate)[0] == []


def test_more_frames_are_read_until_the_clock_is_seen_to_tick(vision):
    seconds = {0: 9, 1.1: 9, 2.1: 11}  # recorders redraw it late
    first, *more = (
        (t, overlays.stamped(clips.cabin(), [CLOCK], START.replace(second=second), 0))
        for t, second in seconds.items()
    )
    [clock] = read_overlay(vision.text, Wanted(clock=True), [first], more).clocks
    assert clock.reading == START.replace(tzinfo=UTC).timestamp()


def test_two_speeds_are_unknown(read):
    assert read([SPEED, Text("80 km/h", "lb")])[1] == [None] * 4


def test_the_speed_is_followed_as_it_grows_and_an_impossible_one_is_dropped(read):
    truth = [0, 0, 0, 9, 25, 40, 60, 80, 100, 101, 102, 103, 104, 105, 106, 107, 108]
    speeds = read([SPEED], seconds=17, kmh=lambda t: 230 if t == 12 else truth[t])[1]
    assert speeds == pytest.approx(truth, abs=3)
    assert read([SPEED], seconds=3, kmh=[50, 50, 180].__getitem__)[1] == [50, 50, 50]


def test_an_earlier_date_settles_the_order_of_day_and_month(read):
    texts, may = [Text("%d/%m/%Y %H:%M:%S")], START.replace(month=5, day=3)
    assert read(texts, start=may)[0] == [may, START.replace(day=5)]
    assert read(texts, last=read(texts)[2], start=may)[0] == [may]


def test_text_is_sought_once_for_a_camera_and_again_if_it_moves(vision, monkeypatch):
    searches, search = [], vision.text.lines_in
    monkeypatch.setattr(vision.text, "lines_in", lambda p: searches.append(1) or search(p))

    def after(layout, texts, count):
        moments = {t: START.replace(second=t) for t in (0, 2)}
        shots = [(t, overlays.stamped(clips.cabin(), texts, at, 64)) for t, at in moments.items()]
        searches.clear()
        for _ in range(count):
            found = read_overlay(vision.text, Wanted(True, True, layout), shots, ())
            layout = found.layout
        return layout, len(searches), len(found.clocks)

    layout, *counts = after(None, [], SEARCH_AGAIN - 1)
    assert counts == [2, 0]
    layout, *counts = after(layout, [CLOCK, SPEED], 3)
    assert counts == [1, 1]
    assert after(layout, [replace(CLOCK, corner="lb"), SPEED], 2)[1:] == (1, 1)


def test_a_second_look_keeps_the_speed():
    first = chunks.encode([Observation(t, overlay_kmh=40) for t in (0, 1)])
    both = chunks.decode(steps.spliced(first, chunks.encode([Observation(0.5)])))
    assert [seen.overlay_kmh for seen in both] == [40] * 3


@pytest.mark.parametrize(
    ("clip", "start", "kmh"),
    [
        ("fleet/t2-04.mp4", "2022-08-20 15:30:28", 53),  # a sign beside it shifts the speed
        ("fleet/t5-01.mp4", "2022-06-25 08:36:09", 45),
        ("dashcam/a08.mp4", "2023-04-01 14:36:53", None),
    ],
)
def test_real_cameras(read, data, clip, start, kmh):
    starts, speeds, _ = read([], path=data / clip)
    assert (starts, speeds[0]) == ([datetime.fromisoformat(start)], kmh)
