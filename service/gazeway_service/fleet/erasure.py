"""Erases a driver, or a vehicle that holds nothing. Those who share a recording keep their part."""

import time

from sqlalchemy import delete, literal, select
from sqlalchemy.orm import Session

from gazeway_models.errors import ConflictError
from gazeway_service.fleet import corrections, reviews
from gazeway_service.store import (
    audit,
    erasures,
    events,
    ledger,
    lifecycle,
    profiles,
    reach,
    timelines,
)
from gazeway_service.store.tables import (
    NOBODY,
    Assignment,
    Base,
    Block,
    Coaching,
    Driver,
    Link,
    ProfileReset,
    Recording,
    StoredEvent,
    StoredTally,
    Vehicle,
    VehicleSpeeds,
    WebhookMessage,
)
from gazeway_service.store.timelines import Period
from gazeway_workers.queue.base import Ticket


def erase_driver(session: Session, driver: Driver) -> tuple[list[Ticket], set[str]]:
    """Returns their jobs that are in the queue, and the vehicles whose results will change."""
    theirs = {"fleet_id": driver.fleet_id, "driver_id": driver.id}
    profiles.remove_all(session, driver)
    whole, shared = recordings_of(session, driver)
    for recording, periods in shared.items():
        erasures.remember_file(session, recording, periods)
        corrections.cut_out(session, recording, periods)
    tickets, vehicles = [], {recording.vehicle_id for recording in whole}
    for recording in whole:
        _remember(session, recording)
        if recording.vehicle_id:
            lifecycle.rescore_around(session, recording)
        tickets += ledger.tickets_of(session, recording)
        corrections.erase(session, recording)
    for row in session.scalars(select(Assignment).filter_by(**theirs)).all():
        vehicles.add(row.vehicle_id)
        so_far = row.start, min(row.end, time.time())  # from now on, somebody else will drive
        if not driver.synthetic:  # or the next demo would be cut as erased time
            erasures.remember_period(session, row.fleet_id, row.vehicle_id, so_far)
    events.erase(
        session, StoredEvent.fleet_id == driver.fleet_id, StoredEvent.driver_id == driver.id
    )
    reviews.forget(session, driver)
    audit.forget(session, driver)
    for table in (StoredTally, Block, WebhookMessage, Assignment, ProfileReset, Link, Coaching):
        session.execute(delete(table).filter_by(**theirs))
    reach.set_groups(session, driver.fleet_id, "drivers", driver.id, ())
    session.delete(driver)
    return tickets, vehicles


def recordings_of(
    session: Session, driver: Driver
) -> tuple[list[Recording], dict[Recording, list[Period]]]:
    """Those that are theirs alone, and those that they share, with their periods in each."""
    named = select(Recording).filter_by(fleet_id=driver.fleet_id, named_driver=driver.id)
    whole, shared = list(session.scalars(named)), {}
    assigned = _assigned(session, driver)
    stints = timelines.stints_by_recording(session, assigned)
    for recording, periods in assigned.items():
        if recording.duration and timelines.sole_driver(stints[recording.id]) == driver.id:
            whole.append(recording)
        else:
            shared[recording] = periods
    return whole, shared


def delete_vehicle(session: Session, vehicle: Vehicle) -> None:
    its = {"fleet_id": vehicle.fleet_id, "vehicle_id": vehicle.id}
    session.execute(delete(VehicleSpeeds).filter_by(**its))  # a mistyped id often comes with these
    # These two keep only what is left of deleted recordings and profiles.
    passed_over = StoredEvent.__table__, ProfileReset.__table__
    for table in Base.metadata.sorted_tables:
        if "vehicle_id" in table.c and table not in passed_over:
            held = select(literal(1)).select_from(table).filter_by(**its).limit(1)
            if session.scalar(held):
                raise ConflictError(f"The vehicle still has {table.name}, so retire it instead.")
    reach.set_groups(session, vehicle.fleet_id, "vehicles", vehicle.id, ())
    session.delete(vehicle)


def _remember(session: Session, recording: Recording) -> None:
    if recording.source not in ("calibration", "demo"):
        erasures.remember_file(session, recording, [erasures.WHOLE])
        if recording.dated:
            period = recording.started_at, recording.ended_at
            erasures.remember_period(session, recording.fleet_id, recording.vehicle_id, period)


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
