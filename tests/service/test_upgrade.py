"""What each release wrote opens whole. Its tests/fixtures/*/make.py tells the history."""

import json
import lzma
import re
import shutil
import sqlite3
import time
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import psycopg
import pytest
from sqlalchemy import create_engine
from standardwebhooks import Webhook

from tests.support.receivers import receiving
from tests.support.released import RELEASE, bearer, content_of, differences
from tests.support.servers import eventually
from tests.support.service import film, scripted_service

DAY = 86400


def as_of_yesterday(text, made_at):
    """Moves the times at which things were received, so that retention never catches up.

    By whole days, to between one and two days ago. The dates that cameras stated stay.
    """
    days, month_before = (int(time.time()) - made_at) // DAY - 1, made_at - 30 * DAY

    def seconds(match):
        recent = month_before < float(match[0]) < made_at + 30 * DAY
        # In its shortest digits, so that a rounded time stays rounded.
        return str(Decimal(repr(json.loads(match[0]))) + days * DAY) if recent else match[0]

    def day(match):
        then = date.fromisoformat(match[0])
        recent = then > datetime.fromtimestamp(month_before, UTC).date()
        return str(then + timedelta(days)) if recent else match[0]

    text = re.sub(r"(?<![\w.])\d{10}(\.\d+)?\b", seconds, text)
    return re.sub(r"\d{4}-\d\d-\d\d(?=T)", day, text)


@pytest.fixture
def receiver():
    with receiving() as server:
        yield server


@pytest.fixture
def history(database_url, data_dir, receiver):
    return restored(RELEASE, database_url, data_dir, receiver)


def restored(release, database_url, data_dir, receiver):
    """Puts a release's data in place, and gives what that release said of it."""
    folder = release / ("postgresql" if database_url else "sqlite")
    texts = [
        lzma.decompress((folder / name).read_bytes()).decode()
        for name in ("history.json.xz", "database.sql.xz")
    ]
    made_at = json.loads(texts[0])["made_at"]
    recorded, sql = (
        as_of_yesterday(text, made_at).replace("http://receiver.invalid", receiver.url)
        for text in texts
    )
    shutil.copytree(folder / "blobs", data_dir / "blobs")
    if database_url:
        with psycopg.connect(database_url) as connection:
            connection.execute(sql)
    else:
        with closing(sqlite3.connect(data_dir / "gazeway.db")) as connection:
            connection.executescript(sql)
    return json.loads(recorded)


def test_what_the_first_release_wrote_opens_whole(history, database_url, receiver):
    """On one service, since starting it costs the most. What changes the history comes last."""
    with scripted_service(database_url=database_url, webhook_allow="127.0.0.1/32") as upgraded:
        pending_messages_go_out_under_their_old_ids_and_secret(upgraded, history, receiver)
        for check in (
            every_answer_is_as_it_was_with_the_same_evidence_and_video,
            scores_follow_the_present_formula_and_agree,
            unfinished_clips_end_as_they_would_have,
            rescoring_under_the_same_policy_keeps_events_reviews_and_scores,
            an_old_cursor_gives_only_later_changes_such_as_a_trip_that_goes_on,
            a_file_sent_before_the_upgrade_is_still_known_as_a_repeat,
            keys_keep_their_scopes,
        ):
            upgraded.headers.update(bearer(history["keys"]["default"]))
            check(upgraded, history)


