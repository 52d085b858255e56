"""Who drove which vehicle when, from the table that a booking or dispatch system exports."""

import re
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import tzinfo
from itertools import islice

from gazeway_models.errors import InputError
from gazeway_models.files.assignment_columns import (
    Columns,
    TimeColumns,
    choose_columns,
    column_name,
)
from gazeway_models.files.escapes import AS_NUMBER, unescaped
from gazeway_models.files.export_table import ExportKind, ExportTable
from gazeway_models.files.sheet import Row
from gazeway_models.files.statuses import cancelled_lines
from gazeway_models.files.times import (
    OpenTimeError,
    TimeError,
    infer_day_first,
    is_clock,
    join_date,
    read_time,
    read_zone,
    without_offset,
)

BOOKINGS = ExportKind(
    "the assignments",
    required=("driver_id", "vehicle_id", "from", "to"),
    optional=("reference", "status", "cancelled", "date", "timezone"),
    usual_name=column_name,
)
MAX_ROWS = 100_000
MAX_ID = 128  # characters
MAX_REFERENCE = 200
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_CHECK_IN = re.compile(r"check(ed)?.?in|time.?in", re.IGNORECASE)


@dataclass(slots=True)
class AssignmentRow:
    """A cancelled one has only what could be read of it, and a skipped one only its line."""

    line: int
    driver_id: str = ""
    vehicle_id: str = ""
    start: float | None = None  # Unix seconds
    end: float | None = None  # None while it lasts
    reference: str | None = None
    cancelled: bool = False
    skipped: bool = False
    written_start: str | None = field(default=None, compare=False)  # the same in every zone


def read_assignments(
    table: ExportTable,
    zone: tzinfo | None = None,
    day_first: bool | None = None,
    skip: Container[int] = (),
) -> list[AssignmentRow]:
    """`zone` is for times that state none, `day_first` for 04/05/2026, and `skip` has lines."""
    every = list(islice(table.rows(), MAX_ROWS + 1))
    if len(every) > MAX_ROWS:
        raise every[-1].error(f"a file can have {MAX_ROWS:,} rows at most, so send it in parts")
    if not every:
        return []
    columns = choose_columns(table, every)
    rows = [row for row in every if row.line not in skip]
    if day_first is None:
        dated = {*columns.start.titles, *columns.end.titles, *filter(None, [columns.date])}
        day_first = infer_day_first(row.cells[title] for row in rows for title in dated)
    cancelled, reader = cancelled_lines(table, rows), _RowReader(columns, zone, day_first)
    return [
        AssignmentRow(row.line, skipped=True)
        if row.line in skip
        else reader.cancellation(row)
        if row.line in cancelled
        else reader.booking(row)
        for row in every
    ]


@dataclass(frozen=True)
class _RowReader:
    columns: Columns
    zone: tzinfo | None
    day_first: bool | None

    def booking(self, row: Row) -> AssignmentRow:
        names = read_id(row, self.columns.driver), read_id(row, self.columns.vehicle)
        found = AssignmentRow(row.line, *names, reference=self._reference(row))
        self._read_times(row, found)
        return found

    def cancellation(self, row: Row) -> AssignmentRow:
        """Systems blank the vehicle or the times of one, or fill them with anything."""
        found = AssignmentRow(row.line, cancelled=True, reference=self._reference(row))
        with suppress(InputError):
            found.driver_id = read_id(row, self.columns.driver)
        with suppress(InputError):
            found.vehicle_id = read_id(row, self.columns.vehicle)
        try:
            self._read_times(row, found)
        except InputError as error:
            if isinstance(error.__cause__, OpenTimeError):  # it is sound, once the caller says how
                raise
        return found

    def _reference(self, row: Row) -> str | None:
        title = self.columns.reference
        return _label(row, title, MAX_REFERENCE) or None if title else None

    def _read_times(self, row: Row, found: AssignmentRow) -> None:
        columns, zone = self.columns, self.zone
        if columns.timezone and (stated := row.text(columns.timezone)):
            try:
                zone = read_zone(stated)
            except TimeError as error:
                raise _refusal(row, columns.timezone, stated, str(error)) from None

        def moment(side: TimeColumns, text: str, after: float | None = None) -> float:
            try:
                return read_time(text, side.zone or zone, self.day_first, after)
            except TimeError as error:
                raise _refusal(row, "` with `".join(side.titles), text, str(error)) from error

        began, ended = (join_date(*map(row.text, s.titles)) for s in (columns.start, columns.end))
        if not began:
            raise row.error(f"`{columns.start.titles[0]}` is empty: fill it in, or remove the row")
        if columns.date and len(columns.start.titles) == 1 and is_clock(began):
            began = join_date(row.text(columns.date), began)
        found.start, found.written_start = moment(columns.start, began), without_offset(began)
        if ended:
            # A rental ends with its check-in but a shift begins with it, so that needs a date.
            title, *others = columns.end.titles
            end = moment(
                columns.end, ended, None if others or _CHECK_IN.search(title) else found.start
            )
            if end - found.start < 0.001:
                problem = f"is not after the start, {began[:60]!r}: correct one"
                raise _refusal(row, title, ended, problem)
            found.end = end


def read_id(row: Row, title: str) -> str:
    if not (text := _label(row, title, MAX_ID)):
        raise row.error(f"`{title}` is empty: fill it in, or remove the row")
    if "/" in text:
        raise _refusal(row, title, text, "has a slash: use an id without one")
    return text


def _label(row: Row, title: str, longest: int) -> str:
    cell = row.cells[title]  # not `row.text`, to which "NA" is nothing
    text = unescaped(cell[: 2 * longest + 1])
    if len(text) > longest:
        raise _refusal(row, title, text, f"is too long: shorten it to {longest} characters")
    if _CONTROL.search(text):
        raise _refusal(row, title, text, "has a control character: remove it")
    if AS_NUMBER.fullmatch(cell):
        raise _refusal(row, title, text, "was rewritten as a number: export the column as text")
    return text


def _refusal(row: Row, title: str, text: str, problem: str) -> InputError:
    return row.error(f"`{title}` is {text[:60]!r}, which {problem}")
