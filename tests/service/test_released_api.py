"""Whatever was written against the schema or the manual of 0.1.0 still works."""

import csv
import io
import json
import queue
import socket
import zipfile
from contextlib import contextmanager

import anyio
import pytest
from standardwebhooks import Webhook

from tests.support.receivers import receiving
from tests.support.released import RELEASE, bearer, outline
from tests.support.servers import eventually
from tests.support.service import at, film, scripted_service
from tests.support.timelines import ordinary

GLANCE = [(8, "road"), (4, "lap"), (8, "road")]
TOUR = ["road", "center_stack", "instrument_cluster", "rear_mirror", "left_mirror", "right_mirror"]
# It lists no candidate, so the gateway sends nothing anywhere.
OFFER = f"""v=0
o=- 1 1 IN IP4 127.0.0.1
s=-
t=0 0
a=group:BUNDLE 0
m=video 9 UDP/TLS/RTP/SAVPF 96
c=IN IP4 127.0.0.1
a=sendonly
a=mid:0
a=rtcp-mux
a=rtpmap:96 VP8/90000
a=ice-ufrag:test
a=ice-pwd:{"p" * 22}
a=fingerprint:sha-256 {":".join(["AB"] * 32)}
a=setup:actpass
""".replace("\n", "\r\n")


def call(api, request, status=200, **options):
    """`request` is written as the manual writes it."""
    answer = api.request(*request.split(), **options)
    assert answer.status_code == status, f"{request}: {answer.text}"
    is_json = answer.content and "json" in answer.headers["content-type"]
    return answer.json() if is_json else answer


def pick(item, *names):
    return tuple(item[name] for name in names)


def ids(page):
    return [item["id"] for item in page["items"]]


def test_the_schema_keeps_every_operation_and_field_and_requires_nothing_new(api):
    today, broken = outline(api.fetch("/openapi.json")), []
    for name, old in json.loads((RELEASE / "operations.json").read_text()).items():
        if not (new := today.get(name)):
            broken.append(f"{name} is gone")
            continue
        for part in ("takes", "gives"):
            broken += [f"{name} no longer {part} {x}" for x in old[part] if x not in new[part]]
        for field in set(new["requires"]) - set(old["requires"]):
            # RFC 9725 asks for it, and a new optional object may require what it likes.
            whip = name.startswith("PATCH /drivers/") and field.lower() == "header.if-match"
            parent = field.rpartition(".")[0]
            if not whip and parent in ("", "query", "header", "cookie", *old["takes"]):
                broken.append(f"{name} now requires {field}")
    assert broken == []


def test_the_readme_and_the_conventions(api):
    clip = {"video": ("clip.mp4", film(GLANCE))}
    recording = call(api, "POST /drivers/d17/recordings?wait=60", files=clip)
    assert pick(recording, "status", "driver_id", "vehicle_id") == ("done", "d17", None)
    assert pick(recording, "seat", "mirrored", "backend") == ("left", False, "onnx")
    assert pick(recording, "dated", "calibration", "rescoring") == (False, "provisional", False)
    scored = call(api, "GET /drivers/d17/distraction")
    assert pick(scored, "score", "events", "now") == (42, {"long_glance": 1}, None)
    assert sum(factor["points"] for factor in scored["factors"]) == 42
    form = {"seat": "right", "mirrored": "true"}
    other = call(api, "POST /drivers/d18/recordings?wait=60", files=clip, data=form)
    assert pick(other, "seat", "mirrored") == ("right", True)
    assert "<html" in call(api, "GET /docs").text

    first = call(api, "GET /drivers?limit=1")
    second = call(api, f"GET /drivers?limit=1&cursor={first['next']}")
    assert (ids(first) + ids(second), second["next"]) == (["d17", "d18"], None)
    tag = api.get("/drivers/d17/distraction").headers["etag"]
    call(api, "GET /drivers/d17/distraction", 304, headers={"If-None-Match": tag})
    refusal = api.get("/drivers", headers=bearer("wrong") | {"X-Request-ID": "my-request-1"})
    assert refusal.headers["content-type"] == "application/problem+json"
    assert refusal.headers["x-request-id"] == "my-request-1"
    assert refusal.status_code == refusal.json()["status"] == 401


