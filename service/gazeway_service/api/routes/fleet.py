"""What a fleet decides for itself: policy, zones and options."""

from types import NoneType
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Query
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_models.attention.events import DEFINITIONS, EventType, behaviour_of
from gazeway_models.attention.policy import PRESETS, Policy
from gazeway_models.observation import Seat
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import BUILT_IN, ZoneSet
from gazeway_service.api import waits
from gazeway_service.api.access import Admin, Caller, Reader
from gazeway_service.api.inputs import Input, MoveClips, Wait
from gazeway_service.api.paging import Page, Paged
from gazeway_service.fleet import holdings, rezoning, seats
from gazeway_service.schemas import GazeMap, Schema
from gazeway_service.store import audit, fleets, lifecycle, motion
from gazeway_service.store.fleets import Options
from gazeway_service.store.tables import Fleet, Recording

router = APIRouter(tags=["fleet"])
Rescore = Annotated[bool, Query(description="Apply it to the recordings so far too")]


class BuiltInZones(Input):
    name: Literal["full", "six", "seven"]


class ChangedOptions(Options):
    moved: rezoning.MovedIfAny = None
    reseated: seats.ReseatedIfAny = None


class OptionsPreview(holdings.Expiry):
    moved: rezoning.MovedIfAny = None


class EventTypeInfo(Schema):
    type: EventType
    factor: str | None
    """The factor of the score that it adds to, if any."""
    accuses: bool
    """False if it reports a system that cannot see."""
    behaviour: EventType
    """The same for all the types that one event can pass through as it grows."""


class ThresholdInfo(Schema):
    name: str
    description: str
    optional: bool
    """It can be null, which turns it off."""


@router.get("/policy")
def get_policy(caller: Reader) -> Policy:
    return _rules(caller).policy


@router.get("/policy/presets")
def list_presets(_: Reader, pager: Paged) -> Page[Policy]:
    return pager.listed([Policy.model_validate({"preset": name}) for name in PRESETS])


@router.get("/policy/thresholds")
def list_thresholds(_: Reader, pager: Paged) -> Page[ThresholdInfo]:
    """The fields of the policy that take one number."""
    items = [
        ThresholdInfo(
            name=name,
            description=" ".join((field.description or "").split()),
            optional=NoneType in get_args(field.annotation),
        )
        for name, field in Policy.model_fields.items()
        if isinstance(field.default, float | None)
    ]
    return pager.listed(items)


@router.get("/policy/event-types")
def list_event_types(_: Reader, pager: Paged) -> Page[EventTypeInfo]:
    items = [
        EventTypeInfo(
            type=name, factor=event.factor, accuses=not event.blind, behaviour=behaviour_of(name)
        )
        for name, event in DEFINITIONS.items()
    ]
    return pager.listed(items)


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
async def patch_options(
    change: Options, caller: Admin, move_clips: MoveClips = True, wait: Wait = 10
) -> ChangedOptions:
    """What is left out stays as it is. A `time_zone` or `seat` corrects earlier recordings."""

    def apply() -> ChangedOptions:
        with caller.write() as session:
            fleet = session.get_one(Fleet, caller.fleet_id)
            before, after = Options.model_validate(fleet.options), _changed(fleet, change)
            clocks = _clocks(session, caller, change)
            planned = rezoning.begin(session, caller.fleet_id, clocks, move_clips)
            fleet.options = fleet.options | change.model_dump(exclude_unset=True)
            seated = "seat" in change.model_fields_set
            misread = seats.follow_fleet(session, caller.fleet_id, after.seat) if seated else []
            if before.positions and not after.positions:
                motion.erase_positions(session, caller.fleet_id)
            caller.audit(
                session, "changed_options", None, **audit.changes(dict(before), dict(after))
            )
        database = caller.gateway.database
        reseated = seats.reseat_all(database, caller.fleet_id, misread, after.seat)
        return ChangedOptions(
            **dict(after), moved=rezoning.finish(database, planned), reseated=reseated
        )

    changed = await run_in_threadpool(apply)
    await waits.settled(
        caller, wait * bool(changed.moved or changed.reseated), ~Recording.learned_from
    )
    return changed


@router.post("/options/preview")
def preview_options(change: Options, caller: Admin) -> OptionsPreview:
    """What would be deleted within a minute of this change, and what moved. It changes nothing."""
    with caller.read() as session:
        options = _changed(session.get_one(Fleet, caller.fleet_id), change)
        planned = rezoning.plan(session, caller.fleet_id, _clocks(session, caller, change))
        expiry = holdings.expiring(session, caller.fleet_id, options)
        return OptionsPreview(**dict(expiry), moved=planned.report())


def _clocks(session: Session, caller: Caller, change: Options) -> rezoning.Clocks:
    if "time_zone" not in change.model_fields_set:
        return {}
    return rezoning.clocks_of(session, caller.fleet_id, change.time_zone)


def _changed(fleet: Fleet, change: Options) -> Options:
    return Options.model_validate(fleet.options | change.model_dump(exclude_unset=True))


def _rules(caller: Caller) -> fleets.Rules:
    with caller.read() as session:
        return fleets.rules_of(session, caller.fleet_id)


async def _change(
    caller: Caller, column: str, value: Policy | ZoneSet, rescore: bool, wait: float
) -> None:
    def store() -> None:
        with caller.write() as session:
            before = getattr(fleets.rules_of(session, caller.fleet_id), column)
            old, new = (each.model_dump(mode="json") for each in (before, value))
            setattr(session.get_one(Fleet, caller.fleet_id), column, new)
            caller.audit(
                session, f"changed_{column}", None, rescore=rescore, **audit.changes(old, new)
            )
            if rescore:
                lifecycle.rescore(session, Recording.fleet_id == caller.fleet_id)

    await run_in_threadpool(store)
    await waits.settled(caller, wait * rescore)
