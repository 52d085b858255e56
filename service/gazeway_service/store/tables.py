"""The database's tables. Every row belongs to a fleet.

Times are Unix seconds, which SQLite and PostgreSQL both keep exactly and can do sums with.
A change here needs a migration, and a test says so.
"""

import time
import uuid
from typing import Any, ClassVar

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, Index, MetaData, Text, text
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from gazeway_models.attention.events import EventType, Severity
from gazeway_models.observation import Seat
from gazeway_models.zones import profile
from gazeway_models.zones.profile import Calibration
from gazeway_service.shapes import Status
from gazeway_workers.settings import Backend

NO_VEHICLE = ""
Json = dict[str, Any]
_TEXT: tuple[object, ...] = (str, Seat, Backend, Status, Calibration, EventType, Severity)
SENT = text("state = 'sent'")  # as a literal, or the planners pass over its partial index
_JSON: tuple[object, ...] = (Json, list[Any], list[str])


def new_id() -> str:
    return uuid.uuid4().hex


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        **dict.fromkeys(_TEXT, Text),
        **dict.fromkeys(_JSON, JSON(none_as_null=True)),
        float: Double,
        int: BigInteger,
    }


class Fleet(Base):
    __tablename__ = "fleets"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    name: Mapped[str] = mapped_column(unique=True)
    policy: Mapped[Json] = mapped_column(default=dict)
    zones: Mapped[Json | None]
    options: Mapped[Json] = mapped_column(default=dict)
    feed_position: Mapped[int] = mapped_column(default=0)


class _OfFleet:
    fleet_id: Mapped[str] = mapped_column(ForeignKey("fleets.id"), sort_order=-1)


class _Row(_OfFleet):
    id: Mapped[str] = mapped_column(primary_key=True, default=new_id, sort_order=-2)
    created_at: Mapped[float] = mapped_column(default=time.time)


class _Named:
    """Known by the fleet's own id for it."""

    fleet_id: Mapped[str] = mapped_column(ForeignKey("fleets.id"), primary_key=True, sort_order=-2)
    id: Mapped[str] = mapped_column(primary_key=True, sort_order=-1)
    created_at: Mapped[float] = mapped_column(default=time.time)


def _of_recording(**options: Any) -> Any:
    return mapped_column(ForeignKey("recordings.id", ondelete="CASCADE"), **options)


class Key(_Row, Base):
    __tablename__ = "keys"

    name: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    scopes: Mapped[list[str]]
    from_environment: Mapped[bool] = mapped_column(default=False)


class Driver(_Named, Base):
    __tablename__ = "drivers"
    __table_args__ = (Index(None, "fleet_id", "sort_key", "id"),)

    name: Mapped[str | None]
    synthetic: Mapped[bool] = mapped_column(default=False)
    search_text: Mapped[str]  # folded in Python, as SQLite folds only ASCII
    revision: Mapped[int] = mapped_column(default=0)  # a scorer's work is void if this changed
    standing: Mapped[Json] = mapped_column(default=dict)
    sort_key: Mapped[float] = mapped_column(default=1.0)


class Vehicle(_Named, Base):
    __tablename__ = "vehicles"

    seat: Mapped[Seat] = mapped_column(default="left")
    mirrored: Mapped[bool] = mapped_column(default=False)
    backend: Mapped[Backend] = mapped_column(default="onnx")
    camera: Mapped[Json | None]


