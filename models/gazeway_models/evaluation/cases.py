"""Labelled recordings, split so that no frame both calibrates and tests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from gazeway_models.files.labels import Label, label_at
from gazeway_models.observation import Observation, Seat
from gazeway_models.zones.sets import ZoneSet

CALIBRATION_SECONDS = 3.0  # for each zone, as in Fridman's paper
GAP = 30.0  # Fridman's, from the last calibrating frame to the first tested one
SHORT_GAP = 0.5


@dataclass(frozen=True)
class Labelled:
    """One recording as each estimator saw it. The first is the default one."""

    runs: Mapping[str, Sequence[Observation]]
    duration: float
    labels: Sequence[Label]
    behaviours: Sequence[Label] = ()

    @property
    def observations(self) -> Sequence[Observation]:
        return next(iter(self.runs.values()))


@dataclass(frozen=True)
class Case:
    name: str
    driver: str
    group: str
    seat: Seat
    test: Labelled
    truth: dict[float, str]  # of each frame that is tested
    calibration: Labelled | None
    split: str


def make_case(
    name: str,
    driver: str,
    group: str,
    seat: Seat,
    test: Labelled,
    calibration: Labelled | None,
    zones: ZoneSet,
) -> Case:
    """With no recording of its own for calibrating, each zone's first seconds do that."""
    labelled = ((seen, label_at(test.labels, seen.t)) for seen in test.observations)
    truth = {seen.t: label.zone for seen, label in labelled if label and label.zone in zones.names}
    source = calibration or test
    first = replace(source, labels=_first_seconds(source.labels, zones))
    # Tables repeat rows, and a repeat of a calibrating frame is that frame.
    used = {_values(o) for o in first.observations if o.gaze and label_at(first.labels, o.t)}
    repeats = {seen.t for seen in test.observations if _values(seen) in used}
    unused = {t: zone for t, zone in truth.items() if t not in repeats}
    split = "another recording"
    if calibration is None:
        last = max((label.end for label in first.labels), default=0)
        later = {t: zone for t, zone in unused.items() if t >= last + GAP}
        if set(later.values()) == set(truth.values()):
            unused, split = later, f"{GAP:g} s gap"
        else:
            near = [
                replace(x, start=x.start - SHORT_GAP, end=x.end + SHORT_GAP) for x in first.labels
            ]
            unused = {
                t: z for t, z in unused.items() if not any(x.start <= t < x.end for x in near)
            }
            split = f"{SHORT_GAP:g} s gap, as the recording is too short for {GAP:g} s"
    if len(set(unused.values())) < 2:
        split = "none, as calibrating would leave nothing to test"
        return Case(name, driver, group, seat, test, truth, None, split)
    return Case(name, driver, group, seat, test, unused, first, split)


def _values(seen: Observation) -> tuple[object, ...]:
    return seen.gaze, seen.head, seen.eye_openness, seen.box


def _first_seconds(labels: Sequence[Label], zones: ZoneSet) -> list[Label]:
    left = dict.fromkeys(zones.names, CALIBRATION_SECONDS)
    first = []
    for label in labels:
        if (length := min(label.end - label.start, left.get(label.zone, 0))) > 0.01:
            first.append(replace(label, end=label.start + length))
            left[label.zone] -= length
    return first
