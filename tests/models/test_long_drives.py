import gc
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeway_models import chunks
from gazeway_models.analysis import analyze
from gazeway_models.attention.policy import Policy
from gazeway_models.observation import Box
from gazeway_models.speeds import Speeds
from gazeway_models.timeline import Timeline
from gazeway_models.zones.sets import FULL
from gazeway_models.zones.stages import stages_of
from tests.support.timelines import PROFILE, drive, length, observe, ordinary, share_right

CAMERA = (-38, 10)  # too far off for a provisional fit


def test_a_look_across_two_stages_is_one_event():
    script = [*ordinary(525), (13, "road"), (5, "lap"), *ordinary(200)]
    first, _ = stages_of(observe(script, fps=5), PROFILE, FULL)
    assert 538 < first.until < 543
    analysis = drive(script, fps=5, camera=CAMERA, noise=1)
    assert [(e.zone, e.start, e.end) for e in analysis.events] == [("lap", 538, 543)]
    assert share_right(analysis, script) > 0.98


def test_a_break_does_not_leave_the_driving_before_it_provisional():
    script = [*ordinary(25), (1500, "no_face"), *ordinary(75)]
    analysis = drive(script, fps=5, camera=CAMERA)
    assert analysis.decisions.at(2).verdict.zone == "road"
    assert [(e.type, e.start, e.end) for e in analysis.events] == [("driver_not_visible", 25, 1525)]


def test_a_stage_spent_on_a_phone_keeps_the_road_of_the_stage_before():
    phone = [(6, (-20, -30)), (1.2, "road")] * 100
    analysis = drive([*ordinary(500), *phone], fps=5, noise=1)
    assert analysis.fit.profile.road == pytest.approx((0, 0), abs=2)
    assert analysis.decisions.at(1200).verdict.zone != "road"


def test_a_camera_that_is_moved_on_the_way_is_followed_and_reported():
    script = ordinary(700)
    moved = observe(script, fps=5, camera=(20, -12), face=Box(0.25, 0.6, 0.2))
    seen = observe(script, fps=5, camera=CAMERA) + [replace(o, t=o.t + 700) for o in moved]
    analysis = analyze(seen, 1400, PROFILE, FULL, Policy())
    assert not analysis.events
    assert share_right(analysis, script * 2) > 0.97
    assert [("moved" in warning) for warning in analysis.fit.warnings] == [True]


def test_a_change_of_frame_rate_makes_no_gaps():
    slow = [replace(o, t=o.t + 700) for o in observe([(1300, "road")], fps=1)]
    analysis = analyze(observe([(700, "road")], fps=5) + slow, 2000, PROFILE, FULL, Policy())
    assert analysis.tally(1100, 2000).coverage == 1


def test_memory_does_not_follow_the_observations():
    script = ordinary(100)
    stored = chunks.encode(observe(script, fps=2, noise=1))

    def peak(rounds):
        starts = np.arange(rounds) * length(script)
        timeline = Timeline(
            lambda: ([replace(o, t=o.t + at) for o in chunks.decode(stored)] for at in starts)
        )
        gc.collect()  # it empties Python's free lists, which would hide some of the second run
        tracemalloc.start()
        analyze(timeline, rounds * length(script), PROFILE, FULL, Policy())
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    # An observation takes some 500 bytes, and each round has 200.
    assert (peak(36) - peak(12)) / (24 * 200) < 100


@given(
    st.dictionaries(st.integers(0, 200), st.none() | st.integers(0, 130), min_size=1),
    st.integers(-20, 220),
)
def test_a_speed_is_the_same_however_much_is_asked_at_once(points, at):
    times = sorted(points)
    speeds, t = Speeds(times=times, kmh=[points[t] for t in times]), np.arange(-20, 230, 0.5)
    part = (at <= t) & (t < at + 8)
    np.testing.assert_array_equal(speeds.at(t[part], 0), speeds.at(t, 0)[part])
