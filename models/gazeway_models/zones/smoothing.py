"""A median over time. Frames crowd around each change, and must not outvote the rest."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

TIE = 0.003  # forgives timestamps rounded to milliseconds


def seconds_of(times: Sequence[float], start: float, end: float) -> list[float]:
    """The part of a period that each frame in it stands for: halfway to its neighbours."""
    edges = [start, *((a + b) / 2 for a, b in pairwise(times)), end]
    return [b - a for a, b in pairwise(edges)]


def median_in_time(values_and_seconds: Iterable[tuple[float, float]]) -> float:
    values, seconds = zip(*sorted(values_and_seconds), strict=True)
    half = sum(seconds) / 2
    index, below = next((i, s) for i, s in enumerate(accumulate(seconds)) if s > half - TIE)
    tied = below < half + TIE and index + 1 < len(values)
    return float((values[index] + values[index + 1]) / 2 if tied else values[index])
