import io
import json
import time
import zipfile

import redis
from sqlalchemy import select

from gazeway_models import chunks
from gazeway_service.fleet import retention
from gazeway_service.store.tables import Chunk
from gazeway_workers.clips.strips import strip_times
from tests.support.servers import eventually
from tests.support.service import film, scripted_service

GLANCE = [(3, "road"), (3, "center_stack"), (3, "road")]


def days_pass(service, days):
    while retention.expire(service.gateway.database, time.time() + days * retention.DAY):
        pass


def test_video_is_kept_only_as_long_as_the_fleet_chose(service, data_dir):
    assert service.get(f"/recordings/{service.upload(GLANCE, 'a')['id']}/video").status_code == 404
    service.patch("/options", json={"video_days": 2})
    path = f"/recordings/{service.upload(GLANCE)['id']}/video"
    days_pass(service, 1)
    assert service.get(path).content == film(GLANCE)
    assert service.get(path, headers=service.key_of("default", "read")).status_code == 403
    days_pass(service, 3)
    assert service.get(path).status_code == 404
    eventually(lambda: not any(p.is_file() for p in data_dir.glob("**/videos/*")))


def test_landmarks_and_then_observations_expire_and_results_stay(service):
    def stored():
        with service.gateway.database.read() as session:
            rows = session.scalars(select(Chunk.observations))
            return {o.landmarks is not None for row in rows for o in chunks.decode(row)}

    recording = service.upload(GLANCE, backend="forest")
    before = service.distraction()
    for days, kept in ((29, {True}), (31, {False}), (91, set())):
        days_pass(service, days)
        assert stored() == kept
    service.put("/policy", json={"long_glance_seconds": 5}).raise_for_status()
    service.upload([(3, "road")], "d2")  # the scorer has had its turn
    assert service.distraction()["events"] == before["events"] == {"long_glance": 1}
    assert service.items(f"/recordings/{recording['id']}/frames") == []


def test_an_export_holds_one_drivers_data_and_is_audited(service):
    recording = service.upload(GLANCE)
    [event] = service.items("/events")
    service.upload(GLANCE, "another")
    archive = zipfile.ZipFile(io.BytesIO(service.get("/drivers/d1/export").content))
    folder = f"recordings/{recording['id']}"
    assert {name for name in archive.namelist() if not name.startswith("profiles/")} == {
        "index.html",
        "driver.json",
        f"events/{event['id']}.json",
        f"events/{event['id']}.jpg",
        f"{folder}/recording.json",
        f"{folder}/observations.jsonl",
        f"strips/{event['id']}.json",
        *(
            f"{folder}/stills/{t:.3f}.jpg"
            for t in (3.7, *strip_times(event["start"], event["end"]))
        ),
    }
    seen = archive.read(f"{folder}/observations.jsonl").splitlines()
    assert (len(seen), json.loads(seen[1])["t"]) == (90, 0.1)

    reviewer = service.key_of("default", "review")
    service.get(event["evidence"]["still"], headers=reviewer)
    service.put(f"/events/{event['id']}/review", json={"status": "dismissed"}, headers=reviewer)
    service.delete("/drivers/d1")
    log = service.items("/audit")
    assert [(entry["action"], entry["subject"]) for entry in log] == [
        ("erased_driver", "d1"),
        ("reviewed_dismissed", event["id"]),
        ("viewed_evidence", event["id"]),
        ("exported_driver", "d1"),
    ]
    assert log[1]["key_name"] == "night shift"


def test_erasure_reaches_the_queue_and_the_database_files(redis_url, data_dir):
    with scripted_service(redis_url=redis_url) as service:
        service.put("/drivers/d1", json={"name": "a name to forget"})
        service.upload(GLANCE)
        service.working.clear()
        time.sleep(0.1)  # for its worker's last look at the queue
        service.post("/drivers/d1/recordings", files={"video": film(GLANCE * 2)})
        with redis.Redis.from_url(redis_url) as raw:
            eventually(lambda: raw.xlen("gazeway:jobs:geometry"))
            time.sleep(0.3)  # for the ledger to note its ticket
            service.delete("/drivers/d1")
            assert raw.xlen("gazeway:jobs:geometry") == 0
        assert not [p for p in data_dir.glob("*.*") if b"a name to forget" in p.read_bytes()]


def test_a_backlog_or_a_flood_is_refused(data_dir):
    with scripted_service(max_backlog=1, max_requests_per_second=0.5) as service:
        service.working.clear()
        posts = [
            service.post("/drivers/d1/recordings", files={"video": film(GLANCE)}) for _ in range(2)
        ]
        assert [post.status_code for post in posts] == [202, 429]
        assert len(list(data_dir.glob("**/videos/*"))) == 1
        assert {service.get("/drivers").status_code for _ in range(30)} == {200, 429}
        assert service.get("/drivers", headers=service.key_of("other", "read")).status_code == 200
