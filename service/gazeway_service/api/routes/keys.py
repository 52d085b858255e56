"""The fleet's keys."""

from datetime import datetime
from typing import Self

from fastapi import APIRouter
from pydantic import Field

from gazeway_models.errors import ConflictError
from gazeway_service.api.access import Admin, AnyKey
from gazeway_service.api.inputs import Groups, Id, Input, Moment, Name, PathId
from gazeway_service.api.paging import Page, Paged
from gazeway_service.schemas import Schema, wall_time
from gazeway_service.store import keys, tables

router = APIRouter(tags=["fleet"])


class NewKey(Input):
    name: Name
    scopes: list[keys.Scope] = Field(default=["read"], min_length=1)
    vehicle_id: Id | None = None
    """Holds it to this vehicle."""
    groups: Groups | None = Field(default=None, min_length=1)
    """Holds it to the drivers and vehicles of these groups."""
    expires_at: Moment | None = None


class Key(Schema):
    id: str
    fleet_id: str
    name: str
    scopes: list[keys.Scope]
    vehicle_id: str | None
    groups: list[str] | None
    created_at: datetime
    expires_at: datetime | None
    last_used_at: datetime | None
    """Up to 10 s behind."""
    person: str | None = None
    """The identity provider's id for them, if this is a person's sign-in."""

    @classmethod
    def of(cls, row: tables.Key, **more: str) -> Self:
        times = {n: getattr(row, n) for n in ("created_at", "expires_at", "last_used_at")}
        shown = {name: at and wall_time(at) for name, at in times.items()}
        return cls.model_validate(vars(row) | shown | more)


class KeyWithSecret(Key):
    key: str
    """Shown only now."""


@router.get("/me")
def get_own_key(caller: AnyKey) -> Key:
    return Key.of(caller.key)


@router.get("/keys")
def list_keys(caller: Admin, pager: Paged) -> Page[Key]:
    """With those that have expired, and without people's sign-ins."""
    caller.gateway.key_uses.store()
    order = tables.Key.created_at, tables.Key.id
    with caller.read() as session:
        return pager.query(session, caller.select(tables.Key).where(keys.LISTED), order, Key.of)


@router.post("/keys", status_code=201)
def create_key(wanted: NewKey, caller: Admin) -> KeyWithSecret:
    terms = dict(wanted)
    terms["expires_at"] = wanted.expires_at and wanted.expires_at.timestamp()
    with caller.write() as session:
        row, secret = keys.create(session, caller.fleet_id, **terms)
        caller.audit(session, "created_key", row.id, **keys.terms(row))
        return KeyWithSecret.of(row, key=secret)


@router.delete("/keys/{key_id}", status_code=204)
def revoke_key(key_id: PathId, caller: Admin) -> None:
    if key_id == caller.key.id:
        raise ConflictError("A key cannot revoke itself, so that a fleet is never locked out.")
    with caller.write() as session:
        session.delete(row := caller.find(session, tables.Key, key_id))
        caller.audit(session, "revoked_key", key_id, **keys.terms(row))
