"""Ends recordings, and deletes what is not to be kept."""

import time

from sqlalchemy import delete, exists, or_, select

from gazeway_service.store import events, fleets, outbox, recordings, views
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Chunk, Delivery, Evidence, Fleet, Job, Recording, Trash
from gazeway_workers.blobs import Blobs

DAY = 86400
LOG_DAYS = 30
ORPHAN_SECONDS = 60
BATCH = 200


def end_recordings(database: Database, blobs: Blobs) -> bool:
    """The video goes first, so that a recording which has ended never has one."""
    finished = select(Recording).where(
        Recording.status == "processing",
        or_(Recording.scored, Recording.error.is_not(None)),
        ~exists().where(Job.recording_id == Recording.id),
    )
    with database.read() as session:
        rows = session.scalars(finished.limit(BATCH)).all()
        trash = session.scalars(select(Trash).where(Trash.due_at <= time.time()).limit(BATCH)).all()
    for row in rows:
        if row.video:
            blobs.delete(row.video)
        with database.write(row.fleet_id) as session:
            if recording := session.scalar(finished.where(Recording.id == row.id)):
                recording.video, recording.status = None, "failed" if recording.error else "done"
                if recording.error or recording.source == "calibration":
                    session.execute(delete(Chunk).where(Chunk.recording_id == recording.id))
                if recording.source != "calibration":
                    view = views.Recording.of(recording)
                    outbox.announce(session, "recording.ended", recording, view)
    for item in trash:
        blobs.delete(item.blob)
        with database.write(item.fleet_id) as session:
            session.execute(delete(Trash).where(Trash.blob == item.blob))
    return BATCH in (len(rows), len(trash))


def end_orphaned_streams(database: Database, now: float | None = None) -> bool:
    """Those whose gateway died keep what it had saved."""
    silent = Recording.heard_at < (now or time.time()) - ORPHAN_SECONDS
    orphans = select(Recording).where(Recording.status == "live", silent)
    with database.read() as session:
        rows = session.scalars(orphans).all()
    for row in rows:
        with database.write(row.fleet_id) as session:
            if recording := session.scalar(orphans.where(Recording.id == row.id)):
                recordings.end_stream(session, recording)
    return False


def expire(database: Database, now: float | None = None) -> bool:
    now, more = now or time.time(), False
    with database.read() as session:
        ids = session.scalars(select(Fleet.id)).all()
        days = {
            fleet_id: fleets.rules_of(session, fleet_id).options.evidence_days for fleet_id in ids
        }
    for fleet_id in ids:
        old = select(Evidence.event_id).filter_by(fleet_id=fleet_id).limit(BATCH)
        old = old.where(Evidence.created_at < now - days[fleet_id] * DAY)
        logged = delete(Delivery).filter_by(fleet_id=fleet_id, due_at=None)
        with database.write(fleet_id) as session:
            for event_id in session.scalars(old).all():
                events.drop_evidence(session, event_id=event_id)
                more = True
            session.execute(logged.where(Delivery.created_at < now - LOG_DAYS * DAY))
    return more
