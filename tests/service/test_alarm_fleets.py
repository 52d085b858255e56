"""Scores for fleets whose cameras send only alarms."""

import json

from gazeway_service.store import timelines
from tests.support.receivers import receiving
from tests.support.servers import eventually
from tests.support.service import at

GLANCE, HOUR, DAY = [(4, "road"), (4, "lap"), (4, "road")], 3600, 86400


def rating(api, path):
    found = api.fetch(f"{path}/distraction")
    return found["alarm_camera"], found["driven_seconds"], found["score"]


def test_a_rental_with_no_alarm_is_good_news_and_is_announced(service, monkeypatch):
    monkeypatch.setattr(timelines, "REPORT_QUIET", 0)
    with receiving() as receiver:
        hook = {"url": receiver.url, "types": ["assignment.ended", "event.created"]}
        service.post("/webhooks", json=hook).raise_for_status()
        bad = service.assign("ann", 0, HOUR, reference="B-1")
        good = service.assign("ben", DAY, DAY + HOUR, reference="B-2")
        service.upload(GLANCE, None, 600, alarm="distraction")
        assert (rating(service, bad), rating(service, good)) == (
            ("working", HOUR, 3),
            ("working", HOUR, 0),
        )
        eventually(lambda: len(receiver.received) == 3)
    messages = [json.loads(body) for _, body in receiver.received]
    assert sorted((m["type"], m["data"]["reference"]) for m in messages) == [
        ("assignment.ended", "B-1"),
        ("assignment.ended", "B-2"),
        ("event.created", "B-1"),
    ]
    ranking = [(d["id"], d["rank"], d["score"]) for d in service.items("/drivers")]
    assert (ranking, service.distraction("ben")["score"]) == ([("ann", 1, 3), ("ben", 2, 0)], 0)
    service.patch(bad, json={"reference": "B-3"})
    assert [event["reference"] for event in service.items("/events")] == ["B-3"]


def test_telematics_gives_the_time_driven(api):
    rental = api.assign("ann", 0, HOUR)
    api.upload(GLANCE, None, 600, triggered=True)
    rows = "".join(f"car,{at(t)},{50 * (300 <= t < 900)}\n" for t in range(0, 1800, 10))
    api.post("/telematics", content=f"vehicle,time,speed_kmh\n{rows}").raise_for_status()
    _, driven, score = rating(api, rental)
    assert (abs(driven - 600) < 15, score) == (True, 12)


def test_the_silence_of_a_dead_or_covered_camera_is_no_good_news(api):
    api.upload(GLANCE, None, 0, triggered=True)
    late, other = api.assign("ann", 10 * DAY, 11 * DAY), api.assign("ben", 0, HOUR, "van")
    assert rating(api, late) == rating(api, other) == ("silent", 0, None)
    api.upload(GLANCE[:1], None, 20 * DAY, triggered=True)
    assert rating(api, late) == ("working", DAY, 0)
    api.patch(late, json={"to": at(12 * DAY)})
    assert rating(api, late) == ("working", 2 * DAY, 0)
    api.upload([(10, "camera_blocked")], None, 9 * DAY, triggered=True)
    assert rating(api, late) == ("silent", 0, None)
