"""Enforces each fleet's retention periods, which count from when Gazeway received the data."""

import time
from dataclasses import replace

from sqlalchemy import Select, delete, func, select
from sqlalchemy.orm import Session

from gazeway_models import chunks
from gazeway_service.fleet import corrections
from gazeway_service.store import events, fleets, lifecycle
from gazeway_service.store.database import Database
from gazeway_service.store.tables import (
    AuditEntry,
    Chunk,
    Evidence,
    Fleet,
    Recording,
    Still,
    Upload,
    WebhookMessage,
)

DAY = 86400
WEBHOOK_LOG_DAYS = 30
AUDIT_DAYS = 730
FAILED_VIDEO_DAYS = 7  # from the failure, for a retry
BATCH = 20


def expire(database: Database, now: float | None = None) -> bool:
    with database.read() as session:
        ids = session.scalars(select(Fleet.id)).all()
    more = False
    for fleet_id in ids:
        with database.write(fleet_id) as session:
            more |= _expire(session, fleet_id, now or time.time())
    return more


def _expire(session: Session, fleet_id: str, now: float) -> bool:
    options = fleets.rules_of(session, fleet_id).options

    def older(days: float) -> Select[Recording]:
        ended = select(Recording).where(
            Recording.status.in_(("done", "failed")), Recording.stale == 0
        )
        return (
            ended.filter_by(fleet_id=fleet_id)
            .where(Recording.created_at < now - days * DAY)
            .limit(BATCH)
        )

    too_old = now - options.evidence_days * DAY
    session.execute(delete(Still).filter_by(fleet_id=fleet_id).where(Still.created_at < too_old))
    evidence = select(Evidence.event_id).filter_by(fleet_id=fleet_id).limit(BATCH)
    for event_id in (shown := session.scalars(evidence.where(Evidence.created_at < too_old)).all()):
        events.drop_evidence(session, event_id=event_id)

    spared = func.coalesce(Recording.failed_at, 0) > now - FAILED_VIDEO_DAYS * DAY
    with_video = select(Upload.recording_id).where(Upload.video.is_not(None))
    kept = older(options.video_days).where(Recording.id.in_(with_video))
    videos = session.scalars(kept.where(~spared)).all()
    for row in videos:
        corrections.discard_video(session, row)

    observed = session.scalars(
        older(options.observation_days).where(Recording.retained != "results")
    ).all()
    for row in observed:
        session.execute(delete(Chunk).where(Chunk.recording_id == row.id))
        lifecycle.expire(row, "results")

    marked = older(options.landmark_days).filter_by(backend="forest", retained="all")
    for row in (faces := session.scalars(marked).all()):
        for start in session.scalars(select(Chunk.start).filter_by(recording_id=row.id)).all():
            chunk = session.get_one(Chunk, (row.id, start))
            plain = [replace(seen, landmarks=None) for seen in chunks.decode(chunk.observations)]
            chunk.observations = chunks.encode(plain)
        lifecycle.expire(row, "angles")

    sent = delete(WebhookMessage).filter_by(fleet_id=fleet_id, due_at=None)
    session.execute(sent.where(WebhookMessage.created_at < now - WEBHOOK_LOG_DAYS * DAY))
    audited = delete(AuditEntry).filter_by(fleet_id=fleet_id)
    session.execute(audited.where(AuditEntry.created_at < now - AUDIT_DAYS * DAY))
    return bool(shown or videos or observed or faces)
