"""Stores the workers' results. One whose job has left the ledger is a repeat, and is dropped."""

import logging
import time

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_service.store import events, forests, ledger, profiles, recordings
from gazeway_service.store.database import Database
from gazeway_service.store.tables import (
    Chunk,
    Event,
    FleetForest,
    Job,
    Profile,
    Recording,
)
from gazeway_workers.jobs import EvidenceTask, Result, SurveyTask, TrainTask, WatchTask
from gazeway_workers.queue.base import Queue
from gazeway_workers.survey import Survey
from gazeway_workers.watcher import STEADY_FPS

MAX_FAILURES = 3
RETRY_SECONDS = 10.0
MAX_CALIBRATION_MINUTES = 15  # its observations are held all at once
SURVEYS = TypeAdapter(Survey)

log = logging.getLogger(__name__)


def collect(database: Database, queue: Queue) -> bool:
    for report in queue.reports(timeout=0.5):
        store_result(database, report.result)
        queue.settle(report)
    return True


def store_result(database: Database, result: Result) -> None:
    with database.read() as session:
        fleet_id = session.scalar(select(Job.fleet_id).where(Job.id == result.job_id))
    if fleet_id is None:
        return
    with database.write(fleet_id) as session:
        if (job := session.get(Job, result.job_id)) is None:
            return
        if result.error:
            log.warning("%s", result.error, extra={"recording_id": job.recording_id})
        if result.blameless:
            job.state, job.due_at = "ready", time.time() + RETRY_SECONDS
            return
        if result.error and not result.final and job.failures + 1 < MAX_FAILURES:
            job.failures += 1
            job.state, job.due_at = "ready", time.time() + job.failures
            return
        task = ledger.TASKS.validate_python(job.task)
        recording = session.get(Recording, job.recording_id) if job.recording_id else None
        ledger.complete(session, job)
        if result.error:
            # Results stand without their evidence, and the fleet without its global forest.
            if recording and not isinstance(task, EvidenceTask):
                recordings.fail(session, recording, result.error)
        elif isinstance(task, TrainTask):
            _store_forest(session, task.owner_id, result.files["forest"])
        elif recording and isinstance(task, SurveyTask) and result.survey:
            _store_survey(session, recording, task, result.survey)
        elif recording and isinstance(task, WatchTask):
            _store_chunk(session, recording, task, result.files["chunk"])
        elif recording and isinstance(task, EvidenceTask):
            _store_evidence(session, recording, task.event_id, result.files)


def _store_survey(session: Session, recording: Recording, task: SurveyTask, found: Survey) -> None:
    if recording.source == "calibration" and found.duration > 60 * MAX_CALIBRATION_MINUTES:
        limit = f"A calibration clip may last {MAX_CALIBRATION_MINUTES} minutes at most."
        recordings.fail(session, recording, f"{limit} Cut it down to the labelled part.")
        return
    recording.survey = SURVEYS.dump_python(found, mode="json", exclude_defaults=True)
    recording.shows_driver = found.seating.driver is not None
    recording.status, recording.segments = "processing", len(found.segments)
    recording.duration, recording.ended_at = found.duration, recording.started_at + found.duration
    tasks = [
        WatchTask(
            video=task.video,
            segment=segment,
            seating=found.seating,
            mirrored=task.mirrored,
            fps=STEADY_FPS if recording.source == "calibration" else "auto",
        )
        for segment in found.segments
    ]
    ledger.add_jobs(session, recording, tasks)


def _store_chunk(session: Session, recording: Recording, task: WatchTask, content: bytes) -> None:
    owner = {"fleet_id": recording.fleet_id, "recording_id": recording.id}
    session.add(
        Chunk(**owner, start=task.segment.start, end=task.segment.end, observations=content)
    )
    recording.segments_done += 1
    if recording.segments_done == recording.segments:
        recording.observed, recording.stale = True, 1
        if recording.source != "calibration":
            recordings.disturb(session, recording)


def _store_evidence(
    session: Session, recording: Recording, event_id: str, files: dict[str, bytes]
) -> None:
    event = session.get(Event, event_id)
    if event and event.recording_id:
        events.add_evidence(session, event, recording, files)


def _store_forest(session: Session, owner_id: str, forest: bytes) -> None:
    if profile := session.get(Profile, owner_id):
        profile.forest = forest
        profiles.rescore_provisional(session, profile)
    elif shared := session.get(FleetForest, owner_id):
        forests.finish(session, shared, forest)
