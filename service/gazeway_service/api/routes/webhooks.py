"""Webhooks, and the log of their deliveries."""

from datetime import datetime
from typing import Literal, get_args

from fastapi import APIRouter
from pydantic import Field, HttpUrl
from sqlalchemy import func, select

from gazeway_models.errors import ConflictError
from gazeway_service.api.access import Admin
from gazeway_service.api.inputs import Input, PathId
from gazeway_service.api.paging import Page, Paged
from gazeway_service.pipeline.webhooks import check_target, new_secret
from gazeway_service.shapes import Shape
from gazeway_service.store import tables
from gazeway_service.store.outbox import MessageType

router = APIRouter(tags=["webhooks"])
MAX_WEBHOOKS = 20


class NewWebhook(Input):
    url: HttpUrl
    types: list[MessageType] = Field(default=list(get_args(MessageType)), min_length=1)


class Webhook(Shape):
    id: str
    url: str
    types: list[MessageType]


class WebhookWithSecret(Webhook):
    secret: str
    """For checking signatures. Shown only now."""


class Attempt(Shape):
    at: datetime
    status: int | None
    error: str | None


class Delivery(Shape):
    id: str
    """The message's `webhook-id`."""
    type: MessageType
    status: Literal["pending", "delivered", "failed"]
    created_at: datetime
    attempts: list[Attempt]


@router.post("/webhooks", status_code=201)
def create_webhook(wanted: NewWebhook, caller: Admin) -> WebhookWithSecret:
    check_target(url := str(wanted.url), caller.gateway.settings.webhook_allow)
    count = select(func.count()).where(tables.Webhook.fleet_id == caller.fleet_id)
    row = tables.Webhook(fleet_id=caller.fleet_id, url=url, secret=new_secret(), types=wanted.types)
    with caller.write() as session:
        if session.scalars(count).one() >= MAX_WEBHOOKS:
            raise ConflictError(f"A fleet can have {MAX_WEBHOOKS} webhooks at most.")
        session.add(row)
    return WebhookWithSecret.model_validate(row, from_attributes=True)


@router.get("/webhooks")
def list_webhooks(caller: Admin, pager: Paged) -> Page[Webhook]:
    with caller.read() as session:
        return pager.query(
            session,
            select(tables.Webhook).filter_by(fleet_id=caller.fleet_id),
            (tables.Webhook.created_at, tables.Webhook.id),
            lambda row: Webhook.model_validate(row, from_attributes=True),
        )


@router.delete("/webhooks/{webhook_id}", status_code=204)
def delete_webhook(webhook_id: PathId, caller: Admin) -> None:
    with caller.write() as session:
        session.delete(caller.find(session, tables.Webhook, webhook_id))


@router.get("/webhooks/{webhook_id}/deliveries")
def list_deliveries(webhook_id: PathId, caller: Admin, pager: Paged) -> Page[Delivery]:
    """Newest first, for 30 days."""
    with caller.read() as session:
        caller.find(session, tables.Webhook, webhook_id)
        return pager.query(
            session,
            select(tables.WebhookMessage).filter_by(webhook_id=webhook_id),
            (tables.WebhookMessage.created_at, tables.WebhookMessage.id),
            lambda row: Delivery.model_validate(row, from_attributes=True),
            newest_first=True,
        )
