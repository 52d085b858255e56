"""The routes that the dashboard brought: coaching, cameras, a card's files, and plain errors."""

import time

import pytest

from gazeway_service.ingest import demo
from gazeway_service.store.tables import Coaching
from tests.support.receivers import receiving
from tests.support.released import bearer
from tests.support.service import MORNING, at, scripted_service

GLANCE = [(12, "road"), (4, "lap"), (8, "road")]
NOW = round(time.time() - MORNING.timestamp())


def test_a_talk_compares_before_and_after_and_goes_with_its_driver(service):
    service.upload(GLANCE * 3, start=NOW - 3600)
    service.upload(GLANCE, "other", start=NOW - 3600)
    dismissed, disputed, open_ = (e["id"] for e in service.items("/events", driver_id="d1"))
    service.put(f"/events/{dismissed}/review", json={"status": "dismissed"})
    service.put(f"/events/{disputed}/review", json={"status": "disputed"})

    def talk(*events):
        return service.post("/drivers/d1/coachings", json={"event_ids": events, "note": "Phone"})

    foreign = service.items("/events", driver_id="other")[0]["id"]
    assert [talk(open_, e).status_code for e in (dismissed, disputed, foreign)] == [409] * 3
    assert service.fetch(f"/events/{open_}")["review"] is None
    made = talk(open_, open_).json()
    assert (made["event_ids"], made["types"]) == ([open_], ["long_glance"])
    assert service.fetch(f"/events/{open_}")["review"]["status"] == "coached"
    service.upload([(60, "road")], start=NOW + 3600)
    [later] = service.items("/drivers/d1/coachings")
    assert (later["before"], made["after"]["score"]) == (made["before"], None)
    assert later["after"]["score"] < later["before"]["score"]
    [entry] = service.items("/audit", action="created_coaching")
    assert (entry["subject"], entry["details"]) == ("d1", {"coaching_id": made["id"]})
    for driver, seen in (("d1", [later]), ("other", [])):
        link = bearer(service.post(f"/drivers/{driver}/links").json()["token"])
        assert service.get("/own/coachings", headers=link).json()["items"] == seen
    service.delete("/drivers/d1")
    with service.gateway.database.read() as session:
        assert session.get(Coaching, made["id"]) is None


@pytest.mark.thorough
def test_the_highlights_are_those_of_the_ranking(api):
    for driver, before, after in (("a", 1, 2), ("b", 3, 1), ("c", 1, 4)):
        for start, glances in ((0, before), (8 * 86400, after)):
            api.upload([(61, "road"), *GLANCE * glances], driver, start)
    api.patch("/options", json={"min_ranked_seconds": 1})
    found, worse = api.fetch("/driver-highlights"), api.items("/drivers", order="worsened")
    assert found == {"first": api.items("/drivers"), "worsened": worse, "worsened_total": 2}


def test_a_camera_is_judged_by_its_newest_driving_and_by_its_agent(service):
    for vehicle, script, ago in (
        ("cleared", [(5, "road"), (20, "camera_blocked")], 7200),
        ("cleared", [(20, "road")], 600),
        ("covered", [(5, "road"), (20, "camera_blocked")], 600),
        ("askew", [(5, "road"), (20, "no_face")], 600),
        ("quiet", [(20, "road")], 8 * 86400),
    ):
        service.upload(script, None, NOW - ago, vehicle_id=vehicle)
    service.put("/vehicles/new", json={})
    health = {"version": "1", "source": "camera", "estimator": "geometry"}
    service.put("/vehicles/dark/agent", json={"status": "too_dark", "health": health})
    assert [(c["vehicle_id"], c["status"]) for c in service.items("/cameras", limit=4)] == [
        *(("covered", "blocked"), ("askew", "badly_aimed"), ("dark", "too_dark")),
        *(("quiet", "silent"), ("cleared", "ok"), ("new", "unused")),
    ]
    assert len(service.items("/cameras", trouble=True)) == 4
    service.working.clear()
    service.queue(GLANCE, vehicle_id="new")
    asked = {}, {"driver_id": "d1"}, {"vehicle_id": "quiet"}
    assert [service.fetch("/activity", **about)["analysing"] for about in asked] == [1, 1, 0]


def test_only_a_keys_own_stream_can_be_discarded(api):
    recording = api.upload([(2, "road")], speed_kmh=0)
    assert api.post(f"/recordings/{recording['id']}/discard").status_code == 409


@pytest.mark.thorough
def test_the_demo_sends_no_webhooks_and_comes_back_whole(monkeypatch):
    monkeypatch.setattr(demo, "DAYS_AGO", (1,))
    monkeypatch.setattr(demo, "TRIP_SECONDS", 30)
    real = {"driver_id": "real", "vehicle_id": "demo-car-5", "from": at(0), "to": at(60)}
    with receiving() as receiver, scripted_service(webhook_allow="127.0.0.1/32") as api:
        hook, seen = api.post("/webhooks", json={"url": receiver.url}).json()["id"], []
        for _ in range(2):
            api.post("/demo")
            seen.append(api.distraction("demo-2")["observed_seconds"])
            assert api.post("/assignments", json=real).status_code == 409
            assert api.post("/assignments", json=real | {"driver_id": "demo-1"}).status_code == 201
            api.delete("/demo")
        assert seen[0] == seen[1] > 0
        assert api.items(f"/webhooks/{hook}/deliveries") == []


@pytest.mark.parametrize(
    ("path", "body", "detail"),
    [
        ("/zones", {"zones": ["lap", "other"]}, "a zone set needs a zone named `road`."),
        ("/zones", {"name": "five"}, "`name`: Input should be 'full', 'six' or 'seven'."),
        ("/zones", {"zones": ["road", {"name": "meter"}]}, "`zones.1.kind`: it is needed."),
        ("/vehicles/v", {"camera": {"yaw": 0}}, "`camera.pitch`: it is needed."),
        ("/vehicles/v", {"Seat": "left"}, "`Seat`: there is no such field."),
    ],
)
def test_a_refusal_names_no_inner_type(api, path, body, detail):
    assert api.put(path, json=body).json()["detail"] == detail
