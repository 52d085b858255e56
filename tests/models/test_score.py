import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeway_models import chunks
from gazeway_models.analysis import analyze
from gazeway_models.attention.events import FACTOR_OF
from gazeway_models.attention.policy import Policy
from gazeway_models.attention.score import WEIGHTS, score
from gazeway_models.attention.tally import Tally
from gazeway_models.zones.sets import FULL
from tests.support.timelines import PROFILE, drive, length, observe, ordinary

ACTIONS = ["road", "road", "lap", "center_stack", "left_mirror", "shut", "no_face"]
scripts = st.lists(
    st.tuples(st.integers(1, 50).map(lambda n: n / 10), st.sampled_from(ACTIONS)),
    min_size=1,
    max_size=30,
)


def scored(script, **how):
    return drive(script, **how).summary(0, length(script))


def test_the_worked_example_of_the_docs():
    result = score(3600, 72, [("long_glance", "high", 16), ("eyes_closed", "medium", 1.6)])
    assert result.value == 14
    assert {name: n for name, n in result.factors.items() if n} == {
        "long_glances": 10,
        "eyes_off_road": 4,
    }


def test_mirror_checks_cost_nothing_and_worse_driving_costs_more():
    assert scored([(4, "road"), (1, "left_mirror")] * 10).score.value == 0
    values = [scored(ordinary(100) + [(4, "road"), (4, "lap")] * n).score.value for n in range(4)]
    assert values == sorted(set(values))


def test_twice_the_same_driving_scores_the_same():
    script = [*ordinary(75), (3, "road"), (4, "lap"), (3, "road")]
    assert scored(script).score == scored(script * 2).score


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


@given(
    st.floats(1, 1e6),
    st.floats(0, 1e5),
    st.lists(
        st.tuples(
            st.sampled_from(list(FACTOR_OF)), st.sampled_from(list(WEIGHTS)), st.floats(0, 1e4)
        )
    ),
)
def test_the_factors_add_up(observed, off_road, events):
    result = score(observed, off_road, events)
    assert 0 <= result.value <= 100
    assert sum(result.factors.values()) == result.value
    assert min(result.factors.values()) >= 0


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
