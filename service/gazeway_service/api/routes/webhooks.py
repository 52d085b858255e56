"""Webhooks, their secrets, and the log of their deliveries."""

import time
from datetime import datetime
from typing import Annotated, Literal, Self, get_args

from fastapi import APIRouter, Header
from pydantic import Field, HttpUrl
from sqlalchemy import func, select

from gazeway_models.errors import ConflictError, InputError, NotFoundError
from gazeway_service.api.access import Admin
from gazeway_service.api.inputs import AnyOf, Input, Moment, PathId
from gazeway_service.api.paging import Page, Paged, any_of
from gazeway_service.api.periods import Between
from gazeway_service.fleet.distraction import AssignmentScore
from gazeway_service.fleet.webhooks import signatures
from gazeway_service.fleet.webhooks.targets import check_target
from gazeway_service.schemas import Schema, wall_time
from gazeway_service.store import audit, outbox, tables, views
from gazeway_service.store.outbox import DisabledReason, MessageType
from gazeway_service.store.tables import WebhookMessage

router = APIRouter(tags=["webhooks"])
MAX_WEBHOOKS = 20
DAY = 86400

DeliveryStatus = Literal["pending", "delivered", "failed"]


class NewWebhook(Input):
    url: HttpUrl
    types: list[MessageType] = Field(default=list(get_args(MessageType)), min_length=1)


class WebhookChange(Input):
    url: HttpUrl | None = None
    types: list[MessageType] | None = Field(default=None, min_length=1)
    enabled: bool | None = None
    paused: bool | None = None
    """While it is, messages wait. They go out by themselves afterwards."""


class Rotation(Input):
    overlap_seconds: int = Field(default=DAY, ge=0, le=7 * DAY)
    """How long the old secret signs too. With 0, every old secret stops at once."""


class ReplayPeriod(Input):
    """When the messages were made. An end that is left out is open."""

    start: Moment | None = Field(default=None, alias="from")
    to: Moment | None = None


class Replay(Schema):
    replayed: int


class Webhook(Schema):
    id: str
    url: str
    types: list[MessageType]
    enabled: bool
    paused: bool
    failing_since: datetime | None
    """The first failed try since the last success. Null while messages get through."""
    disabled_at: datetime | None
    disabled_reason: DisabledReason | None
    """`gone` after a 410, `failing` after days without a success, or `manual`."""
    paused_until: datetime | None
    """The receiver asked for a pause, or is overloaded."""
    old_secrets_until: datetime | None
    """When the overlap after a rotation ends."""

    @classmethod
    def of(cls, row: tables.Webhook, **more: str) -> Self:
        overlaps = [old["until"] for old in signatures.old_secrets(row)]
        plain = ("id", "url", "types", "enabled", "paused", "disabled_at", "disabled_reason")
        times = {
            "failing_since": row.failing_since,
            "paused_until": row.paused_until if row.paused_until > time.time() else None,
            "old_secrets_until": max(overlaps, default=None),
        }
        return cls.model_validate({name: getattr(row, name) for name in plain} | times | more)


class WebhookWithSecret(Webhook):
    secret: str
    """For checking signatures. Shown only now."""


class Attempt(Schema):
    at: datetime
    status: int | None
    error: str | None


class Delivery(Schema):
    id: str
    """The message's `webhook-id`."""
    type: MessageType
    status: DeliveryStatus
    created_at: datetime
    attempts: list[Attempt]
    """Empty for a failed message that met a disabled webhook."""
    next_attempt_at: datetime | None = None

    @classmethod
    def of(cls, row: WebhookMessage, webhook: tables.Webhook) -> Self:
        delivery = cls.model_validate(row, from_attributes=True)
        if row.due_at is not None:
            due = max(row.due_at, row.created_at, webhook.paused_until)
            delivery.next_attempt_at = wall_time(due)
        return delivery


class EventCreated(Schema):
    type: Literal["event.created", "event.updated"]
    timestamp: datetime
    data: views.Event


class EventRetracted(Schema):
    type: Literal["event.retracted"]
    timestamp: datetime
    data: views.Retraction


class RecordingEnded(Schema):
    type: Literal["recording.ended"]
    timestamp: datetime
    data: views.Recording


class AssignmentScored(Schema):
    type: Literal["assignment.ended", "assignment.updated"]
    timestamp: datetime
    data: AssignmentScore


_receiver = APIRouter()  # never served: it puts the messages into the OpenAPI document


@_receiver.post(
    "{$request.body#/url}", status_code=204, responses={"default": {"description": "A failure"}}
)
def receive_message(
    message: EventCreated | EventRetracted | RecordingEnded | AssignmentScored,
    webhook_id: Annotated[str, Header()],
    webhook_timestamp: Annotated[int, Header()],
    webhook_signature: Annotated[str, Header()],
) -> None:
    """What Gazeway sends. Any 2xx acknowledges it."""


@router.post("/webhooks", status_code=201, callbacks=_receiver.routes)
def create_webhook(wanted: NewWebhook, caller: Admin) -> WebhookWithSecret:
    check_target(url := str(wanted.url), caller.gateway.settings.webhook_allow)
    count = select(func.count()).where(tables.Webhook.fleet_id == caller.fleet_id)
    secret = signatures.new_secret()
    row = tables.Webhook(fleet_id=caller.fleet_id, url=url, secret=secret, types=wanted.types)
    with caller.write() as session:
        if session.scalars(count).one() >= MAX_WEBHOOKS:
            raise ConflictError(f"A fleet can have {MAX_WEBHOOKS} webhooks at most.")
        session.add(row)
        session.flush()
        caller.audit(session, "created_webhook", row.id, **_terms(row))
    return WebhookWithSecret.of(row, secret=secret)


