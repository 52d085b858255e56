"""The GPS fixes inside a video, each at its second of the clip."""

import json
import math
import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import Any

from gazeway_models.dating import ZONE_STEP
from gazeway_models.files.clip_names import Clock
from gazeway_models.files.fixes import Fixes, is_plausible
from gazeway_models.files.gps_logs import KNOT
from gazeway_models.speeds import Speeds
from gazeway_workers.telemetry import exiftool

SLACK = 2.0  # seconds by which a fix and its frame can differ: cameras keep one a second
_KMH = {"M": 1.609344, "N": KNOT}
_SAMPLE = re.compile(rb"Type='gps ', Sample (\d+) of (\d+) .*\n[ |]*GPSDateTime = (.+)")

Tags = dict[str, Any]


@dataclass(frozen=True)
class Gps:
    start: float | None = None  # of the clip
    speeds: Speeds | None = None  # in the clip's seconds
    time_lapse: bool = False


def read_embedded(path: Path, container: str, duration: float, clock: Clock | None) -> Gps:
    # The third level finds a TS's unlisted stream, but would make it parse all H.264 in an MP4.
    depth = "-ee3" if container == "mpegts" else "-ee"
    samples, timed = _samples(path, depth)
    moments = [_moment(tags.get("GPSDateTime")) if timed else None for tags in samples]
    offsets = [tags.get("SampleTime") for tags in samples]
    if samples and all(isinstance(t, int | float) for t in offsets):
        starts = [m - t for m, t in zip(moments, offsets, strict=True) if m and t is not None]
        start = next(iter(_near_the_median(starts, SLACK)), None)
        # A fix whose clock has stopped is stale.
        fresh = [not m or m != before for before, m in pairwise([None, *moments])]
        laid = zip(offsets, samples, fresh, strict=True)
        return Gps(start, _speeds([(t, tags) for t, tags, new in laid if new and t is not None]))
    if not (times := [moment for moment in moments if moment]):
        return Gps()
    usual = _near_the_median(times, duration + SLACK)
    if len(usual) < len(times) / 2:
        return Gps(min(times), time_lapse=True)
    first, last = min(usual), max(usual)
    start = first if fills(first, last, duration) else _by_index(path, duration)
    if start is None and (start := by_clock(first, last, duration, clock)) is None:
        # Most likely a cold start. That is near enough for a date, but not to lay speeds by.
        return Gps(round(last + 1 - duration))
    laid_out = ((m, tags) for m, tags in zip(moments, samples, strict=True) if m)
    return Gps(start, _speeds([(m - start, tags) for m, tags in laid_out if first <= m <= last]))


def fills(first: float, last: float, duration: float) -> bool:
    return last - first + 1 > duration - SLACK / 2


def by_clock(first: float, last: float, duration: float, clock: Clock | None) -> float | None:
    """The clip's start, if the camera's clock holds all these fixes in it, in whatever zone."""
    if clock is None:
        return None
    start = clock.reading + ZONE_STEP * math.floor((first + SLACK - clock.reading) / ZONE_STEP)
    return min(start, first) if last <= start + duration + SLACK else None


def _near_the_median(values: list[float], reach: float) -> list[float]:
    middle = median_low(values or [0.0])
    return [value for value in values if abs(value - middle) <= reach]


def _samples(path: Path, depth: str) -> tuple[list[Tags], bool]:
    """Each fix's tags, and whether their times are the receiver's."""
    wanted = "-GPS*", "-SampleTime", "-Warning", "-ExifToolVersion"
    output = exiftool.run(path, depth, "-n", "-json", "-G3", "-api", "QuickTimeUTC=1", *wanted)
    documents: dict[str, Tags] = defaultdict(dict)
    try:
        [found] = json.loads(output)
    except ValueError as error:  # it names its version even where it finds nothing else
        raise exiftool.ExifToolError(exiftool.FAILED) from error
    for key, value in found.items():
        document, _, name = key.partition(":")
        documents[document][name] = value
    # Garmin's have none, and ExifTool makes some from the camera's clock.
    timed = not any("Approximating" in str(tags.get("Warning")) for tags in documents.values())
    about = {"version": documents["Main"].get("ExifToolVersion", 0)}
    fixes = (tags | about for name, tags in documents.items() if re.fullmatch(r"Doc\d+", name))
    return [tags for tags in fixes if tags.keys() & {"GPSLatitude", "GPSSpeed"}], timed


def _by_index(path: Path, duration: float) -> float | None:
    """ExifTool drops Novatek's void fixes. Only its log says how many came before a valid one."""
    for number, count, text in _SAMPLE.findall(exiftool.run(path, "-ee", "-v2")):
        if moment := _moment(text.decode(errors="replace")):
            return moment - round((int(number) - 1) * duration / int(count))
    return None


def _moment(text: object) -> float | None:
    try:
        moment = datetime.fromisoformat(str(text).strip().replace(":", "-", 2))
        seconds = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None
    return seconds if is_plausible(seconds) else None


def _unit(tags: Tags) -> float:
    """In km/h. NaN leaves it to the positions."""
    if "GPSSpeed3D" not in tags:
        return _KMH.get(tags.get("GPSSpeedRef", ""), 1)
    # Somewhere between these versions, ExifTool began to convert GoPro's from m/s.
    version = float(tags["version"])
    return 3.6 if version <= 12.76 else 1 if version >= 13.54 else math.nan


def _speeds(laid: list[tuple[float, Tags]]) -> Speeds | None:
    laid = sorted(laid, key=lambda fix: fix[0])
    cadence = max(1, median_low([b[0] - a[0] for a, b in pairwise(laid)] or [1]))
    fixes, last = Fixes(), -cadence
    for t, tags in laid:
        if t - last < 0.9:  # one a second is enough
            continue
        if t - last > 2.5 * cadence:  # void ones were dropped, and no speed holds over them
            fixes.add(t - 1)
        last = t
        speed, course, north, east = (
            value if isinstance(value := tags.get(f"GPS{name}"), int | float) else math.nan
            for name in ("Speed", "Track", "Latitude", "Longitude")
        )
        speed *= _unit(tags)
        if tags.get("GPSStatus") == "V" or tags.get("GPSMeasureMode") in (0, 1):
            fixes.add(t)
        else:
            fixes.add(t, speed, course, north, east)
    return fixes.speeds(wall_clock=False)
