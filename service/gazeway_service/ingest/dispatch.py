"""Hands the ledger's jobs to the queue as workers come free, and again if the queue loses one.

The queue is first come, first served, so the backlog waits here, where its order can change.
"""

import logging
import time
from collections import Counter

from pydantic import ValidationError
from sqlalchemy import exists, select, update
from sqlalchemy.orm import Session, undefer

from gazeway_service.ingest.collect import store_failure
from gazeway_service.store import ledger, looks
from gazeway_service.store.database import Database
from gazeway_service.store.tables import SENT, Fleet, Job, Recording
from gazeway_workers.clips.tasks import SurveyTask, WatchTask
from gazeway_workers.queue import jobs
from gazeway_workers.queue.base import Queue, Ticket
from gazeway_workers.queue.roster import Roster

GRACE_SECONDS = 5.0  # for the gateway that claimed a job to note its ticket
# A fleet that arrives gets every worker until it has caught up with this much of the others' past.
HALF_LIFE_SECONDS = 10.0
SPARE = 0.25  # jobs queued for each worker beyond its own; more would delay a newcomer
HOLD_SECONDS = 4.0  # after a fleet's last job began: a segment and its scoring

log = logging.getLogger(__name__)


class Dispatcher:
    """The next job goes to the fleet that has lately had the fewest."""

    def __init__(self, database: Database, queue: Queue) -> None:
        self._database, self._queue = database, queue
        self._served: dict[str, float] = {}
        self._served_at: dict[str, float] = {}
        self._decayed_at = time.monotonic()

    def send_next(self, roster: Roster) -> bool:
        kept = 0.5 ** ((time.monotonic() - self._decayed_at) / HALF_LIFE_SECONDS)
        self._served = {fleet: n * kept for fleet, n in self._served.items() if n > 0.01}
        self._decayed_at = time.monotonic()
        chosen = []
        with self._database.read() as session:
            queued = Counter(session.scalars(select(Job.estimator).where(SENT)))
            for estimator in roster.estimators:
                if (room := int(roster.slots(estimator) * (1 + SPARE)) - queued[estimator]) > 0:
                    chosen += self._choose(session, estimator, room, roster.slots(estimator) > 1)
        for job_id in chosen:
            self._send(job_id)
        return bool(chosen)

    def _choose(self, session: Session, estimator: str, room: int, may_hold: bool) -> list[str]:
        due = Job.estimator == estimator, *ledger.due()
        fleets = select(Fleet.id).where(exists().where(Job.fleet_id == Fleet.id, *due))
        firsts = select(Job.id).where(*due).order_by(*ledger.ORDER).limit(room)
        waiting = {
            fleet: list(session.scalars(firsts.filter_by(fleet_id=fleet)))
            for fleet in sorted(session.scalars(fleets), key=self._share)[:room]
        }
        if waiting and self._is_awaited(session, min(map(self._share, waiting))):
            room -= may_hold
        chosen: list[str] = []
        while len(chosen) < room and any(waiting.values()):
            fleet = min(filter(waiting.get, waiting), key=self._share)
            chosen.append(waiting[fleet].pop(0))
            self._served[fleet], self._served_at[fleet] = self._share(fleet) + 1, time.monotonic()
        return chosen

    def _is_awaited(self, session: Session, share: float) -> bool:
        """Whether a fleet that has had far less is between two jobs of a clip, at the scorer.

        Its next job would otherwise wait for a whole segment of someone else's.
        """
        since = time.monotonic() - HOLD_SECONDS
        self._served_at = {fleet: at for fleet, at in self._served_at.items() if at > since}
        light = [fleet for fleet in self._served_at if self._share(fleet) < share / 2]
        scoring = Recording.stale > 0, Recording.is_in(("observed", "checked"))
        awaited = exists().where(Recording.fleet_id.in_(light), *scoring)
        return bool(light and session.scalar(select(awaited)))

    def _share(self, fleet_id: str) -> float:
        return self._served.get(fleet_id, 0.0)

    def _send(self, job_id: str) -> None:
        # Claimed first, so that two gateways do not both send it.
        this = update(Job).where(Job.id == job_id)
        claim = this.where(Job.state == "ready").returning(Job).options(undefer(Job.task))
        with self._database.write(None, quietly=True) as session:
            job = session.scalar(claim.values(state="sent", ticket=None, due_at=time.time()))
        if job is None:
            return
        try:
            task = ledger.TASKS.validate_python(job.task)
        except ValidationError:
            log.exception("A job cannot be read", extra={"recording_id": job.recording_id})
            store_failure(self._database, job.id, "Its job could not be read.")
            return
        if isinstance(task, SurveyTask | WatchTask):
            with self._database.read() as session:
                if recording := session.get(Recording, job.recording_id):
                    calm = task.memory if isinstance(task, WatchTask) else None
                    memory = looks.memory_for(session, recording, calm)
                    task = task.model_copy(update={"memory": memory})
        ticket = self._queue.put(jobs.Job(id=job.id, estimator=job.estimator, task=task))
        with self._database.write(None, quietly=True) as session:
            session.execute(this.where(Job.state == "sent").values(ticket=ticket.id))


def recover_lost(database: Database, queue: Queue) -> bool:
    with database.read() as session:
        sent = session.scalars(select(Job).where(SENT)).all()
    by_ticket = {Ticket(job.estimator, job.ticket): job for job in sent if job.ticket}
    lost = [by_ticket[ticket] for ticket in queue.lost(list(by_ticket))]
    lost += [job for job in sent if not job.ticket and job.due_at < time.time() - GRACE_SECONDS]
    for job in lost:
        unchanged = update(Job).filter_by(id=job.id, state="sent", ticket=job.ticket)
        with database.write(None) as session:
            session.execute(unchanged.values(state="ready"))
    return False
