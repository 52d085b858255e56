"""Floors under the figures of accuracy.md. Where they are slow, on part of the data."""

import shutil
from statistics import mean

import pytest

from benchmarks.accuracy import events, load_vision, pictures, tables
from benchmarks.accuracy.clips import Clip, ClipCache, labelled_clips
from gazeway_models.evaluation.methods import evaluate
from gazeway_models.zones.sets import FULL, SEVEN, SIX


@pytest.fixture(scope="module")
def cache(tmp_path_factory, network, vision):
    return ClipCache(tmp_path_factory.mktemp("observations"))


@pytest.fixture(scope="module")
def clips(data, cache):
    return {path.name: cache.analysis(Clip(path)) for path in (data / "clips").glob("*.mp4")}


def test_most_labelled_time_is_right(data, clips):
    assert pictures.labelled_time_right(data, clips) >= 0.958


def test_the_clips_have_their_events(clips):
    [stare] = clips["desk-stare-right.mp4"].events
    assert (stare.type, stare.tentative) == ("long_glance", False)
    [closure] = clips["desk-eyes-closed.mp4"].events
    assert (closure.type, closure.seconds) == ("eyes_closed", pytest.approx(4.3, abs=0.3))
    [turn] = clips["desk-turns.mp4"].events
    assert (turn.type, turn.zone, turn.start > 8) == ("long_glance", "lap", True)
    assert clips["cabin-night-glasses.mp4"].events == []


OF_THE_FACE = {"long_glance", "eyes_closed", "yawn"}  # other tests look for phones and the like


def test_the_dashcam_clips_raise_their_events_and_no_others(data, cache):
    chosen = [clip for clip in labelled_clips(data) if clip.path.parent.name == "dashcam"]
    results = events.results_of(chosen, cache)
    assert [r for r in results if r.false or r.missed & OF_THE_FACE] == []


@pytest.mark.parametrize(
    ("name", "remake"),
    [("t1-04", None), ("t1-20", None), ("t2-02", None), ("a08", "noisy"), ("a07", "tinted")],
)
def test_hard_drivers_are_seen_and_judged_right(data, cache, name, remake):
    if remake and not shutil.which("ffmpeg"):
        pytest.skip("there is no ffmpeg command")
    chosen = [clip for clip in labelled_clips(data) if clip.path.stem == name]
    [result] = events.results_of(chosen, cache, remake)
    assert result.seen > 0.6
    assert (result.false, result.missed & OF_THE_FACE) == (set(), set())


@pytest.mark.thorough
def test_ordinary_drivers_are_seen_and_not_accused(data, network):
    assert set(pictures.held_stills(data, step=7)["all"]) == {(True, False)}


def test_a_driver_seen_from_behind_is_unknown(clips):
    analysis = clips["cabin-no-usable-face.mp4"]
    assert analysis.summary(0, 23).coverage < 0.1
    assert [event.type for event in analysis.events] == ["driver_not_visible"]


def test_gaze_from_the_eyes_alone(data, network, vision):
    assert pictures.eyes_only_error(data, vision, step=5) <= 3.5
    assert pictures.eyes_only_error(data, load_vision("geometry"), step=5) <= 5.5


def test_faces_are_found_in_every_pose(data, vision):
    found = [seen.gaze is not None for _, seen in pictures.posed(data, vision, step=7)]
    assert sum(found) >= 0.98 * len(found)


def accuracies(data, zones, **how):
    methods = evaluate(list(tables.zone_cases(data, zones, **how)), zones).methods
    return {name: result.balanced_accuracy for name, result in methods.items()}


@pytest.mark.parametrize(
    ("zones", "floor"), [(SIX, 0.949), (SEVEN, 0.853), (FULL, 0.745)], ids=["6", "7", "9"]
)
def test_zones_do_not_get_worse_wherever_the_camera_is(data, zones, floor):
    each = tables.decisions_of(tables.zone_cases(data, zones, shift=(30, -15)), zones.name)
    right, confidence = tables.pooled([each])
    assert tables.zone_accuracy(each) >= floor
    assert 0.85 <= right[abs(confidence - 0.9) <= 0.05].mean() <= 0.95


@pytest.mark.thorough
def test_a_calibration_never_hurts_and_helps_in_an_odd_cabin(data):
    usual, odd = (accuracies(data, SIX, gain=gain, paired=True) for gain in (1, 0.6))
    assert usual["guided"] >= usual["default"] - 0.01
    assert usual["guided"] > usual["knn"]
    assert odd["guided"] >= odd["default"] + 0.05


def test_real_driving(data):
    figures = tables.driving_figures(*tables.driving_table(data))
    assert figures["balanced accuracy"] >= 0.917
    assert figures["unbroken"] >= 21
    assert figures["mostly on the road"] <= 2
    assert figures["long glances an hour toward driving zones"] <= 6


def test_a_mouth_behind_a_mask_is_unknown(data, cache):
    chosen = {clip.path.stem: clip for clip in labelled_clips(data)}
    masked, bare = (cache.observations(chosen[name])[0] for name in ("t1-04", "t1-20"))
    assert mean(seen.mouth_openness is None for seen in masked) > 0.9
    assert mean(seen.mouth_openness is None for seen in bare) < 0.1
