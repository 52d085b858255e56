"""Cuts a telematics export into each vehicle's hours, and says what it left out."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gazeway_models.errors import InputError
from gazeway_models.files import gps_logs
from gazeway_models.files.export_table import ExportTable
from gazeway_models.files.fixes import Fixes
from gazeway_models.files.speeds import read_log
from gazeway_models.files.telematics import Reading, read_tracks
from gazeway_models.files.telematics_columns import TELEMATICS
from gazeway_models.speeds import MAX_GAP, Period, Speeds

WHAT = TELEMATICS.what
PIECE_SECONDS = 3600.0


@dataclass(frozen=True)
class Piece:
    start: float
    end: float
    points: int
    content: bytes


@dataclass(frozen=True)
class Track:
    """One vehicle's part of an export, ready to be stored."""

    vehicle_id: str
    used: int  # rows
    left_out: dict[str, int]  # rows, by reason
    seconds: float  # whose speed it makes known
    pieces: list[Piece]
    sha256: str

    @property
    def period(self) -> Period | None:
        return (self.pieces[0].start, self.pieces[-1].end) if self.pieces else None


def is_log(content: bytes) -> bool:
    """Whether it is a receiver's own file, which has no columns."""
    return gps_logs.is_gpx(content) or gps_logs.is_nmea(content)


def read_export(
    content: bytes, table: ExportTable | None, vehicle_id: str | None, how: Reading
) -> list[Track]:
    """`table` is None for a log. With a vehicle, the rows of any other are left out."""
    if table:
        found = read_tracks(table, how)
    elif vehicle_id and (log := read_log(content, WHAT)) is not None:
        found = {vehicle_id: log}
    else:
        raise InputError("A GPX or NMEA file names no vehicle: add `?vehicle_id=`.")
    if "" in found and not vehicle_id:
        raise InputError(f"No column in {WHAT} names the vehicle: add one, or `?vehicle_id=`.")
    if vehicle_id and len(found) == 1:  # a tracker may know it by another name
        found = {vehicle_id: found.popitem()[1]}
    if not found or (vehicle_id and vehicle_id not in found):
        raise InputError(f"There is no row{f' of `{vehicle_id}`' * bool(found)} in {WHAT}.")
    digest = hashlib.sha256(content).hexdigest()
    return [
        _track(name, fixes, digest)
        if vehicle_id in (None, name)
        else Track(name, 0, {"other_vehicle": len(fixes)}, 0, [], digest)
        for name, fixes in found.items()
    ]


def _track(vehicle_id: str, fixes: Fixes, digest: str) -> Track:
    unread, speeds = fixes.left_out.total(), fixes.speeds(wall_clock=True)
    used = len(fixes) + unread - fixes.left_out.total()
    if speeds is None or not used:
        return Track(vehicle_id, 0, dict(+fixes.left_out), 0, [], digest)
    gaps, kmh = np.diff(speeds.times or []), np.array(speeds.kmh, float)
    seconds = round(float(gaps[(gaps <= MAX_GAP) & ~np.isnan(np.diff(kmh))].sum()), 1)
    return Track(vehicle_id, used, dict(+fixes.left_out), seconds, list(_pieces(speeds)), digest)


def _pieces(speeds: Speeds) -> Iterator[Piece]:
    times = np.array(speeds.times)
    for hour in np.unique(times // PIECE_SECONDS * PIECE_SECONDS).tolist():
        first, end = np.searchsorted(times, (hour, hour + PIECE_SECONDS))
        # It runs on to the next hour's first point, if nothing unknown lies between them.
        last = end if end < len(times) and times[end] - times[end - 1] <= MAX_GAP else end - 1
        period = float(times[first]), float(times[last])
        yield Piece(*period, int(end - first), speeds.cut(*period).packed())
