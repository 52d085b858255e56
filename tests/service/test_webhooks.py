"""Only ever to a receiver of our own on loopback. Refusals are tested without sending."""

import json
import socket
import subprocess
import threading
import time
from contextlib import closing, suppress
from datetime import datetime
from email.utils import formatdate
from ipaddress import ip_network
from pathlib import Path

import httpx
import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import text, update
from standardwebhooks import Webhook, WebhookVerificationError

from gazeway_models.errors import GazewayError, InputError
from gazeway_service import outbound
from gazeway_service.api.routes.webhooks import EventCreated, RecordingEnded
from gazeway_service.fleet import retention
from gazeway_service.fleet.webhooks import client, retries, signatures
from gazeway_service.fleet.webhooks.sender import Sender
from gazeway_service.outbound import Guard
from gazeway_service.settings import Settings
from gazeway_service.store import database, tables
from tests.support.receivers import private_authority, receiving
from tests.support.servers import eventually, program
from tests.support.service import scripted_service

GLANCE = [(8, "road"), (4, "lap"), (8, "road")]
HOUR, DAY = 3600, 86400
LOOPBACK = "127.0.0.1/32"


@pytest.fixture
def receiver():
    with receiving() as server:
        yield server


@pytest.fixture
def hook(service, receiver):
    made = service.post("/webhooks", json={"url": receiver.url}).json()
    return made | {"path": f"/webhooks/{made['id']}"}


@pytest.fixture
def names(monkeypatch):
    """Every name under .test is loopback, with no look-up."""
    look_up = socket.getaddrinfo

    def resolve(host, port, family=0, type=0, proto=0, flags=0):
        named = str(host).endswith(".test") and not flags
        return look_up("127.0.0.1" if named else host, port, family, type, proto, flags)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)


def drive(service, seconds=5):
    """Makes one message."""
    service.upload([(seconds, "road")])


def set_all(service, table, **values):
    """Stands in for the passing of time."""
    with service.gateway.database.write(None) as session:
        session.execute(update(table).values(**values))


def wait_after(attempt, moment):
    return (datetime.fromisoformat(moment) - datetime.fromisoformat(attempt["at"])).total_seconds()


def tried(service, hook, times=1):
    """The newest message, once it has been tried so often."""
    return log_when(service, hook, lambda log: len(log[0]["attempts"]) == times)[0]


def settled(service, hook, *statuses):
    return log_when(service, hook, lambda log: tuple(d["status"] for d in log) == statuses)


def ids(receiver):
    return [headers["webhook-id"] for headers, _ in receiver.received]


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
        len(log_when(service, hook, lambda log: {d["status"] for d in log} == {"delivered"})) == 5
    )
    messages = [
        Webhook(hook["secret"]).verify(body, headers) for headers, body in receiver.received
    ]
    assert [m["type"] for m in messages] == [
        *("event.created", "recording.ended", "recording.ended"),
        *("event.retracted", "event.updated"),
    ]
    assert messages[0]["data"]["id"] == service.items("/events")[0]["id"]
    assert messages[1]["data"] == recording
    assert hook["secret"] not in service.get("/webhooks").text


def test_bodies_are_compact_and_as_openapi_describes_them(service, receiver, hook):
    service.upload(GLANCE)
    settled(service, hook, "delivered", "delivered")
    for shape, (_, body) in zip((EventCreated, RecordingEnded), receiver.received, strict=True):
        assert shape.model_validate_json(body).data.driver_id == "d1"
        assert body.decode() == json.dumps(json.loads(body), separators=(",", ":"))
        assert len(body) < 20_000
    callbacks = service.fetch("/openapi.json")["paths"]["/webhooks"]["post"]["callbacks"]
    assert "EventCreated" in str(callbacks)


@pytest.mark.parametrize(("answers", "status"), [([500, 307], "delivered"), ([500] * 9, "failed")])
def test_a_message_is_retried_under_one_id_and_logged(
    service, receiver, monkeypatch, answers, status
):
    monkeypatch.setattr(retries, "RETRY_SECONDS", (0, 0))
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
        Guard([ip_network("172.16.0.0/12")], "").check_target(f"http://{host}/")


def test_by_default_neither_an_address_nor_a_name_reaches_loopback(receiver, names):
    with scripted_service() as service:
        assert service.post("/webhooks", json={"url": receiver.url}).status_code == 422
        hook = service.post(
            "/webhooks", json={"url": receiver.url.replace("127.0.0.1", "receiver.test")}
        )
        moved = service.patch(f"/webhooks/{hook.json()['id']}", json={"url": receiver.url})
        assert moved.status_code == 422
        drive(service)
        [delivery] = log_when(service, hook.json(), lambda log: log[0]["attempts"])
    assert "not a public address" in delivery["attempts"][0]["error"]
    assert receiver.received == []


