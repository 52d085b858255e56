import re
from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazeway_models.errors import InputError
from gazeway_models.files.assignments import BOOKINGS, MAX_ROWS, AssignmentRow, read_assignments
from gazeway_models.files.escapes import escaped, unescaped
from gazeway_models.files.export_table import Conventions, ExportTable

BERLIN = ZoneInfo("Europe/Berlin")
HEADER = "driver_id,vehicle_id,from,to,reference\n"
MORNING = 1777883400  # 2026-05-04T08:30:00Z, and 10:30 in Berlin
HOUR = 3600
TIMES = "2026-05-04 10:30,2026-05-04 11:30"


def read(text, zone=BERLIN, day_first=None, **conventions):
    table = ExportTable(text.encode(), BOOKINGS, Conventions(**conventions))
    return read_assignments(table, zone, day_first)


def starting(*times):
    return HEADER + "".join(f'd1,v1,"{time}",,\n' for time in times)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (HEADER.strip(), f" d1 , v1 ,{TIMES},b1"),
        ("\ufeffcustomerId,carId,startedAt,endedAt,bookingId", f"d1,v1,{TIMES},b1"),
        ("Rental #,Renter,License Plate,Check-out,Check-in", f"b1,d1,v1,{TIMES}"),
        ("Member Name,Member No.,Car,Reg,Begin,Return,Ref", f"x,d1,x,v1,{TIMES},b1"),
        ("Driver ID,Customer ID,Unit,Pickup,Drop-off,Trip", f"d1,x,v1,{TIMES},b1"),
        ("note 1,user,cab,start,end,shift,note 2", f"7,d1,v1,{TIMES},b1,8"),
        ("driver,car,From,To,Start time,End time,ref", f"d1,v1,Airport,10115,{TIMES},b1"),
        ("driver,car,start (UTC),end_utc,ref", "d1,v1,2026-05-04 08:30,2026-05-04 09:30,b1"),
        ("driver,car,start (UTC+1),endUtc,ref", "d1,v1,2026-05-04 09:30,2026-05-04 09:30,b1"),
        ("driver,car,start_local,start_utc,end,ref", "d1,v1,x,2026-05-04 08:30,11:30,b1"),
        ("driver,car,start,end,tz,ref", "d1,v1,2026-05-04 04:30,05:30,America/New_York,b1"),
        ("driver,car,date (UTC),start,end,ref", "d1,v1,2026-05-04,08:30,09:30,b1"),
        ("driver,car,date,start,end,ref", "d1,v1,2026-05-04 00:00:00,10:30,11:30,b1"),
        (
            "driver;car;Pickup Time;Pickup Date;Return Date;Return Time;ref",
            "d1;v1;10:30 AM;04.05.2026;46146;0,479166667;b1",
        ),
    ],
)
def test_columns_under_their_usual_names(header, row):
    expected = AssignmentRow(2, "d1", "v1", MORNING, MORNING + HOUR, "b1")
    assert read(f"{header}\r\n{row}\r\n") == [expected]


@pytest.mark.parametrize(
    "time",
    [
        "2026-05-04T08:30:00.000Z",
        "2026-05-04 04:30:00-04",
        "2026-05-04 14:00 +0530",
        "2026-05-04 08:30 UTC",
        "20260504T083000Z",
        "202605041030",
        "2026/5/4 10:30",
        "4.5.26, 10:30",
        "Monday, May 4th, 2026 at 10:30\N{NARROW NO-BREAK SPACE}a.m.",
        "Mon, 04 May 2026 08:30:00 GMT",
        "04-MAY-26 10:30",
        "1777883400",
        "1777883400000",
        "46146.4375",
        "46146 10:30",
    ],
)
def test_one_moment_in_many_spellings(time):
    assert read(starting(time)) == [AssignmentRow(2, "d1", "v1", MORNING, None, None)]


