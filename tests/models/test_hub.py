"""Fetching parts of a large file, from a server that is set up here."""

import hashlib
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import numpy as np
import pytest
from rich.progress import Progress

from gazeway_models.errors import ModelError
from gazeway_models.vision import catalog, download
from gazeway_models.vision.cache import ModelCache

CONTENT = np.random.default_rng(0).bytes(300_000)
PARTS = (0, 1000), (200_000, 300_000)
DIGEST = hashlib.sha256(b"".join(CONTENT[start:stop] for start, stop in PARTS)).hexdigest()
FILE = catalog.HubFile("maker/model", "main", PARTS, DIGEST)


@pytest.fixture
def hub():
    """It breaks each answer off after `piece` bytes, and sends `budget` in all."""
    state = SimpleNamespace(ranges=True, piece=len(CONTENT), budget=len(CONTENT), sent=0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            first, last = map(int, re.findall(r"\d+", self.headers["Range"]))
            body = CONTENT[first : last + 1] if state.ranges else CONTENT
            self.send_response(206 if state.ranges else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            body = body[: min(state.piece, state.budget - state.sent)]
            state.sent += len(body)
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/model.safetensors"
        state.fetch = lambda path: download.parts(url, PARTS, path, Progress(disable=True))
        yield state
        server.shutdown()


def test_only_the_needed_bytes_are_fetched_and_each_once_through_breaks(hub, tmp_path):
    hub.piece, hub.budget = 30_000, 70_000
    with pytest.raises(ModelError, match="did not deliver"):
        hub.fetch(tmp_path / "partial")
    hub.budget = len(CONTENT)
    hub.fetch(tmp_path / "partial")
    FILE.verify(tmp_path / "partial")
    assert hub.sent == 101_000


def test_a_mirror_that_knows_no_ranges_serves_too(hub, tmp_path):
    hub.ranges = False
    hub.fetch(tmp_path / "partial")
    FILE.verify(tmp_path / "partial")


def test_a_folder_with_other_weights_is_refused(tmp_path):
    (tmp_path / "model.safetensors").write_bytes(bytes(catalog.MOBILENET.hub.size))
    with pytest.raises(ModelError, match="checksum"):
        ModelCache(tmp_path / "cache").fill_from(tmp_path)
