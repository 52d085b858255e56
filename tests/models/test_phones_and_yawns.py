from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeway_models import chunks
from gazeway_models.analysis import analyze
from gazeway_models.attention.near_misses import near_misses
from gazeway_models.attention.policy import Policy
from gazeway_models.attention.second_look import periods_to_watch
from gazeway_models.doubt import weigh_afresh
from gazeway_models.monitor import Monitor
from gazeway_models.observation import Angles, Observation
from gazeway_models.zones.sets import FULL
from gazeway_workers.clips.steps import spliced
from tests.support.timelines import PROFILE, during, judge, length, observe, ordinary


def watching(seconds, *periods, **how):
    """The road, with each (start, end, signals) laid over it."""
    run = during(observe([(seconds, "road")], **how), 0, seconds, phone=0, mouth_openness=0)
    for start, end, signals in periods:
        run = during(run, start, end, **signals)
    return run


def events(run, **policy):
    analysis = analyze(run, run[-1].t + 0.1, PROFILE, FULL, Policy(**policy))
    return [(e.type, round(e.start, 1), round(e.end, 1)) for e in analysis.events]


PHONE, YAWN, SHUT = {"phone": 0.9}, {"mouth_openness": 0.8}, {"eye_openness": 0.03}
LOST = {"gaze": None, "head": None, "eye_openness": None, "mouth_openness": None}


@pytest.mark.parametrize(
    ("periods", "expected"),
    [
        ([(2, 8, PHONE)], [(2, 8)]),
        ([(2, 4.8, PHONE)], []),
        ([(2, 8, {"phone": 0.4})], []),
        ([(2, 4, PHONE), (4.8, 7, PHONE)], [(2, 7)]),  # one wrong verdict
        ([(2, 4, PHONE), (5.5, 7.5, PHONE)], []),
        ([(2, 8, PHONE), (4, 5.5, LOST | {"phone": None})], [(2, 8)]),
        ([(2, 8, PHONE), (3, 7, LOST)], [(2, 8)]),
        ([(2, 6, PHONE), (9, 13, PHONE)], [(2, 6), (9, 13)]),
        ([(2, 8, PHONE), (0, 15, {"speed_kmh": 0})], []),
    ],
)
def test_a_phone_held_for_three_seconds_is_an_event(periods, expected):
    assert events(watching(15, *periods)) == [("phone_in_hand", *times) for times in expected]


def test_a_call_scores_and_alerts_with_the_eyes_on_the_road_and_can_be_turned_off():
    run = watching(20, (2, 16, PHONE))
    analysis = judge(run, 20)
    score = analysis.summary(0, 20).score
    assert score.factors["phone_in_hand"] == score.value > 50
    monitor, levels = Monitor(analysis.fit, FULL, Policy(), 0.1), []
    for seen in run:
        monitor.push(seen)
        levels.append(monitor.rules.alert.level if monitor.rules.alert else 0)
    assert [levels[10 * t] for t in (4, 6, 9, 15, 18)] == [0, 1, 2, 3, 0]
    assert events(run, phone_seconds=None) == []
    assert not periods_to_watch(analysis.events, 0, 20)
    moments = near_misses(analysis.decisions, Policy(phone_seconds=None), 0, 20)
    assert {moment.zone for moment in moments} == {"phone_in_hand"}


def test_a_call_holds_under_any_road_centre_and_props_up_no_doubtful_look():
    run = during(observe([(6, "road"), (4, "lap"), (3, "road")]), 0, 13, **PHONE)
    analysis = judge(run, 13)
    assert [e.type for e in analysis.events] == ["phone_in_hand", "long_glance"]
    on_the_lap = analysis.fit.profile.model_copy(update={"road": Angles(13, -50)})
    fit = replace(analysis.fit, profile=on_the_lap, rivals=())
    held = weigh_afresh(analysis.events, run[55:], fit, FULL, Policy(long_glance_seconds=4))
    assert [(e.type, e.tentative) for e in held] == [("phone_in_hand", False)]


@pytest.mark.parametrize(
    ("zone", "seconds", "signals", "expected"),
    [
        ("instrument_cluster", 1.5, {}, set()),
        ("instrument_cluster", 1.5, PHONE, {"phone_in_hand", "phone_glances"}),
        ("center_stack", 1.5, PHONE, {"phone_in_hand", "phone_glances"}),
        ("instrument_cluster", 1.5, PHONE | {"phone_at_ear": True}, {"phone_in_hand"}),
        ("left_mirror", 0.9, PHONE, {"phone_in_hand"}),
        ("left_mirror", 2.5, PHONE, {"phone_in_hand", "phone_glances"}),
    ],
)
def test_looks_toward_a_held_phone_are_phone_glances(zone, seconds, signals, expected):
    script = [*ordinary(100), (3, "road"), *[(seconds, zone), (0.9, "road")] * 12]
    run = during(observe(script), 103, length(script), **signals)
    assert {kind for kind, *_ in events(run)} == expected


