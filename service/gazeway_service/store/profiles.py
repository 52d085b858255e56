"""Stored profiles, and what a recording starts from."""

import math
import time
from collections.abc import Collection, Sequence

import numpy as np
from sqlalchemy import ColumnElement, Select, exists, func, or_, select, update
from sqlalchemy.orm import Session

from gazeway_models.observation import Angles
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import FULL
from gazeway_service.store import fleets, forests, lifecycle, tables, timelines
from gazeway_service.store.tables import (
    NO_VEHICLE,
    Driver,
    ProfileReset,
    Recording,
    Results,
    ShortTrip,
    StoredEvent,
    StoredTally,
    Vehicle,
)

FLEET_FOREST_RATIO = 1.5  # a forest that never saw this driver must be surer
DAY = 86400.0  # how far a profile's change reaches into recordings that it did not learn from
SHORT_TRIP = 120.0  # seconds. A longer one shows its own road
POOLED_APART = 16.0  # degrees, which are twice the spread of a road that is known otherwise


def save(
    session: Session, fleet_id: str, driver_id: str, vehicle_id: str, profile: Profile, origin: str
) -> tables.StoredProfile:
    """Store the next version. What was learned is rewritten in place; the others are all kept."""
    fleets.driver(session, fleet_id, driver_id).revision += origin != "learned"
    pair = {"fleet_id": fleet_id, "driver_id": driver_id, "vehicle_id": vehicle_id}
    version = session.scalar(select(func.max(tables.StoredProfile.version)).filter_by(**pair)) or 0
    pair |= {"estimator": profile.estimator, "seat": profile.seat}
    row = session.scalar(_newest(**pair, origin="learned"))
    if origin != "learned":
        if row:
            session.delete(row)
        _stop_teaching(session, pair)
        row = tables.StoredProfile(
            **pair,
            guide=profile.guide and profile.guide.model_dump(mode="json"),
            forest=profile.forest,
        )
    row = row or tables.StoredProfile(**pair)
    row.origin, row.version, row.updated_at = origin, version + 1, time.time()
    row.body = profile.model_dump(mode="json", exclude={"guide", "forest"})
    session.add(row)
    session.flush()
    return row


def remove(session: Session, row: tables.StoredProfile) -> None:
    """What was learned on top of it goes too, and is not learned again from the same clips."""
    names = ("fleet_id", "driver_id", "vehicle_id", "estimator", "seat")
    pair = {name: getattr(row, name) for name in names}
    in_use = row.origin == "learned" or row is _given(session, pair)
    learned = session.scalar(_newest(**pair, origin="learned")) if in_use else None
    if in_use:
        _stop_teaching(session, pair)
    for doomed in {row, learned or row}:
        session.delete(doomed)
    fleets.driver(session, row.fleet_id, row.driver_id).revision += 1
    forests.forget(session, row)


def remove_all(session: Session, driver: tables.Driver) -> None:
    rows = session.scalars(_newest(fleet_id=driver.fleet_id, driver_id=driver.id)).all()
    for row in rows:
        session.delete(row)
    for row in rows:
        forests.forget(session, row)


def forget_recording(session: Session, recording: Recording, driver_ids: Collection[str]) -> None:
    """A recording that was someone else's, or is deleted, must not live on in a profile."""
    for row in _void_learning(session, recording.fleet_id, driver_ids):
        if recording.id in row.sources:
            _forget(session, row, recording.started_at)


def forget_periods(
    session: Session, fleet_id: str, lost: Sequence[tuple[str, str, timelines.Period]]
) -> None:
    """Likewise for each driver's time in a vehicle that was wrongly assigned to them."""
    for row in _void_learning(session, fleet_id, {driver_id for driver_id, _, _ in lost}):
        theirs = [period for *pair, period in lost if pair == [row.driver_id, row.vehicle_id]]
        for start, end in sorted(theirs):
            tainted = Recording.id.in_(row.sources), timelines.during(start, end)
            if session.scalar(select(exists().where(*tainted))):
                _forget(session, row, start)
                break


def rescore_provisional(session: Session, row: tables.StoredProfile) -> None:
    """The driver's, and those of that day in the vehicle, which start from its drivers' roads."""
    alike = Recording.estimator == row.estimator, provisional()
    lifecycle.rescore(session, timelines.driven_by(row.fleet_id, [row.driver_id]), *alike)
    last = select(func.max(Recording.ended_at)).where(Recording.id.in_(row.sources or ()))
    if row.vehicle_id != NO_VEHICLE and (at := session.scalar(last)):
        here = Recording.fleet_id == row.fleet_id, Recording.vehicle_id == row.vehicle_id
        lifecycle.rescore(session, *here, timelines.during(at - DAY, at + DAY), *alike)


def provisional() -> ColumnElement[bool]:
    """The recordings in which some driver's road centre was not yet known, or not well enough."""
    unsure = func.coalesce(Results.calibration, "provisional") == "provisional"
    minutes = StoredTally.recording_id == Recording.id, StoredTally.basis == "provisional"
    doubts = StoredEvent.recording_id == Recording.id, StoredEvent.tentative, ~StoredEvent.withdrawn
    pooled = (
        ShortTrip.fleet_id == Recording.fleet_id,
        ShortTrip.vehicle_id == Recording.vehicle_id,
        ShortTrip.start.between(Recording.started_at - SHORT_TRIP, Recording.started_at),
        ShortTrip.end >= Recording.ended_at,
        ShortTrip.road.is_not(None),
    )
    found = (exists().where(*conditions) for conditions in (minutes, doubts, pooled))
    return or_(Recording.results.has(unsure), *found)


