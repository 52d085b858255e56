from dataclasses import replace
from itertools import product

import pytest
from pydantic import ValidationError

from gazeway_models.analysis import analyze
from gazeway_models.attention.policy import Policy
from gazeway_models.zones.sets import FULL, SIX, ZoneSet
from tests.support.timelines import (
    FACE,
    PLACES,
    PROFILE,
    drive,
    observe,
    ordinary,
    share_right,
)

EVERY_ZONE = [(2, name) for name, place in PLACES.items() if place and name != "phone"]


def judge(observations, duration):
    return analyze(observations, duration, PROFILE, FULL, Policy())


def zones_of(analysis):
    return {entry.verdict.zone for entry in analysis.decisions}


def test_each_zone_is_found_where_a_typical_cabin_has_it():
    assert share_right(drive(EVERY_ZONE), EVERY_ZONE) == 1


def test_right_hand_drive_is_the_mirror_image():
    script = [(3, "road"), (1, (39, -12)), (1, (-46, -6)), (1, (-33, -20)), (1, (-29, 16))]
    glances = drive(script, PROFILE.model_copy(update={"seat": "right"})).glances
    zones = ["road", "right_mirror", "left_mirror", "center_stack", "rear_mirror"]
    assert [glance.zone for glance in glances] == zones


def test_a_small_set_reports_only_its_own_zones():
    assert zones_of(drive(EVERY_ZONE, zones=SIX)) == set(SIX.names)


@pytest.mark.parametrize("place", ["lap", "phone", "center_stack", "left_mirror", "right_window"])
def test_a_clip_that_is_all_one_stare_does_not_make_it_the_road(place):
    analysis = drive([(15, place)], noise=1.5)
    assert analysis.fit.profile.calibration == "provisional"
    assert [event.type for event in analysis.events] == ["long_glance"]


def test_a_short_clip_finds_a_road_near_the_axis_and_stays_within_20_degrees():
    assert drive(ordinary(25), camera=(-14, 9)).fit.profile.road == pytest.approx((-14, 9), abs=1)
    far = drive([(20, "road")], camera=(-28, 0))
    assert far.fit.profile.road == pytest.approx((-20, 0), abs=0.1)
    assert far.events == []


@pytest.mark.parametrize("camera", [(-40, 0), (40, 0), (30, -15), (-25, 25), (0, -30)])
def test_a_minute_of_driving_finds_an_off_axis_camera(camera):
    analysis = drive(ordinary(75), camera=camera, noise=2)
    assert analysis.fit.profile.calibration == "learned"
    assert analysis.fit.profile.road == pytest.approx(camera, abs=1.5)
    assert share_right(analysis, ordinary(75)) > 0.97


@pytest.mark.parametrize("shift", [(7, -8), (-30, 10)], ids=["posture", "camera"])
def test_the_centre_follows_a_change_during_the_drive(shift):
    later = [replace(o, t=o.t + 150) for o in observe(ordinary(150), camera=shift, noise=2)]
    analysis = judge(observe(ordinary(150), noise=2) + later, 300)
    assert analysis.fit.track.centres[0] == pytest.approx((0, 0), abs=1.5)
    assert analysis.fit.profile.road == pytest.approx(shift, abs=1.5)
    assert analysis.events == []


# From a phone low on the door's side, the road lies where the rear mirror would. Only earlier
# driving tells those apart.
@pytest.mark.parametrize(
    ("place", "before"),
    [*product(["phone", "lap", (3, -24), (-8, -20)], [0, 100]), ((-25, -14), 100)],
)
def test_a_driver_who_keeps_looking_at_a_phone_does_not_teach_it_as_the_road(place, before):
    analysis = drive(ordinary(before) + [(1.2, "road"), (4, place)] * 50, noise=2)
    assert analysis.fit.profile.road == pytest.approx((0, 0), abs=2)
    assert sum(event.type == "long_glance" for event in analysis.events) == 50


def test_a_driver_who_keeps_checking_the_rear_mirror_does_not_teach_that_either():
    analysis = drive([(3, "road"), (1, "rear_mirror")] * 30, camera=(-25, -10), noise=2)
    assert analysis.fit.profile.road == pytest.approx((-25, -10), abs=2)


def test_short_looks_at_the_lap_do_not_draw_the_cluster_down_to_it():
    analysis = drive([(5, "road"), *[(1.8, (6, -44)), (1, "road")] * 7] * 4, noise=2)
    assert analysis.fit.profile.zones["instrument_cluster"].pitch > -32
    assert [event.type for event in analysis.events] == ["phone_glances"] * 4


def test_nor_does_one_stare_of_a_minute():
    [event] = drive([*ordinary(75), (1, "road"), (60, "phone")], noise=2).events
    assert (event.severity, round(event.seconds)) == ("high", 60)


def test_zones_adapt_but_no_run_of_recordings_walks_one_away():
    profile = PROFILE
    for yaw in range(39, 80, 5):
        script = [(4, "road"), (1, (-yaw, -12)), (4, "road"), (1, (4 + (yaw - 39) / 2, -25))] * 8
        profile = drive(script, profile).fit.profile
        if yaw == 44:
            assert profile.zones["left_mirror"].yaw == pytest.approx(-44, abs=2)
    assert profile.zones["left_mirror"].yaw >= -51
    assert profile.zones["instrument_cluster"].yaw <= 9


def test_a_known_camera_makes_a_short_clip_right():
    profile = drive(ordinary(75), camera=(-38, 10)).fit.profile
    analysis = drive([(2, "road"), (4, "right_mirror")], profile, camera=(-38, 10))
    assert analysis.fit.profile.calibration == "learned"
    assert [(event.zone, event.start) for event in analysis.events] == [("right_mirror", 2)]


def test_a_moved_camera_is_noticed_and_accuses_nobody():
    profile = drive(ordinary(75), camera=(-38, 10)).fit.profile
    analysis = drive([(10, "road")], profile, camera=(5, 0), face=FACE._replace(size=0.4))
    assert analysis.fit.profile.calibration == "provisional"
    assert "moved" in analysis.fit.warnings[0]
    assert analysis.events == []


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


def test_hidden_eyes_lower_the_confidence():
    seen = observe([(3, "road")])
    hidden = [replace(o, eyes_seen=0, eye_openness=None) for o in seen]
    clear, dim = (judge(run, 3).decisions.at(0.5) for run in (seen, hidden))
    assert clear.verdict.zone == dim.verdict.zone == "road"
    assert dim.confidence < 0.7 < clear.confidence


def test_missing_frames_are_unknown_time():
    analysis = judge([o for o in observe([(10, "road")]) if not 3 <= o.t < 7], 10)
    assert analysis.summary(0, 10).zone_seconds == {"road": 6, "unknown": 4}


@pytest.mark.parametrize(
    ("zones", "cause"),
    [
        (["lap", "center_stack"], "needs a zone named `road`"),
        (["road", "lap", "Lap"], "same name"),
        (["road", {"name": "meter"}], "kind"),
        (["road", {"name": "meter", "kind": "driving", "yaw": 20}], "both yaw and pitch"),
        (["road", {"name": "unknown", "kind": "driving"}], "not a place"),
    ],
)
def test_an_unsound_zone_set_is_refused(zones, cause):
    with pytest.raises(ValidationError, match=cause):
        ZoneSet(zones=zones)
