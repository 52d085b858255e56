import pytest

from gazeway_models.analysis import analyze
from gazeway_models.attention.near_misses import near_misses
from gazeway_models.attention.policy import Policy
from gazeway_models.attention.second_look import periods_to_watch
from gazeway_models.monitor import Monitor
from gazeway_models.zones.sets import FULL
from tests.support.timelines import PROFILE, during, judge, observe

SMOKES, UNDONE, HIDDEN = {"cigarette": 0.9}, {"belt": 0.1}, {"belt": None}
STANDS = {"speed_kmh": 0}


def events(seconds, *periods, **policy):
    run = during(observe([(seconds, "road")], fps=5, speed=50), 0, seconds, cigarette=0, belt=1)
    for start, end, signals in periods:
        run = during(run, start, end, **signals)
    found = analyze(run, seconds, PROFILE, FULL, Policy(**policy)).events
    return [(e.type, round(e.start, 1), round(e.end, 1)) for e in found]


@pytest.mark.parametrize(
    ("periods", "expected"),
    [
        ([(2, 5, SMOKES)], [(2, 5)]),
        ([(2, 4.8, SMOKES)], []),
        ([(2, 4, SMOKES), (6.4, 8, SMOKES)], [(2, 8)]),
        ([(2, 4, SMOKES), (9.4, 11.4, SMOKES)], []),
        ([(2, 6, SMOKES), (26, 28, SMOKES)], [(2, 28)]),  # the next puff
        ([(2, 6, SMOKES), (40, 44, SMOKES)], [(2, 6), (40, 44)]),
        ([(20, 26, SMOKES), (0, 50, STANDS)], [(20, 26)]),
        ([(20, 36, SMOKES), (5, 30, STANDS)], [(20, 36)]),
    ],
)
def test_a_cigarette_for_three_seconds_is_smoking_at_any_speed(periods, expected):
    assert events(50, *periods) == [("smoking", *times) for times in expected]


@pytest.mark.parametrize(
    ("periods", "expected"),
    [
        ([(2, 7, UNDONE)], [(2, 7)]),
        ([(2, 6.8, UNDONE)], []),
        ([(0, 50, HIDDEN)], []),
        ([(2, 6, UNDONE), (6.4, 10, UNDONE)], []),  # it was seen in between
        ([(2, 9, UNDONE), (5, 6, HIDDEN)], [(2, 9)]),
        ([(0, 50, HIDDEN), *((t, t + 1, UNDONE) for t in range(0, 50, 2))], []),
        ([(2, 40, UNDONE), (10, 30, HIDDEN), (33, 35, {"belt": 0.9})], [(2, 40)]),
        ([(2, 10, UNDONE), (20, 30, UNDONE)], [(2, 10), (20, 30)]),
        ([(0, 20, UNDONE), (0, 17, STANDS)], []),
        ([(2, 45, UNDONE), (10, 40, STANDS)], [(2, 45)]),
    ],
)
def test_a_belt_seen_to_be_off_for_five_seconds_on_the_move_is_an_event(periods, expected):
    assert events(50, *periods) == [("no_seat_belt", *times) for times in expected]


def test_a_long_unbelted_drive_is_one_event_that_stops_growing():
    assert events(700, (0, 700, UNDONE)) == [("no_seat_belt", 0, 600)]


def test_a_policy_turns_each_off():
    both = 0, 10, SMOKES | UNDONE
    assert events(10, both, smoking_seconds=None) == [("no_seat_belt", 0, 10)]
    assert events(10, both, seat_belt_seconds=None) == [("smoking", 0, 10)]


def test_neither_scores_alerts_nor_crowds_out_other_stills():
    plain = observe([(10, "road"), (4, "lap"), (56, "road")], speed=50)
    run = during(plain, 0, 70, **SMOKES, **UNDONE)
    analysis, without = judge(run, 70), judge(plain, 70)
    assert {event.type for event in analysis.events} == {"long_glance", "smoking", "no_seat_belt"}
    assert analysis.summary(0, 70).score == without.summary(0, 70).score
    assert periods_to_watch(analysis.events, 0, 70) == periods_to_watch(without.events, 0, 70)
    monitor, alerts = Monitor(analysis.fit, FULL, Policy(), 0.1), []
    for seen in run:
        monitor.push(seen)
        alerts.append(monitor.rules.alert and monitor.rules.alert.type)
    assert [alerts[10 * t] for t in (9, 14, 17)] == [None, "long_glance", None]
    moments = near_misses(analysis.decisions, Policy(smoking_seconds=None), 0, 70)
    assert [m.zone for m in moments] == ["no_seat_belt", "lap", "no_seat_belt"]
