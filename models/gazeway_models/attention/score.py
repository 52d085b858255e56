"""The distraction score: 0 attentive to 100, in factors that add up to it, with an interval.

The burden is taken to come in lumps, at random, at a rate that is the driver's own. An
exponential prior on that rate has a gamma posterior, and the score is made of its mode.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from gazeway_models.attention.events import FACTOR_OF

OFF_ROAD = "eyes_off_road"
# What a second of an event weighs, against a second of a short look at something distracting.
WEIGHTS = {"low": 2.0, "medium": 5.0, "high": 10.0}
MIN_OBSERVED = 1.0  # seconds; a glimpse is no ground for a score
HALF_WAY = 0.4  # the weighted seconds, for each second observed, that score 50
LUMP = 3 * WEIGHTS["high"]  # the shortest serious `long_glance` of the default policy
# The prior weighs as much as this much attentive driving. It expects half of all drivers under
# 30 and one in twenty over 65: far wider than ordinary driving, so that it excuses no danger.
PRIOR_SECONDS = 120.0
Z = 1.645  # standard deviations to each side of a 90% interval

Burden = tuple[str, str, float]  # the type, severity and seconds of an event, or of several


@dataclass(frozen=True)
class Score:
    value: int | None
    factors: dict[str, int]
    interval: tuple[int, int] | None


@dataclass
class Triggered:
    """What triggered clips showed. They were sent for what they hold, so they are no sample."""

    observed: float = 0.0
    lead_up: float = 0.0  # seconds of driving, not seen, that they are taken to stand for too
    off_road: float = 0.0
    events: list[Burden] = field(default_factory=list)


def score(
    observed: float, off_road: float, events: Iterable[Burden], triggered: Triggered | None = None
) -> Score:
    """The first three are of continuous recordings, whose score `triggered` can only raise."""
    triggered = triggered or Triggered()
    if observed + triggered.observed + triggered.lead_up < MIN_OBSERVED:
        return Score(None, {}, None)
    continuous, more = _burdens(off_road, events), _burdens(triggered.off_road, triggered.events)
    burdens = {name: burden + more[name] for name, burden in continuous.items()}
    estimates = (
        _estimate(sum(continuous.values()), observed),
        _estimate(sum(burdens.values()), observed + triggered.observed + triggered.lead_up),
    )
    low, value, high = map(max, *estimates)
    return Score(value, _points(value, burdens), (low, high))


def _burdens(off_road: float, events: Iterable[Burden]) -> dict[str, float]:
    burdens = dict.fromkeys(FACTOR_OF.values(), 0.0) | {OFF_ROAD: off_road}
    for kind, severity, seconds in events:
        if kind in FACTOR_OF:
            burdens[FACTOR_OF[kind]] += WEIGHTS[severity] * seconds
    return burdens


def _estimate(burden: float, seconds: float) -> list[int]:
    """The low end, the score and the high end."""
    lumps, half_way = burden / LUMP, HALF_WAY * (seconds + PRIOR_SECONDS) / LUMP
    # The root of a Poisson count is nearly normal, with a standard deviation of a half.
    fewest = max(0.0, math.sqrt(lumps) - Z / 2) ** 2
    most = (math.sqrt(lumps + 1) + Z / 2) ** 2
    return [round(100 * count / (count + half_way)) for count in (fewest, lumps, most)]


def _points(total: int, burdens: dict[str, float]) -> dict[str, int]:
    """Whole points by largest remainder, so that they add up to the total."""
    whole = sum(burdens.values()) or 1.0
    exact = {name: total * burden / whole for name, burden in burdens.items()}
    points = {name: math.floor(value) for name, value in exact.items()}
    for name in sorted(exact, key=lambda n: points[n] - exact[n])[: total - sum(points.values())]:
        points[name] += 1
    return dict(sorted(points.items(), key=lambda item: -item[1]))
