"""Sends the outbox, signed as Standard Webhooks describes."""

import base64
import hmac
import logging
import secrets
import socket
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

import httpx
from sqlalchemy import select, update

from gazeway_models.errors import InputError
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Webhook, WebhookMessage

Networks = Sequence[IPv4Network | IPv6Network]
RETRY_SECONDS = (5, 300, 1800, 7200, 18000, 36000, 50400)  # after each failed try
TIMEOUT = 10.0
CLAIM_SECONDS = 120.0  # before another gateway may take over a try
SENDERS = 8
# These carry an IPv4 address inside, which a gateway on the way would unwrap.
_TUNNELS = (IPv6Network("64:ff9b::/96"), IPv6Network("2002::/16"), IPv6Network("::/96"))

log = logging.getLogger(__name__)


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def signed_headers(secret: str, message_id: str, payload: str) -> dict[str, str]:
    timestamp = str(int(time.time()))
    key = base64.b64decode(secret.removeprefix("whsec_"))
    digest = hmac.digest(key, f"{message_id}.{timestamp}.{payload}".encode(), "sha256")
    return {
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": "v1," + base64.b64encode(digest).decode(),
        "content-type": "application/json",
    }


def check_address(address: IPv4Address | IPv6Address, allowed: Networks) -> None:
    address = getattr(address, "ipv4_mapped", None) or address
    public = address.is_global and not address.is_multicast
    public = public and not any(address in tunnel for tunnel in _TUNNELS)
    if not public and not any(address in network for network in allowed):
        raise InputError(
            f"{address} is not a public address; the operator can allow it with "
            "GAZEWAY_WEBHOOK_ALLOW."
        )


def check_target(url: str, allowed: Networks) -> None:
    """Refuse what can be told without a look-up. A name is checked at each try."""
    host = httpx.URL(url).raw_host.decode().rstrip(".")
    host = "127.0.0.1" if f".{host}".endswith(".localhost") else host
    try:
        found = socket.getaddrinfo(host, None, flags=socket.AI_NUMERICHOST)
    except (OSError, UnicodeError):
        return
    check_address(ip_address(found[0][4][0]), allowed)


class Sender:
    """One message at a time for each webhook, so that a slow receiver holds up only itself."""

    def __init__(self, database: Database, allowed: Networks) -> None:
        self._database, self._allowed = database, allowed
        self._pool = ThreadPoolExecutor(SENDERS, "webhook")
        self._busy: set[str] = set()
        self._closed = False

    def send_due(self) -> bool:
        waiting = select(WebhookMessage.webhook_id).where(WebhookMessage.due_at <= time.time())
        with self._database.read() as session:
            for webhook_id in set(session.scalars(waiting.distinct())) - self._busy:
                self._busy.add(webhook_id)
                self._pool.submit(self._drain, webhook_id)
        return False

    def close(self) -> None:
        self._closed = True
        self._pool.shutdown(cancel_futures=True)

    def _drain(self, webhook_id: str) -> None:
        """Send until none is due, or one fails and the others get their turn."""
        try:
            while not self._closed and self._send_next(webhook_id):
                pass
        except Exception:
            log.exception("Webhook %s could not be served", webhook_id)
        finally:
            self._busy.discard(webhook_id)

    def _send_next(self, webhook_id: str) -> bool:
        due = WebhookMessage.due_at <= time.time()
        oldest = select(WebhookMessage.id).where(WebhookMessage.webhook_id == webhook_id, due)
        oldest = oldest.order_by(WebhookMessage.created_at).limit(1)
        claim = update(WebhookMessage).where(WebhookMessage.id == oldest.scalar_subquery(), due)
        with self._database.write(None) as session:
            claim = claim.values(due_at=time.time() + CLAIM_SECONDS)
            delivery = session.scalar(claim.returning(WebhookMessage))
            webhook = session.get(Webhook, webhook_id)
        if not delivery or not webhook:
            return False
        status, error = self._post(webhook, delivery)
        attempts = [*delivery.attempts, {"at": time.time(), "status": status, "error": error}]
        outcome: dict[str, object] = {"status": "failed" if error else "delivered", "due_at": None}
        if error and len(attempts) <= len(RETRY_SECONDS):
            outcome = {"due_at": time.time() + RETRY_SECONDS[len(attempts) - 1]}
        with self._database.write(None) as session:
            this = update(WebhookMessage).where(WebhookMessage.id == delivery.id)
            session.execute(this.values(attempts=attempts, **outcome))
        return error is None

    def _post(self, webhook: Webhook, delivery: WebhookMessage) -> tuple[int | None, str | None]:
        url = httpx.URL(webhook.url)
        headers = signed_headers(webhook.secret, delivery.id, delivery.payload)
        name = url.raw_host.decode()
        try:
            found = socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)
            addresses = sorted((ip_address(item[4][0]) for item in found), key=lambda a: a.version)
            for address in addresses:
                check_address(address, self._allowed)
            # To the very address that was checked: a second look-up could give another.
            with (
                httpx.Client(timeout=TIMEOUT, trust_env=False) as client,
                client.stream(
                    "POST",
                    url.copy_with(host=str(addresses[0])),
                    content=delivery.payload,
                    headers=headers | {"host": url.netloc.decode()},
                    extensions={"sni_hostname": name},
                ) as response,
            ):
                code = response.status_code
                return code, None if response.is_success else f"The receiver answered {code}."
        except (InputError, OSError, UnicodeError, httpx.HTTPError) as error:
            return None, str(error) or type(error).__name__
