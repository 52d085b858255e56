import io
import zipfile
from datetime import UTC, date, datetime, time
from functools import partial

import pytest

from gazeway_models.errors import InputError
from gazeway_models.files import workbooks
from gazeway_models.files.assignments import BOOKINGS, AssignmentRow, read_assignments
from gazeway_models.files.export_table import ExportTable
from tests.support.workbooks import workbook

HEADER = ["Driver", "Car", "Start", "End"]
MORNING = datetime(2026, 5, 4, 8, 30, tzinfo=UTC)
ROW = ["ann", 604714.0, MORNING.replace(tzinfo=None), time(9, 30)]
SHEET = "xl/worksheets/sheet1.xml"


def read(content, sheet=None):
    table = workbooks.table_in(content, sheet, partial(ExportTable, kind=BOOKINGS))
    return read_assignments(table, UTC)


def edited(content, old, new):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as source,
        zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target,
    ):
        assert old in source.read(SHEET)
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new if name == SHEET else old))
    return file.getvalue()


def test_cells_are_read_as_the_sheet_shows_them_and_lines_are_its_rows():
    rows = [["Bookings\nof May"], [], HEADER, [7, *ROW[1:]]]
    content = workbook({"Summary": [["Total", 1]], "May": rows}, A4="000")
    start = MORNING.timestamp()
    assert read(content) == [AssignmentRow(4, "007", "604714", start, start + 3600)]


def test_a_sheet_that_states_too_few_rows_loses_none():
    assert len(read(edited(workbook({"May": [HEADER, ROW]}), b'"A1:D2"', b'"A1:A1"'))) == 1


def test_a_date_with_no_time_is_not_taken_for_midnight():
    midnight = MORNING.replace(hour=0, minute=0)
    [row] = read(workbook({"May": [HEADER, ["ann", "car", midnight.replace(tzinfo=None)]]}))
    assert row.start == midnight.timestamp()
    with pytest.raises(InputError, match=r"Line 2.*no time of day"):
        read(workbook({"May": [HEADER, ["ann", "car", date(2026, 5, 4)]]}))


def test_of_two_sheets_of_bookings_none_is_silently_left_out():
    content = workbook({"May": [HEADER, ROW], "June": [HEADER, ["ben", *ROW[1:]]]})
    with pytest.raises(InputError, match="`May`, `June`"):
        read(content)
    assert read(content, "June")[0].driver_id == "ben"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"<sheetData>", b"<sheetData>" + b" " * 2_000_000, "too large"),
        (b"</row>", b"<c/>" * 2000 + b"</row>", "too large"),
        (b'<row r="2"', b'<row r="999999999"', "too large"),
        (b"<worksheet", b'<!DOCTYPE a [<!ENTITY a "a">]><worksheet', "cannot be read"),
        (b"</sheetData>", b"", "cannot be read"),
    ],
    ids=["padding", "long row", "far row", "entity", "damaged"],
)
def test_a_bomb_or_a_damaged_workbook_is_refused(monkeypatch, old, new, cause):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED", 1_000_000)
    monkeypatch.setattr(workbooks, "MAX_HELD", 1000)
    monkeypatch.setattr(workbooks, "MAX_CELLS", 10_000)
    with pytest.raises(InputError, match=cause):
        read(edited(workbook({"May": [HEADER, ROW]}), old, new))