def test_clips_and_vehicles(api):
    form = {"started_at": at(0), "vehicle_id": "van7", "seat": "right", "speed_kmh": 48}
    sent = call(api, "POST /drivers/d17/recordings", 202, files={"video": film(GLANCE)}, data=form)
    path = f"/recordings/{sent['id']}"
    assert pick(call(api, f"GET {path}?wait=60"), "status", "duration") == ("done", 20)
    frames = call(api, f"GET {path}/frames")["items"]
    assert (len(frames), *pick(frames[100], "t", "zone")) == (200, 10, "lap")
    assert [g["zone"] for g in call(api, f"GET {path}/glances")["items"]] == ["road", "lap", "road"]
    [event] = call(api, f"GET {path}/events")["items"]
    assert pick(event, "type", "start", "end", "speed_kmh") == ("long_glance", 8, 12, 48)
    assert call(api, f"GET {path}/figures")["zones"]["lap"]["count"] == 1
    assert sum(cell[2] for cell in call(api, f"GET {path}/gaze-map")["cells"]) > 19

    assert api.upload(GLANCE, "d18", start=600, vehicle_id="van7")["seat"] == "right"
    camera = {"yaw": 30, "pitch": -10}
    call(api, "PUT /vehicles/van8", json={"mirrored": True, "backend": "forest", "camera": camera})
    vehicles = call(api, "GET /vehicles")["items"]
    assert [pick(v, "id", "seat", "mirrored", "backend", "camera") for v in vehicles] == [
        ("van7", "right", False, "onnx", None),
        ("van8", "left", True, "forest", camera),
    ]
    later = api.upload(GLANCE, "d19", vehicle_id="van8")
    assert pick(later, "mirrored", "backend") == (True, "forest")
    for mount in ("ahead", "steering_column", "rear_mirror", "dash_center", "a_pillar"):
        placed = call(api, "PUT /vehicles/van9", json={"camera": mount})["camera"]
        assert (pick(placed, "yaw", "pitch") == (0, 0)) == (mount == "ahead")
    gpx = "".join(
        f'<trkpt lat="0" lon="0"><time>{at(t)}</time><speed>10</speed></trkpt>' for t in (0, 10, 20)
    )
    files = {"speed": f"<gpx><trk><trkseg>{gpx}</trkseg></trk></gpx>"}
    api.upload(GLANCE, "d20", start=0, files=files, backend="forest", triggered="true")
    [tracked] = call(api, "GET /events?driver_id=d20")["items"]
    assert pick(tracked, "speed_kmh", "basis") == (36, "triggered")

    change = {"driver_id": "d21", "vehicle_id": "van10", "started_at": at(60), "triggered": True}
    moved = call(api, f"PATCH {path}", json=change | {"speed_kmh": 70})
    assert pick(moved, "driver_id", "vehicle_id", "triggered") == ("d21", "van10", True)
    [same] = call(api, "GET /events?driver_id=d21")["items"]
    assert pick(same, "id", "started_at", "speed_kmh") == (event["id"], "2026-05-04T08:01:08Z", 70)
    assert call(api, "GET /drivers/d17/distraction")["score"] is None
    for kmh, events in ((5, []), (50, [event["id"]])):
        speeds = f"t,speed_kmh\n0,{kmh}\n10,{kmh}\n20,{kmh}\n"
        call(api, f"PUT {path}/speed", content=speeds, headers={"Content-Type": "text/csv"})
        assert ids(call(api, f"GET {path}/events")) == events
    cursor = call(api, "GET /events/feed")["next"]
    call(api, f"DELETE {path}", 204)
    call(api, f"GET {path}", 404)
    [gone] = call(api, f"GET /events/feed?cursor={cursor}")["items"]
    assert pick(gone, "id", "withdrawn") == (event["id"], True)


