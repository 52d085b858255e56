"""A real gateway process that loses what it depends on. benchmarks/faults.py does it at random."""

import json

import psutil
import psycopg
import pytest

from tests.support import clips
from tests.support.servers import KEY, eventually, serving, working


def post(client, clip):
    return client.post("/drivers/private-name/recordings", files={"video": clip.read_bytes()})


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="no limit on a running process")
def test_an_accepted_clip_outlives_every_fault(tmp_path, redis_url, postgres_url, capfd):
    clip = clips.write(tmp_path / "a.mp4", [(2, clips.cabin(0.7))])
    shared = {"GAZEWAY_REDIS_URL": redis_url, "GAZEWAY_DATABASE_URL": postgres_url}
    with serving(0, **shared) as client:
        accepted = post(client, clip)
        # A file size limit fails each write, as a full disk does.
        gateway = psutil.Process(client.process.pid)
        log = capfd.readouterr().err
        gateway.rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))
        assert (post(client, clip).status_code, client.get("/readyz").status_code) == (503, 503)
        client.process.kill()

    server, name = postgres_url.rsplit("/", 1)
    with (
        serving(0, **shared) as client,
        psycopg.connect(f"{server}/postgres", autocommit=True) as admin,
    ):
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name]
        )
        assert (post(client, clip).status_code, client.get("/readyz").status_code) == (503, 503)
        with working(**shared):
            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
            eventually(lambda: client.get("/readyz").status_code == 200)
            done = client.get(f"/recordings/{accepted.json()['id']}?wait=100").json()
        assert (done["status"], done["zone_seconds"]) == ("done", {"road": 2})
        assert len(client.get("/drivers/private-name/recordings").json()["items"]) == 1

    entry = next(e for e in map(json.loads, log.splitlines()) if e["message"] == "Accepted")
    assert (entry["recording_id"], entry["request_id"]) == (
        done["id"],
        accepted.headers["x-request-id"],
    )
    log += capfd.readouterr().err
    assert KEY not in log
    assert "private-name" not in log
