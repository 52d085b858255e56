from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazeway_models.errors import InputError
from gazeway_models.files.labels import Label, read_labels
from gazeway_models.files.speeds import read_speeds
from gazeway_models.files.tables import read_posted_table, read_table
from gazeway_models.observation import Angles, Observation
from gazeway_models.signals.columns import to_observations
from gazeway_models.zones.sets import FULL

LABELS = [Label("road", 0, 3), Label("left_mirror", 62, 65.5)]
MORNING = 1777883400  # 2026-05-04T08:30:00Z


@pytest.mark.parametrize(
    "text",
    [
        "zone,start,end\nroad,0,3\nleft_mirror,62,65.5",
        "\ufeffZone;Start (s);END\r\n;s;s\r\nROAD.;0;3\r\n;;\r\nLeft Mirror;62;65,5\r\n",
        "Van 7, Monday\n\nzone\tstart\tend\tx\nleft-mirror\t1:02\t1:05.5\tok\nRoad\t0:00\t0:03\t",
        'sep=,\nend, from, zone\n3 s, 0s, road\n"0:01:05,5", 00:01:02, left_mirror\r',
    ],
)
def test_labels_as_people_type_them(text):
    assert read_labels(text.encode(), FULL) == LABELS


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("road,0,3\nleft_miror,4,6", "Line 3.*did you mean `left_mirror`"),
        ("road,0,3,5", "Line 2.*decimal commas"),
        ("road,3,1", "must come after"),
        ("road,0,3\nlap,2,5", "starts before `road` has ended"),
        ("road,0,soon", "'soon', which is not a number"),
        ("road,0,1:75", "not a number"),
        ("road,0,", "`end` is empty"),
        ("", "no rows"),
    ],
)
def test_bad_labels_name_their_line_and_cause(rows, cause):
    with pytest.raises(InputError, match=cause):
        read_labels(f"zone,start,end\n{rows}".encode(), FULL)


def test_a_table_is_sorted_and_counted_from_its_first_row():
    table = read_table(
        b"T;Gaze Yaw;Gaze Pitch;x\n100,2;;;a\n100,0;1,5;-2;b\n100,1;-400;0;c\n100,3;3;4;d"
    )
    assert [(o.t, o.gaze) for o in table.observations] == [
        (0, (1.5, -2)),
        (0.1, None),
        (0.2, None),
        (0.3, (3, 4)),
    ]
    assert table.duration == 0.4


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"t,gaze_yaw\n0,1", "column `gaze_pitch`"),
        (b"t,gaze_yaw,gaze_pitch\n0,1,1\n100,1,1\n200,1,1", "must be in seconds"),
        (b"t,gaze_yaw,gaze_pitch\n0,1,1\n0,9,9", "stands twice"),
        (b"t,gaze_yaw,gaze_pitch,eye_openness\n0,1,1,85", "runs from 0"),
        (b"t,gaze_yaw,gaze_pitch,speed_kmh\n0,1,1,999", "Line 2.*from 0 to 400 km/h"),
        (b"t,gaze_yaw,gaze_pitch,phone\n0,1,1,inf", "not a number"),
        (b"t,gaze_yaw,gaze_pitch\n,1,1", "`t` is empty"),
    ],
)
def test_a_bad_table_names_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(content)


@given(
    st.sampled_from(["t,gaze_yaw,gaze_pitch", "zone;start;end", "t,speed_kmh", "<gpx>", ""]),
    st.text('0123456789,;.:-\n" eroadnf\x00'),
)
def test_no_text_crashes_a_reader(header, body):
    for read in (read_table, read_speeds, lambda content: read_labels(content, FULL)):
        with suppress(InputError):
            assert read(f"{header}\n{body}".encode())


@given(
    st.lists(st.integers(0, 70_000), min_size=2, max_size=2, unique=True), st.sampled_from(";\t")
)
def test_a_time_reads_the_same_in_any_spelling(tenths, separator):
    start, end = sorted(tenths)
    cells = "road", f"{start // 10},{start % 10}", f"{end // 600}:{end % 600 / 10:04.1f}"
    text = separator.join(("zone", "start", "end")) + "\n" + separator.join(cells)
    [label] = read_labels(text.encode(), FULL)
    assert (label.start, label.end) == pytest.approx((start / 10, end / 10))


