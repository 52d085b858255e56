"""Takes the messages that are due, sends them, and stores what came of each."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import ColumnElement, select, update

from gazeway_service.fleet.webhooks import retries
from gazeway_service.fleet.webhooks.client import Answer, Client
from gazeway_service.fleet.webhooks.signatures import signed_headers
from gazeway_service.settings import Settings
from gazeway_service.store import outbox
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Webhook, WebhookMessage

CLAIM_SECONDS = 120.0  # before another gateway may take over a try
SENDERS = 8

log = logging.getLogger(__name__)


class Sender:
    """One message at a time for each webhook, so that a slow receiver holds up only itself."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._client = Client(settings.webhook_guard, settings.webhook_ca_file)
        self._pool = ThreadPoolExecutor(SENDERS, "webhook")
        self._busy: set[str] = set()
        self._closed = False

    def send_due(self) -> bool:
        waiting = select(WebhookMessage.webhook_id).join(Webhook).where(_due(), _open())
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
        oldest = select(WebhookMessage.id).filter_by(webhook_id=webhook_id).where(_due())
        oldest = oldest.order_by(WebhookMessage.created_at).limit(1)
        claim = update(WebhookMessage).where(WebhookMessage.id == oldest.scalar_subquery(), _due())
        with self._database.write(None) as session:
            webhook = session.scalar(select(Webhook).filter_by(id=webhook_id).where(_open()))
            claim = claim.values(due_at=time.time() + CLAIM_SECONDS)
            message = session.scalar(claim.returning(WebhookMessage)) if webhook else None
        if not webhook or not message:
            return False
        answer = self._client.post(webhook.url, signed_headers(webhook, message), message.payload)
        self._store(message, webhook.url, answer)
        return answer.error is None

    def _store(self, sent: WebhookMessage, url: str, answer: Answer) -> None:
        # Under the fleet's lock, so that no message is queued for a webhook as it is disabled.
        with self._database.write(sent.fleet_id) as session:
            if not (message := session.get(WebhookMessage, sent.id)):
                return  # erased during the try
            now = time.time()
            webhook = session.get_one(Webhook, message.webhook_id)
            retries.update_message(message, answer, now)
            if webhook.url != url or not webhook.enabled:
                return  # the answer is older than the fleet's change
            retries.update_webhook(webhook, answer, now)
            if reason := retries.reason_to_disable(webhook, message, answer, now):
                outbox.disable(session, webhook, reason)
                log.warning("Webhook %s is disabled: %s", webhook.id, reason)


def _due() -> ColumnElement[bool]:
    return WebhookMessage.due_at <= time.time()


def _open() -> ColumnElement[bool]:
    return Webhook.disabled_at.is_(None) & ~Webhook.paused & (Webhook.paused_until <= time.time())
