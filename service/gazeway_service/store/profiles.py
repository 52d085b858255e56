"""Stored profiles, and what a recording starts from."""

import time
from collections.abc import Collection

import numpy as np
from sqlalchemy import Select, func, select, update
from sqlalchemy.orm import Session

from gazeway_models.observation import Angles
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import FULL
from gazeway_service.store import fleets, forests, recordings, tables
from gazeway_service.store.tables import NO_VEHICLE, Recording, Vehicle

FLEET_FOREST_RATIO = 1.5  # a forest that never saw this driver must be surer


def save(
    session: Session, fleet_id: str, driver_id: str, vehicle_id: str, profile: Profile, origin: str
) -> tables.Profile:
    """Store the next version. What was learned is rewritten in place; the others are all kept."""
    fleets.driver(session, fleet_id, driver_id)
    pair = {"fleet_id": fleet_id, "driver_id": driver_id, "vehicle_id": vehicle_id}
    version = session.scalar(select(func.max(tables.Profile.version)).filter_by(**pair)) or 0
    pair |= {"estimator": profile.estimator, "seat": profile.seat}
    row = session.scalar(_newest(**pair, origin="learned"))
    if origin != "learned":
        if row:
            session.delete(row)
        _stop_teaching(session, pair)
        row = tables.Profile(
            **pair,
            guide=profile.guide and profile.guide.model_dump(mode="json"),
            forest=profile.forest,
        )
    row = row or tables.Profile(**pair)
    row.origin, row.version, row.updated_at = origin, version + 1, time.time()
    row.body = profile.model_dump(mode="json", exclude={"guide", "forest"})
    session.add(row)
    session.flush()
    return row


def remove(session: Session, row: tables.Profile) -> None:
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


def forget_recording(session: Session, recording: Recording) -> None:
    """A recording that was someone else's, or is deleted, must not live on in a profile."""
    mine = _newest(fleet_id=recording.fleet_id, driver_id=recording.driver_id, origin="learned")
    for row in session.scalars(mine).all():
        if recording.id in row.sources:
            session.delete(row)


def rescore_provisional(session: Session, row: tables.Profile) -> None:
    recordings.mark_stale(
        session,
        recordings.of_driver(row.fleet_id, row.driver_id),
        Recording.estimator == row.estimator,
        Recording.calibration.is_(None) | (Recording.calibration == "provisional"),
    )


def prior_for(session: Session, recording: Recording, trip: Collection[str] = ()) -> Profile:
    """What is known beforehand, less what the `trip` alone taught: that is judged afresh."""
    camera = {"fleet_id": recording.fleet_id, "estimator": recording.estimator}
    pair = {**camera, "driver_id": recording.driver_id, "vehicle_id": recording.vehicle_id}
    given = _given(session, pair | {"seat": recording.seat})
    learned = session.scalar(_newest(**pair, seat=recording.seat, origin="learned"))
    prior = given.whole() if given else None
    if learned and not set(learned.sources) <= set(trip):
        kept = {name: getattr(prior, name) for name in _GIVEN} if prior else _NOT_GIVEN
        prior = learned.whole().model_copy(update=kept)
    prior = prior or _first_trip(session, recording)
    if prior.forest is None and (forest := forests.of_fleet(session, recording)):
        shared = {"forest": forest, "classifier": "forest", "min_ratio": FLEET_FOREST_RATIO}
        return prior if prior.guide else prior.model_copy(update=shared)
    return prior


_GIVEN = ("guide", "forest", "classifier", "min_ratio")
_NOT_GIVEN = {name: Profile.model_fields[name].default for name in _GIVEN}


def _first_trip(session: Session, recording: Recording) -> Profile:
    """The camera as other drivers of the car found it, and the driver as other cars did."""
    same = {"fleet_id": recording.fleet_id, "estimator": recording.estimator}
    known: dict[str, object] = {}
    elsewhere = _newest(**same, driver_id=recording.driver_id)
    elsewhere = elsewhere.where(tables.Profile.vehicle_id != recording.vehicle_id)
    if row := session.scalar(elsewhere):
        person = Profile.model_validate(row.body)
        known |= {"open_eyes": person.open_eyes, "head_offset": person.head_offset}
        if person.seat == recording.seat and person.calibration == "learned":
            known["zones"] = {z: at for z, at in person.zones.items() if z in FULL.names}
    if recording.vehicle_id != NO_VEHICLE:
        others = _newest(**same, vehicle_id=recording.vehicle_id, seat=recording.seat)
        others = others.where(tables.Profile.driver_id != recording.driver_id).limit(5)
        vehicle = session.get(Vehicle, (recording.fleet_id, recording.vehicle_id))
        if roads := [other.body["road"] for other in session.scalars(others)]:
            known["road"] = Angles(*np.median(roads, axis=0).tolist())
        elif vehicle and vehicle.camera:
            known["road"] = Angles(-vehicle.camera["yaw"], -vehicle.camera["pitch"])
    return Profile.model_validate(
        {"estimator": recording.estimator, "seat": recording.seat, **known}
    )


def _given(session: Session, pair: dict[str, str]) -> tables.Profile | None:
    return session.scalar(_newest(**pair).where(tables.Profile.origin != "learned"))


def _newest(**which: str) -> Select[tables.Profile]:
    return select(tables.Profile).filter_by(**which).order_by(tables.Profile.updated_at.desc())


def _stop_teaching(session: Session, pair: dict[str, str]) -> None:
    """A stream under way, too: its running fit would overwrite the newer profile."""
    past = Recording.scored | (Recording.status == "live")
    session.execute(update(Recording).filter_by(**pair).where(past).values(teaches=False))