def test_retries_follow_the_schedule_with_jitter(service, receiver, hook):
    receiver.answers += [500] * 10
    drive(service)
    shares = []
    for count, delay in enumerate([5, 300, 1800, *(h * HOUR for h in (2, 5, 10, 14, 20, 24))], 1):
        message = tried(service, hook, count)
        shares.append(wait_after(message["attempts"][-1], message["next_attempt_at"]) / delay)
        set_all(service, tables.WebhookMessage, due_at=0)
    assert shares == pytest.approx([1] * 9, abs=0.101)
    assert max(shares) - min(shares) > 0.01
    message = tried(service, hook, 10)
    assert (message["status"], message["next_attempt_at"]) == ("failed", None)
    assert service.fetch(hook["path"])["enabled"]


def test_410_disables_and_what_was_missed_can_be_replayed(service, receiver, hook):
    receiver.answers += [410]
    service.upload(GLANCE)
    settled(service, hook, "failed", "failed")
    drive(service)
    log = settled(service, hook, "failed", "failed", "failed")
    assert [len(message["attempts"]) for message in log] == [0, 0, 1]
    [shown] = service.items("/webhooks")
    assert (shown["enabled"], shown["disabled_reason"]) == (False, "gone")
    assert "gazeway_webhooks_pending 0" in service.get("/metrics").text
    assert service.post(f"{hook['path']}/replay").status_code == 409

    shown = service.patch(hook["path"], json={"enabled": True}).json()
    assert (shown["enabled"], shown["disabled_reason"], shown["disabled_at"]) == (True, None, None)
    assert service.post(f"{hook['path']}/replay").json() == {"replayed": 3}
    settled(service, hook, "delivered", "delivered", "delivered")
    assert ids(receiver)[1:] == [message["id"] for message in reversed(log)]


def test_what_a_disabled_webhook_missed_expires(service, receiver, hook):
    shown = service.patch(hook["path"], json={"enabled": False}).json()
    assert shown["disabled_reason"] == "manual"
    drive(service)
    for days, kept in ((29, 1), (31, 0)):
        retention.expire(service.gateway.database, time.time() + days * DAY)
        assert len(service.items(f"{hook['path']}/deliveries")) == kept
    assert receiver.received == []


@pytest.mark.parametrize(("between", "reason"), [(500, "failing"), (204, None)])
def test_days_without_a_success_disable(service, receiver, hook, monkeypatch, between, reason):
    monkeypatch.setattr(retries, "RETRY_SECONDS", (0,))
    set_all(service, tables.Webhook, failing_since=time.time() - 6 * DAY)
    receiver.answers += [500, between, 500, 500]
    drive(service)
    tried(service, hook, 2)
    drive(service, 6)
    log_when(service, hook, lambda log: log[0]["status"] == "failed")
    assert service.fetch(hook["path"])["disabled_reason"] == reason


def test_a_try_in_flight_undoes_no_change(service, receiver, hook):
    def change_then(status, **change):
        return lambda _: service.patch(hook["path"], json=change) and status

    with receiving() as moved:
        receiver.answers += [change_then(410, url=moved.url)]
        moved.answers += [change_then(500, enabled=False)]
        drive(service)
        tried(service, hook)
        set_all(service, tables.WebhookMessage, due_at=0)
        message = tried(service, hook, 2)
    assert (message["status"], message["next_attempt_at"]) == ("failed", None)
    assert service.fetch(hook["path"])["disabled_reason"] == "manual"


def test_a_pause_holds_every_message_of_that_webhook_alone(service, receiver, hook):
    receiver.answers += [(429, {"retry-after": "600"})]
    with receiving() as other:
        second = service.post("/webhooks", json={"url": other.url}).json()
        service.upload(GLANCE)
        settled(service, second, "delivered", "delivered")
    until = eventually(lambda: service.fetch(hook["path"])["paused_until"])
    with closing(Sender(service.gateway.database, service.gateway.settings)) as another_gateway:
        assert not another_gateway._send_next(hook["id"])
    for message in service.items(f"{hook['path']}/deliveries"):
        assert wait_after({"at": until}, message["next_attempt_at"]) == pytest.approx(0, abs=0.01)
    assert len(receiver.received) == 1
    set_all(service, tables.Webhook, paused_until=0)
    set_all(service, tables.WebhookMessage, due_at=0)
    settled(service, hook, "delivered", "delivered")


