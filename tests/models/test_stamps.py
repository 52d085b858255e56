"""The text of a camera's clock and speed, and its place among the other sources of time."""

from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeway_models.dating import Claims, settle
from gazeway_models.files.clip_names import Clock
from gazeway_models.files.stamps import speeds_in, time_in


def clock(text):
    """A Z makes it absolute."""
    return Clock(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp(), text[-1] == "Z")


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("2022-06-2508:25:43", ["2022-06-25 08:25:43"]),
        ("22:08:212023/04/02  N13.7563", ["2023-04-02 22:08:21"]),
        ("05-18-2023 Thu 04:12:59", ["2023-05-18 04:12:59"]),
        ("2023年05月18日 星期四 下午04:12:59", ["2023-05-18 16:12:59"]),
        ("6/28/2023 12:18:35 a.m.", ["2023-06-28 00:18:35"]),
        ("Apr 14,2023 12:17:10PM", ["2023-04-14 12:17:10"]),
        ("25 0ct 2022 06:50:20 GMT+7", ["2022-10-24 23:50:20Z"]),
        ("07.05.2022 16:20:51", ["2022-05-07 16:20:51", "2022-07-05 16:20:51"]),
        ("25/06/22 16:20:51", ["2025-06-22 16:20:51", "2022-06-25 16:20:51"]),
        ("023-04-22 13:54:33", []),  # cut off
        ("2022-06-211:02:03", []),  # the 2nd at 11, or the 21st at 1
        ("2022-06-21 1 1:02:03", []),
        ("2022-06-21 14:02:03 AM", []),
        ("2022-02-30 10:00:00", []),
        ("2022-06-21 10:02", []),
        ("2022-06-21 10:02:03 00:00:07", []),
    ],
)
def test_a_time_is_read_in_every_way_that_it_can_be(text, meanings):
    stamp = time_in(text)
    assert list(stamp.clocks.values() if stamp else ()) == list(map(clock, meanings))


@given(
    st.datetimes(datetime.fromisoformat("2005-01-01"), datetime.fromisoformat("2099-01-01")),
    st.sampled_from(["%Y/%m/%d", "%d-%m-%Y", "%-m/%-d/%Y", "%y.%m.%d", "%d %b %Y"]),
    st.sampled_from(["%H:%M:%S", "%-I:%M:%S %p"]),
    st.sampled_from(["{0} {1}", "{0}{1}", "{1} {0}", "{1}{0}"]),
)
def test_the_true_time_is_among_those_that_are_read(moment, date, time, layout):
    stamp = time_in(text := moment.strftime(layout.format(date, time)))
    truth = clock(moment.replace(microsecond=0).isoformat())
    assert truth in stamp.clocks.values() if stamp else "} {" not in layout, text


@pytest.mark.parametrize(
    ("text", "speeds"),
    [
        ("U:21KM/H", [21]),
        ("N13.7563 E100.5018 075 km/h", [75]),
        ("AB 1234 60MPH", [96.6]),
        ("48,5 kph", [48.5]),
        *((text, []) for text in ("---km/h", "51", "CH27km/h", "4 4KM/H", "E100.501872km/h")),
        *((text, []) for text in ("12:00:015km/h", "MAX 80 km/h", "999km/h")),
    ],
)
def test_a_speed_is_a_whole_number_with_its_unit(text, speeds):
    assert [stamp.kmh for stamp in speeds_in(text)] == speeds


SHOWN, SWAPPED = "2024-03-05 10:00:00", "2024-05-03 10:00:00"


@pytest.mark.parametrize(
    ("overlay", "others", "zone", "expected"),
    [
        ([SHOWN], {}, "Asia/Bangkok", ("03:00", "overlay")),
        ([SHOWN], {"gps": 1709604000}, "Asia/Bangkok", ("02:00", "gps")),
        ([SHOWN], {"name": "2024-03-05 10:00:02"}, "Asia/Bangkok", ("03:00", "clock")),
        ([SHOWN], {"name": "2024-03-05 09:55:00"}, "Asia/Bangkok", ("03:00", "overlay")),
        ([SHOWN], {"name": "2024-03-07 18:00:00"}, "Asia/Bangkok", "its name says 2024-03-07"),
        ([SHOWN], {"tag": "2024-03-07 18:00:00Z"}, "Asia/Bangkok", ("03:00", "overlay")),
        ([SHOWN], {"tag": "2024-03-01 18:00:00"}, "Asia/Bangkok", "its tag says 2024-03-01"),
        ([SHOWN], {"tag": "2024-03-05 03:00:01Z"}, None, ("03:00", "clock")),
        ([SHOWN, SWAPPED], {}, "UTC", "could mean 2024-03-05 10:00 or 2024-05-03 10:00"),
        ([SWAPPED, SHOWN], {"name": "2024-03-05 09:55:00"}, "UTC", ("10:00", "overlay")),
        (["2090-03-05 11:00:00", SHOWN], {}, "UTC", ("10:00", "overlay")),
        (["2000-01-01 00:00:09"], {}, "UTC", "lost the date"),
        (["2000-01-01 00:00:09"], {"name": SHOWN}, "UTC", ("10:00", "clock")),
        (["2024-10-27 02:30:00"], {}, "Europe/Berlin", "two moments"),
    ],
)
def test_the_picture_is_one_more_source_of_time(overlay, others, zone, expected):
    others = {name: clock(v) if isinstance(v, str) else v for name, v in others.items()}
    found = settle(Claims(overlay=tuple(map(clock, overlay)), **others), zone)
    if isinstance(expected, str):
        assert expected in found.doubt
    else:
        start = datetime.fromtimestamp(found.sure_start, UTC)
        assert (f"{start:%F %H:%M}", found.by) == (f"2024-03-05 {expected[0]}", expected[1])
