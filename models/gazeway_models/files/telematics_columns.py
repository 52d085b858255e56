"""Which column is which in the export of a telematics system, and in which unit."""

import math
import re

from gazeway_models.errors import InputError
from gazeway_models.files import assignment_columns
from gazeway_models.files.assignment_columns import ambiguous, letters, stated_zone
from gazeway_models.files.export_table import ExportKind, ExportTable, Unit
from gazeway_models.files.gps_logs import KNOT
from gazeway_models.files.sheet import Row
from gazeway_models.files.times import is_clock, join_date
from gazeway_models.speeds import KMH_IN_MPH

_KMH: dict[Unit, float] = {"kmh": 1.0, "mph": KMH_IN_MPH, "mps": 3.6, "knots": KNOT}
_UNITS: dict[Unit, str] = {
    "kmh": "kmh|kph|kmph|kmhr|(km|kilomet(er|re)s?)perhour",
    "mph": "mph|mih|miles?perhour",
    "mps": "ms|mps|met(er|re)s?persecond",
    "knots": "kn|kts?|knots",
}
_ANY_UNIT = "|".join(_UNITS.values())
_OF = "(gps|ground|vehicle|device|event|record|position|fix|local|sample)?"
# Matched against a title's letters alone.
_DATE = re.compile(f"{_OF}date")
_NAMES = {
    "time": re.compile(
        f"t|seconds|{_OF}(time|date(and)?time|timestamp|ts)|(recorded|reported)at|{_DATE.pattern}"
    ),
    "speed": re.compile(f"({_OF}|ecu)(speed|velocity)(in)?({_ANY_UNIT})?|kmh|kph|mph|knots"),
    "course": re.compile("(gps)?(course|heading|bearing)(deg|degrees)?"),
    "latitude": re.compile("(gps)?lat(itude)?(deg)?"),
    "longitude": re.compile("(gps)?(lon|lng|long|longitude)(deg)?"),
    "valid": re.compile("(gps|fix)?valid|(gps)?fix"),
    "vehicle_id": re.compile("(asset|device|tracker|imei|vin)(id|name|number|no)?"),
}
_VOID = {"0", "false", "no", "v", "void", "invalid", "none", "no fix", "nofix"}
_SPEED_CELL = re.compile(r"(.*?\d) ?(km/?h|kph|mph|kn|kts?)", re.IGNORECASE)
# From Traccar's CsvExportProvider. Whatever a tracker reports follows, under any title.
_TRACCAR = {"servertime", "devicetime", "fixtime", "valid", "speed"}

Values = tuple[float, float, float, float]  # km/h, course, latitude and longitude


def _column_name(title: str) -> str:
    plain = letters(title[:100])
    if name := next((name for name, form in _NAMES.items() if form.fullmatch(plain)), ""):
        return name
    return "vehicle_id" if assignment_columns.column_name(title) == "vehicle_id" else ""


TELEMATICS = ExportKind(
    "the telematics",
    required=("time", "speed"),
    optional=("vehicle_id", "course", "latitude", "longitude", "valid"),
    usual_name=_column_name,
)


def is_traccar(table: ExportTable) -> bool:
    return set(map(letters, table.titles)) >= _TRACCAR


class TelematicsColumns:
    def __init__(self, table: ExportTable, first: Row) -> None:
        self.vehicle = _vehicle_title(table)
        self.times = table.conventions.columns.get("time") or _time_titles(table, first)
        self.zone = stated_zone(first, self.times[::-1])
        self._speed, self._unit = _speed_title(table)
        others = {n: table.candidates(n)[:1] for n in ("course", "latitude", "longitude", "valid")}
        *self._others, self._valid = ("".join(titles) for titles in others.values())
        table.columns |= others | {"time": self.times, "speed": [self._speed]}
        table.columns["vehicle_id"] = [self.vehicle] if self.vehicle else []

    def time(self, row: Row) -> str:
        return join_date(*map(row.text, self.times))

    def is_void(self, row: Row) -> bool:
        return row.cells.get(self._valid, "").lower() in _VOID

    def values(self, row: Row) -> Values:
        if self.is_void(row):
            return math.nan, math.nan, math.nan, math.nan
        unit = self._unit
        if cell := _SPEED_CELL.fullmatch(row.cells[self._speed]):
            row.cells[self._speed], unit = cell[1], _unit_in(cell[2])
        if (speed := row.number(self._speed)) is not None and unit is None:
            raise InputError(
                f"Name the unit in {row.what}: a column `speed_kmh` or `speed_mph`.",
                question="unit",
            )
        course, north, east = (_number(row.cells.get(title, "")) for title in self._others)
        return math.nan if speed is None else speed * _KMH[unit or "kmh"], course, north, east


def _number(text: str) -> float:
    """A heading such as NE, or a place in words, costs only itself."""
    try:
        return float(text.replace(",", ".").removesuffix("°") or "nan")
    except ValueError:
        return math.nan


def _vehicle_title(table: ExportTable) -> str | None:
    """A tracker's own id counts only where nothing names the vehicle."""
    titles = table.candidates("vehicle_id")
    own = [title for title in titles if assignment_columns.column_name(title)]
    if own and not is_traccar(table):
        return assignment_columns.best(table, "vehicle_id", own)
    return next(iter(titles), None)


def _speed_title(table: ExportTable) -> tuple[str, Unit | None]:
    titles, unit = table.candidates("speed"), table.conventions.unit
    if is_traccar(table) and letters(titles[0]) == "speed":
        return titles[0], unit or "knots"
    stated = [(title, own) for title in titles if (own := _unit_in(title))]
    return stated[0] if stated else (titles[0], unit)


def _unit_in(title: str) -> Unit | None:
    """As its last words, or straight after `speed`: the end of `Punkt` is no knots."""
    words = re.findall(r"[^\W_]+", re.sub("(speed|velocity)(in)?", " ", title[-100:].lower()))
    endings = ["".join(words[first:]) for first in range(len(words))]
    stated = (u for end in endings for u, form in _UNITS.items() if re.fullmatch(form, end))
    return next(stated, None)


def _time_titles(table: ExportTable, row: Row) -> list[str]:
    """One, or a date and then a time of day. Of the same time twice, the one in UTC."""
    titles = table.candidates("time")
    dates = [title for title in titles if _DATE.fullmatch(letters(title))]
    times = [title for title in titles if title not in dates] or dates
    # A speed belongs to the moment of its fix, and not to when that was sent.
    times = [title for title in times if letters(title) == "fixtime"] or times
    if len(times) > 1:
        times = [t for t in times if stated_zone(row, [t])][:1] or times
    if len(times) > 1:
        raise ambiguous(table, "time", times)
    text = row.text(times[0])
    alone = is_clock(text) or bool(re.fullmatch(r"0([.,]\d+)?", text))
    return [dates[0], times[0]] if alone and dates and dates != times else times