@pytest.mark.parametrize(
    "text",
    [
        "t,speed_kmh\n0,0\n10,100",
        "Time;Speed (km/h)\n0:00;0\n0:10;100,0",
        "time,speed_mph\n2026-05-04T10:30:00+02:00,0\n2026-05-04 08:30:10Z,62.14",
        f"timestamp,kmh\n{MORNING}000,0\n{MORNING + 10}000,100",
    ],
)
def test_speeds_are_interpolated_and_unknown_beyond_their_ends(text):
    speeds = read_speeds(text.encode()).at(np.array([0, 5, 10.5, 20]), MORNING)
    assert speeds == pytest.approx([0, 50, 100, np.nan], nan_ok=True)


def test_a_tunnel_in_the_speeds_is_unknown_and_not_standing():
    assert np.isnan(read_speeds(b"t,speed_kmh\n0,0\n60,0").at(np.array([30]), 0)).all()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"t,speed\n0,50", "Name the unit"),
        (b"t,speed_kmh\n2026-05-04 08:30:00,50", "offset from UTC"),
        (b"t,speed_kmh\n04/05/2026 08:30,50", "order of day and month"),
        (b"t,speed_kmh\n0,-5", "between 0 and"),
        (b"<gpx><trk>", "as GPX"),
    ],
)
def test_ambiguous_speeds_are_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        read_speeds(content)


@pytest.mark.parametrize(
    ("extra", "kmh"), [("", 40), ("<extensions><speed>20</speed></extensions>", 72)]
)
def test_gpx_speed_is_stated_or_comes_from_the_positions(extra, kmh):
    points = "".join(
        f'<trkpt lat="{50 + n / 10_000}" lon="8"><time>2026-05-04T08:30:0{n}Z</time>{extra}</trkpt>'
        for n in range(4)
    )
    gpx = (
        f'<gpx xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>{points}</trkseg></trk></gpx>'
    )
    assert read_speeds(gpx.encode()).at(np.array([0, 1.5]), MORNING) == pytest.approx(kmh, abs=0.1)


def test_a_table_has_every_signal_under_its_usual_names():
    table = read_table(
        b"t;gaze_yaw;gaze_pitch;Speed (km/h);Heading;mouth_openness;phone\n"
        b"0;5;2;50,5 km/h;-90;1,2;0,9\n0,1;5;2;n/a;360",
        mirrored=True,
    )
    assert table.observations == [
        Observation(0, Angles(-5, 2), speed_kmh=50.5, course=270, mouth_openness=1, phone=0.9),
        Observation(0.1, Angles(-5, 2), course=0),
    ]


def test_a_bad_cell_far_down_a_table_names_its_line():
    rows = [f"{n / 10},1,1" for n in range(2000)]
    rows[1700] = "170,left,1"
    with pytest.raises(InputError, match=r"Line 1703 .*'left', which is not a number"):
        read_table("\n".join(["Van 7", "t,gaze_yaw,gaze_pitch", *rows]).encode())


def test_a_posted_table_spans_at_most_a_day():
    start = b"t,gaze_yaw,gaze_pitch\n0,1,1\n1,1,1\n2,1,1\n"
    assert read_posted_table(start + b"86400,1,1").duration == 86401
    with pytest.raises(InputError, match="at most 24 hours"):
        read_posted_table(start + b"86401,1,1")


@settings(derandomize=True, max_examples=40)
@given(st.lists(st.integers(0, 60), min_size=1), st.sampled_from([0.7, 2, 20]))
def test_the_runs_of_a_table_hold_each_row_once_in_order(tenths, seconds):
    rows = [f"{n / 20},{n},0" for n in tenths]
    table = read_table("\n".join(["t,gaze_yaw,gaze_pitch", *rows]).encode())
    runs = [(start, to_observations(run)) for start, run in table.runs(seconds)]
    assert [seen for _, run in runs for seen in run] == table.observations
    assert [seen.gaze.yaw for seen in table.observations] == sorted(set(tenths))
    assert all(start <= seen.t <= start + seconds for start, run in runs for seen in run)
