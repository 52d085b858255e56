"""Turns a receiver's or a tracker's fixes into speeds, and leaves out what cannot be true."""

import math
import time
from array import array
from collections import Counter
from itertools import pairwise

import numpy as np

from gazeway_models.signals.schema import MAX_KMH
from gazeway_models.speeds import MAX_GAP, STANDING_KMH, Speeds

EARLIEST = 1104537600  # 2005: a camera or a receiver that has lost its clock starts before this
WRITTEN = 1798761600  # 2027: no clock that is right reads less
FUTURE_SECONDS = 2 * 86400  # room for a clock set to the wrong zone
EARTH_RADIUS_M = 6_371_000
JUMP_KMH, JUMP_SECONDS = 150.0, 2.0  # more than a crash on a motorway takes off
SPIKE_SECONDS = 3.0  # a run of fixes this short, beside a jump, is the faulty side of it
MOVING_KMH = 20.0
SLOWEST_CADENCE = 65.0  # seconds: trackers report each 30 or 60 s, and not on the dot
PARKED_CADENCE, PARKED_METRES = 915.0, 30.0  # and up to each quarter of an hour when parked
STEADY_METRES = 100.0  # two standing fixes further apart than this had a drive between them

_FIELDS = np.dtype([(name, float) for name in ("t", "kmh", "course", "latitude", "longitude")])


def is_plausible(moment: float) -> bool:
    return EARLIEST < moment < _latest()


def is_past(moment: float) -> bool:
    """For where this machine's clock can be trusted."""
    return moment < time.time() + FUTURE_SECONDS


def _latest() -> float:
    """A vehicle's computer may boot in 1970, or at its last shutdown, so this is generous."""
    return max(time.time(), WRITTEN) + 5 * 365 * 86400


class Fixes:
    """In 40 bytes each. NaN is not given, and a fix with no speed and no position is void."""

    def __init__(self, *parts: "Fixes") -> None:
        self._values = array("d")
        self.left_out: Counter[str] = Counter()  # by reason
        for part in parts:
            self._values.extend(part._values)
            self.left_out.update(part.left_out)

    def __len__(self) -> int:
        return len(self._values) * self._values.itemsize // _FIELDS.itemsize

    def add(
        self,
        t: float,
        kmh: float = math.nan,
        course: float = math.nan,
        latitude: float = math.nan,
        longitude: float = math.nan,
    ) -> None:
        self._values.extend((t, kmh, course, latitude, longitude))

    def span(self) -> list[float]:
        """The earliest time and the latest, if there are any."""
        times = np.frombuffer(self._values, _FIELDS)["t"]
        return [float(times.min()), float(times.max())] if len(times) else []

    def speeds(self, wall_clock: bool, from_receiver: bool = False) -> Speeds | None:
        rows = np.frombuffer(self._values, _FIELDS)
        if wall_clock:
            dated = (rows["t"] > EARLIEST) & (rows["t"] < _latest())
            self.left_out["impossible_time"] += int((~dated).sum())
            rows = rows[dated]
        _, firsts = np.unique(rows["t"], return_index=True)
        self.left_out["repeated"] += len(rows) - len(firsts)
        rows = _with_speeds(rows[firsts])
        self.left_out["void"] += int(np.isnan(rows["kmh"]).sum())
        self._void(rows, (rows["kmh"] < 0) | (rows["kmh"] > MAX_KMH), "impossible_speed")
        self._void(rows, _is_stale(rows), "stale")
        self._void(rows, _has_jumped(rows), "impossible_speed")
        if np.isnan(rows["kmh"]).all():
            return None
        # At a crawl a receiver's course spins.
        steering = (rows["kmh"] > STANDING_KMH) & (np.abs(rows["course"]) <= 360)
        rows["course"] = np.where(steering, rows["course"], np.nan) % 360
        rows = np.sort(np.concatenate([rows, self._bridges(rows)]), order="t")
        return Speeds(
            times=rows["t"].round(3).tolist(),
            kmh=_listed(rows["kmh"], 1) or [],
            course=_listed(rows["course"], 0),
            latitude=_listed(rows["latitude"], 5),
            longitude=_listed(rows["longitude"], 5),
            wall_clock=wall_clock,
            from_receiver=from_receiver,
        )

    def _void(self, rows: np.ndarray, bad: np.ndarray, reason: str) -> None:
        self.left_out[reason] += int(bad.sum())
        for name in ("kmh", "latitude", "longitude"):
            rows[name][bad] = np.nan

    def _bridges(self, rows: np.ndarray) -> np.ndarray:
        """Points between a slow tracker's fixes, where both ends say moving, or both standing.

        A long gap among frequent fixes is a tunnel, and stays unknown.
        """
        if len(rows) < 2:
            return rows[:0]
        gaps, apart = np.diff(rows["t"]), _metres(rows)
        beside = np.fmax(np.append(gaps[1:], np.nan), np.insert(gaps[:-1], 0, np.nan))
        usual = np.where(np.isnan(beside), gaps <= 3 * MAX_GAP, beside >= gaps / 2.5)
        ends = rows["kmh"][:-1], rows["kmh"][1:]
        standing = (np.maximum(*ends) < STANDING_KMH) & ~(apart > STEADY_METRES)
        agreed = (standing | (np.minimum(*ends) >= MOVING_KMH)) & (gaps <= SLOWEST_CADENCE)
        parked = standing & (apart <= PARKED_METRES) & (gaps <= PARKED_CADENCE)
        bridged = (gaps > MAX_GAP) & usual & (agreed | parked)
        lonely = (gaps > MAX_GAP) & ~bridged
        self.left_out["too_far_apart"] += int((np.r_[True, lonely] & np.r_[lonely, True]).sum())
        times = [
            rows["t"][at] + np.linspace(0, gaps[at], math.ceil(gaps[at] / (MAX_GAP - 1)) + 1)[1:-1]
            for at in np.flatnonzero(bridged).tolist()
        ]
        added = np.full(sum(map(len, times)), np.nan, _FIELDS)
        added["t"] = np.concatenate([[], *times])
        added["kmh"] = np.interp(added["t"], rows["t"], rows["kmh"])
        return added


