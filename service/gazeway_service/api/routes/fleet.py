"""What a fleet decides for itself: policy, zones, options and keys."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import Field
from sqlalchemy import select
from starlette.concurrency import run_in_threadpool

from gazeway_models.attention.events import DEFINITIONS, EventType, behaviour_of
from gazeway_models.attention.policy import PRESETS, Policy
from gazeway_models.errors import ConflictError
from gazeway_models.observation import Seat
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import BUILT_IN, ZoneSet
from gazeway_service.api import waits
from gazeway_service.api.access import Admin, Caller, Reader
from gazeway_service.api.inputs import Groups, Id, Input, Name, PathId, Wait
from gazeway_service.api.paging import Page, Paged
from gazeway_service.fleet import standings
from gazeway_service.schemas import GazeMap, Schema, wall_time
from gazeway_service.store import fleets, keys, lifecycle, tables
from gazeway_service.store.fleets import Options
from gazeway_service.store.tables import Fleet, Recording

router = APIRouter(tags=["fleet"])
Rescore = Annotated[bool, Query(description="Apply it to the recordings so far too")]


class BuiltInZones(Input):
    name: Literal["full", "six", "seven"]


class NewKey(Input):
    name: Name
    scopes: list[keys.Scope] = Field(default=["read"], min_length=1)
    vehicle_id: Id | None = None
    """Holds it to this vehicle."""
    groups: Groups | None = Field(default=None, min_length=1)
    """Holds it to the drivers and vehicles of these groups."""


class Key(Schema):
    id: str
    name: str
    scopes: list[keys.Scope]
    vehicle_id: str | None
    groups: list[str] | None
    created_at: datetime


class KeyWithSecret(Key):
    key: str
    """Shown only now."""


class EventTypeInfo(Schema):
    type: EventType
    factor: str | None
    """The factor of the score that it adds to. Null if it reports a system that cannot see."""
    behaviour: EventType
    """The same for all the types that one event can pass through as it grows."""


@router.get("/policy")
def get_policy(caller: Reader) -> Policy:
    return _rules(caller).policy


@router.get("/policy/presets")
def list_presets(_: Reader) -> Page[Policy]:
    return Page(items=[Policy.model_validate({"preset": name}) for name in PRESETS], next=None)


@router.get("/policy/event-types")
def list_event_types(_: Reader) -> Page[EventTypeInfo]:
    items = [
        EventTypeInfo(type=name, factor=event.factor, behaviour=behaviour_of(name))
        for name, event in DEFINITIONS.items()
    ]
    return Page(items=items, next=None)


@router.put("/policy")
async def put_policy(
    policy: Policy, caller: Admin, rescore: Rescore = False, wait: Wait = 10
) -> Policy:
    """Thresholds that are left out come from the preset."""
    await _change(caller, "policy", policy, rescore, wait)
    return policy


@router.get("/zones")
def get_zones(caller: Reader) -> ZoneSet:
    return _rules(caller).zones


@router.get("/zones/layout")
def get_layout(caller: Reader, seat: Seat = "left") -> GazeMap:
    """Where the zones lie in a typical cabin."""
    return GazeMap.of(Profile(estimator="any", seat=seat), _rules(caller).zones)


@router.put("/zones")
async def put_zones(
    choice: BuiltInZones | ZoneSet, caller: Admin, rescore: Rescore = False, wait: Wait = 10
) -> ZoneSet:
    """The name of a built-in set, or the fleet's own."""
    zones = BUILT_IN[choice.name] if isinstance(choice, BuiltInZones) else choice
    await _change(caller, "zones", zones, rescore, wait)
    return zones


@router.get("/options")
def get_options(caller: Reader) -> Options:
    return _rules(caller).options


@router.patch("/options")
def patch_options(change: Options, caller: Admin) -> Options:
    """What is left out stays as it is."""
    with caller.write() as session:
        fleet = session.get_one(Fleet, caller.fleet_id)
        fleet.options = fleet.options | change.model_dump(exclude_unset=True)
        if any(name.startswith("min_ranked") for name in change.model_fields_set):
            standings.refresh_fleet(session, fleet.id)
        return Options.model_validate(fleet.options)


@router.get("/me")
def get_own_key(caller: Reader) -> Key:
    return _key(caller.key)


@router.get("/keys")
def list_keys(caller: Admin, pager: Paged) -> Page[Key]:
    query = select(tables.Key).filter_by(fleet_id=caller.fleet_id)
    with caller.read() as session:
        return pager.query(session, query, (tables.Key.created_at, tables.Key.id), _key)


@router.post("/keys", status_code=201)
def create_key(wanted: NewKey, caller: Admin) -> KeyWithSecret:
    with caller.write() as session:
        row, secret = keys.create(session, caller.fleet_id, **dict(wanted))
        return KeyWithSecret(key=secret, **dict(_key(row)))


@router.delete("/keys/{key_id}", status_code=204)
def revoke_key(key_id: PathId, caller: Admin) -> None:
    if key_id == caller.key.id:
        raise ConflictError("A key cannot revoke itself, so that a fleet is never locked out.")
    with caller.write() as session:
        session.delete(caller.find(session, tables.Key, key_id))


def _rules(caller: Caller) -> fleets.Rules:
    with caller.read() as session:
        return fleets.rules_of(session, caller.fleet_id)


async def _change(
    caller: Caller, column: str, value: Policy | ZoneSet, rescore: bool, wait: float
) -> None:
    def store() -> None:
        with caller.write() as session:
            setattr(session.get_one(Fleet, caller.fleet_id), column, value.model_dump(mode="json"))
            if rescore:
                lifecycle.rescore(session, Recording.fleet_id == caller.fleet_id)

    await run_in_threadpool(store)
    await waits.settled(caller, wait * rescore)


def _key(row: tables.Key) -> Key:
    return Key.model_validate(vars(row) | {"created_at": wall_time(row.created_at)})
