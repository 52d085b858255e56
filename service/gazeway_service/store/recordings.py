"""Moving and removing recordings, and marking those whose results are out of date."""

import time

from sqlalchemy import ColumnElement, and_, delete, or_, select, update
from sqlalchemy.orm import Session

from gazeway_models.errors import ConflictError
from gazeway_service.store import events, fleets, ledger, standings
from gazeway_service.store.tables import Driver, Event, Job, Recording, Tally, Trash, WebhookMessage

NEARBY = 300.0  # seconds within which one recording can change the results of another


def of_driver(fleet_id: str, driver_id: str) -> ColumnElement[bool]:
    return and_(
        Recording.fleet_id == fleet_id,
        Recording.driver_id == driver_id,
        Recording.source != "calibration",
    )


def mark_stale(session: Session, *conditions: ColumnElement[bool]) -> None:
    change = update(Recording).where(Recording.observed, Recording.source != "calibration")
    change = change.where(~Recording.fixed)
    session.execute(change.where(*conditions).values(stale=Recording.stale + 1))


def disturb(session: Session, recording: Recording) -> None:
    """Have a recording scored again, with all that it adjoins, overlaps or repeats."""
    related = Recording.sha256 == recording.sha256
    if not recording.scored:  # a newcomer can only displace the twin that counts
        related = and_(related, Recording.counted_seconds > 0)
    if recording.dated:
        near = and_(
            Recording.dated,
            Recording.ended_at > recording.started_at - NEARBY,
            Recording.started_at < recording.ended_at + NEARBY,
        )
        related = or_(related, near)
    related = or_(related, Recording.id == recording.id)
    mark_stale(session, of_driver(recording.fleet_id, recording.driver_id), related)


def fail(session: Session, recording: Recording, error: str) -> None:
    """It ends as `failed` a moment later, as every recording does."""
    recording.error, recording.status, recording.failed_at = error, "processing", time.time()
    recording.observed, recording.stale = False, 0
    session.execute(delete(Job).where(Job.recording_id == recording.id))


def retry(session: Session, recording: Recording, estimator: str) -> None:
    """From its video or, for a stream that could not be scored, from its observations."""
    if recording.status != "failed":
        raise ConflictError(f"Only a failed recording can be retried; this is {recording.status}.")
    if recording.video:
        recording.status, recording.estimator = "queued", estimator
        recording.segments = recording.segments_done = 0
        recording.expired = recording.landmarks_expired = False
        ledger.enqueue(session, recording)
    elif recording.source == "live" and recording.duration and not recording.fixed:
        recording.status, recording.observed = "processing", True
        disturb(session, recording)
    else:
        raise ConflictError("Its video is not kept any more, so send it again.")
    recording.error = recording.failed_at = None


def end_stream(session: Session, recording: Recording, interruption: str | None) -> None:
    """From here on it is like an upload whose observations are all in."""
    recording.interruption = interruption
    if not recording.duration:
        fail(session, recording, interruption or "No video arrived.")
        return
    recording.status, recording.observed = "processing", True
    disturb(session, recording)


def move(
    session: Session,
    recording: Recording,
    driver_id: str,
    vehicle_id: str,
    started_at: float | None,
) -> None:
    """Its events go with it, and keep their ids and reviews."""
    left = recording.driver_id
    _leave(session, recording)
    fleets.driver(session, recording.fleet_id, driver_id).revision += 1
    recording.driver_id, recording.vehicle_id = driver_id, vehicle_id
    if started_at is not None:
        recording.started_at, recording.dated = started_at, True
        recording.ended_at = started_at + (recording.duration or 0)
    session.execute(delete(Tally).where(Tally.recording_id == recording.id))
    for event in session.scalars(select(Event).where(Event.recording_id == recording.id)):
        at = round(recording.started_at + event.start, 3)
        events.change(session, event, driver_id=driver_id, vehicle_id=vehicle_id, at=at)
    disturb(session, recording)
    standings.refresh(session, recording.fleet_id, left)


def remove(session: Session, recording: Recording) -> None:
    _leave(session, recording)
    events.drop_evidence(session, recording_id=recording.id)
    for event in session.scalars(select(Event).where(Event.recording_id == recording.id)):
        events.drop_evidence(session, event_id=event.id)
        events.change(session, event, withdrawn=True)
    if recording.video:
        session.add(Trash(fleet_id=recording.fleet_id, blob=recording.video))
    session.flush()
    session.delete(recording)
    standings.refresh(session, recording.fleet_id, recording.driver_id)


def erase_driver(session: Session, driver: Driver) -> None:
    """Everything of theirs, with no trace left in the feed. Their profiles go separately."""
    theirs = {"fleet_id": driver.fleet_id, "driver_id": driver.id}
    videos = select(Recording.video).filter_by(**theirs).where(Recording.video.is_not(None))
    session.add_all(
        Trash(fleet_id=driver.fleet_id, blob=blob) for blob in session.scalars(videos).all()
    )
    for table in (Event, Recording, WebhookMessage):
        session.execute(delete(table).filter_by(**theirs))
    session.delete(driver)


def _leave(session: Session, recording: Recording) -> None:
    fleets.driver(session, recording.fleet_id, recording.driver_id).revision += 1
    disturb(session, recording)
