"""What is watched again, and what gets a still."""

import pytest

from gazeway_models.attention.detection import Detection
from gazeway_models.attention.near_misses import PER_MINUTE, near_misses
from gazeway_models.attention.second_look import periods_to_watch
from tests.support.timelines import drive, length


def event(start, end, kind="long_glance", marginal=True):
    return Detection(kind, None, start, end, "high", end - start, None, "", marginal=marginal)


def stills(script, **how):
    analysis = drive(script, **how)
    return near_misses(analysis.decisions, analysis.policy, 0, length(script))


def test_what_is_marginal_is_watched_again_with_a_margin():
    events = [event(0.2, 4), event(5.6, 9.2), event(20, 30, marginal=False), event(40, 44.2)]
    assert periods_to_watch(events, 0, 44.5) == [(0, 10), (39, 44.5)]


@pytest.mark.parametrize(
    ("step", "marginal"),
    [((3.2, "lap"), True), ((4, "lap"), False), ((2, "shut"), True), ((3.5, "shut"), False)],
)
def test_an_event_is_marginal_only_near_its_limit(step, marginal):
    [found] = drive([(40, "road"), step, (30, "road")]).events
    assert found.marginal == marginal


def test_each_clip_of_a_trip_watches_its_own_part():
    events = [event(58, 63)]
    clips = [periods_to_watch(events, start, start + 60) for start in (0, 60, 120)]
    assert clips == [[(57, 60)], [(0, 4)], []]


def test_a_long_event_is_watched_at_its_ends():
    assert periods_to_watch([event(100, 700, "time_sharing")], 0, 900) == [(99, 114), (686, 701)]


@pytest.mark.parametrize(("duration", "budget"), [(600, 120), (3600, 720)])
def test_a_drowsy_drive_costs_a_bounded_time_and_its_shortest_event_goes_first(duration, budget):
    closures = [event(t, t + 2, "eyes_closed") for t in range(0, duration - 20, 5)]
    events = [event(0, duration, "drowsiness"), *closures, event(duration - 9, duration - 8)]
    periods = periods_to_watch(events, 0, duration)
    assert budget - 6 < sum(end - start for start, end in periods) <= budget
    assert periods[-1] == (duration - 10, duration - 7)


@pytest.mark.parametrize("how", [{}, {"speed": 0}, {"policy": {"preset": "eu_addw"}}])
def test_half_the_limit_is_a_near_miss_at_any_speed_and_under_a_lenient_policy(how):
    steps = (1.1, "lap"), (1.8, "lap"), (0.2, "shut"), (0.8, "shut"), (3, "no_face")
    script = [(15, "road"), *(s for step in steps for s in (step, (5, "road")))]
    assert [(round(t), zone) for t, zone in stills(script, **how)] == [
        (22, "lap"),
        (33, "eyes_closed"),
    ]


def test_any_piece_of_a_long_look_that_can_be_an_event_holds_a_still():
    times = [t for t, _ in stills([(20, "road"), (11, "lap"), (10, "road")])]
    assert all(any(t / 10 <= at < t / 10 + 3.05 for at in times) for t in range(200, 280))


def test_a_full_minute_keeps_its_longest_looks():
    looks = [s for n in range(8) for s in ((4, "road"), (2.8 if n > 1 else 1.8, "lap"))]
    times = [t for t, _ in stills([*looks, (15, "road"), (2, "lap"), (5, "road")])]
    assert len(times) == PER_MINUTE + 1
    assert times[0] > 15
    assert times[-1] > 60
