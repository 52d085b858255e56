"""WHIP's requests and answers, which need no video."""

import re
import socket
import time

import pytest

from benchmarks.publisher import lone_offer
from gazeway_service.ingest.live import ice
from tests.support.servers import eventually
from tests.support.service import scripted_service

SDP = {"Content-Type": "application/sdp"}


@pytest.fixture
def deaf_port():
    """Ours for both TCP and UDP, with nothing that answers."""
    with socket.socket() as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        tcp.bind(("127.0.0.1", 0))
        udp.bind(tcp.getsockname())
        yield tcp.getsockname()[1]


def test_whip_answers_as_its_rfc_says(deaf_port):
    ice.offer_only("127.0.0.1")

    good, path = lone_offer(), "/drivers/d1/live"
    servers = {"ice_servers": f"turn:127.0.0.1:{deaf_port}?transport=tcp", "turn_secret": "s"}
    with scripted_service(max_streams=1, **servers) as client:
        eventually(lambda: client.get("/readyz").json()["estimators"])
        assert client.options(path).headers["accept-post"] == "application/sdp"
        keyless = client.build_request("OPTIONS", path)
        del keyless.headers["Authorization"]
        assert "link" not in client.send(keyless).headers
        assert client.get(path).status_code == 204
        assert client.post(path, content=good).status_code == 415
        assert client.post(path, content="hello", headers=SDP).status_code == 400
        assert (
            client.post(path, content=good.replace("H264", "AV1"), headers=SDP).status_code == 422
        )
        assert client.post(f"{path}?seet=right", content=good, headers=SDP).status_code == 422
        assert client.get("/drivers").json()["items"] == []

        like_ffmpeg = re.sub("42[0e]01f", "64001f", good).replace("actpass", "passive")
        answer = client.post(f"{path}?seat=right", content=like_ffmpeg, headers=SDP)
        assert "profile-level-id=64001f" in answer.text
        [relay] = ice.from_links(answer.headers["link"])
        assert 0 < int(relay.username.partition(":")[0]) - time.time() < 86400
        full = client.post("/drivers/d2/live", content=good, headers=SDP)
        assert (full.status_code, full.headers["retry-after"]) == (503, "10")

        session = answer.headers["location"]
        for tag, port, status in (
            (answer.headers["etag"], deaf_port, 204),
            ('"old"', deaf_port, 412),
            ("*", deaf_port, 422),
            (None, deaf_port, 428),
            (answer.headers["etag"], "x", 400),
        ):
            headers = {"Content-Type": "application/trickle-ice-sdpfrag"}
            headers |= {"If-Match": tag} if tag else {}
            candidate = f"a=candidate:1 1 udp 1 127.0.0.1 {port} typ host\r\n"
            assert client.patch(session, content=candidate, headers=headers).status_code == status
        assert client.delete(session).status_code == 200
        [recording] = client.get("/drivers/d1/recordings").json()["items"]
        assert (recording["seat"], recording["error"]) == ("right", "No video arrived.")


@pytest.mark.parametrize(
    ("own", "address", "expected"),
    [
        ("127.0.0.1", "127.0.0.1", True),
        ("127.0.0.1", "192.0.2.7", False),
        ("192.0.2.1", "192.0.2.7", True),
        ("192.0.2.1", "127.0.0.1", False),
        ("192.0.2.1", "169.254.0.7", False),
        ("192.0.2.1", "abc.local", False),
    ],
)
def test_an_offer_cannot_aim_our_checks_just_anywhere(monkeypatch, own, address, expected):
    monkeypatch.setattr(ice.ice, "get_host_addresses", lambda *_: [own])
    assert ice.reachable(f"a=candidate:1 1 udp 1 {address} 9 typ host") == expected
