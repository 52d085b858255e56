"""Sums over a stretch of driving. They add up, so any period is the sum of its parts."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from gazeway_models.attention.events import Event
from gazeway_models.attention.glances import Glance
from gazeway_models.attention.score import FACTOR_OF
from gazeway_models.attention.spans import Span
from gazeway_models.zones.sets import UNKNOWN

ROAD_CENTRE = 8.0  # degrees, for percent road centre
LONG = 2.0  # seconds: NHTSA's line between a glance and a long one


@dataclass
class Tally:
    """Seconds, all of them while the car moved."""

    moving: float = 0.0
    observed: float = 0.0
    off_road: float = 0.0  # in distracting zones, outside any event
    # road_centre, lids_seen and shut; and for each zone its glances' count, seconds and long ones
    figures: dict[str, float] = field(default_factory=lambda: defaultdict(float))

    @property
    def coverage(self) -> float | None:
        return round(self.observed / self.moving, 3) if self.moving else None

    def add(self, other: "Tally", share: float = 1.0) -> None:
        self.moving += share * other.moving
        self.observed += share * other.observed
        self.off_road += share * other.off_road
        for name, value in other.figures.items():
            self.figures[name] += share * value


def within(spans: Sequence[Span], start: float, end: float) -> Iterable[Span]:
    """The spans cut to a period."""
    first = bisect_right(spans, start, key=lambda span: span.end)
    for span in spans[first : bisect_left(spans, end, key=lambda span: span.start)]:
        inside = start <= span.start and span.end <= end
        yield span if inside else Span(max(span.start, start), min(span.end, end), span.reading)


def count_up(
    spans: Iterable[Span], glances: Sequence[Glance], events: Sequence[Event], min_speed: float
) -> Tally:
    """A glance counts, whole, where it starts."""
    tally = Tally()
    scored = [event for event in events if event.type in FACTOR_OF]
    starts = [glance.start for glance in glances]
    for span in spans:
        if not span.moving(min_speed):
            continue
        reading, seconds = span.reading, span.seconds
        tally.moving += seconds
        if reading.zone == UNKNOWN:
            continue
        tally.observed += seconds
        if span.kind == "distracting" and not any(e.start <= span.start < e.end for e in scored):
            tally.off_road += seconds
        if reading.direction and math.hypot(*reading.direction) <= ROAD_CENTRE:
            tally.figures["road_centre"] += seconds
        if reading.seen.eye_openness is not None:
            tally.figures["lids_seen"] += seconds
            tally.figures["shut"] += seconds * reading.shut
        for glance in glances[bisect_left(starts, span.start) : bisect_left(starts, span.end)]:
            length = glance.end - glance.start
            tally.figures[f"count {glance.zone}"] += 1
            tally.figures[f"seconds {glance.zone}"] += length
            tally.figures[f"long {glance.zone}"] += length > LONG + 0.002
    return tally
