"""Each rule on both sides of its threshold, at three frame rates."""

import pytest

from gazeway_models.attention.policy import Policy
from gazeway_models.monitor import Monitor
from gazeway_models.zones.centre import RoadTrack
from gazeway_models.zones.fit import Fit
from gazeway_models.zones.sets import FULL, SIX, ZoneSet
from tests.support.timelines import PROFILE, drive, during, judge, observe, ordinary

ROAD = (5, "road")
ADDW = {"policy": {"preset": "eu_addw"}}
ATTEND = {"policy": {"preset": "attend"}}
DISPATCH = ZoneSet(zones=["road", {"name": "dispatch", "kind": "driving", "yaw": 23, "pitch": -13}])

# A story: what happens between two stretches of road, its events as (type, severity, start, end)
# from the story's start, and how it is filmed or judged.
STORIES = {
    "a look at the lap just under 3 s is no event": ([(2.8, "lap")], []),
    "a look at the lap of 3 s is a long glance": ([(3, "lap")], [("long_glance", "high", 0, 3)]),
    "a long mirror check is free": ([(2.8, "left_mirror")], []),
    "a stare at a mirror is a light offence": (
        [(3.2, "left_mirror")],
        [("long_glance", "low", 0, 3.2)],
    ),
    "a stare at the cluster is one too": (
        [(4, "instrument_cluster")],
        [("long_glance", "low", 0, 4)],
    ),
    "the far windshield is road": ([(8, "far_windshield")], []),
    "looking both ways at a junction is two checks": (
        [(2, "left_window"), (2, "right_window")],
        [],
    ),
    "even if the eyes pass over the stack on their way": (
        [(2, "left_window"), (0.1, "center_stack"), (2, "right_window")],
        [],
    ),
    "a mirror check that brushes the stack stays light": (
        [(1, "center_stack"), (0.8, "rear_mirror"), (0.8, "right_mirror"), (0.8, "right_window")],
        [("long_glance", "low", 0, 3.4)],
        {"speed": 70},
    ),
    "a flicker back to the road does not split a glance": (
        [(1.6, "lap"), (0.2, "road"), (1.6, "lap")],
        [("long_glance", "high", 0, 3.4)],
    ),
    "a real look back at the road does": ([(1.6, "lap"), (0.6, "road"), (1.6, "lap")], []),
    "a blink does not split a glance": (
        [(1.6, "center_stack"), (0.4, "shut"), (1.6, "center_stack")],
        [("long_glance", "high", 0, 3.6)],
    ),
    "a glance carries on through 2 s without a face": (
        [(1, "lap"), (2, "no_face"), (1, "lap")],
        [("long_glance", "high", 0, 4)],
    ),
    "but not through more": ([(1, "center_stack"), (2.2, "too_dark"), (1, "center_stack")], []),
    "a face that is lost with the head level accuses nobody": (
        [(2, "instrument_cluster"), (6, "no_face")],
        [],
    ),
    "a driver who ducks out of sight is looking away": (
        [(0.4, "lap"), (5.2, "no_face")],
        [("long_glance", "high", 0, 5.6)],
    ),
    "a short duck is no event": ([(0.4, "lap"), (2.4, "no_face")], []),
    "a driver who turns their back is looking away": (
        [(0.4, (-80, 0)), (3.4, "no_face")],
        [("long_glance", "low", 0, 3.8)],
    ),
    "which at speed is serious": (
        [(0.4, (80, 0)), (3.4, "no_face")],
        [("long_glance", "high", 0, 3.8)],
        {"speed": 90},
    ),
    "a driver who gets out is only not visible": (
        [(0.4, (-80, 0)), (20, "no_face")],
        [("driver_not_visible", "low", 0.4, 20.4)],
    ),
    "nobody is taken to be under the dash for more than 10 s": (
        [(0.4, "lap"), (20, "no_face")],
        [("long_glance", "high", 0, 10.4), ("driver_not_visible", "low", 0.4, 20.4)],
    ),
    "one side and then the other is one long look at speed": (
        [(2, "left_window"), (2, "right_window")],
        [("long_glance", "high", 0, 4)],
        {"speed": 90},
    ),
    "in town a junction explains 6 s of that": (
        [(1.6, "left_window"), (1.6, "right_window")] * 2,
        [],
        {"speed": 30},
    ),
    "but not a minute": (
        [(2, "left_window"), (2, "right_window")] * 15,
        [("long_glance", "low", 0, 60)],
        {"speed": 30},
    ),
    "with no speed, 20 s of it may be a wait at the line": (
        [(2, "left_window"), (2, "right_window")] * 5,
        [],
    ),
    "looks out of the side window add up at speed": (
        [(2.6, "right_window"), (1, "road")] * 8,
        [("time_sharing", "medium", 1, 27.8)],
        {"speed": 90},
    ),
    "but not in town": ([(2.6, "right_window"), (1, "road")] * 8, [], {"speed": 40}),
    "nor with no speed": ([(2.6, "right_window"), (1, "road")] * 8, []),
    "a look into a turn is driving": (
        [(5, "left_window")],
        [],
        {"speed": 25, "course": lambda t: (20 - 15 * t) % 360},
    ),
    "the same look on a straight road is not": (
        [(5, "left_window")],
        [("long_glance", "low", 0, 5)],
        {"speed": 25, "course": lambda t: (359 + 2 * (t % 1)) % 360},
    ),
    "a turn excuses no look at the lap": (
        [(4, "lap")],
        [("long_glance", "high", 0, 4)],
        {"speed": 25, "course": lambda t: 15 * t % 360},
    ),
    "a gaze that slides along the horizon is following a bend": (
        [(0.4, (-yaw, 0)) for yaw in (28, 32, 36, 40, 44, 48, 44, 40, 36, 32, 28)],
        [],
    ),
    "a dip in speed pauses a glance": (
        [(4.2, "lap")],
        [("long_glance", "high", 0, 4.2)],
        {"speed": lambda t: 19 if 7 <= t < 8 else 50},
    ),
    "and the slow second does not count": (
        [(3.6, "lap")],
        [],
        {"speed": lambda t: 19 if 7 <= t < 8 else 50},
    ),
    "a look at the road while standing ends it": (
        [(2, "lap"), (1, "road"), (2, "lap")],
        [],
        {"speed": lambda t: 19 if 7 <= t < 8 else 50},
    ),
    "and so does a red light": (
        [(24, "lap")],
        [],
        {"speed": lambda t: 0 if 7 <= t < 27 else 50},
    ),
    "drowsiness outlasts a red light": (
        [(0.8, "shut"), (4.2, "road")] * 6 + [(90, "road")] + [(0.8, "shut"), (4.2, "road")] * 6,
        [("drowsiness", "medium", 0, 145.8)],
        {"speed": lambda t: 0 if 35 <= t < 125 else 50},
    ),
    "two slow blinks are not a microsleep": ([(0.6, "shut"), (0.2, "road"), (0.4, "shut")], []),
    "9.6 s on the stack within 30 s is no event": ([(1.6, "center_stack"), (1, "road")] * 6, []),
    "10 s is time sharing": (
        [(2, "center_stack"), (1, "road")] * 5,
        [("time_sharing", "medium", 0, 14)],
    ),
    "2 s on the road start the count again": ([(2, "center_stack"), (2, "road")] * 8, []),
    "1.8 s on the road do not": (
        [(2, "center_stack"), (1.8, "road")] * 5,
        [("time_sharing", "medium", 0, 17.2)],
    ),
    "glances spread over more than 30 s never add up": (
        [(0.6, "center_stack"), (1.6, "road")] * 24,
        [],
    ),
    "time sharing with the lap is phone use": (
        [(2, "lap"), (1, "road")] * 5,
        [("phone_glances", "high", 0, 14)],
    ),
    "one long stare is not counted twice": ([(12, "lap")], [("long_glance", "high", 0, 12)]),
    "busy mirror work is not time sharing": ([(2, "left_mirror"), (1, "road")] * 10, []),
    "a blink is not a closure": ([(0.4, "shut"), (3, "road")] * 5, []),
    "eyes shut just under 1 s are no event": ([(0.8, "shut")], []),
    "eyes shut for 1 s are a microsleep": ([(1, "shut")], [("eyes_closed", "medium", 0, 1)]),
    "2.8 s is still one": ([(2.8, "shut")], [("eyes_closed", "medium", 0, 2.8)]),
    "3 s is sleep": ([(3, "shut")], [("eyes_closed", "high", 0, 3)]),
    "one long sleep is not also drowsiness": ([(12, "shut")], [("eyes_closed", "high", 0, 12)]),
    "narrow eyes are open eyes": ([(10, "road")], [], {"open_eyes": 0.25}),
    "and they can still close": (
        [(2, "shut")],
        [("eyes_closed", "medium", 0, 2)],
        {"open_eyes": 0.25},
    ),
    "lids shut for 13% of a minute are under the PERCLOS limit": (
        [(0.8, "shut"), (5.2, "road")] * 12,
        [],
        {"policy": {"drowsy_signs": None}},
    ),
    "16% is drowsiness": ([(0.8, "shut"), (4.2, "road")] * 12, [("drowsiness", "medium", 0, 55.8)]),
    "a face lost for under 10 s is no event": ([(9.6, "no_face")], []),
    "an empty seat is reported at 10 s": (
        [(10, "no_face")],
        [("driver_not_visible", "low", 0, 10)],
    ),
    "night is not a covered lens": ([(12, "too_dark")], [("driver_not_visible", "low", 0, 12)]),
    "a hand passing the lens is no event": ([(4.8, "camera_blocked")], []),
    "a covered lens is": ([(12, "camera_blocked")], [("camera_blocked", "medium", 0, 12)]),
    "a standing car raises nothing": ([(6, "lap"), (4, "shut"), (12, "no_face")], [], {"speed": 0}),
    "nor does one below 20 km/h": ([(6, "lap")], [], {"speed": 19}),
    "20 km/h is driving": ([(6, "lap")], [("long_glance", "high", 0, 6)], {"speed": 20}),
    "a glance counts from when the car pulls away": (
        [(8, "lap")],
        [("long_glance", "high", 4, 8)],
        {"speed": lambda t: 50 * (t >= 9)},
    ),
    "a small zone set does not hide the lap": (
        [(4, "lap")],
        [("long_glance", "high", 0, 4)],
        {"zones": SIX},
    ),
    "a taxi's dispatch phone is part of the job": (
        [(2, "phone"), (1, "road")] * 6,
        [],
        {"zones": DISPATCH},
    ),
    "a fleet can set its own limit": (
        [(2.2, "lap")],
        [("long_glance", "high", 0, 2.2)],
        {"policy": {"long_glance_seconds": 2}},
    ),
    "ADDW allows 3.4 s down at speed": ([(3.4, "lap")], [], ADDW | {"speed": 50}),
    "ADDW warns at 3.6 s": (
        [(3.6, "lap")],
        [("long_glance", "high", 0, 3.6)],
        ADDW | {"speed": 50},
    ),
    "ADDW allows 5.8 s in town": ([(5.8, "lap")], [], ADDW | {"speed": 49}),
    "ADDW warns at 6 s in town": (
        [(6, "lap")],
        [("long_glance", "high", 0, 6)],
        ADDW | {"speed": 49},
    ),
    "ADDW ignores looks less than 30 degrees down": ([(8, "center_stack")], [], ADDW),
    "AttenD's buffer lasts 1.8 s": ([(1.8, "lap")], [], ATTEND),
    "AttenD's buffer is empty after 2.2 s": (
        [(2.2, "lap")],
        [("long_glance", "high", 0, 2.2)],
        ATTEND,
    ),
    "AttenD gives a mirror 1 s more": ([(2.8, "left_mirror")], [], ATTEND),
    "and no more than that": ([(3.2, "left_mirror")], [("long_glance", "low", 0, 3.2)], ATTEND),
    "AttenD's buffer refills slowly": (
        [(1.6, "lap"), (0.6, "road"), (1.2, "lap")],
        [("long_glance", "high", 2.2, 3.4)],
        ATTEND,
    ),
    "ordinary driving is quiet": (ordinary(200), [], {"noise": 3}),
}


