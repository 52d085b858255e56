"""The constants that come from tables of gaze."""

from dataclasses import replace
from functools import cache
from unittest.mock import patch

import numpy as np

from benchmarks import accuracy
from gazeway_models.attention import look_away
from gazeway_models.files.tables import read_table
from gazeway_models.zones import adapt
from gazeway_models.zones import sequence as model
from gazeway_models.zones.posterior import SHORTEST_REST
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.samples import take_samples
from gazeway_models.zones.sets import BUILT_IN, FULL
from gazeway_models.zones.stages import stages_of

BLANK = Profile(estimator="any")
# Within these, a gaze on a zone's own centre still gets that zone.
TRIED = {
    "spread": (2.0, 3.0, 4.5),
    "travel_odds": (0.0, 1.0, 2.0),
    "distracting_odds": (0.0, 0.3, 0.6),
    "far_window_odds": (0.0, 0.4, 0.8),
}
PRIOR_SECONDS = 1.0, 2.0
PLACEMENTS = 2.0, 3.0, 4.0, 5.0, 6.0


@cache
def halves(data):
    return accuracy.driving_halves(data)


def rests(data):
    """The share of the gaze's rests that lie on the road, by their length."""
    table = read_table((data / "dmd-driving.csv").read_bytes())
    samples, near, since = take_samples(table.observations, BLANK), [], 0
    for stage in stages_of(table.observations, BLANK, FULL):
        own = (samples.t >= since) & (samples.t < (since := stage.until))
        near += list(np.hypot(*(samples.gaze[own] - stage.fit.track.at(samples.t[own])).T) < 20)
    starts = np.flatnonzero(samples.dwelt == 0)
    seconds = samples.dwell[starts]
    on_road = np.array(near)[starts + (5 * seconds).astype(int)]
    for low, high in ((SHORTEST_REST, 1), (1, 2), (2, 3), (3, 5), (5, np.inf)):
        print(f"  {low} to {high} s: {on_road[(seconds >= low) & (seconds < high)].mean():.0%}")


def junctions(data):
    """Long glances an hour toward driving zones, by how little a stare must waver."""
    for degrees in (2.0, 3.0, 4.0, 6.0, np.inf):
        with patch.object(look_away, "STARE_WAVERS", degrees):
            each = [accuracy.driving_figures(*half) for half in halves(data)]
        print(f"  {degrees}°:", [f["long glances an hour toward driving zones"] for f in each])


def sequence(data):
    """The sequence model, fitted on each half of the driving and of the parked drivers."""
    cases = {name: list(accuracy.zone_cases(data, zones)) for name, zones in BUILT_IN.items()}
    groups = "tuning half", "other half"

    def scores(half, fitted, prior_seconds):
        with (
            patch.object(model, "FITTED", fitted),
            patch.object(adapt, "PRIOR_SECONDS", prior_seconds),
        ):
            decisions = {
                name: accuracy.decisions_of([c for c in every if c.group == groups[half]], name)
                for name, every in cases.items()
            }
            return accuracy.driving_figures(*halves(data)[half]), decisions

    @cache
    def merit(half, fitted, prior_seconds):
        driving, decisions = scores(half, fitted, prior_seconds)
        zones = np.mean([accuracy.zone_accuracy(each) for each in decisions.values()])
        return driving["balanced accuracy"] + zones

    def fit(*parts):
        def total(fitted, seconds):
            return sum(merit(half, fitted, seconds) for half in parts)

        fitted = model.Fitted(**{name: values[1] for name, values in TRIED.items()})
        seconds = max(PRIOR_SECONDS, key=lambda seconds: total(fitted, seconds))
        for name, values in TRIED.items():
            options = [replace(fitted, **{name: value}) for value in values]
            fitted = max(options, key=lambda option: total(option, seconds))
        options = [replace(fitted, placement=value) for value in PLACEMENTS]
        return min(options, key=lambda o: sum(brier(half, o, seconds) for half in parts)), seconds

    @cache
    def brier(half, fitted, prior_seconds):
        _, decisions = scores(half, fitted, prior_seconds)
        right, confidence = accuracy.pooled(decisions.values())
        return np.mean((right - confidence) ** 2)

    held_out = {name: [] for name in cases}
    for half in (0, 1):
        driving, decisions = scores(1 - half, *(fitted := fit(half)))
        print(f"  Half {half}: {fitted}\n    on the other: {driving}", flush=True)
        for name, each in decisions.items():
            held_out[name] += each
    for name, each in held_out.items():
        print(
            f"  Held out, {name}: {accuracy.zone_accuracy(each):.1%}. {accuracy.reliability(each)}"
        )
    print("  Both:", *fit(0, 1))
