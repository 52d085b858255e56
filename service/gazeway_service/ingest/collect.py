"""Stores the workers' results. One whose job has left the ledger is a repeat, and is dropped."""

import logging
import time

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models import chunks
from gazeway_models.speeds import Speeds
from gazeway_models.vision.behaviours.memory import Memory
from gazeway_service.ingest import belt_side, dating, readings
from gazeway_service.store import events, forests, ledger, lifecycle, looks, profiles, stills
from gazeway_service.store.database import DATABASE_AWAY, Database
from gazeway_service.store.tables import (
    Chunk,
    FleetForest,
    Job,
    Recording,
    StoredEvent,
    StoredProfile,
    Upload,
)
from gazeway_workers.blobs import Blobs, StoreUnavailableError
from gazeway_workers.clips import steps
from gazeway_workers.clips.survey import Survey
from gazeway_workers.clips.tasks import (
    EvidenceTask,
    SecondLookTask,
    StillsTask,
    SurveyTask,
    WatchTask,
)
from gazeway_workers.clips.watcher import STEADY_FPS, Rate
from gazeway_workers.queue.base import Queue
from gazeway_workers.queue.jobs import Result, TrainTask

MAX_FAILURES = 3
MAX_CALIBRATION_MINUTES = 15  # its observations are held all at once

log = logging.getLogger(__name__)


def collect(database: Database, queue: Queue, blobs: Blobs) -> bool:
    """Every report is settled, unless the database is away. None can hold up the rest."""
    for report in queue.reports(timeout=0.5):
        result = report.result
        try:
            if result.missing and not _is_gone(database, blobs, result.job_id):
                result = result.model_copy(update={"blameless": True})
            store_result(database, result)
        except DATABASE_AWAY:
            raise
        except Exception:
            log.exception("A result cannot be stored")
            store_failure(database, result.job_id, "The worker's result could not be stored.")
        queue.settle(report)
    return True


def store_failure(database: Database, job_id: str, error: str) -> None:
    store_result(database, Result(job_id=job_id, error=error, final=False))


def store_result(database: Database, result: Result) -> None:
    with database.read() as session:
        fleet_id = session.scalar(select(Job.fleet_id).where(Job.id == result.job_id))
    if fleet_id is None:
        return
    with database.write(fleet_id) as session:
        if (job := session.get(Job, result.job_id)) is None or job.state == readings.ANSWERED:
            return
        if job.task.get("kind") == "read":  # its sender is waiting, and can try again
            readings.hold_answer(job, result)
            return
        recording = session.get(Recording, job.recording_id) if job.recording_id else None
        if result.error:
            log.warning("%s", result.error, extra={"recording_id": job.recording_id})
            _store_error(session, job, recording, result)
            return
        task = ledger.TASKS.validate_python(job.task)
        session.delete(job)
        if isinstance(task, TrainTask):
            _store_forest(session, task.owner_id, result.files["forest"])
            return
        assert recording
        if isinstance(task, SurveyTask):
            assert result.survey
            found = dating.apply(session, recording, result.survey, result.telemetry)
            _store_survey(session, job, recording, task, found, result.memory)
        elif isinstance(task, WatchTask):
            looks.keep(session, recording, result.memory, surveyed=False)
            _store_chunk(session, recording, task, result.files["chunk"])
        elif isinstance(task, SecondLookTask):
            _store_second_look(session, recording, task, result.files["chunk"])
        elif isinstance(task, StillsTask):
            stills.add(session, recording, steps.stills_in(task, result))
            for index, event_id in task.events.items():
                files = {"still": still} if (still := result.files.get(str(index))) else {}
                _store_evidence(session, recording, event_id, task.shots[index][0].t, files)
        elif isinstance(task, EvidenceTask):
            _store_evidence(session, recording, task.event_id, task.moment, result.files)


def _is_gone(database: Database, blobs: Blobs, job_id: str) -> bool:
    """A worker's word is not enough: it may be looking in the wrong place."""
    with database.read() as session:
        video = session.scalar(
            select(Upload.video).where(Upload.recording_id == Job.recording_id, Job.id == job_id)
        )
    try:
        return not (video and blobs.has(video))
    except StoreUnavailableError:
        return False


def _store_error(session: Session, job: Job, recording: Recording | None, result: Result) -> None:
    assert result.error
    job.failures += not result.blameless
    if result.blameless or (not result.final and job.failures < MAX_FAILURES):
        job.state, job.due_at = "ready", time.time() + max(1, job.failures)
        return
    kind = job.task.get("kind")
    session.delete(job)
    # Results stand on the first look and without pictures, and the fleet without its forest.
    if recording and kind == "second_look":
        lifecycle.advance_second_look(session, recording)
    elif recording and kind not in ("evidence", "stills"):
        lifecycle.fail(session, recording, result.error)


def _store_survey(
    session: Session,
    job: Job,
    recording: Recording,
    task: SurveyTask,
    found: Survey,
    memory: Memory,
) -> None:
    if recording.source == "calibration" and found.duration > 60 * MAX_CALIBRATION_MINUTES:
        limit = f"A calibration clip may last {MAX_CALIBRATION_MINUTES} minutes at most."
        lifecycle.fail(session, recording, f"{limit} Cut it down to the labelled part.")
        return
    assert recording.upload
    recording.upload.survey = ledger.SURVEYS.dump_python(found, mode="json", exclude_defaults=True)
    recording.upload.segments = len(found.segments)
    lifecycle.mark_surveyed(recording, found.duration, found.seating.driver is not None)
    belt_side.note(session, recording, found.belt_side)
    speeds = Speeds.model_validate(recording.gps) if recording.gps else None
    fps: Rate = STEADY_FPS if recording.source == "calibration" else "auto"
    looks.keep(session, recording, memory, surveyed=True)
    calm = Memory(calm=memory.calm)  # its pictures join each job as that is sent
    ledger.add_segments(session, job, steps.watch_tasks(task, found, speeds, fps, calm))


def _store_chunk(session: Session, recording: Recording, task: WatchTask, content: bytes) -> None:
    chunks.decode(content)  # damage found now costs one segment another try
    owner = {"fleet_id": recording.fleet_id, "recording_id": recording.id}
    session.add(
        Chunk(**owner, start=task.segment.start, end=task.segment.end, observations=content)
    )
    upload = recording.upload
    assert upload
    upload.segments_done += 1
    if upload.segments_done == upload.segments:
        lifecycle.mark_observed(session, recording)


def _store_second_look(
    session: Session, recording: Recording, task: SecondLookTask, content: bytes
) -> None:
    holding = select(Chunk).filter_by(recording_id=recording.id)
    holding = holding.where(Chunk.start <= task.segment.start, Chunk.end > task.segment.start)
    chunk = session.scalars(holding).one()
    chunk.observations = steps.spliced(chunk.observations, content)
    lifecycle.advance_second_look(session, recording)


def _store_evidence(
    session: Session, recording: Recording, event_id: str, t: float, files: dict[str, bytes]
) -> None:
    event = session.get(StoredEvent, event_id)
    if event and event.recording_id:
        events.add_evidence(session, event, recording, t, files)


def _store_forest(session: Session, owner_id: str, forest: bytes) -> None:
    if profile := session.get(StoredProfile, owner_id):
        profile.forest = forest
        profiles.rescore_provisional(session, profile)
    elif shared := session.get(FleetForest, owner_id):
        forests.finish(session, shared, forest)
