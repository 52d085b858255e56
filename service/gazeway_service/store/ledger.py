"""Every job that is still to be done. The queue only carries copies."""

from collections.abc import Sequence

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from gazeway_service.store.tables import Job, Recording
from gazeway_workers.jobs import Task
from gazeway_workers.queue.base import Ticket

# Of one recording at a time, so that an hour of video does not hold up everyone's short clips.
IN_FLIGHT = 16
TASKS: TypeAdapter[Task] = TypeAdapter(Task)


def add_jobs(session: Session, recording: Recording, tasks: Sequence[Task]) -> None:
    session.flush()
    for position, task in enumerate(tasks):
        job = new_job(recording.fleet_id, recording.estimator, task)
        job.recording_id, job.position = recording.id, position
        job.state = "ready" if position < IN_FLIGHT else "held"
        session.add(job)


def new_job(fleet_id: str, estimator: str, task: Task) -> Job:
    return Job(fleet_id=fleet_id, estimator=estimator, task=task.model_dump(mode="json"))


def tickets_of(session: Session, *conditions: ColumnElement[bool]) -> list[Ticket]:
    """The queued jobs of the recordings that meet the conditions."""
    sent = session.scalars(select(Job).join(Recording).where(*conditions))
    return [Ticket(job.estimator, job.ticket) for job in sent if job.ticket]


def complete(session: Session, job: Job) -> None:
    session.delete(job)
    held = select(Job).filter_by(recording_id=job.recording_id, state="held")
    if following := session.scalar(held.order_by(Job.position).limit(1)):
        following.state = "ready"