@pytest.mark.parametrize(
    ("periods", "expected"),
    [
        ([(2, 6, YAWN)], [(2, 6)]),
        ([(2, 6, YAWN), (4, 4.3, LOST)], [(2, 6)]),
        ([(2, 6, YAWN), (3, 4.2, LOST)], [(2, 6)]),  # as when frames are missing
        ([(17, 20, YAWN)], [(17, 20)]),
        ([(2, 3, YAWN)], []),
        ([(t / 2, t / 2 + 0.3, YAWN) for t in range(30)], []),  # loud talk
        ([(2, 6, {"mouth_openness": 0.5})], []),  # a held note
        ([(2, 6, {"mouth_openness": 0.7, "mouth_width": 0.85})], []),  # a laugh
        ([(2, 18, YAWN)], []),  # a hanging jaw
    ],
)
def test_a_yawn_is_wide_and_slow_and_accuses_nobody(periods, expected):
    analysis = judge(watching(20, *periods), 20)
    assert [(round(y.start, 1), round(y.end, 1)) for y in analysis.yawns] == expected
    assert (analysis.events, analysis.summary(0, 20).score.value) == ([], 0)


@pytest.mark.parametrize(
    ("periods", "expected"),
    [
        ([(10, 14, YAWN), (10.5, 14.8, SHUT)], []),
        ([(10, 14, YAWN), (12, 16.5, SHUT)], [(12, 16.5)]),  # they stay shut after it
        ([(10, 14, YAWN), (15.2, 16.4, SHUT)], [(15.2, 16.4)]),
        ([(10, 17, YAWN), (10, 17, SHUT)], [(10, 17)]),  # asleep with the mouth wide open
        ([(0, 30, YAWN), (20, 22, SHUT)], [(20, 22)]),
        ([(10, 13, {"mouth_openness": 0.45}), (10, 13, SHUT)], [(10, 13)]),
    ],
)
def test_eyes_may_shut_briefly_in_a_yawn(periods, expected):
    assert events(watching(30, *periods)) == [("eyes_closed", *times) for times in expected]


def yawns(*starts):
    return [(t, t + 4, YAWN) for t in starts]


def blinks(*starts):
    return [(t, t + 0.8, SHUT) for t in starts]


def dips(*starts, seconds):
    """With the lids shut, the head sinks by 24° in that time, and is up again after 0.9 s."""
    return [
        (t + n / 10 - 0.01, t + 0.89, SHUT | {"head": Angles(0, -24 * min(1, n / 10 / seconds))})
        for t in starts
        for n in range(9)
    ]


@pytest.mark.parametrize(
    ("periods", "told"),
    [
        (yawns(10, 40), None),
        (yawns(10, 40, 70), "3 yawns"),
        (yawns(10, 40) + blinks(60, 70), "2 yawns and 2 long blinks"),
        (blinks(*range(10, 60, 10)), None),
        (blinks(*range(10, 70, 10)), "6 long blinks"),
        ([(0, 80, {"eye_openness": 0.4}), *blinks(*range(10, 70, 10))], None),
        ([(t, t + 0.3, SHUT) for t in range(4, 80, 4)], None),
        (dips(10, 40, 70, seconds=0.8), "3 nods"),
        (dips(10, 40, 70, seconds=0.2), None),  # looks at the lap
    ],
)
def test_repeated_signs_are_drowsiness_before_any_microsleep(periods, told):
    found = judge(watching(80, *periods), 80).events
    assert [(e.type, e.severity, e.explanation.split(" within")[0]) for e in found] == [
        ("drowsiness", "low", told)
    ] * bool(told)


def test_signs_are_forgotten_and_can_be_turned_off():
    run = watching(120, *yawns(10, 30, 50, 100), fps=5)
    assert [times for _, *times in events(run)] == [[10, 106.4]]
    assert [times for _, *times in events(run, drowsy_signs_window=50)] == [[10, 56.4]]
    assert events(run, drowsy_signs_window=30) == events(run, drowsy_signs=None) == []


def test_signs_grow_into_one_event_with_shut_lids():
    run = watching(70, *yawns(5, 15, 25), *blinks(*range(35, 65, 2)))
    [event] = judge(run, 70).events
    assert (event.type, event.severity, event.start) == ("drowsiness", "medium", 5)


@given(st.lists(st.tuples(st.integers(1, 60), st.sampled_from([None, 0, 0.4, 0.9])), max_size=8))
def test_whatever_the_signals_each_finding_lies_on_them_and_none_overlap(steps):
    values = [0] + [value for ticks, value in steps for _ in range(ticks)]
    run = [
        Observation(n / 10, Angles(0, 0), phone=v, mouth_openness=v) for n, v in enumerate(values)
    ]
    analysis = judge(run, len(run) / 10)
    calls = [event for event in analysis.events if event.type == "phone_in_hand"]
    for found, least in ((calls, 30), (analysis.yawns, 6)):
        edges = [round(10 * t) for each in found for t in (each.start, each.end)]
        assert edges == sorted(edges)
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            assert values[start] and values[end - 1] and values[start:end].count(0.9) >= least
    if any(ticks >= 30 and value == 0.9 for ticks, value in steps):
        assert calls


def test_only_a_missing_model_warns_of_unseen_phones():
    def warnings(**signals):
        stored = chunks.encode(during(observe([(5, "road")]), 0, 3, **signals))
        return [w for w in judge(chunks.decode(stored), 5).summary(0, 5).warnings if "phone" in w]

    assert warnings() == []
    assert "missing for 3 s" in warnings(phone_model_missing=True)[0]


def test_a_second_look_keeps_the_phone():
    first = watching(4, (1, 2, PHONE | {"phone_at_ear": True}))
    second = observe([(3, "lap")], fps=20)[10:]
    run = chunks.decode(spliced(chunks.encode(first), chunks.encode(second)))
    assert [o.t for o in run if o.phone and o.phone_at_ear] == [o.t for o in second[10:30]]
    assert run[10].gaze == second[5].gaze
