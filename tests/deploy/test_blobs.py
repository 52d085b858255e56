"""One contract for a folder and for S3, and how S3's faults are met."""

import asyncio
import io
import random
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest

from gazeway_models.errors import GazewayError
from gazeway_workers import blobs as module
from gazeway_workers.blobs import Blobs, StoreUnavailableError
from gazeway_workers.clips.tasks import SurveyTask
from gazeway_workers.queue.jobs import Job
from gazeway_workers.worker.jobs import do_job

MIB = 1 << 20
VIDEO = random.Random(0).randbytes(11 * MIB + 7)  # three of S3's parts


def put(blobs, key, content, failure=None):
    async def pieces():
        for start in range(0, len(content), 300_000):
            yield content[start : start + 300_000]
        if failure:
            raise failure

    asyncio.run(blobs.put(key, pieces()))


@pytest.fixture(params=["folder", "file URL", "s3"])
def blobs(request, tmp_path):
    if request.param == "s3":
        request.getfixturevalue("s3")
        return Blobs(f"s3://contract/{tmp_path.name}")
    folder = tmp_path / "not yet made"
    return Blobs(folder if request.param == "folder" else folder.as_uri())


@pytest.mark.parametrize("size", [0, 5, len(VIDEO)])
def test_a_blob_reads_as_a_file_until_it_is_deleted(blobs, size):
    content = VIDEO[:size]
    assert (blobs.store_id(), blobs.has("videos/a")) == (None, False)
    assert blobs.check() == blobs.check() == blobs.store_id()
    put(blobs, "videos/a", content)
    assert blobs.has("videos/a")
    with blobs.open("videos/a") as file:
        assert file.read() == content
        assert file.seek(0, io.SEEK_END) == size
        for start in (size // 2, 0, max(0, size - 3), size + 10):
            file.seek(start)
            assert file.read(2 * MIB) == content[start : start + 2 * MIB]
    blobs.delete("videos/a")
    blobs.delete("videos/a")
    with pytest.raises(FileNotFoundError):
        blobs.open("videos/a")


def test_an_upload_that_breaks_off_leaves_no_blob(blobs):
    with pytest.raises(EOFError):
        put(blobs, "videos/a", VIDEO, EOFError())
    with pytest.raises(FileNotFoundError):
        blobs.open("videos/a")


def test_nor_does_it_leave_hidden_parts_in_s3(s3, family):
    """S3's own listings do not show them, so ask SeaweedFS's filer."""
    blobs = Blobs("s3://parts")
    for number in range(4):
        with pytest.raises(EOFError):
            put(blobs, f"videos/{number}", VIDEO, EOFError())
    [weed] = [process for process in family if process.name() == "weed"]
    [port] = [word.split("=")[1] for word in weed.cmdline() if word.startswith("-filer.port=")]
    url = f"http://127.0.0.1:{port}/buckets/parts/.uploads/"
    listing = httpx.get(url, headers={"Accept": "application/json"}, trust_env=False)
    assert not listing.json()["Entries"]


def test_s3_refuses_a_caller_with_no_key(s3):
    assert httpx.get(f"{s3}/gazeway/store-id", trust_env=False).status_code == 403


def test_a_403_from_s3_is_not_the_clips_fault(s3, monkeypatch, vision):
    put(Blobs("s3://denied"), "a", VIDEO[:5])
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    job = Job(id="a", estimator="", task=SurveyTask(video="a", seat="left", mirrored=False))
    result = do_job(job, vision, blobs := Blobs("s3://denied"), lambda: None)
    assert (result.error, result.blameless) == ("The blob store denies access.", True)
    with pytest.raises(StoreUnavailableError, match="denies"):
        blobs.store_id()


@pytest.fixture
def point_at(monkeypatch):
    def point(port):
        monkeypatch.setenv("AWS_ENDPOINT", f"http://127.0.0.1:{port}")
        for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_ALLOW_HTTP"):
            monkeypatch.setenv(name, "true")
        return Blobs("s3://bucket")

    return point


def test_a_silent_s3_fails_the_check_in_time(point_at, monkeypatch):
    monkeypatch.setattr(module, "CHECK_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(StoreUnavailableError):
        point_at(silent.getsockname()[1]).check()


def test_a_read_sits_out_an_outage_that_a_write_gives_up_on(point_at, monkeypatch):
    class Restarting(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200 if time.monotonic() > back_at else 503)
            self.send_header("Content-Length", "0")
            self.send_header("ETag", '"0"')
            self.end_headers()

        do_POST = do_HEAD  # noqa: N815

    monkeypatch.setattr(module, "WRITE_SECONDS", 0)
    with HTTPServer(("127.0.0.1", 0), Restarting) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        blobs, back_at = point_at(server.server_port), time.monotonic() + 0.5
        with pytest.raises(StoreUnavailableError):
            blobs.delete("videos/a")
        assert blobs.open("videos/a").read() == b""
        server.shutdown()


def test_wrong_settings_are_told_in_a_sentence(point_at, monkeypatch):
    point_at(1)
    with pytest.raises(GazewayError, match="GAZEWAY_STORAGE_URL must be"):
        Blobs("my-bucket")
    monkeypatch.delenv("AWS_ALLOW_HTTP")
    with pytest.raises(GazewayError, match="needs AWS_ALLOW_HTTP"):
        Blobs("s3://bucket")


@pytest.mark.parametrize("good_reads", [0, 3])
def test_an_outage_costs_a_job_none_of_its_tries(
    point_at, monkeypatch, vision, cabin_clip, good_reads
):
    monkeypatch.setattr(module, "READ_SECONDS", 0)
    monkeypatch.setattr(module, "READ_SIZE", 1024)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        blobs = away = point_at(closed.getsockname()[1])
        if good_reads:  # it goes away in the middle of the file
            put(blobs := Blobs(cabin_clip.parent / "blobs"), "a", cabin_clip.read_bytes() * 9)
            stores, read = iter([blobs._reader] * good_reads), module.obstore.get_range
            monkeypatch.setattr(
                module.obstore,
                "get_range",
                lambda _, *rest, **more: read(next(stores, away._reader), *rest, **more),
            )
        job = Job(id="a", estimator="", task=SurveyTask(video="a", seat="left", mirrored=False))
        result = do_job(job, vision, blobs, lambda: None)
    assert (result.error, result.blameless) == ("The blob store cannot be reached.", True)