def test_drivers_events_evidence_and_privacy(api):
    options = {"evidence": "clip", "video_days": 1, "evidence_days": 5, "landmark_days": 5}
    options |= {"observation_days": 5, "min_ranked_seconds": 60, "min_ranked_coverage": 0.5}
    assert options.items() <= call(api, "PATCH /options", json=options).items()
    script = [*ordinary(75), *GLANCE]
    recording = api.upload(script, "d17", start=0, vehicle_id="van7")
    api.upload([(5, "road"), (2, "shut"), (5, "road")], "d18", start=7200)
    assert call(api, "PUT /drivers/d17", json={"name": "Night shift"})["name"] == "Night shift"
    ranking = [pick(driver, "id", "rank", "flags") for driver in call(api, "GET /drivers")["items"]]
    assert ranking == [("d17", 1, []), ("d18", None, ["little_observed"])]
    assert ids(call(api, "GET /drivers?search=night")) == ["d17"]
    minute = "from=2026-05-04T08:00:00Z&to=2026-05-04T08:01:00Z"
    during = call(api, f"GET /drivers/d17/distraction?{minute}")
    assert pick(during, "observed_seconds", "events") == (60, {})
    assert call(api, "GET /drivers/d17/figures")["observed_seconds"] == 95
    hour = call(api, "GET /drivers/d17/series?by=hour")["items"][-1]
    assert pick(hour, "from", "observed_seconds") == ("2026-05-04T08:00:00Z", 95)
    day = call(api, "GET /drivers/d17/series?by=day&tz=Europe/Berlin")["items"][-1]
    assert pick(day, "from", "observed_seconds") == ("2026-05-03T22:00:00Z", 95)

    doze, glance = call(api, "GET /events")["items"]
    path, before = f"/events/{glance['id']}", call(api, "GET /drivers/d17/distraction")["score"]
    feed = call(api, "GET /events/feed")
    assert (ids(feed), feed["more"]) == ([glance["id"], doze["id"]], False)
    for status in ("confirmed", "coached", "dismissed"):
        review = call(api, f"PUT {path}/review", json={"status": status, "note": "=1"})["review"]
        assert pick(review, "status", "note", "by") == (status, "=1", api.fetch("/me")["name"])
    assert call(api, "GET /drivers/d17/distraction")["score"] < before
    assert ids(call(api, f"GET /events/feed?cursor={feed['next']}")) == [glance["id"]]
    for query in (
        *("driver_id=d17", "vehicle_id=van7", "type=long_glance", "severity=high"),
        *("review=dismissed", "from=2026-05-04T08:00:00Z&to=2026-05-04T09:00:00Z"),
    ):
        assert ids(call(api, f"GET /events?{query}")) == [glance["id"]]
        table = call(api, f"GET /events.csv?{query}").content.decode("utf-8-sig")
        [row] = csv.DictReader(io.StringIO(table))
        assert pick(row, "id", "review_note") == (glance["id"], "'=1")
    assert call(api, f"DELETE {path}/review")["review"] is None
    assert call(api, "GET /drivers/d17/distraction")["score"] == before

    for kind, media in (("still", "image/jpeg"), ("clip", "video/mp4")):
        assert call(api, f"GET {glance['evidence'][kind]}").headers["content-type"] == media
    assert call(api, f"GET /recordings/{recording['id']}/video").content == film(script)
    with zipfile.ZipFile(io.BytesIO(call(api, "GET /drivers/d17/export").content)) as archive:
        names = set(archive.namelist())
    parts = ("recording.json", "observations.jsonl", "video")
    assert {f"recordings/{recording['id']}/{part}" for part in parts} <= names
    assert {f"events/{glance['id']}.{suffix}" for suffix in ("json", "jpg", "mp4")} <= names
    assert any(name.startswith("profiles/") for name in names)
    call(api, "DELETE /drivers/d17", 204)
    for erased in ("/drivers/d17", path, f"/recordings/{recording['id']}"):
        call(api, f"GET {erased}", 404)
    kept, erased = call(api, "GET /events/feed")["items"]
    assert (kept["id"], *pick(erased, "id", "withdrawn")) == (doze["id"], glance["id"], True)
    assert {pick(entry, "action", "subject") for entry in call(api, "GET /audit")["items"]} >= {
        ("reviewed_dismissed", glance["id"]),
        ("viewed_evidence", glance["id"]),
        ("viewed_video", recording["id"]),
        ("exported_driver", "d17"),
        ("erased_driver", "d17"),
    }
    call(api, "PATCH /options", json={"evidence": "off"})
    api.upload(GLANCE, "d19")
    assert call(api, "GET /events?driver_id=d19")["items"][0]["evidence"] == {}


