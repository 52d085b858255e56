"""The files that receivers and dashcams keep their fixes in: GPX, NMEA, and 70mai's."""

import io
import math
import re
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise
from xml.etree import ElementTree

from pynmeagps import VALNONE, NMEAMessageError, NMEAParseError, NMEAReader, NMEATypeError

from gazeway_models.errors import InputError
from gazeway_models.files.clip_names import time_in_name
from gazeway_models.files.fixes import Fixes

KNOT = 1.852
# BlackVue puts its own clock before each sentence.
_RMC = re.compile(rb"\$G[A-Z]RMC,[ -)+-~]{10,100}\*[0-9A-Fa-f]{2}")
# Seconds on a clock of its own, validity, position, course, cm/s, three forces, and the clip.
_70MAI = re.compile(
    rb"^(\d{9,10}),([AV]),(-?\d+\.\d+),(-?\d+\.\d+),-?\d+,(\d{1,6}),(?:-?\d+,){3}([\w.-]+)", re.M
)


def is_gpx(content: bytes) -> bool:
    return content[:1000].removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<")


def is_nmea(content: bytes) -> bool:
    return bool(_RMC.search(content, endpos=100_000))


def is_70mai(content: bytes) -> bool:
    return bool(_70MAI.search(content, endpos=1000))


def read_gpx(content: bytes, what: str) -> dict[str, Fixes]:
    """By each track's name. Points are dropped as they are read, so a day takes little memory."""
    if b"<!ENTITY" in content:
        raise InputError(f"XML entities are not allowed in {what}.")
    tracks: dict[str, Fixes] = {}
    name, parents = "", list[ElementTree.Element]()
    try:
        for event, element in ElementTree.iterparse(io.BytesIO(content), ("start", "end")):
            if event == "start":
                parents.append(element)
                continue
            parents.pop()
            match element.tag.rpartition("}")[2]:
                case "name" if parents and parents[-1].tag.endswith("trk"):
                    name = (element.text or "").strip()
                case "trk":
                    name = ""
                case "trkpt" if parents:
                    _add_point(tracks.get(name) or tracks.setdefault(name, Fixes()), element)
                    parents[-1].clear()
    except (ElementTree.ParseError, LookupError, ValueError, OverflowError) as error:
        raise InputError(f"Cannot read {what} as GPX: {error}.") from error
    return tracks


def _add_point(fixes: Fixes, point: ElementTree.Element) -> None:
    given = {child.tag.rpartition("}")[2]: (child.text or "").strip() for child in point.iter()}
    if given.get("time"):
        moment = datetime.fromisoformat(given["time"])
        # GPX times are UTC, also where they do not say so.
        t = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        if given.get("fix") == "none":
            fixes.add(t)
        else:
            speed, course = (float(given.get(name) or "nan") for name in ("speed", "course"))
            fixes.add(t, 3.6 * speed, course, *(float(point.attrib[n]) for n in ("lat", "lon")))


def read_nmea(content: bytes) -> Fixes:
    """A void sentence's own time may be anything, so it is placed by the valid ones."""
    fixes, void, last = Fixes(), 0, None
    for sentence in _RMC.finditer(content):
        if (fix := read_rmc(sentence[0])) is None:
            void += 1
            continue
        if void:
            fixes.add(fix[0] - void if last is None else (last + fix[0]) / 2)
        fixes.add(*fix)
        void, last = 0, fix[0]
    if void and last:
        fixes.add(last + void)
    return fixes


def read_rmc(sentence: bytes) -> tuple[float, float, float, float, float] | None:
    """Its time, km/h, course and position, or None unless it is a valid fix."""
    with suppress(NMEAParseError, NMEATypeError, NMEAMessageError, TypeError, ValueError):
        # Tools that cut or anonymise a log leave its checksums wrong.
        rmc = NMEAReader.parse(sentence, validate=VALNONE)
        # An estimated fix is the last one carried on.
        if getattr(rmc, "status", "") == "A" and getattr(rmc, "posMode", "") not in ("E", "N"):
            t = datetime.combine(rmc.date, rmc.time, UTC).timestamp()
            given = (getattr(rmc, name, "") for name in ("spd", "cog", "lat", "lon"))
            knots, course, north, east = (math.nan if v == "" else float(v) for v in given)
            return t, KNOT * knots, course, north, east
    return None


def read_70mai(content: bytes, clip_name: str) -> Fixes:
    """One clip's, in its own seconds. The log's clock is in no known zone, so it dates nothing.

    A line that is the first to name a clip ties that clock to the one in the clips' names.
    """
    fixes, start = Fixes(), time_in_name(clip_name)
    stamp = re.search(r"\d{8}-\d{6}", clip_name)
    at = content.find(stamp[0].encode()) if stamp else -1
    if start is None or at < 0:
        return fixes
    lines = _70MAI.findall(content, max(0, at - 1000), at + 100_000)  # a card's log spans months
    for before, line in pairwise(lines):
        named = time_in_name(line[5].decode())
        turn = before[5] != line[5] and 0 < int(line[0]) - int(before[0]) <= 2
        if named and turn and start in (named, time_in_name(before[5].decode())):
            origin = int(line[0]) - (named.reading - start.reading)
            for t, validity, north, east, speed, name in lines:
                if stamp and stamp[0] in name.decode() and validity == b"A":
                    place = float(north), float(east)
                    fixes.add(int(t) - origin, 0.036 * int(speed), math.nan, *place)
            break
    return fixes
