"""A short clip's road centre, and what may be said while it is in doubt."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeway_models.observation import Angles, Box
from tests.support.timelines import PROFILE, drive, during, judge, observe, ordinary

# The road, as each usual camera sees it.
BY_THE_MIRROR = [(-4, -2), (-36, -2), (-4, -31), (-36, -31), (-20, -15)]
MOUNTS = [*BY_THE_MIRROR, (0, 0), (0, 20), (-30, 10), (25, 0)]
RIGHT_HAND = PROFILE.model_copy(update={"seat": "right"})


@pytest.mark.parametrize("camera", MOUNTS)
@pytest.mark.parametrize("seconds", [5, 40])
def test_watching_the_road_accuses_nobody_from_any_usual_mount(camera, seconds):
    analysis = drive([(seconds, "road")], camera=camera, noise=1.5)
    assert (analysis.events, [glance.zone for glance in analysis.glances]) == ([], ["road"])


@pytest.mark.parametrize("camera", MOUNTS)
def test_a_clip_spent_wholly_on_the_lap_raises_an_event_from_any_usual_mount(camera):
    analysis = drive([(8, "lap")], camera=camera, noise=1.5)
    assert analysis.fit.profile.calibration == "provisional"
    assert [event.type for event in analysis.events] == ["long_glance"]


@pytest.mark.parametrize("place", ["center_stack", "right_window", (-80, 0)])
def test_and_so_does_a_stare_where_no_usual_camera_has_the_road(place):
    assert [event.type for event in drive([(15, place)], noise=1.5).events] == ["long_glance"]


@pytest.mark.parametrize("camera", MOUNTS)
def test_a_look_away_and_back_settles_it(camera):
    analysis = drive([(2, "road"), (4, "lap"), (2, "road")], camera=camera, noise=1.5)
    assert [(event.zone, event.tentative) for event in analysis.events] == [("lap", False)]
    assert analysis.fit.profile.road == pytest.approx(camera, abs=5)


def test_a_driver_who_leans_toward_a_camera_on_the_pillar_still_watches_the_road():
    script = [(3, "road"), (0.6, (-14, -14))] * 3
    assert drive(script, RIGHT_HAND, camera=(-24, -6), face=Box(0.7, 0.3, 0.28)).events == []


def test_the_mirror_is_on_the_other_side_in_right_hand_drive():
    assert drive([(8, "road")], RIGHT_HAND, camera=(34, -25)).events == []
    assert drive([(8, "road")], camera=(34, -25)).events != []


def test_an_event_is_tentative_while_a_high_camera_would_explain_it():
    def events(profile):
        return [event.tentative for event in drive([(6, (-20, -36))], profile).events]

    low, high = (drive(ordinary(75), camera=(-22, pitch)).fit.profile for pitch in (-8, -33))
    assert (events(PROFILE), events(low), events(high)) == ([True], [False], [])


def test_the_vehicles_camera_tells_a_stare_at_a_mirror_from_the_road():
    ahead = PROFILE.model_copy(update={"road_known": True})
    assert drive([(8, "left_mirror")]).events == []
    assert [event.zone for event in drive([(8, "left_mirror")], ahead).events] == ["left_mirror"]


def test_doubt_narrows_with_time():
    doubts = [
        sum(rival.chance for rival in drive(script, camera=(-25, -15), noise=2).fit.rivals)
        for script in ([(1, "road")], ordinary(25)[:4], ordinary(50))
    ]
    assert doubts[0] > doubts[1] > doubts[2] == 0


@given(
    st.lists(
        st.tuples(st.integers(1, 40), st.integers(-120, 120), st.integers(-80, 60)),
        min_size=1,
        max_size=6,
    )
)
def test_any_gaze_gives_chances_and_confidences_that_are_such(rests):
    analysis = drive([(ticks / 10, (yaw, pitch)) for ticks, yaw, pitch in rests], noise=1)
    assert 0 <= sum(rival.chance for rival in analysis.fit.rivals) <= 1 + 1e-6
    assert np.isfinite(analysis.fit.profile.road).all()
    assert all(0 <= entry.confidence <= 1 for entry in analysis.decisions)


@pytest.mark.parametrize(("head", "gaze", "events"), [(45, 25, 1), (45, 3, 0), (20, 25, 0)])
def test_a_turned_head_counts_unless_the_eyes_stay_on_the_road(head, gaze, events):
    seen = observe([(20, "road")])
    seen = during(seen, 8, 12, head=Angles(head, 0), gaze=Angles(gaze, 0))
    assert len(judge(seen, 20).events) == events


@pytest.mark.parametrize(("error", "zone"), [(1, "instrument_cluster"), (15, "road")])
def test_a_poorly_measured_gaze_needs_more_to_leave_the_road(error, zone):
    seen = during(observe([(20, "road")]), 8, 8.6, gaze=Angles(0, -19), gaze_error=error)
    assert judge(seen, 20).decisions.at(8.3).verdict.zone == zone
