"""Wall-clock times as exports write them. What could mean two moments is refused.

A general parser such as dateutil's fills in what is missing and swaps day and month to fit.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

_YEARS = range(1970, 2201)
_SERIAL_EPOCH = datetime.fromisoformat("1899-12-30")  # day 0 in a spreadsheet
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_EXAMPLE = "write it like 2026-05-04T08:30:00+02:00"

_OFFSET = re.compile(r"(?:z|utc|gmt)|(?:utc|gmt)? ?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?")
_LAST_OFFSET = re.compile(rf" ?(?:{_OFFSET.pattern})$")
_CLOCK = re.compile(
    r"(?P<hour>\d\d?)(?=:| ?[ap])(?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))?)?"
    rf"(?: ?(?P<half>[ap])\.? ?m\.?)? ?\(?(?P<offset>{_OFFSET.pattern})?\)?(?: utc)?"
)
_DATE_AND_CLOCK = re.compile(rf"(?P<date>.*?\d)(?:t|,? (?:at |- )?){_CLOCK.pattern}")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})\.?"
_DATES = [
    re.compile(pattern)
    for pattern in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
        rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
        rf"{_DAY}[ /-]?{_MONTH},?[ /-]?{_YEAR}",
        rf"{_MONTH}[ -]{_DAY},?[ -]{_YEAR}",
    )
]
_SLASHED = re.compile(rf"(?<![\d/-])(\d\d?)[/-](\d\d?)[/-]{_YEAR}(?!\d)")
_COMPACT = re.compile(r"^((?:19|2[012])\d{6})t?(\d\d)(\d\d)(\d\d)?(?!\d)")
_MIDNIGHT = re.compile(r"[ T](0?0:00(:00(\.0+)?)?|12:00(:00)? AM)$")
_ISO = re.compile(r"20\d\d-\d\d-\d\d[T ]([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,6})?(Z|[+-]0\d:00)?")
_UNIX = re.compile(r"(\d{9,10}|\d{13})(?:[.,](\d+))?")
# Days and their fraction, which may come from a column of its own.
_SERIAL = re.compile(r"(\d{5,6})(?:(?:[.,]0*)?|(?: 0)?[.,](\d+)| (0))")


class TimeError(ValueError):
    """What is wrong and how to fix it, worded to follow `… is '8 May', which`."""


class OpenTimeError(TimeError):
    """The time is sound, but only the caller knows its zone, or the order of its day and month."""


class RepeatedTimeError(TimeError):
    def __init__(self, problem: str, moments: tuple[float, float]) -> None:
        super().__init__(problem)
        self.moments = moments


def join_date(date: str, clock: str | None = None) -> str:
    """From two columns. A database writes a date with midnight after it."""
    return date if clock is None else f"{_MIDNIGHT.sub('', date)} {clock}".strip()


def without_offset(text: str) -> str:
    """What the clock on the wall said, in the file's own spelling."""
    return _LAST_OFFSET.sub("", _plain(text))


def moments_of(local: datetime, zone: tzinfo | None) -> tuple[float, float]:
    """PEP 495: the two folds differ only in the hour that the clocks repeat or skip."""
    first, second = (local.replace(tzinfo=zone, fold=fold).timestamp() for fold in (0, 1))
    return first, second


def is_clock(text: str) -> bool:
    """Whether it is a time of day with no date."""
    return bool(_CLOCK.fullmatch(_plain(text)))


def is_dated(text: str) -> bool:
    """Whether it looks like a date or a time, as a place or a postcode does not."""
    text = _plain(text)
    shapes = (_CLOCK, _DATE_AND_CLOCK, _SLASHED, _UNIX, *_DATES)
    return bool(re.match(r"\d{5}[.,]\d|\d{8}", text)) or any(s.fullmatch(text) for s in shapes)


def infer_day_first(texts: Iterable[str]) -> bool | None:
    """None unless some slashed date shows the order and no other shows the opposite."""
    orders = set()
    for match in filter(None, map(_SLASHED.search, texts)):
        first, second, year = match.groups()
        if int(first) <= 12 < int(second):
            orders.add(False)
        elif int(second) <= 12 < int(first) and len(year) == 4:  # 26/05/04 may start with the year
            orders.add(True)
    return orders.pop() if len(orders) == 1 else None


def read_zone(text: str) -> tzinfo:
    """From `Europe/Berlin`, `UTC` or `+02:00`. An abbreviation such as CST names several."""
    if match := _OFFSET.fullmatch(_plain(text)):
        sign, hours, minutes = match.groups("0")
        offset = timedelta(hours=int(hours), minutes=int(minutes))
        return timezone(-offset if sign == "-" else offset)
    if "/" in text:
        with suppress(KeyError, ValueError, OSError):
            return ZoneInfo(text)
    raise TimeError("is no time zone: write it like Europe/Berlin or +02:00")