def _with_speeds(rows: np.ndarray) -> np.ndarray:
    """A fix that states no speed takes the faster of its two legs: in doubt, the car was moving."""
    north, east = rows["latitude"], rows["longitude"]
    nowhere = (north == 0) & (east == 0)
    rows["kmh"][nowhere & (rows["kmh"] == 0)] = np.nan  # all zeros, as before the first fix
    nowhere |= ~((np.abs(north) <= 90) & (np.abs(east) <= 180))
    north[nowhere] = east[nowhere] = np.nan
    if len(rows) > 1:
        gaps = np.diff(rows["t"])
        legs = np.where(gaps <= SLOWEST_CADENCE, 3.6 * _metres(rows) / gaps, np.nan)
        moved = np.fmax(np.append(legs, np.nan), np.insert(legs, 0, np.nan))
        rows["kmh"] = np.where(np.isnan(rows["kmh"]), moved, rows["kmh"])
    return rows


def _metres(rows: np.ndarray) -> np.ndarray:
    north = rows["latitude"]
    east = (np.diff(rows["longitude"]) + 180) % 360 - 180
    degrees = np.hypot(np.diff(north), east * np.cos(np.radians(north[1:])))
    return np.asarray(np.radians(degrees) * EARTH_RADIUS_M)


def _is_stale(rows: np.ndarray) -> np.ndarray:
    """With no sky, some receivers repeat their last fix under a running clock."""
    apart = _metres(rows)
    same = (apart == 0) & (np.diff(rows["kmh"]) == 0) & (rows["kmh"][1:] >= MOVING_KMH)
    stale = np.zeros(len(rows), bool)
    stale[1:] = same & (np.diff(rows["t"]) >= 0.9) & (apart > 0).any()
    return stale


def _has_jumped(rows: np.ndarray) -> np.ndarray:
    """The side of a jump that is brief, or that is a speed of zero."""
    known, faulty = np.flatnonzero(~np.isnan(rows["kmh"])), np.zeros(len(rows), bool)
    t, kmh = rows["t"][known], rows["kmh"][known]
    jumps = np.flatnonzero((np.abs(np.diff(kmh)) > JUMP_KMH) & (np.diff(t) <= JUMP_SECONDS)) + 1
    for first, end in pairwise([0, *jumps.tolist(), len(known)] if len(jumps) else []):
        faulty[known[first:end]] = t[end - 1] - t[first] < SPIKE_SECONDS
        zeros = np.logical_and.accumulate(kmh[first:end] == 0)
        faulty[known[first:end][zeros]] |= bool(first) and not faulty[known[first - 1]]
    return faulty


def _listed(values: np.ndarray, digits: int) -> list[float | None] | None:
    if np.isnan(values).all():
        return None
    return [None if math.isnan(value) else value for value in values.round(digits).tolist()]
