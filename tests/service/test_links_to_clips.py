"""A clip by link, from a server of the test's own on loopback."""

import http.server
import threading

import pytest

from tests.support.service import film, scripted_service

CLIP = film([(8, "road"), (4, "lap"), (8, "road")])
NAME, SECRET = "CHANNEL_04_20220812145606_20220812145616.mp4", "s3cr3t"


class Cloud(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        kind, port = self.path.split("/")[1], self.server.server_port
        status, headers, body = {
            "file": (200, {}, CLIP),
            "moved": (302, {"location": f"/file/{SECRET}"}, b""),
            # This server again, by an address that the operator has not allowed.
            "inward": (302, {"location": f"http://127.0.0.2:{port}/file/x"}, b""),
            "round": (302, {"location": self.path}, b""),
            "expired": (403, {}, b""),
            "page": (200, {"content-type": "text/html"}, b"<p>Sign in"),
            "large": (200, {}, CLIP * 100),
            "cut": (200, {"content-length": "900"}, CLIP),
        }[kind]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def cloud():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Cloud) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def fetching(tmp_path_factory):
    settings = {"fetch_allow": "127.0.0.1/32", "max_upload_bytes": 5000}
    with scripted_service(data_dir=tmp_path_factory.mktemp("data"), **settings) as service:
        yield service


def test_a_linked_clip_is_an_upload_and_its_secret_is_kept_nowhere(fetching, cloud, caplog):
    path, link = "/vehicles/van/recordings?wait=60", f"{cloud.url}/moved/{NAME}?signature={SECRET}"
    named = fetching.post(path, files={"url": (None, link)}).json()
    assert (named["file_name"], named["started_at"]) == (NAME, "2022-08-12T14:56:06Z")
    plain = fetching.post(path, data={"url": f"{cloud.url}/file/{SECRET}.mp4", "seat": "right"})
    assert (plain.json()["status"], plain.json()["seat"]) == ("done", "right")
    stored = b"".join(
        f.read_bytes() for f in fetching.gateway.settings.data_dir.glob("gazeway.db*")
    )
    assert SECRET not in caplog.text and SECRET.encode() not in stored


@pytest.mark.parametrize(
    ("kind", "status", "cause"),
    [
        ("inward", 422, "GAZEWAY_FETCH_ALLOW"),
        ("round", 422, "redirects"),
        ("expired", 422, "expired"),
        ("page", 422, "web page"),
        ("cut", 422, "broke off"),
        ("large", 413, "5,000 bytes"),
    ],
)
def test_a_link_that_gives_no_clip_is_refused_with_its_cause(fetching, cloud, kind, status, cause):
    answer = fetching.post(
        f"/vehicles/{kind}/recordings", data={"url": f"{cloud.url}/{kind}/{SECRET}"}
    )
    assert (answer.status_code, cause in answer.text, SECRET in answer.text) == (
        status,
        True,
        False,
    )
    assert fetching.items("/recordings", vehicle_id=kind) == []


def test_a_private_address_is_refused_by_default(api, cloud):
    cloud.asked.clear()
    for link in (f"{cloud.url}/file/x", "clip.mp4"):
        assert api.post("/vehicles/van/recordings", data={"url": link}).status_code == 422
    assert cloud.asked == []
