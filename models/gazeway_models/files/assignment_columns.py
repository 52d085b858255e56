"""Which column is which in the export of a booking or dispatch system."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo

from gazeway_models.errors import InputError
from gazeway_models.files.export_table import ExportTable
from gazeway_models.files.sheet import Row
from gazeway_models.files.times import TimeError, is_dated, read_zone

_RENTER = "(customer|renter|member|user|client)"
_VEHICLE = "(vehicle|car|unit|cab|taxi)"
_BOOKING = "(booking|rental|shift|reservation|trip|ride|job|agreement|contract)"
_NUMBER = "(number|no|nr|num|code|ref|reference)"
_PLATE = f"{_VEHICLE}?((licen[cs]e|number|registration)?plate|registration|rego?){_NUMBER}?"
_START = "from|start(s|ed)?|begins?|pick(ed)?up|check(ed)?out|(date|time)out"
_END = "to|until|end(s|ed)?|finish(ed)?|return(ed)?|drop(ped)?off|check(ed)?in|(date|time)in"
_WHEN = "(date(and)?time|date|time|timestamp|ts|at|on)?"
# Matched against a title's letters alone. Where several titles match, the earliest pattern wins.
_NAMES = {
    "driver_id": (
        "driverid",
        f"driver({_NUMBER}|uuid)",
        f"{_RENTER}(id|{_NUMBER})",
        "driver",
        "drivername",
        _RENTER,
        f"{_RENTER}name",
    ),
    "vehicle_id": (
        "vehicleid",
        f"{_VEHICLE}id",
        f"{_VEHICLE}{_NUMBER}",
        _PLATE,
        f"{_VEHICLE}uuid",
        _VEHICLE,
        f"{_VEHICLE}name",
    ),
    "reference": (
        "reference",
        f"{_BOOKING}(id|uuid)",
        f"{_BOOKING}{_NUMBER}|(ref|reference)(id|{_NUMBER})?",
        _BOOKING,
    ),
    "from": (f"(actual)?{_BOOKING}?{_WHEN}({_START}){_WHEN}", f"{_BOOKING}request(ed)?{_WHEN}"),
    "to": (f"(actual)?{_BOOKING}?{_WHEN}({_END}){_WHEN}",),
    "date": ("(shift|trip|ride|service)?date",),
    "status": (f"{_BOOKING}?(status|state)",),
    "cancelled": ("(is)?(cancell?ed|noshow)(at|on)?",),
    "timezone": (f"({_START}|{_END})?(timezone|tz)",),
}
_PATTERNS = [
    (name, rank, re.compile(pattern))
    for name, patterns in _NAMES.items()
    for rank, pattern in enumerate(patterns)
]
_UTC = re.compile(r"(?:utc|gmt)(?: ?[+-][\d:]+)?(?=\W*$)")
_NOTE = re.compile(r"local( time)?\W*$|[(\[](s|ms|unix|epoch|iso|optional)[)\]]")


@dataclass(frozen=True)
class TimeColumns:
    titles: list[str]  # one, or a date and then a time of day
    zone: tzinfo | None  # where a title states it


@dataclass(frozen=True)
class Columns:
    driver: str
    vehicle: str
    start: TimeColumns
    end: TimeColumns
    reference: str | None
    date: str | None  # of a start that has only a time
    timezone: str | None


def column_name(title: str) -> str:
    """The name that a title stands for, or an empty one."""
    return _match(title)[0]


def choose_columns(table: ExportTable, rows: Sequence[Row]) -> Columns:
    driver, vehicle = best(table, "driver_id"), best(table, "vehicle_id")
    assert driver and vehicle  # or the line would not have been taken for the header
    # In a taxi the customer is the passenger, so their id does not outrank the driver's name.
    drivers = [title for title in table.candidates("driver_id") if "driver" in title.lower()]
    if drivers and driver not in drivers:
        raise ambiguous(table, "driver_id", [drivers[0], driver])
    times = _times(table, rows, "from"), _times(table, rows, "to")
    others = (best(table, name) for name in ("reference", "date", "timezone"))
    return Columns(driver, vehicle, *times, *others)


def letters(title: str) -> str:
    plain = _NOTE.sub("", _UTC.sub("", title.lower()))
    return re.sub(r"[\W_]", "", re.sub("#$", "no", plain))


def _match(title: str) -> tuple[str, int]:
    plain = letters(title[:100])
    return next(((name, rank) for name, rank, p in _PATTERNS if p.fullmatch(plain)), ("", 0))


def is_request(title: str) -> bool:
    """Whether it holds when a ride was asked for, which may be during the one before."""
    return _match(title) == ("from", 1)


def best(table: ExportTable, name: str, among: Sequence[str] = ()) -> str | None:
    titles = among or table.candidates(name)
    first = [title for title in titles if _match(title) == min(map(_match, titles))]
    if len(first) > 1:
        raise ambiguous(table, name, first)
    table.columns[name] = first
    return first[0] if first else None


def _times(table: ExportTable, rows: Sequence[Row], name: str) -> TimeColumns:
    if name not in table.conventions.columns:
        table.columns[name] = _time_titles(table, rows, name)
    titles = table.columns[name]
    sources = titles[::-1] + ([] if "date" in letters(titles[0]) else table.candidates("date"))
    return TimeColumns(titles, stated_zone(rows[0], sources))


def _time_titles(table: ExportTable, rows: Sequence[Row], name: str) -> list[str]:
    titles = table.candidates(name)
    if len(titles) > 1:
        # `From` or `Pickup` beside `Start time` is often a place. Only its cells can tell.
        plain = [t for t in titles if not re.search("date|time|at$", letters(t))]
        places = [t for t in plain if _holds_places(rows, t)]
        titles = [t for t in titles if t not in places] or titles
        titles = [t for t in titles if not is_request(t)] or titles
        utc = [t for t in titles if _UTC.search(t.lower())]
        if {*map(letters, utc)} == {*map(letters, titles)}:  # the same again in local time
            titles = utc
    titles.sort(key=lambda t: ("time" in letters(t)) - ("date" in letters(t)))
    stems = {re.sub("date|time", "", letters(title)) for title in titles}
    if len(titles) > 2 or len(stems) > 1:
        raise ambiguous(table, name, titles)
    return titles


def stated_zone(row: Row, titles: Sequence[str]) -> tzinfo | None:
    """From the first title that ends like `(UTC+2)`."""
    stated = next(filter(None, (_UTC.search(title.lower()) for title in titles)), None)
    try:
        return read_zone(stated[0]) if stated else None
    except TimeError as error:
        raise InputError(f"In {row.what}, the header's `{stated and stated[0]}` {error}.") from None


def _holds_places(rows: Sequence[Row], title: str) -> bool:
    return not is_dated(next(filter(None, (row.text(title) for row in rows)), ""))


def ambiguous(table: ExportTable, name: str, titles: Sequence[str]) -> InputError:
    table.columns.pop(name, None)
    listed = " and ".join(f"`{title}`" for title in titles[:4])
    return InputError(
        f"In {table.kind.what}, {listed} could each be `{name}`: keep one.",
        question="columns",
    )
