"""Finds the clock and the speed that a camera writes into its picture, and reads the clock.

Only their places and values leave here. A plate or a position beside them is never kept.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np

from gazeway_models.dating import LATEST
from gazeway_models.files import stamps
from gazeway_models.files.clip_names import Clock
from gazeway_models.files.stamps import Order, Span
from gazeway_models.vision.picture import Picture
from gazeway_models.vision.text import STEP, Area, Line, TextReader, cut
from gazeway_workers.telemetry.embedded import Gps
from gazeway_workers.video.sampling import TimedPicture

SURE = 0.9  # the least chance of any character that counts
PITCH = 16  # pixels that the recogniser gets for a character. Its cost grows with them
# Characters' widths to each side of a clock: what is cut, and what must stay free for a "PM".
CLOCK_MARGIN, CLOCK_ROOM = 4.0, 2.5
# Likewise for a speed, and a digit. It shifts as it grows, or as a sign lights up beside it.
SPEED_MARGIN, SPEED_ROOM = 6.0, 0.8
NARROWED = 4.6  # of that margin is left off at a first try
MAX_LINES = 12  # that are read in a search
MAX_SHOTS = 6  # on which a clock is tried, until it is seen to tick
TICK_SLACK, DRIFT = 1.5, 0.01  # by which a clock may differ from the video: seconds, and a share
# What a camera did not show in so many searches is looked for again only in every so many clips.
SEARCHES, SEARCH_AGAIN = 2, 10

Reading = dict[Order, Clock]  # of one frame


@dataclass(frozen=True)
class Field:
    """Where one value stands, with room to each side."""

    area: Area
    characters: float  # that fit across it

    def cut(self, picture: Picture) -> np.ndarray:
        return cut(picture, self.area, PITCH * self.characters)


@dataclass(frozen=True)
class Layout:
    """What one clip tells the next of the same camera."""

    size: tuple[int, int]  # of the picture. With another it is another camera
    clock: tuple[Field, ...] = ()  # two, if the date and the time stand apart
    speed: Field | None = None
    orders: tuple[Order, ...] = ()  # of the date's parts, that its dates have left possible
    misses: int = 0  # clips in a row that lacked something which was wanted


@dataclass(frozen=True)
class Wanted:
    """What no better source has given."""

    clock: bool = False
    speed: bool = False
    last: Layout | None = None

    def beside(self, gps: Gps) -> "Wanted":
        return Wanted(self.clock and not gps.start, self.speed and not gps.speeds, self.last)


@dataclass(frozen=True)
class Overlay:
    layout: Layout | None = None
    clocks: tuple[Clock, ...] = ()  # as the clip began: more than one if its date is ambiguous
    speed: Field | None = None  # for the segments to read


NOT_WANTED, UNREAD = Wanted(), Overlay()


def read_overlay(
    reader: TextReader, wanted: Wanted, shots: Sequence[TimedPicture], more: Iterable[TimedPicture]
) -> Overlay:
    """`shots` are decoded already. `more` are decoded only if those leave a clock unsure."""
    if not (shots and (wanted.clock or wanted.speed) and reader.ready):
        return Overlay(wanted.last)
    t, picture = shots[-1]  # a first frame may still be black
    layout, reading = _located(reader, wanted, picture)
    speed = layout.speed if wanted.speed else None
    if not (wanted.clock and layout.clock):
        return Overlay(layout, (), speed)

    readings = {t: reading} if reading else {}
    for count, (t, picture) in enumerate(chain(shots[:-1], more)):
        if t not in readings and (clocks := _clock_in(reader, layout.clock, picture)):
            readings[t] = clocks
        has_ticked = any(one != other for one, other in pairwise(readings.values()))
        if has_ticked or count + 1 == MAX_SHOTS:
            break
    starts = _starts(readings)
    # An earlier date of this camera settles the order, unless this one rules that out.
    starts = {order: c for order, c in starts.items() if order in layout.orders} or starts
    layout = replace(layout, orders=tuple(starts) or layout.orders)
    return Overlay(layout, tuple(dict.fromkeys(starts.values())), speed)


def _located(reader: TextReader, wanted: Wanted, picture: Picture) -> tuple[Layout, Reading]:
    """The last clip's layout, where this picture bears it out, and what its clock shows."""
    last, size = wanted.last, (picture.shape[0], picture.shape[1])
    layout = last if last and last.size == size else Layout(size)
    reading = _clock_in(reader, layout.clock, picture) if wanted.clock else {}
    no_clock, no_speed = wanted.clock and not reading, wanted.speed
    if wanted.speed and layout.speed:
        no_speed = speed_in(reader, narrowed(layout.speed.cut(picture))) is None
    misses = layout.misses + 1
    due = misses <= SEARCHES or misses % SEARCH_AGAIN == 0
    if (no_clock and layout.clock) or (due and (no_clock or no_speed)):
        clock, speed = _search(reader, picture)
        if no_clock and clock:
            layout, no_clock = replace(layout, clock=clock, orders=()), False
            reading = _clock_in(reader, clock, picture)
        if speed and (no_speed or not layout.speed):
            layout, no_speed = replace(layout, speed=speed), False
    return replace(layout, misses=misses if no_clock or no_speed else 0), reading


