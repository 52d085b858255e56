"""Minutes of a stream in a moment: its analysis and recorder, fed by a script."""

import asyncio
import time

import numpy as np
import pytest

from benchmarks.publisher import lone_offer
from gazeway_service.ingest import cleanup
from gazeway_service.ingest.arrival import Origin, add_stream
from gazeway_service.ingest.live import bus as bus_module
from gazeway_service.ingest.live import stream as stream_module
from gazeway_service.ingest.live.bus import MemoryBus, RedisBus
from gazeway_service.ingest.live.ice import offer_only
from gazeway_service.ingest.live.recorder import Progress, Recorder
from gazeway_service.store import fleets, keys, profiles
from gazeway_workers.live.pictures import KEPT_SECONDS
from tests.support.servers import eventually
from tests.support.service import MORNING
from tests.support.sessions import session_of
from tests.support.timelines import FACE, observe, ordinary

OFF_AXIS = {"camera": (-36, 8), "noise": 1}


def play(service, script, start=0, speeds=(), jpeg=None, **how):
    """Streams the script, saving every 5 s, and leaves the recording live."""
    database, began = service.gateway.database, MORNING.timestamp() + start
    fleet_id = keys.fleet_named(database, keys.DEFAULT_FLEET).id
    with database.write(fleet_id) as session:
        row = add_stream(session, fleet_id, Origin("d1"), service.gateway.estimator, began)
        rules = fleets.rules_of(session, fleet_id)
        live = session_of(profiles.prior_for(session, row, "d1"), rules)
    recorder, spans = Recorder(database, row, rules), []
    for seen in observe(script, **how):
        if seen.t in speeds:
            live.set_speed(speeds[seen.t])
        spans += live.see(seen)
        if round(seen.t + 0.1, 1) % 5 == 0:
            cuts = {each: {"still": jpeg} for each in live.take_moments(KEPT_SECONDS) if jpeg}
            state = live.glances(), live.events(), live.fit, live.speed.applied()
            recorder.save(Progress(spans, *state, began, FACE, False, "d1", cuts=cuts))
            spans = []
    return row.id, live


def test_what_was_saved_on_the_way_outlives_a_dead_gateway_and_agrees_with_the_final(service):
    script = [*ordinary(50), (8, "road"), (4, "lap"), (3, "road"), *ordinary(75)]
    path = f"/recordings/{play(service, script, noise=1)[0]}"
    during, [event] = service.distraction(), service.items("/events")
    assert during["observed_seconds"] == pytest.approx(140, abs=0.5)
    assert len(service.items(f"{path}/frames")) == round(10 * during["observed_seconds"])
    assert service.patch(path, json={"driver_id": "d2"}).status_code == 409
    suspects = set()
    for status in ("live", "done"):  # after an outage of the database, it gets time to save
        cleanup.end_orphaned_streams(service.gateway.database, suspects, time.time() + 61)
        assert service.fetch(path, wait=30 * (status == "done"))["status"] == status
    assert "gateway died" in service.fetch(path)["interruption"]
    assert service.distraction()["score"] == during["score"]
    assert [(e["id"], e["start"], e["end"]) for e in service.items("/events")] == [
        (event["id"], 58, 62)
    ]


def test_a_reconnecting_vehicle_carries_on_with_its_profile(service):
    play(service, ordinary(75), **OFF_AXIS)
    _, live = play(service, [(5, "lap")], start=80, **OFF_AXIS)
    assert live.fit.profile.calibration == "learned"
    assert live.fit.profile.road == pytest.approx((-36, 8), abs=1)


def test_a_speed_that_is_not_renewed_becomes_unknown_and_is_stored_as_applied(service):
    _, live = play(service, [(60, "road")], speeds={2: 0, 30: 50, 35: 60, 40: None})
    stored = live.speed.applied().at(np.array([10, 16.5, 17.5, 25, 30, 34.9, 35, 40.5]), 0)
    assert stored == pytest.approx([0, 0, np.nan, np.nan, 50, 50, 60, np.nan], nan_ok=True)


def test_a_peer_that_vanishes_is_cleaned_up(service, monkeypatch):
    offer_only("127.0.0.1")
    monkeypatch.setattr(stream_module, "GONE_SECONDS", 0.3)
    eventually(lambda: service.gateway.running)
    headers = {"Content-Type": "application/sdp"}
    assert (
        service.post("/drivers/d1/live", content=lone_offer(), headers=headers).status_code == 201
    )
    eventually(lambda: "gazeway_live_streams 0" in service.get("/metrics").text)
    assert service.items("/live") == []


@pytest.fixture(params=["memory", "redis"])
def url(request):
    return request.getfixturevalue("redis_url") if request.param == "redis" else None


def test_both_buses_pass_messages_on_and_never_show_a_stale_state(url, monkeypatch):
    monkeypatch.setattr(bus_module, "FRESH_SECONDS", 0.3)

    async def check():
        bus = RedisBus(url) if url else MemoryBus()
        async with bus.listen("ours") as receive:
            bus.post("theirs", {"n": 0}, keep=True)
            bus.post("ours", {"n": 1}, keep=True)
            assert await receive(1) == {"n": 1}
            await bus.publish("ours", {"n": 2})
            assert await bus.present(["ours", "nobody"]) == [{"n": 1}, None]
            assert [await receive(0.4) for _ in range(2)] == [{"n": 2}, None]
        assert await bus.present(["ours"]) == [None]
        await bus.close()

    asyncio.run(check())
