"""Who drove which vehicle when, from the CSV that a booking or dispatch system exports."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import tzinfo
from itertools import islice

from gazeway_models.errors import InputError
from gazeway_models.files.assignment_columns import (
    Columns,
    TimeColumns,
    choose_columns,
    column_name,
)
from gazeway_models.files.sheet import Row, read_verbatim
from gazeway_models.files.times import (
    TimeError,
    infer_day_first,
    is_clock,
    is_dated,
    join_date,
    read_time,
    read_zone,
)

MAX_ROWS = 100_000
MAX_ID = 128  # characters
MAX_REFERENCE = 200
_REQUIRED = ("driver_id", "vehicle_id", "from", "to")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_AS_NUMBER = re.compile(r"\d([.,]\d+)?[Ee]\+\d+|\d+\.0")  # 1.23457E+11, or 12.0 for 12
_CANCELLED = re.compile(r"(?<!not.)(?<!un)cancell?ed|no.?show", re.IGNORECASE)
_YES = {"yes", "y", "true", "1", "x"}
_CHECK_IN = re.compile(r"check(ed)?.?in|time.?in", re.IGNORECASE)


@dataclass(frozen=True)
class AssignmentRow:
    line: int
    driver_id: str
    vehicle_id: str
    start: float  # Unix seconds
    end: float | None  # None while it lasts
    reference: str | None
    cancelled: bool = False


def read_assignments(
    content: bytes, zone: tzinfo | None = None, day_first: bool | None = None
) -> list[AssignmentRow]:
    """`zone` is for times that state none, and `day_first` for dates like 04/05/2026."""
    found = read_verbatim(content, "the assignments", _REQUIRED, column_name)
    rows = list(islice(found, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise rows[-1].error(f"a file can have {MAX_ROWS:,} rows at most, so send it in parts")
    if not rows:
        return []
    columns = choose_columns(rows)
    if day_first is None:
        dated = {*columns.start.titles, *columns.end.titles, *filter(None, [columns.date])}
        day_first = infer_day_first(row.cells[title] for row in rows for title in dated)
    statuses, flags = (
        [title for title in rows[0].cells if column_name(title) == name]
        for name in ("status", "cancelled")
    )
    assignments = []
    for row in rows:
        marked = any(row.cells[t].lower() in _YES or is_dated(row.cells[t]) for t in flags)
        if marked or any(_CANCELLED.search(row.cells[title]) for title in statuses):
            with suppress(InputError):  # one that never had a vehicle or times was never stored
                booked = _assignment(row, columns, zone, day_first)
                assignments.append(replace(booked, cancelled=True))
        else:
            assignments.append(_assignment(row, columns, zone, day_first))
    return assignments


def _assignment(
    row: Row, columns: Columns, zone: tzinfo | None, day_first: bool | None
) -> AssignmentRow:
    driver, vehicle = read_id(row, columns.driver), read_id(row, columns.vehicle)
    reference = _label(row, columns.reference, MAX_REFERENCE) if columns.reference else ""
    if columns.timezone and (stated := row.text(columns.timezone)):
        try:
            zone = read_zone(stated)
        except TimeError as error:
            raise _refusal(row, columns.timezone, stated, str(error)) from None

    def moment(side: TimeColumns, text: str, after: float | None = None) -> float:
        try:
            return read_time(text, side.zone or zone, day_first, after)
        except TimeError as error:
            raise _refusal(row, "` with `".join(side.titles), text, str(error)) from None

    began, ended = (join_date(*map(row.text, side.titles)) for side in (columns.start, columns.end))
    if not began:
        raise row.error(f"`{columns.start.titles[0]}` is empty: fill it in, or remove the row")
    if columns.date and len(columns.start.titles) == 1 and is_clock(began):
        began = join_date(row.text(columns.date), began)
    start, end = moment(columns.start, began), None
    if ended:
        # A rental ends with its check-in but a shift begins with it, so that needs its own date.
        title, *others = columns.end.titles
        end = moment(columns.end, ended, None if others or _CHECK_IN.search(title) else start)
        if end <= start:
            raise _refusal(
                row, title, ended, f"is not after the start, {began[:60]!r}: correct one"
            )
    return AssignmentRow(row.line, driver, vehicle, start, end, reference or None)


def read_id(row: Row, title: str) -> str:
    if not (text := _label(row, title, MAX_ID)):
        raise row.error(f"`{title}` is empty: fill it in, or remove the row")
    if "/" in text:
        raise _refusal(row, title, text, "has a slash: use an id without one")
    return text


def _label(row: Row, title: str, longest: int) -> str:
    text = row.cells[title]  # not `row.text`, to which "NA" is nothing
    if len(text) > longest:
        raise _refusal(row, title, text, f"is too long: shorten it to {longest} characters")
    if _CONTROL.search(text):
        raise _refusal(row, title, text, "has a control character: remove it")
    if _AS_NUMBER.fullmatch(text):
        raise _refusal(row, title, text, "was rewritten as a number: export the column as text")
    return text


def _refusal(row: Row, title: str, text: str, problem: str) -> InputError:
    return row.error(f"`{title}` is {text[:60]!r}, which {problem}")
