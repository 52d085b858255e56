"""What a fleet stands on when a driver contests an event: reviews, links and the audit log."""

import io
import re
import time
import zipfile

from gazeway_service.fleet import retention
from gazeway_service.store.tables import Link
from tests.support.released import bearer
from tests.support.service import KEYLESS, at

GLANCE = [(8, "road"), (4, "lap"), (8, "road")]


def link_of(api, driver):
    made = api.post(f"/drivers/{driver}/links").json()
    assert made["url"] == f"{api.base_url}/#/me/{made['token']}"
    return made["id"], bearer(made["token"])


def days_pass(api, days):
    while retention.expire(api.gateway.database, time.time() + days * retention.DAY):
        pass


def test_reviews_are_a_history_and_a_stale_verdict_is_refused(api, request):
    api.upload([(20, "road"), (9, "lap"), (20, "road")], None, 0)
    [event] = api.items("/events")
    path, reader = f"/events/{event['id']}", api.key_of(request.node.name, "read")
    seen = {"If-Match": api.get(path).headers["etag"]}
    assert seen["If-Match"] == f'"{event["version"]}"'
    first = api.put(f"{path}/review", json={"status": "confirmed", "note": "Phone"}, headers=seen)
    for method in ("PUT", "DELETE"):
        late = api.request(method, f"{path}/review", json={"status": "dismissed"}, headers=seen)
        assert (late.status_code, "now confirmed" in late.text) == (412, True)
    seen = {"If-Match": first.headers["etag"]}
    api.put(f"{path}/review", json={"status": "disputed", "statement": "A wasp"}, headers=seen)
    assert api.fetch("/vehicles/car/distraction")["events"] == {event["type"]: 1}
    api.put(f"{path}/review", json={"status": "dismissed"})
    history = api.get(f"{path}/reviews", headers=reader).json()["items"]
    assert [(r["status"], r["note"], r["statement"]) for r in history] == [
        ("confirmed", "Phone", None),
        ("disputed", None, "A wasp"),
        ("dismissed", None, None),
    ]
    undo = f"{path}/reviews/{history[-1]['id']}"
    assert api.delete(undo, headers=reader).status_code == 403
    assert api.delete(undo).json()["review"]["statement"] == "A wasp"
    history = api.items(f"{path}/reviews")
    assert [r["undone_by"] for r in history] == [None, None, "night shift"]

    api.assign("d1", 0, 24, "car")  # which splits it in two
    pieces = api.items("/events", review="disputed")
    assert len(pieces) > 1
    assert all(api.items(f"/events/{piece['id']}/reviews") == history for piece in pieces)


def test_a_dispute_keeps_its_evidence_and_its_event_past_their_retention(api):
    for driver in ("a", "b"):
        api.upload(GLANCE, driver, 0)
    [event], (_, link) = api.items("/events", driver_id="a"), link_of(api, "a")
    dispute = f"/own/events/{event['id']}/dispute"
    said = [api.post(dispute, json={"statement": s}, headers=link) for s in (" ", "A wasp", "Two")]
    assert [answer.status_code for answer in said] == [422, 200, 409]
    expiring = api.post("/options/preview", json={"event_days": 1e-9}).json()
    assert (expiring["recordings"], expiring["events"], expiring["evidence"]) == (1, 1, 0)
    assert api.fetch("/options")["event_days"] is None
    api.patch("/options", json={"event_days": 40})

    def kept():
        return {e["driver_id"]: [*e["evidence"]] for e in api.items("/events")}

    for days, left in ((31, {"a": ["still"], "b": []}), (41, {"a": ["still"]})):
        days_pass(api, days)
        assert kept() == left
    assert {d["id"]: d["score"] for d in api.items("/drivers")} == {"a": 42, "b": None}
    api.put(f"/events/{event['id']}/review", json={"status": "confirmed"})
    days_pass(api, 41)
    assert (kept(), api.items("/recordings")) == ({}, [])
    assert [item["reason"] for item in api.fetch("/events/feed")["items"]] == ["erased"] * 2


