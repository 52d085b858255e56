"""Queues webhook messages in the transaction that makes them true, so each is made once."""

import json
import time
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_service.shapes import wall_time
from gazeway_service.store.tables import Driver, Event, Recording, Webhook, WebhookMessage

MessageType = Literal["event.created", "recording.ended"]


def announce(
    session: Session, kind: MessageType, about: Event | Recording, data: BaseModel
) -> None:
    if session.get_one(Driver, (about.fleet_id, about.driver_id)).synthetic:
        return
    for webhook in session.scalars(select(Webhook).filter_by(fleet_id=about.fleet_id)).all():
        if kind in webhook.types:
            now = wall_time(time.time()).isoformat()
            payload = {"type": kind, "timestamp": now, "data": data.model_dump(mode="json")}
            session.add(
                WebhookMessage(
                    fleet_id=about.fleet_id,
                    webhook_id=webhook.id,
                    driver_id=about.driver_id,
                    type=kind,
                    payload=json.dumps(payload),
                )
            )