def test_the_length_of_a_pause(service, receiver, hook):
    cases = [  # status, Retry-After, seconds that it has failed for, pause
        (503, "120", 0, 120),
        (503, formatdate(time.time() + 1800, usegmt=True), 0, 1800),
        (503, time.asctime(time.gmtime(time.time() + 1800)), 0, 1800),
        (429, "9" * 5000, 0, HOUR),
        (429, "Fri, 31 Dec 9999 23:59:59 GMT", 0, HOUR),
        *((status, None, 200, 200) for status in (429, 502, 504)),
        *((429, wrong, DAY, 300) for wrong in ("soon", "-5", "nan", "\xb2")),
        (500, None, 200, None),
        (204, "120", 0, None),
    ]
    for count, (status, header, failing, pause) in enumerate(cases, 1):
        receiver.answers += [(status, {"retry-after": header} if header else {})]
        set_all(service, tables.Webhook, failing_since=time.time() - failing)
        if count == 1:
            drive(service)
        else:
            set_all(service, tables.WebhookMessage, due_at=0, failures=0)
            set_all(service, tables.Webhook, paused_until=0)
        attempt = tried(service, hook, count)["attempts"][-1]
        until = service.fetch(hook["path"])["paused_until"]
        found = until and wait_after(attempt, until)
        assert found == (pause and pytest.approx(pause, rel=0.2)), (status, header)


def test_a_receiver_that_drips_is_cut_off(service, receiver, hook, monkeypatch):
    def drip(handler):
        with suppress(OSError):
            handler.wfile.write(b"HTTP/1.1 204 No Content\r\nslow: ")
            while not cut.wait(0.02):
                handler.wfile.write(b"o")
        cut.set()

    assert 15 <= client.TIMEOUT_SECONDS <= 30
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 1)
    cut = threading.Event()
    receiver.answers += [drip]
    drive(service)
    assert "did not answer within 1 s" in tried(service, hook)["attempts"][0]["error"]
    assert cut.wait(60)


def test_a_look_up_that_hangs_is_cut_off(monkeypatch):
    over = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: over.wait(60) and [])
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 0.05)
    answer = client.Client([], None).post("http://receiver.test/", {}, "{}")
    over.set()
    assert "did not answer" in answer.error


def test_a_replay_takes_the_periods_failures_or_one_message(service, receiver, hook, monkeypatch):
    monkeypatch.setattr(retries, "RETRY_SECONDS", (0,))
    for seconds, answers in enumerate(([500, 500], [500, 500], [204], [500, 500]), 5):
        receiver.answers += answers
        drive(service, seconds)
        tried(service, hook, len(answers))
    last, fine, second, first = service.items(f"{hook['path']}/deliveries")
    assert service.items(f"{hook['path']}/deliveries", status="failed") == [last, second, first]

    receiver.received.clear()
    receiver.answers += [500]  # a replayed message has the whole schedule again
    period = {"from": second["created_at"], "to": fine["created_at"]}
    assert service.post(f"{hook['path']}/replay", json=period).json() == {"replayed": 1}
    settled(service, hook, "failed", "delivered", "delivered", "failed")
    again = service.post(f"{hook['path']}/deliveries/{fine['id']}/replay")
    assert (again.status_code, again.json()["status"]) == (202, "pending")
    settled(service, hook, "failed", "delivered", "delivered", "failed")
    assert ids(receiver) == [second["id"], second["id"], fine["id"]]

    backwards = {"from": period["to"], "to": period["from"]}
    assert service.post(f"{hook['path']}/replay", json=backwards).status_code == 422
    other = service.post("/webhooks", json={"url": receiver.url}).json()["id"]
    assert service.post(f"/webhooks/{other}/deliveries/{last['id']}/replay").status_code == 404
    rival = service.key_of("rival", "admin")
    for call in ("rotate", "replay", f"deliveries/{last['id']}/replay"):
        assert service.post(f"{hook['path']}/{call}", headers=rival).status_code == 404


