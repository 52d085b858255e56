"""Only ever to a receiver of our own on loopback. Refusals are tested without sending."""

import http.server
import socket
import threading
from ipaddress import ip_network

import pytest
from standardwebhooks import Webhook

from gazeway_models.errors import InputError
from gazeway_service.pipeline import webhooks
from tests.support.servers import eventually
from tests.support.service import scripted_service

GLANCE = [(8, "road"), (4, "lap"), (8, "road")]


@pytest.fixture
def receiver():
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            server.received.append((dict(self.headers), body))
            self.send_response(server.answers.pop(0) if server.answers else 204)
            self.send_header("location", "/elsewhere")
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.answers = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


def log_when(service, hook, check):
    path = f"/webhooks/{hook['id']}/deliveries"
    return eventually(lambda: check(log := service.items(path)) and log)


def test_messages_are_signed_and_never_sent_twice(service, receiver):
    hook = service.post("/webhooks", json={"url": receiver.url}).json()
    recording = service.upload(GLANCE)
    service.upload(GLANCE)
    for limit in (5, 3):
        service.put("/policy?rescore=true", json={"long_glance_seconds": limit})
    assert (
        len(log_when(service, hook, lambda log: {d["status"] for d in log} == {"delivered"})) == 3
    )
    messages = [
        Webhook(hook["secret"]).verify(body, headers) for headers, body in receiver.received
    ]
    assert [m["type"] for m in messages] == ["event.created", "recording.ended", "recording.ended"]
    assert messages[0]["data"]["id"] == service.items("/events")[0]["id"]
    assert messages[1]["data"] == recording
    assert hook["secret"] not in service.get("/webhooks").text


@pytest.mark.parametrize(("answers", "status"), [([500, 307], "delivered"), ([500] * 9, "failed")])
def test_a_message_is_retried_under_one_id_and_logged(
    service, receiver, monkeypatch, answers, status
):
    monkeypatch.setattr(webhooks, "RETRY_SECONDS", (0, 0))
    receiver.answers += answers
    hook = service.post("/webhooks", json={"url": receiver.url, "types": ["event.created"]}).json()
    service.upload(GLANCE)
    [delivery] = log_when(service, hook, lambda log: log[0]["status"] == status)
    assert [attempt["status"] for attempt in delivery["attempts"]] == [*answers, 204][:3]
    assert [headers["webhook-id"] for headers, _ in receiver.received] == [delivery["id"]] * 3


@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1", "localhost", "app.localhost.", "2130706433", "0.0.0.0", "10.1.2.3"),
        *("192.168.0.9", "169.254.0.7", "100.64.0.1", "224.0.0.1", "[::1]", "[fe80::1]"),
        *("[fd00::1]", "[::ffff:10.0.0.1]", "[64:ff9b::a00:1]"),
    ],
)
def test_private_targets_are_refused(host):
    with pytest.raises(InputError, match="not a public address"):
        webhooks.check_target(f"http://{host}/", [ip_network("172.16.0.0/12")])


def test_by_default_neither_an_address_nor_a_name_reaches_loopback(receiver, monkeypatch):
    look_up = socket.getaddrinfo

    def resolve(host, *rest, **options):
        named = host == "receiver.test" and not options.get("flags")
        return look_up("127.0.0.1" if named else host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    with scripted_service() as service:
        assert service.post("/webhooks", json={"url": receiver.url}).status_code == 422
        hook = service.post(
            "/webhooks", json={"url": receiver.url.replace("127.0.0.1", "receiver.test")}
        )
        service.upload([(5, "road")])
        [delivery] = log_when(service, hook.json(), lambda log: log[0]["attempts"])
    assert "not a public address" in delivery["attempts"][0]["error"]
    assert receiver.received == []
