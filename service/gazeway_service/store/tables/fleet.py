"""What a fleet tells us: its keys, drivers, vehicles, groups, assignments and webhooks."""

from typing import Any

from sqlalchemy import ForeignKey, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from gazeway_models.dating import GpsTime
from gazeway_models.observation import Seat
from gazeway_service.store.tables.base import (
    Base,
    Json,
    Named,
    OfFleet,
    WithId,
    new_id,
)
from gazeway_workers.settings import Backend

FOREVER = 1e11  # the end of an assignment that lasts; unlike null, it sorts last everywhere


class Key(WithId, Base):
    __tablename__ = "keys"

    name: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    scopes: Mapped[list[str]]
    from_environment: Mapped[bool] = mapped_column(default=False)
    vehicle_id: Mapped[str | None]  # that it is held to
    groups: Mapped[list[str] | None]  # likewise
    expires_at: Mapped[float | None]
    last_used_at: Mapped[float | None]
    person: Mapped[str | None]  # the provider's id for them, if it is a person's sign-in


class Link(WithId, Base):
    """A driver's way to their own records. It is no key, so no other route can take it for one."""

    __tablename__ = "links"
    __table_args__ = (Index(None, "fleet_id", "driver_id"),)

    driver_id: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    expires_at: Mapped[float]


class Driver(Named, Base):
    __tablename__ = "drivers"

    name: Mapped[str | None]
    synthetic: Mapped[bool] = mapped_column(default=False)
    search_text: Mapped[str]  # folded in Python, as SQLite folds only ASCII
    revision: Mapped[int] = mapped_column(default=0)  # a profile fitted before it rose is void
    retired_at: Mapped[float | None]


class Vehicle(Named, Base):
    __tablename__ = "vehicles"

    seat: Mapped[Seat] = mapped_column(default="left")
    seat_given: Mapped[bool] = mapped_column(default=False)  # or else it follows the fleet's
    mirrored: Mapped[bool] = mapped_column(default=False)
    backend: Mapped[Backend] = mapped_column(default="onnx")
    camera: Mapped[Json | None]
    belt_side: Mapped[Seat | None]  # as its newest clips show it, if they are not mirrored
    time_zone: Mapped[str | None]  # of its camera's clock
    gps_time: Mapped[GpsTime | None] = mapped_column(Text)
    configured: Mapped[bool] = mapped_column(default=False)  # by a person, or its first recording
    synthetic: Mapped[bool] = mapped_column(default=False)
    retired_at: Mapped[float | None]

    @property
    def retired(self) -> bool:
        return self.retired_at is not None


class Group(Named, Base):
    __tablename__ = "groups"

    name: Mapped[str | None]


class Member(Base):
    __tablename__ = "group_members"
    __table_args__ = (Index(None, "fleet_id", "kind", "member_id"),)

    fleet_id: Mapped[str] = mapped_column(ForeignKey("fleets.id"), primary_key=True)
    group_id: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str] = mapped_column(primary_key=True)  # drivers or vehicles
    member_id: Mapped[str] = mapped_column(primary_key=True)


class Assignment(WithId, Base):
    """Who drove which vehicle when. No two of one driver, or of one vehicle, overlap."""

    __tablename__ = "assignments"
    __table_args__ = (
        Index(None, "fleet_id", "vehicle_id", "end"),
        Index(None, "fleet_id", "driver_id", "end"),
        Index(None, "fleet_id", "reference", "start", "id"),
        Index(None, "fleet_id", "start", "id"),
        Index(None, "fleet_id", "watched_until"),
        Index(None, "fleet_id", "written_start"),
    )

    driver_id: Mapped[str]
    vehicle_id: Mapped[str]
    start: Mapped[float]
    end: Mapped[float]
    reference: Mapped[str | None]
    written_start: Mapped[str | None]  # by its export, so that another zone still finds it
    # With a camera that sends only alarms: up to when it was on watch, and for how much of the time
    # telematics has the vehicle moving.
    watched_until: Mapped[float | None]
    moving_share: Mapped[float | None]
    report_at: Mapped[float | None] = mapped_column(index=True)  # when to see if a webhook is due
    reported: Mapped[str | None]  # a checksum of what the last one said


class Webhook(WithId, Base):
    __tablename__ = "webhooks"

    url: Mapped[str]
    secret: Mapped[str]
    types: Mapped[list[str]]
    old_secrets: Mapped[list[Any]] = mapped_column(default=list)  # each a `secret` and `until`
    paused: Mapped[bool] = mapped_column(default=False)  # by the fleet
    paused_until: Mapped[float] = mapped_column(default=0.0)  # by its receiver
    failing_since: Mapped[float | None]  # the first failed try after the last success
    disabled_at: Mapped[float | None]
    disabled_reason: Mapped[str | None]

    @property
    def enabled(self) -> bool:
        return self.disabled_at is None


class WebhookMessage(WithId, Base):
    """The outbox, and afterwards the log."""

    __tablename__ = "deliveries"
    __table_args__ = (Index(None, "webhook_id", "created_at"),)

    webhook_id: Mapped[str] = mapped_column(ForeignKey("webhooks.id", ondelete="CASCADE"))
    driver_id: Mapped[str]
    type: Mapped[str]
    payload: Mapped[str]
    status: Mapped[str] = mapped_column(default="pending")  # then delivered or failed
    due_at: Mapped[float | None] = mapped_column(index=True)  # only while it is pending
    failures: Mapped[int] = mapped_column(default=0)  # since it was made or replayed
    attempts: Mapped[list[Any]] = mapped_column(default=list)


class AuditEntry(WithId, Base):
    __tablename__ = "audit"
    __table_args__ = (
        Index(None, "fleet_id", "created_at"),
        Index(None, "fleet_id", "action", "created_at"),
        Index(None, "fleet_id", "subject", "created_at"),
    )

    key_id: Mapped[str]
    key_name: Mapped[str]
    action: Mapped[str]
    subject: Mapped[str | None]  # the id of what it was done to
    details: Mapped[Json | None]


class Erasure(OfFleet, Base):
    """Time that was an erased driver's, of a file or of a vehicle. It names no driver.

    Nor has it a time of its own, which the audit log would tie to one.
    """

    __tablename__ = "erasures"
    __table_args__ = (Index(None, "fleet_id", "digest", "end"),)

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    digest: Mapped[str]  # of what the time belongs to
    start: Mapped[float]
    end: Mapped[float]