def test_old_secrets_sign_until_their_overlap_ends(service, receiver, hook):
    secrets = [hook["secret"]]
    drive(service)
    message = tried(service, hook)

    def rotate(**body):
        answer = service.post(f"{hook['path']}/rotate", json=body or None).json()
        secrets.append(answer["secret"])
        return answer

    def signing():
        service.post(f"{hook['path']}/deliveries/{message['id']}/replay")
        settled(service, hook, "delivered")
        headers, body = receiver.received[-1]
        valid = []
        for index, secret in enumerate(secrets):
            with suppress(WebhookVerificationError):
                Webhook(secret).verify(body, headers)
                valid.append(index)
        return valid

    until = rotate()["old_secrets_until"]
    assert wait_after(message["attempts"][0], until) == pytest.approx(DAY, rel=0.01)
    assert signing() == [0, 1]
    rotate()
    assert signing() == [0, 1, 2]
    assert "whsec_" not in service.get(hook["path"]).text
    assert service.delete(f"{hook['path']}/old-secrets").status_code == 204
    assert signing() == [2]
    rotate()
    assert rotate(overlap_seconds=0)["old_secrets_until"] is None
    assert signing() == [4]
    rotate()
    rotate(overlap_seconds=1)
    eventually(lambda: not service.fetch(hook["path"])["old_secrets_until"])
    assert signing() == [6]
    statuses = [service.post(f"{hook['path']}/rotate").status_code for _ in range(6)]
    assert statuses == [200] * 5 + [409]


@pytest.mark.parametrize(
    "trust", ["GAZEWAY_WEBHOOK_CA_FILE", "SSL_CERT_FILE", "SSL_CERT_DIR", None]
)
def test_a_private_authority(database_url, tmp_path, monkeypatch, names, receiver, trust):
    ca_file, tls = private_authority(tmp_path, "receiver.test")
    if trust == "SSL_CERT_DIR":
        subprocess.run([program("openssl"), "rehash", ca_file.parent], check=True)
    if trust:
        monkeypatch.setenv(trust, str(ca_file.parent if trust == "SSL_CERT_DIR" else ca_file))
    monkeypatch.setattr(outbound, "tls_context", outbound.tls_context.__wrapped__)
    for proxy in ("https_proxy", "all_proxy"):
        monkeypatch.setenv(proxy, receiver.url)
    monkeypatch.setenv("no_proxy", "")
    with (
        receiving(tls) as secure,
        scripted_service(database_url=database_url, webhook_allow=LOOPBACK) as service,
    ):
        right, wrong = (
            service.post("/webhooks", json={"url": secure.url.replace("127.0.0.1", host)}).json()
            for host in ("receiver.test", "another.test")
        )
        drive(service)
        errors = [tried(service, hook)["attempts"][0]["error"] for hook in (right, wrong)]
    assert ["CERTIFICATE_VERIFY_FAILED" in str(error) for error in errors] == [not trust, True]
    assert len(secure.received) == bool(trust)


def test_a_private_authority_adds_to_the_public_ones(tmp_path, monkeypatch):
    ca_file, _ = private_authority(tmp_path, "receiver.test")
    monkeypatch.setenv("SSL_CERT_FILE", str(ca_file))
    public = httpx.create_ssl_context(trust_env=False).get_ca_certs(binary_form=True)
    assert set(outbound.tls_context(ca_file).get_ca_certs(binary_form=True)) > set(public)


@pytest.mark.parametrize("content", [None, "", "not a certificate"])
def test_a_wrong_ca_file_stops_the_start(tmp_path, content):
    if content is not None:
        (tmp_path / "ca.pem").write_text(content)
    with (
        pytest.raises(GazewayError, match="GAZEWAY_WEBHOOK_CA_FILE"),
        scripted_service(webhook_ca_file=tmp_path / "ca.pem"),
    ):
        pass


def test_a_message_from_before_the_migration_goes_on_where_it_was(database_url, receiver):
    old, config = database.Database(database_url or Settings().database()), Config()
    config.set_main_option("script_location", str(Path(database.__file__).with_name("migrations")))
    secret, failure = signatures.new_secret(), {"at": 1, "status": 500, "error": "Failed."}
    values = {"url": receiver.url, "secret": secret, "log": json.dumps([failure] * 2)}
    with old.engine.begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "1")
        for row in (
            "fleets VALUES ('f', 'north', '{}', NULL, '{}', 0)",
            "webhooks VALUES ('w', 'f', :url, :secret, '[]', 1)",
            "deliveries VALUES ('m', 'f', 'w', 'd', 'event.created', '{}', 'pending', 0, :log, 1)",
        ):
            connection.execute(text(f"INSERT INTO {row}"), values)
    old.engine.dispose()
    receiver.answers += [500]
    with scripted_service(database_url=database_url, webhook_allow=LOOPBACK) as service:
        service.headers.update(service.key_of("north", "admin"))
        message = tried(service, {"id": "w"}, 3)
    delay = wait_after(message["attempts"][-1], message["next_attempt_at"])
    assert delay == pytest.approx(1800, rel=0.101)
    [(headers, body)] = receiver.received
    assert Webhook(secret).verify(body, headers) == {}
