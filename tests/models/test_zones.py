from dataclasses import replace
from itertools import product

import pytest
from pydantic import ValidationError

from gazeway_models.zones.sets import SIX, ZoneSet
from tests.support.timelines import (
    FACE,
    PLACES,
    PROFILE,
    drive,
    judge,
    observe,
    ordinary,
    share_right,
)

EVERY_ZONE = [(2, name) for name, place in PLACES.items() if place and name != "phone"]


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
