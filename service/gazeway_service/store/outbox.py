"""Queues webhook messages in the transaction that makes them true, so each is made once.

A disabled webhook has no pending messages. They are kept as failed, for a replay.
"""

import json
import time
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import Session

from gazeway_models.errors import ConflictError
from gazeway_service.schemas import wall_time
from gazeway_service.store.tables import NOBODY, Driver, Vehicle, Webhook, WebhookMessage

MessageType = Literal[
    "event.created",
    "event.updated",
    "event.retracted",
    "recording.ended",
    "assignment.ended",
    "assignment.updated",
]
DisabledReason = Literal["gone", "failing", "manual"]


def announce(
    session: Session,
    kind: MessageType,
    fleet_id: str,
    driver_id: str,
    vehicle_id: str,
    data: BaseModel,
) -> None:
    """`driver_id` is whose erasure deletes the message, unless it is a retraction."""
    owner: Driver | Vehicle | None = session.get(Driver, (fleet_id, driver_id))
    if (owner := owner or session.get(Vehicle, (fleet_id, vehicle_id))) and owner.synthetic:
        return
    for webhook in session.scalars(select(Webhook).filter_by(fleet_id=fleet_id)).all():
        if kind in webhook.types:
            now = time.time()
            timestamp = wall_time(now).isoformat()
            payload = {"type": kind, "timestamp": timestamp, "data": data.model_dump(mode="json")}
            session.add(
                WebhookMessage(
                    fleet_id=fleet_id,
                    webhook_id=webhook.id,
                    driver_id=NOBODY if kind == "event.retracted" else driver_id,
                    type=kind,
                    payload=json.dumps(payload, separators=(",", ":")),
                    status="pending" if webhook.enabled else "failed",
                    due_at=now if webhook.enabled else None,
                )
            )


def disable(session: Session, webhook: Webhook, reason: DisabledReason) -> None:
    webhook.disabled_at, webhook.disabled_reason = time.time(), reason
    pending = update(WebhookMessage).filter_by(webhook_id=webhook.id, status="pending")
    session.execute(pending.values(status="failed", due_at=None))


def enable(webhook: Webhook) -> None:
    webhook.disabled_at = webhook.disabled_reason = None
    forget_failures(webhook)


def forget_failures(webhook: Webhook) -> None:
    webhook.failing_since, webhook.paused_until = None, 0.0


def replay(session: Session, webhook: Webhook, *which: ColumnElement[bool]) -> int:
    """Start these messages on the schedule afresh, and count them."""
    if not webhook.enabled:
        raise ConflictError("The webhook is disabled. Enable it first.")
    again = update(WebhookMessage).filter_by(webhook_id=webhook.id).where(*which)
    again = again.values(status="pending", due_at=time.time(), failures=0)
    return len(session.scalars(again.returning(WebhookMessage.id)).all())
