"""Speeds from the CSV that a telematics system exports, for one vehicle or a fleet."""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import tzinfo
from itertools import chain

from gazeway_models.files.assignments import read_id
from gazeway_models.files.export_table import ExportTable
from gazeway_models.files.fixes import SLOWEST_CADENCE, Fixes
from gazeway_models.files.telematics_columns import TelematicsColumns, Values, is_traccar
from gazeway_models.files.times import RepeatedTimeError, TimeError, infer_day_first, read_time
from gazeway_models.signals.schema import MAX_KMH

MAX_VEHICLES = 20_000
_NO_TIME = re.compile(r"0*|(1970|000[01])-.*")  # a row of totals, or a tracker with no clock yet


@dataclass(frozen=True)
class Reading:
    """What a file may leave open."""

    zone: tzinfo | None = None  # of times with no offset
    zones: dict[str, tzinfo] = field(default_factory=dict)  # of vehicles that have their own
    day_first: bool | None = None
    vehicle_id: Callable[[str], str] = str  # the fleet's id for what the file calls a vehicle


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


def read_tracks(table: ExportTable, how: Reading, strict: bool = False) -> dict[str, Fixes]:
    """By vehicle, or under "" if it names none. `strict` refuses an impossible speed."""
    ragged = is_traccar(table)  # which does not quote the commas in an address
    first = next(rows := table.rows(ragged), None)
    if first is None:
        return {}
    columns = TelematicsColumns(table, first)
    day_first = how.day_first
    if day_first is None and re.search(r"^\D*\d\d?[/-]", columns.time(first)):
        day_first = infer_day_first(map(columns.time, chain([first], rows)))
    tracks: dict[str, _Track] = defaultdict(_Track)
    for row in table.rows(ragged):
        vehicle = how.vehicle_id(read_id(row, columns.vehicle)) if columns.vehicle else ""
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
