"""Shut eyes, and all that looks like them."""

from dataclasses import replace

import numpy as np
import pytest

from gazeway_models.observation import Angles, Observation
from tests.support.timelines import during, judge, observe


def zones_of(analysis):
    return {entry.verdict.zone for entry in analysis.decisions}


def events_of(observations, duration):
    return [(e.type, e.severity) for e in judge(observations, duration).events]


@pytest.mark.parametrize(
    ("place", "openness", "zone"),
    [("lap", 0.05, "lap"), ("instrument_cluster", 0.35, "instrument_cluster")],
)
def test_looking_down_is_not_closed_eyes(place, openness, zone):
    seen = observe([(4, "road"), (4, place)])
    narrowed = [replace(o, eye_openness=openness) if o.t >= 4 else o for o in seen]
    assert zones_of(judge(narrowed, 8)) == {"road", zone}


def test_a_sleeper_whose_head_drops_is_still_asleep():
    seen = observe([(4, "road"), (2, "shut"), (3, "lap")])
    [event] = judge([replace(o, eye_openness=0.03) if o.t >= 6 else o for o in seen], 9).events
    assert (event.type, event.start, event.end) == ("eyes_closed", 4, 9)


def test_a_half_open_moment_does_not_split_a_closure():
    seen = observe([(3, "road"), (1.2, "shut"), (3, "road")])
    [event] = judge(
        [replace(o, eye_openness=0.45) if 3.3 <= o.t <= 3.5 else o for o in seen], 7.2
    ).events
    assert (event.start, event.end) == (3, 4.2)


def test_a_clip_that_begins_with_a_nod_still_tells_the_lap_from_sleep():
    seen = observe([(2, "road"), (4, "lap")])
    nod = [replace(o, head=o.head._replace(pitch=-35)) for o in seen]
    [event] = judge([replace(o, eye_openness=0.05) if o.t >= 2 else o for o in nod], 6).events
    assert (event.type, event.zone) == ("long_glance", "lap")


def nod(seconds, degrees, within):
    """From 5 s on the eyes are shut, and the head sinks."""
    seen = observe([(5, "road"), (seconds, "shut"), (5, "road")])
    return [
        replace(o, head=Angles(0, -degrees * min(1, (o.t - 4.9) / within)))
        if 5 <= o.t < 5 + seconds
        else o
        for o in seen
    ]


@pytest.mark.parametrize("within", [0.1, 1, 4])
def test_nodding_off_is_sleep(within):
    [event] = judge(nod(10, 20, within), 20).events
    assert (event.type, event.severity, event.start, event.end) == ("eyes_closed", "high", 5, 15)


def test_a_short_look_down_under_lowered_lids_is_no_microsleep():
    assert events_of(nod(2, 20, 0.1), 12) == []


@pytest.mark.parametrize(("seconds", "kinds"), [(4, []), (10, ["eyes_closed"])])
def test_lids_left_ajar_under_a_lowered_head_are_sleep_only_after_6_s(seconds, kinds):
    seen = during(nod(seconds, 20, 0.1), 5, 5 + seconds, eye_openness=0.18)
    assert [kind for kind, _ in events_of(seen, seconds + 10)] == ["long_glance", *kinds]


def test_eyes_that_shut_under_a_head_that_stays_as_it_was_are_closed():
    seen = during(observe([(0.4, "road"), (5, "shut")]), 0, 6, head=Angles(0, -22))
    assert events_of(during(seen, 0.4, 6, eye_openness=0.15), 5.4) == [("eyes_closed", "high")]


def test_a_head_that_falls_far_at_once_is_still_a_serious_event():
    assert events_of(nod(10, 40, 0.1), 20) == [("long_glance", "high")]


def smiling(**changes):
    seen = during(observe([(40, "road")]), 0, 40, mouth_width=0.58)
    return during(seen, 8, 31, **{"mouth_width": 0.72, "gaze": Angles(0, -26)} | changes)


@pytest.mark.parametrize("openness", [0.5, 0.1])
def test_a_smile_that_narrows_the_eyes_is_neither_a_look_down_nor_a_closure(openness):
    assert events_of(smiling(eye_openness=openness), 40) == []


