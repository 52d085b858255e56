"""Rankings and exports for any period, filters that are never ignored, and tracing a file."""

import random
import re
import time

import pytest
from sqlalchemy import insert, select

from gazeway_models.attention.events import DEFINITIONS
from gazeway_models.dating import Claims
from gazeway_models.errors import InputError
from gazeway_service.cli import admin
from gazeway_service.fleet import ranking
from gazeway_service.ingest.arrival import Origin, add_recording
from gazeway_service.schemas import wall_time
from gazeway_service.settings import Settings
from gazeway_service.store import blocks, keys, standings
from gazeway_service.store.database import Database
from gazeway_service.store.minutes import Subject
from gazeway_service.store.tables import AuditEntry, Key, StoredEvent, StoredTally
from tests.support.released import bearer
from tests.support.service import MORNING, at, film
from tests.support.timelines import as_table, observe, ordinary

GLANCE = [(8, "road"), (4, "lap"), (8, "road")]
DAY, SPARSE = 86400, {"fps": 2}


def ids(items):
    return [item["id"] for item in items]


def test_any_period_is_summed_from_blocks_as_from_its_minutes(database_url):
    """Bursts of minutes and events of every kind over 40 days, with edges that cut through them."""
    (database := Database(database_url or Settings().database())).migrate()
    fleet, draw, edges = keys.fleet_named(database, "north").id, random.Random(1), []
    with database.write(fleet) as session:
        for driver in "abc":
            row = add_recording(
                session, fleet, Origin(driver), str, Claims(), source="upload", sha256=driver
            )
            own = {"fleet_id": fleet, "recording_id": row.id, "driver_id": driver, "vehicle_id": ""}
            minutes, events = [], []
            for day in draw.sample(range(40), 8):
                t = MORNING.timestamp() + day * DAY + draw.choice((0, 16 * 3600 - 400))
                for _ in range(12):
                    t, length = t + draw.choice((0, 0, 45.5, 700)), draw.choice((60, 17.25))
                    basis = draw.choice(("ranked", "provisional", "triggered"))
                    seen = length * draw.choice((0, 1, draw.random()))
                    sums = {"moving": length, "observed": seen, "off_road": seen / 9, "figures": {}}
                    minutes.append(own | sums | {"start": t, "end": t + length, "basis": basis})
                    events.append(own | made_up_event(draw) | {"at": t + 3, "basis": basis})
                    edges += [t, t + 3, round(t + draw.uniform(0, 90), 3)]
                    t += length
            session.execute(insert(StoredTally), minutes)
            session.execute(insert(StoredEvent), events)
        blocks.rebuild(session, fleet)
    scores = set()
    with database.read() as session:
        for _ in range(25):
            period = tuple(sorted(draw.sample(edges, 2)))
            for driver, line in ranking.lines(session, fleet, [*"abc"], period).items():
                exact = standings.total(session, Subject(fleet, driver), *period)
                assert (line.score, line.interval) == (exact.score.value, exact.score.interval)
                assert line.observed == pytest.approx(exact.tally.observed, abs=0.002)
                scores.add(line.score)
    database.engine.dispose()
    assert len(scores) > 10


def made_up_event(draw):
    return {
        "type": draw.choice([*DEFINITIONS]),
        "severity": draw.choice(("low", "medium", "high")),
        "seconds": round(draw.uniform(1, 6), 3),
        "review": draw.choice((None, "dismissed", "disputed")),
        "start": 0,
        "end": 6,
        "explanation": "",
        "counted": draw.random() > 0.1,
        **{flag: draw.random() < 0.1 for flag in ("tentative", "withdrawn")},
    }


def test_the_ranking_has_one_period_for_all_and_leaves_out_the_retired(api):
    api.patch("/options", json={"min_ranked_seconds": 30})
    api.upload(ordinary(75) + GLANCE * 2, "gone", -60 * DAY, how=SPARSE)
    api.upload(ordinary(75), "worse", -7 * DAY, how=SPARSE)
    api.upload(ordinary(75) + GLANCE, "worse", 0, how=SPARSE, vehicle_id="van")

    def ranks(**query):
        return [(d["id"], d["rank"]) for d in api.items("/drivers", limit=1, **query)]

    assert ranks() == [("worse", 1), ("gone", None)]
    assert ranks(**{"from": "2026-03-01", "to": "2026-04-01"}) == [("gone", 1), ("worse", None)]
    assert ranks(**{"from": "2026-03-01"}) == [("gone", 1), ("worse", 2)]
    assert ranks(order="worsened") == [("worse", 1)]
    page, gone = api.fetch("/drivers"), api.fetch("/drivers/gone")
    assert (page["to"], page["total"], page["items"][1]) == ("2026-05-04T08:01:35Z", 2, gone)
    assert (gone["score"], gone["last_seen"][:10]) == (None, "2026-03-05")
    assert page["items"][0]["previous_score"] < page["items"][0]["score"]

    api.put("/drivers/worse", json={"name": "Late shift"})
    assert api.put("/drivers/worse", json={"retired": True}).json()["name"] == "Late shift"
    api.put("/vehicles/van", json={"retired": True})
    api.put("/policy?rescore=true", json={})
    assert (ranks(), ranks(retired=True)) == ([("gone", None)], [("worse", 1)])
    assert (api.items("/vehicles"), ids(api.items("/vehicles", retired=True))) == ([], ["van"])
    assert api.fetch("/vehicles/van")["last_seen"] == page["to"]
    assert api.items("/driver-names", limit=1)[1:] == [{"id": "worse", "name": "Late shift"}]
    api.upload([(3, "road")], "worse", vehicle_id="van")
    assert (ranks(retired=True), ids(api.items("/vehicles"))) == ([], ["van"])

    api.put("/vehicles/vna", json={"groups": ["north"]})
    assert [api.delete(f"/vehicles/{name}").status_code for name in ("van", "vna")] == [409, 204]
    assert (ids(api.items("/vehicles")), api.items("/groups")[0]["vehicles"]) == (["van"], 0)