class Recording(_Row, Base):
    __tablename__ = "recordings"
    __table_args__ = (
        Index(None, "fleet_id", "driver_id", "started_at"),
        Index(None, "fleet_id", "driver_id", "ended_at"),
        Index(None, "fleet_id", "driver_id", "sha256"),
    )

    driver_id: Mapped[str]
    vehicle_id: Mapped[str]
    source: Mapped[str]  # upload, live, calibration or demo
    status: Mapped[Status] = mapped_column(default="queued", index=True)
    error: Mapped[str | None]
    failed_at: Mapped[float | None]
    interruption: Mapped[str | None]  # why we, and not its sender, ended a stream
    failed_frames: Mapped[int | None]  # of a stream, on which we met an error
    started_at: Mapped[float]
    ended_at: Mapped[float]
    dated: Mapped[bool]  # False if `started_at` is only the time of the upload
    duration: Mapped[float | None]
    seat: Mapped[Seat]
    mirrored: Mapped[bool]
    backend: Mapped[Backend]
    estimator: Mapped[str]
    triggered: Mapped[bool] = mapped_column(default=False)
    sha256: Mapped[str]
    video: Mapped[str | None]  # its blob, until that is deleted
    speeds: Mapped[Json | None] = mapped_column(deferred=True)
    request: Mapped[Json | None] = mapped_column(
        deferred=True
    )  # a calibration's labels and options

    survey: Mapped[Json | None] = mapped_column(deferred=True)
    shows_driver: Mapped[bool] = mapped_column(default=False)
    heard_at: Mapped[float | None]  # when its gateway last saved it, while it is live
    segments: Mapped[int] = mapped_column(default=0)
    segments_done: Mapped[int] = mapped_column(default=0)
    observed: Mapped[bool] = mapped_column(default=False)  # all its observations are stored
    stale: Mapped[int] = mapped_column(default=0, index=True)  # changes since it was scored
    scored: Mapped[bool] = mapped_column(default=False)
    expired: Mapped[bool] = mapped_column(default=False)  # its observations are gone
    landmarks_expired: Mapped[bool] = mapped_column(default=False)
    teaches: Mapped[bool] = mapped_column(default=True)  # whether profiles may learn from it

    calibration: Mapped[Calibration | None]
    classifier: Mapped[str | None]
    score: Mapped[int | None]
    coverage: Mapped[float | None]
    counted_seconds: Mapped[float | None]  # less what another recording already covers
    zone_seconds: Mapped[Json] = mapped_column(default=dict)
    warnings: Mapped[list[str]] = mapped_column(default=list)
    tally: Mapped[Json | None] = mapped_column(deferred=True)
    glances: Mapped[bytes | None] = mapped_column(deferred=True)
    gaze_map: Mapped[Json | None] = mapped_column(deferred=True)

    @hybrid_property
    def fixed(self) -> bool:
        """Retention has taken what a rescoring would need."""
        return self.expired | self.landmarks_expired


class Chunk(_OfFleet, Base):
    """One segment's observations. Its key makes a job done twice count once."""

    __tablename__ = "chunks"

    recording_id: Mapped[str] = _of_recording(primary_key=True)
    start: Mapped[float] = mapped_column(primary_key=True)
    end: Mapped[float]
    observations: Mapped[bytes]
    readings: Mapped[bytes | None]  # each one's zone, confidence and reason


class Job(_Row, Base):
    """The ledger. A job is deleted in the transaction that stores its result."""

    __tablename__ = "jobs"
    __table_args__ = (
        Index("ix_jobs_order", "fleet_id", "estimator", "lane", "turn", "created_at", "position"),
        Index("ix_jobs_sender", "fleet_id", "sender", "lane", "turn"),
        Index("ix_jobs_sent", "estimator", sqlite_where=SENT, postgresql_where=SENT),
    )

    recording_id: Mapped[str | None] = _of_recording(index=True)
    estimator: Mapped[str]
    task: Mapped[Json] = mapped_column(deferred=True)
    state: Mapped[str] = mapped_column(default="ready")  # or sent
    lane: Mapped[int]
    sender: Mapped[str | None]  # whose turns it takes: a vehicle's, or a driver's who named none
    turn: Mapped[int] = mapped_column(default=0)
    position: Mapped[int] = mapped_column(default=0)
    ticket: Mapped[str | None]
    due_at: Mapped[float] = mapped_column(default=0.0)
    failures: Mapped[int] = mapped_column(default=0)


class Tally(_OfFleet, Base):
    """Sums over at most a minute that no other recording of the driver covers."""

    __tablename__ = "tallies"
    __table_args__ = (Index(None, "fleet_id", "driver_id", "start"),)

    recording_id: Mapped[str] = _of_recording(primary_key=True)
    start: Mapped[float] = mapped_column(primary_key=True)
    end: Mapped[float]
    driver_id: Mapped[str]
    basis: Mapped[str]  # ranked, provisional or triggered
    moving: Mapped[float]
    observed: Mapped[float]
    off_road: Mapped[float]
    figures: Mapped[Json]


