"""API keys. Only a digest of each is kept."""

import hashlib
import secrets
from collections.abc import Sequence
from typing import Literal

from sqlalchemy import delete, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from gazeway_models.errors import InputError
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Fleet, Group, Key

Scope = Literal["admin", "read", "review", "publish", "calibrate", "assign"]
DEFAULT_FLEET = "default"


def find(session: Session, secret: str) -> Key | None:
    return session.scalar(select(Key).where(Key.digest == _digest(secret)))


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
) -> tuple[Key, str]:
    """It can be held to one vehicle, or to groups."""
    if vehicle_id and groups:
        raise InputError("A key can be held to a vehicle or to groups, but not to both.")
    if (vehicle_id or groups) and "admin" in scopes:
        raise InputError("An `admin` key could free itself, so give a held key other scopes.")
    for group_id in groups or ():
        if not session.get(Group, (fleet_id, group_id)):
            raise InputError(f"There is no group with the id {group_id!r}.")
    secret = f"gw_{secrets.token_urlsafe(32)}"
    key = Key(fleet_id=fleet_id, name=name, digest=_digest(secret), scopes=sorted(set(scopes)))
    key.vehicle_id, key.groups = vehicle_id, sorted(set(groups)) if groups else None
    session.add(key)
    session.flush()
    return key, secret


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
            if session.scalar(select(Key.id).limit(1)):
                return None
            return create(session, fleet.id, "admin", ["admin"])[1]
        # Changing the variable is how an operator replaces a leaked key.
        digest = _digest(given)
        session.execute(delete(Key).where(Key.from_environment, Key.digest != digest))
        if not find(session, given):
            admin = {"name": "admin", "scopes": ["admin"], "from_environment": True}
            session.add(Key(fleet_id=fleet.id, digest=digest, **admin))
    return None


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
