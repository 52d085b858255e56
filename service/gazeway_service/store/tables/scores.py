"""What the scorer makes of a timeline: tallies, events and profiles."""

import time

from sqlalchemy import ForeignKey, Index, text
from sqlalchemy.orm import Mapped, mapped_column

from gazeway_models.attention.events import EventType, Severity, behaviour_of
from gazeway_models.observation import Seat
from gazeway_models.zones import profile
from gazeway_service.store.tables.base import (
    Base,
    Json,
    OfFleet,
    WithId,
    of_recording,
)

_ORPHAN = text("file_sha256 IS NOT NULL")
HELD, WRONG = text("held_by IS NOT NULL"), text("review_reason = 'wrong'")


class StoredTally(OfFleet, Base):
    """Sums over at most a minute of one stint, which no other recording covers."""

    __tablename__ = "tallies"
    __table_args__ = (
        Index(None, "fleet_id", "driver_id", "start"),
        Index(None, "fleet_id", "vehicle_id", "start"),
        Index(None, "fleet_id", "start"),
    )

    recording_id: Mapped[str] = of_recording(primary_key=True)
    start: Mapped[float] = mapped_column(primary_key=True)
    end: Mapped[float]
    driver_id: Mapped[str]
    vehicle_id: Mapped[str]
    basis: Mapped[str]  # ranked, provisional or triggered
    moving: Mapped[float]
    observed: Mapped[float]
    off_road: Mapped[float]
    unknown_speed: Mapped[float] = mapped_column(default=0.0)
    figures: Mapped[Json]


class Block(Base):
    """A driver's tallies and events, summed over an aligned stretch of time for the ranking."""

    __tablename__ = "blocks"
    __table_args__ = (
        Index(None, "fleet_id", "driver_id", "length", "start"),
        {"sqlite_with_rowid": False},  # so that the fleet's blocks of one time lie together
    )

    fleet_id: Mapped[str] = mapped_column(ForeignKey("fleets.id"), primary_key=True)
    length: Mapped[int] = mapped_column(primary_key=True)
    start: Mapped[int] = mapped_column(primary_key=True)
    driver_id: Mapped[str] = mapped_column(primary_key=True)
    ranked: Mapped[float]
    moving: Mapped[float]
    observed: Mapped[float]
    burden: Mapped[float]
    triggered_moving: Mapped[float]
    triggered_observed: Mapped[float]
    triggered_burden: Mapped[float]
    unknown_speed: Mapped[float]
    lead_up: Mapped[float]


class StoredEvent(WithId, Base):
    __tablename__ = "events"
    __table_args__ = (
        Index(None, "fleet_id", "driver_id", "at"),
        Index(None, "fleet_id", "vehicle_id", "at"),
        Index(None, "fleet_id", "at"),
        Index(None, "fleet_id", "type", "at"),
        Index(None, "fleet_id", "review", "at"),
        Index(None, "fleet_id", "position"),
        Index(None, "fleet_id", "file_sha256", sqlite_where=_ORPHAN, postgresql_where=_ORPHAN),
        Index(None, "fleet_id", "held_by", sqlite_where=HELD, postgresql_where=HELD),
        Index(None, "fleet_id", "reviewed_at", sqlite_where=WRONG, postgresql_where=WRONG),
    )

    # It outlives its recording, withdrawn, so that readers of the feed learn of the deletion.
    recording_id: Mapped[str | None] = mapped_column(
        ForeignKey("recordings.id", ondelete="SET NULL"), index=True
    )
    file_sha256: Mapped[str | None]  # of that deleted recording, in case its file comes again
    driver_id: Mapped[str]
    vehicle_id: Mapped[str]
    assignment_id: Mapped[str | None]
    reference: Mapped[str | None]  # of that assignment
    type: Mapped[EventType]
    zone: Mapped[str | None]
    start: Mapped[float]  # in its recording
    end: Mapped[float]
    at: Mapped[float]
    seconds: Mapped[float]
    severity: Mapped[Severity]
    speed_kmh: Mapped[float | None]
    latitude: Mapped[float | None]
    longitude: Mapped[float | None]
    explanation: Mapped[str]
    basis: Mapped[str]
    counted: Mapped[bool]  # False for the copy in a recording that repeats another
    tentative: Mapped[bool] = mapped_column(default=False)  # it is `doubted`, and not confirmed
    doubted: Mapped[bool] = mapped_column(default=False)  # by the analysis
    found_type: Mapped[EventType | None]  # by the analysis, if a reviewer has corrected `type`
    added_by: Mapped[str | None]  # the reviewer, if no analysis found it
    announced: Mapped[bool] = mapped_column(default=False)  # `event.created` is not due any more
    withdrawn: Mapped[bool] = mapped_column(default=False)
    traits: Mapped[Json | None]  # by which later events are compared with it, if it was wrong
    held_by: Mapped[str | None]  # the wrong event that this is like. It is `withdrawn` meanwhile
    unlearned: Mapped[bool] = mapped_column(default=False)  # it was wrong, and is to teach nothing
    review: Mapped[str | None]  # this and the next seven are the verdict in force
    review_reason: Mapped[str | None]
    review_type: Mapped[str | None]
    review_note: Mapped[str | None]
    review_answer: Mapped[str | None]
    review_statement: Mapped[str | None]
    reviewed_by: Mapped[str | None]
    reviewed_at: Mapped[float | None]
    evidence: Mapped[list[str]] = mapped_column(default=list)
    position: Mapped[int | None]  # in the feed
    updated_at: Mapped[float] = mapped_column(default=time.time)

    @property
    def behaviour(self) -> EventType:
        """As it was found."""
        return behaviour_of(self.found_type or self.type)

    @property
    def until(self) -> float:
        return self.at + self.end - self.start