def test_webhooks(api):
    with receiving() as receiver:
        hook = call(api, "POST /webhooks", 201, json={"url": receiver.url})
        recording, log = api.upload(GLANCE), f"/webhooks/{hook['id']}/deliveries"
        eventually(lambda: [item["status"] for item in api.items(log)] == ["delivered"] * 2)
    sent = [Webhook(hook["secret"]).verify(body, headers) for headers, body in receiver.received]
    assert [(message["type"], message["data"]["id"]) for message in sent] == [
        ("event.created", api.items("/events")[0]["id"]),
        ("recording.ended", recording["id"]),
    ]
    assert all(message["timestamp"] for message in sent)


def test_policies_and_zones(api):
    path = f"/recordings/{api.upload([*GLANCE, (1, 'phone'), (3, 'road')])['id']}"
    [event] = api.items("/events")
    call(api, f"PUT /events/{event['id']}/review", json={"status": "confirmed"})
    call(api, "PUT /policy", json={"long_glance_seconds": 5})
    assert ids(call(api, "GET /events")) == [event["id"]]
    call(api, "PUT /policy?rescore=true", json={"long_glance_seconds": 5})
    assert ids(call(api, "GET /events")) == []
    for preset in ("eu_addw", "attend"):
        assert call(api, "PUT /policy", json={"preset": preset})["preset"] == preset
    policy = {"preset": "euro_ncap", "long_glance_seconds": 2.5, "min_speed_kmh": 10}
    call(api, "PUT /policy?rescore=true", json=policy)
    assert policy.items() < call(api, "GET /policy").items()
    [back] = api.items("/events")
    assert (back["id"], back["review"]["status"]) == (event["id"], "confirmed")

    call(api, "PUT /zones?rescore=true", json={"name": "six"})
    assert "lap" not in call(api, f"GET {path}")["zone_seconds"]
    assert [event["zone"] for event in api.items("/events")] == ["lap"]
    own = {"name": "dispatch_phone", "kind": "driving", "yaw": 23, "pitch": -13}
    zones = {"name": "taxi", "zones": ["road", "left_mirror", "right_mirror", "lap", own]}
    call(api, "PUT /zones?rescore=true", json=zones)
    assert call(api, f"GET {path}")["zone_seconds"] == {"road": 19, "lap": 4, "dispatch_phone": 1}


def test_calibration_and_profiles(api):
    def calibrate(script, status, **form):
        rows = "".join(f"{zone},{3 * i},{3 * i + 3}\n" for i, zone in enumerate(TOUR))
        files = {"video": ("tour.mp4", film(script, noise=1))}
        files["labels"] = "tour.csv", f"zone,start,end\n{rows}"
        form["vehicle_id"] = "van7"
        return call(api, "POST /drivers/d17/calibrations", status, files=files, data=form)

    tour = [(3, zone) for zone in TOUR]
    made = calibrate(tour, 201)
    first, second = (
        made["profile"],
        calibrate(tour, 201, classifier="knn", min_ratio=1.5)["profile"],
    )
    assert (made["quality"]["verdict"], first["calibration"]) == ("good", "guided")
    assert "told apart" in calibrate([(18, "road")], 422)["detail"]
    assert ids(call(api, "GET /drivers/d17/profiles")) == [second["id"], first["id"]]
    assert call(api, f"GET /profiles/{first['id']}") == first
    file = call(api, f"GET /profiles/{second['id']}/export")
    imported = call(api, "POST /drivers/d18/profiles?vehicle_id=van8", 201, json=file)
    assert pick(imported, "origin", "vehicle_id") == ("imported", "van8")
    assert api.upload(GLANCE, "d18", vehicle_id="van8")["classifier"] == "knn"
    call(api, f"DELETE /profiles/{second['id']}", 204)
    recording = api.upload(GLANCE, "d17", vehicle_id="van7")
    assert pick(recording, "calibration", "classifier") == ("guided", "default")


