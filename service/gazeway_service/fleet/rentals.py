"""Announces a rental or shift once it has ended and any video is scored, and if that changes."""

import hashlib
import time

from sqlalchemy import exists, or_, select
from sqlalchemy.orm import Session

from gazeway_service.fleet import distraction
from gazeway_service.store import outbox, timelines
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Assignment, Recording, StoredTally
from gazeway_service.store.tables.timeline import UNFINISHED

BATCH = 100


def announce_ended(database: Database) -> bool:
    due = select(Assignment).where(Assignment.report_at <= time.time())
    with database.read() as session:
        rows = session.scalars(due.limit(BATCH)).all()
    for row in rows:
        with database.write(row.fleet_id) as session:
            if assignment := session.scalar(due.where(Assignment.id == row.id)):
                _announce(session, assignment)
    return len(rows) == BATCH


def _announce(session: Session, row: Assignment) -> None:
    if _awaits_video(session, row):
        row.report_at = time.time() + timelines.REPORT_QUIET
        return
    row.report_at = None
    minutes = select(StoredTally.start).filter_by(fleet_id=row.fleet_id, driver_id=row.driver_id)
    minutes = minutes.filter_by(vehicle_id=row.vehicle_id)
    minutes = minutes.where(StoredTally.start.between(row.start - 0.001, row.end - 0.001))
    if row.reported or row.watched_until is not None or session.scalar(select(minutes.exists())):
        score = distraction.of_assignment(session, row)
        said = hashlib.sha256(score.model_dump_json().encode()).hexdigest()[:16]
        if said != row.reported:
            kind: outbox.MessageType = "assignment.updated" if row.reported else "assignment.ended"
            outbox.announce(session, kind, row.fleet_id, row.driver_id, row.vehicle_id, score)
            row.reported = said


def _awaits_video(session: Session, row: Assignment) -> bool:
    """A clip whose length is not yet known may reach into it from well before."""
    here = timelines.drives(row.fleet_id), Recording.vehicle_id == row.vehicle_id
    near = timelines.during(row.start - timelines.LONGEST, row.end)
    open_ended = Recording.is_in(("queued", "live"))
    unscored = or_(Recording.is_in(UNFINISHED), Recording.stale > 0)
    pending = or_(open_ended, unscored & (Recording.ended_at > row.start))
    return bool(session.scalar(select(exists().where(*here, near, pending))))
