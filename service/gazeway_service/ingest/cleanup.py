"""Ends recordings, and deletes the video that they leave behind."""

import logging
import time

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from gazeway_service.store import fleets, lifecycle, motion, observations, outbox, stills, views
from gazeway_service.store.database import Database
from gazeway_service.store.tables import NOBODY, Recording, StreamState, Trash
from gazeway_workers.blobs import Blobs, StoreUnavailableError

ORPHAN_SECONDS = 45
BATCH = 200
RETRY_SECONDS = 30  # after a deletion that failed

log = logging.getLogger(__name__)


def end_recordings(database: Database, blobs: Blobs) -> bool:
    """The video goes first, so that a recording which has ended has none, unless it is kept.

    While the blob store is away the results do not wait, and the video goes to the trash.
    """
    finished = select(Recording).where(lifecycle.finished())
    with database.read() as session:
        rows = session.scalars(finished.limit(BATCH)).all()
        doomed = {row.id: row.video for row in rows if not _keeps_video(session, row)}
    reachable = True
    for row in rows:
        if video := doomed.get(row.id):
            reachable = reachable and _deleted(blobs, video)
        with database.write(row.fleet_id) as session:
            if recording := session.scalar(finished.where(Recording.id == row.id)):
                if video and not reachable:
                    session.add(Trash(fleet_id=row.fleet_id, blob=video, due_at=time.time()))
                if video and recording.upload:
                    recording.upload.video = None
                _end(session, recording)
    return len(rows) == BATCH


def empty_trash(database: Database, blobs: Blobs) -> bool:
    with database.read() as session:
        trash = session.scalars(select(Trash).where(Trash.due_at <= time.time()).limit(BATCH)).all()
    for item in trash:
        gone, this = _deleted(blobs, item.blob), Trash.blob == item.blob
        later = update(Trash).where(this).values(due_at=time.time() + RETRY_SECONDS)
        with database.write(item.fleet_id) as session:
            session.execute(delete(Trash).where(this) if gone else later)
        if not gone:
            break
    return bool(trash)


def end_orphaned_streams(database: Database, suspects: set[str], now: float | None = None) -> bool:
    """Those whose gateway died keep what it had saved.

    A stream must be silent at two calls: after an outage of the database, all are at the first.
    """
    silent = Recording.stream.has(StreamState.heard_at < (now or time.time()) - ORPHAN_SECONDS)
    orphans = select(Recording).where(Recording.state == "live", silent)
    with database.read() as session:
        rows = session.scalars(orphans).all()
    for row in (row for row in rows if row.id in suspects):
        with database.write(row.fleet_id) as session:
            if recording := session.scalar(orphans.where(Recording.id == row.id)):
                lifecycle.end_stream(session, recording, "Its gateway died, or could not save it.")
    suspects.clear()
    suspects.update(row.id for row in rows)
    return False


def _keeps_video(session: Session, row: Recording) -> bool:
    wanted = row.error or row.withheld or fleets.rules_of(session, row.fleet_id).options.video_days
    return row.source == "upload" and bool(wanted) and not observations.has_erased(row)


def _deleted(blobs: Blobs, blob: str) -> bool:
    try:
        blobs.delete(blob)
    except StoreUnavailableError as error:
        log.warning("A video will be deleted later. %s", error)
        return False
    return True


def _end(session: Session, recording: Recording) -> None:
    lifecycle.end(session, recording)
    motion.forget_positions(recording)
    stills.lend(session, recording)
    log.info("Ended", extra={"recording_id": recording.id, "status": recording.status})
    if recording.source != "calibration":
        view = views.Recording.of(session, recording)
        about = recording.fleet_id, view.driver_id or NOBODY, recording.vehicle_id
        outbox.announce(session, "recording.ended", *about, view)
