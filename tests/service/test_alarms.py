"""A verdict on the camera's own alarm."""

import pytest

from gazeway_workers.queue.jobs import Result
from tests.support.service import answer, at
from tests.support.timelines import ordinary

ROAD, GLANCE = [(10, "road")], [(4, "road"), (4, "lap"), (4, "road")]
DOZE, HIDDEN = [(4, "road"), (2, "shut"), (4, "road")], [(4, "road"), (2, "no_face"), (4, "road")]


@pytest.fixture
def known(api):
    """The camera's place, without which ten seconds do not show where the road is."""
    api.put("/vehicles/car", json={"camera": "ahead"})
    api.upload(ordinary(75), None, -3600, how={"fps": 5})
    return api


@pytest.mark.parametrize(
    ("alarm", "script", "kmh", "verdict", "words", "events"),
    [
        ("distraction", GLANCE, 50, "confirmed", "lap", 1),
        ("distraction", GLANCE, 0, "confirmed", "lap", 0),
        ("distraction", ROAD, 50, "refuted", "watched the road", 0),
        ("distraction", [(4, "road"), (2, "lap"), (4, "road")], 50, "unclear", "a look away", 0),
        ("Fatigue", DOZE, 50, "confirmed", "2.0 s", 1),
        (
            "fatigue",
            [(4, "road"), (4, "left_window"), (4, "road")],
            50,
            "refuted",
            "long glance",
            0,
        ),
        ("fatigue", HIDDEN, 50, "unclear", "could not be judged from 3.9 s to 6.0 s", 0),
        ("phone", ROAD, 50, "unclear", "could not be judged", 0),
    ],
)
def test_only_what_was_plainly_not_so_is_refuted(known, alarm, script, kmh, verdict, words, events):
    recording = known.upload(script, None, 0, alarm=alarm, speed_kmh=kmh)
    found = recording["alarm"]
    assert (recording["triggered"], found["verdict"], len(found["event_ids"])) == (
        True,
        verdict,
        events,
    )
    assert words in found["reason"]
    assert [r["id"] for r in known.items("/recordings", alarm_verdict=verdict)] == [recording["id"]]
    if verdict == "unclear":
        assert len(known.items(f"/recordings/{recording['id']}/stills")) >= 5


@pytest.mark.parametrize("order", [1, -1])
def test_a_clip_inside_one_long_event_is_confirmed_by_it_in_any_order(known, order):
    script = [(5, "road"), (15, "lap")]
    for start in (0, 10)[::order]:
        known.upload(script, None, start, part=(start, start + 10), alarm="distraction")
    [event] = known.items("/events", **{"from": at(0)})
    clips = known.items("/recordings", alarm="distraction")
    assert [(r["alarm"]["verdict"], r["alarm"]["event_ids"]) for r in clips] == [
        ("confirmed", [event["id"]])
    ] * 2
    assert clips[0]["score"] > 50
    known.put(f"/events/{event['id']}/review", json={"status": "dismissed", "reason": "wrong"})
    assert known.fetch(f"/recordings/{clips[0]['id']}")["score"] < 10
    assert known.fetch("/accuracy")["confirmed_alarms"]["wrong"] == 1


def test_refuted_alarms_save_watching_and_some_are_checked(known):
    known.patch("/options", json={"spot_check_share": 1})
    known.upload(ROAD, None, 0, alarm="fatigue")
    known.upload(DOZE, None, 900, alarm="fatigue")
    summary = known.fetch("/alarms/summary")
    assert (summary["seconds"], summary["saved_seconds"]) == (20, 10)
    [check] = [c for c in known.items("/spot-checks") if c["kind"] == "refuted_alarm"]
    known.put(f"/spot-checks/{check['id']}", json={"outcome": "nothing"})
    assert (len(check["stills"]), known.fetch("/accuracy")["refuted_alarms"]["right"]) == (5, 1)


def test_an_alarm_that_cannot_be_analysed_is_left_to_a_person(api):
    api.answer = lambda job, _: Result(job_id=job.id, error="The file is not a video.")
    try:
        assert api.upload(ROAD, alarm="phone")["alarm"]["verdict"] == "unclear"
        assert api.fetch("/alarms/summary")["items"][0]["unclear"] == 1
    finally:
        api.answer = answer
