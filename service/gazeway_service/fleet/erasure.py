"""Erases a driver, or a vehicle that holds nothing. Those who share a recording keep their part."""

import time
from dataclasses import dataclass, field

from sqlalchemy import delete, literal, select, union
from sqlalchemy.orm import Session

from gazeway_models.errors import ConflictError
from gazeway_service.fleet import corrections, reviews
from gazeway_service.fleet.writer import Writer
from gazeway_service.store import (
    audit,
    dating,
    erasures,
    events,
    ledger,
    lifecycle,
    profiles,
    reach,
    repeats,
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


@dataclass
class Driven:
    """The recordings that a driver is in, by what their erasure does to each."""

    whole: list[Recording] = field(default_factory=list)  # theirs alone
    shared: dict[Recording, list[Period]] = field(default_factory=dict)  # with their periods
    guessed: list[Recording] = field(default_factory=list)  # theirs only by a guess at the zone


def erase_driver(session: Session, driver: Driver) -> tuple[list[Ticket], set[str]]:
    """Returns their jobs that are in the queue, and the vehicles whose results will change."""
    theirs = {"fleet_id": driver.fleet_id, "driver_id": driver.id}
    profiles.remove_all(session, driver)
    driven = recordings_of(session, driver)
    for recording, periods in driven.shared.items():
        erasures.remember_file(session, recording, driver.id, periods)
        corrections.cut_out(session, recording, periods)
    tickets, vehicles = [], {recording.vehicle_id for recording in driven.whole}
    for recording in driven.whole:
        _remember(session, recording, driver.id)
        lifecycle.rescore_around(session, recording)
        tickets += ledger.tickets_of(session, recording)
        corrections.erase(session, recording)
    for row in session.scalars(select(Assignment).filter_by(**theirs)).all():
        vehicles.add(row.vehicle_id)
        so_far = row.start, min(row.end, time.time())  # from now on, somebody else will drive
        if not driver.synthetic:  # or the next demo would be cut as erased time
            erasures.remember_period(session, row.fleet_id, row.vehicle_id, so_far)
        session.delete(row)
    for recording in driven.guessed:
        corrections.withhold(session, recording)
    # Results may still bear their name only because a correction has not been worked in yet.
    bearing = union(
        *(select(t.recording_id).filter_by(**theirs) for t in (StoredEvent, StoredTally))
    )
    for recording in session.scalars(select(Recording).where(Recording.id.in_(bearing))).all():
        Writer(session, [recording]).reattribute(recording)
    events.erase(
        session, StoredEvent.fleet_id == driver.fleet_id, StoredEvent.driver_id == driver.id
    )
    reviews.forget(session, driver)
    audit.forget(session, driver)
    for table in (StoredTally, Block, WebhookMessage, ProfileReset, Link, Coaching):
        session.execute(delete(table).filter_by(**theirs))
    reach.set_groups(session, driver.fleet_id, "drivers", driver.id, ())
    session.delete(driver)
    return tickets, vehicles


def recordings_of(session: Session, driver: Driver) -> Driven:
    named = select(Recording).filter_by(fleet_id=driver.fleet_id, named_driver=driver.id)
    driven, assigned = Driven(list(session.scalars(named))), _assigned(session, driver)
    stints = timelines.stints_by_recording(session, assigned)
    by_hand = _assigned_by_hand(session, driver) if any(r.unzoned for r in assigned) else set()
    for recording, periods in assigned.items():
        if recording.unzoned and recording.rescorable and recording not in by_hand:
            driven.guessed.append(recording)
        elif recording.duration and timelines.sole_driver(stints[recording.id]) == driver.id:
            driven.whole.append(recording)
        else:
            driven.shared[recording] = periods
    for recording in [*driven.whole, *driven.shared]:
        _add_copies(session, driven, recording)
    return driven


def _assigned_by_hand(session: Session, driver: Driver) -> set[Recording]:
    """Somebody has said that these are theirs, whatever the time of day was."""
    theirs = select(Assignment).filter_by(fleet_id=driver.fleet_id, driver_id=driver.id)
    return {row for turn in session.scalars(theirs).all() for row in dating.made_for(session, turn)}


def _add_copies(session: Session, driven: Driven, recording: Recording) -> None:
    """A repeat that is nobody's would otherwise begin to count, with the erased driver in it."""
    for copy in session.scalars(select(Recording).where(repeats.copies_of(recording))).all():
        known = copy in driven.shared or copy in driven.whole or copy in driven.guessed
        if known or any(stint.driver_id for stint in timelines.stints_of(session, copy)):
            continue
        if recording in driven.shared:
            driven.shared[copy] = driven.shared[recording]
        else:
            driven.whole.append(copy)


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


def _remember(session: Session, recording: Recording, driver_id: str) -> None:
    if recording.source not in ("calibration", "demo"):
        erasures.remember_file(session, recording, driver_id, [erasures.WHOLE])
        if recording.dated and not recording.unzoned:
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