@pytest.mark.parametrize("fps", [10, 15, 30])
@pytest.mark.parametrize("story", STORIES)
def test_story(story, fps):
    script, expected, *how = STORIES[story]
    events = drive([ROAD, *script, ROAD], fps=fps, **how[0] if how else {}).events
    assert [(e.type, e.severity) for e in events] == [event[:2] for event in expected]
    for event, (_, _, start, end) in zip(events, expected, strict=True):
        assert (event.start - 5, event.end - 5) == pytest.approx((start, end), abs=0.07)


def test_touching_19_kmh_now_and_then_hides_no_drowsiness():
    script = [(0.8, "shut"), (3.2, "road")] * 45
    steady, dipping = (
        drive(script, speed=speed).summary(0, 180).score.value
        for speed in (50, lambda t: 19 if t % 45 < 1 else 50)
    )
    assert dipping == pytest.approx(steady, abs=2)
    assert steady > 50


@pytest.mark.parametrize(("seconds", "kmh", "scores"), [(2.5, 90, 1), (0.9, 90, 0), (2.5, 40, 0)])
def test_side_windows_cost_points_only_at_speed_and_beyond_a_shoulder_check(seconds, kmh, scores):
    analysis = drive([ROAD, (seconds, "left_window")] * 20, speed=kmh)
    value = analysis.summary(0, 20 * (5 + seconds)).score.value
    assert value > 15 if scores else value == 0