@pytest.mark.parametrize(
    "changes",
    [
        {"eye_openness": 0.5, "mouth_width": 0.58},
        {"eye_openness": 0.85},
        {"eye_openness": 0.5, "head": Angles(0, -30), "gaze": Angles(10, -50)},
    ],
    ids=["no smile", "wide eyes", "a lowered head"],
)
def test_but_a_smile_hides_no_look_down(changes):
    assert [kind for kind, _ in events_of(smiling(**changes), 40)] == ["long_glance"]


@pytest.mark.parametrize(("mouth", "events"), [(0.8, 0), (0.05, 1)])
def test_a_head_tipped_back_in_a_yawn_is_no_look_at_the_roof(mouth, events):
    seen = observe([(6, "road"), (4, (0, 45)), (6, "road")])
    assert len(events_of(during(seen, 6, 10, mouth_openness=mouth), 16)) == events


@pytest.mark.parametrize(
    ("light", "kind"), [(0.6, "camera_blocked"), (0.15, "driver_not_visible")], ids=["day", "dusk"]
)
def test_darkness_that_falls_at_once_in_daylight_is_a_cover(light, kind):
    dark = [Observation(5 + n / 10, absence="too_dark", light=0.05) for n in range(120)]
    seen = during(observe([(5, "road")]), 0, 5, light=light)
    assert [event.type for event in judge(seen + dark, 17).events] == [kind]


def wavering(mean, spread, seconds=12):
    """A driver who watches the road, with lids that read like this."""
    lids = np.random.default_rng(3).normal(mean, spread, 10 * seconds).clip(0, 1)
    run = observe([(seconds, "road")])
    return [replace(o, eye_openness=value) for o, value in zip(run, lids.tolist(), strict=True)]


@pytest.mark.parametrize("mean", [0.2, 0.25, 0.3])
def test_narrow_eyes_that_read_unsteadily_are_not_accused(mean):
    assert events_of(wavering(mean, 0.06), 12) == []


def test_but_they_can_close():
    seen = during(wavering(0.3, 0.06), 5, 7, eye_openness=0.04)
    assert events_of(seen, 12) == [("eyes_closed", "medium")]


def test_eyes_that_never_open_are_closed_only_if_they_are_tight():
    assert events_of(wavering(0.07, 0.03), 12) == [("eyes_closed", "high")]
    assert events_of(wavering(0.19, 0.01), 12) == []


@pytest.mark.parametrize(("at_ear", "closed"), [(False, False), (True, True)])
def test_lids_lowered_over_a_held_phone_are_a_look_and_never_sleep(at_ear, closed):
    seen = during(observe([(3, "road"), (8, "shut"), (3, "road")]), 0, 14, phone=0.9)
    kinds = {kind for kind, _ in events_of(during(seen, 0, 14, phone_at_ear=at_ear), 14)}
    assert ("eyes_closed" in kinds, "long_glance" in kinds) == (closed, not closed)


def test_a_head_that_drops_with_the_lids_is_judged_by_how_it_was_just_held():
    seen = during(observe([(5, "road"), (2, "shut"), (5, "road")]), 3.5, 5, head=Angles(0, 10))
    assert events_of(during(seen, 5, 7, head=Angles(0, -8)), 12) == []
    assert events_of(during(seen, 5, 7, head=Angles(0, 4)), 12) == [("eyes_closed", "medium")]


def test_of_a_driver_who_talks_with_shut_lids_it_cannot_tell():
    seen = observe([(4, "road"), (3, "shut"), (4, "road")])
    talking = [replace(o, mouth_openness=0.25 * (n % 4 < 2)) for n, o in enumerate(seen)]
    analysis = judge(talking, 11)
    assert (analysis.events, zones_of(analysis)) == ([], {"road"})
    assert analysis.tally(0, 11).figures["lids_seen"] == pytest.approx(8, abs=0.1)


def test_half_a_smile_is_enough_for_doubt():
    assert events_of(smiling(eye_openness=0.1, mouth_width=0.64), 40) == []


def test_two_blinks_around_missing_frames_are_no_closure():
    seen = observe([(3, "road"), (1.4, "shut"), (3, "road")])
    assert events_of([o for o in seen if not 3.25 < o.t < 4.15], 7.4) == []


def test_narrow_eyes_under_a_bobbing_head_are_no_nods():
    seen = observe([(60, "road")], open_eyes=0.3)
    for start in (10, 25, 40):
        seen = during(seen, start, start + 2, eye_openness=0.2)
        seen = during(seen, start + 1, start + 2, head=Angles(0, -13))
    assert events_of(seen, 60) == []
