"""Recordings, their observations, and the work that is still to be done on them."""

import time
from typing import Any

from sqlalchemy import Index, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from gazeway_models.observation import Seat
from gazeway_models.zones.profile import Calibration
from gazeway_service.schemas import Status
from gazeway_service.store.tables.base import (
    Base,
    Json,
    OfFleet,
    Retained,
    WithId,
    of_recording,
)
from gazeway_workers.settings import Backend

SENT = text("state = 'sent'")  # as a literal, or the planners pass over its partial index
# True of every recording. Only the fleet's list says so, which keeps SQLite's planner off that
# list's indexes elsewhere: it would walk a whole fleet in order to spare itself a small sort.
LISTED = text("sha256 != ''")


class _Lifecycle:
    """Where a recording stands. Only `store.lifecycle` changes these."""

    status: Mapped[Status] = mapped_column(default="queued", index=True)
    error: Mapped[str | None]
    failed_at: Mapped[float | None]
    observed: Mapped[bool] = mapped_column(default=False)  # all its observations are stored
    scored: Mapped[bool] = mapped_column(default=False)
    stale: Mapped[int] = mapped_column(default=0, index=True)  # changes since it was scored
    learned_from: Mapped[bool] = mapped_column(default=False)  # by its present drivers' profiles
    revision: Mapped[int] = mapped_column(default=0)  # a scoring begun before it rose is void
    retained: Mapped[Retained] = mapped_column(default="all")  # what retention has left of it

    @property
    def rescorable(self) -> bool:
        return self.retained == "all"


def _part() -> Any:
    return relationship(lazy="joined", cascade="all, delete-orphan", passive_deletes=True)


class Recording(_Lifecycle, WithId, Base):
    """A stretch of one vehicle's timeline, whichever way it came in."""

    __tablename__ = "recordings"
    __table_args__ = (
        Index(None, "fleet_id", "vehicle_id", "ended_at"),
        Index(None, "fleet_id", "named_driver", "ended_at"),
        Index(None, "fleet_id", "sha256"),
        Index(None, "fleet_id", "file_name"),
        Index(None, "fleet_id", "reference"),
        Index(None, "fleet_id", "created_at", sqlite_where=LISTED, postgresql_where=LISTED),
        Index(None, "fleet_id", "ended_at", sqlite_where=LISTED, postgresql_where=LISTED),
    )

    vehicle_id: Mapped[str]
    named_driver: Mapped[str]  # stands for all of it; with NOBODY, the assignments decide
    source: Mapped[str]  # upload, table, live, calibration or demo
    sha256: Mapped[str]
    file_name: Mapped[str | None]
    reference: Mapped[str | None]  # the caller's own
    sent_by: Mapped[str | None]  # the key's name
    started_at: Mapped[float]
    ended_at: Mapped[float]
    dated: Mapped[bool]  # False if `started_at` is only the time of the upload
    dated_by: Mapped[str | None]  # gps or clock, where nobody gave the time
    unzoned: Mapped[bool] = mapped_column(default=False)  # a clock was read as UTC, for want of one
    duration: Mapped[float | None]
    triggered: Mapped[bool] = mapped_column(default=False)
    seat: Mapped[Seat]
    mirrored: Mapped[bool]
    backend: Mapped[Backend]
    estimator: Mapped[str]
    shows_driver: Mapped[bool] = mapped_column(default=False)
    speeds: Mapped[Json | None] = mapped_column(deferred=True)  # as stated for it
    gps: Mapped[Json | None] = mapped_column(deferred=True)  # its camera's own speeds
    erased: Mapped[list[Any] | None]  # the periods of it that were an erased driver's

    upload: Mapped["Upload | None"] = _part()
    stream: Mapped["StreamState | None"] = _part()
    results: Mapped["Results"] = _part()

    @property
    def video(self) -> str | None:
        return self.upload.video if self.upload else None


class Upload(OfFleet, Base):
    """A recording's video, and how far the workers have come with it."""

    __tablename__ = "uploads"

    recording_id: Mapped[str] = of_recording(primary_key=True)
    video: Mapped[str | None] = mapped_column(index=True)  # its blob, until that is deleted
    survey: Mapped[Json | None] = mapped_column(deferred=True)
    segments: Mapped[int] = mapped_column(default=0)
    segments_done: Mapped[int] = mapped_column(default=0)
    looked_again: Mapped[bool] = mapped_column(default=False)  # its one second look has begun
    # A calibration's labels, or the terms of its last import.
    request: Mapped[Json | None] = mapped_column(deferred=True)


class StreamState(OfFleet, Base):
    __tablename__ = "streams"

    recording_id: Mapped[str] = of_recording(primary_key=True)
    heard_at: Mapped[float] = mapped_column(default=time.time)  # when its gateway last saved it
    interruption: Mapped[str | None]  # why we, and not its sender, ended it
    failed_frames: Mapped[int] = mapped_column(default=0)


class Results(OfFleet, Base):
    """A recording's own, over all who drove in it."""

    __tablename__ = "results"

    recording_id: Mapped[str] = of_recording(primary_key=True)
    calibration: Mapped[Calibration | None]
    classifier: Mapped[str | None]
    score: Mapped[int | None]
    score_interval: Mapped[list[Any] | None]
    coverage: Mapped[float | None]
    unknown_motion: Mapped[bool] = mapped_column(default=False)
    counted_seconds: Mapped[float | None]  # less what another recording already covers
    zone_seconds: Mapped[Json] = mapped_column(default=dict)
    warnings: Mapped[list[str]] = mapped_column(default=list)
    tally: Mapped[Json | None] = mapped_column(deferred=True)
    glances: Mapped[bytes | None] = mapped_column(deferred=True)
    yawns: Mapped[bytes | None] = mapped_column(deferred=True)
    gaze_map: Mapped[Json | None] = mapped_column(deferred=True)


class Chunk(OfFleet, Base):
    """One segment's observations. Its key makes a job done twice count once."""

    __tablename__ = "chunks"

    recording_id: Mapped[str] = of_recording(primary_key=True)
    start: Mapped[float] = mapped_column(primary_key=True)
    end: Mapped[float]
    observations: Mapped[bytes]
    readings: Mapped[bytes | None]  # each one's zone, confidence and reason


class Job(WithId, Base):
    """The ledger. A job is deleted in the transaction that stores its result."""

    __tablename__ = "jobs"
    __table_args__ = (
        Index("ix_jobs_order", "fleet_id", "estimator", "lane", "turn", "created_at", "position"),
        Index("ix_jobs_sender", "fleet_id", "sender", "lane", "turn"),
        Index("ix_jobs_sent", "estimator", sqlite_where=SENT, postgresql_where=SENT),
    )

    recording_id: Mapped[str | None] = of_recording(index=True)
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


class Trash(OfFleet, Base):
    """A blob that no recording holds, to be deleted even if this process dies first."""

    __tablename__ = "trash"

    blob: Mapped[str] = mapped_column(primary_key=True)
    due_at: Mapped[float] = mapped_column(default=0.0)