@contextmanager
def watching(api, path):
    """A queue of the answer's pieces. The test client would wait for the end of an endless one."""
    pieces, headers = queue.Queue(), [(b"authorization", api.headers["authorization"].encode())]
    scope = {"type": "http", "method": "GET", "path": path, "query_string": b"", "headers": headers}

    async def send(message):
        pieces.put(message)

    task = api.portal.start_task_soon(api.app, scope, anyio.sleep_forever, send)
    try:
        yield pieces
    finally:
        task.cancel()


def test_whip_signalling_and_watching(api, monkeypatch):
    monkeypatch.setattr("aioice.ice.get_host_addresses", lambda use_ipv4, use_ipv6: ["127.0.0.1"])
    with (
        socket.socket(type=socket.SOCK_DGRAM) as peer,
        watching(api, "/drivers/d17/watch") as pieces,
    ):
        peer.bind(("127.0.0.1", 0))
        eventually(lambda: api.fetch("/readyz")["estimators"])
        assert pieces.get(timeout=60)["status"] == 200
        pieces.get(timeout=60)  # it is listening

        query = "vehicle_id=van7&seat=right&mirrored=true&backend=onnx"
        offer = {"content": OFFER, "headers": {"Content-Type": "application/sdp"}}
        answer = call(api, f"POST /drivers/d17/live?{query}", 201, **offer)
        assert "VP8/90000" in answer.text
        location, [stream] = answer.headers["location"], call(api, "GET /live")["items"]
        assert pick(stream, "driver_id", "vehicle_id") == ("d17", "van7")
        recording = call(api, f"GET /recordings/{stream['recording_id']}")
        assert pick(recording, "status", "seat", "mirrored") == ("live", "right", True)
        candidate = f"a=candidate:1 1 udp 1 127.0.0.1 {peer.getsockname()[1]} typ host\r\n"
        for tag, status in ((answer.headers["etag"], 204), ("*", 422)):
            headers = {"Content-Type": "application/trickle-ice-sdpfrag", "If-Match": tag}
            call(api, f"PATCH {location}", status, content=candidate, headers=headers)
        call(api, f"POST {location}/calibration", 202, json={})
        call(api, f"DELETE {location}")
        assert call(api, "GET /live")["items"] == []

        bodies = (pieces.get(timeout=60)["body"] for _ in range(20))
        messages = (json.loads(body[6:]) for body in bodies if body.startswith(b"data: "))
        ended = next(message for message in messages if message["type"] == "ended")
        assert ended["recording_id"] == recording["id"]


@pytest.mark.thorough
def test_operations_and_the_demo():
    with scripted_service(ice_servers="stun:127.0.0.1:3478", max_upload_bytes=100) as api:
        # No stream starts here, so that server is named and never called.
        links = call(api, "OPTIONS /drivers/d17/live").headers["link"]
        assert links == '<stun:127.0.0.1:3478>; rel="ice-server"'
        call(api, "POST /drivers/d17/recordings", 413, files={"video": b"0" * 101})
        made = call(api, "POST /keys", 201, json={"name": "van 7", "scopes": ["publish"]})
        assert made["id"] in ids(call(api, "GET /keys"))
        call(api, "GET /drivers", 403, headers=bearer(made["key"]))
        call(api, f"DELETE /keys/{made['id']}", 204)
        call(api, "GET /drivers", 401, headers=bearer(made["key"]))

        call(api, "POST /demo", 202)
        assert [driver["synthetic"] for driver in api.items("/drivers")] == [True] * 5
        call(api, "DELETE /demo", 204)
        assert api.items("/drivers") == []

        del api.headers["Authorization"]
        assert call(api, "GET /healthz")["status"] == call(api, "GET /readyz")["status"] == "ok"
        metrics = call(api, "GET /metrics").text
        for name in (
            *("jobs", "oldest_job_seconds", "estimator_served", "recordings_unfinished"),
            *("recordings_to_score", "webhooks_pending", "recordings_failed_last_hour", "part_up"),
            *("http_answers_total", "http_seconds", "live_streams", "live_frames_total"),
            "live_seconds",
        ):
            assert f"# TYPE gazeway_{name} " in metrics
