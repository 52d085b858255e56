"""What every behaviour declares, and what is found of it in one picture."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from gazeway_models.vision.behaviours.captions import Contrast
from gazeway_models.vision.behaviours.networks import Examined
from gazeway_models.vision.behaviours.shot import Shot, View

Signals = dict[str, float | bool | None]
Examine = Callable[[View], Examined]  # runs the large model on a view of one picture, once
SUSPECT_ODDS = -1.0  # a verdict wavers by about this much from one frame to the next


class Judgement(NamedTuple):
    odds: float | None  # the logarithm of the odds that the driver does it. None is unknown
    details: tuple[str, ...] = ()  # those of the behaviour's that hold

    @property
    def accuses(self) -> bool:
        return self.odds is not None and self.odds > 0

    @property
    def suspects(self) -> bool:
        return self.odds is not None and self.odds > SUSPECT_ODDS


UNKNOWN = Judgement(None)


@dataclass(frozen=True, kw_only=True)
class Behaviour:
    name: str  # in GAZEWAY_DETECT
    signal: str  # the field of an observation that says how likely the thing is there
    missing_accuses: bool = False  # rather than the thing's being there
    details: tuple[str, ...] = ()  # more fields, each true or false
    view: View  # the first that `judge` examines. Behaviours with the same one share its cost
    contrasts: tuple[Contrast, ...]  # all that `judge` uses
    judge: Callable[[Examine], Judgement]
    # A verdict that needs no large model, where the picture allows one.
    at_a_glance: Callable[[Shot], Judgement | None] = lambda _: None
    # Seconds between two verdicts. It is under the rule's limit, so one alone makes no event.
    soonest: float = 2.0
    holds: float = 0.0  # seconds for which a verdict also stands for pictures unlike its own
    while_standing: bool = False  # whether it is looked for in a standing car

    def signals(self, verdict: Judgement) -> Signals:
        details: Signals = {n: verdict.accuses and n in verdict.details for n in self.details}
        if verdict.odds is None:
            return {self.signal: None} | details
        # Stored in hundredths, a chance must stay on its own side of a half.
        lean = max(0.01, abs(math.tanh(verdict.odds / 2)) / 2)
        there = verdict.accuses != self.missing_accuses
        return {self.signal: 0.5 + lean if there else 0.5 - lean} | details
