"""Observations in order, from a source that may be too long to hold."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from gazeway_models.observation import Observation


@dataclass(frozen=True)
class Timeline:
    """`runs` gives short runs of observations, earliest first. Each pass calls it anew."""

    runs: Callable[[], Iterable[Sequence[Observation]]]

    def __iter__(self) -> Iterator[Observation]:
        last = -math.inf
        for run in self.runs():
            for seen in in_order(run):
                if seen.t > last:
                    last = seen.t
                    yield seen


def in_order(observations: Iterable[Observation]) -> list[Observation]:
    """One observation for each instant, however they were cut, ordered or repeated."""
    by_time = {round(seen.t, 3): seen for seen in observations}
    return [by_time[t] for t in sorted(by_time)]