def test_a_link_opens_nothing_of_another_driver_on_any_route(api):
    """They share a clip, and one event was first taken for the other's, who contested it."""
    api.patch("/options", json={"evidence": "clip"})
    api.put("/drivers/secret", json={"name": "secret name"})
    theirs = api.assign("secret", 0, 40)
    recording = api.upload([*GLANCE * 2, (10, "road"), *GLANCE], None, 0)
    api.assign("own", 40, 70)
    far, near, foreign = api.items("/events")
    _, other = link_of(api, "secret")
    api.put(f"/events/{near['id']}/review", json={"status": "coached", "note": "secret note"})
    api.post(f"/own/events/{near['id']}/dispute", json={"statement": "secret"}, headers=other)
    api.patch(f"{theirs}?wait=60", json={"to": at(25)})
    api.assign("own", 25, 40)
    link_id, link = link_of(api, "own")

    shown = api.get("/own/events", headers=link).json()["items"]
    assert [(e["id"], sorted(e["evidence"]), e["reviews"]) for e in shown] == [
        (far["id"], ["clip", "still"], []),
        (near["id"], ["still"], []),  # its clip reaches back into the other's turn
    ]
    media = [f"/own/events/{near['id']}/{kind}" for kind in ("still", "clip")]
    assert [api.get(path, headers=link).status_code for path in media] == [200, 404]
    assert api.get("/own/distraction", headers=link).json().items() < api.distraction("own").items()
    ids = {"driver_id": "secret", "vehicle_id": "car", "recording_id": recording["id"]}
    for template, methods in api.fetch("/openapi.json")["paths"].items():
        for method, event in ((method, event) for method in methods for event in (foreign, near)):
            names = ids | {"event_id": event["id"]}
            path = re.sub("{(.*?)}", lambda part, names=names: names.get(part[1], "x"), template)
            if not template.startswith("/own") and event is near:
                continue
            answer = api.request(method, path, headers=link, json={"statement": "Not me"})
            assert "secret" not in answer.text, template
            if template.startswith("/own/events/") and event is foreign:
                assert answer.status_code == 404, template
            elif template.startswith("/own"):
                assert (answer.status_code < 405, foreign["id"] in answer.text) == (True, False)
            elif template not in KEYLESS:
                assert answer.status_code == 401, template

    archive = zipfile.ZipFile(io.BytesIO(api.get("/drivers/own/export").content))
    assert not [name for name in archive.namelist() if b"secret" in archive.read(name)]
    api.delete("/drivers/secret")
    assert "secret" not in api.get(f"/events/{near['id']}/reviews").text
    assert api.get("/own", headers=other).status_code == 401
    with api.gateway.database.write(None) as session:
        session.get(Link, link_id).expires_at = time.time()
    assert "expired" in api.get("/own", headers=link).json()["detail"]
    link_id, link = link_of(api, "own")
    assert [item["id"] for item in api.items("/drivers/own/links")] == [link_id]
    api.delete(f"/links/{link_id}")
    assert api.get("/own", headers=link).status_code == 401


def test_an_export_opens_with_a_page_in_which_text_stays_text(api):
    api.patch("/options", json={"time_zone": "Europe/Berlin"})
    api.put("/drivers/d1", json={"name": "<b>Night</b>"})
    api.assign("d1", 0, None, reference="B7")
    api.upload(GLANCE, None, 0)
    [event] = api.items("/events")
    api.put(f"/events/{event['id']}/review", json={"status": "disputed", "statement": "<i>Wasp"})
    archive = zipfile.ZipFile(io.BytesIO(api.get("/drivers/d1/export").content))
    page = archive.read(archive.namelist()[0]).decode()
    for text in (
        "&lt;b&gt;Night",
        "&lt;i&gt;Wasp",
        "2026-05-04 10:00:08",
        "<td>42 (the car may have stood)</td>",
        "B7",
    ):
        assert text in page
    assert not re.search("<[bi]>|://", page)
    [still] = re.findall('<img src="(.*?)"', page)
    assert archive.read(still) == api.get(event["evidence"]["still"]).content


def test_the_audit_log_holds_each_change_and_is_filtered(api):
    recording = f"/recordings/{api.upload(GLANCE, None, 0)['id']}"
    rental = api.assign("a", 0, 20, reference="B7")
    hook = api.post("/webhooks", json={"url": "http://u:hush@127.0.0.1:1/hush?hush"}).json()
    hook, key = f"/webhooks/{hook['id']}", api.post("/keys", json={"name": "report"}).json()
    export = f"booking,driver,car,from,to\nB7,c,car,{at(0)},{at(20)}"
    for request, action, body in (
        (f"PATCH {hook}", "changed_webhook", {"paused": True}),
        (f"POST {hook}/rotate", "rotated_webhook_secret", None),
        (f"PATCH {rental}", "corrected_assignment", {"driver_id": "b"}),
        ("POST /assignments/import", "corrected_assignment", export),
        (f"DELETE {rental}", "deleted_assignment", None),
        (f"PATCH {recording}", "corrected_recording", {"driver_id": "d"}),
        (f"PUT {recording}/speed", "uploaded_speed", "t,speed_kmh\n0,50\n10,50"),
        ("PUT /policy", "changed_policy", {"long_glance_seconds": 2.5}),
        ("PUT /zones", "changed_zones", {"name": "six"}),
        ("PATCH /options", "changed_options", {"evidence_days": 7}),
        ("PUT /vehicles/car", "changed_vehicle", {"camera": "rear_mirror"}),
        ("PUT /drivers/b", "changed_driver", {"name": "hush", "groups": ["north"]}),
        ("DELETE /groups/north", "deleted_group", None),
        ("POST /drivers/b/links", "created_link", None),
        ("GET /drivers.csv", "exported_ranking", None),
        (f"DELETE /keys/{key['id']}", "revoked_key", None),
        (f"DELETE {hook}", "deleted_webhook", None),
    ):
        sent = {"content" if isinstance(body, str) else "json": body}
        api.request(*request.split(), **sent).raise_for_status()
        assert api.fetch("/audit", limit=1)["items"][0]["action"] == action
    made = api.items("/audit", action=["created_key", "created_webhook", "created_assignment"])
    assert [entry["subject"] for entry in made] == [key["id"], hook[10:], rental[13:]]
    [retention] = api.items("/audit", action="changed_options", key_name="night shift")
    assert retention["details"] == {"before": {"evidence_days": 30}, "after": {"evidence_days": 7}}
    assert api.items("/audit", to="2026-01-01") == api.items("/audit", key_id=key["id"]) == []
    assert not re.search("hush|gw_|whsec", api.get("/audit").text)

    def drivers():
        log = api.items("/audit", subject=rental[13:], action="corrected_assignment")
        return [entry["details"] and entry["details"]["before"]["driver_id"] for entry in log]

    assert drivers() == ["b", "a"]
    api.delete("/drivers/a")
    assert drivers() == ["b", None]
