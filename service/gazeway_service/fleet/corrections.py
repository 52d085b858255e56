"""Moving a recording that was filed wrongly, and removing one."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from gazeway_service.fleet import blocks, standings
from gazeway_service.fleet.blocks import Touched
from gazeway_service.store import (
    erasures,
    events,
    lifecycle,
    observations,
    profiles,
    stills,
    timelines,
)
from gazeway_service.store.tables import Recording, StoredEvent, StoredTally, Trash
from gazeway_service.store.timelines import Period


def move(
    session: Session,
    recording: Recording,
    named_driver: str,
    vehicle_id: str,
    started_at: float | None,
    dated_by: str | None = None,
) -> None:
    """Its events go with it, and keep their ids and reviews."""
    before = recording.vehicle_id, timelines.stints_of(session, recording)
    left, drivers = _leave(session, recording)
    recording.named_driver, recording.vehicle_id = named_driver, vehicle_id
    if started_at is not None:
        recording.started_at, recording.dated = started_at, True
        recording.dated_by, recording.unzoned = dated_by, False
        recording.ended_at = started_at + (recording.duration or 0)
    if erased := erasures.in_period(session, recording):
        cut_out(session, recording, erased)
    stints = timelines.stints_of(session, recording)
    if (vehicle_id, stints) != before:
        profiles.forget_recording(session, recording, drivers)
    for event in session.scalars(select(StoredEvent).filter_by(recording_id=recording.id)).all():
        at = round(recording.started_at + event.start, 3)
        driver_id = timelines.stint_at(stints, event.start).driver_id
        events.change(session, event, driver_id=driver_id, vehicle_id=vehicle_id, at=at)
    lifecycle.void_scoring(recording)
    lifecycle.rescore_around(session, recording)
    for touched in (left, blocks.touched_by(session, recording)):
        blocks.refresh(session, recording.fleet_id, touched)


def cut_out(session: Session, recording: Recording, periods: list[Period]) -> None:
    """Erased time. A video that still waits is analysed for the others, and deleted then."""
    touched, its = blocks.touched_by(session, recording), StoredEvent.recording_id == recording.id
    erasures.mark(recording, periods)
    observations.cut_erased(session, recording)
    for start, end in periods:
        events.erase(session, its, StoredEvent.start >= start, StoredEvent.start < end)
    stills.cut_erased(session, recording)
    if recording.status in ("done", "failed") and observations.has_erased(recording):
        discard_video(session, recording)
    if recording.results.tally:
        standings.refresh_recording(session, recording)
    lifecycle.void_scoring(recording)
    lifecycle.rescore_around(session, recording)
    blocks.refresh(session, recording.fleet_id, touched)


def remove(session: Session, recording: Recording) -> None:
    touched, drivers = _leave(session, recording)
    profiles.forget_recording(session, recording, drivers)
    events.drop_evidence(session, recording_id=recording.id)
    for event in session.scalars(select(StoredEvent).filter_by(recording_id=recording.id)).all():
        events.drop_evidence(session, event_id=event.id)
        events.change(session, event, withdrawn=True)
    discard_video(session, recording)
    session.flush()
    session.delete(recording)
    blocks.refresh(session, recording.fleet_id, touched)


def erase(session: Session, recording: Recording) -> None:
    """Unlike `remove`, this keeps nothing of its events but their ids."""
    touched = blocks.touched_by(session, recording)
    discard_video(session, recording)
    events.erase(session, StoredEvent.recording_id == recording.id)
    events.drop_evidence(session, recording_id=recording.id)  # of one that ran on into it
    session.flush()
    session.delete(recording)
    blocks.refresh(session, recording.fleet_id, touched)


def discard_video(session: Session, recording: Recording) -> None:
    if recording.upload and recording.video:
        session.add(Trash(fleet_id=recording.fleet_id, blob=recording.video))
        recording.upload.video = None


def _leave(session: Session, recording: Recording) -> tuple[Touched, set[str]]:
    """Takes it off its timeline. Returns whose sums that changes, and all who drove in it."""
    lifecycle.rescore_around(session, recording)
    timelines.note_new_results(session, recording)
    touched = blocks.touched_by(session, recording)
    session.execute(delete(StoredTally).filter_by(recording_id=recording.id))
    return touched, {*touched, *(s.driver_id for s in timelines.stints_of(session, recording))}
