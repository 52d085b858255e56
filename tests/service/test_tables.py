"""Observation tables from another tracker, posted by vehicle."""

import pytest

from tests.support.service import MORNING, at
from tests.support.timelines import as_table, drive, observe, ordinary

SCRIPT = [*ordinary(75), (8, "road"), (4, "lap"), (8, "road")]


def post(service, content, **params):
    return service.post("/vehicles/car/observations", content=content, params={"wait": 60} | params)


def test_a_table_gives_what_analyze_gives_and_counts_once_however_it_is_sent(service):
    table = as_table(observe(SCRIPT, speed=60))
    service.assign("a", 0, None)
    answer = post(service, table, started_at=at(0))
    recording, expected = answer.json(), drive(SCRIPT, speed=60).summary(0, 95)
    assert (answer.status_code, recording["status"], recording["driver_id"]) == (200, "done", "a")
    assert (recording["score"], recording["zone_seconds"]) == (
        expected.score.value,
        expected.zone_seconds,
    )
    assert service.items(f"{answer.headers['location']}/frames")[0]["speed_kmh"] == 60
    [event] = service.items("/events")
    service.put(f"/events/{event['id']}/review", json={"status": "coached"})
    header, *rows = table.splitlines()
    unix = as_table(observe(SCRIPT, speed=60), origin=MORNING.timestamp())
    for content, params in (
        (table, {"started_at": at(0)}),
        (table, {}),
        (table.replace(",", ";"), {"started_at": at(0)}),
        ("\n".join([header, *rows[500:]]), {"started_at": at(50)}),
        (unix, {}),
    ):
        assert post(service, content, **params).status_code == 200
        vehicle = service.fetch("/vehicles/car/distraction")
        assert (vehicle["observed_seconds"], vehicle["events"]) == (95, {"long_glance": 1})
        assert [e["review"]["status"] for e in service.items("/events")] == ["coached"]


@pytest.mark.parametrize(
    ("content", "params", "cause"),
    [
        ("t,yaw\n0,1", {}, "`gaze_yaw`"),
        ("t,gaze_yaw,gaze_pitch\n0,1,x", {}, "Line 2"),
        ("t,gaze_yaw,gaze_pitch\n0,1,1", {"started": at(0)}, "`started`"),
        ("t,gaze_yaw,gaze_pitch\n0,1,1", {"started_at": "2199-01-01T00:00:00Z"}, "future"),
    ],
)
def test_a_bad_table_is_refused_and_leaves_nothing(service, content, params, cause):
    answer = post(service, content, **params)
    assert (answer.status_code, cause in answer.json()["detail"]) == (422, True)
    assert service.items("/vehicles") == []
