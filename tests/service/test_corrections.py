"""A correction loses no verdict, and a key cannot reach past what it is for."""

import io
import zipfile

import pytest

from gazeway_service.scoring import scorer
from gazeway_service.store import lifecycle
from tests.support.released import bearer
from tests.support.servers import eventually
from tests.support.service import MORNING, at, film
from tests.support.timelines import as_table, observe

GLANCE = [(8, "road"), (4, "lap"), (8, "road")]
NAME = "2026_0504_083000_01I.MP4"


def key(api, *scopes, **held):
    return bearer(api.post("/keys", json={"name": "cab", "scopes": scopes, **held}).json()["key"])


def verdict(api, event):
    return (api.fetch(f"/events/{event['id']}")["review"] or {}).get("status")


@pytest.mark.parametrize("vehicle", [{"vehicle_id": "van2"}, {}])
def test_one_driver_in_two_vehicles_is_shown_and_drops_nothing(api, vehicle):
    recording = api.upload(GLANCE, "ben", 10, **vehicle)
    query = {"started_at": at(0), "driver_id": "ben", "wait": 60}
    table, held = as_table(observe([(40, "road")])), key(api, "publish", vehicle_id="van1")
    clean = api.post("/vehicles/van1/observations", content=table, params=query, headers=held)
    assert (clean.json()["clash_seconds"], "van2" in clean.text) == (20, False)
    assert [e["recording_id"] for e in api.items("/events")] == [recording["id"]]
    assert "also recorded elsewhere" in api.fetch(f"/recordings/{recording['id']}")["warnings"][-1]


def test_recordings_that_need_a_correction_are_listed_until_they_have_it(service):
    def unsettled():
        return {item["id"] for item in service.items("/recordings", unsettled=True)}

    first = service.upload(GLANCE, "ben", 0, vehicle_id="van1")["id"]
    service.upload(GLANCE[1:], "ann")  # undated too, but it has its driver
    assert unsettled() == set()
    second = service.upload(GLANCE * 2, "ben", 10, vehicle_id="van2")["id"]
    undated = service.upload(GLANCE[:2], None)["id"]
    assert unsettled() == {first, second, undated}
    service.patch(f"/recordings/{second}", json={"driver_id": "cy"})
    service.patch(f"/recordings/{undated}", json={"started_at": at(900)})
    assert unsettled() == set()


def test_a_drivers_dispute_cannot_be_undone_for_them(api):
    api.upload(GLANCE, "ben", 0)
    [event] = api.items("/events")
    path, link = f"/events/{event['id']}", bearer(api.post("/drivers/ben/links").json()["token"])
    api.post(f"/own{path}/dispute", json={"statement": "A wasp"}, headers=link)
    [dispute] = api.items(f"{path}/reviews")
    assert api.delete(f"{path}/reviews/{dispute['id']}").status_code == 409
    api.put(f"{path}/review", json={"status": "confirmed"})
    assert api.delete(f"{path}/review").json()["review"]["statement"] == "A wasp"


def test_a_publish_key_corrects_its_own_zone_but_moves_nothing_to_another_driver(api):
    api.assign("ann", 0, 3600)
    api.assign("ben", -7200, 0)
    publish, clock = key(api, "publish"), {"name": {"reading": MORNING.timestamp() + 1800}}

    def send(headers=publish, **about):
        about = {"vehicle_id": "car", "claims": clock | {"zone": "UTC"}} | about
        answer = api.import_file(film(GLANCE), NAME, headers, **about)
        return answer.status_code, *(event["driver_id"] for event in api.items("/events"))

    assert send() == (200, "ann")
    for change in ({"driver_id": "ben"}, {"vehicle_id": "van"}, {"started_at": at(-600)}):
        assert send(**change) == (409, "ann")
    assert send(claims=clock | {"zone": "Europe/Berlin"}) == (200, "ben")
    assert send(key(api, "publish", "assign"), driver_id="cy") == (200, "cy")


@pytest.mark.parametrize("way", ["import", "post", "delete and post"])
@pytest.mark.parametrize("start", [at(0), None])
def test_a_verdict_outlives_a_corrected_seat(api, way, start):
    hook = {"url": "http://127.0.0.1:1/", "types": ["event.created"]}
    hook = f"/webhooks/{api.post('/webhooks', json=hook).json()['id']}"
    api.patch(hook, json={"paused": True}).raise_for_status()
    about = {"started_at": start} if start else {}
    first = api.post_file(film(GLANCE), "clip.mp4", **about)
    [event] = api.items("/events")
    api.put(f"/events/{event['id']}/review", json={"status": "dismissed"})
    if way == "delete and post":
        api.delete(f"/recordings/{first['id']}")
    if way == "import":
        api.import_file(film(GLANCE), "clip.mp4", vehicle_id="car", seat="right", **about)
    else:
        api.post_file(film(GLANCE), "clip.mp4", seat="right", **about)
    [again] = api.items("/events")
    assert (again["id"], verdict(api, again), [*again["evidence"]]) == (
        event["id"],
        "dismissed",
        ["still"],
    )
    assert api.fetch(f"/recordings/{again['recording_id']}")["seat"] == "right"
    assert len(api.items(f"{hook}/deliveries")) == 1


def test_coached_belongs_to_one_talk_with_one_driver(api):
    path = f"/recordings/{api.upload(GLANCE, 'ann', 0)['id']}"
    [event] = api.items("/events")
    api.put(f"/events/{event['id']}/review", json={"status": "confirmed"})
    talk = {"event_ids": [event["id"]], "note": "Eyes up"}
    talks = [api.post("/drivers/ann/coachings", json=talk).json()["id"] for _ in range(2)]
    for driver, expected in (("ben", "confirmed"), ("ann", "coached")):
        api.patch(path, json={"driver_id": driver})
        assert verdict(api, event) == expected
    for name, expected in zip(talks, ("coached", "confirmed"), strict=True):
        api.delete(f"/coachings/{name}")
        assert verdict(api, event) == expected


def test_a_driver_reads_the_answer_in_force_and_never_a_note(api):
    api.upload(GLANCE, "ann", 0)
    [event] = api.items("/events")
    path, link = (
        f"/events/{event['id']}/review",
        bearer(api.post("/drivers/ann/links").json()["token"]),
    )

    def readable():
        with zipfile.ZipFile(io.BytesIO(api.get("/drivers/ann/export").content)) as archive:
            export = archive.read("index.html") + archive.read(f"events/{event['id']}.json")
        texts = api.get("/own/events", headers=link).text, export.decode()
        return [[word for word in ("Third time", "Please") if word in text] for text in texts]

    given = {"status": "confirmed", "note": "Third time", "answer": "Please look ahead"}
    assert api.put(path, json=given).json()["review"].items() > given.items()
    assert readable() == [["Please"]] * 2
    api.delete(path)
    assert readable() == [[], []]


def test_a_rescoring_that_meets_an_error_is_tried_again(api, monkeypatch):
    path = f"/recordings/{api.upload(GLANCE, 'ann', 0)['id']}"
    with monkeypatch.context() as patch:
        patch.setattr(scorer, "analyze_legs", None)
        failed = api.patch(path, json={"speed_kmh": 0}).json()
    assert (failed["status"], failed["rescoring"], failed["error"]) == ("done", True, None)
    assert "tried again" in failed["warnings"][-1]
    monkeypatch.setattr(lifecycle, "RETRY_SECONDS", 0)
    eventually(lambda: not api.fetch(path)["rescoring"])
    assert (api.items("/events"), "tried again" in api.get(path).text) == ([], False)
