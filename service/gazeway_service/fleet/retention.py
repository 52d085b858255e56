"""Enforces each fleet's retention periods, which count from when Gazeway received the data."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from sqlalchemy import CompoundSelect, Select, delete, exists, false, func, select, union
from sqlalchemy.orm import Session

from gazeway_models import chunks
from gazeway_service.fleet import corrections
from gazeway_service.store import events, fleets, lessons, lifecycle, short_trips, timelines
from gazeway_service.store.database import Database
from gazeway_service.store.fleets import Options
from gazeway_service.store.tables import (
    AuditEntry,
    Chunk,
    Evidence,
    Fleet,
    Recording,
    SpotCheck,
    Still,
    StoredEvent,
    StoredLook,
    Upload,
    VehicleSpeeds,
    WebhookMessage,
    unindexed,
)
from gazeway_service.store.tables.timeline import ENDED

DAY = 86400
WEBHOOK_LOG_DAYS = 30
AUDIT_DAYS = 730
SPARED_DAYS = 7  # for a failed video to be retried, and a wrong move into erased time to be undone
LOOK_SECONDS = 600.0  # where no picture is kept: for the segments of one clip to share its looks
BATCH = 20

Row = TypeVar("Row")


def expire(database: Database, now: float | None = None) -> bool:
    with database.read() as session:
        ids = session.scalars(select(Fleet.id)).all()
    more = False
    for fleet_id in ids:
        with database.write(fleet_id) as session:
            more |= _expire(session, fleet_id, now or time.time())
    return more


@dataclass(frozen=True)
class Overdue:
    """What some options no longer keep."""

    stills: Select[Still]
    evidence: Select[Evidence]
    videos: Select[Recording]
    observations: Select[Recording]
    landmarks: Select[Recording]
    recordings: Select[Recording]


def overdue(fleet_id: str, options: Options, now: float) -> Overdue:
    def older(days: float | None) -> Select[Recording]:
        ended = select(Recording).filter_by(fleet_id=fleet_id).where(Recording.is_in(ENDED))
        ended = ended.where((Recording.stale == 0) | Recording.error.is_not(None))
        return ended.where(false() if days is None else Recording.created_at < now - days * DAY)

    disputed = select(StoredEvent.id).filter_by(fleet_id=fleet_id, review="disputed")
    disputed = disputed.where(~StoredEvent.withdrawn)
    in_dispute: CompoundSelect[Any] = union(
        disputed.with_only_columns(StoredEvent.recording_id),
        select(Evidence.recording_id).where(Evidence.event_id.in_(disputed)),
    )
    too_old = now - options.evidence_days * DAY
    evidence = select(Evidence).filter_by(fleet_id=fleet_id).where(Evidence.created_at < too_old)
    spared = func.coalesce(Recording.failed_at, Recording.withheld_at, 0) > now - SPARED_DAYS * DAY
    with_video = select(Upload.recording_id).where(Upload.video.is_not(None))
    return Overdue(
        stills=select(Still).filter_by(fleet_id=fleet_id).where(Still.created_at < too_old),
        evidence=evidence.where(Evidence.event_id.not_in(disputed)),
        videos=older(options.video_days).where(Recording.id.in_(with_video), ~spared),
        observations=older(options.observation_days).where(Recording.retained != "results"),
        landmarks=older(options.landmark_days).filter_by(backend="forest", retained="all"),
        recordings=older(options.event_days).where(Recording.id.not_in(in_dispute)),
    )


def _expire(session: Session, fleet_id: str, now: float) -> bool:
    options = fleets.options_of(session, fleet_id)
    due = overdue(fleet_id, options, now)
    found: list[Sequence[Any]] = []

    def batch(query: Select[Row]) -> Sequence[Row]:
        found.append(rows := session.scalars(query.limit(BATCH)).all())
        return rows

    # Time goes with its events, or an old score would look better than it was.
    for row in batch(due.recordings):
        short_trips.expire(session, row)
        corrections.erase(session, row)
    waited = (
        Recording.withheld_at < now - SPARED_DAYS * DAY,
        unindexed(Recording.fleet_id) == fleet_id,
    )
    for row in batch(select(Recording).where(*waited, ~Recording.unzoned)):
        corrections.erase_withheld(session, row)
    if options.event_days:
        ours = unindexed(StoredEvent.fleet_id) == fleet_id
        old = StoredEvent.created_at < now - options.event_days * DAY
        events.erase(session, ours, old, StoredEvent.recording_id.is_(None))
    assert due.stills.whereclause is not None
    session.execute(delete(Still).where(due.stills.whereclause))
    looked = delete(StoredLook).filter_by(fleet_id=fleet_id)
    days = 0 if options.evidence == "off" else min(options.evidence_days, options.observation_days)
    session.execute(looked.where(StoredLook.created_at < now - max(days * DAY, LOOK_SECONDS)))
    lessons.release(session, fleet_id)
    unseeable = ~exists().where(Still.recording_id == SpotCheck.recording_id)
    session.execute(delete(SpotCheck).filter_by(fleet_id=fleet_id, outcome=None).where(unseeable))
    for event_id in {item.event_id for item in batch(due.evidence)}:
        events.drop_evidence(session, event_id=event_id)
    for row in batch(due.videos):
        corrections.discard_video(session, row)
    for row in batch(due.observations):
        session.execute(delete(Chunk).where(Chunk.recording_id == row.id))
        short_trips.expire(session, row)
        lifecycle.expire(row, "results")
    for row in batch(due.landmarks):
        for start in session.scalars(select(Chunk.start).filter_by(recording_id=row.id)).all():
            chunk = session.get_one(Chunk, (row.id, start))
            plain = [replace(seen, landmarks=None) for seen in chunks.decode(chunk.observations)]
            chunk.observations = chunks.encode(plain)
        lifecycle.expire(row, "angles")

    speeds = VehicleSpeeds
    in_use = timelines.drives(fleet_id), Recording.vehicle_id == speeds.vehicle_id
    needed = exists().where(*in_use, timelines.during(speeds.start, speeds.end))
    old = speeds.created_at < now - options.observation_days * DAY
    unused = ~needed.where(Recording.retained == "all")
    session.execute(delete(speeds).filter_by(fleet_id=fleet_id).where(old, unused))
    sent = delete(WebhookMessage).filter_by(fleet_id=fleet_id, due_at=None)
    session.execute(sent.where(WebhookMessage.created_at < now - WEBHOOK_LOG_DAYS * DAY))
    audited = delete(AuditEntry).filter_by(fleet_id=fleet_id)
    session.execute(audited.where(AuditEntry.created_at < now - AUDIT_DAYS * DAY))
    return any(found)
