"""When the large model is asked, and what is made of its answers, on scripted pictures."""

from concurrent.futures import Future
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazeway_models.observation import Observation
from gazeway_models.vision.behaviours import BEHAVIOURS
from gazeway_models.vision.behaviours.behaviour import Judgement
from gazeway_models.vision.behaviours.examiner import Examiner
from gazeway_models.vision.behaviours.memory import CELLS, FEATURES, MOST_PICTURES, Memory
from gazeway_models.vision.behaviours.shot import DRIVER
from gazeway_models.vision.behaviours.watch import BehaviourWatch
from gazeway_models.vision.crop import Square
from tests.support.timelines import judge

FACE = Square(20, 15, 8)
# A scripted picture is one grey level. Those within 4 look alike, and an odd one has a phone.
PLAIN, SMALL_PHONE, TURNED, HAND, PHONE = 120, 121, 150, 180, 211


class Stage:
    """Stands in for both networks, and counts the large one's runs."""

    ready = True

    def __init__(self, wrong_at=None):
        self.verdicts, self._wrong_at = 0, wrong_at

    def look_of(self, crop):
        return np.full((CELLS, FEATURES), int(crop.pixels[0, 0]) - 128, np.int8)

    def examine(self, crop):
        self.verdicts += 1
        return 3.0 if crop.pixels[0, 0] % 2 or self.verdicts == self._wrong_at else -3.0


PHONES = replace(BEHAVIOURS["phones"], judge=lambda examine: Judgement(examine(DRIVER)))
SMOKING = replace(BEHAVIOURS["smoking"], judge=lambda examine: Judgement(-abs(examine(DRIVER))))


def at_once(work, shot):
    (future := Future()).set_result(work(shot))
    return future


def watch(script, memory=None, submit=None, lost=(0, 0), wrong_at=None, start=0):
    examiner = Examiner(stage := Stage(wrong_at), memory or Memory())
    watched = BehaviourWatch(examiner, [PHONES, SMOKING], submit and SimpleNamespace(submit=submit))
    levels = [level for seconds, level in script for _ in range(round(10 * seconds))]
    times = [start + n / 10 for n in range(len(levels))]

    def run():
        for t, level in zip(times, levels, strict=True):
            face = None if lost[0] <= t < lost[1] else FACE
            watched.see(t, np.full((40, 40, 3), level, np.uint8), face)
            yield watched.as_now(Observation(t)) if submit else Observation(t)

    seen = list(run() if submit else watched.revised(run()))
    assert [o.t for o in seen] == times
    events = judge(seen, times[-1] + 0.1).events
    calls = [(round(e.start, 1), round(e.end, 1)) for e in events if e.type == "phone_in_hand"]
    return SimpleNamespace(calls=calls, seen=seen, verdicts=stage.verdicts, memory=examiner.memory)


ORDINARY = [(3, PLAIN), (1, HAND), (3, PLAIN), (3, TURNED)] * 6


def test_a_known_driver_costs_one_verdict_a_minute_for_all_behaviours():
    first = watch(ORDINARY)
    stored = Memory.model_validate_json(first.memory.model_dump_json())
    later = watch(ORDINARY * 5, stored)
    assert (first.verdicts, later.verdicts, later.calls) == (5, 5, [])
    assert watch(ORDINARY[:4], stored, start=20).verdicts == 0
    assert watch(ORDINARY, stored.model_copy(update={"edition": "older"})).verdicts == 5


def test_a_long_call_is_seldom_judged():
    found = watch([(2, PLAIN), (60, PHONE), (2, PLAIN)])
    assert found.calls == [(2, 62)] and found.verdicts <= 12


@given(before=st.integers(1, 300), length=st.integers(5, 90))
def test_a_recording_finds_each_edge_within_a_shot(before, length):
    start, end = before / 10, (before + length) / 10
    found = watch([(start, PLAIN), (length / 10, PHONE), (3, PLAIN)])
    if length >= 35:
        assert found.calls == [pytest.approx((start, end), abs=0.5)]
    elif length <= 25:
        assert found.calls == []


@pytest.mark.parametrize("submit", [None, at_once])
@pytest.mark.parametrize("wrong_at", [1, 2, 3, 4])
def test_one_wrong_verdict_makes_no_event(wrong_at, submit):
    found = watch([(6, PLAIN), (20, HAND)], wrong_at=wrong_at, submit=submit)
    assert found.calls == [] and any((seen.phone or 0) > 0.5 for seen in found.seen)


def test_a_wrong_verdict_that_was_gainsaid_is_not_recalled():
    assert watch([(2, HAND), (0.5, HAND + 2), (10, HAND)], wrong_at=1).calls == []


def test_what_an_earlier_clip_saw_accuses_nobody_by_itself():
    earlier = watch([(10, SMALL_PHONE)])
    assert earlier.calls == [(0, 10)]
    assert watch([(10, PLAIN)], earlier.memory, start=20).calls == []


def test_a_phone_that_passes_for_a_known_picture_is_found_within_a_minute():
    [(start, end)] = watch([(130, PLAIN), (70, SMALL_PHONE)]).calls
    assert 130 <= start <= 190 and end == 200


def test_a_lost_face_hides_no_call_and_an_empty_seat_is_unknown():
    assert watch([(2, PLAIN), (8, PHONE), (2, PLAIN)], lost=(1, 9)).calls == [(2, 10)]
    seen = watch([(20, PLAIN)], lost=(4, 15)).seen
    assert [seen[10 * t].phone is None for t in (3, 10, 14, 17)] == [False, True, True, False]


def test_a_stream_waits_for_no_verdict_and_keeps_none_for_long():
    script = [(2, PLAIN), (5, PHONE), (2, PLAIN)]
    assert watch(script, submit=at_once).calls == [(2.5, 7)]

    def until_busy(work, shot):
        return at_once(work, shot) if shot.t < 3 else Future()

    found = watch(script, submit=until_busy)
    assert found.calls == [] and found.seen[30].phone > 0.5 and found.seen[45].phone is None


def test_a_memory_is_bounded_and_keeps_what_was_of_use_last():
    looks = [bytes([5 * n]) * (CELLS * FEATURES) for n in range(MOST_PICTURES + 5)]
    memory = Memory().current()
    for look in looks:
        memory = memory.with_verdict(look, "phones", Judgement(-3))
        memory = memory.keeping(*memory.like(looks[0]))
    assert [len(memory.like(look)) for look in looks[:7]] == [1, 0, 0, 0, 0, 0, 1]
    assert len(memory.model_dump_json()) < 300_000


def test_the_memories_of_segments_merge():
    common = watch([(5, PLAIN)]).memory
    calling, turned = (watch([(5, level)], common, start=20).memory for level in (PHONE, TURNED))
    merged = common.merged(turned, common).merged(calling, common)
    assert (len(merged.pictures), merged.calm["phones"]) == (3, -1)
