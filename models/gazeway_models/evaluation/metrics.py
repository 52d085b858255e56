"""Figures from a method's decisions. `unknown` is wrong like any other miss."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from gazeway_models.zones.sets import UNKNOWN

SHARES = (0.1, 0.2, 0.37, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)  # Fridman's pruning kept about 37%
STACK = "center_stack"


class Decision(NamedTuple):
    truth: str
    zone: str
    confidence: float


class Kept(BaseModel):
    share: float
    balanced_accuracy: float


class MethodResult(BaseModel):
    recordings: int
    frames: int
    balanced_accuracy: float
    """The mean of the recordings' own."""
    by_group: dict[str, float]
    by_recording: dict[str, float]
    two_class_accuracy: float | None
    """The centre stack against everything else, over all frames together."""
    confusion: dict[str, dict[str, int]]
    """Frames, by label and then by answer."""
    kept: list[Kept]
    """On the most confident share of each recording's decisions for each zone, pooled."""


def balanced_accuracy(decisions: Iterable[Decision]) -> float:
    hits = defaultdict(list)
    for decision in decisions:
        hits[decision.truth].append(decision.zone == decision.truth)
    return round(float(np.mean([np.mean(results) for results in hits.values()])), 4)


def most_confident(decisions: Sequence[Decision], share: float) -> list[Decision]:
    by_answer = defaultdict(list)
    for decision in sorted(decisions, key=lambda decision: -decision.confidence):
        by_answer[decision.zone].append(decision)
    if share < 1 and len(by_answer) > 1:
        by_answer.pop(UNKNOWN, None)  # not a decision
    return [d for group in by_answer.values() for d in group[: max(1, round(share * len(group)))]]


def two_classes(decisions: Iterable[Decision]) -> float | None:
    def merged(zone: str) -> str:
        return zone if zone in (STACK, UNKNOWN) else "driving_related"

    pairs = [Decision(merged(d.truth), merged(d.zone), d.confidence) for d in decisions]
    return balanced_accuracy(pairs) if len({pair.truth for pair in pairs}) == 2 else None


def summarise(decisions: dict[str, list[Decision]], groups: dict[str, str]) -> MethodResult:
    """Both arguments are by the recording's name."""
    each = {name: balanced_accuracy(made) for name, made in decisions.items()}
    pooled = [decision for made in decisions.values() for decision in made]
    confusion: dict[str, Counter[str]] = defaultdict(Counter)
    for decision in pooled:
        confusion[decision.truth][decision.zone] += 1
    return MethodResult(
        recordings=len(each),
        frames=len(pooled),
        balanced_accuracy=_mean(each.values()),
        by_group={
            group: _mean(value for name, value in each.items() if groups[name] == group)
            for group in sorted({groups[name] for name in each} - {""})
        },
        by_recording=each,
        two_class_accuracy=two_classes(pooled),
        confusion={truth: dict(answers) for truth, answers in confusion.items()},
        kept=[
            Kept(
                share=share,
                balanced_accuracy=balanced_accuracy(
                    d for made in decisions.values() for d in most_confident(made, share)
                ),
            )
            for share in SHARES
        ],
    )


def _mean(values: Iterable[float]) -> float:
    return round(float(np.mean(list(values))), 4)
