"""What the server makes of an agent's batches and reports."""

import time
from dataclasses import replace

from sqlalchemy import update

from gazeway_models import chunks
from gazeway_models.attention.near_misses import Moment
from gazeway_service.ingest import presence
from gazeway_service.ingest.live import bus
from gazeway_service.store.tables import Agent
from gazeway_workers.agent.messages import AgentReport, AgentState
from tests.support.agents import AS_BATCH, HEALTH, key_for, packed
from tests.support.servers import eventually
from tests.support.service import MORNING, scripted_service
from tests.support.timelines import observe, ordinary

DRIVE = observe([*ordinary(75), (3, "road"), (5, "lap"), (7, "road")])
JPEG = b"\xff\xd8\xff the lap"


def part(start, end, stills=None):
    run = [replace(o, t=round(o.t - start, 3)) for o in DRIVE if start <= o.t < end]
    return packed(run, end - start, stills, started_at=MORNING.timestamp() + start)


def held(service, vehicle):
    return {"Authorization": f"Bearer {key_for(service, vehicle)}"}


def report(service, vehicle, status="ok", headers=None, **state):
    usual = {"seen": chunks.encode(DRIVE[:1]), "confidence": 1, "calibration": "learned"}
    body = AgentReport(
        status=status, health=HEALTH, state=(state and AgentState(**usual, **state)) or None
    )
    return service.put(
        f"/vehicles/{vehicle}/agent", json=body.model_dump(mode="json"), headers=headers
    )


def test_batches_make_one_trip_and_a_repeat_changes_nothing(service):
    service.assign("d1", 0, None)
    key = held(service, "car") | AS_BATCH

    def post(content, vehicle="car"):
        return service.post(
            f"/vehicles/{vehicle}/observations?wait=60", content=content, headers=key
        )

    first, second = part(0, 80), part(80, 90, {Moment(1, "lap"): JPEG})
    made = [post(content).json() for content in (first, second, first, second)]
    assert [r["id"] for r in made[2:]] == [r["id"] for r in made[:2]]
    assert {(r["source"], r["estimator"], r["driver_id"]) for r in made} == {
        ("agent", "geometry", "d1")
    }
    [event] = service.items("/events")
    assert (event["type"], round(event["start"]), round(event["end"])) == ("long_glance", 78, 83)
    assert service.get(event["evidence"]["still"]).content == JPEG
    assert service.distraction()["observed_seconds"] == 90
    assert (post(first, "van").status_code, post(first[:-1]).status_code) == (403, 422)

    setup = service.get("/vehicles/car/agent/setup?estimator=geometry", headers=key).json()
    assert setup["profile"]["calibration"] == "learned" and "d1" not in map(str, setup.values())


def test_no_still_is_kept_where_the_fleet_keeps_none():
    with scripted_service() as service:
        service.patch("/options", json={"evidence": "off"})
        content = part(70, 90, {Moment(10, "lap"): JPEG})
        service.post(
            "/vehicles/car/observations?wait=60&driver_id=d1", content=content, headers=AS_BATCH
        )
        service.patch("/options", json={"evidence": "still"})
        service.put("/policy?wait=60", json={"long_glance_seconds": 2.5})
        assert [event["evidence"] for event in service.items("/events")] == [{}]


def test_the_fleet_sees_a_blocked_and_a_silent_camera(service):
    for vehicle, status in (("a", "ok"), ("b", "ok"), ("b", "camera_blocked"), ("c", "stopped")):
        assert abs(report(service, vehicle, status).json()["time"] - time.time()) < 30
    with service.gateway.database.write(None) as session:
        session.execute(
            update(Agent).where(Agent.vehicle_id != "b").values(heard_at=time.time() - 100)
        )

    def listed(**query):
        return {row["vehicle_id"]: row["status"] for row in service.items("/agents", **query)}

    assert listed(limit=1) == {"a": "silent", "b": "camera_blocked", "c": "stopped"}
    assert listed(status="silent") == {"a": "silent"}
    assert list(listed(unheard_seconds=99)) == ["a", "c"]
    report(service, "a")
    service.portal.call(service.app.state.presence._store)
    assert service.fetch("/vehicles/a/agent")["status"] == "ok"

    key, other = held(service, "a"), service.key_of("other", "read")
    assert report(service, "b", headers=key).status_code == 403
    assert service.get("/vehicles/b/agent/setup?estimator=x", headers=key).status_code == 403
    assert service.get("/vehicles/a/agent", headers=other).status_code == 404
    assert service.get("/agents", headers=other).json()["items"] == []


def test_the_tag_changes_with_what_an_agent_must_know():
    with scripted_service() as service:
        tags = [report(service, "car").json()["tag"]]
        for change in (
            lambda: service.put("/policy", json={"long_glance_seconds": 4}),
            lambda: service.put("/vehicles/car", json={"seat": "right"}),
            lambda: service.patch("/options", json={"evidence": "off"}),
            lambda: service.assign("d1", 0, None),
            lambda: None,
        ):
            change()
            tags.append(report(service, "car").json()["tag"])
        setup = service.fetch("/vehicles/car/agent/setup", estimator="geometry")
    assert len(set(tags)) == 5 and tags[-2] == tags[-1] == setup["tag"]
    assert (setup["policy"]["long_glance_seconds"], setup["stills"]) == (4, False)
    assert setup["seat"] == setup["profile"]["seat"] == "right"


def test_a_state_lasts_between_reports_and_no_longer(monkeypatch):
    for module in (bus, presence):
        monkeypatch.setattr(module, "FRESH_SECONDS", 0.8)
    with scripted_service() as service:
        service.assign("d1", 0, None)
        report(service, "car", zone="lap", alert="long_glance", level=2)
        time.sleep(1)
        now = eventually(lambda: service.distraction()["now"], 5)
        assert (now["zone"], now["alert"]) == ("lap", {"level": 2, "type": "long_glance"})
        assert service.fetch("/vehicles/car/agent")["now"] == now
        report(service, "car", "stopped")
        assert service.fetch("/vehicles/car/distraction")["now"] is None
        monkeypatch.setattr(presence, "STATE_SECONDS", 0)
        report(service, "car", zone="road", alert="of_a_newer_agent")
        assert service.distraction()["now"]["alert"] is None
        eventually(lambda: service.distraction()["now"] is None)
