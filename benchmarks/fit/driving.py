"""The constants that come from tables of gaze."""

from collections import namedtuple
from contextlib import contextmanager
from dataclasses import fields
from functools import lru_cache
from unittest.mock import patch

import numpy as np

from benchmarks.accuracy import tables
from gazeway_models.attention import look_away
from gazeway_models.files.tables import read_table
from gazeway_models.zones import adapt, cabin
from gazeway_models.zones import sequence as model
from gazeway_models.zones.posterior import SHORTEST_REST
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.samples import take_samples
from gazeway_models.zones.sets import BUILT_IN, FULL
from gazeway_models.zones.stages import stages_of

BLANK = Profile(estimator="any")
# Each starts from its first value. Within these, a gaze on a zone's own centre still
# gets that zone.
TRIED = {
    "prior_seconds": (1.0, 2.0),
    "far_windshield": (2.0, 1.0),  # how firm its right edge is
    "instrument_cluster": (1.5, 1.0),  # likewise
    "spread": (3.0, 2.0, 4.5),
    "travel_odds": (1.0, 0.0, 2.0, 3.0),
    "far_window_odds": (0.4, 0.0, 0.8),
    "placement": (5.0, 4.5, 5.5),
}
Choice = namedtuple("Choice", TRIED)


@lru_cache
def halves(data):
    return tables.driving_halves(data)


def fit_rests(data, cache):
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


def fit_junctions(data, cache):
    """Long glances an hour toward driving zones, by how little a stare must waver."""
    for degrees in (2.0, 3.0, 4.0, 6.0, np.inf):
        with patch.object(look_away, "STARE_WAVERS", degrees):
            each = [tables.driving_figures(*half) for half in halves(data)]
        print(f"  {degrees}°:", [f["long glances an hour toward driving zones"] for f in each])


@contextmanager
def applied(choice):
    fitted = model.Fitted(**{f.name: getattr(choice, f.name) for f in fields(model.Fitted)})
    edges = {z: (1, getattr(choice, z), 1, 1) for z in ("far_windshield", "instrument_cluster")}
    with (
        patch.object(model, "FITTED", fitted),
        patch.object(adapt, "PRIOR_SECONDS", choice.prior_seconds),
        patch.dict(cabin.FIRM, edges),
    ):
        yield


def fit_sequence(data, cache):
    """The zones and the sequence model, on each half of the driving and of the parked drivers."""
    cases = {name: list(tables.zone_cases(data, zones)) for name, zones in BUILT_IN.items()}

    def scores(half, choice):
        group = ("tuning half", "other half")[half]
        with applied(choice):
            decisions = {
                name: tables.decisions_of([c for c in every if c.group == group], name)
                for name, every in cases.items()
            }
            return tables.driving_figures(*halves(data)[half]), decisions

    @lru_cache
    def merit(half, choice):
        """Accuracy on both kinds of data, and how far from 90% the decisions at 0.9 are right."""
        driving, decisions = scores(half, choice)
        zones = np.mean([tables.zone_accuracy(each) for each in decisions.values()])
        right, confidence = tables.pooled(decisions.values())
        gap = abs(right[abs(confidence - 0.9) <= 0.05].mean() - 0.9)
        return np.array([driving["balanced accuracy"] + zones, -gap])

    def fit(*parts):
        choice = Choice(*(values[0] for values in TRIED.values()))
        for name, values in TRIED.items():
            options = [choice._replace(**{name: value}) for value in values]
            merits = [sum(merit(half, option) for half in parts) for option in options]
            choice = options[np.argmax(merits, axis=0)[int(name == "placement")]]
        return choice

    held_out = {name: [] for name in cases}
    for half in (0, 1):
        driving, decisions = scores(1 - half, fitted := fit(half))
        print(f"  Half {half}: {fitted}\n    on the other: {driving}", flush=True)
        for name, each in decisions.items():
            held_out[name] += each
    for name, each in held_out.items():
        print(f"  Held out, {name}: {tables.zone_accuracy(each):.1%}. {tables.reliability(each)}")
    print("  Both:", fit(0, 1))