class Event(_Row, Base):
    __tablename__ = "events"
    __table_args__ = (
        Index(None, "fleet_id", "driver_id", "at"),
        Index(None, "fleet_id", "at"),
        Index(None, "fleet_id", "position"),
    )

    # It outlives its recording, withdrawn, so that readers of the feed learn of the deletion.
    recording_id: Mapped[str | None] = mapped_column(
        ForeignKey("recordings.id", ondelete="SET NULL"), index=True
    )
    driver_id: Mapped[str]
    vehicle_id: Mapped[str]
    type: Mapped[EventType]
    zone: Mapped[str | None]
    start: Mapped[float]  # in its recording
    end: Mapped[float]
    at: Mapped[float]
    seconds: Mapped[float]
    severity: Mapped[Severity]
    speed_kmh: Mapped[float | None]
    explanation: Mapped[str]
    basis: Mapped[str]
    counted: Mapped[bool]  # False for the copy in a recording that repeats another
    withdrawn: Mapped[bool] = mapped_column(default=False)
    review: Mapped[str | None]
    review_note: Mapped[str | None]
    reviewed_by: Mapped[str | None]
    reviewed_at: Mapped[float | None]
    evidence: Mapped[list[str]] = mapped_column(default=list)
    position: Mapped[int | None]  # in the feed
    updated_at: Mapped[float] = mapped_column(default=time.time)


class Evidence(_OfFleet, Base):
    __tablename__ = "evidence"

    event_id: Mapped[str] = mapped_column(
        ForeignKey("events.id", ondelete="CASCADE"), primary_key=True
    )
    kind: Mapped[str] = mapped_column(primary_key=True)  # still or clip
    recording_id: Mapped[str] = _of_recording(index=True)  # that it was cut from
    created_at: Mapped[float] = mapped_column(default=time.time, index=True)
    content: Mapped[bytes] = mapped_column(deferred=True)


class Profile(_Row, Base):
    __tablename__ = "profiles"
    __table_args__ = (Index(None, "fleet_id", "driver_id"), Index(None, "fleet_id", "vehicle_id"))

    driver_id: Mapped[str]
    vehicle_id: Mapped[str]
    estimator: Mapped[str]
    seat: Mapped[Seat]
    origin: Mapped[str]  # learned, guided or imported
    version: Mapped[int]
    updated_at: Mapped[float] = mapped_column(default=time.time)
    body: Mapped[Json]  # without the guide and the forest, which are large
    guide: Mapped[Json | None] = mapped_column(deferred=True)
    forest: Mapped[bytes | None] = mapped_column(deferred=True)
    quality: Mapped[Json | None]
    sources: Mapped[list[str]] = mapped_column(default=list)  # recordings

    def whole(self) -> profile.Profile:
        guide = profile.Guide.model_validate(self.guide) if self.guide else None
        rest = {"guide": guide, "forest": self.forest}
        return profile.Profile.model_validate(self.body).model_copy(update=rest)


class FleetForest(_Row, Base):
    """Fridman's global model, from the calibrations of the fleet's drivers."""

    __tablename__ = "fleet_forests"

    estimator: Mapped[str]
    seat: Mapped[Seat]
    profiles: Mapped[list[str]]
    trained: Mapped[bool] = mapped_column(default=False)
    forest: Mapped[bytes | None] = mapped_column(deferred=True)


class Webhook(_Row, Base):
    __tablename__ = "webhooks"

    url: Mapped[str]
    secret: Mapped[str]
    types: Mapped[list[str]]
    old_secrets: Mapped[list[Any]] = mapped_column(default=list)  # each a `secret` and `until`
    paused_until: Mapped[float] = mapped_column(default=0.0)
    failing_since: Mapped[float | None]  # the first failed try after the last success
    disabled_at: Mapped[float | None]
    disabled_reason: Mapped[str | None]

    @property
    def enabled(self) -> bool:
        return self.disabled_at is None


class WebhookMessage(_Row, Base):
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


class AuditEntry(_Row, Base):
    __tablename__ = "audit"
    __table_args__ = (Index(None, "fleet_id", "created_at"),)

    key_id: Mapped[str]
    key_name: Mapped[str]
    action: Mapped[str]
    subject: Mapped[str | None]  # the id of what it was done to


class Trash(_OfFleet, Base):
    """A blob that no recording holds, to be deleted even if this process dies first."""

    __tablename__ = "trash"

    blob: Mapped[str] = mapped_column(primary_key=True)
    due_at: Mapped[float] = mapped_column(default=0.0)
