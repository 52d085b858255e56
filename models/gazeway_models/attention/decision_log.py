"""What was decided for each span, in 18 bytes, so that a day of them is small enough to keep."""

import math
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from gazeway_models.attention.events import offences_in
from gazeway_models.attention.spans import Span
from gazeway_models.zones.sets import Kind

ROAD_CENTRE = 8.0  # degrees, for percent road centre
CELL = 4  # degrees, the side of a square of the gaze map
_NO_CELL = -128


class Decision(NamedTuple):
    zone: str
    reason: str | None
    target: str | None  # the zone that the rules judged
    kind: Kind | None
    moving: bool
    speed_known: bool
    on_centre: bool
    lids_seen: bool
    shut: bool
    yawning: bool
    offences: tuple[str, ...]  # the types of those that it shows
    phone_model_missing: bool


class Entry(NamedTuple):
    start: float
    end: float
    verdict: Decision
    confidence: float
    cell: tuple[int, int] | None  # the yaw and pitch of its middle, from the road centre

    @property
    def seconds(self) -> float:
        return self.end - self.start


@dataclass
class DecisionLog:
    """Its spans follow one another with no gap."""

    min_speed: float
    _edges: "array[float]" = field(default_factory=lambda: array("d"))
    _codes: "array[int]" = field(default_factory=lambda: array("I"))
    _confidences: "array[float]" = field(default_factory=lambda: array("f"))
    _cells: "array[int]" = field(default_factory=lambda: array("b"))  # yaw and pitch by turns
    _verdicts: list[Decision] = field(default_factory=list)
    _code_of: dict[Decision, int] = field(default_factory=dict)

    def extend(self, spans: Iterable[Span]) -> None:
        for span in spans:
            reading, direction = span.reading, span.reading.direction
            verdict = Decision(
                reading.zone,
                reading.reason,
                reading.target.name if reading.target else None,
                span.kind,
                span.moving(self.min_speed),
                span.speed is not None,
                direction is not None and math.hypot(*direction) <= ROAD_CENTRE,
                reading.seen.eye_openness is not None,
                reading.shut,
                span.yawning == "during",
                offences_in(reading.seen),
                reading.seen.phone_model_missing,
            )
            if verdict not in self._code_of:
                self._code_of[verdict] = len(self._verdicts)
                self._verdicts.append(verdict)
            self._edges.extend([span.end] if self._edges else [span.start, span.end])
            self._codes.append(self._code_of[verdict])
            self._confidences.append(reading.confidence)
            self._cells.extend(map(_square, direction) if direction else (_NO_CELL, _NO_CELL))

    def __iter__(self) -> Iterator[Entry]:
        return self.within(-math.inf, math.inf)

    def at(self, t: float) -> Entry:
        """The span that holds a frame's time, or else the nearest."""
        index = self._index(t + 1e-4)
        return self._entry(index, self._edges[index], self._edges[index + 1])

    def within(self, start: float, end: float) -> Iterator[Entry]:
        """The spans cut to a period."""
        for index in range(self._index(start), len(self._codes)):
            first, last = max(start, self._edges[index]), min(end, self._edges[index + 1])
            if first >= last:
                return
            yield self._entry(index, first, last)

    def _index(self, t: float) -> int:
        return max(0, bisect_right(self._edges, t, hi=len(self._codes)) - 1)

    def _entry(self, index: int, start: float, end: float) -> Entry:
        yaw, pitch = self._cells[2 * index], self._cells[2 * index + 1]
        cell = None if yaw == _NO_CELL else (CELL * yaw, CELL * pitch)
        verdict = self._verdicts[self._codes[index]]
        return Entry(start, end, verdict, self._confidences[index], cell)


def _square(degrees: float) -> int:
    return max(-127, min(127, round(degrees / CELL)))