@pytest.mark.parametrize(
    ("time", "cause"),
    [
        ("2026-05-04", "no time of day"),
        ("46146", "no time of day"),
        ("46146.0", "no time of day"),
        ("10:30", "no date"),
        ("May 4 10:30", "cannot be read"),
        ("2026-05-04 10:30 CST", "cannot be read"),
        ("2026-05-04 10 p", "cannot be read"),
        ("1.77788E+09", "cannot be read"),
        ("2026-02-30 10:30", "not in the calendar"),
        ("2026-05-04 13:30 PM", "no time of day"),
        ("2026-05-04 24:01", "no time of day"),
        ("2026-10-25 02:30", "happens twice in Europe/Berlin"),
        ("2026-03-29 02:30", "never happens"),
        ("1969-12-31 23:00Z", "1970 and 2200"),
        ("9999-12-31 24:00", "1970 and 2200"),
        ("9999999999", "1970 and 2200"),
        ("04/05/2026 10:30", r"\?day_first=true"),
        ("26/05/04 10:30", r"\?day_first=true"),
    ],
)
def test_a_doubtful_time_is_refused_with_its_line_and_value(time, cause):
    with pytest.raises(InputError, match=f"Line 2.*{cause}") as refusal:
        read(starting(time))
    assert time in str(refusal.value)


def test_only_a_time_without_an_offset_needs_the_zone():
    assert read(starting("2026-05-04T08:30Z"), None)[0].start == MORNING
    with pytest.raises(InputError, match=r"Line 2.*\?timezone=Europe/Berlin"):
        read(starting("2026-05-04 10:30"), None)


def test_the_order_of_day_and_month_is_given_or_comes_from_the_whole_file():
    assert read(starting("05/04/2026 10:30"), day_first=False)[0].start == MORNING
    assert read(starting("04/05/2026 10:30", "13/05/2026 10:30"))[0].start == MORNING
    assert read(starting("5/4/26 10:30", "5/13/26 10:30"))[0].start == MORNING
    with pytest.raises(InputError, match="day_first"):
        read(starting("13/05/2026 10:30", "05/13/2026 10:30"))
    with pytest.raises(InputError, match="with the month first"):
        read(starting("13/05/2026 10:30"), day_first=False)


def test_a_night_shift_ends_next_day_by_the_wall_clock():
    rows = read("driver,car,date,start,end\nd,v,2026-05-04,22:00,6 AM\nd,v,2026-10-24,22:00,06:00")
    assert [row.end - row.start for row in rows] == [8 * HOUR, 9 * HOUR]


def test_a_cancelled_row_needs_none_of_its_cells():
    statuses = ["Cancelled", "canceled by customer", "NO_SHOW", "void", "Declined", "storniert"]
    rows = "".join(f",,soon,,{status}\n" for status in statuses)
    found = read(f"driver,car,from,to,Booking Status\n{rows}d1,v1,{TIMES},not cancelled")
    assert [row.cancelled for row in found] == [True] * 6 + [False]
    with pytest.raises(InputError, match="timezone"):  # or it would silently match nothing
        read(f"driver,car,from,to,status\nd1,v1,{TIMES},void", None)


@pytest.mark.parametrize(("title", "word"), [("status", "On hold"), ("cancelled", "ja")])
def test_an_unknown_status_is_asked_about(title, word):
    text = f"driver,car,from,to,{title}\nd1,v1,{TIMES},{word}\nd2,v2,{TIMES},"
    with pytest.raises(InputError, match=f"`{word}`") as refusal:
        read(text)
    assert refusal.value.members["statuses"] == {word: 1}
    assert [r.cancelled for r in read(text, statuses={word.upper(): "cancelled"})] == [True, False]


def test_chosen_columns_go_before_the_usual_names():
    text = "Mai\nWer;Kunde;car;Wagen;Tag;Von;Bis;state\nd1;x;y;v1;04.05.2026;10:30;11:30;CA"
    times = {"from": ["Tag", "Von"], "to": ["Tag", "Bis"]}
    columns = {"driver_id": ["Wer"], "vehicle_id": ["Wagen"], "status": [], **times}
    assert read(text, columns=columns) == [
        AssignmentRow(3, "d1", "v1", MORNING, MORNING + HOUR, None)
    ]
    with pytest.raises(InputError, match="no column `Wo`"):
        read(text, columns=columns | {"reference": ["Wo"]})


@settings(max_examples=300)
@given(st.text("'-=+@;\" a1.0E", max_size=6))
def test_what_is_escaped_for_a_spreadsheet_reads_back(text):
    assert unescaped(escaped(text)) == text
    assert not re.search(r'(^|;)[ "]*[=+@-]', escaped(text))


