"""A webhook's secrets, and the headers that they sign."""

import base64
import hmac
import secrets
import time

from gazeway_models.errors import ConflictError
from gazeway_service.store.tables import Json, Webhook, WebhookMessage

SECRET_BYTES = 32  # "Signature scheme" asks for 24 to 64
MAX_OLD_SECRETS = 5  # our choice: each makes the header longer


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(SECRET_BYTES)).decode()


def old_secrets(webhook: Webhook) -> list[Json]:
    """Those that still sign, each with its `secret` and `until`."""
    return [old for old in webhook.old_secrets if old["until"] > time.time()]


def rotate(webhook: Webhook, overlap_seconds: float) -> None:
    """Earlier secrets sign on too, so a call that is repeated cuts no receiver off."""
    end = time.time() + overlap_seconds
    kept = [{"secret": webhook.secret, "until": end}, *old_secrets(webhook)]
    kept = [old | {"until": min(old["until"], end)} for old in kept if overlap_seconds]
    if len(kept) > MAX_OLD_SECRETS:
        raise ConflictError(f"{MAX_OLD_SECRETS} old secrets still sign. End their overlap first.")
    webhook.secret, webhook.old_secrets = new_secret(), kept


def signed_headers(webhook: Webhook, message: WebhookMessage) -> dict[str, str]:
    timestamp = str(int(time.time()))
    content = f"{message.id}.{timestamp}.{message.payload}".encode()
    signing = [webhook.secret, *(old["secret"] for old in old_secrets(webhook))]
    return {
        "webhook-id": message.id,
        "webhook-timestamp": timestamp,
        "webhook-signature": " ".join(_signature(secret, content) for secret in signing),
        "content-type": "application/json",
    }


def _signature(secret: str, content: bytes) -> str:
    key = base64.b64decode(secret.removeprefix("whsec_"))
    return "v1," + base64.b64encode(hmac.digest(key, content, "sha256")).decode()
