import csv
import io
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from gazeway_service.api.app import create_app
from gazeway_service.fleet import retention
from gazeway_service.store import keys
from gazeway_service.store.tables import Base
from tests.support.service import KEYLESS, at
from tests.support.timelines import ordinary

GLANCE = [(8, "road"), (4, "lap"), (8, "road")]


def test_the_ranking_is_worst_first_and_hiding_never_helps(service):
    service.patch("/options", json={"min_ranked_seconds": 60})
    service.upload(ordinary(75), "calm", 0)
    service.upload([(5, "road"), (4, "lap")], "calm", 3600, triggered=True)
    service.upload(ordinary(75) + GLANCE, "busy", 0)
    service.upload(ordinary(75), "hides", 0)
    service.upload([(55, "camera_blocked")], "hides", 3600)
    service.upload(GLANCE, "new", 0)
    drivers = service.items("/drivers", limit=1)
    assert [(d["id"], d["rank"], d["flags"]) for d in drivers] == [
        ("busy", 1, []),
        ("calm", 2, []),
        ("new", None, ["little_observed"]),
        ("hides", None, ["low_coverage"]),
    ]
    assert [d["ranked_score"] for d in drivers] == [33, 18, None, None]
    for driver in drivers:
        own = service.distraction(driver["id"])
        assert (own["score"], own["score_interval"]) == (driver["score"], driver["score_interval"])
    assert [e["basis"] for e in service.items("/events", driver_id="calm")] == ["triggered"]


def test_the_ranking_goes_by_what_the_evidence_supports(service):
    service.patch("/options", json={"min_ranked_seconds": 60})
    service.upload(ordinary(50) + GLANCE, "once", 0)
    service.upload((ordinary(200) + GLANCE) * 3, "often", 0, how={"fps": 2})
    often, once = service.items("/drivers")
    assert (often["id"], often["rank"], once["rank"]) == ("often", 1, 2)
    assert once["score_interval"][0] < often["score_interval"][0] < often["score"] < once["score"]


def test_triggered_clips_share_the_driving_that_they_stand_for(service):
    for driver, starts in (("rare", (0, 1200, 2400)), ("dense", (0, 25, 50))):
        own = {service.upload(GLANCE, driver, t, triggered=True)["score"] for t in starts}
    rare, dense = map(service.distraction, ("rare", "dense"))
    assert (own, rare["score"], dense["score"]) == ({42}, 22, 38)
    assert rare["events"] == {"long_glance": 3}
    [hour] = service.items("/drivers/dense/series", by="hour", **{"from": at(0)})
    assert (hour["score"], hour["score_interval"]) == (38, dense["score_interval"])


def test_drivers_are_searched_as_text(service):
    for driver, name in (("a", "Éclair 100%"), ("b", "<b>night</b>"), ("c_1", None)):
        service.put(f"/drivers/{driver}", json={"name": name})
    found = {text: [d["id"] for d in service.items("/drivers", search=text)] for text in "é%_<'"}
    assert found == {"é": ["a"], "%": ["a"], "_": ["c_1"], "<": ["b"], "'": []}


def test_events_are_filtered_and_paged(service):
    service.upload([*GLANCE, (2, "shut"), (3, "road")], "d1", 0, vehicle_id="van")
    service.upload(GLANCE, "d2", 100)

    def found(**params):
        return [(e["driver_id"], e["type"]) for e in service.items("/events", limit=1, **params)]

    assert found() == [("d2", "long_glance"), ("d1", "eyes_closed"), ("d1", "long_glance")]
    assert (
        found(type="long_glance", vehicle_id="van") == found(to=at(10)) == [("d1", "long_glance")]
    )
    assert found(**{"from": at(50)}) == found(driver_id="d2") == [("d2", "long_glance")]
    assert found(review="dismissed") == []
    assert service.get("/events?cursor=nonsense").status_code == 422


def test_a_dismissed_event_leaves_the_score_and_the_etag_changes(service):
    recording = service.upload(GLANCE)
    [event] = service.items("/events", review="pending")
    tag = {"If-None-Match": service.get("/drivers/d1/distraction").headers["etag"]}
    assert service.get("/drivers/d1/distraction", headers=tag).status_code == 304
    path, verdict = f"/events/{event['id']}/review", {"status": "dismissed", "note": "A sneeze"}
    review = service.put(path, json=verdict, headers=service.key_of("default", "review")).json()[
        "review"
    ]
    assert (review["by"], review["note"]) == ("night shift", "A sneeze")
    after = service.get("/drivers/d1/distraction", headers=tag).json()
    assert (after["score"], after["events"]) == (0, {})
    assert (
        service.fetch("/drivers/d1")["score"]
        == service.fetch(f"/recordings/{recording['id']}")["score"]
        == 0
    )
    service.delete(path)
    assert service.distraction()["score"] == recording["score"]


