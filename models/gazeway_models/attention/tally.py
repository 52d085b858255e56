"""Sums over a stretch of driving. They add up, so any period is the sum of its parts."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from gazeway_models.attention.decision_log import Entry
from gazeway_models.attention.detection import Detection
from gazeway_models.attention.events import FACTOR_OF
from gazeway_models.attention.glances import Glance
from gazeway_models.zones.sets import UNKNOWN

LONG = 2.0  # seconds: NHTSA's line between a glance and a long one


@dataclass
class Tally:
    """Seconds, all of them while the car moved."""

    moving: float = 0.0
    observed: float = 0.0
    off_road: float = 0.0  # in distracting zones, outside any event of the gaze
    # road_centre, lids_seen and shut; and for each zone its glances' count, seconds and long ones
    figures: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    unknown_speed: float = 0.0  # of those observed, in which the car was only taken to move

    @property
    def unknown_motion(self) -> bool:
        return rests_on_unknown_motion(self.unknown_speed, self.observed)

    @property
    def coverage(self) -> float | None:
        return round(self.observed / self.moving, 3) if self.moving else None

    def add(self, other: "Tally", share: float = 1.0) -> None:
        self.moving += share * other.moving
        self.observed += share * other.observed
        self.off_road += share * other.off_road
        self.unknown_speed += share * other.unknown_speed
        for name, value in other.figures.items():
            self.figures[name] += share * value


def rests_on_unknown_motion(unknown_speed: float, observed: float) -> bool:
    return round(unknown_speed, 3) > round(observed, 3) / 2


def count_up(
    entries: Iterable[Entry], glances: Sequence[Glance], events: Sequence[Detection]
) -> Tally:
    """A glance counts where it starts, and as long where it gets so. No sum waits for its end."""
    tally, start_of, drives = Tally(), attrgetter("start"), list[list[float]]()
    scored = deque(sorted((e for e in events if e.type in FACTOR_OF and e.of_gaze), key=start_of))
    accused_until = -math.inf
    for start, end, verdict, _, _ in entries:
        if not verdict.moving:
            continue
        seconds = end - start
        tally.moving += seconds
        if drives and drives[-1][1] == start:
            drives[-1][1] = end
        else:
            drives.append([start, end])
        if verdict.zone == UNKNOWN:
            continue
        tally.observed += seconds
        tally.unknown_speed += seconds * (not verdict.speed_known)
        while scored and scored[0].start <= start:
            accused_until = max(accused_until, scored.popleft().end)
        if verdict.kind == "distracting" and start >= accused_until:
            tally.off_road += seconds
        if verdict.on_centre:
            tally.figures["road_centre"] += seconds
        if verdict.lids_seen:
            tally.figures["lids_seen"] += seconds
            tally.figures["shut"] += seconds * verdict.shut
    for start, end in drives:
        _count_glances(tally, glances, start, end)
    return tally


def _count_glances(tally: Tally, glances: Sequence[Glance], start: float, end: float) -> None:
    first = bisect_right(glances, start, key=attrgetter("end"))
    for glance in glances[first : bisect_left(glances, end, first, key=attrgetter("start"))]:
        until = min(end, glance.end)
        tally.figures[f"count {glance.zone}"] += start <= glance.start
        tally.figures[f"seconds {glance.zone}"] += until - max(start, glance.start)
        tally.figures[f"long {glance.zone}"] += start <= glance.start + LONG + 0.002 < until