def read_time(
    text: str, zone: tzinfo | None, day_first: bool | None, after: float | None = None
) -> float:
    """Unix seconds. With `after`, a time of day alone is the next such time from that moment."""
    if _ISO.fullmatch(text):  # a day's telematics has a million of these
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            raise TimeError(f"is not in the calendar: {_EXAMPLE}") from None
        return moment.timestamp() if moment.tzinfo else _unix(moment, _known(zone))
    text = _plain(text)
    if unix := _UNIX.fullmatch(text):
        seconds = float(text.replace(",", ".")) / (1000 if len(unix[1]) == 13 else 1)
        _check_year(datetime.fromtimestamp(seconds, UTC).year)
        return seconds
    if serial := _SERIAL.fullmatch(text):
        if not (fraction := serial[2] or serial[3]):
            raise TimeError("has no time of day: add one, like 08:30")
        seconds = round(86400 * float(f"{serial[1]}.{fraction}"))
        return _unix(_SERIAL_EPOCH + timedelta(seconds=seconds), _known(zone))
    text = _COMPACT.sub(lambda m: f"{m[1]} {m[2]}:{m[3]}:{m[4] or '00'}", text)
    match = _CLOCK.fullmatch(text) or _DATE_AND_CLOCK.fullmatch(text)
    if match is None:
        if any(date.fullmatch(text) for date in (_SLASHED, *_DATES)):
            raise TimeError("has no time of day: add one, like 08:30")
        raise TimeError(f"cannot be read as a time: {_EXAMPLE}")
    zone = read_zone(match["offset"]) if match["offset"] else zone
    if match.re is _DATE_AND_CLOCK:
        return _unix(_date(match["date"], day_first) + _clock(match), _known(zone))
    if after is None:
        raise TimeError(f"has no date: {_EXAMPLE}")
    before = datetime.fromtimestamp(after, _known(zone)).replace(tzinfo=None)
    local = before.replace(hour=0, minute=0, second=0, microsecond=0) + _clock(match)
    return _unix(local + timedelta(days=local < before), _known(zone))


def _plain(text: str) -> str:
    # No time is this long, and the cut bounds the work of the patterns.
    return _WEEKDAY.sub("", " ".join(text[:200].lower().replace("\N{MINUS SIGN}", "-").split()))


def _date(text: str, day_first: bool | None) -> datetime:
    if re.fullmatch(r"\d{5}", text):
        return _SERIAL_EPOCH + timedelta(days=int(text))
    hint = ""
    if match := _SLASHED.fullmatch(text):
        first, second, year = match.groups()
        if day_first is None and int(first) != int(second):
            raise OpenTimeError(
                "is in a file that does not settle the order of day and month: "
                "add `?day_first=true` or `?day_first=false`"
            )
        day, month = (first, second) if day_first else (second, first)
        hint = f" with the {'day' if day_first else 'month'} first"
    elif match := next(filter(None, (date.fullmatch(text) for date in _DATES)), None):
        year, month, day = match.group("year", "month", "day")
    else:
        raise TimeError(f"cannot be read as a time: {_EXAMPLE}")
    _check_year(number := int(year) + 2000 * (len(year) == 2))
    try:
        return datetime(number, _MONTHS.get(month) or int(month), int(day))  # noqa: DTZ001
    except ValueError:
        raise TimeError(f"is not in the calendar{hint}: {_EXAMPLE}") from None


def _clock(match: re.Match[str]) -> timedelta:
    hour, half = int(match["hour"]), match["half"]
    seconds = 60 * int(match["minute"] or 0) + float((match["second"] or "0").replace(",", "."))
    if not (1 <= hour <= 12 if half else 3600 * hour + seconds <= 86400):  # 24:00 ends a day
        raise TimeError("is no time of day: write it like 20:30 or 8:30 PM")
    return timedelta(hours=hour % 12 + 12 * (half == "p") if half else hour, seconds=seconds)


def _known(zone: tzinfo | None) -> tzinfo:
    if zone is None:
        raise OpenTimeError(
            "has no offset from UTC: add its time zone, like `?timezone=Europe/Berlin`"
        )
    return zone


def _check_year(year: int) -> None:
    if year not in _YEARS:
        raise TimeError(f"is not between {_YEARS[0]} and {_YEARS[-1]}: correct the year")


def _unix(local: datetime, zone: tzinfo) -> float:
    _check_year(local.year)
    first, second = moments_of(local, zone)
    problem = f"in {zone}, as the clocks change: write it with its offset, like +02:00"
    if first < second:
        raise RepeatedTimeError(f"happens twice {problem}", (first, second))
    if first > second:
        raise TimeError(f"never happens {problem}")
    return first
