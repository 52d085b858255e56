"""Stores a plan a few steps at a time. Wherever that stops, no two assignments overlap."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from sqlalchemy import Select, bindparam, func, or_, select
from sqlalchemy.orm import Session, aliased

from gazeway_service.fleet import assignments
from gazeway_service.fleet.assignments import Step
from gazeway_service.fleet.bookings.plan import Plan
from gazeway_service.fleet.terms import Rota, Terms
from gazeway_service.store.database import OutdatedError
from gazeway_service.store.tables import Assignment, Driver, Key, new_id

# Steps in one write, which takes a tenth of a second at most. A change may void a driver's profile.
CHANGES_AT_ONCE, NEW_AT_ONCE = 20, 100


def writes_of(plan: Plan, key: Key) -> list[Callable[[Session], None]]:
    writer = _Writer(plan, key)
    new = [Step(new_id(), None, row.terms) for row in plan.rows if row.fate == "created"]
    return [
        partial(writer.store, steps[at : at + size])
        for steps, size in ((list(_changes(plan)), CHANGES_AT_ONCE), (new, NEW_AT_ONCE))
        for at in range(0, len(steps), size)
    ]


def _changes(plan: Plan) -> Iterator[Step]:
    """Those that go, and then those that are corrected, each once there is room for it."""
    for row in plan.rows:
        if row.fate == "removed" and row.stored and row.stored.id:
            yield Step(row.stored.id, row.stored, None)
    pending = {
        row.stored.id: Step(row.stored.id, row.stored, row.terms)
        for row in plan.rows
        if row.fate == "corrected" and row.stored and row.stored.id
    }
    rota = Rota(step.old for step in pending.values() if step.old)
    for assignment_id in sorted(pending, key=lambda name: _turn(pending[name])):
        step = pending.pop(assignment_id)
        assert step.new
        for other in rota.overlapping(step.new):
            waiting = pending.get(other.id or "")
            if waiting and waiting.old is other and waiting.new:  # and it has not yet made room
                aside = _aside(other, waiting.new)
                yield replace(waiting, new=aside)
                pending[waiting.id] = replace(waiting, old=aside)
        yield step


def _turn(step: Step) -> tuple[bool, float]:
    """As in a queue: of those that move later, the last goes first. Then few have to step aside."""
    assert step.old and step.new
    later = (step.new.start, step.new.end) > (step.old.start, step.old.end)
    return later, -step.new.start if later else step.new.start


def _aside(old: Terms, new: Terms) -> Terms:
    """It keeps only the time that stays its own, which is none where two bookings swap."""
    start, end = max(old.start, new.start), min(old.end, new.end)
    if old.names != new.names or end <= start:
        start = end = new.start
    return replace(new, start=start, end=end)  # so the same row finds it, if the import stops here


class _Writer:
    """Other calls go on between the plan and its steps, so each step checks what it rests on."""

    def __init__(self, plan: Plan, key: Key) -> None:
        self._key, self._drivers = key, set(plan.drivers.known)
        self._rows = {row.stored.id: row for row in plan.rows if row.stored}

    def store(self, steps: Sequence[Step], session: Session) -> None:
        drivers = {step.new.driver_id for step in steps if step.new}
        if self._was_erased(session, drivers & self._drivers) or _has_changed(session, steps):
            raise OutdatedError
        self._drivers |= drivers
        assignments.store(session, self._key.fleet_id, steps)
        if session.scalar(_overlaps(), {"ids": [step.id for step in steps if step.new]}):
            raise OutdatedError
        for step in steps:
            row = self._rows.get(step.id)  # the new ones are only counted
            if row and (step.new is None or step.new is row.terms):
                assignments.log(session, self._key, replace(step, old=row.stored))

    def _was_erased(self, session: Session, driver_ids: set[str]) -> bool:
        query = select(func.count()).where(Driver.fleet_id == self._key.fleet_id)
        return session.scalar(query.where(Driver.id.in_(driver_ids))) != len(driver_ids)


def _has_changed(session: Session, steps: Sequence[Step]) -> bool:
    expected = {step.id: step.old for step in reversed(steps) if step.old}
    query = select(*Terms.COLUMNS).where(Assignment.id.in_(expected))
    return bool(expected) and expected != {row.id: Terms(*row) for row in session.execute(query)}


@cache
def _overlaps() -> Select[str]:
    """One of `ids` that overlaps another. Only the next to end after its start can."""
    mine, other, clashing = Assignment, aliased(Assignment), []
    for name in ("vehicle_id", "driver_id"):
        same = other.fleet_id == mine.fleet_id, getattr(other, name) == getattr(mine, name)
        following = select(other.start).where(*same, other.end > mine.start, other.id != mine.id)
        following = following.where(other.end > other.start).order_by(other.end).limit(1)
        clashing.append(following.scalar_subquery() < mine.end)
    chosen = mine.id.in_(bindparam("ids", expanding=True))
    return select(mine.id).where(chosen, mine.end > mine.start, or_(*clashing)).limit(1)
