"""What is taken back is announced, and what is erased stays erased."""

import json
import random
import time

import pytest

from gazeway_service.ingest import collect
from tests.support.receivers import receiving
from tests.support.servers import eventually
from tests.support.service import MORNING, at
from tests.support.timelines import as_table, observe

GLANCE = [(8, "road"), (4, "lap"), (8, "road")]
TYPES = ["event.created", "event.updated", "event.retracted"]
SPARSE = {"fps": 4}


def outline(event):
    status = event["review"] and event["review"]["status"]
    return event["driver_id"], event["type"], event["severity"], event["started_at"], status


def standing(events):
    firm = (e for e in events if "reason" not in e and not (e["withdrawn"] or e["tentative"]))
    return {e["id"]: outline(e) for e in firm if outline(e)[-1] != "dismissed"}


@pytest.mark.thorough
def test_a_follower_of_webhooks_or_of_the_feed_ends_with_the_events_that_stand(api):
    draw, drivers, rentals, clips = random.Random(2), ["ann", "bob", "cy"], {}, []

    def upload():
        start = 100 * len(rentals)
        rentals[start] = api.assign(draw.choice(drivers), start, start + 15)
        script = [(8, "road"), (draw.choice((3.5, 6)), "lap"), (8, "road"), (4, "lap"), (3, "road")]
        clips.append(api.upload(script, None, start, how=SPARSE | {"noise": start / 1e4})["id"])

    def review():
        for event in draw.sample(events := by_time(), min(2, len(events))):
            status = draw.choice(("dismissed", "dismissed", "disputed", None))
            path = f"/events/{event['id']}/review"
            api.put(path, json={"status": status}) if status else api.delete(path)

    def reassign():
        api.patch(draw.choice([*rentals.values()]), json={"driver_id": draw.choice(drivers)})

    def move():
        api.patch(f"/recordings/{draw.choice(clips)}", json={"driver_id": draw.choice(drivers)})

    def rescore():
        api.put("/policy?rescore=true", json={"long_glance_seconds": draw.choice((3, 3.8, 5))})

    def remove():
        api.delete(f"/recordings/{clips.pop(0)}")

    def erase():
        api.delete(f"/drivers/{next(e['driver_id'] for e in by_time() if e['driver_id'])}")

    def by_time():
        return api.items("/events")

    with receiving() as receiver:
        hook = api.post("/webhooks", json={"url": receiver.url, "types": TYPES}).json()
        steps = [upload, review, reassign, move, rescore] * 3 + [erase, remove]
        draw.shuffle(steps)
        for step in (upload, upload, upload, *steps, upload):
            step()
            for driver in api.items("/drivers", **{"from": at(10), "to": at(520)}):
                own = api.distraction(driver["id"], **{"from": at(10), "to": at(520)})
                assert all(driver[n] == own[n] for n in ("score", "observed_seconds")), step
        log = f"/webhooks/{hook['id']}/deliveries"
        eventually(lambda: not api.items(log, status="pending"))
    messages = [json.loads(body) for _, body in receiver.received]
    draw.shuffle(messages)  # as retries would
    known = {}
    for data in (message["data"] for message in messages):
        if data["version"] > known.get(data["id"], {"version": 0})["version"]:
            known[data["id"]] = data
    assert standing(known.values()) == standing(by_time()) != {}
    assert standing(api.fetch("/events/feed")["items"]) == standing(by_time())
    retracted = [m["data"] for m in messages if m["type"] == "event.retracted"]
    assert {data["reason"] for data in retracted} == {"withdrawn", "dismissed", "erased"}
    assert {tuple(data) for data in retracted} == {
        ("id", "version", "reason", "withdrawn", "updated_at")
    }


def test_a_paused_webhook_sends_what_waited_once_it_goes_on(api):
    with receiving() as receiver, receiving() as other:
        for each in (other, receiver):
            made = api.post("/webhooks", json={"url": each.url, "types": ["event.created"]})
        hook = f"/webhooks/{made.json()['id']}"
        assert api.patch(hook, json={"paused": True}).json()["paused"]
        api.upload(GLANCE)
        eventually(lambda: other.received)
        time.sleep(0.1)
        assert (receiver.received, api.items(f"{hook}/deliveries")[0]["status"]) == ([], "pending")
        api.patch(hook, json={"paused": False})
        eventually(lambda: receiver.received)


def test_a_card_that_is_imported_again_brings_back_nothing_of_an_erased_driver(api, monkeypatch):
    api.patch("/options", json={"video_days": 5})
    own, shared, named = ([*GLANCE * n, (1, "road")] for n in (1, 2, 3))
    api.assign("a", 0, 120), api.assign("b", 120, 200), api.assign("a", 900, None)
    api.upload(own, None, 0, how=SPARSE), api.upload(shared, None, 100, how=SPARSE)
    api.upload(named, "a", how=SPARSE)
    held = api.fetch("/drivers/a/holdings")
    assert [held[n] for n in ("recordings", "shared_recordings", "events", "videos")] == [
        2,
        1,
        5,
        3,
    ]
    api.delete("/drivers/a")

    def first_frame(recording):
        frames = api.items(f"/recordings/{recording['id']}/frames")
        assert recording["status"] == "done"
        assert recording["video_kept"] == bool(recording["withheld_seconds"])
        assert api.get(f"/recordings/{recording['id']}/video").status_code == 404
        return frames[0]["t"] if frames else None

    for shift in (0, -7200):  # the second time in another zone
        assert first_frame(api.upload(own, None, shift, how=SPARSE)) is None
        assert first_frame(api.upload(shared, None, 100 + shift, how=SPARSE)) == 20
    assert first_frame(api.upload(named, "a", how=SPARSE)) is None
    assert first_frame(api.upload(own, None, 1000)) is None  # a clip that was never sent before
    table, query = as_table(observe(shared)), {"started_at": at(110), "wait": 60}
    assert (
        first_frame(api.post("/vehicles/car/observations", content=table, params=query).json())
        == 10
    )

    undated = api.upload(GLANCE, None)
    assert (
        first_frame(api.patch(f"/recordings/{undated['id']}", json={"started_at": at(40)}).json())
        is None
    )
    surveyed = collect._store_survey

    def dated_by_its_survey(session, job, recording, *rest):
        recording.started_at, recording.dated = MORNING.timestamp() + 70, True
        surveyed(session, job, recording, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(collect, "_store_survey", dated_by_its_survey)
        assert first_frame(api.upload([(2, "road"), *GLANCE], None)) is None
    assert [d["id"] for d in api.items("/drivers")] == ["b"]
    assert api.items("/events", **{"from": at(0), "to": at(120)}) == []
    assert api.items("/events", **{"from": at(200)}) == []

    # The open assignment ended with the erasure, and a file of somebody else's is theirs.
    later = api.upload(GLANCE[1:], None, time.time() - MORNING.timestamp() + 60)
    assert (later["coverage"], api.upload(named, "c", how=SPARSE)["coverage"]) == (1, 1)
