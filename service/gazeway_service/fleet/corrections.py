"""Moving a recording that was filed wrongly, and removing one."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from gazeway_service.fleet import standings
from gazeway_service.store import events, lifecycle, profiles, timelines
from gazeway_service.store.tables import Recording, StoredEvent, StoredTally, Trash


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
    drivers = _leave(session, recording)
    recording.named_driver, recording.vehicle_id = named_driver, vehicle_id
    if started_at is not None:
        recording.started_at, recording.dated = started_at, True
        recording.dated_by, recording.unzoned = dated_by, False
        recording.ended_at = started_at + (recording.duration or 0)
    stints = timelines.stints_of(session, recording)
    if (vehicle_id, stints) != before:
        profiles.forget_recording(session, recording, drivers)
    for event in session.scalars(select(StoredEvent).filter_by(recording_id=recording.id)).all():
        at = round(recording.started_at + event.start, 3)
        driver_id = timelines.stint_at(stints, event.start).driver_id
        events.change(session, event, driver_id=driver_id, vehicle_id=vehicle_id, at=at)
    lifecycle.void_scoring(recording)
    lifecycle.rescore_around(session, recording)
    standings.refresh(session, recording.fleet_id, drivers)


def remove(session: Session, recording: Recording) -> None:
    drivers = _leave(session, recording)
    profiles.forget_recording(session, recording, drivers)
    events.drop_evidence(session, recording_id=recording.id)
    for event in session.scalars(select(StoredEvent).filter_by(recording_id=recording.id)).all():
        events.drop_evidence(session, event_id=event.id)
        events.change(session, event, withdrawn=True)
    discard_video(session, recording)
    session.flush()
    session.delete(recording)
    standings.refresh(session, recording.fleet_id, drivers)


def discard_video(session: Session, recording: Recording) -> None:
    if recording.upload and recording.video:
        session.add(Trash(fleet_id=recording.fleet_id, blob=recording.video))
        recording.upload.video = None


def _leave(session: Session, recording: Recording) -> set[str]:
    """Takes it off its timeline, and returns those who drove in it."""
    lifecycle.rescore_around(session, recording)
    timelines.note_new_results(session, recording)
    tallies = delete(StoredTally).filter_by(recording_id=recording.id)
    drivers = set(session.scalars(tallies.returning(StoredTally.driver_id)))
    return drivers | {stint.driver_id for stint in timelines.stints_of(session, recording)}
