from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeway_models.errors import InputError
from gazeway_models.files.export_table import ExportTable
from gazeway_models.files.fixes import Fixes
from gazeway_models.files.speeds import read_speeds
from gazeway_models.files.telematics import Reading, read_tracks
from gazeway_models.files.telematics_columns import TELEMATICS

BERLIN, NAN = ZoneInfo("Europe/Berlin"), np.nan
MORNING = datetime(2026, 5, 14, 8, 30, tzinfo=UTC).timestamp()


def speeds_at(rows, *seconds):
    fixes = Fixes()
    for row in rows:
        fixes.add(*row)
    return pytest.approx(fixes.speeds(False).at(np.array(seconds), 0).tolist(), nan_ok=True)


def test_slow_fixes_count_only_where_both_ends_agree():
    rows = [(0, 0), (30, 0), (60, 50), (90, 70), (120, 10)]
    assert speeds_at(rows, 15, 45, 75, 105) == [0, NAN, 60, NAN]
    assert speeds_at([(0, 0), (1, 0), (31, 0), (32, 0)], 15) == [NAN]


def test_slow_fixes_stand_only_if_the_car_is_still_in_its_place():
    rows = [(t, 0, NAN, north, 8) for t, north in ((0, 50), (300, 50), (600, 50.01))]
    assert speeds_at(rows, 150, 450) == [0, NAN]


def test_a_stale_fix_a_fall_to_zero_and_null_island_are_unknown():
    stale = [(t, 60, 0, 50 + min(t, 2) / 6000, 8) for t in range(6)]
    assert speeds_at(stale, 1, 4) == [60, NAN]
    assert speeds_at(enumerate([200] * 5 + [0] * 5), 2, 7) == [200, NAN]
    assert speeds_at([(0, 0, 0, 0, 0), (1, 0, 0, 0, 0), (2, 30, 0, 50, 8)], 0.5) == [NAN]


@given(st.lists(st.tuples(st.integers(0, 200), *[st.floats(width=32)] * 4), max_size=12))
def test_any_fixes_give_possible_speeds_or_none(rows):
    fixes = Fixes()
    for row in rows:
        fixes.add(*row)
    if speeds := fixes.speeds(wall_clock=False):
        assert not (speeds.at(np.arange(200.0), 0) > 400).any()
    assert fixes.left_out.total() <= 2 * len(rows)


@pytest.mark.parametrize(
    "content",
    [
        b"vehicle_id,time,speed_kmh\nvan,2026-05-14T08:30:00Z,50\ncar,2026-05-14T08:30:00Z,0",
        "Büro Köln, Mai\r\nPlate;Date;Time;Speed (km/h)\r\nvan;14.05.2026;10:30:00;50,0\r\n"
        "car;14.05.2026;10:30:00;0".encode("cp1252"),
        "Asset\tTimestamp (UTC)\tSpeed mph\nvan\t5/14/2026 8:30 AM\t31.07\n"
        "car\t5/14/2026 8:30 AM\t0".encode("utf-16"),
        b"Vehicle,GPS time,Speed,Heading\nvan,1778747400,50 km/h,NE\ncar,1778747400000,0 km/h,N",
        b"assetId,time,speedMilesPerHour\nvan,1778747400,31.07\ncar,1778747400,0",
        b"id,deviceId,serverTime,deviceTime,fixTime,valid,speed,address,gpsSpeedKmh\n"
        b"1,van,2026-05-14 10:39:00,2026-05-14 10:31:00,2026-05-14 10:30:00,true,27,Ring 1, Ulm,9\n"
        b"2,car,2026-05-14 10:39:00,2026-05-14 10:31:00,2026-05-14 10:30:00,true,0,,9",
    ],
)
def test_an_export_as_systems_and_spreadsheets_save_it(content):
    tracks = read_tracks(ExportTable(content, TELEMATICS), Reading(BERLIN))
    found = {name: fixes.speeds(True) for name, fixes in tracks.items()}
    assert {name: (s.times, s.kmh) for name, s in found.items()} == {
        "van": ([MORNING], [50]),
        "car": ([MORNING], [0]),
    }


@given(st.integers(0, 200), st.integers(1, 200), st.booleans())
def test_local_times_through_the_repeated_hour_are_right_or_left_out(first, count, newest_first):
    night = datetime(2026, 10, 24, 23, 30, tzinfo=UTC)
    moments = [night + timedelta(minutes=n) for n in range(first, first + count)]
    rows = [f"{t.astimezone(BERLIN):%F %T},{n % 100}" for n, t in enumerate(moments)]
    content = "\n".join(["time,kmh", *(rows[::-1] if newest_first else rows)]).encode()
    [fixes] = read_tracks(ExportTable(content, TELEMATICS), Reading(BERLIN)).values()
    if fixes.left_out["ambiguous_time"]:
        assert first >= 30 and first + count <= 150
    else:
        assert (len(fixes), fixes.span()) == (count, [moments[n].timestamp() for n in (0, -1)])


def test_one_clips_file_with_two_vehicles_is_refused():
    with pytest.raises(InputError, match="several vehicles"):
        read_speeds(b"vehicle,t,speed_kmh\nvan,0,50\ncar,0,0")
