"""Makes, corrects and removes assignments, and has the results follow."""

import time
from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, bindparam, case, delete, exists, insert, select, update
from sqlalchemy.orm import InstrumentedAttribute, Session

from gazeway_models.errors import ConflictError, InputError
from gazeway_service.fleet import clashes
from gazeway_service.fleet.terms import Terms
from gazeway_service.store import audit, fleets, lifecycle, profiles, timelines, watches
from gazeway_service.store.tables import Assignment, Driver, Key, Recording, Vehicle, new_id
from gazeway_service.store.timelines import REPORT_QUIET, Period


@dataclass(frozen=True, slots=True)
class Step:
    """A change to one assignment. A new one has no `old`, and one that goes has no `new`."""

    id: str
    old: Terms | None
    new: Terms | None


def add(session: Session, key: Key, terms: Terms) -> tuple[Assignment, bool]:
    """The assignment, and whether it is new. One that is sent twice is the same one."""
    stored = around(session, key.fleet_id, [terms])
    if same := next((other for other in stored if other == terms), None):
        return session.get_one(Assignment, same.id), False
    _check(session, key, terms, stored)
    store(session, key.fleet_id, [step := Step(new_id(), None, terms)])
    log(session, key, step)
    return session.get_one(Assignment, step.id), True


def correct(session: Session, row: Assignment, terms: Terms, key: Key | None = None) -> None:
    """With no key, it follows from another change, which the audit log has."""
    others = [other for other in around(session, row.fleet_id, [terms]) if other.id != row.id]
    _check(session, key, replace(terms, id=None), others)
    store(session, row.fleet_id, [step := Step(row.id, Terms.of(row), terms)])
    if key:
        log(session, key, step)
    session.refresh(row)


def remove(session: Session, key: Key, row: Assignment) -> None:
    store(session, row.fleet_id, [step := Step(row.id, Terms.of(row), None)])
    log(session, key, step)


def _check(session: Session, key: Key | None, terms: Terms, others: Sequence[Terms]) -> None:
    if terms.is_empty:
        raise InputError("`to` must come after `from`.")
    clashes.refuse(session, key, [terms], others)


def log(session: Session, key: Key, step: Step) -> None:
    if step.old and step.new:
        changes = audit.changes(step.old.shown(), step.new.shown())
        audit.add(session, key, "corrected_assignment", step.id, **changes)
    elif terms := step.old or step.new:
        action = "created_assignment" if step.new else "deleted_assignment"
        audit.add(session, key, action, step.id, **terms.shown())


def around(session: Session, fleet_id: str, wanted: Collection[Terms]) -> list[Terms]:
    """The stored ones that could clash."""
    if not wanted:
        return []
    start, end = min(t.start for t in wanted), max(t.end for t in wanted)
    during = Assignment.end > start, Assignment.start < end
    drivers, vehicles = {t.driver_id for t in wanted}, {t.vehicle_id for t in wanted}
    found = find(session, fleet_id, Assignment.driver_id, drivers, *during)
    found += find(session, fleet_id, Assignment.vehicle_id, vehicles, *during)
    return list({terms.id: terms for terms in found}.values())


def find(
    session: Session,
    fleet_id: str,
    column: InstrumentedAttribute[Any],
    values: Set[str],
    *conditions: ColumnElement[bool],
) -> list[Terms]:
    """Those with any of these values in a column."""
    query = select(*Terms.COLUMNS).where(Assignment.fleet_id == fleet_id, *conditions)
    return [
        Terms(*row)
        for batch in fleets.in_batches(values)
        for row in session.execute(query.where(column.in_(batch)))
    ]


def store(session: Session, fleet_id: str, steps: Sequence[Step]) -> None:
    """For steps that are known not to clash. Any number of them takes the same few statements."""
    real = without_demo(session, fleet_id, [step.new for step in steps if step.new])
    fleets.add_missing(session, fleet_id, {t.driver_id for t in real}, {t.vehicle_id for t in real})
    connection = session.connection()
    if gone := [step.id for step in steps if not step.new]:
        connection.execute(delete(Assignment).where(Assignment.id.in_(gone)))
    if changed := [
        step.new.values() | {"changed_id": step.id} for step in steps if step.old and step.new
    ]:
        which = Assignment.id == bindparam("changed_id")
        connection.execute(update(Assignment).where(which), changed)
        _ask_for_webhooks(session, [step.id for step in steps if step.old and step.new])
    if made := [  # scoring its video will ask for its webhook
        step.new.values() | {"id": step.id, "fleet_id": fleet_id}
        for step in steps
        if step.new and not step.old
    ]:
        connection.execute(insert(Assignment), made)
    _follow(session, fleet_id, steps)


def without_demo(session: Session, fleet_id: str, wanted: Sequence[Terms]) -> list[Terms]:
    """A demo driver goes only with a demo vehicle, since both are removed with the demo."""
    drivers = fleets.demo_ids(session, fleet_id, Driver, {t.driver_id for t in wanted})
    cars = fleets.demo_ids(session, fleet_id, Vehicle, {t.vehicle_id for t in wanted})
    real = [t for t in wanted if t.driver_id not in drivers or t.vehicle_id not in cars]
    if demo := {t.driver_id for t in real} & drivers or {t.vehicle_id for t in real} & cars:
        raise ConflictError(f"`{min(demo)}` is the demo's; use another id, or remove the demo.")
    return real


def _ask_for_webhooks(session: Session, ids: Sequence[str]) -> None:
    """Each costs a transaction later, so one with no video that was never announced is spared."""
    its = Recording.fleet_id == Assignment.fleet_id, Recording.vehicle_id == Assignment.vehicle_id
    filmed = exists().where(*its, timelines.during(Assignment.start, Assignment.end))
    soon = time.time() + REPORT_QUIET
    due = update(Assignment).values(
        report_at=case((Assignment.end > soon, Assignment.end), else_=soon)
    )
    session.connection().execute(
        due.where(Assignment.id.in_(ids), Assignment.reported.is_not(None) | filmed)
    )


def _follow(session: Session, fleet_id: str, steps: Sequence[Step]) -> None:
    lost = [part for step in steps for part in _only_in(step.old, step.new)]
    gained = [part for step in steps for part in _only_in(step.new, step.old)]
    profiles.forget_periods(session, fleet_id, lost)
    for step in steps:
        if new := step.new:
            watches.touch(session, fleet_id, new.vehicle_id, new.start, new.end)
        if step.old and new and step.old.reference != new.reference:  # its events carry that
            gained += _only_in(new, None)
    watches.refresh(session)
    if changes := [
        {"driver": driver_id, "vehicle": vehicle_id, "first": first, "last": last}
        for driver_id, vehicle_id, (first, last) in (*lost, *gained)
    ]:
        lifecycle.reassign(session, fleet_id, changes)


def _only_in(terms: Terms | None, other: Terms | None) -> Iterator[tuple[str, str, Period]]:
    if terms is None or terms.is_empty:
        return
    if other is None or other.names != terms.names:
        yield *terms.names, (terms.start, terms.end)
        return
    if terms.start < other.start:
        yield *terms.names, (terms.start, min(terms.end, other.start))
    if terms.end > other.end:
        yield *terms.names, (max(terms.start, other.end), terms.end)
