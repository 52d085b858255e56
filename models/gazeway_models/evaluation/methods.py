"""Runs every method on every case, through the very code that serves."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from pydantic import BaseModel

from gazeway_models.analysis import analyze
from gazeway_models.attention.policy import Policy
from gazeway_models.errors import InputError
from gazeway_models.evaluation.behaviours import BehaviourResult, compare
from gazeway_models.evaluation.cases import Case
from gazeway_models.evaluation.metrics import STACK, Decision, MethodResult, summarise, two_classes
from gazeway_models.training.forest import train_forest
from gazeway_models.training.guided import calibrate
from gazeway_models.zones.classifiers import classifier_of, pool_shapes, with_method
from gazeway_models.zones.fit import fit_profile
from gazeway_models.zones.profile import Method, Profile, Shape
from gazeway_models.zones.sets import ROAD, UNKNOWN, ZoneSet

ON_ANGLES: dict[str, Method] = {
    "guided": "default",
    "knn": "knn",
    "centroid": "centroid",
    "tree": "tree",
}
METHODS = """`default` has no calibration, and `guided` is the same method with one. `knn`,
`centroid` and `tree` are Popov's classifiers. Each `forest` is Fridman's method, named after its
landmarks, and a `global` one never saw the driver that it is tested on."""
MIN_GLOBAL_DRIVERS = 4  # so that each half has two


class Evaluation(BaseModel):
    zones: list[str]
    methods: dict[str, MethodResult]
    splits: dict[str, str]
    """How each recording's calibration was kept apart from its test."""
    behaviours: dict[str, BehaviourResult]
    notes: list[str]


def evaluate(
    cases: Sequence[Case], zones: ZoneSet, advance: Callable[[], None] = lambda: None
) -> Evaluation:
    decisions: dict[str, dict[str, list[Decision]]] = defaultdict(dict)
    binary: dict[str, list[Decision]] = defaultdict(list)
    guided: dict[str, list[tuple[Case, Profile]]] = defaultdict(list)
    notes = []
    for case in cases:
        for index, estimator in enumerate(case.test.runs if case.truth else ()):
            blank = Profile(estimator=estimator, seat=case.seat)
            if index == 0:
                decisions["default"][case.name] = decide(case, blank, zones)
            if case.calibration is None:
                continue
            try:
                shown = case.calibration.runs[estimator], case.calibration.labels
                profile, _ = calibrate(*shown, estimator, case.seat, zones)
                profile = with_method(profile, None, 1)
            except InputError as error:
                # As in service, where the driver would go on uncalibrated.
                notes.append(f"{case.name}, {estimator}: scored with no calibration. {error}")
                names = ON_ANGLES if index == 0 else [estimator]
                for name in names:
                    decisions[name][case.name] = decide(case, blank, zones)
                continue
            if index == 0:
                for name, method in ON_ANGLES.items():
                    decisions[name][case.name] = decide(
                        case, with_method(profile, method, 1), zones
                    )
            else:
                guided[estimator].append((case, profile))
                shapes = pool_shapes([profile], None)
                decisions[estimator][case.name] = decide(case, _planted(profile, shapes), zones)
                binary[estimator] += _decide_in_two(case, profile, zones)
        advance()
    for estimator, profiles in guided.items():
        for case, made in _global_forests(profiles, zones):
            decisions[f"{estimator}-global"][case.name] = made

    groups = {case.name: case.group for case in cases}
    results = {name: summarise(made, groups) for name, made in decisions.items()}
    for estimator, made in binary.items():
        results[estimator].two_class_accuracy = two_classes(made)
    splits = {case.name: case.split for case in cases if case.truth}
    if any(seen.phone_model_missing for case in cases for seen in case.test.observations):
        notes.append("The phone model was missing, so no phone, cigarette or belt was looked for.")
    return Evaluation(
        zones=zones.names,
        methods=results,
        splits=splits,
        behaviours=compare(cases, zones),
        notes=notes,
    )


def decide(case: Case, profile: Profile, zones: ZoneSet) -> list[Decision]:
    run = case.test.runs[profile.estimator]
    return [
        Decision(case.truth[entry.start], entry.verdict.zone, entry.confidence)
        for entry in analyze(run, case.test.duration, profile, zones, Policy()).decisions
        if entry.start in case.truth
    ]


def _planted(profile: Profile, shapes: dict[str, list[Shape]]) -> Profile:
    forest = train_forest(shapes).to_bytes()
    return profile.model_copy(update={"forest": forest, "classifier": "forest"})


def _decide_in_two(case: Case, profile: Profile, zones: ZoneSet) -> Iterator[Decision]:
    """The paper's second problem has a forest of its own: the stack against the rest."""
    shapes = pool_shapes([profile], None)
    if STACK not in shapes:
        return
    rest = [shape for zone, group in shapes.items() if zone != STACK for shape in group]
    run = case.test.runs[profile.estimator]
    fit = fit_profile(run, _planted(profile, {STACK: shapes[STACK], ROAD: rest}), zones)
    classifier = classifier_of(fit.profile)
    for seen in run:
        if seen.t in case.truth:
            chances = classifier.probabilities(seen) if classifier else None
            zone = (
                UNKNOWN if not classifier or chances is None else classifier.zones[chances.argmax()]
            )
            yield Decision(case.truth[seen.t], zone, 1)


def _global_forests(
    guided: list[tuple[Case, Profile]], zones: ZoneSet
) -> Iterator[tuple[Case, list[Decision]]]:
    """Each half of the drivers is tested on a forest grown from the other half."""
    drivers = sorted({case.driver for case, _ in guided})
    for half in (drivers[::2], drivers[1::2]) if len(drivers) >= MIN_GLOBAL_DRIVERS else ():
        shapes = pool_shapes([profile for case, profile in guided if case.driver not in half])
        shared = _planted(Profile(estimator=guided[0][1].estimator), shapes)
        for case in (case for case, _ in guided if case.driver in half):
            yield case, decide(case, shared.model_copy(update={"seat": case.seat}), zones)
