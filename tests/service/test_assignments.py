"""Time, events and scores follow the assignments, whenever those arrive."""

import io
import json
import time
import zipfile
from collections import Counter
from dataclasses import replace

import pytest

from gazeway_service.fleet import retention
from gazeway_service.store import timelines
from tests.support.receivers import receiving
from tests.support.servers import eventually
from tests.support.service import at, film
from tests.support.timelines import as_table, observe, ordinary

GLANCE = [(8, "road"), (4, "lap"), (8, "road")]
SLOW = {"fps": 4}
# Ten minutes: three drivers, and 100 s for which nobody is booked.
SHIFTS = {"a": (0, 170), "b": (170, 345), "c": (445, 600)}
DAY = [
    *(*ordinary(150), *GLANCE),
    *(*ordinary(150), (10, "road"), (2, "shut"), (9, "road"), (4, "lap")),  # and on, past the end
    *((3.5, "lap"), (21.5, "road"), *ordinary(75)),
    *(*ordinary(150), (5, "road")),
]


def standing(service, driver):
    distraction = service.distraction(driver)
    return distraction["observed_seconds"], distraction["events"]


@pytest.mark.parametrize(
    "order", ["first", pytest.param("last", marks=pytest.mark.thorough), "corrected"]
)
def test_each_driver_gets_their_own_part_of_one_clip(service, order):
    if order == "first":
        paths = [service.assign(driver, *period) for driver, period in SHIFTS.items()]
    recording = service.upload(DAY, None, 0, how=SLOW)
    if order == "last":
        assert service.fetch("/vehicles/car/distraction")["unassigned_seconds"] == 600
        paths = [service.assign(driver, *period) for driver, period in SHIFTS.items()]
    if order == "corrected":
        paths = [
            service.assign(*wrong) for wrong in (("a", 0, 100), ("c", 170, 400), ("x", 460, None))
        ]
        service.delete(service.assign("y", 400, 450))
        service.patch(paths[0], json={"to": at(170)}).raise_for_status()
        service.patch(paths[1], json={"driver_id": "b", "to": at(345)}).raise_for_status()
        service.patch(paths[2], json={"driver_id": "c", "from": at(445), "to": at(600)})
        assert [standing(service, wrong) for wrong in "xy"] == [(0, {})] * 2
        assert service.items("/drivers/x/profiles") == []

    assert [standing(service, driver) for driver in SHIFTS] == [
        (170, {"long_glance": 1}),
        (175, {"eyes_closed": 1, "long_glance": 1}),
        (155, {}),
    ]
    events = [(e["driver_id"], e["start"], e["end"]) for e in service.items("/events")]
    assert events == [(None, 345, 348.5), ("b", 341, 345), ("b", 330, 332), ("a", 158, 162)]
    vehicle = service.fetch("/vehicles/car/distraction")
    assert (vehicle["observed_seconds"], vehicle["unassigned_seconds"]) == (600, 100)
    [gap] = service.items("/vehicles/car/unassigned")
    assert (gap["from"], gap["to"]) == ("2026-05-04T08:05:45Z", "2026-05-04T08:07:25Z")
    assert gap["events"] == {"long_glance": 1}
    assert [event["start"] for event in service.items("/events", unassigned=True)] == [345]
    rental = service.fetch(f"{paths[1]}/distraction")
    assert (rental["score"], rental["factors"]) == tuple(
        service.distraction("b")[name] for name in ("score", "factors")
    )
    assert len(service.items("/events", assignment_id=rental["assignment_id"])) == 2
    [listed] = service.items("/drivers/c/recordings")
    assert (listed["id"], listed["driver_id"]) == (recording["id"], None)
    stints = service.items(f"/recordings/{recording['id']}/stints")
    assert [stint["driver_id"] for stint in stints] == ["a", "b", None, "c"]


@pytest.mark.parametrize("assigned_first", [True, False])
def test_each_driver_is_judged_by_their_own_road_and_their_own_eyes(service, assigned_first):
    script = [*ordinary(100), *GLANCE]
    tall = observe(script, camera=(-10, 22), open_eyes=0.95)
    short = observe(script, camera=(-30, -14), open_eyes=0.25)
    table = as_table([*tall, *(replace(seen, t=seen.t + 120) for seen in short)])
    steps = [
        lambda: (service.assign("tall", 0, 120), service.assign("short", 120, 240)),
        lambda: service.post(
            "/vehicles/car/observations", content=table, params={"started_at": at(0), "wait": 60}
        ),
    ]
    for step in steps[:: 1 if assigned_first else -1]:
        step()
    for driver, road, eyes in (("tall", [-10, 22], 0.95), ("short", [-30, -14], 0.25)):
        assert standing(service, driver) == (120, {"long_glance": 1})
        [profile] = service.items(f"/drivers/{driver}/profiles")
        assert profile["road"] == pytest.approx(road, abs=1)
        assert service.fetch(f"/profiles/{profile['id']}/export")["open_eyes"] == eyes


