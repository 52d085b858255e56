import time

import pytest

from gazeway_service.fleet import retention
from gazeway_service.scoring import scorer
from tests.support.timelines import drive, length, ordinary

SLOW = {"fps": 2}
DROWSY = [*ordinary(75), *[(2, "road"), (0.5, "shut")] * 420, *ordinary(100)]
COVERED = [*ordinary(75), (2400, "camera_blocked"), *ordinary(25)]


def send(service, script, starts, seconds):
    parts = [(start, min(start + seconds, length(script))) for start in starts]
    return [service.upload(script, start=part[0], part=part, how=SLOW) for part in parts]


def long_events(service):
    events = service.items("/events")
    found = [e for e in events if e["type"] in ("drowsiness", "camera_blocked")]
    return sorted((e["type"], round(e["end"] - e["start"], 1)) for e in found)


def test_a_long_recording_gives_what_analyze_gives(service):
    script = [*ordinary(525), (13, "road"), (5, "lap"), *ordinary(500), (2, "shut"), (4, "road")]
    recording, expected = service.upload(script, how=SLOW), drive(script, **SLOW)
    path, summary = f"/recordings/{recording['id']}", expected.summary(0, length(script))
    assert (recording["score"], recording["zone_seconds"]) == (
        summary.score.value,
        summary.zone_seconds,
    )
    assert [(f["t"], f["zone"]) for f in service.items(f"{path}/frames")] == [
        (entry.start, entry.verdict.zone) for entry in expected.decisions
    ]
    assert [(e["start"], list(e["evidence"])) for e in service.items(f"{path}/events")] == [
        (538, ["still"]),
        (1043, ["still"]),
    ]


@pytest.mark.parametrize("order", [pytest.param(1, marks=pytest.mark.thorough), -1])
def test_an_event_through_many_clips_counts_whole(service, order):
    expected = drive(DROWSY, **SLOW)
    [event] = [event for event in expected.events if event.type == "drowsiness"]
    send(service, DROWSY, range(0, int(length(DROWSY)), 150)[::order], 150)
    assert long_events(service) == [("drowsiness", event.end - event.start)]
    assert service.distraction()["score"] == expected.summary(0, length(DROWSY)).score.value


def test_a_clip_that_carries_a_trip_on_is_scored_after_one_minute_of_it(service, monkeypatch):
    script = [*ordinary(475), (3, "road"), (5, "lap"), *ordinary(75), (2, "shut"), *ordinary(100)]
    analysed, analyze = [], scorer.analyze_legs

    def measuring(legs, *rules):
        analysed.append(legs[-1].end - legs[0].start)
        return analyze(legs, *rules)

    send(service, script, [0], 420)
    monkeypatch.setattr(scorer, "analyze_legs", measuring)
    send(service, script, range(420, 660, 60), 60)
    # The look at the lap lies across a join, which makes the clip before it due as well.
    assert set(analysed) == {120, 180}
    service.upload(script, "whole", 0, how=SLOW)
    parts, whole = (service.distraction(name) | {"driver_id": ""} for name in ("d1", "whole"))
    assert (parts, parts["events"]) == (whole, {"long_glance": 1, "eyes_closed": 1})
    assert service.fetch("/drivers/d1/figures") == service.fetch("/drivers/whole/figures")


@pytest.mark.thorough
def test_a_long_event_is_joined_by_a_late_clip_and_split_by_its_deletion(service):
    send(service, COVERED, [0, 400, 1200, 1600, 2000, 2400], 400)
    apart = [("camera_blocked", 725), ("camera_blocked", 1275)]
    assert long_events(service) == apart
    [late] = send(service, COVERED, [800], 400)
    assert long_events(service) == [("camera_blocked", 2400)]
    service.delete(f"/recordings/{late['id']}", params={"wait": 30})
    assert long_events(service) == apart


def test_an_event_stays_if_its_clip_expires_during_a_scoring(service, monkeypatch):
    send(service, COVERED, [0, 400], 400)
    analyze = scorer.analyze_legs

    def expire_first(*arguments):
        retention.expire(service.gateway.database, time.time() + 10_000 * retention.DAY)
        return analyze(*arguments)

    monkeypatch.setattr(scorer, "analyze_legs", expire_first)
    send(service, COVERED, [800], 400)
    assert ("camera_blocked", 725) in long_events(service)
