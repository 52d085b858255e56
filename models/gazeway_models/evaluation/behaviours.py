"""Compares the offences and yawns that were found with those that are labelled."""

from collections.abc import Sequence

from pydantic import BaseModel

from gazeway_models.analysis import analyze
from gazeway_models.attention.policy import Policy
from gazeway_models.evaluation.cases import Case
from gazeway_models.files.labels import YAWN, Label
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import ZoneSet


class BehaviourResult(BaseModel):
    labelled: int = 0
    found: int = 0
    false: int = 0
    """Found where no label overlaps, in any of the recordings."""
    worst_edge_seconds: float | None = None

    def add(self, labels: Sequence[Label], found: Sequence[Label]) -> None:
        self.labelled += len(labels)
        self.false += sum(not any(map(each.overlaps, labels)) for each in found)
        for label in labels:
            if hits := list(filter(label.overlaps, found)):
                edge = max(abs(hits[0].start - label.start), abs(hits[-1].end - label.end))
                self.found += 1
                self.worst_edge_seconds = max(round(edge, 2), self.worst_edge_seconds or 0)


def compare(cases: Sequence[Case], zones: ZoneSet) -> dict[str, BehaviourResult]:
    """Only the behaviours that some recording has a label for."""
    names = sorted({label.zone for case in cases for label in case.test.behaviours})
    results = {name: BehaviourResult() for name in names}
    for case in cases if names else ():
        test, blank = case.test, Profile(estimator=next(iter(case.test.runs)), seat=case.seat)
        analysis = analyze(test.observations, test.duration, blank, zones, Policy())
        found = [Label(event.type, event.start, event.end) for event in analysis.events]
        found += [Label(YAWN, yawn.start, yawn.end) for yawn in analysis.yawns]
        for name, result in results.items():
            result.add(*([x for x in side if x.zone == name] for side in (test.behaviours, found)))
    return results
