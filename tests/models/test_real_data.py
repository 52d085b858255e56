"""Floors under the figures of docs/accuracy.md. Where they are slow, on part of the data."""

import pytest

from benchmarks import accuracy, accusations
from gazeway_models.evaluation.methods import evaluate
from gazeway_models.zones.sets import FULL, SEVEN, SIX


@pytest.fixture(scope="module")
def clips(data, network, vision):
    return accuracy.analyse_clips(data)


def test_most_labelled_time_is_right(data, clips):
    assert accuracy.labelled_time_right(data, clips) >= 0.958


def test_the_clips_have_their_events(clips):
    [stare] = clips["desk-stare-right.mp4"].events
    assert (stare.type, stare.tentative) == ("long_glance", False)
    [closure] = clips["desk-eyes-closed.mp4"].events
    assert (closure.type, closure.seconds) == ("eyes_closed", pytest.approx(4.3, abs=0.3))
    [turn] = clips["desk-turns.mp4"].events
    assert (turn.type, turn.zone, turn.start > 8) == ("long_glance", "lap", True)
    assert clips["cabin-night-glasses.mp4"].events == []


def test_the_dashcam_clips_raise_their_events_and_no_others(data, network):
    # Phones are not looked for here: test_phone_vision.py does that.
    calls = [("a08.mp4", "phone_in_hand"), ("a09.mp4", "phone_in_hand")]
    assert accusations.dashcam(data) == (calls, [])


def test_ordinary_drivers_are_seen_and_not_accused(data, network):
    assert set(accusations.drivers(data, step=7)["all"]) == {(True, False)}


def test_a_driver_seen_from_behind_is_unknown(clips):
    analysis = clips["cabin-no-usable-face.mp4"]
    assert analysis.summary(0, 23).coverage < 0.1
    assert [event.type for event in analysis.events] == ["driver_not_visible"]


def test_gaze_from_the_eyes_alone(data, network, vision):
    assert accuracy.eyes_only_error(data, vision, step=5) <= 3.5
    assert accuracy.eyes_only_error(data, accuracy.load_vision("geometry"), step=5) <= 5.5


def test_faces_are_found_in_every_pose(data, vision):
    assert accuracy.faces_found(data, vision, step=7) >= 0.98


def accuracies(data, zones, **how):
    methods = evaluate(list(accuracy.zone_cases(data, zones, **how)), zones).methods
    return {name: result.balanced_accuracy for name, result in methods.items()}


@pytest.mark.parametrize(
    ("zones", "floor"), [(SIX, 0.935), (SEVEN, 0.855), (FULL, 0.75)], ids=["6", "7", "9"]
)
def test_zones_do_not_get_worse_wherever_the_camera_is(data, zones, floor):
    tables = accuracy.decisions_of(accuracy.zone_cases(data, zones, shift=(30, -15)), zones.name)
    right, confidence = accuracy.pooled([tables])
    assert accuracy.zone_accuracy(tables) >= floor
    assert 0.85 <= right[abs(confidence - 0.9) <= 0.05].mean() <= 0.95


def test_a_calibration_never_hurts_and_helps_in_an_odd_cabin(data):
    usual, odd = (accuracies(data, SIX, gain=gain, paired=True) for gain in (1, 0.6))
    assert usual["guided"] >= usual["default"] - 0.01
    assert usual["guided"] > usual["knn"]
    assert odd["guided"] >= odd["default"] + 0.05


def test_real_driving(data):
    figures = accuracy.driving_figures(*accuracy.driving(data))
    assert figures["balanced accuracy"] >= 0.91
    assert figures["unbroken"] >= 21
    assert figures["mostly on the road"] <= 2
    assert figures["long glances an hour toward driving zones"] <= 6