class StoredReview(OfFleet, Base):
    """One verdict in an event's history. The pieces of a split event have it under one id."""

    __tablename__ = "reviews"
    __table_args__ = (Index(None, "fleet_id", "driver_id"),)

    event_id: Mapped[str] = mapped_column(
        ForeignKey("events.id", ondelete="CASCADE"), primary_key=True
    )
    id: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[float]
    driver_id: Mapped[str]  # whose event it was at the time
    status: Mapped[str]
    reason: Mapped[str | None]  # of a dismissal
    type: Mapped[str | None]  # that the event really was
    note: Mapped[str | None]  # the manager's own
    answer: Mapped[str | None]  # to the driver
    statement: Mapped[str | None]
    by: Mapped[str]
    undone_at: Mapped[float | None]
    undone_by: Mapped[str | None]


class SpotCheck(WithId, Base):
    """A recording that raised nothing, drawn by lot for a reviewer, so that misses are measured."""

    __tablename__ = "spot_checks"
    __table_args__ = (Index(None, "fleet_id", "created_at"),)

    recording_id: Mapped[str] = of_recording(unique=True)
    kind: Mapped[str]  # refuted_alarm or near_miss
    t: Mapped[float | None]  # of the near miss
    outcome: Mapped[str | None]
    checked_by: Mapped[str | None]


class ErasedEvent(WithId, Base):
    """All that is left of an event, so that readers of the feed erase it too."""

    __tablename__ = "erased_events"
    __table_args__ = (Index(None, "fleet_id", "position"),)

    position: Mapped[int]


STRIP = "strip"


class Evidence(OfFleet, Base):
    __tablename__ = "evidence"

    event_id: Mapped[str] = mapped_column(
        ForeignKey("events.id", ondelete="CASCADE"), primary_key=True
    )
    kind: Mapped[str] = mapped_column(primary_key=True)  # still, clip, or strip:RECORDING_ID
    recording_id: Mapped[str] = of_recording(index=True)  # that it was cut from
    t: Mapped[float | None]  # the moment shown, in that recording; revision 1 did not keep it
    created_at: Mapped[float] = mapped_column(default=time.time, index=True)
    content: Mapped[bytes] = mapped_column(deferred=True)

    @property
    def form(self) -> str:
        """As its event lists it. A strip has a part in each recording."""
        return self.kind.partition(":")[0]


class Still(OfFleet, Base):
    """A strip's frame, or the picture of a near miss, in case a rescoring makes an event of it."""

    __tablename__ = "stills"
    __table_args__ = (Index(None, "fleet_id", "created_at"),)

    recording_id: Mapped[str] = of_recording(primary_key=True)
    t: Mapped[float] = mapped_column(primary_key=True)
    zone: Mapped[str]  # as it was first read
    created_at: Mapped[float] = mapped_column(default=time.time)
    content: Mapped[bytes] = mapped_column(deferred=True)


class StoredProfile(WithId, Base):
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


class ProfileReset(Base):
    """A driver's profile in a vehicle learns nothing from recordings received before this."""

    __tablename__ = "profile_resets"

    fleet_id: Mapped[str] = mapped_column(ForeignKey("fleets.id"), primary_key=True)
    driver_id: Mapped[str] = mapped_column(primary_key=True)
    vehicle_id: Mapped[str] = mapped_column(primary_key=True)
    estimator: Mapped[str] = mapped_column(primary_key=True)
    seat: Mapped[Seat] = mapped_column(primary_key=True)
    at: Mapped[float]


class FleetForest(WithId, Base):
    """Fridman's global model, from the calibrations of the fleet's drivers."""

    __tablename__ = "fleet_forests"

    estimator: Mapped[str]
    seat: Mapped[Seat]
    profiles: Mapped[list[str]]
    trained: Mapped[bool] = mapped_column(default=False)
    forest: Mapped[bytes | None] = mapped_column(deferred=True)
