"""Has a worker read the pieces of a file that a browser sent. The gateway opens no video.

The job's row holds the worker's answer until the request that waits for it takes it.
"""

import time

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from gazeway_models.errors import InputError
from gazeway_service.store import ledger
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Job, Trash, new_id
from gazeway_workers.cards.pieces import FileReading, ReadTask
from gazeway_workers.queue.jobs import Result

ANSWERED = "answered"  # a job's state
ABANDONED_SECONDS = 3600.0  # after which nobody can still be waiting for it
_BLOBS = "pieces/"


def under_way(session: Session, fleet_id: str) -> int:
    held = select(func.count()).where(Trash.fleet_id == fleet_id, Trash.due_at > time.time())
    return session.scalars(held.where(Trash.blob.startswith(_BLOBS))).one()


def reserve(session: Session, fleet_id: str) -> str:
    """A blob for the pieces, which is trash from the start."""
    blob = f"{_BLOBS}{new_id()}"
    session.add(Trash(fleet_id=fleet_id, blob=blob, due_at=time.time() + ABANDONED_SECONDS))
    return blob


def ask(session: Session, fleet_id: str, estimator: str, task: ReadTask) -> str:
    session.add(job := ledger.new_job(fleet_id, estimator, task))
    session.flush()
    return job.id


def hold_answer(job: Job, result: Result) -> None:
    reading = None if result.error else result.files["reading"].decode()
    job.state, job.task = ANSWERED, {"error": result.error, "reading": reading}


def is_answered(session: Session, job_id: str) -> bool:
    return session.scalar(select(Job.state).filter_by(id=job_id)) == ANSWERED


def answer_of(session: Session, job_id: str) -> FileReading:
    answer = session.get_one(Job, job_id).task
    if answer["error"]:
        raise InputError(answer["error"])
    return FileReading.model_validate_json(answer["reading"])


def end(session: Session, blob: str, job_id: str | None) -> None:
    session.execute(delete(Job).where(Job.id == job_id))
    session.execute(update(Trash).filter_by(blob=blob).values(due_at=0))


def drop_abandoned(database: Database) -> bool:
    """Those whose gateway died while it waited."""
    old = Job.state == ANSWERED, Job.created_at < time.time() - ABANDONED_SECONDS
    with database.read() as session:
        abandoned = session.scalars(select(Job.id).where(*old)).all()
    if abandoned:
        with database.write(None, quietly=True) as session:
            session.execute(delete(Job).where(Job.id.in_(abandoned)))
    return False
