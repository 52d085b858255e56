"""Groups, and keys that are held to groups or to one vehicle."""

import pytest

from gazeway_service.store.slips import meant_by
from tests.support.service import at, film
from tests.support.timelines import as_table, observe, ordinary

GLANCE = [(8, "road"), (4, "lap"), (8, "road")]


def held(service, *scopes, **to):
    made = service.post("/keys", json={"name": "held", "scopes": scopes} | to)
    assert made.status_code == 201, made.text
    return {"Authorization": f"Bearer {made.json()['key']}"}


def two_depots(service):
    service.patch("/options", json={"min_ranked_seconds": 60})
    for depot, glances in (("north", 1), ("secret", 2)):
        service.put(f"/drivers/{depot}-driver", json={"name": "Night"})
        service.put(f"/drivers/{depot}-driver", json={"groups": [depot, "city"]})
        service.put(f"/vehicles/{depot}-car", json={"groups": [depot]})
        path = service.assign(f"{depot}-driver", 0, 200, f"{depot}-car")
        made = service.upload(ordinary(75) + GLANCE * glances, None, 0, vehicle_id=f"{depot}-car")
    return path, made


def test_the_ranking_and_the_events_filter_by_group(service):
    two_depots(service)
    service.upload(GLANCE, None, 500, vehicle_id="north-car")

    def ranks(*group):
        return [(d["id"], d["rank"]) for d in service.items("/drivers", group=group)]

    assert ranks("north") == [("north-driver", 1)]
    assert ranks("city") == ranks("north", "secret") == [("secret-driver", 1), ("north-driver", 2)]
    assert [e["driver_id"] for e in service.items("/events", group="north")] == [
        None,
        "north-driver",
    ]
    assert [v["groups"] for v in service.items("/vehicles", group="north")] == [["north"]]
    driver = service.fetch("/drivers/north-driver")
    assert (driver["name"], driver["groups"]) == ("Night", ["city", "north"])
    assert service.get("/events?group=nrth").status_code == 404
    assert service.put("/groups/city", json={"name": "The city"}).json()["drivers"] == 2
    service.delete("/groups/city")
    assert service.fetch("/drivers/north-driver")["groups"] == ["north"]


def test_a_held_key_sees_nothing_else_on_any_route(service):
    assignment, recording = two_depots(service)
    ids = {
        "driver_id": "secret-driver",
        "vehicle_id": "secret-car",
        "group_id": "secret",
        "assignment_id": assignment.rpartition("/")[2],
        "recording_id": recording["id"],
        "calibration_id": recording["id"],
        "sha256": recording["sha256"],
        "event_id": service.items("/events", group="secret")[0]["id"],
        "profile_id": service.items("/drivers/secret-driver/profiles")[0]["id"],
        **dict.fromkeys(("key_id", "webhook_id", "delivery_id", "review_id", "link_id"), "secret"),
        "check_id": "secret",
        "name": "secret",
        "t": "987654.321",
    }
    talk = {"event_ids": [ids["event_id"]], "note": "A talk"}
    ids["coaching_id"] = service.post("/drivers/secret-driver/coachings", json=talk).json()["id"]
    scopes = "review", "publish", "calibrate", "assign"
    keys = held(service, *scopes, groups=["north"]), held(service, *scopes, vehicle_id="north-car")
    before = service.distraction("secret-driver")
    report = {
        "status": "ok",
        "health": {"version": "1", "source": "files", "estimator": "geometry"},
    }
    bodies = {"review": {"status": "dismissed"}, "agent": report, "coachings": talk}
    bodies["events"] = {"type": "long_glance", "start": 0, "end": 1}
    bodies["{check_id}"] = {"outcome": "nothing"}
    for template, methods in service.fetch("/openapi.json")["paths"].items():
        body = bodies.get(template.split("/")[-1], {})
        path = template.format(**ids) + "?estimator=geometry" * template.endswith("setup")
        for method, key in ((method, key) for method in methods for key in keys):
            answer = service.request(method, path, headers=key, json=body)
            if template.startswith("/own"):
                assert answer.status_code == 401
            elif template.startswith("/imports/"):  # anyone may send these bytes as their own
                file = {"file_name": recording["file_name"], "size": 1, "vehicle_id": "north-car"}
                own = service.put(path, headers=key, json=file).json()
                assert (own["state"], own["recording"]) == ("wanted", None)
            elif "{" in template:
                assert answer.status_code in (403, 404, 415), (method, template)
            else:
                assert not any(name in answer.text for name in ids.values()), (method, template)
    assert service.distraction("secret-driver") == before
    for key in keys:
        assert len(service.get("/events", headers=key).json()["items"]) == 1
        assert service.get("/vehicles/north-car/distraction", headers=key).status_code == 200
    assert service.get("/drivers", headers=keys[0]).json()["items"][0]["rank"] == 1