def test_dates_series_and_exports_go_by_the_fleets_time_zone(api):
    assert api.patch("/options", json={"time_zone": "Berlin"}).status_code == 422
    api.patch("/options", json={"time_zone": "Pacific/Honolulu"})  # where it is still Sunday
    api.put("/drivers/d1", json={"name": "=Night"})
    booking = "booking,driver,car,start,end\nB7,d1,car,2026-05-03 21:00,2026-05-03 23:00"
    assert api.post("/assignments/import?preview=true", content=booking).json()["created"] == 1
    assert api.items("/assignments") == api.items("/vehicles") == []
    api.post("/assignments/import", content=booking)
    api.upload(GLANCE, None, 0)
    sunday, monday = ({"from": f"2026-05-0{n}", "to": f"2026-05-0{n + 1}"} for n in (3, 4))
    for path in ("/events", "/recordings", "/assignments"):
        assert [len(api.items(path, **day)) for day in (sunday, monday)] == [1, 0], path
    assert api.get("/events?from=2026-05-03&to=2026-05-03").status_code == 422
    for by, start in (("week", "2026-04-27"), ("month", "2026-05-01")):
        *_, before, last = api.items("/drivers/d1/series", by=by)
        assert (before["score"], last["from"], last["score"]) == (None, f"{start}T10:00:00Z", 42)
        quick = api.items("/vehicles/car/series", by=by, figures=False, limit=9)[-1]
        assert quick == last | {"figures": None}

    [line], [rental] = api.sheet("/drivers.csv", **sunday), api.sheet("/assignments.csv")
    [event] = api.sheet(line["events_url"])
    assert api.sheet(rental["events_url"]) == [event]
    assert {row["driver_name"] for row in (line, rental, event)} == {"'=Night"}
    assert (line["score"], rental["score"], rental["reference"]) == ("42", "42", "B7")
    assert [row[column] for row, column in ((line, "from"), (event, "started_at"))] == [
        "2026-05-03T00:00:00-10:00",
        "2026-05-03T22:00:08-10:00",
    ]
    assert api.get(event["evidence_url"]).headers["content-type"] == "image/jpeg"


def test_every_route_refuses_a_parameter_that_it_would_ignore(api):
    for template, methods in api.fetch("/openapi.json")["paths"].items():
        for method, operation in methods.items():
            if "/Page_" in str(operation["responses"]):  # so one loop can page through any list
                assert {"limit", "cursor"} <= {p["name"] for p in operation["parameters"]}, template
            answer = api.request(method, re.sub("{.*?}", "x", template) + "?colour=red")
            assert (answer.status_code, "`colour`" in answer.text) == (422, True), template
    for query, advice in (
        ("/events?driver=nobody", "mean `driver_id`"),
        ("/drivers?since=2026-05-04", "mean `from`"),
        ("/events?limit=1&limit=2", "one value"),
        ("/events?from=2026-02-30", "such as 2026-05-04"),
        ("/events?from=2026-05-05&to=2026-05-04", "must not come after"),
        ("/events?driver_id=", "cannot be an id"),
    ):
        assert advice in api.get(query).json()["detail"], query


def test_a_repeated_filter_means_any_of_its_values(api):
    api.upload([*GLANCE, (4, "left_mirror"), (3, "road")], "a", 0, vehicle_id="van")
    api.upload([(5, "road"), (2, "shut"), (5, "road")], "b", 100, vehicle_id="cab")
    api.assign("a", 0, 50, "van", reference="A"), api.assign("b", 100, 150, "cab", reference="B")
    events = api.items("/events")
    api.put(f"/events/{events[0]['id']}/review", json={"status": "disputed"})
    filters = {name: {e[name] for e in events} for name in ("driver_id", "vehicle_id", "severity")}
    filters |= {"type": {"long_glance", "eyes_closed"}, "review": {"pending", "disputed"}}
    filters["assignment_id"] = ids(api.items("/assignments", reference=["A", "B"]))
    for name, values in filters.items():
        each = [api.fetch("/events/count", **{name: value})["count"] for value in values]
        assert (len(each) > 1, all(each), sum(each)) == (True, True, 3), name
        assert ids(api.items("/events", **{name: [*values]})) == ids(events), name


