"""Looking at few frames must find what looking at every frame finds."""

from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from gazeway_models.analysis import analyze
from gazeway_models.attention.policy import Policy
from gazeway_models.observation import Observation
from gazeway_models.vision.crop import Square
from gazeway_models.vision.pacing import Look, Pacer
from gazeway_models.zones.samples import seconds_seen
from gazeway_models.zones.sets import FULL
from tests.support.timelines import CHECKS, PROFILE, drive, length, observe

SOMEWHERE = Square(0, 0, 1)
ROUNDS = st.tuples(st.integers(20, 60), st.integers(9, 40), st.sampled_from([*CHECKS, "lap"]))


def paced(frames):
    """The observations, and how many frames were looked at."""
    looked = []

    def look(frame, face):
        looked.append(frame)
        return Look(frame, frame.gaze and SOMEWHERE)

    return list(Pacer(look)(frames, None)), len(looked)


@settings(max_examples=20, phases=[Phase.generate])
@given(st.lists(ROUNDS, min_size=1, max_size=4), st.sampled_from([1, 2]))
def test_every_glance_of_nine_frames_is_found_with_its_edges(rounds, every):
    script = [(3, "road")]
    for road, away, zone in rounds:
        script += [(away / 30, zone), (road / 30, "road")]
    seen, _ = paced(observe(script, fps=30, noise=0.7)[::every])
    found = analyze(seen, length(script), PROFILE, FULL, Policy()).glances
    expected = drive(script, fps=30, noise=0.7).glances
    assert [g.zone for g in found] == [g.zone for g in expected] == [zone for _, zone in script]
    assert [g.end for g in found] == pytest.approx([g.end for g in expected], abs=0.07)
    assert all(0 < b.t - a.t < 0.17 for a, b in pairwise(seen))


def test_a_still_gaze_costs_few_looks_and_counts_in_full():
    seen, looks = paced(observe([(30, "road"), (30, "no_face")], fps=30, noise=0.5))
    assert (looks < 4.5 * 60, len(seen)) == (True, pytest.approx(600, abs=5))
    assert seconds_seen(seen) == pytest.approx(30, abs=0.05)


def test_a_noisy_gaze_is_not_chased():
    frames = [replace(seen, gaze_error=4) for seen in observe([(30, "road")], fps=30, noise=2.5)]
    assert paced(frames)[1] < 5.5 * 30


def test_a_closure_keeps_its_length():
    script = [(5.1, "road"), (1.4, "shut"), (3, "road")]
    seen, _ = paced(observe(script, fps=30))
    [event] = analyze(seen, length(script), PROFILE, FULL, Policy()).events
    assert (event.type, event.start, event.end) == ("eyes_closed", 5.1, 6.5)


def test_a_face_that_moves_too_far_for_one_step_is_followed_in_small_ones():
    def look(frame, face):
        place = Square(30 * frame.t, 0, 1)
        near = abs(place.x - face.x) < 2
        return Look(frame, place) if near else Look(Observation(frame.t), None)

    frames = observe([(1, "road")], fps=30)
    assert list(Pacer(look)(frames, SOMEWHERE)) == frames


def test_crowded_frames_do_not_outvote_the_rest():
    frames = observe([(2, "road"), (0.1, "lap"), (2, "road")], fps=60)
    crowded = [seen for n, seen in enumerate(frames) if n % 6 == 0 or 2 <= seen.t < 2.1]
    zones = {
        entry.verdict.zone for entry in analyze(crowded, 4.1, PROFILE, FULL, Policy()).decisions
    }
    assert zones == {"road"}


def test_a_face_that_is_gone_is_not_searched_for_in_every_frame():
    _, looks = paced(observe([(0.55, "road"), (0.25, "no_face")], fps=30))
    assert looks <= 5