def test_two_cars_at_once_lose_nothing_and_a_named_driver_stands_over_an_assignment(service):
    service.assign("booked", 0, 60, "one")
    for vehicle, noise in (("one", 0), ("two", 0.1)):
        service.upload(GLANCE, None, 0, how={"noise": noise} if noise else None, vehicle_id=vehicle)
    assert [e["driver_id"] for e in service.items("/events", vehicle_id="one")] == ["booked"]
    assert [e["driver_id"] for e in service.items("/events", vehicle_id="two")] == [None]
    named = service.upload(GLANCE, None, 0, vehicle_id="one", driver_id="named")
    assert (standing(service, "named"), standing(service, "booked")) == (
        (20, {"long_glance": 1}),
        (0, {}),
    )
    assert service.fetch("/vehicles/one/distraction")["observed_seconds"] == 20
    freed = service.patch(f"/recordings/{named['id']}", json={"driver_id": None}).json()
    assert (freed["driver_id"], standing(service, "booked")) == ("booked", (20, {"long_glance": 1}))


def test_a_clip_with_no_time_is_put_on_nobody(service):
    service.assign("lasting", 0, None)
    recording = service.upload(GLANCE, None)
    assert (recording["driver_id"], "`started_at`" in recording["warnings"][0]) == (None, True)
    service.patch(f"/recordings/{recording['id']}", json={"started_at": at(0)})
    assert standing(service, "lasting") == (20, {"long_glance": 1})


def test_a_clash_is_refused_and_named(service):
    first = service.assign("a", 0, 100, reference="B-1")
    later = service.assign("a", 100, None, "van")

    def post(driver, vehicle, start, end, **more):
        names = {"driver_id": driver, "vehicle_id": vehicle}
        return service.post("/assignments", json=names | {"from": at(start), "to": at(end)} | more)

    for answer, words in (
        (post("b", "car", 99, 120), ["Two drivers", "`car`", "B-1", first.rpartition("/")[2]]),
        (post("a", "cab", 9000, 9001), ["`a` cannot be in two vehicles", "`van`", "onward"]),
        (service.patch(later, json={"from": at(50)}), ["two vehicles", "08:00:50"]),
    ):
        assert answer.status_code == 409
        assert [word for word in words if word not in answer.json()["detail"]] == []
    assert post("b", "car", 200, 200).status_code == 422
    assert post("a", "car", 0, 100, reference="B-1").status_code == 200
    assert [driver["id"] for driver in service.items("/drivers")] == ["a"]
    assert [a["vehicle_id"] for a in service.items("/assignments", limit=1)] == ["van", "car"]
    assert [a["to"] for a in service.items("/assignments", reference="B-1")] == [
        "2026-05-04T08:01:40Z"
    ]


def test_an_export_is_imported_whole_or_not_at_all_and_a_later_one_corrects_it(service):
    def post(*rows):
        text = "\r\n".join(["Booking ID;Customer ID;Vehicle;Start;End;Cancelled", *rows])
        return service.post("/assignments/import?timezone=Europe/Berlin", content=text)

    def counts(*rows):
        return Counter(row["fate"] for row in post(*rows).json()["rows"])

    service.upload(GLANCE * 2, None, 0)
    one, two = "7;a;car;04.05.2026 09:00;", "8;b;car;04.05.2026 10:00:20;04.05.2026 11:00"
    clash = post(one, two)
    assert (clash.status_code, "line 3" in clash.text, "line 2" in clash.text) == (409, True, True)
    assert (service.items("/assignments"), service.items("/drivers")) == ([], [])
    assert counts(one, f"{two};yes") == {"created": 1, "cancelled": 1}
    assert standing(service, "a") == (40, {"long_glance": 2})
    one += "04.05.2026 10:00:20;no"
    assert counts(one, two) == {"created": 1, "corrected": 1}
    two = two.replace(";b;", ";c;")
    assert counts(one, two) == {"corrected": 1, "unchanged": 1}
    assert [standing(service, driver)[0] for driver in "abc"] == [20, 0, 20]
    assert counts(f"{two};TRUE", two.replace("8;c", "9;b")) == {"created": 1, "removed": 1}
    assert [standing(service, driver)[0] for driver in "abc"] == [20, 20, 0]