@pytest.mark.both_databases
def test_what_the_second_release_wrote_opens_whole(database_url, data_dir, receiver):
    history = restored(RELEASE.with_name("0.2.0"), database_url, data_dir, receiver)
    ids = history["ids"]
    with scripted_service(database_url=database_url) as upgraded:
        upgraded.headers.update(bearer(history["keys"]["default"]))
        for path, old in history["answers"].items():
            new = content_of(upgraded.get(path))
            assert list(differences(in_milliseconds(old), in_milliseconds(new), path)) == []
        own = upgraded.get("/own/events", headers=bearer(history["link"]))
        assert (len(own.json()["items"]), "Watch this one" in own.text) == (5, False)

        def start(name):
            return upgraded.fetch(f"/recordings/{ids[name]}")["started_at"][11:16]

        for vehicle in ("berlin", "unzoned"):
            upgraded.put(f"/vehicles/{vehicle}", json={"time_zone": "Europe/Athens"})
        assert [*map(start, ("berlin", "unzoned", "gps"))] == ["07:30", "07:30", "12:00"]
        again = upgraded.upload([(8, "road"), (5, "lap"), (8, "road")], None, vehicle_id="gone")
        assert upgraded.items(f"/recordings/{again['id']}/frames") == []

        upgraded.headers.update(bearer(history["keys"]["backlog"]))
        for name in history["unfinished"]:
            assert upgraded.fetch(f"/recordings/{name}", wait=60)["status"] == "done"
            [event] = upgraded.items(f"/recordings/{name}/events")
            assert (event["type"], [*event["evidence"]]) == ("long_glance", ["still"])


def said(history, path, fleet="default"):
    return history["answers"][fleet][path]["body"]


def assert_contained(old, new):
    assert list(differences(unscored(old), unscored(new))) == []


def unscored(value):
    """The formula has changed, so of a score or a rank this keeps only whether there is one."""
    if isinstance(value, list):
        ranking = all(isinstance(item, dict) and "rank" in item for item in value)
        return [unscored(i) for i in (sorted(value, key=lambda i: i["id"]) if ranking else value)]
    if not isinstance(value, dict):
        return value
    figures = {"score", "ranked_score", "previous_score", "rank"} & value.keys()
    rest = {name: unscored(item) for name, item in value.items()}
    # A factor that has been added since may be listed, but must have no points.
    factors = (f for f in value.get("factors", ()) if f != {"name": "phone_in_hand", "points": 0})
    names = {"factors": sorted(f["name"] for f in factors)} if "factors" in value else {}
    return rest | names | {name: value[name] is not None for name in figures}


def in_milliseconds(value):
    """A time that is moved past 2038 loses a bit, and with it the exact microsecond."""
    return json.loads(re.sub(r"(\.\d{3})\d{3}Z", r"\1Z", json.dumps(value)))


def without(item, *names):
    return {name: value for name, value in item.items() if name not in names}


def as_then(upgraded, path, key=None):
    """The ranking had each driver over a week of their own, which now has to be asked for."""

    def own_week(driver):
        week = {"to": driver["last_seen"]} if driver["last_seen"] else {}
        return upgraded.get(f"/drivers/{driver['id']}", params=week, headers=key).json()

    answer = content_of(upgraded.get(path, headers=key))
    if path.partition("?")[0] == "/drivers":
        answer["body"]["items"] = [own_week(driver) for driver in answer["body"]["items"]]
    elif re.fullmatch("/drivers/[^/]+", path) and "body" in answer:
        answer["body"] = own_week(answer["body"])
    return answer


def every_answer_is_as_it_was_with_the_same_evidence_and_video(upgraded, history):
    for path, answer in history["answers"]["default"].items():
        if path.startswith("/drivers/") and path.endswith("/export"):
            for file in answer["body"].values():  # a driver no longer reads the managers' notes
                if isinstance(file, dict) and file.get("review"):
                    file["review"]["note"] = None
    found = [
        difference
        for fleet, answers in history["answers"].items()
        for path, old in answers.items()
        for new in [as_then(upgraded, path, bearer(history["keys"][fleet]))]
        for difference in differences(unscored(old), unscored(new), f"{fleet} {path} ")
    ]
    assert not found, f"{len(found)} differences:\n" + "\n".join(found[:40])


def scores_follow_the_present_formula_and_agree(upgraded, _):
    may = {"from": "2026-05-01", "to": "2026-06-01"}
    drivers = upgraded.items("/drivers", **may)
    assert [(d["id"], d["rank"]) for d in drivers if d["rank"]] == [("d1", 1), ("d2", 2)]
    for driver in drivers:
        own = upgraded.distraction(driver["id"], **may)
        assert (own["score"], own["score_interval"]) == (driver["score"], driver["score_interval"])
        assert driver["ranked_score"] == (None if driver["flags"] else own["score"])
    for event in upgraded.items("/events", review=["confirmed", "dismissed", "coached"]):
        [verdict] = upgraded.items(f"/events/{event['id']}/reviews")
        assert event["review"].items() < verdict.items()
    # It can never be rescored: 4 s at the lap in 20 s.
    [expired] = upgraded.items("/drivers/expired/recordings")
    assert (expired["score"], expired["score_interval"]) == (42, [6, 75])