def test_a_new_policy_rescores_history_and_the_feed_tells(service):
    service.upload([*GLANCE, (2.5, "lap"), (5, "road"), (6, "center_stack"), (3, "road")])
    feed = service.fetch("/events/feed")
    short, long = feed["items"]
    service.put(f"/events/{long['id']}/review", json={"status": "coached"})
    service.put("/policy", json={"long_glance_seconds": 5})
    assert len(service.items("/events")) == 2
    service.put("/policy?rescore=true", json={"long_glance_seconds": 5})
    feed = service.fetch("/events/feed", cursor=feed["next"])
    assert {e["id"]: e["withdrawn"] for e in feed["items"]} == {
        short["id"]: True,
        long["id"]: False,
    }
    assert service.fetch("/events/feed", cursor=feed["next"]) == feed | {"items": []}
    service.put("/policy?rescore=true", json={"preset": "attend"})
    events = service.items("/events")
    assert [events[0]["id"], events[2]["id"]] == [long["id"], short["id"]]
    assert events[0]["review"]["status"] == "coached"
    assert service.fetch("/policy")["buffer_seconds"] == 2
    assert service.put("/policy", json={"long_glance": 5}).status_code == 422


def test_the_feed_misses_nothing_while_many_write(service):
    service.upload([(5, "road"), (4, "lap")] * 8 + [(5, "road")])
    ids = [event["id"] for event in service.items("/events")]

    def review(event_id):
        for status in ("confirmed", "dismissed", "coached"):
            service.put(f"/events/{event_id}/review", json={"status": status}).raise_for_status()

    seen, feed, busy = {}, {"next": ""}, True
    with ThreadPoolExecutor(4) as pool:
        work = [pool.submit(review, event_id) for event_id in ids]
        while busy or feed["more"]:
            busy = not all(item.done() for item in work)
            feed = service.fetch("/events/feed", cursor=feed["next"], limit=3)
            seen |= {e["id"]: e["review"] and e["review"]["status"] for e in feed["items"]}
    assert seen == dict.fromkeys(ids, "coached")


def test_a_new_zone_set_changes_history_without_the_video(service):
    path = f"/recordings/{service.upload([(8, 'road'), (4, 'phone'), (8, 'road')])['id']}"
    own = {
        "name": "taxi",
        "zones": ["road", {"name": "Dispatch", "kind": "driving", "yaw": 23, "pitch": -13}],
    }
    assert service.put("/zones?rescore=true", json=own).status_code == 200
    assert service.fetch(path)["zone_seconds"] == {"road": 16, "dispatch": 4}
    assert [(e["zone"], e["severity"]) for e in service.items("/events")] == [("dispatch", "low")]
    assert len(service.put("/zones", json={"name": "six"}).json()["zones"]) == 6


def test_the_export_is_safe_in_a_spreadsheet(service):
    service.upload(GLANCE, "=1+1")
    [event] = service.items("/events")
    service.put(f"/events/{event['id']}/review", json={"status": "coached", "note": '@a,"é";-b'})
    [row] = csv.DictReader(io.StringIO(service.get("/events.csv").content.decode("utf-8-sig")))
    assert (row["driver_id"], row["review_note"], row["start"]) == ("'=1+1", "'@a,\"é\";'-b", "8.0")


def test_figures_and_series(service):
    script = [
        (6, "road"),
        (1, "left_mirror"),
        (5, "road"),
        (3, "left_mirror"),
        (4.7, "road"),
        (0.3, "shut"),
    ]
    recording = service.upload(script, start=3590)
    figures = service.fetch("/drivers/d1/figures")
    assert figures == service.fetch(f"/recordings/{recording['id']}/figures")
    mirror = {"count": 2, "mean_seconds": 2, "total_seconds": 4, "share_over_2s": 0.5}
    assert figures["zones"]["left_mirror"] == mirror
    assert (figures["percent_road_center"], figures["mirror_checks_per_minute"]) == (80, 6)
    assert figures["perclos"] == 0.015
    hours = service.items("/drivers/d1/series", by="hour", **{"from": at(0)})
    assert [(hour["observed_seconds"], hour["events"]) for hour in hours] == [
        (10, {}),
        (10, {"long_glance": 1}),
    ]
    spring = {"from": "2026-03-28T23:00:00Z", "to": "2026-03-30T12:00:00Z", "tz": "Europe/Berlin"}
    assert service.items("/drivers/d1/series", **spring)[0]["to"] == "2026-03-29T22:00:00Z"


