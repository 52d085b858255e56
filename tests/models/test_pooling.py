"""The road that a camera's short clips agree on, though they lean toward looking away."""

import math
from dataclasses import replace

import pytest

from gazeway_models.observation import Box
from gazeway_models.zones.pooling import rests_in, road_of
from tests.support.timelines import CHECKS, PROFILE, observe

CAMERAS = (-22, -11), (-2, -2), (20, -2), (-28, 10), (0, 18)
LURES = "lap", "left_window", "center_stack", "right_mirror", "rear_mirror", "phone"


def clips_of(scripts, camera, **how):
    return [rests_in(observe(s, camera=camera, noise=2, **how), PROFILE) for s in scripts]


def alarms(lures, count=12):
    """Most of each is spent away from the road."""
    return [[(2, "road"), (6, lures[n % len(lures)]), (2, "road")] for n in range(count)]


def errors(clips, camera):
    return [
        (road := road_of(clips, n, "left")) and math.dist(road, camera) for n in range(len(clips))
    ]


@pytest.mark.parametrize("camera", CAMERAS)
@pytest.mark.parametrize("lures", [LURES, ["lap"], ["phone"]])
def test_the_road_is_what_true_alarms_have_in_common(camera, lures):
    assert max(errors(clips_of(alarms(lures), camera), camera)) < 4


@pytest.mark.parametrize("camera", CAMERAS)
@pytest.mark.parametrize("lure", [*LURES, "left_mirror", "instrument_cluster", (25, 0), (-25, -15)])
def test_one_lure_in_every_clip_is_never_taken_for_the_road(camera, lure):
    glimpsing = [[(5, lure), (0.7 * (n % 2), "road"), (5, lure)] for n in range(12)]
    for scripts in (alarms([lure]), glimpsing):
        assert all((error or 0) < 4 for error in errors(clips_of(scripts, camera), camera))


@pytest.mark.parametrize("camera", CAMERAS[:3])
@pytest.mark.parametrize("lure", ["lap", "phone", "center_stack"])
def test_clips_that_show_nothing_but_a_phone_teach_nothing(camera, lure):
    assert errors(clips_of([[(10, lure)]] * 12, camera), camera) == [None] * 12


def test_nor_does_a_phone_in_the_hand_where_a_road_could_be():
    run = observe([(10, "road")], camera=CAMERAS[0])
    for at_ear, known in ((False, False), (True, True)):
        clip = rests_in([replace(o, phone=0.9, phone_at_ear=at_ear) for o in run], PROFILE)
        assert bool(road_of([clip] * 12, 11, "left")) == known


def test_a_minute_and_five_clips_are_needed():
    for count, seconds in ((5, 10), (4, 30)):
        assert not any(errors(clips_of([[(seconds, "road")]] * count, (-22, -11)), (0, 0)))


@pytest.mark.parametrize("face", [Box(0.6, 0.4, 0.2), Box(0.3, 0.5, 0.35)])
def test_a_moved_camera_is_learned_anew_whether_or_not_the_face_shows_it(face):
    scripts = [[(5, "road"), (1, CHECKS[n % 5]), (4, "road")] for n in range(20)]
    clips = clips_of(scripts, CAMERAS[0]) + clips_of(scripts, CAMERAS[2], face=face)
    found = errors(clips, CAMERAS[0])[:20] + errors(clips, CAMERAS[2])[20:]
    assert found.count(None) <= 4 and max(error or 0 for error in found) < 4