def test_an_id_is_trimmed_and_one_that_no_path_can_name_is_refused(api):
    api.put("/drivers/d1", json={})
    api.upload([(3, "road")], "%20d1%C2%A0", vehicle_id="van\N{ZERO WIDTH SPACE}")
    api.assign("d1 ", 0, 9, " van")
    for bad in ("..", ".", " .. ", "a/b", "\N{ZERO WIDTH SPACE}"):
        answers = [
            api.post("/assignments", json={"driver_id": bad, "vehicle_id": "v", "from": at(50)}),
            api.post("/assignments/import", content=f"driver,car,from,to\nd1,{bad},{at(50)},"),
            api.post("/drivers/d1/recordings", files={"video": b"0"}, data={"vehicle_id": bad}),
            api.post("/keys", json={"name": "k", "vehicle_id": bad}),
            api.put("/drivers/d1", json={"groups": [bad]}),
        ]
        assert [answer.status_code for answer in answers] == [422] * 5, bad
    assert {api.get(f"/drivers/{x}").status_code for x in ("d1%2Fexport", "%2E%2E")} == {422}
    assert (ids(api.items("/drivers")), ids(api.items("/vehicles"))) == (["d1"], ["van"])


def test_a_file_is_traced_and_a_key_that_only_sends_can_follow_its_own(api):
    van = api.post("/keys", json={"name": "van 7", "scopes": ["publish"], "vehicle_id": "van"})
    van, form = bearer(van.json()["key"]), {"reference": "job 12", "started_at": at(0)}
    files = {"video": ("Früh_0830.MP4", film(GLANCE))}
    clip = api.post("/drivers/d1/recordings", files=files, data=form, headers=van).json()
    query = {"file_name": "gaze.csv", "reference": "job 13", "started_at": at(600), "wait": 60}
    table = api.post("/vehicles/cab/observations", content=as_table(observe(GLANCE)), params=query)
    table, path = table.json(), f"/recordings/{clip['id']}"
    assert api.get(f"{path}?wait=60", headers=van).json()["status"] == "done"
    assert (clip["file_name"], clip["sent_by"]) == ("Früh_0830.MP4", "van 7")
    for query, found in (
        ({"status": ["done", "failed"], "search": "JOB"}, [table, clip]),
        ({"status": "queued"}, []),
        ({"driver_id": "d1"}, [clip]),
        ({"vehicle_id": "cab"}, [table]),
        ({"file_name": "gaze.csv"}, [table]),
        ({"reference": "job 12"}, [clip]),
        ({"search": "_0830"}, [clip]),
        ({"from": at(10), "to": at(600)}, [clip]),
    ):
        assert ids(api.items("/recordings", **query)) == ids(found), query
    for owner in ("/drivers/d1", "/vehicles/van", ""):
        found = api.get(f"{owner}/recordings?sha256={clip['sha256']}", headers=van)
        assert ids(found.json()["items"]) == [clip["id"]]
        assert api.get(f"{owner}/recordings", headers=van).status_code == 403
    still = api.items("/events", driver_id="d1")[0]["evidence"]["still"]
    closed = f"{path}/frames", f"{path}/events", still, f"/recordings/{table['id']}"
    assert [api.get(each, headers=van).status_code for each in closed] == [403, 403, 403, 404]


def test_a_key_expires_and_shows_its_last_use(api):
    assert api.post("/keys", json={"name": "late", "expires_at": at(0)}).status_code == 422
    wanted = {"name": "report", "expires_at": wall_time(time.time() + DAY).isoformat()}
    made = api.post("/keys", json=wanted).json()
    assert api.items("/keys")[-1]["last_used_at"] is None
    assert api.get("/drivers", headers=bearer(made["key"])).status_code == 200
    assert api.items("/keys")[-1]["last_used_at"] is not None
    with api.gateway.database.write(None) as session:
        session.get(Key, made["id"]).expires_at = time.time()
    refusal = api.get("/drivers", headers=bearer(made["key"]))
    assert (refusal.status_code, refusal.json()["detail"]) == (401, "This key has expired.")


def test_the_keys_command_makes_no_folder_or_fleet_by_mistake(data_dir, capsys):
    wanted = "k", ["read"], None, None
    for command in (admin.list_keys, lambda: admin.create_key("default", *wanted)):
        with pytest.raises(InputError, match="GAZEWAY_DATA_DIR"):
            command()
    assert not data_dir.exists()
    admin.migrate()
    admin.create_key("north", *wanted, days=2, new_fleet=True)
    with pytest.raises(InputError, match="Did you mean 'north'"):
        admin.create_key("nroth", *wanted)
    admin.list_keys()
    assert re.search(r"Expires: \d{4}.*Last used: never", capsys.readouterr().out)
    with Database(Settings().database()).read() as session:
        [key], [entry] = (session.scalars(select(table)).all() for table in (Key, AuditEntry))
    assert key.expires_at == pytest.approx(time.time() + 2 * DAY, abs=600)
    assert (entry.action, entry.subject) == ("created_key", key.id)
