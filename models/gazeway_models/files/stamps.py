"""The date, the time and the speed in a line of text that a camera writes into its picture."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from gazeway_models.files.clip_names import Clock
from gazeway_models.speeds import KMH_IN_MPH

Order = Literal["ymd", "dmy", "mdy"]
Span = tuple[int, int]
FASTEST_KMH = 250  # a stamp that says more was misread

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = f"({'|'.join(_MONTHS)})[a-z]*"
_HALF = r"[ap]\.? ?m\.?|[上下]午|午[前後]"
_AFTERNOON = "p", "下", "午後"
_TIME = re.compile(
    rf"(?:(?P<before>(?<![a-z])(?:{_HALF})) ?)?"
    r"(?P<hour>\d\d|(?<!\d)(?<!^\d )(?<! \d )\d) ?: ?(?P<minute>\d\d) ?: ?(?P<second>\d\d)"
    r"(?:\.\d{1,3}(?![\d./-]))?"
    rf"(?: ?(?P<after>{_HALF})(?![a-z]))?"
    r"(?P<zone> ?\(?(?:utc|gmt)(?: ?[+-]\d\d?(?::?\d\d)?)?|z\b|[+-]\d\d:\d\d)?"
)
# The recogniser often drops the space between the date and the time, so only two digits may touch
# the # that stands in the time's place.
_LAST = r"(\d{4}|\d\d|\d(?!#| \d))(?!\d)"
_DATES = (
    re.compile(rf"(?<![\d.])(\d{{4}}|\d\d|(?<!\d )(?<!#)\d) ?[-/.年] ?(\d\d?) ?[-/.月] ?{_LAST}"),
    re.compile(rf"(?<!\d)(\d{{4}}|\d\d?)[-/. ]*{_MONTH}[-/., ]*{_LAST}"),
    re.compile(rf"{_MONTH}[-/. ]*(\d\d?)[-/., ]+(\d{{4}})(?!\d)"),
)
# A space is easily dropped or made up, so the number must not follow a letter, as in "CH2 7km/h",
# nor a lone digit, which may be its own first.
_SPEED = re.compile(
    r"(?<![\da-z.,])(?<!\d:)(?<!\b\d )(?P<number>\d{1,3}(?:[.,]\d\d?)?) ?"
    r"(?:k ?m ?/? ?h|km?ph|км/ч|(?P<miles>mph|mi/h))"
)
_NOT_ITS_SPEED = re.compile(r"(limit|max|avg|average)\W*$")


@dataclass(frozen=True)
class TimeStamp:
    spans: tuple[Span, Span]  # of the date and of the time, in the text
    clocks: dict[Order, Clock]  # what it means in each order that makes a date of it


@dataclass(frozen=True)
class SpeedStamp:
    span: Span
    kmh: float


def time_in(text: str) -> TimeStamp | None:
    """None unless it has one date and one time, to the second."""
    text = _plain(text)
    if len(times := list(_TIME.finditer(text))) != 1:
        return None
    [time] = times
    rest = text[: time.start()] + "#" * len(time[0]) + text[time.end() :]
    dates = [date for pattern in _DATES for date in pattern.finditer(rest)]
    if len(dates) != 1 or (seconds := _seconds_of_day(time)) is None:
        return None
    clocks = {
        order: Clock(midnight + seconds - _offset(time["zone"] or ""), bool(time["zone"]))
        for order, midnight in _days(dates[0].groups()).items()
    }
    return TimeStamp((dates[0].span(), time.span()), clocks) if clocks else None


def has_part_of_time(text: str) -> bool:
    """Some cameras put the date on one line, and the time on another."""
    return any(pattern.search(_plain(text)) for pattern in (_TIME, *_DATES))


def speeds_in(text: str) -> list[SpeedStamp]:
    """A number with no unit is no speed."""
    stamps = []
    for match in _SPEED.finditer(text := _plain(text)):
        number = match["number"].replace(",", ".")
        kmh = float(number) * (KMH_IN_MPH if match["miles"] else 1)
        if kmh <= FASTEST_KMH and not _NOT_ITS_SPEED.search(text[: match.start()]):
            stamps.append(SpeedStamp(match.span(), round(kmh, 1)))
    return stamps


def _plain(text: str) -> str:
    """With each character in its place. The recogniser gives a zero for an O."""
    lower = "".join(each.lower()[0] for each in text)
    return re.sub("0ct(0ber)?|n0v|m0n", lambda word: word[0].replace("0", "o"), lower)


def _seconds_of_day(time: re.Match[str]) -> int | None:
    hour, minute, second = (int(time[name]) for name in ("hour", "minute", "second"))
    if half := time["after"] or time["before"]:
        afternoon = half.startswith(_AFTERNOON)
        if hour > 12 and not afternoon:
            return None
        hour = hour % 12 + 12 * afternoon if hour <= 12 else hour
    return 3600 * hour + 60 * minute + second if hour < 24 and max(minute, second) < 60 else None


def _offset(zone: str) -> int:
    if (match := re.search(r"([+-])(\d\d?):?(\d\d)?$", zone)) is None:
        return 0
    return int(f"{match[1]}1") * (3600 * int(match[2]) + 60 * int(match[3] or 0))


def _days(fields: tuple[str, ...]) -> dict[Order, float]:
    days: dict[Order, float] = {}
    orders: tuple[Order, ...] = "ymd", "dmy", "mdy"
    for order in orders:
        year, month, day = (fields[order.index(letter)] for letter in "ymd")
        if len(year) in (2, 4) and len(day) <= 2:
            with suppress(ValueError):
                number = _MONTHS.index(month) + 1 if month in _MONTHS else int(month)
                full_year = int(year) + 2000 * (len(year) == 2)
                days[order] = datetime(full_year, number, int(day), tzinfo=UTC).timestamp()
    return days
