"""A wrong seat is put right without the video, wherever the same face was followed."""

from tests.support.timelines import ordinary

# Toward the window beside a driver on the right, and the screen of one on the left.
LOOK = [*ordinary(75), (4, (39, -12)), (8, "road")]


def zones(api):
    return sorted((e["vehicle_id"], e["zone"]) for e in api.items("/events"))


def test_the_fleets_seat_corrects_the_vehicles_that_have_none(api):
    api.upload(LOOK, None, 0, how={"fps": 5}, vehicle_id="usual")
    api.upload(LOOK[1:], None, 0, how={"fps": 5}, vehicle_id="own", seat="left")
    before = zones(api)
    assert api.patch("/options", json={"seat": "right"}).json()["reseated"]["corrected"] == 1
    corrected = zones(api)
    sent_right = api.upload(LOOK[2:], None, 0, how={"fps": 5}, vehicle_id="new")
    assert (sent_right["seat"], corrected[0]) == ("right", before[0])
    assert corrected[1][1] == zones(api)[0][1] != before[1][1]
    api.delete(f"/recordings/{sent_right['id']}")
    api.patch("/options", json={"seat": "left"})
    assert zones(api) == before


def test_a_passengers_results_count_for_nobody_once_the_seat_is_known(api):
    recording = api.upload(
        LOOK, "ann", 0, how={"fps": 5, "face": (0.8, 0.4, 0.15)}, vehicle_id="van"
    )
    before = api.items("/events")
    assert api.put("/vehicles/van", json={"seat": "right"}).json()["reseated"]["to_send_again"] == 1
    assert (api.items("/events"), api.distraction("ann")["score"]) == ([], None)
    assert "Send it again" in api.fetch(f"/recordings/{recording['id']}")["warnings"][0]
    api.put("/vehicles/van", json={"seat": "left"})
    assert [e["id"] for e in api.items("/events")] == [e["id"] for e in before] != []


def test_a_clip_that_still_waits_is_read_for_the_new_seat(api):
    api.working.clear()
    path = api.queue(LOOK[-2:], vehicle_id="van")
    api.put("/vehicles/van", json={"seat": "right"}).raise_for_status()
    api.working.set()
    assert [api.fetch(path, wait=60)[name] for name in ("status", "seat")] == ["done", "right"]
