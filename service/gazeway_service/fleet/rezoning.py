"""Moves the clips that a camera's clock dated, when what is known of that clock changes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.dating import Dating, GpsTime, settle
from gazeway_models.errors import ConflictError
from gazeway_service.fleet import assignments, corrections
from gazeway_service.fleet.terms import Terms
from gazeway_service.schemas import Schema
from gazeway_service.store import dating, timelines
from gazeway_service.store.database import Database
from gazeway_service.store.tables import NO_VEHICLE, NOBODY, Assignment, Recording, Vehicle

Clocks = Mapping[str, tuple[str | None, GpsTime | None]]  # each vehicle's `dating.clock_of`


class Moved(Schema):
    recordings: int = 0
    """Whose time changes, or becomes sure or unsure."""
    to_other_drivers: int = 0
    """Those of them that leave or meet an assignment."""
    in_doubt: int = 0
    """Those of them that have no sure time afterwards."""
    assignments: int = 0
    """That were made by hand for those recordings, and move with them."""
    expired: int = 0
    """Recordings that stay where they are, since their observations have expired."""


MovedIfAny = Annotated[
    Moved | None,
    Field(exclude_if=lambda moved: moved is None, description="Absent if no clip moves."),
]


@dataclass(frozen=True)
class Rezoning:
    fleet_id: str
    redated: dict[Recording, Dating]
    shifts: dict[Assignment, float]  # in seconds
    moved: Moved

    def report(self) -> Moved | None:
        return None if self.moved == Moved() else self.moved


def plan(session: Session, fleet_id: str, clocks: Clocks) -> Rezoning:
    """It changes nothing."""
    found = Rezoning(fleet_id, {}, {}, Moved())
    for vehicle_id, clock in clocks.items():
        moving: dict[Recording, Dating] = {}
        for row in _read_from_files(session, fleet_id, vehicle_id):
            new = settle(dating.claims_of(row), *clock)
            moves = (dating.start_by(new, row), new.doubt) != (row.started_at, row.doubt)
            if not row.rescorable:
                found.moved.expired += moves
            elif moves or (new.zone, new.guessed) != (row.time_zone, row.unzoned):
                found.redated[row] = new
                moving |= {row: new} if moves else {}
        if moving:
            _plan_vehicle(session, found, moving)
    return found


def clocks_of(session: Session, fleet_id: str, zone: str) -> Clocks:
    """Of the vehicles that have no zone of their own, if the fleet's were this."""
    query = select(Vehicle.id, Vehicle.gps_time).filter_by(fleet_id=fleet_id, time_zone=None)
    return {name: (zone, gps) for name, gps in [(NO_VEHICLE, None), *session.execute(query)]}


def begin(session: Session, fleet_id: str, clocks: Clocks, move_clips: bool) -> Rezoning:
    """In the transaction that stores the change, and before it does."""
    if not move_clips:
        _keep_in_place(session, fleet_id, clocks)
    _move_assignments(session, rezoning := plan(session, fleet_id, clocks))
    return rezoning


def finish(database: Database, rezoning: Rezoning) -> Moved | None:
    """Once the change is stored. If this is cut off, saving the same again moves the rest."""

    def redate(session: Session, row: Recording) -> None:
        corrections.move(session, row, row.named_driver, row.vehicle_id, dating.claims_of(row))

    corrections.for_each(database, rezoning.fleet_id, [row.id for row in rezoning.redated], redate)
    return rezoning.report()


def _keep_in_place(session: Session, fleet_id: str, vehicle_ids: Iterable[str]) -> None:
    """For a vehicle that has really moved: its clips so far stay in the zone that they have."""
    for vehicle_id in vehicle_ids:
        for row in _read_from_files(session, fleet_id, vehicle_id):
            if row.time_zone:
                dating.date(session, row, dating.claims_of(row).but(zone=row.time_zone))


def _move_assignments(session: Session, rezoning: Rezoning) -> None:
    """The foremost goes first, so that none is in another's way."""
    for turn, shift in sorted(rezoning.shifts.items(), key=lambda item: -item[0].start * item[1]):
        try:
            terms = replace(Terms.of(turn), start=turn.start + shift, end=turn.end + shift)
            assignments.correct(session, turn, terms)
        except ConflictError:  # its driver is in another vehicle by then
            rezoning.moved.assignments -= 1


def _read_from_files(session: Session, fleet_id: str, vehicle_id: str) -> Sequence[Recording]:
    its = select(Recording).filter_by(fleet_id=fleet_id, vehicle_id=vehicle_id)
    return session.scalars(its.where(Recording.dated_by.is_not(None))).all()


def _plan_vehicle(session: Session, found: Rezoning, moving: dict[Recording, Dating]) -> None:
    one, counts = next(iter(moving)), found.moved
    shifts = {row: dating.start_by(new, row) - row.started_at for row, new in moving.items()}
    reach = max(map(abs, shifts.values())) + timelines.LONGEST
    first, last = min(row.started_at for row in moving), max(row.ended_at for row in moving)
    turns = timelines.assignments_in(
        session, one.fleet_id, one.vehicle_id, first - reach, last + reach
    )
    following = {}
    for turn in turns:
        steps = {shifts.get(row, 0) for row in dating.made_for(session, turn)}
        if len(steps) == 1 and (step := steps.pop()):
            following[turn] = step
    staying = [turn for turn in turns if turn not in following]
    for turn, step in following.items():
        if not any(t.start < turn.end + step and t.end > turn.start + step for t in staying):
            found.shifts[turn] = step
            counts.assignments += 1

    def driver_at(t: float, moved: Mapping[Assignment, float]) -> str:
        holding = (turn for turn in turns if turn.start <= t - moved.get(turn, 0) < turn.end)
        return next((turn.driver_id for turn in holding), NOBODY)

    for row, new in moving.items():
        middle, sure = (row.started_at + row.ended_at) / 2, new.sure_start is not None
        before = driver_at(middle, {}) if row.dated else NOBODY
        after = driver_at(middle + shifts[row], found.shifts) if sure else NOBODY
        counts.recordings += 1
        counts.in_doubt += not sure
        counts.to_other_drivers += before != after and not row.named_driver
