"""Copies the ledger's jobs into the queue, and again whenever the queue has lost one."""

import time

from sqlalchemy import select, update
from sqlalchemy.orm import undefer

from gazeway_service.store import ledger
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Job
from gazeway_workers import jobs
from gazeway_workers.queue.base import Queue, Ticket

BATCH = 100
GRACE_SECONDS = 5.0  # for the gateway that claimed a job to note its ticket


def send_ready(database: Database, queue: Queue) -> bool:
    now = time.time()
    due = select(Job.id).where(Job.state == "ready", Job.due_at <= now)
    with database.read() as session:
        ids = session.scalars(due.order_by(Job.created_at, Job.position).limit(BATCH)).all()
    for job_id in ids:
        # Claimed first, so that two gateways do not both send it.
        this = update(Job).where(Job.id == job_id)
        claim = this.where(Job.state == "ready").returning(Job).options(undefer(Job.task))
        with database.write(None) as session:
            job = session.scalar(claim.values(state="sent", ticket=None, due_at=time.time()))
        if job:
            task = ledger.TASKS.validate_python(job.task)
            ticket = queue.put(jobs.Job(id=job.id, estimator=job.estimator, task=task))
            with database.write(None) as session:
                session.execute(this.where(Job.state == "sent").values(ticket=ticket.id))
    return len(ids) == BATCH


def recover_lost(database: Database, queue: Queue) -> bool:
    with database.read() as session:
        sent = session.scalars(select(Job).where(Job.state == "sent")).all()
    by_ticket = {Ticket(job.estimator, job.ticket): job for job in sent if job.ticket}
    lost = [by_ticket[ticket] for ticket in queue.lost(list(by_ticket))]
    lost += [job for job in sent if not job.ticket and job.due_at < time.time() - GRACE_SECONDS]
    for job in lost:
        unchanged = update(Job).filter_by(id=job.id, state="sent", ticket=job.ticket)
        with database.write(None) as session:
            session.execute(unchanged.values(state="ready"))
    return False
