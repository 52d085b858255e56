import io
from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from gazeway_models.errors import InputError
from gazeway_models.evaluation.cases import Labelled, make_case
from gazeway_models.evaluation.metrics import Decision, balanced_accuracy, most_confident
from gazeway_models.files.labels import Label
from gazeway_models.training.forest import flatten, train_forest
from gazeway_models.training.guided import calibrate
from gazeway_models.zones.classifiers import with_method
from gazeway_models.zones.forest import Forest, features
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import FULL, SIX, ZoneSet
from tests.support.timelines import PLACES, drive, length, observe, ordinary, share_right

TOUR = [(3, zone) for zone in SIX.names]


def labels_of(script):
    return [
        Label(zone, length(script[:i]), length(script[: i + 1]))
        for i, (_, zone) in enumerate(script)
    ]


def calibrated(script=TOUR, named=TOUR, zones=FULL, **how):
    return calibrate(observe(script, noise=1, **how), labels_of(named), "test", "left", zones)


def test_a_good_calibration_makes_a_short_clip_right_in_an_odd_cabin():
    odd = {"camera": (-35, 12), "gain": 0.6}
    profile, quality = calibrated(**odd)
    assert (quality.verdict, quality.redo) == ("good", [])
    assert "lap" in quality.missing
    analysis = drive(
        ordinary(25), Profile.model_validate_json(profile.model_dump_json()), noise=1, **odd
    )
    assert analysis.fit.profile.calibration == "guided"
    assert share_right(analysis, ordinary(25)) > 0.98
    assert share_right(drive(ordinary(25), noise=1, **odd), ordinary(25)) < 0.85


def test_a_stale_calibration_is_no_worse_than_none():
    crooked = [(3, (PLACES[z].yaw + 9 * (z != "road"), PLACES[z].pitch)) for _, z in TOUR]
    profile, _ = calibrated(crooked, camera=(10, -12))
    script = ordinary(125)
    with_it, without = (
        share_right(drive(script, noise=3, **p), script) for p in ({"profile": profile}, {})
    )
    assert with_it >= without - 0.005


def test_the_quality_names_overlaps_and_what_to_redo():
    script = [*TOUR[:3], (3, "right_mirror"), (3, "no_face"), TOUR[5]]
    _, quality = calibrated(script)
    assert quality.overlaps == [("rear_mirror", "right_mirror")]
    assert quality.redo == ["rear_mirror", "left_mirror", "right_mirror"]
    assert "too little" in quality.zones["left_mirror"].problem


@pytest.mark.parametrize(
    ("script", "named", "cause"),
    [
        ([(18, "road")], TOUR, "cannot be told apart"),
        ([(18, "no_face")], TOUR, "not seen looking"),
        (TOUR[1:], TOUR[1:], "no label says `road`"),
        (TOUR[:2], TOUR, "after the recording's end"),
        (TOUR[:1], TOUR[:1], "at least one other zone"),
        ([(3, (-PLACES[z].yaw, PLACES[z].pitch)) for _, z in TOUR], TOUR, "swapped"),
    ],
)
def test_a_useless_calibration_is_refused_with_the_reason(script, named, cause):
    with pytest.raises(InputError, match=cause):
        calibrated(script, named)


def test_a_fleets_own_zone_is_placed_by_calibration():
    zones = ZoneSet(zones=["road", "lap", {"name": "meter", "kind": "driving"}])
    profile, _ = calibrated([(3, "road"), (3, (-25, -28))], [(3, "road"), (3, "meter")], zones)
    [event] = drive([(3, "road"), (4, (-25, -28))], profile, zones).events
    assert (event.zone, event.severity) == ("meter", "low")


@pytest.mark.parametrize("method", ["knn", "centroid", "tree"])
def test_popovs_classifiers_follow_their_samples_and_do_not_hide_the_lap(method):
    profile = with_method(calibrated(gain=0.6)[0], method, 1)
    analysis = drive([*TOUR, (3, "road"), (4, (13, -75))], profile, SIX, gain=0.6)
    assert analysis.fit.profile.method == method
    assert [glance.zone for glance in analysis.glances][:6] == SIX.names
    assert (analysis.events[-1].zone, analysis.events[-1].severity) == ("lap", "high")


def test_pruning_answers_unknown_between_two_zones():
    profile = with_method(calibrated()[0], "centroid", 3)
    decisions = drive([(2, "road"), (2, (2, -12.5))], profile, SIX).decisions
    assert (decisions.at(0.5).verdict.zone, decisions.at(3).verdict.reason) == (
        "road",
        "low_confidence",
    )


def turned_shapes(turn):
    points = np.random.default_rng(0).random((56, 3))
    return [(points[:, :2] + points[:, 2:] * (turn + step / 500, 0)).tolist() for step in range(8)]


@pytest.fixture(scope="module")
def forest():
    return train_forest({"road": turned_shapes(0), "left_mirror": turned_shapes(0.4)})


def test_the_forest_has_fridmans_shape_and_survives_storage(forest):
    stored = Forest.from_bytes(forest.to_bytes())
    assert (len(stored.roots), len(np.unique(stored.triangles))) == (1000, 19)
    for turn, zone in ((0.05, "road"), (0.35, "left_mirror")):
        x = features(np.array(turned_shapes(turn)[0]), stored.triangles)
        assert stored.zones[stored.probabilities(x).argmax()] == zone
        assert x[112:].reshape(-1, 3).sum(1) == pytest.approx(np.pi, abs=1e-4)


def test_the_flat_forest_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    x, y = random.random((300, 8), "f4"), random.choice(["a", "b", "c"], 300)
    model = RandomForestClassifier(20, max_depth=6, random_state=0).fit(x[:200], y[:200])
    flat = flatten(model, np.zeros((0, 3), int))
    ours = np.array([flat.probabilities(row) for row in x[200:]])
    assert ours == pytest.approx(model.predict_proba(x[200:]), abs=0.005)


def test_a_forest_with_pickle_or_a_wild_index_is_refused(forest):
    pickled = io.BytesIO()
    np.savez(pickled, version=1, **vars(forest) | {"zones": np.array([{}, {}], object)})
    wild = replace(forest, children=forest.children + 10**6).to_bytes()
    for content in (pickled.getvalue(), wild, b"not a forest"):
        with pytest.raises(ValueError, match="cannot be read"):
            Forest.from_bytes(content)


@pytest.mark.parametrize(("rounds", "split", "gap"), [(5, "30 s gap", 30), (2, "0.5 s gap", 0.5)])
def test_evaluation_never_tests_on_the_frames_that_calibrated(rounds, split, gap):
    script = TOUR * rounds
    recording = Labelled({"test": observe(script, noise=1)}, length(script), labels_of(script))
    case = make_case("a", "a", "", "left", recording, None, SIX)
    assert case.split.startswith(split)
    assert min(case.truth) == case.calibration.labels[-1].end + gap


def test_repeated_rows_count_as_the_frames_that_calibrated():
    script = TOUR * 5
    recording = Labelled({"test": observe(script)}, length(script), labels_of(script))
    assert make_case("a", "a", "", "left", recording, None, SIX).calibration is None


def test_balanced_accuracy_weighs_zones_alike_and_counts_unknown_as_wrong():
    made = [Decision("road", "road", 0.9)] * 8
    made += [Decision("lap", "lap", 0.9), Decision("lap", "unknown", 0)]
    made += [Decision("lap", "road", 0.4), Decision("lap", "road", 0.3)]
    assert balanced_accuracy(made) == 0.625
    assert balanced_accuracy(most_confident(made, 0.5)) == 1
