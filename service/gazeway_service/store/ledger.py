"""Every job that is still to be done, and the order of a fleet's. The queue only carries copies.

A job waits in a lane, and in it for its turn. Each vehicle has one clip in a turn, so a card of
hundreds delays another vehicle by one clip. A clip's later jobs keep the place of its first.
"""

import time
from collections.abc import Sequence
from enum import IntEnum

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, func, select, tuple_, update
from sqlalchemy.orm import Session

from gazeway_models.dating import Claims
from gazeway_models.speeds import Speeds
from gazeway_service.store import fleets
from gazeway_service.store.tables import NO_VEHICLE, Job, Recording, Upload
from gazeway_workers.cards.dating import from_picture
from gazeway_workers.clips.standing import may_skip
from gazeway_workers.clips.survey import Survey
from gazeway_workers.clips.tasks import SurveyTask
from gazeway_workers.queue.base import Ticket
from gazeway_workers.queue.jobs import Task

TURN_SEGMENTS = 32  # over ten minutes of video, the longest file that dashcams usually write
TASKS: TypeAdapter[Task] = TypeAdapter(Task)
SURVEYS = TypeAdapter(Survey)
ORDER = Job.lane, Job.turn, Job.created_at, Job.position


class Lane(IntEnum):
    PROMPT = 0  # second looks and pictures, which end a recording, and calibrations
    TRIGGERED = 1
    BULK = 2


def enqueue(session: Session, recording: Recording) -> None:
    """Give a video its first job, in its vehicle's next turn."""
    assert recording.video
    session.flush()
    task = SurveyTask(video=recording.video, seat=recording.seat, mirrored=recording.mirrored)
    if recording.source != "calibration":
        rules = fleets.rules_of(session, recording.fleet_id)
        own = Speeds.model_validate(recording.gps).without_positions() if recording.gps else None
        before = _last_survey(session, recording)
        claims = Claims.model_validate(recording.claims or {})
        has_speed = bool(own or recording.speeds)
        reading = {
            "file_name": None if own and recording.dated_by == "gps" else recording.file_name or "",
            "speeds": own,
            "last": before and before.cabin,
            "overlay": from_picture(claims, recording.file_name, has_speed, before),
            "positions": rules.options.positions,
            # A stated speed can be corrected when the video is gone, so it spares nothing.
            "skip_standing": may_skip(rules.policy) and not (recording.speeds or recording.alarm),
        }
        task = task.model_copy(update=reading)
    job = new_job(recording.fleet_id, recording.estimator, task)
    job.recording_id, job.sender = recording.id, recording.sender
    if recording.source != "calibration":
        job.lane = Lane.TRIGGERED if recording.triggered else Lane.BULK
    turns = select(Job.turn).filter_by(fleet_id=job.fleet_id, lane=job.lane).limit(1)
    current = session.scalar(turns.filter_by(estimator=job.estimator).order_by(Job.turn))
    last = session.scalar(turns.filter_by(sender=job.sender).order_by(Job.turn.desc()))
    job.turn = max(current or 0, 0 if last is None else last + 1)
    session.add(job)


def _last_survey(session: Session, recording: Recording) -> Survey | None:
    """Of the vehicle's newest clip, which shows where the driver sits and where the text is."""
    if recording.vehicle_id == NO_VEHICLE:
        return None
    alike = {n: getattr(recording, n) for n in ("fleet_id", "vehicle_id", "seat", "mirrored")}
    query = select(Recording).filter_by(**alike, shows_driver=True)
    query = query.join(Upload).with_only_columns(Upload.survey)
    found = session.scalar(query.order_by(Recording.ended_at.desc()).limit(1))
    return SURVEYS.validate_python(found) if found else None


def add_segments(session: Session, survey: Job, tasks: Sequence[Task]) -> None:
    """A long video takes several turns, and its vehicle's other clips move back by as many."""
    if more := (len(tasks) - 1) // TURN_SEGMENTS:
        later = update(Job).filter_by(fleet_id=survey.fleet_id, sender=survey.sender)
        later = later.where(Job.lane == survey.lane, Job.turn > survey.turn)
        session.execute(later.values(turn=Job.turn + more))
    for position, task in enumerate(tasks):
        job = new_job(survey.fleet_id, survey.estimator, task)
        job.recording_id, job.sender, job.lane = survey.recording_id, survey.sender, survey.lane
        job.turn, job.position = survey.turn + position // TURN_SEGMENTS, position
        job.created_at = survey.created_at
        session.add(job)


def add_prompt(session: Session, recording: Recording, tasks: Sequence[Task]) -> None:
    session.flush()
    for task in tasks:
        session.add(job := new_job(recording.fleet_id, recording.estimator, task))
        job.recording_id = recording.id


def survey_of(recording: Recording) -> Survey:
    """What its first job found, which its later ones carry."""
    assert recording.upload
    return SURVEYS.validate_python(recording.upload.survey)


def new_job(fleet_id: str, estimator: str, task: Task) -> Job:
    task_json = task.model_dump(mode="json")
    return Job(fleet_id=fleet_id, estimator=estimator, task=task_json, lane=Lane.PROMPT)


def due() -> tuple[ColumnElement[bool], ...]:
    return Job.state == "ready", Job.due_at <= time.time()


def place_of(session: Session, recording: Recording) -> int | None:
    """Among its fleet's clips that are not yet analysed, from 1."""
    if (job := session.scalar(select(Job).filter_by(recording_id=recording.id).limit(1))) is None:
        return None
    ahead = select(func.count(Job.recording_id.distinct()))
    ahead = ahead.filter_by(fleet_id=job.fleet_id, estimator=job.estimator)
    own = job.lane, job.turn, job.created_at, job.position
    return session.scalars(ahead.where(tuple_(*ORDER) < own)).one() + 1


def tickets_of(session: Session, recording: Recording) -> list[Ticket]:
    sent = session.scalars(select(Job).filter_by(recording_id=recording.id))
    return [Ticket(job.estimator, job.ticket) for job in sent if job.ticket]