@router.get("/webhooks")
def list_webhooks(caller: Admin, pager: Paged) -> Page[Webhook]:
    with caller.read() as session:
        return pager.query(
            session,
            select(tables.Webhook).filter_by(fleet_id=caller.fleet_id),
            (tables.Webhook.created_at, tables.Webhook.id),
            Webhook.of,
        )


@router.get("/webhooks/{webhook_id}")
def get_webhook(webhook_id: PathId, caller: Admin) -> Webhook:
    with caller.read() as session:
        return Webhook.of(caller.find(session, tables.Webhook, webhook_id))


@router.patch("/webhooks/{webhook_id}")
def change_webhook(webhook_id: PathId, change: WebhookChange, caller: Admin) -> Webhook:
    """Enabling sends nothing old: replay what it missed."""
    with caller.write() as session:
        row = caller.find(session, tables.Webhook, webhook_id)
        before = _terms(row)
        row.paused = row.paused if change.paused is None else change.paused
        if change.url and (url := str(change.url)) != row.url:
            check_target(url, caller.gateway.settings.webhook_allow)
            row.url = url
            outbox.forget_failures(row)
        if change.types:
            row.types = [*change.types]
        if change.enabled and not row.enabled:
            outbox.enable(row)
        elif change.enabled is False and row.enabled:
            outbox.disable(session, row, "manual")
        caller.audit(session, "changed_webhook", row.id, **audit.changes(before, _terms(row)))
    return Webhook.of(row)


@router.delete("/webhooks/{webhook_id}", status_code=204)
def delete_webhook(webhook_id: PathId, caller: Admin) -> None:
    with caller.write() as session:
        session.delete(row := caller.find(session, tables.Webhook, webhook_id))
        caller.audit(session, "deleted_webhook", webhook_id, **_terms(row))


@router.post("/webhooks/{webhook_id}/rotate")
def rotate_secret(
    webhook_id: PathId, caller: Admin, rotation: Rotation | None = None
) -> WebhookWithSecret:
    """Makes a new secret. During the overlap, a message is signed with the old one too."""
    with caller.write() as session:
        row = caller.find(session, tables.Webhook, webhook_id)
        signatures.rotate(row, (rotation or Rotation()).overlap_seconds)
        caller.audit(session, "rotated_webhook_secret", webhook_id)
    return WebhookWithSecret.of(row, secret=row.secret)


@router.delete("/webhooks/{webhook_id}/old-secrets", status_code=204)
def end_overlap(webhook_id: PathId, caller: Admin) -> None:
    """From now on only the newest secret signs."""
    with caller.write() as session:
        caller.find(session, tables.Webhook, webhook_id).old_secrets = []
        caller.audit(session, "ended_webhook_overlap", webhook_id)


@router.get("/webhooks/{webhook_id}/deliveries")
def list_deliveries(
    webhook_id: PathId,
    caller: Admin,
    pager: Paged,
    between: Between,
    status: AnyOf[DeliveryStatus] = None,
    type: AnyOf[MessageType] = None,
) -> Page[Delivery]:
    """Newest first, for 30 days."""
    messages = select(WebhookMessage).filter_by(webhook_id=webhook_id)
    messages = messages.where(*any_of({WebhookMessage.status: status, WebhookMessage.type: type}))
    with caller.read() as session:
        webhook = caller.find(session, tables.Webhook, webhook_id)
        return pager.query(
            session,
            messages.where(*between.where(session, caller.fleet_id, WebhookMessage.created_at)),
            (WebhookMessage.created_at, WebhookMessage.id),
            lambda row: Delivery.of(row, webhook),
            newest_first=True,
        )


@router.post("/webhooks/{webhook_id}/deliveries/{delivery_id}/replay", status_code=202)
def replay_delivery(webhook_id: PathId, delivery_id: PathId, caller: Admin) -> Delivery:
    """Sends one message again under the same `webhook-id`, whatever its status."""
    with caller.write() as session:
        webhook = caller.find(session, tables.Webhook, webhook_id)
        if not outbox.replay(session, webhook, WebhookMessage.id == delivery_id):
            raise NotFoundError(f"There is no delivery with the id {delivery_id!r}.")
        caller.audit(session, "replayed_webhook", webhook_id, delivery_id=delivery_id)
        return Delivery.of(session.get_one(WebhookMessage, delivery_id), webhook)


@router.post("/webhooks/{webhook_id}/replay", status_code=202)
def replay_failed(webhook_id: PathId, caller: Admin, period: ReplayPeriod | None = None) -> Replay:
    """Sends the period's failed messages again, oldest first, each under its `webhook-id`."""
    period = period or ReplayPeriod()
    if period.start and period.to and period.start > period.to:
        raise InputError("`from` must not come after `to`.")
    which = [WebhookMessage.status == "failed"]
    # The log shows times rounded, and one that is copied from it must find its message.
    if period.start:
        which.append(WebhookMessage.created_at >= period.start.timestamp() - 1e-6)
    if period.to:
        which.append(WebhookMessage.created_at <= period.to.timestamp() + 1e-6)
    with caller.write() as session:
        webhook = caller.find(session, tables.Webhook, webhook_id)
        replayed = outbox.replay(session, webhook, *which)
        caller.audit(session, "replayed_webhook", webhook_id, replayed=replayed)
    return Replay(replayed=replayed)


def _terms(row: tables.Webhook) -> dict[str, object]:
    """For the audit log. A URL's password, path and query can hold a secret."""
    url = HttpUrl(row.url)
    target = f"{url.scheme}://{url.host}:{url.port}"
    return {"target": target, "types": row.types, "enabled": row.enabled, "paused": row.paused}
