"""Speeds from the CSV that a telematics system exports, for one vehicle or a fleet."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import tzinfo
from itertools import chain
from typing import Literal

from gazeway_models.errors import InputError
from gazeway_models.files import assignment_columns
from gazeway_models.files.assignments import read_id
from gazeway_models.files.fixes import SLOWEST_CADENCE, Fixes
from gazeway_models.files.gps_logs import KNOT
from gazeway_models.files.sheet import Row, read_verbatim
from gazeway_models.files.times import (
    RepeatedTimeError,
    TimeError,
    infer_day_first,
    is_clock,
    join_date,
    read_time,
)
from gazeway_models.signals.schema import MAX_KMH
from gazeway_models.speeds import KMH_IN_MPH

Unit = Literal["kmh", "mph", "mps", "knots"]
MAX_VEHICLES = 20_000
_KMH: dict[Unit, float] = {"kmh": 1.0, "mph": KMH_IN_MPH, "mps": 3.6, "knots": KNOT}
_UNITS: dict[Unit, str] = {
    "kmh": "kmh|kph|kmph|kmhr",
    "mph": "mph|mih",
    "mps": "ms|mps",
    "knots": "kn|kts?|knots",
}
_ANY_UNIT = "|".join(_UNITS.values())
_OF = "(gps|ground|vehicle|device|event|record|position|fix|local|sample)?"
# Matched against a title's letters alone.
_NAMES = {
    "t": re.compile(f"t|seconds|{_OF}(time|date(and)?time|timestamp|ts)|(recorded|reported)at"),
    "date": re.compile(f"{_OF}date"),
    "speed": re.compile(f"{_OF}(speed|velocity)(in)?({_ANY_UNIT})?|kmh|kph|mph|knots"),
    "course": re.compile("(gps)?(course|heading|bearing)(deg|degrees)?"),
    "latitude": re.compile("(gps)?lat(itude)?(deg)?"),
    "longitude": re.compile("(gps)?(lon|lng|long|longitude)(deg)?"),
    "valid": re.compile("(gps|fix)?valid|(gps)?fix"),
    "device": re.compile("(asset|device|tracker|imei|vin)(id|name|number|no)?"),
}
_VOID = {"0", "false", "no", "v", "void", "invalid", "none", "no fix", "nofix"}
_NO_TIME = re.compile(r"0*|(1970|000[01])-.*")  # a row of totals, or a tracker with no clock yet
_SPEED_CELL = re.compile(r"(.*?\d) ?(km/?h|kph|mph)", re.IGNORECASE)

Values = tuple[float, float, float, float]


@dataclass(frozen=True)
class Reading:
    """What a file may leave open."""

    zone: tzinfo | None = None  # of times with no offset
    zones: dict[str, tzinfo] = field(default_factory=dict)  # of vehicles that have their own
    day_first: bool | None = None
    unit: Unit | None = None  # of a column `speed`


class _Track:
    """One vehicle's rows. Their order tells apart the two hours that a clock shows twice."""

    def __init__(self) -> None:
        self.fixes = Fixes()
        self._last = math.nan
        self._unsure: list[tuple[tuple[float, float], Values]] = []

    def add(self, t: float, values: Values) -> None:
        self.settle(t)
        self.fixes.add(t, *values)
        self._last = t

    def add_unsure(self, moments: tuple[float, float], values: Values) -> None:
        self._unsure.append((moments, values))

    def settle(self, following: float = math.nan) -> None:
        rows, self._unsure = self._unsure, []
        if not rows:
            return
        # In whichever order the file runs, the clock turns back once, by most of an hour.
        turns = [n for n in range(1, len(rows)) if abs(rows[n][0][0] - rows[n - 1][0][0]) > 1800]
        ends = (self._last, rows[0][0]), (following, rows[-1][0])
        joined = {n for t, two in ends for n in (0, 1) if abs(t - two[n]) <= 2 * SLOWEST_CADENCE}
        if len(turns) == 1:
            first = int(rows[turns[0]][0] > rows[turns[0] - 1][0])
            folds = [first ^ (n >= turns[0]) for n in range(len(rows))]
        elif not turns and len(joined) == 1:
            folds = list(joined) * len(rows)
        else:
            self.fixes.left_out["ambiguous_time"] += len(rows)
            return
        for fold, (moments, values) in zip(folds, rows, strict=True):
            self.fixes.add(moments[fold], *values)


