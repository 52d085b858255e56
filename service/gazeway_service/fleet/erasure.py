"""Erases a driver, with no trace left in the feed. Others who share a recording keep their part."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from gazeway_service.fleet import corrections, standings
from gazeway_service.store import (
    ledger,
    lifecycle,
    observations,
    profiles,
    reach,
    stills,
    timelines,
)
from gazeway_service.store.tables import (
    NOBODY,
    Assignment,
    Driver,
    ProfileReset,
    Recording,
    StoredEvent,
    StoredTally,
    WebhookMessage,
)
from gazeway_service.store.timelines import Period
from gazeway_workers.queue.base import Ticket


def erase_driver(session: Session, driver: Driver) -> tuple[list[Ticket], set[str]]:
    """Returns their jobs that are in the queue, and the vehicles whose results will change."""
    theirs = {"fleet_id": driver.fleet_id, "driver_id": driver.id}
    profiles.remove_all(session, driver)
    named = select(Recording).filter_by(fleet_id=driver.fleet_id, named_driver=driver.id)
    whole = list(session.scalars(named))
    for recording, periods in _assigned(session, driver).items():
        stints = timelines.stints_of(session, recording)
        if recording.duration and timelines.sole_driver(stints) == driver.id:
            whole.append(recording)
        else:
            _erase_part(session, recording, periods)
    tickets, vehicles = [], {recording.vehicle_id for recording in whole}
    for recording in whole:
        if recording.vehicle_id:
            lifecycle.rescore_around(session, recording)
        tickets += ledger.tickets_of(session, recording)
        corrections.discard_video(session, recording)
        session.execute(delete(StoredEvent).filter_by(recording_id=recording.id))
        session.delete(recording)
    vehicles |= set(session.scalars(select(Assignment.vehicle_id).filter_by(**theirs)))
    for table in (StoredEvent, StoredTally, WebhookMessage, Assignment, ProfileReset):
        session.execute(delete(table).filter_by(**theirs))
    reach.set_groups(session, driver.fleet_id, "drivers", driver.id, ())
    session.delete(driver)
    return tickets, vehicles


def _assigned(session: Session, driver: Driver) -> dict[Recording, list[Period]]:
    """With their periods in each. A clip of a length not yet known may hold any that follows."""
    found: dict[Recording, list[Period]] = {}
    mine = select(Assignment).filter_by(fleet_id=driver.fleet_id, driver_id=driver.id)
    for assignment in session.scalars(mine).all():
        start, end = assignment.start, assignment.end
        query = select(Recording).where(timelines.drives(driver.fleet_id))
        query = query.filter_by(vehicle_id=assignment.vehicle_id, named_driver=NOBODY)
        query = query.where(timelines.during(start - timelines.LONGEST, end))
        for row in session.scalars(
            query.where((Recording.ended_at > start) | Recording.duration.is_(None))
        ):
            last = min(end, row.ended_at) if row.duration else end
            period = round(start - row.started_at, 3), round(last - row.started_at, 3)
            found.setdefault(row, []).append(period)
    return found


def _erase_part(session: Session, recording: Recording, periods: list[Period]) -> None:
    """A video that still waits is analysed for the others, and cut and deleted then."""
    recording.erased = [*(recording.erased or ()), *map(list, periods)]
    observations.cut_erased(session, recording)
    events = delete(StoredEvent).filter_by(recording_id=recording.id)
    for start, end in periods:
        session.execute(events.where(StoredEvent.start >= start, StoredEvent.start < end))
    stills.cut_erased(session, recording)
    if recording.status in ("done", "failed") and observations.has_erased(recording):
        corrections.discard_video(session, recording)
    if recording.results.tally:
        standings.refresh_recording(session, recording)
    lifecycle.void_scoring(recording)
    lifecycle.rescore_around(session, recording)
