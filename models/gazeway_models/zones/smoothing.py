"""A median over time. Frames crowd around each change, and must not outvote the rest."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

LONGEST = 0.1  # seconds that one frame can speak for
TIE = 0.003  # forgives timestamps rounded to milliseconds


def seconds_of(times: Sequence[float]) -> list[float]:
    """The time that each frame stands for: halfway to each of its neighbours."""
    steps = [min(b - a, LONGEST) for a, b in pairwise(times)] or [LONGEST]
    return [(a + b) / 2 for a, b in pairwise([steps[0], *steps, steps[-1]])][: len(times)]


def median_in_time(values_and_seconds: Iterable[tuple[float, float]]) -> float:
    values, seconds = zip(*sorted(values_and_seconds), strict=True)
    half = sum(seconds) / 2
    index, below = next((i, s) for i, s in enumerate(accumulate(seconds)) if s > half - TIE)
    tied = below < half + TIE and index + 1 < len(values)
    return float((values[index] + values[index + 1]) / 2 if tied else values[index])