def test_ids_stay_as_written():
    (row,) = read(f"Bookings\n\n{HEADER}# May\n{HEADER}NA,007,{TIMES},null\n,,,,\n")
    assert (row.line, row.driver_id, row.vehicle_id, row.reference) == (6, "NA", "007", "null")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (f",v1,{TIMES}", "`driver_id` is empty"),
        (f"{'d' * 129},v1,{TIMES}", "128 characters"),
        (f"d1,v/1,{TIMES}", "slash"),
        (f"d\x001,v1,{TIMES}", "control character"),
        (f"1.23457E+11,v1,{TIMES}", "as text"),
        (f"48213.0,v1,{TIMES}", "as text"),
        (f"d1,v1,{TIMES},{'b' * 201}", "200 characters"),
        (f"d1,v1,{TIMES},b\t1", "control character"),
        ("d1,v1,,2026-05-04 10:30", "`from` is empty"),
        ("d1,v1,2026-05-04 10:30,10:30", "not after the start"),
        ("d1,v1,2026-05-04 10:30,2026-05-04 09:30", "not after the start"),
        (f"# 1042,v1,{TIMES}", "remove the mark"),
        (f'd1,v1,{TIMES},"b1\nd2,v2,{TIMES},b2', "quotation marks"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(row, cause):
    with pytest.raises(InputError, match=f"Line 3.*{cause}"):
        read(f"{HEADER}d0,v0,{TIMES}\n{row}")


@pytest.mark.parametrize(
    ("header", "row", "cause"),
    [
        (",".join(f"car{'_' * n}" for n in range(40)) + ",driver,from,to", "v", "Too many"),
        ("driver,car,from,due", f"d,v,{TIMES}", "names the column `to`"),
        ("driver,driver,car,from,to", f"d,e,v,{TIMES}", "stands twice"),
        ("driver,car,from,to,ref,ref", f"d,v,{TIMES},a,b", "stands twice"),
        ("member id,user id,car,from,to", f"d,e,v,{TIMES}", "`member id` and `user id`"),
        ("driver,customer id,car,from,to", f"d,e,v,{TIMES}", "`driver` and `customer id`"),
        ("driver,car,start,end,pickup time", f"d,v,{TIMES},10:45", "`start` and `pickup time`"),
        ("driver,car,date,check-in,check-out", "d,v,2026-05-04,06:00,14:00", "no date"),
        ("driver,car,from,end date,end time", "d,v,2026-05-04 10:30,,11:30", "no date"),
        ("driver,car,from,end date,end time", "d,v,2026-05-04 10:30,2026-05-05,", "no time"),
        ("driver,car,from,to,timezone", f"d,v,{TIMES},Europe/Nowhere", "no time zone"),
    ],
)
def test_doubtful_columns_are_refused(header, row, cause):
    with pytest.raises(InputError, match=cause):
        read(f"{header}\n{row}")


def test_too_many_rows_are_refused_before_any_is_read():
    with pytest.raises(InputError, match="100,000 rows"):
        read(HEADER + "1,v,x,x\n" * (MAX_ROWS + 1))


@given(
    st.lists(st.integers(17_000_000, 60_000_000), min_size=1, max_size=5),
    st.sampled_from(["%Y-%m-%dT%H:%M", "%d.%m.%Y %H:%M", "%m/%d/%y %I:%M %p", "%d %B %Y %H:%M"]),
    st.sampled_from([UTC, BERLIN, ZoneInfo("America/St_Johns"), ZoneInfo("Australia/Lord_Howe")]),
)
def test_written_times_read_back(minutes, spelling, zone):
    moments = [datetime.fromtimestamp(60 * minute, zone) for minute in minutes]
    rows = read(starting(*(m.strftime(f"{spelling} %z") for m in moments)), None, False)
    assert [row.start for row in rows] == [60 * minute for minute in minutes]
    for moment in moments:
        if moment.replace(fold=0).utcoffset() == moment.replace(fold=1).utcoffset():
            (row,) = read(starting(moment.strftime(spelling)), zone, False)
            assert row.start == moment.timestamp()


@settings(max_examples=200)
@given(st.integers(0, 60), st.integers(0, 4), st.text('0129:-/.,"TZ+ apm\n\x00²', max_size=6))
def test_a_damaged_row_is_sound_or_refused(at, cut, noise):
    row = "d1,v1,2026-05-04T10:30:00+02:00,13/05/2026 1:30 pm,b1"
    with suppress(InputError):
        for found in read(HEADER + row[:at] + noise + row[at + cut :]):
            assert found.driver_id and found.vehicle_id
            assert found.end is None or found.end > found.start