def test_evidence_is_kept_for_30_days_and_can_be_turned_off_or_up(service):
    for driver, evidence in (("a", "off"), ("b", "still"), ("c", "clip")):
        service.patch("/options", json={"evidence": evidence})
        service.upload([(3, "road"), *[(2, "center_stack"), (1.5, "road")] * 6], driver)
    clip, still, _ = service.items("/events")
    assert service.get(clip["evidence"]["clip"]).headers["content-type"] == "video/mp4"
    assert service.get(still["evidence"]["still"]).content == b"[33.0, -20.0]"  # not a look back
    for days, kept in ((29, [["still", "clip"], ["still"], []]), (31, [[], [], []])):
        retention.expire(service.gateway.database, time.time() + days * 86400)
        assert [list(event["evidence"]) for event in service.items("/events")] == kept
    assert service.get(still["evidence"]["still"]).status_code == 404


def test_every_route_needs_a_key_and_shows_no_other_fleets_data(service):
    recording = service.upload(ordinary(75) + GLANCE, "secret", vehicle_id="secret")
    ids = {
        "driver_id": "secret",
        "vehicle_id": "secret",
        "recording_id": recording["id"],
        "calibration_id": recording["id"],
        "sha256": recording["sha256"],
        "event_id": service.items("/events")[0]["id"],
        "profile_id": service.items("/drivers/secret/profiles")[0]["id"],
        "key_id": service.items("/keys")[0]["id"],
        "webhook_id": service.post("/webhooks", json={"url": "http://127.0.0.1:1/"}).json()["id"],
        **dict.fromkeys(("delivery_id", "review_id", "check_id", "name"), "secret"),
        "t": "987654.321",
        "link_id": service.post("/drivers/secret/links").json()["id"],
        "assignment_id": service.assign("secret", 0, 9, "secret").rpartition("/")[2],
        "group_id": service.put("/groups/secret", json={}).json()["id"],
    }
    talk = {"event_ids": [ids["event_id"]], "note": "A talk"}
    ids["coaching_id"] = service.post("/drivers/secret/coachings", json=talk).json()["id"]
    rival, before = service.key_of("rival", "admin"), service.distraction("secret")
    bodies = {"review": {"json": {"status": "dismissed"}}, "speed": {"content": "t,kmh\n0,0"}}
    file = {"file_name": recording["file_name"], "size": 1, "vehicle_id": "theirs"}
    bodies["{sha256}"] = {"json": file}
    bodies["{check_id}"] = {"json": {"outcome": "nothing"}}
    for template, methods in service.fetch("/openapi.json")["paths"].items():
        for method in methods if template not in KEYLESS else ():
            path, body = template.format(**ids), bodies.get(template.split("/")[-1], {"json": {}})
            assert (
                service.request(method, path, headers={"Authorization": ""}, **body).status_code
                == 401
            )
            if template.endswith("/watch") or template.startswith("/own"):
                continue  # test_live.py and test_disputes.py cover these
            own = "^put .*((driver|vehicle|group)_id}|agent)$|^patch /imports|^post |setup$"
            if re.search(own, f"{method} {template}"):
                continue  # these make or read the rival's own
            answer = service.request(method, path, headers=rival, **body)
            if template.startswith("/imports/"):
                assert answer.json()["state"] == "wanted"
            elif "{" in template:
                assert answer.status_code == 404, (method, template)
            else:
                assert not any(secret in answer.text for secret in ids.values()), (method, template)
    assert service.distraction("secret") == before


def test_keys_are_scoped_and_revocable(service):
    made = service.post("/keys", json={"name": "van 7", "scopes": ["publish"]}).json()
    van = {"Authorization": f"Bearer {made['key']}"}
    assert service.get("/drivers", headers=van).status_code == 403
    assert (
        service.post("/drivers/d1/recordings", files={"video": b""}, headers=van).status_code == 422
    )
    assert (
        service.put("/policy", json={}, headers=service.key_of("default", "read")).status_code
        == 403
    )
    assert made["key"] not in service.get("/keys").text
    service.delete(f"/keys/{made['id']}")
    assert service.get("/drivers", headers=van).status_code == 401
    keys.ensure_first(service.gateway.database, "a new value of the variable")
    assert service.get("/drivers").status_code == 401


def test_health_metrics_and_docs_need_no_key_and_no_other_host(service):
    pages = [
        service.get(p, headers={"Authorization": ""})
        for p in ("/healthz", "/readyz", "/metrics", "/docs")
    ]
    assert [page.status_code for page in pages] == [200] * 4
    assert "gazeway_recordings_unfinished 0" in pages[2].text
    assert "swagger" in pages[3].text
    assert "://" not in pages[3].text


def test_the_migrations_make_the_tables_of_the_code(service):
    with service.gateway.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_openapi_yaml_is_current():
    stored = (Path(__file__).parents[2] / "openapi.yaml").read_text("utf-8")
    assert yaml.load(stored, yaml.CSafeLoader) == create_app(None).openapi(), "run `make openapi`"
