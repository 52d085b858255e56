"""A real gateway process that loses what it depends on. benchmarks/faults.py does it at random."""

import http.client
import json
import os
import time
from contextlib import closing

import psutil
import psycopg
import pytest

from gazeway_workers.blobs import Blobs
from tests.support import clips
from tests.support.servers import GAZEWAY, KEY, eventually, has_ended, running, serving, working
from tests.support.timelines import as_table, observe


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
        assert post(client, clip).status_code == 503
        eventually(lambda: client.get("/readyz").json()["unavailable"] == ["blobs"])
        assert client.get("/readyz").status_code == 200
        assert client.get("/drivers/private-name/distraction").status_code == 200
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


@pytest.mark.thorough
def test_a_worker_with_another_data_folder_says_so_and_the_clip_waits(
    tmp_path, redis_url, data_dir, capfd
):
    clip = clips.write(tmp_path / "a.mp4", [(2, clips.cabin(0.7))])
    shared, elsewhere = {"GAZEWAY_REDIS_URL": redis_url}, tmp_path / "elsewhere"
    Blobs(elsewhere / "blobs").check()  # some other gateway's
    with serving(0, **shared) as client, working(GAZEWAY_DATA_DIR=str(elsewhere), **shared):
        path = post(client, clip).headers["location"]
        eventually(lambda: "GAZEWAY_DATA_DIR" in str(client.get(path).json()["warnings"]))
        assert client.get(f"{path}?wait=4").json()["status"] == "queued"
        assert "gazeway_workers_refusing 1" in client.get("/metrics").text
        with working(**shared):
            assert client.get(f"{path}?wait=100").json()["status"] == "done"
    assert "This worker refuses work" in capfd.readouterr().err


def test_a_body_that_goes_silent_is_ended_and_a_slow_one_is_not(data_dir):
    begun = b'--b\r\nContent-Disposition: form-data; name="video"\r\n\r\nxx'
    form = {"Content-Type": "multipart/form-data; boundary=b"}

    def slowly():
        for piece in (begun, *[b"x"] * 8, b"\r\n--b--\r\n"):
            time.sleep(0.2)
            yield piece

    with serving(0, GAZEWAY_MAX_SILENCE_SECONDS="1.5") as client:
        for method, path in (("POST", "/drivers/d1/recordings"), ("PUT", "/policy")):
            sender = http.client.HTTPConnection("127.0.0.1", client.base_url.port, timeout=30)
            headers = {"Authorization": f"Bearer {KEY}", "Content-Length": "9999"}
            with closing(sender):
                sender.request(method, path, begun, headers | form)
                answer = sender.getresponse()
                assert (answer.status, answer.will_close) == (408, True)
        eventually(lambda: not list(data_dir.glob("blobs/videos/*")))
        slow = client.post("/drivers/d1/recordings", content=slowly(), headers=form)
        assert slow.status_code == 202


def post_table(client, wait):
    table = as_table(observe([(5, "road")]))
    return client.post(f"/vehicles/car/observations?wait={wait}", content=table).json()


@pytest.mark.thorough
def test_a_gateway_starts_its_scorer_again_and_takes_it_along_when_it_dies():
    def scorers():
        children = psutil.Process(client.process.pid).children()
        return [child for child in children if "spawn_main" in " ".join(child.cmdline())]

    with serving(0) as client:
        assert post_table(client, 60)["status"] == "done"
        scorers()[0].kill()
        assert post_table(client, 60)["status"] == "done"
        [scorer] = scorers()
        client.process.kill()
        eventually(lambda: has_ended(scorer))


@pytest.mark.thorough
def test_the_scorer_can_run_alone(postgres_url):
    shared = {"GAZEWAY_DATABASE_URL": postgres_url}
    with serving(0, options=["--no-scorer"], **shared) as client:
        waiting = post_table(client, 1)
        assert waiting["status"] == "processing"
        with running(GAZEWAY, "scorer", env=os.environ | shared) as scorer:
            assert client.get(f"/recordings/{waiting['id']}?wait=60").json()["status"] == "done"
        assert scorer.returncode == 0