def test_a_held_key_sends_for_its_own_vehicles_alone(service):
    two_depots(service)
    clip, table = {"video": film(GLANCE)}, as_table(observe(GLANCE))
    van = held(service, "publish", "calibrate", "assign", vehicle_id="north-car")
    depot = held(service, "publish", "calibrate", "assign", groups=["north"])
    sdp = {"Content-Type": "application/sdp"}
    for key in (van, depot):
        for vehicle, status in (("secret-car", 403), ("north-car", 202)):
            form, path = {"vehicle_id": vehicle}, f"/vehicles/{vehicle}"
            answers = [
                service.post(f"{path}/recordings", files=clip, headers=key),
                service.post(f"{path}/observations", content=table, headers=key),
                service.post("/drivers/d1/recordings", files=clip, data=form, headers=key),
            ]
            assert [answer.status_code for answer in answers] == [status] * 3
        foreign = {"driver_id": "d1", "vehicle_id": "secret-car"}
        labelled = clip | {"labels": "zone,start,end\nroad,0,3"}
        refused = [
            service.post("/vehicles/secret-car/live", headers=key | sdp),
            service.post("/drivers/d1/live?vehicle_id=secret-car", headers=key | sdp),
            service.post(
                "/drivers/d1/calibrations",
                files=labelled,
                data={"vehicle_id": "secret-car"},
                headers=key,
            ),
            service.post("/assignments", json=foreign | {"from": at(900)}, headers=key),
            service.post(
                "/assignments/import",
                content=f"driver_id,vehicle_id,from,to\nd1,secret-car,{at(900)},",
                headers=key,
            ),
        ]
        assert [answer.status_code for answer in refused] == [403] * 5
    unnamed = [service.post("/drivers/d1/recordings", files=clip, headers=k) for k in (van, depot)]
    assert (unnamed[0].json()["vehicle_id"], unnamed[1].status_code) == ("north-car", 403)
    for wanted in ({"scopes": ["admin"], "vehicle_id": "north-car"}, {"groups": ["nrth"]}):
        assert service.post("/keys", json={"name": "k"} | wanted).status_code == 422


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((slip, "north") for slip in ("North", "nroth", "noth", "norrth", "nor th")),
        *((slip, "van-17") for slip in ("VAN17", "vna-17")),
        *((new, None) for new in ("south", "forth", "north-b", "van-7", "van-71", "van-18")),
    ],
)
def test_a_slip_is_told_from_a_new_id(typed, meant):
    assert meant_by(typed, ["north", "van-17"]) == meant


def test_a_slip_is_refused_and_a_group_keeps_its_name(service):
    service.put("/vehicles/van-7", json={"groups": ["north"]})
    service.put("/groups/north", json={"name": "North depot"})
    assert service.put("/groups/north", json={}).json()["name"] == "North depot"
    assert service.put("/groups/north", json={"name": None}).json()["name"] is None
    for refused, meant in (
        (service.put("/drivers/d1", json={"groups": ["nroth"]}), "'north'"),
        (service.put("/groups/North", json={}), "'north'"),
        (service.post("/keys", json={"name": "cab", "vehicle_id": "Van7"}), "'van-7'"),
    ):
        assert (refused.status_code, meant in refused.json()["detail"]) == (422, True)
    service.put("/groups/nroth", json={})
    assert service.put("/drivers/d1", json={"groups": ["nroth", "south"]}).status_code == 200
    held(service, "publish", vehicle_id="van-8")


def test_a_search_finds_no_name_that_the_key_cannot_read(service):
    service.put("/drivers/d1", json={"name": "Ann Lee"})
    service.put("/vehicles/car", json={"groups": ["north"]})
    service.assign("d1", 0, 60)
    service.upload(GLANCE, None, 0, vehicle_id="car")

    def found(path, text, headers=None):
        return len(service.get(path, params={"search": text}, headers=headers).json()["items"])

    north = held(service, "read", groups=["north"])
    for path in ("/events", "/assignments"):
        assert [found(path, text) for text in ("LEE", "D1", "CAR", "%")] == [1, 1, 1, 0]
        assert [found(path, text, north) for text in ("LEE", "D1")] == [0, 1]
    assert found("/assignments", "lee", held(service, "assign")) == 0
