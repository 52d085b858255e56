"""A clip's time follows from what each source said, so any correction can be worked out again."""

import pytest

from tests.support.service import MORNING, at, film

GLANCE = [(8, "road"), (4, "lap"), (8, "road")]
NAME = "2026_0504_103000_01I.MP4"
BERLIN, ATHENS = ({"time_zone": f"Europe/{city}"} for city in ("Berlin", "Athens"))


def filed(api, recording):
    now = api.fetch(f"/recordings/{recording['id']}")
    drivers = [event["driver_id"] for event in api.items(f"/recordings/{now['id']}/events")]
    return now["started_at"][11:16], *drivers


@pytest.mark.parametrize(("method", "path"), [("PATCH", "/options"), ("PUT", "/vehicles/car")])
def test_a_change_of_zone_moves_clips_and_says_so(api, method, path):
    api.assign("ann", -3600, 0, reference="B1")
    api.assign("ben", 0, 3600, reference="B2")
    api.request(method, path, json=BERLIN)
    recording, given = api.post_file(film(GLANCE), NAME), api.upload(GLANCE[1:], None, 60)
    assert (recording["time_zone"], filed(api, recording)) == ("Europe/Berlin", ("08:30", "ben"))
    foreseen = api.post(f"{path}/preview", json=ATHENS).json()
    assert filed(api, recording) == ("08:30", "ben")
    moved = api.request(method, path, json=ATHENS).json()["moved"]
    assert (moved["recordings"], moved["to_other_drivers"]) == (1, 1)
    assert foreseen.get("moved", foreseen) == moved
    assert (filed(api, recording), filed(api, given)) == (("07:30", "ann"), ("08:01", "ben"))
    really_moved = api.request(method, f"{path}?move_clips=false", json=BERLIN).json()
    assert ("moved" in really_moved, filed(api, recording)) == (False, ("07:30", "ann"))


def test_an_assignment_made_by_hand_for_a_clip_moves_with_it(api):
    recording = api.post_file(film(GLANCE), NAME)
    [stretch] = api.items("/vehicles/car/unassigned")
    terms = {"driver_id": "ann", "vehicle_id": "car", "from": stretch["from"], "to": stretch["to"]}
    api.post("/assignments", json=terms).raise_for_status()
    assert api.patch("/options", json=BERLIN).json()["moved"]["assignments"] == 1
    assert filed(api, recording) == ("08:30", "ann")
    api.patch("/options", json={"time_zone": "UTC"})
    assert (filed(api, recording), api.items("/assignments")[0]["from"]) == (
        ("10:30", "ann"),
        terms["from"],
    )


def test_gps_time_that_equals_a_local_name_blames_nobody_until_it_is_settled(api):
    api.assign("ann", -7200, 0)
    api.assign("ben", 0, 3600)
    api.patch("/options", json=BERLIN)
    content = film(GLANCE, told={"gps": MORNING.timestamp()})
    recording = api.post_file(content, "20260504080000_000029I.MP4")
    assert ("`gps_time`" in recording["doubt"], filed(api, recording)) == (True, ("06:00", None))
    assert [r["id"] for r in api.items("/recordings", dated=False)] == [recording["id"]]
    for gps_time, expected in (("local", ("06:00", "ann")), ("utc", ("08:00", "ben"))):
        api.put("/vehicles/car", json={"gps_time": gps_time})
        assert filed(api, recording) == expected


def test_a_tag_and_a_name_that_are_years_apart_blame_nobody(api):
    api.assign("ann", -86400, 86400)
    told = {"tags": {"creation_time": "2026-05-04T08:30:00Z"}}
    recording = api.post_file(film(GLANCE, told=told), "2019_0101_000000_01I.MP4")
    assert "2019-01-01" in recording["doubt"] and recording["doubt"] in recording["warnings"]
    assert filed(api, recording) == ("08:30", None)
    for start, expected in ((at(60), ("08:01", "ann")), (None, ("08:30", None))):
        api.patch(f"/recordings/{recording['id']}", json={"started_at": start})
        assert filed(api, recording) == expected


def test_assigning_an_undated_clips_time_names_the_way_out(api):
    recording = api.upload(GLANCE, None)
    [stretch] = api.items("/vehicles/car/unassigned")
    assert stretch["undated_recordings"] == [recording["id"]]
    terms = {"driver_id": "ann", "vehicle_id": "car", "from": stretch["from"], "to": stretch["to"]}
    refusal = api.post("/assignments", json=terms)
    assert (refusal.status_code, recording["id"] in refusal.text) == (409, True)
    rental = api.post("/assignments", json=terms | {"from": at(0), "to": None})
    assert (rental.status_code, recording["id"] in rental.json()["warnings"][0]) == (201, True)


def test_the_same_clip_counts_in_one_vehicle(api):
    first, second = (api.post_file(film(GLANCE), NAME, vehicle) for vehicle in ("van1", "van2"))
    assert (second["counted_seconds"], "another vehicle" in second["warnings"][0]) == (0, True)
    [event] = api.items("/events")
    api.put(f"/events/{event['id']}/review", json={"status": "dismissed"})
    api.delete(f"/recordings/{first['id']}")
    [now] = api.items("/events")
    assert (now["id"], now["vehicle_id"], now["review"]["status"]) == (
        event["id"],
        "van2",
        "dismissed",
    )