def keys_keep_their_scopes(upgraded, history):
    event = said(history, "/events")["items"][0]["id"]
    # Each is refused for its input once the key has passed, or else changes nothing.
    probes = {
        "read": ("GET", "/events", {}, 200),
        "review": ("PUT", f"/events/{event}/review", {"json": {"status": "?"}}, 422),
        "publish": ("POST", "/drivers/d1/recordings", {"files": {"seat": (None, "left")}}, 422),
        "calibrate": ("POST", "/drivers/d1/calibrations", {"files": {"seat": (None, "left")}}, 422),
        "admin": ("GET", "/keys", {}, 200),
    }
    for name, allowed in {
        "read": {"read"},
        "review": {"read", "review"},
        "publish": {"publish"},
        "calibrate": {"calibrate"},
        "publish read": {"publish", "read"},
        "admin": set(probes),
    }.items():
        for scope, (method, path, body, status) in probes.items():
            answer = upgraded.request(method, path, headers=bearer(history["keys"][name]), **body)
            assert answer.status_code == (status if scope in allowed else 403), (name, scope)
    assert upgraded.get("/events", headers=bearer(history["keys"]["revoked"])).status_code == 401
    # A vehicle's key could send for any vehicle, and cameras in the field still do.
    upgraded.headers.update(bearer(history["keys"]["publish"]))
    for vehicle in ("cab1", "new"):
        assert upgraded.upload([(3, "road")], vehicle, vehicle_id=vehicle)["status"] == "done"


def an_old_cursor_gives_only_later_changes_such_as_a_trip_that_goes_on(upgraded, history):
    cursor, trip = said(history, "/events/feed")["next"], history["trip"]
    page = upgraded.fetch("/events/feed", cursor=cursor)
    assert [(e["driver_id"], e["withdrawn"]) for e in page["items"]] == [("twice", False)]
    cursor = page["next"]
    reviewed = said(history, "/events?review=pending")["items"][0]["id"]
    upgraded.put(f"/events/{reviewed}/review", json={"status": "coached"}).raise_for_status()
    page = upgraded.fetch("/events/feed", cursor=cursor)
    assert [(e["id"], e["review"]["status"]) for e in page["items"]] == [(reviewed, "coached")]

    # Two seconds at the lap end the old clip and two begin the new: an event only when joined.
    first, second = (f"/recordings/{name}/events" for name in trip["recordings"])
    assert said(history, second)["items"] == []
    camera = {"how": trip["how"], "vehicle_id": "cab1", "speed_kmh": 50}
    clip = upgraded.upload(trip["script"], "d1", start=100, part=(100, 110), **camera)
    assert (clip["calibration"], clip["counted_seconds"]) == ("learned", 10)
    [joined] = upgraded.items(second)
    assert (joined["type"], joined["start"], joined["end"]) == ("long_glance", 18, 22)
    assert_contained(said(history, first), upgraded.fetch(first))
    changes = upgraded.fetch("/events/feed", cursor=page["next"])["items"]
    assert [event["id"] for event in changes] == [joined["id"]]


def unfinished_clips_end_as_they_would_have(upgraded, history):
    upgraded.headers.update(bearer(history["keys"]["backlog"]))
    for name, old in history["unfinished"].items():
        path = f"/recordings/{name}"
        assert old["recording"]["status"] == "done"
        assert_contained(old["recording"], upgraded.fetch(path, wait=60))
        assert_contained(old["glances"], upgraded.items(f"{path}/glances"))
        events = upgraded.items(f"{path}/events")
        assert_contained(
            [without(e, "id", "updated_at", "evidence") for e in old["events"]], events
        )
        assert {upgraded.get(event["evidence"]["still"]).status_code for event in events} == {200}