def narrowed(crop: np.ndarray) -> np.ndarray:
    """Of a speed's field, the part where it stood when it was found. That costs half as much."""
    side = STEP * round(NARROWED * PITCH / STEP)
    return crop[:, side:-side]


def speed_in(reader: TextReader, crop: np.ndarray) -> float | None:
    line = reader.read(crop)
    match stamps.speeds_in(line.text):
        case [stamp] if _is_sure(line, stamp.span):
            whole = line.places[stamp.span[0]] * crop.shape[1] / PITCH >= SPEED_ROOM + 0.5
            return stamp.kmh if whole else None
    return None


def _starts(readings: dict[float, Reading]) -> Reading:
    """The clock must be seen to run as the video does, in every frame that was read surely."""
    if len(readings) < 2:
        return {}
    first, final = min(readings), max(readings)

    def runs(order: Order, clock: Clock) -> bool:
        passed = {t: r[order].reading - clock.reading for t, r in readings.items() if order in r}
        in_step = (abs(s - (t - first)) <= TICK_SLACK + DRIFT * t for t, s in passed.items())
        return len(passed) == len(readings) and passed[final] > 0 and all(in_step)

    return {
        order: replace(clock, reading=round(clock.reading - first))
        for order, clock in readings[first].items()
        if runs(order, clock) and first <= clock.reading < LATEST
    }


def _clock_in(reader: TextReader, fields: Sequence[Field], picture: Picture) -> Reading:
    lines = [reader.read(field.cut(picture)) for field in fields]
    if (stamp := stamps.time_in(" ".join(line.text for line in lines))) is None:
        return {}
    for index, span in _spans_in(lines, stamp.spans):
        line, room = lines[index], (CLOCK_ROOM + 0.5) / fields[index].characters
        inside = room <= line.places[span[0]] and line.places[span[1] - 1] <= 1 - room
        if not (inside and _is_sure(line, span)):
            return {}
    return stamp.clocks


def _search(reader: TextReader, picture: Picture) -> tuple[tuple[Field, ...], Field | None]:
    """Two clocks or two speeds could be anything, so neither counts."""
    areas = reader.lines_in(picture)[:MAX_LINES]
    read = [(area, reader.read(cut(picture, area))) for area in areas]
    speeds = [
        _field(area, line, stamp.span, SPEED_MARGIN)
        for area, line in read
        for stamp in stamps.speeds_in(line.text)
    ]
    parts = [(area, line) for area, line in read if stamps.has_part_of_time(line.text)]
    lines, clock = [line for _, line in parts], []
    if stamp := stamps.time_in(" ".join(line.text for line in lines)):
        for index, span in _spans_in(lines, stamp.spans):
            clock.append(_field(*parts[index], span, CLOCK_MARGIN))
    return tuple(clock), speeds[0] if len(speeds) == 1 else None


def _spans_in(lines: Sequence[Line], spans: Sequence[Span]) -> Iterable[tuple[int, Span]]:
    """`spans` are of the lines joined by spaces. Gives each line's part, from first to last."""
    at = 0
    for index, line in enumerate(lines):
        own = [(a - at, b - at) for a, b in spans if at <= a < at + len(line.text)]
        if own:
            yield index, (min(own)[0], min(max(own)[1], len(line.text)))
        at += len(line.text) + 1


def _field(area: Area, line: Line, span: Span, margin: float) -> Field:
    width, count = area.right - area.left, span[1] - span[0]
    first, last = (area.left + width * line.places[n] for n in (span[0], span[1] - 1))
    reach = (margin + 0.5) * (last - first) / (count - 1)
    around = area._replace(left=first - reach, right=last + reach)
    return Field(Area(*(round(side, 4) for side in around)), count + 2 * margin)


def _is_sure(line: Line, span: Span) -> bool:
    """Of its digits, and of the A or P of "AM" and "PM". The patterns guard the rest."""
    return all(line.chances[n] >= SURE for n in range(*span) if line.text[n] in "0123456789ap")