def test_a_clip_spent_wholly_between_the_side_windows_takes_neither_for_the_road():
    [event] = drive([(2, "left_window"), (2, "right_window")] * 16, speed=90, noise=2).events
    assert (event.type, event.severity, round(event.seconds)) == ("long_glance", "high", 64)


@pytest.mark.parametrize(("light", "events"), [(0.05, 1), (0.5, 0)], ids=["hair", "a face"])
def test_a_face_found_in_the_hair_does_not_end_a_turned_back(light, events):
    away = [(0.4, (-80, 0)), (1.2, "no_face"), (0.8, "road"), (1.4, "no_face")]
    seen = during(
        during(observe([ROAD, *away, ROAD]), 0, 14, face_light=0.5), 6.6, 7.4, face_light=light
    )
    assert len(judge(seen, 13.8).events) == events


@pytest.mark.parametrize(("light", "events"), [(0.08, 1), (0.02, 0)], ids=["night", "lights out"])
def test_a_driver_who_ducks_in_a_dark_cabin_is_still_followed(light, events):
    seen = during(observe([ROAD, (0.4, "lap"), (5, "too_dark"), ROAD]), 0, 16, light=0.1)
    assert len(judge(during(seen, 5.4, 10.4, light=light), 15.4).events) == events


@pytest.mark.parametrize(
    ("at_first", "then", "speed", "back", "events"),
    [
        pytest.param(0.9, 0.1, None, 5, 1, id="drinks, and leans out"),
        pytest.param(0.9, 0.9, 50, 5, 0, id="stays behind the bottle"),
        pytest.param(0.1, 0.1, 50, 5, 0, id="a paper before the lens"),
        pytest.param(0.9, 0.1, None, 0, 0, id="may have got out"),
    ],
)
def test_a_driver_whose_face_is_hidden_can_still_leave_the_seat(
    at_first, then, speed, back, events
):
    seen = observe([ROAD, (5, "no_face"), (back, "road")], speed=speed)
    seen = during(during(seen, 5, 6.5, in_seat=at_first), 6.5, 10, in_seat=then)
    assert len(judge(seen, 10 + back).events) == events