def read_tracks(content: bytes, what: str, how: Reading, strict: bool = False) -> dict[str, Fixes]:
    """By vehicle, or under "" if it names none. `strict` refuses an impossible speed."""
    first = next(rows := _rows(content, what), None)
    if first is None:
        return {}
    columns = _Columns(first, how.unit)
    day_first = how.day_first
    if day_first is None and re.search(r"^\D*\d\d?[/-]", columns.time(first)):
        day_first = infer_day_first(map(columns.time, chain([first], rows)))
    tracks: dict[str, _Track] = defaultdict(_Track)
    for row in _rows(content, what):
        vehicle = read_id(row, columns.vehicle) if columns.vehicle else ""
        track, text, values = tracks[vehicle], columns.time(row), columns.values(row)
        if len(tracks) > MAX_VEHICLES:
            raise row.error(f"a file can have {MAX_VEHICLES:,} vehicles at most")
        if strict and (values[0] < 0 or values[0] > MAX_KMH):
            raise row.error(f"a speed of {values[0]:g} is not between 0 and {MAX_KMH} km/h")
        if math.isnan(values[0]) and not columns.is_void(row):
            track.fixes.left_out["no_speed"] += 1  # another sensor's row, or an event's
            continue
        if not strict and _NO_TIME.fullmatch(text):
            track.fixes.left_out["impossible_time"] += 1
            continue
        zone = columns.zone or how.zones.get(vehicle, how.zone)
        try:
            if strict and _is_seconds(text):
                track.add(row.seconds(columns.times[0]), values)
            else:
                track.add(read_time(text, zone, day_first), values)
        except RepeatedTimeError as error:
            track.add_unsure(error.moments, values)
        except TimeError as error:
            title = "` with `".join(columns.times)
            raise row.error(f"`{title}` is {text[:60]!r}, which {error}") from None
    for track in tracks.values():
        track.settle()
    return {vehicle: track.fixes for vehicle, track in tracks.items()}


def _is_seconds(text: str) -> bool:
    """Into a clip. No recording lasts a million, and no clock reads less."""
    return bool(re.fullmatch(r"-?\d{1,6}([.,]\d*)? ?s?|\d+(:\d+){1,2}([.,]\d*)?", text))


def _rows(content: bytes, what: str) -> Iterator[Row]:
    return read_verbatim(content, what, ("t", "speed"), _column_name)


def _column_name(title: str) -> str:
    letters = assignment_columns.letters(title[:100])
    if name := next((name for name, form in _NAMES.items() if form.fullmatch(letters)), ""):
        return "t" if name == "date" else name
    return "vehicle_id" if assignment_columns.column_name(title) == "vehicle_id" else ""


class _Columns:
    def __init__(self, row: Row, unit: Unit | None) -> None:
        named = defaultdict(list)
        for title in row.cells:
            named[_column_name(title)].append(title)
        self.vehicle = assignment_columns.best(row, "vehicle_id") or next(
            iter(named["device"]), None
        )
        self.times = _time_titles(row, named["t"])
        self.zone = assignment_columns.stated_zone(row, self.times[::-1])
        stated = [(title, own) for title in named["speed"] if (own := _unit_in(title))]
        self._speed, self._unit = stated[0] if stated else (named["speed"][0], unit)
        self._others = [next(iter(named[n]), "") for n in ("course", "latitude", "longitude")]
        self._valid = next(iter(named["valid"]), "")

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
            raise InputError(f"Name the unit in {row.what}: a column `speed_kmh` or `speed_mph`.")
        course, north, east = (_number(row.cells.get(title, "")) for title in self._others)
        return math.nan if speed is None else speed * _KMH[unit or "kmh"], course, north, east


def _number(text: str) -> float:
    """A heading such as NE, or a place in words, costs only itself."""
    try:
        return float(text.replace(",", ".").removesuffix("°") or "nan")
    except ValueError:
        return math.nan


def _unit_in(title: str) -> Unit | None:
    letters = re.sub(r"[\W_]", "", title.lower())
    return next((unit for unit, form in _UNITS.items() if re.search(f"({form})$", letters)), None)


def _time_titles(row: Row, titles: list[str]) -> list[str]:
    """One, or a date and then a time of day. Of the same time twice, the one in UTC."""
    dates = [t for t in titles if _NAMES["date"].fullmatch(assignment_columns.letters(t))]
    times = [title for title in titles if title not in dates] or dates
    if len(times) > 1:
        times = [t for t in times if assignment_columns.stated_zone(row, [t])][:1] or times
    if len(times) > 1:
        raise assignment_columns.ambiguous(row, "time", times)
    text = row.text(times[0])
    alone = is_clock(text) or bool(re.fullmatch(r"0([.,]\d+)?", text))
    return [dates[0], times[0]] if alone and dates and dates != times else times
