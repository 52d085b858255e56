"""Moving a recording that was filed wrongly, and removing one."""

from collections.abc import Callable, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.dating import Claims
from gazeway_service.store import (
    blocks,
    dating,
    erasures,
    events,
    lifecycle,
    observations,
    profiles,
    short_trips,
    standings,
    stills,
    timelines,
    watches,
)
from gazeway_service.store.database import Database
from gazeway_service.store.tables import NOBODY, Recording, StoredEvent, Trash
from gazeway_service.store.timelines import Period

BATCH = 25  # recordings corrected in one transaction, so that other writers get their turn


def for_each(
    database: Database,
    fleet_id: str,
    ids: Sequence[str],
    correct: Callable[[Session, Recording], None],
) -> None:
    for at in range(0, len(ids), BATCH):
        with database.write(fleet_id) as session:
            batch = select(Recording).where(Recording.id.in_(ids[at : at + BATCH]))
            for row in session.scalars(batch).all():
                correct(session, row)


def move(
    session: Session, recording: Recording, named_driver: str, vehicle_id: str, claims: Claims
) -> None:
    """Its events go with it, and keep their ids and reviews. Nothing of it is destroyed."""
    before = recording.vehicle_id, timelines.stints_of(session, recording)
    drivers = _leave(session, recording)
    recording.named_driver, recording.vehicle_id = named_driver, vehicle_id
    dating.date(session, recording, claims)
    erasures.withhold(session, recording)
    stints = timelines.stints_of(session, recording)
    if (vehicle_id, stints) != before:
        profiles.forget_recording(session, recording, drivers)
    found = select(StoredEvent.id).filter_by(recording_id=recording.id).limit(1)
    released = any(s.withheld for s in before[1]) and not any(s.withheld for s in stints)
    if released and not session.scalar(found):
        lifecycle.reopen(recording)
    _arrive(session, recording)


def withhold(session: Session, recording: Recording) -> None:
    """For one that only a guess has put into an erased driver's time."""
    erasures.withhold(session, recording)
    _arrive(session, recording)


def erase_withheld(session: Session, recording: Recording) -> None:
    periods = timelines.withheld_in(session, recording)
    erasures.stop_withholding(recording)
    erasures.remember_file(session, recording, NOBODY, periods)
    cut_out(session, recording, periods)


def cut_out(session: Session, recording: Recording, periods: list[Period]) -> None:
    """Erased time. A video that still waits is analysed for the others, and deleted then."""
    its = StoredEvent.recording_id == recording.id
    erasures.mark(recording, periods)
    observations.cut_erased(session, recording)
    for start, end in periods:
        events.erase(session, its, StoredEvent.start >= start, StoredEvent.start < end)
    stills.cut_erased(session, recording)
    if recording.ended and observations.has_erased(recording):
        discard_video(session, recording)
    if recording.results.tally:
        standings.refresh_recording(session, recording)
    lifecycle.void_scoring(recording)
    lifecycle.rescore_around(session, recording)


def remove(session: Session, recording: Recording) -> None:
    """Its events stay, withdrawn, and come back with their reviews if the same file does."""
    profiles.forget_recording(session, recording, _leave(session, recording))
    events.drop_evidence(session, recording_id=recording.id)
    for event in session.scalars(select(StoredEvent).filter_by(recording_id=recording.id)).all():
        events.drop_evidence(session, event_id=event.id)
        events.change(session, event, withdrawn=True)
        event.file_sha256 = recording.sha256 if event.counted else None
    discard_video(session, recording)
    short_trips.forget(session, recording)
    session.flush()
    session.delete(recording)


def erase(session: Session, recording: Recording) -> None:
    """Unlike `remove`, this keeps nothing of its events but their ids."""
    blocks.drop_tallies(session, recording)
    discard_video(session, recording)
    events.erase(session, StoredEvent.recording_id == recording.id)
    events.drop_evidence(session, recording_id=recording.id)  # of one that ran on into it
    short_trips.forget(session, recording)
    session.flush()
    session.delete(recording)


def discard_video(session: Session, recording: Recording) -> None:
    if recording.upload and recording.video:
        session.add(Trash(fleet_id=recording.fleet_id, blob=recording.video))
        recording.upload.video = None


def _leave(session: Session, recording: Recording) -> set[str]:
    """Takes it off its timeline. Returns all who drove in it."""
    lifecycle.rescore_around(session, recording)
    timelines.note_new_results(session, recording)
    watches.touch_around(session, recording)
    stints = timelines.stints_of(session, recording)
    return blocks.drop_tallies(session, recording) | {stint.driver_id for stint in stints}


def _arrive(session: Session, recording: Recording) -> None:
    events.follow_stints(session, recording)
    lifecycle.void_scoring(recording)
    lifecycle.rescore_around(session, recording)
