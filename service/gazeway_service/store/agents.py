"""What agents have reported, and the setup that each should have."""

import hashlib
import json
import time
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Double, Text, bindparam, case, func, select, update
from sqlalchemy.orm import Session

from gazeway_service.store import fleets, profiles
from gazeway_service.store.tables import (
    NOBODY,
    Agent,
    Assignment,
    Fleet,
    Json,
    ProfileReset,
    Recording,
    Vehicle,
)
from gazeway_workers.agent.messages import AgentSetup

# Built once, and one statement, since every report of every vehicle runs it.
_FLEET, _VEHICLE = bindparam("fleet", type_=Text), bindparam("vehicle", type_=Text)
_NOW = bindparam("now", type_=Double)
_DRIVER = (
    select(Assignment.driver_id)
    .where(Assignment.fleet_id == _FLEET, Assignment.vehicle_id == _VEHICLE)
    .where(Assignment.end > _NOW, Assignment.start <= _NOW)
    .limit(1)
    .scalar_subquery()
)
_CALIBRATED = select(func.max(ProfileReset.at)).filter_by(
    fleet_id=_FLEET, driver_id=_DRIVER, vehicle_id=_VEHICLE
)
_GROUND = (
    select(_DRIVER, _CALIBRATED.scalar_subquery(), Fleet.policy, Fleet.zones, Fleet.options)
    .add_columns(Vehicle.seat, Vehicle.mirrored, Vehicle.backend, Vehicle.time_zone)
    .add_columns(Vehicle.camera)
    .outerjoin_from(Fleet, Vehicle, (Vehicle.fleet_id == _FLEET) & (Vehicle.id == _VEHICLE))
    .where(Fleet.id == _FLEET)
)


@dataclass(frozen=True)
class Turn:
    """Who drives a vehicle now, with the tags of its `AgentSetup`."""

    driver_id: str
    tag: str
    profile_tag: str


@dataclass(frozen=True)
class Heard:
    fleet_id: str
    vehicle_id: str
    at: float
    status: str
    health: Json


def turn_of(session: Session, fleet_id: str, vehicle_id: str) -> Turn:
    given = {"fleet": fleet_id, "vehicle": vehicle_id, "now": time.time()}
    row = tuple(session.connection().execute(_GROUND, given).one())
    return Turn(row[0] or NOBODY, _tag(fleet_id, *row), _tag(fleet_id, *row[:2], row[-1]))


def setup_of(
    session: Session, fleet_id: str, vehicle_id: str, estimator: str, seat: str | None
) -> AgentSetup:
    """The profile is for `estimator`, and for `seat` if the agent is told that by itself."""
    turn, rules = turn_of(session, fleet_id, vehicle_id), fleets.rules_of(session, fleet_id)
    vehicle = session.get(Vehicle, (fleet_id, vehicle_id))
    camera = AgentSetup.model_validate(
        {"seat": rules.options.seat}
        | {name: getattr(vehicle, name) for name in ("seat", "mirrored", "backend") if vehicle}
    )
    zone = fleets.zone_of(session, fleet_id, vehicle_id)
    coming = Recording(
        fleet_id=fleet_id, vehicle_id=vehicle_id, estimator=estimator, seat=seat or camera.seat
    )
    profile = profiles.prior_for(session, coming, turn.driver_id)
    # A face's landmarks serve only to grow a forest, so they stay out of the vehicle.
    guide = profile.guide and profile.guide.model_copy(update={"shapes": {}})
    return camera.model_copy(
        update={
            "tag": turn.tag,
            "fleet_id": fleet_id,
            "policy": rules.policy,
            "zones": rules.zones,
            "stills": rules.options.evidence != "off",
            "time_zone": zone.key if zone else None,
            "profile": profile.model_copy(update={"guide": guide}),
            "driver_tag": _tag(fleet_id, turn.driver_id),
            "profile_tag": turn.profile_tag,
        }
    )


def add(session: Session, heard: Heard) -> None:
    fleets.vehicle(session, heard.fleet_id, heard.vehicle_id)
    if session.get(Agent, (heard.fleet_id, heard.vehicle_id)):
        renew(session, [heard])
        return
    names = {"fleet_id": heard.fleet_id, "vehicle_id": heard.vehicle_id}
    session.add(
        Agent(**names, heard_at=heard.at, status=heard.status, since=heard.at, health=heard.health)
    )


def renew(session: Session, reports: Sequence[Heard]) -> None:
    """In one order, so that two gateways cannot deadlock."""
    status = bindparam("new_status", type_=Text)
    change = update(Agent).filter_by(fleet_id=_FLEET, vehicle_id=_VEHICLE)
    change = change.where(Agent.heard_at <= _NOW).values(
        heard_at=_NOW,
        status=status,
        since=case((Agent.status == status, Agent.since), else_=_NOW),
        health=bindparam("new_health"),
    )
    rows = [
        {"fleet": r.fleet_id, "vehicle": r.vehicle_id, "now": r.at}
        | {"new_status": r.status, "new_health": r.health}
        for r in sorted(reports, key=lambda r: (r.fleet_id, r.vehicle_id))
    ]
    session.connection().execute(change, rows)


def _tag(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]
