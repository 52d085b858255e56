"""Recordings, their observations, and the work that is still to be done on them."""

import time
from collections.abc import Collection
from typing import Any, Literal, get_args

from sqlalchemy import ColumnElement, Index, Text, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from gazeway_models.alarms import AlarmType, AlarmVerdict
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
    unindexed,
)
from gazeway_workers.settings import Backend

SENT = text("state = 'sent'")  # as a literal, or the planners pass over its partial index
# True of every recording. Only the fleet's list says so, which keeps SQLite's planner off that
# list's indexes elsewhere: it would walk a whole fleet in order to spare itself a small sort.
LISTED = text("sha256 != ''")
# The few whose time or driver may need a person. `timelines.unsettled` says which really do.
SUSPECT = text(
    "(may_clash OR doubt IS NOT NULL OR withheld_at IS NOT NULL OR NOT dated AND named_driver = '')"
)


State = Literal[
    "queued",
    "watching",
    "live",
    "observed",
    "checking",
    "checked",
    "scored",
    "done",
    "failing",
    "failed",
]
STATUS_OF: dict[State, Status] = {
    **dict.fromkeys(get_args(State), "processing"),
    "queued": "queued",
    "live": "live",
    "done": "done",
    "failed": "failed",
}
SCORED: tuple[State, ...] = "scored", "done"
OBSERVED: tuple[State, ...] = "observed", "checked", *SCORED  # all its observations are stored
ENDED: tuple[State, ...] = "done", "failed"
UNFINISHED = tuple(s for s, status in STATUS_OF.items() if status in ("queued", "processing"))


class _Lifecycle:
    """Where a recording stands. Only `store.lifecycle` changes these, and it draws the states."""

    state: Mapped[State] = mapped_column(Text, default="queued", index=True)
    error: Mapped[str | None]  # why it failed, or why the scorer's last try did
    failed_at: Mapped[float | None]
    retained: Mapped[Retained] = mapped_column(default="all")  # what retention has left of it
    # What the scorer owes it
    stale: Mapped[int] = mapped_column(default=0, index=True)  # changes since it was scored
    learned_from: Mapped[bool] = mapped_column(default=False)  # by its present drivers' profiles
    revision: Mapped[int] = mapped_column(default=0)  # a scoring begun before it rose is void

    @property
    def status(self) -> Status:
        return STATUS_OF[self.state]

    @property
    def ended(self) -> bool:
        return self.state in ENDED

    @property
    def observed(self) -> bool:
        return self.state in OBSERVED

    @property
    def scored(self) -> bool:
        return self.state in SCORED

    @property
    def rescorable(self) -> bool:
        return self.retained == "all"

    @classmethod
    def is_in(cls, states: Collection[State]) -> ColumnElement[bool]:
        """Beside a narrower condition: nearly all are `done`, so this index would not help."""
        return unindexed(cls.state).in_(states)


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
        Index(None, "fleet_id", "alarm", "ended_at"),
        Index(None, "fleet_id", "created_at", sqlite_where=LISTED, postgresql_where=LISTED),
        Index(None, "fleet_id", "ended_at", sqlite_where=LISTED, postgresql_where=LISTED),
        Index(
            "ix_recordings_suspect",
            "fleet_id",
            "ended_at",
            sqlite_where=SUSPECT,
            postgresql_where=SUSPECT,
        ),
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
    claims: Mapped[Json | None]  # what each source said; `store.dating` makes the next five of it
    dated: Mapped[bool]  # False if `started_at` is in doubt, or only the time of the upload
    dated_by: Mapped[str | None]  # gps, clock or overlay, where nobody gave the time
    time_zone: Mapped[str | None]  # that a clock was read in
    unzoned: Mapped[bool] = mapped_column(default=False)  # a clock was read by a guess at its zone
    doubt: Mapped[str | None]
    duration: Mapped[float | None]
    triggered: Mapped[bool] = mapped_column(default=False)
    alarm: Mapped[AlarmType | None] = mapped_column(Text)  # what its camera claims to have seen
    seat: Mapped[Seat]
    seat_given: Mapped[bool] = mapped_column(default=False)  # so the fleet's default is not its
    misread: Mapped[bool] = mapped_column(default=False)  # in the right seat, another face drives
    mirrored: Mapped[bool]
    belt_side: Mapped[Seat | None]  # as its vehicle's clips show it, if they are not mirrored
    backend: Mapped[Backend]
    estimator: Mapped[str]
    shows_driver: Mapped[bool] = mapped_column(default=False)
    speeds: Mapped[Json | None] = mapped_column(deferred=True)  # as stated for it
    gps: Mapped[Json | None] = mapped_column(deferred=True)  # its camera's own speeds
    erased: Mapped[list[Any] | None]  # the periods of it that were an erased driver's
    withheld: Mapped[list[Any] | None]  # those that may have been, and are kept out of sight
    withheld_at: Mapped[float | None] = mapped_column(index=True)
    may_clash: Mapped[bool] = mapped_column(default=False)  # its driver was once elsewhere too
    import_terms: Mapped[Json | None] = mapped_column(deferred=True)  # digests of its last import's

    upload: Mapped["Upload | None"] = _part()
    stream: Mapped["StreamState | None"] = _part()
    results: Mapped["Results"] = _part()

    def basis(self, calibration: str) -> str:
        """The kind of time that it holds, under a profile of this calibration."""
        if self.triggered:
            return "triggered"
        return "provisional" if calibration == "provisional" else "ranked"

    @property
    def camera(self) -> tuple[str, Seat, bool]:
        """How its pictures were read."""
        return self.estimator, self.seat, self.mirrored

    @property
    def sender(self) -> str:
        """Its vehicle, or else its driver."""
        return self.vehicle_id or f"/{self.named_driver}"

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
    request: Mapped[Json | None] = mapped_column(deferred=True)  # a calibration's labels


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
    alarm_verdict: Mapped[AlarmVerdict | None] = mapped_column(Text)
    alarm_reason: Mapped[str | None]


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
