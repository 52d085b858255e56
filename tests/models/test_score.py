from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeway_models import chunks
from gazeway_models.analysis import analyze
from gazeway_models.attention.events import FACTOR_OF
from gazeway_models.attention.policy import Policy
from gazeway_models.attention.score import WEIGHTS, Triggered, score
from gazeway_models.attention.tally import Tally
from gazeway_models.zones.sets import FULL
from tests.support.timelines import PROFILE, drive, length, observe, ordinary

ACTIONS = ["road", "road", "lap", "center_stack", "left_mirror", "shut", "no_face"]
scripts = st.lists(
    st.tuples(st.integers(1, 50).map(lambda n: n / 10), st.sampled_from(ACTIONS)),
    min_size=1,
    max_size=30,
)
burdens = st.lists(
    st.tuples(st.sampled_from(list(FACTOR_OF)), st.sampled_from(list(WEIGHTS)), st.floats(0, 1e3))
)
clips = st.builds(Triggered, st.floats(0, 1e3), st.floats(0, 1e4), st.floats(0, 100), burdens)
LAP = "long_glance", "high", 4


def scored(script, **how):
    return drive(script, **how).summary(0, length(script))


def test_the_worked_example_of_the_docs():
    result = score(3600, 72, [("long_glance", "high", 16), ("eyes_closed", "medium", 1.6)])
    assert (result.value, result.interval) == (14, (8, 23))
    assert {name: n for name, n in result.factors.items() if n} == {
        "long_glances": 9,
        "eyes_off_road": 4,
        "eyes_closed": 1,
    }


def test_mirror_checks_cost_nothing_and_worse_driving_costs_more():
    assert scored([(4, "road"), (1, "left_mirror")] * 10).score.value == 0
    values = [scored(ordinary(100) + [(4, "road"), (4, "lap")] * n).score.value for n in range(4)]
    assert values == sorted(set(values))


def test_a_short_clip_does_not_leap_and_a_danger_still_shows():
    low = score(5, 0, [("long_glance", "low", 3.3)])
    lap, asleep = score(10, 0, [LAP]), score(10, 0, [("eyes_closed", "high", 4.5)])
    assert [score(5, 0, []).value, low.value, lap.value, asleep.value] == [0, 12, 43, 46]


def test_more_of_the_same_driving_narrows_the_interval_around_its_rate():
    scores = [score(400 * n, 0, [LAP] * n) for n in (1, 10, 100, 1000)]
    assert [s.value for s in scores] == [16, 20, 20, 20]
    widths = [s.interval[1] - s.interval[0] for s in scores]
    assert widths == sorted(set(widths), reverse=True)


@pytest.mark.parametrize("seconds", [300, 3600, 36000])
def test_the_interval_holds_the_true_score_nine_times_in_ten(seconds):
    counts = np.random.default_rng(3).poisson(seconds / 300, 500)  # a rate that scores 20
    intervals = [score(seconds, 0, [("long_glance", "high", 3 * n)]).interval for n in counts]
    assert np.mean([low <= 20 <= high for low, high in intervals]) >= 0.88


def test_triggered_clips_neither_dilute_nor_count_as_all_the_driving():
    steady = score(600, 0, [LAP] * 3)
    assert score(600, 0, [LAP] * 3, Triggered(200, 6000)) == steady
    assert score(3600, 0, [], Triggered(10, 300, 0, [LAP] * 3)).value == 7
    assert score(0, 0, [], Triggered(1000, 30000, 0, [LAP] * 100)).value == 24


def test_unseen_time_lowers_coverage_and_leaves_the_score():
    script = [(20, "road"), (4, "lap"), (6, "road")]
    hidden = scored([*script, (30, "no_face")])
    assert (hidden.score, hidden.coverage) == (scored(script).score, 0.5)


def test_time_standing_does_not_count():
    script = [(20, "road"), (4, "lap"), (6, "road")]
    parked = scored([*script, (20, "road")], speed=lambda t: 50 * (t < 30))
    assert parked.score == scored(script).score


def test_a_driver_never_seen_has_no_score():
    assert scored([(5, "no_face"), (0.4, "lap"), (5, "no_face")]).score.value is None


@given(st.floats(1, 1e6), st.floats(0, 1e5), burdens, clips)
def test_the_factors_add_up(observed, off_road, events, triggered):
    result = score(observed, off_road, events, triggered)
    assert 0 <= result.interval[0] <= result.value <= result.interval[1] <= 100
    assert sum(result.factors.values()) == result.value
    assert min(result.factors.values()) >= 0


@given(st.floats(1, 1e5), burdens, burdens, clips)
def test_more_behaviour_never_lowers_the_score_or_its_interval(observed, events, more, triggered):
    before = score(observed, 0, events, triggered)
    in_clips = replace(triggered, events=triggered.events + more)
    for after in score(observed, 0, events + more, triggered), score(observed, 0, events, in_clips):
        assert after.value >= before.value
        assert min(np.subtract(after.interval, before.interval)) >= 0


@given(scripts, st.randoms(use_true_random=False))
def test_how_observations_are_cut_ordered_or_repeated_changes_nothing(script, random):
    seen = observe(script, noise=2)
    cuts = sorted(random.choices(range(len(seen) + 1), k=4))
    pieces = [seen[a:b] for a, b in zip([0, *cuts], [*cuts, len(seen)], strict=True)]
    pieces += random.choices(pieces, k=2)
    random.shuffle(pieces)
    stored = [o for piece in pieces for o in chunks.decode(chunks.encode(piece))]
    assert analyze(stored, length(script), PROFILE, FULL, Policy()) == drive(script, noise=2)


@given(scripts, st.floats(0, 1))
def test_any_period_is_the_sum_of_its_parts(script, share):
    analysis, end = drive(script), length(script)
    whole, parts = analysis.tally(0, end), Tally()
    parts.add(analysis.tally(0, share * end))
    parts.add(analysis.tally(share * end, end))
    assert (parts.observed, parts.off_road) == pytest.approx((whole.observed, whole.off_road))
    assert parts.figures == pytest.approx(whole.figures)
    assert whole.moving == pytest.approx(end)


@given(scripts)
def test_glances_never_overlap_and_events_lie_within_the_clip(script):
    analysis = drive(script, noise=4)
    edges = [edge for glance in analysis.glances for edge in (glance.start, glance.end)]
    assert edges == sorted(edges)
    assert all(0 <= e.start < e.end <= length(script) for e in analysis.events)