def pending_messages_go_out_under_their_old_ids_and_secret(upgraded, history, receiver):
    up, down = (history["webhooks"][name] for name in ("up", "down"))
    pending, path = history["deliveries"]["down"], f"/webhooks/{down['id']}/deliveries"
    assert {message["status"] for message in pending} == {"pending"}
    eventually(lambda: all(message["status"] == "delivered" for message in upgraded.items(path)))
    tried_again = [
        old | {"status": "delivered", "attempts": [*old["attempts"], {"status": 204}]}
        for old in pending
    ]
    logs = [upgraded.items(f"/webhooks/{hook['id']}/deliveries") for hook in (up, down)]
    assert_contained(*in_milliseconds([[history["deliveries"]["up"], tried_again], logs]))
    assert [
        (target, headers["webhook-id"], Webhook(down["secret"]).verify(body, headers)["type"])
        for target, (headers, body) in zip(receiver.paths, receiver.received, strict=True)
    ] == [("/hook/down", message["id"], message["type"]) for message in reversed(pending)]


def a_file_sent_before_the_upgrade_is_still_known_as_a_repeat(upgraded, history):
    [old] = said(history, "/drivers/kept/recordings")["items"]
    video = upgraded.get(f"/recordings/{old['id']}/video").content
    assert video == film([(8, "road"), (4, "lap"), (8, "road")])
    again = upgraded.post("/drivers/kept/recordings?wait=60", files={"video": video}).json()
    assert (again["sha256"], again["counted_seconds"]) == (old["sha256"], 0)


def rescoring_under_the_same_policy_keeps_events_reviews_and_scores(upgraded, history):
    scores = r"/events|/drivers(/[^/]+/(recordings|distraction))?|/recordings/\w+/events"
    for fleet, answers in history["answers"].items():
        upgraded.headers.update(bearer(history["keys"][fleet]))
        policy = said(history, "/policy", fleet)
        old = {path: answer for path, answer in answers.items() if re.fullmatch(scores, path)}
        recounted = {path: as_then(upgraded, path) for path in old}
        upgraded.put("/policy?rescore=true&wait=60", json=policy).raise_for_status()
        rescored = {path: as_then(upgraded, path) for path in old}
        assert_contained(but_twice(old), but_twice(rescored))
        assert list(differences(but_twice(recounted), but_twice(rescored))) == []
    upgraded.headers.update(bearer(history["keys"]["default"]))
    both = upgraded.items("/drivers/twice/recordings")
    assert [(r["counted_seconds"], r["clash_seconds"]) for r in both] == [(20, 10)] * 2


def but_twice(value):
    """Without the driver who was in two cars at once, and now counts in both."""
    if isinstance(value, list):
        return [but_twice(item) for item in value if "'twice'" not in repr(item)]
    if isinstance(value, dict):
        return {name: but_twice(item) for name, item in value.items() if "/twice" not in name}
    return value


def test_a_stored_policy_or_id_that_is_now_refused_opens(history, database_url, data_dir):
    url = database_url.replace("://", "+psycopg://") if database_url else None
    engine = create_engine(url or f"sqlite:///{data_dir}/gazeway.db")
    with engine.begin() as connection:
        connection.exec_driver_sql("""UPDATE fleets SET policy = '{"closure_seconds": 6.0}'""")
        for table, column in (("drivers", "id"), ("recordings", "driver_id")):
            connection.exec_driver_sql(f"UPDATE {table} SET {column} = 'd1 ' WHERE {column} = 'd2'")
    engine.dispose()
    with scripted_service(database_url=database_url) as upgraded:
        policy = upgraded.get("/policy", headers=bearer(history["keys"]["default"])).json()
        renamed = upgraded.get(
            "/drivers/d1 (2)/recordings", headers=bearer(history["keys"]["default"])
        )
    old = said(history, "/drivers/d2/recordings")["items"]
    assert [r["id"] for r in renamed.json()["items"]] == [r["id"] for r in old]
    assert (policy["closure_seconds"], policy["sleep_seconds"]) == (6, 6)
