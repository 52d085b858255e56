"""The distraction score: 0 attentive to 100, in factors that add up to it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from gazeway_models.attention.events import FACTOR_OF

OFF_ROAD = "eyes_off_road"
# What a second of an event weighs, against a second of a short look at something distracting.
WEIGHTS = {"low": 2.0, "medium": 5.0, "high": 10.0}
MIN_OBSERVED = 1.0  # seconds; a glimpse is no ground for a score
HALF_WAY = 0.4  # the weighted seconds, for each second observed, that score 50


@dataclass(frozen=True)
class Score:
    value: int | None
    factors: dict[str, int]


def score(observed: float, off_road: float, events: Iterable[tuple[str, str, float]]) -> Score:
    """`events` holds the type, severity and seconds of each event, or of each group of them."""
    if observed < MIN_OBSERVED:
        return Score(None, {})
    burdens = dict.fromkeys(FACTOR_OF.values(), 0.0) | {OFF_ROAD: off_road}
    for kind, severity, seconds in events:
        if kind in FACTOR_OF:
            burdens[FACTOR_OF[kind]] += WEIGHTS[severity] * seconds
    scale = 100 / (sum(burdens.values()) + HALF_WAY * observed)
    exact = {name: burden * scale for name, burden in burdens.items()}
    total = round(sum(exact.values()))
    # Whole points by largest remainder, so that they add up to the rounded total.
    points = {name: math.floor(value) for name, value in exact.items()}
    for name in sorted(exact, key=lambda n: points[n] - exact[n])[: total - sum(points.values())]:
        points[name] += 1
    return Score(total, dict(sorted(points.items(), key=lambda item: -item[1])))