def learns_since(session: Session, recording: Recording, driver_id: str) -> float:
    """Recordings received up to this time teach the driver's profile in that vehicle nothing."""
    key = recording.fleet_id, driver_id, recording.vehicle_id, recording.estimator, recording.seat
    return reset.at if (reset := session.get(ProfileReset, key)) else 0.0


def learned_for(
    session: Session, recording: Recording, driver_id: str
) -> tables.StoredProfile | None:
    where = {
        name: getattr(recording, name) for name in ("fleet_id", "vehicle_id", "estimator", "seat")
    }
    return session.scalar(_newest(**where, driver_id=driver_id, origin="learned"))


def prior_for(
    session: Session, recording: Recording, driver_id: str, trip: Collection[str] = ()
) -> Profile:
    """What is known beforehand, less what the `trip` alone taught: that is judged afresh."""
    camera = {"fleet_id": recording.fleet_id, "estimator": recording.estimator}
    pair = {**camera, "driver_id": driver_id, "vehicle_id": recording.vehicle_id}
    given = _given(session, pair | {"seat": recording.seat})
    learned = learned_for(session, recording, driver_id)
    prior = given.whole() if given else None
    if learned and not set(learned.sources) <= set(trip):
        kept = {name: getattr(prior, name) for name in _GIVEN} if prior else _NOT_GIVEN
        prior = learned.whole().model_copy(update=kept)
    prior = prior or _first_trip(session, recording, driver_id)
    if prior.forest is None and (forest := forests.of_fleet(session, recording)):
        shared = {"forest": forest, "classifier": "forest", "min_ratio": FLEET_FOREST_RATIO}
        return prior if prior.guide else prior.model_copy(update=shared)
    return prior


def with_pooled_road(prior: Profile, road: Angles) -> Profile:
    """It gives way to the driver's own profile, and to a known road that lies far from it."""
    contradicted = prior.road_known and math.dist(prior.road, road) > POOLED_APART
    if prior.calibration != "provisional" or contradicted:
        return prior
    return prior.model_copy(update={"road": road, "road_known": True, "road_pooled": True})


_GIVEN = ("guide", "forest", "classifier", "min_ratio")
_NOT_GIVEN = {name: Profile.model_fields[name].default for name in _GIVEN}


def _first_trip(session: Session, recording: Recording, driver_id: str) -> Profile:
    """The camera as other drivers of the car found it, and the driver as other cars did."""
    same = {"fleet_id": recording.fleet_id, "estimator": recording.estimator}
    known: dict[str, object] = {}
    elsewhere = _newest(**same, driver_id=driver_id)
    elsewhere = elsewhere.where(tables.StoredProfile.vehicle_id != recording.vehicle_id)
    if row := session.scalar(elsewhere):
        person = Profile.model_validate(row.body)
        known |= {"open_eyes": person.open_eyes, "head_offset": person.head_offset}
        if person.seat == recording.seat and person.calibration == "learned":
            known["zones"] = {z: at for z, at in person.zones.items() if z in FULL.names}
    if recording.vehicle_id != NO_VEHICLE:
        others = _newest(**same, vehicle_id=recording.vehicle_id, seat=recording.seat)
        others = others.where(tables.StoredProfile.driver_id != driver_id).limit(5)
        vehicle = session.get(Vehicle, (recording.fleet_id, recording.vehicle_id))
        if roads := [other.body["road"] for other in session.scalars(others)]:
            known["road"] = Angles(*np.median(roads, axis=0).tolist())
        elif vehicle and vehicle.camera:
            known["road"] = Angles(-vehicle.camera["yaw"], -vehicle.camera["pitch"])
    return Profile.model_validate(
        {"estimator": recording.estimator, "seat": recording.seat, **known}
        | {"road_known": "road" in known}
    )


def _given(session: Session, pair: dict[str, str]) -> tables.StoredProfile | None:
    return session.scalar(_newest(**pair).where(tables.StoredProfile.origin != "learned"))


def _newest(**which: str) -> Select[tables.StoredProfile]:
    return (
        select(tables.StoredProfile)
        .filter_by(**which)
        .order_by(tables.StoredProfile.updated_at.desc())
    )


def _stop_teaching(session: Session, pair: dict[str, str]) -> None:
    """A stream under way, too: its running fit would overwrite the newer profile."""
    session.merge(ProfileReset(**pair, at=time.time()))


def _void_learning(
    session: Session, fleet_id: str, driver_ids: Collection[str]
) -> Sequence[tables.StoredProfile]:
    """Voids any fit that is under way, and returns what the drivers' earlier ones made."""
    if not driver_ids:
        return []
    drivers = update(Driver).filter_by(fleet_id=fleet_id).where(Driver.id.in_(driver_ids))
    session.execute(drivers.values(revision=Driver.revision + 1))
    learned = _newest(fleet_id=fleet_id, origin="learned")
    return session.scalars(learned.where(tables.StoredProfile.driver_id.in_(driver_ids))).all()


def _forget(session: Session, row: tables.StoredProfile, since: float) -> None:
    """It is learned anew from what is left, and what was judged by it is judged again."""
    judged = timelines.driven_by(row.fleet_id, [row.driver_id], (since - DAY, tables.FOREVER))
    for which in (Recording.id.in_(row.sources), judged & (Recording.vehicle_id == row.vehicle_id)):
        lifecycle.rescore(session, which, relearn=True)
    rescore_provisional(session, row)
    session.delete(row)
