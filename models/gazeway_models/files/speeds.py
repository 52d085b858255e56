"""The car's speed over a recording: one number, a CSV series or a GPX track."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from xml.etree import ElementTree

import numpy as np
from pydantic import BaseModel

from gazeway_models.errors import InputError
from gazeway_models.files.sheet import Row, read_rows
from gazeway_models.observation import Observation
from gazeway_models.signals import schema

MAX_KMH = schema.MAX_KMH
MAX_GAP = 15.0  # seconds between two points, beyond which the speed between them is unknown
EDGE = 1.0  # seconds for which a point holds beside a gap
EARTH_RADIUS_M = 6_371_000
_UNITS = {"speed_kmh": 1.0, "speed_mph": 1.609344, "speed_m_s": 3.6}
_ALIASES = {
    **dict.fromkeys(("time", "timestamp", "seconds", "datetime", "date_time"), "t"),
    **dict.fromkeys(("kmh", "kph", "speed_kph", "speed_km_h"), "speed_kmh"),
    "mph": "speed_mph",
    "speed_mps": "speed_m_s",
}


class Speeds(BaseModel):
    kmh: list[float | None]  # None: unknown from the point before to the point after
    times: list[float] | None = None  # None: the one speed holds throughout
    wall_clock: bool = False  # whether `times` are Unix times, or seconds into the recording

    def at(self, t: np.ndarray, started_at: float) -> np.ndarray:
        """NaN where it is not known."""
        if self.times is None or not len(t):
            return np.full(len(t), self.kmh[0], float)
        origin = started_at if self.wall_clock else 0
        # A day's points are asked about a few seconds at a time.
        first = max(0, bisect_left(self.times, origin + t.min()) - 2)
        near = slice(first, bisect_left(self.times, origin + t.max()) + 2)
        times = np.array(self.times[near]) - origin
        padded = np.concatenate([[-np.inf], times, [np.inf]])
        index = np.searchsorted(times, t)
        before, after = t - padded[index], padded[index + 1] - t
        known = (before + after <= MAX_GAP) | (np.minimum(before, after) <= EDGE)
        return np.where(known, np.interp(t, times, np.array(self.kmh[near], float)), np.nan)

    def touches(self, started_at: float, duration: float) -> bool:
        start = started_at if self.wall_clock else 0
        return self.times is None or (
            self.times[0] - EDGE <= start + duration and self.times[-1] + EDGE >= start
        )

    def apply(self, observations: Sequence[Observation], started_at: float) -> list[Observation]:
        speeds = self.at(np.array([seen.t for seen in observations]), started_at).round(1)
        return [
            seen if np.isnan(speed) else replace(seen, speed_kmh=speed)
            for seen, speed in zip(observations, speeds.tolist(), strict=True)
        ]


def read_speeds(content: bytes, what: str = "the speed file") -> Speeds:
    is_xml = content.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<")
    points, wall_clock = (_gpx(content, what), True) if is_xml else _csv(content, what)
    if not points:
        raise InputError(f"There is no speed in {what}.")
    times = sorted(points)
    return Speeds(kmh=[round(points[t], 1) for t in times], times=times, wall_clock=wall_clock)


def _csv(content: bytes, what: str) -> tuple[dict[float, float], bool]:
    points: dict[float, float] = {}
    clocks = set()
    for row in read_rows(content, what, ("t",), _ALIASES):
        column = next((name for name in _UNITS if name in row.cells), None)
        if column is None:
            if len(row.cells) == 1 and points:  # a row that ends before its empty speed
                continue
            raise InputError(f"Name the unit in {what}: a column `speed_kmh` or `speed_mph`.")
        speed = row.number(column, "km/h" if column == "speed_kmh" else "mph")
        if speed is None:
            continue
        if not 0 <= speed * _UNITS[column] <= MAX_KMH:
            raise row.error(f"a speed of {speed:g} is not between 0 and {MAX_KMH} km/h")
        t = _time(row)
        clocks.add(t > 1e9)  # no recording is that long, and no clock reads less
        points[t] = speed * _UNITS[column]
    if len(clocks) > 1:
        raise InputError(f"Times of day and seconds into the clip are mixed in {what}.")
    return points, True in clocks


def _time(row: Row) -> float:
    text = row.text("t")
    if not any(mark in text[1:] for mark in "-/") and text.count(".") < 2:
        seconds = row.seconds("t")
        return seconds / 1000 if seconds > 1e12 else seconds  # Unix time in milliseconds
    try:
        moment = datetime.fromisoformat(text.upper().replace(" UTC", "Z"))
    except ValueError:
        raise row.error(f"write the time {text[:40]!r} like 2026-05-04T08:30:00+02:00") from None
    if moment.tzinfo is None:
        raise row.error(f"the time {text!r} needs its offset from UTC, like +02:00 or Z")
    return moment.timestamp()


def _gpx(content: bytes, what: str) -> dict[float, float]:
    """A point's own speed where it has one, and otherwise the speed between its neighbours."""
    if b"<!ENTITY" in content:
        raise InputError(f"XML entities are not allowed in {what}.")
    fixes = {}
    try:
        for point in ElementTree.fromstring(content).iterfind(".//{*}trkpt"):
            if text := point.findtext("{*}time", "").strip():
                moment = datetime.fromisoformat(text)
                stated = float(point.findtext(".//{*}speed") or "nan")  # metres a second
                place = float(point.attrib["lat"]), float(point.attrib["lon"])
                # GPX times are UTC, also where they do not say so.
                fixes[moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()] = *place, stated
    except (ElementTree.ParseError, KeyError, ValueError) as error:
        raise InputError(f"Cannot read {what} as GPX: {error}.") from error
    if not fixes:
        return {}
    times = np.array(sorted(fixes))
    lat, lon, stated_speeds = np.array([fixes[t] for t in times]).T
    east = (np.diff(lon) + 180) % 360 - 180
    degrees = np.hypot(np.diff(lat), east * np.cos(np.radians(lat[1:])))
    legs = np.radians(degrees) * EARTH_RADIUS_M / np.diff(times)
    legs[np.diff(times) > MAX_GAP] = np.nan
    # The faster of a point's two legs: in doubt, the car was moving.
    moved = np.fmax(np.append(legs, np.nan), np.insert(legs, 0, np.nan))
    kmh = 3.6 * np.where(np.isnan(stated_speeds), moved, stated_speeds)
    return {t: v for t, v in zip(times.tolist(), kmh.tolist(), strict=True) if 0 <= v <= MAX_KMH}
