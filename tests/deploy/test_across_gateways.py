"""Real video through the cluster, whose processes share no folder."""

import json
import time

import psutil
import pytest
import redis
from obstore.store import from_url

from gazeway_workers.queue.base import QueueUnavailableError
from gazeway_workers.queue.roster import WorkerStatus
from gazeway_workers.queue.streams import job_stream
from gazeway_workers.worker.heartbeat import BeatingQueue
from tests.service.test_end_to_end import essence, post, results
from tests.support import clips
from tests.support.servers import eventually, free_port, gazeway


def videos():
    return [item["path"] for page in from_url("s3://gazeway").list("videos") for item in page]


def test_a_clip_sent_to_one_gateway_is_read_at_the_other(cluster, gateways, s3, cabin_clip):
    first, second = gateways
    analyzed = essence(json.loads(gazeway("analyze", cabin_clip, "--json").stdout))
    assert analyzed["events"] == [("camera_blocked", 7, 14)]
    accepted = post(first, cabin_clip, wait=0)
    assert videos() == [f"videos/{accepted['id']}"]
    done = second.get(f"/recordings/{accepted['id']}?wait=100").json()
    assert results(second, done) == analyzed
    assert videos() == []
    with redis.Redis.from_url(cluster.variables["GAZEWAY_REDIS_URL"]) as raw:
        eventually(lambda: raw.xlen(job_stream(done["estimator"])) == 0)


def test_the_forest_worker_takes_its_own_clips(gateways, s3, tmp_path):
    first, second = gateways
    clip = clips.write(tmp_path / "a.mp4", [(2, clips.cabin(0.7))])
    form = {"files": {"video": clip.read_bytes()}, "data": {"backend": "forest"}}
    accepted = second.post("/drivers/d2/recordings", **form).json()
    done = first.get(f"/recordings/{accepted['id']}?wait=100").json()
    assert (done["status"], done["estimator"]) == ("done", "forest-mesh")
    assert done["zone_seconds"] == {"road": 2}
    assert videos() == []


def test_it_listens_and_connects_on_loopback_only(cluster, family):
    sockets = [s for process in family for s in process.net_connections()]
    assert sum(s.status == psutil.CONN_LISTEN for s in sockets) >= 11  # 8 are SeaweedFS's
    assert {end.ip for s in sockets for end in (s.laddr, s.raddr) if end} == {"127.0.0.1"}


def test_a_worker_without_redis_is_alive_but_not_ready(tmp_path):
    (tmp_path / "ready").touch()  # from before a restart
    queue = BeatingQueue(f"redis://127.0.0.1:{free_port()}", tmp_path)
    with pytest.raises(QueueUnavailableError):
        queue.announce(WorkerStatus(id="w", estimators=["geometry"]))
    assert [(tmp_path / name).exists() for name in ("alive", "ready")] == [True, False]


def test_an_idle_worker_keeps_its_heartbeat_fresh(cluster):
    ready, now = cluster.folder / "worker-1/ready", time.time()
    eventually(lambda: ready.stat().st_mtime > now, 10)
