"""Ends recordings, and deletes the video that they leave behind."""

import logging
import time

from sqlalchemy import delete, exists, or_, select

from gazeway_service.store import fleets, outbox, recordings, views
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Chunk, Job, Recording, Trash
from gazeway_workers.blobs import Blobs

ORPHAN_SECONDS = 60
BATCH = 200

log = logging.getLogger(__name__)


def end_recordings(database: Database, blobs: Blobs) -> bool:
    """The video goes first, so that a recording which has ended has none, unless it is kept."""
    finished = select(Recording).where(
        Recording.status == "processing",
        or_(Recording.scored, Recording.error.is_not(None)),
        ~exists().where(Job.recording_id == Recording.id),
    )
    with database.read() as session:
        rows = session.scalars(finished.limit(BATCH)).all()
        trash = session.scalars(select(Trash).where(Trash.due_at <= time.time()).limit(BATCH)).all()
        keeping = {
            r.fleet_id for r in rows if fleets.rules_of(session, r.fleet_id).options.video_days
        }
    for row in rows:
        kept = row.fleet_id in keeping and row.source == "upload"
        if row.video and not kept:
            blobs.delete(row.video)
        with database.write(row.fleet_id) as session:
            if recording := session.scalar(finished.where(Recording.id == row.id)):
                recording.video = recording.video if kept else None
                recording.status = "failed" if recording.error else "done"
                log.info("Ended", extra={"recording_id": row.id, "status": recording.status})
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
