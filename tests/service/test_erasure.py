"""An erasure takes what is that driver's, and nothing on a guess."""

import time

import pytest

from gazeway_service.fleet import retention
from tests.support.service import at, film

GLANCE = [(8, "road"), (4, "lap"), (8, "road")]
NAME = "2026_0504_083000_01I.MP4"  # 1,800 s after `at(0)` in UTC, and two hours before in Berlin
BERLIN = {"time_zone": "Europe/Berlin"}


def shown(api, recording):
    path = f"/recordings/{recording['id']}"
    events = [(e["driver_id"], [*e["evidence"]]) for e in api.items(f"{path}/events")]
    return len(api.items(f"{path}/frames")), events


@pytest.mark.parametrize("erased_first", [False, True])
def test_a_recording_that_names_another_driver_stays_whole(api, erased_first):
    api.assign("ann", 0, 3600)
    if erased_first:
        api.delete("/drivers/ann")
    recording = api.upload(GLANCE, "ben", 100, vehicle_id="car")
    api.delete("/drivers/ann")
    api.patch(f"/recordings/{recording['id']}", json={"speed_kmh": 50}).raise_for_status()
    assert shown(api, recording) == (200, [("ben", ["still"])])


@pytest.mark.parametrize("erased_first", [False, True])
def test_a_clip_that_a_guess_puts_into_erased_time_waits_for_its_zone(api, erased_first):
    api.assign("ben", -7200, 0)
    api.assign("ann", 0, 3600)
    if erased_first:
        api.delete("/drivers/ann")
    recording = api.post_file(film(GLANCE), NAME)
    events = api.items("/events")
    if not erased_first:
        assert api.fetch("/drivers/ann/holdings")["withheld_recordings"] == 1
        api.delete("/drivers/ann")
    [held] = api.items("/recordings", withheld=True)
    assert (held["withheld_seconds"], held["score"], shown(api, held)) == (20, None, (0, []))
    assert api.items("/events") == []
    assert all(api.get(event["evidence"]["still"]).status_code == 404 for event in events)
    retention.expire(api.gateway.database, time.time() + 6 * 86400)
    api.patch("/options", json=BERLIN).raise_for_status()
    api.settle()
    assert shown(api, recording) == (200, [("ben", ["still"])])
    assert erased_first or [e["id"] for e in api.items("/events")] == [events[0]["id"]]


def test_a_wrong_move_into_erased_time_can_be_undone_for_a_week(service):
    service.assign("ben", -7200, 0)
    service.assign("ann", 0, 3600)
    service.delete("/drivers/ann")
    recording = service.upload(GLANCE, None, -600)

    def move(to):
        service.patch(f"/recordings/{recording['id']}", json={"started_at": to and at(to)})
        return shown(service, recording)

    assert (move(600), move(None)) == ((0, []), (200, [("ben", ["still"])]))
    move(600)
    retention.expire(service.gateway.database, time.time() + 8 * 86400)
    assert move(None) == (0, [])


def test_a_clip_assigned_by_hand_is_theirs_whatever_its_zone(api):
    api.post_file(film(GLANCE), NAME)
    api.assign("ann", 1800, 1820)
    api.delete("/drivers/ann")
    assert api.items("/recordings") == []


def test_an_undated_copy_goes_with_its_original(api):
    api.assign("ann", 0, 3600)
    for start in (100, None):
        api.upload(GLANCE, None, start)
    api.delete("/drivers/ann")
    assert (api.items("/recordings"), api.items("/events")) == ([], [])


def test_a_verdict_survives_an_erasure_that_overtakes_its_correction(api, monkeypatch):
    turn = api.assign("ann", 0, 3600)
    api.upload(GLANCE, None, 100)
    [event] = api.items("/events")
    api.put(f"/events/{event['id']}/review", json={"status": "dismissed"})
    with monkeypatch.context() as patch:
        patch.setattr("gazeway_service.scoring.scorer.next_due", lambda _: None)
        api.patch(f"{turn}?wait=0", json={"driver_id": "ben"}).raise_for_status()
        api.delete("/drivers/ann?wait=0").raise_for_status()
    api.settle()
    after = api.fetch(f"/events/{event['id']}")
    assert (after["driver_id"], after["review"]["status"]) == ("ben", "dismissed")