def test_a_rental_is_announced_once_it_has_ended_and_again_if_it_changes(service, monkeypatch):
    monkeypatch.setattr(timelines, "REPORT_QUIET", 0.2)
    with receiving() as receiver:
        types = ["assignment.ended", "assignment.updated"]
        hook = service.post("/webhooks", json={"url": receiver.url, "types": types}).json()

        def sent():
            return service.items(f"/webhooks/{hook['id']}/deliveries")

        service.assign("unfilmed", -100, -50)
        path = service.assign("a", 0, None, reference="B-1")
        service.upload(GLANCE, None, 0)
        service.working.clear()
        time.sleep(0.1)  # for its worker's last look at the queue
        files = {"video": film(GLANCE)}
        service.post("/vehicles/car/recordings", files=files, data={"started_at": at(100)})
        monkeypatch.setattr("gazeway_service.fleet.assignments.REPORT_QUIET", 0)
        service.patch(path, json={"to": at(3600)})
        time.sleep(1.5)
        assert sent() == []  # some of its video still waits
        service.working.set()
        ended = json.loads(eventually(lambda: receiver.received)[0][1])
        assert (ended["type"], ended["data"]["reference"]) == ("assignment.ended", "B-1")
        assert ended["data"] | {"now": None} == service.fetch(f"{path}/distraction")
        assert ended["data"]["events"] == {"long_glance": 2}
        service.put(
            f"/events/{service.items('/events')[0]['id']}/review", json={"status": "dismissed"}
        )
        updated = json.loads(eventually(lambda: receiver.received[1:])[0][1])
        assert (updated["type"], updated["data"]["events"]) == (types[1], {"long_glance": 1})
        assert len(sent()) == 2


def test_a_review_stays_with_the_time_that_it_judged(service):
    sharing = [(2, "center_stack"), (1.5, "road")] * 6
    script = [(5, "road"), *sharing, *[(2, "lap"), (1.5, "road")] * 10, (5, "road")]
    service.upload(script, None, 0, (0, 26))
    [event] = service.items("/events")
    service.put(f"/events/{event['id']}/review", json={"status": "dismissed", "note": "Radio"})
    service.upload(script, None, 26, (26, 66))
    [grown] = service.items("/events")
    assert (event["type"], grown["type"]) == ("time_sharing", "phone_glances")
    assert (grown["id"], grown["review"]["note"]) == (event["id"], "Radio")
    path = service.assign("a", 0, 30)
    assert [e["review"]["status"] for e in service.items("/events")] == ["dismissed"] * 2
    service.delete(path)
    service.delete(f"/events/{service.items('/events')[0]['id']}/review")
    service.assign("a", 0, 30)
    assert [e["review"] for e in service.items("/events")] == [None] * 2


def test_assignments_reach_a_recording_whose_observations_have_expired(service):
    service.upload(GLANCE * 2, None, 0)
    while retention.expire(service.gateway.database, time.time() + 91 * retention.DAY):
        pass
    service.assign("a", 15, 40)
    assert standing(service, "a") == (25, {"long_glance": 1})
    assert service.fetch("/vehicles/car/distraction")["unassigned_seconds"] == 15


@pytest.mark.parametrize("analysed", [True, False])
def test_export_and_erasure_take_one_drivers_part_of_a_shared_clip(service, data_dir, analysed):
    service.patch("/options", json={"video_days": 5})
    service.assign("a", 0, 20), service.assign("b", 20, 40)
    if not analysed:
        service.working.clear()
        time.sleep(0.1)
    form = {"files": {"video": film(GLANCE * 2)}, "data": {"started_at": at(0)}}
    path = service.post("/vehicles/car/recordings", **form).headers["location"]
    if analysed:
        service.fetch(path, wait=60)
        archive = zipfile.ZipFile(io.BytesIO(service.get("/drivers/a/export").content))
        lines = archive.read(f"{path[1:]}/observations.jsonl").splitlines()
        assert (len(lines), json.loads(lines[-1])["t"]) == (200, 19.9)
        assert sorted(
            name.rpartition(".")[2] for name in archive.namelist() if "events/" in name
        ) == ["jpg", "json"]
        assert f"{path[1:]}/video" not in archive.namelist()
    service.delete("/drivers/a")
    service.working.set()
    assert service.fetch(path, wait=60)["video_kept"] is False
    service.assign("next", 0, 20)
    assert [e["driver_id"] for e in service.items("/events")] == ["b"]
    feed = service.fetch("/events/feed")["items"]
    assert {e["driver_id"] for e in feed if not e["withdrawn"]} == {"b"}
    assert min(frame["t"] for frame in service.items(f"{path}/frames")) == 20
    assert (standing(service, "b"), standing(service, "next")) == (
        (20, {"long_glance": 1}),
        (0, {}),
    )
    assert service.fetch("/vehicles/car/distraction")["coverage"] == 1
    eventually(lambda: not list(data_dir.glob("blobs/videos/*")))