def test_an_event_says_how_much_of_it_was_out_of_sight():
    [seen], [ducked] = (drive([ROAD, (1, "lap"), (4, then)]).events for then in ("lap", "no_face"))
    assert "out of sight" not in seen.explanation
    assert "For 4.0 s of it" in ducked.explanation


def test_a_policy_in_which_sleep_would_raise_nothing_is_refused():
    with pytest.raises(ValueError, match="cannot be shorter than closure_seconds"):
        Policy(closure_seconds=6, sleep_seconds=3)
    [event] = drive([ROAD, (4.5, "shut")], policy={"closure_seconds": 3}).events
    assert event.severity == "high"


def test_going_faster_never_allows_a_longer_look():
    policy = {"preset": "eu_addw", "long_glance_seconds": 2}
    assert len(drive([ROAD, (2.5, "lap")], policy=policy, speed=90).events) == 1


def test_an_event_says_when_the_speed_is_unknown():
    [guessed], [known] = (drive([ROAD, (4, "lap")], speed=speed).events for speed in (None, 80))
    assert (guessed.speed_kmh, known.speed_kmh) == (None, 80)
    assert "speed is unknown" in guessed.explanation
    assert "unknown" not in known.explanation


def test_glances_survive_a_flicker_a_blink_and_a_lost_face():
    noise = [(1, "lap"), (0.2, "road"), (1, "lap"), (1, "no_face"), (1, "lap")]
    glances = drive([(2, "road"), (0.3, "shut"), (2, "road"), *noise, ROAD]).glances
    assert [(g.zone, g.start, g.end) for g in glances] == [
        ("road", 0, 4.3),
        ("lap", 4.3, 8.5),
        ("road", 8.5, 13.5),
    ]


def alert_after(*script):
    monitor = Monitor(Fit(PROFILE, RoadTrack.constant(PROFILE.road)), FULL, Policy(), 0.1)
    for seen in observe([ROAD, *script]):
        monitor.push(seen)
    alert = monitor.rules.alert
    return alert and (alert.level, alert.type)


@pytest.mark.parametrize(("seconds", "level"), [(2.8, 0), (3.6, 1), (5.6, 2), (10.8, 2), (11.6, 3)])
def test_the_alert_steps_up_at_3_5_and_11_seconds(seconds, level):
    assert alert_after((seconds, "lap")) == ((level, "long_glance") if level else None)


def test_hiding_from_the_camera_does_not_clear_an_alert():
    assert alert_after((4, "lap"), (20, "camera_blocked")) == (3, "long_glance")


def test_a_flicker_does_not_clear_an_alert_but_watching_the_road_does():
    assert alert_after((4, "lap"), (0.3, "road"), (0.4, "lap")) == (1, "long_glance")
    assert alert_after((4, "lap"), (1, "road")) is None


def test_a_blind_system_alerts_until_it_sees_again():
    assert alert_after((6, "camera_blocked")) == (1, "camera_blocked")
    assert alert_after((6, "camera_blocked"), (1, "left_mirror")) is None
