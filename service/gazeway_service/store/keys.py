"""API keys, and drivers' links. Only a digest of each is kept."""

import hashlib
import secrets
import time
from collections.abc import Sequence
from typing import Literal

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from gazeway_models.errors import InputError
from gazeway_service.schemas import wall_time
from gazeway_service.store import fleets, slips
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Driver, Fleet, Group, Key, Link, Vehicle

Scope = Literal["admin", "read", "review", "publish", "calibrate", "assign"]
DEFAULT_FLEET = "default"
LISTED = Key.person.is_(None)  # all but people's sign-ins


def find(session: Session, secret: str) -> Key | None:
    return session.scalar(select(Key).where(Key.digest == _digest(secret)))


def find_link(session: Session, secret: str) -> Link | None:
    return session.scalar(select(Link).where(Link.digest == _digest(secret)))


def has_expired(row: Key | Link) -> bool:
    return row.expires_at is not None and row.expires_at <= time.time()


def still_valid(session: Session, key_id: str) -> bool:
    """For a stream, which outlasts the request that its key was checked in."""
    return (key := session.get(Key, key_id)) is not None and not has_expired(key)


class Uses:
    """When each key was last used. It is stored in the background, so no read waits to write."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._unstored: dict[str, float] = {}

    def note(self, key: Key) -> None:
        self._unstored[key.id] = time.time()

    def store(self) -> bool:
        if self._unstored:
            with self._database.write(None) as session:
                for key_id in sorted(
                    self._unstored
                ):  # in one order, or two gateways could deadlock
                    at = self._unstored.pop(key_id, 0)
                    older = update(Key).filter_by(id=key_id)
                    older = older.where(func.coalesce(Key.last_used_at, 0) < at)
                    session.execute(older.values(last_used_at=at))
        return False


def allows(key: Key, scope: Scope) -> bool:
    held = set(key.scopes)
    return bool(held & {"admin", scope}) or (scope == "read" and "review" in held)


def create(
    session: Session,
    fleet_id: str,
    name: str,
    scopes: Sequence[Scope],
    vehicle_id: str | None = None,
    groups: Sequence[str] | None = None,
    expires_at: float | None = None,
) -> tuple[Key, str]:
    """It can be held to one vehicle, or to groups."""
    _check_expiry(expires_at)
    vehicle_id = vehicle_id and fleets.check_id(fleets.trimmed(vehicle_id))
    check_terms(session, fleet_id, scopes, vehicle_id, groups)
    key = Key(fleet_id=fleet_id, name=name, vehicle_id=vehicle_id, expires_at=expires_at)
    return _issue(session, key, scopes, groups)


def check_terms(
    session: Session,
    fleet_id: str,
    scopes: Sequence[Scope],
    vehicle_id: str | None,
    groups: Sequence[str] | None,
) -> None:
    if vehicle_id and groups:
        raise InputError("A key can be held to a vehicle or to groups, but not to both.")
    if (vehicle_id or groups) and "admin" in scopes:
        raise InputError("An `admin` key could free itself, so give a held key other scopes.")
    if vehicle_id:
        _check_vehicle(session, fleet_id, vehicle_id)
    for group_id in groups or ():
        if not session.get(Group, (fleet_id, group_id)):
            raise InputError(f"There is no group with the id {group_id!r}.")


def sign_in(
    session: Session,
    fleet_id: str,
    person: str,
    name: str,
    scopes: Sequence[Scope],
    groups: Sequence[str] | None,
    until: float,
) -> tuple[Key, str]:
    """A person's sign-in is a key that soon expires, and that no list shows."""
    sign_out(session, fleet_id, Key.expires_at <= time.time())
    key = Key(fleet_id=fleet_id, name=name, person=person, vehicle_id=None, expires_at=until)
    return _issue(session, key, scopes, groups)


def sign_out(session: Session, fleet_id: str, *which: ColumnElement[bool]) -> None:
    """All of its people, or those of `which`."""
    session.execute(delete(Key).filter_by(fleet_id=fleet_id).where(~LISTED, *which))


def terms(key: Key) -> dict[str, object]:
    """For the audit log."""
    held = {"vehicle_id": key.vehicle_id, "groups": key.groups}
    until = key.expires_at and wall_time(key.expires_at)
    return {"name": key.name, "scopes": key.scopes, **held, "expires_at": until}


def create_link(session: Session, driver: Driver, expires_at: float) -> tuple[Link, str]:
    _check_expiry(expires_at)
    secret = f"gwl_{secrets.token_urlsafe(32)}"
    theirs = {"fleet_id": driver.fleet_id, "driver_id": driver.id}
    session.add(link := Link(**theirs, digest=_digest(secret), expires_at=expires_at))
    session.flush()
    return link, secret


def fleet_named(database: Database, name: str) -> Fleet:
    """Made on first use."""
    query = select(Fleet).where(Fleet.name == name)
    try:
        with database.write(None) as session:
            fleet = session.scalar(query) or Fleet(name=name)
            session.add(fleet)
        return fleet
    except IntegrityError:  # another process made it just now
        with database.read() as session:
            return session.scalars(query).one()


def ensure_first(database: Database, given: str | None) -> str | None:
    """Let the operator in. Returns a secret if one had to be made."""
    fleet = fleet_named(database, DEFAULT_FLEET)
    with database.write(fleet.id) as session:
        if given is None:
            if session.scalar(select(Key.id).where(LISTED).limit(1)):
                return None
            return create(session, fleet.id, "admin", ["admin"])[1]
        # Changing the variable is how an operator replaces a leaked key.
        digest = _digest(given)
        session.execute(delete(Key).where(Key.from_environment, Key.digest != digest))
        if not find(session, given):
            admin = {"name": "admin", "scopes": ["admin"], "from_environment": True}
            session.add(Key(fleet_id=fleet.id, digest=digest, **admin))
    return None


def _issue(
    session: Session, key: Key, scopes: Sequence[Scope], groups: Sequence[str] | None
) -> tuple[Key, str]:
    secret = f"gw_{secrets.token_urlsafe(32)}"
    key.digest = _digest(secret)
    key.scopes, key.groups = sorted(set(scopes)), sorted(set(groups)) if groups else None
    session.add(key)
    session.flush()
    return key, secret


def _check_vehicle(session: Session, fleet_id: str, vehicle_id: str) -> None:
    """A key may come before its vehicle, but one that is held to a slip would be refused there."""
    known = session.scalars(select(Vehicle.id).filter_by(fleet_id=fleet_id)).all()
    if vehicle_id not in known and (meant := slips.meant_by(vehicle_id, known)):
        raise InputError(
            f"There is no vehicle {vehicle_id!r}. Did you mean {meant!r}? "
            "If it is another, add it first."
        )


def _check_expiry(expires_at: float | None) -> None:
    if expires_at is not None and expires_at <= time.time():
        raise InputError("`expires_at` must lie in the future.")


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
