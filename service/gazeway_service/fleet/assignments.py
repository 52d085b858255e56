"""Makes, corrects and removes assignments, one or thousands at a time, and refuses clashes."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Self

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.errors import ConflictError, InputError
from gazeway_service.schemas import wall_time
from gazeway_service.store import fleets, lifecycle, profiles
from gazeway_service.store.tables import FOREVER, Assignment, Driver, Vehicle, new_id
from gazeway_service.store.timelines import REPORT_QUIET, Period


@dataclass(frozen=True)
class Terms:
    driver_id: str
    vehicle_id: str
    start: float
    end: float  # FOREVER while it lasts
    reference: str | None
    where: str = field(default="this", compare=False)  # how a message points at it

    @classmethod
    def of(cls, row: Assignment) -> Self:
        where = f"the assignment {row.id}"
        return cls(row.driver_id, row.vehicle_id, row.start, row.end, row.reference, where)

    def shown(self) -> dict[str, Any]:
        end = wall_time(self.end) if self.end < FOREVER else None
        names = {"driver_id": self.driver_id, "vehicle_id": self.vehicle_id}
        return {**names, "from": wall_time(self.start), "to": end, "reference": self.reference}

    def __str__(self) -> str:
        start = f"{wall_time(self.start):%Y-%m-%d %H:%M:%S}"
        end = f"to {wall_time(self.end):%Y-%m-%d %H:%M:%S}" if self.end < FOREVER else "onward"
        reference = f", reference `{self.reference}`" if self.reference else ""
        return (
            f"{self.where} (`{self.driver_id}` in `{self.vehicle_id}` from {start} UTC {end}"
            f"{reference})"
        )


def add(session: Session, fleet_id: str, terms: Terms) -> tuple[Assignment, bool]:
    """The assignment, and whether it is new. One that is sent twice is the same one."""
    stored = _around(session, fleet_id, [terms])
    if same := next((row for row in stored if Terms.of(row) == terms), None):
        return same, False
    return _store(session, fleet_id, [(None, terms)], stored)[0], True


def correct(session: Session, row: Assignment, terms: Terms) -> None:
    _store(session, row.fleet_id, [(row, terms)], _around(session, row.fleet_id, [terms]))


def remove(session: Session, row: Assignment) -> None:
    session.delete(row)
    _follow(session, row.fleet_id, [(Terms.of(row), None)])


def import_all(
    session: Session,
    fleet_id: str,
    rows: Sequence[Terms],
    cancelled: Set[Terms],
    vehicles: Set[str] | None,
) -> tuple[Counter[str], list[tuple[str, Terms, Terms | None]]]:
    """A row that is a stored assignment with other details corrects it, as a later export does.

    One that is `cancelled` is removed. With `vehicles`, only their assignments can be corrected.
    Returns the counts, and each stored one that it changed, with its old and new terms.
    """
    rows = list(dict.fromkeys(rows))
    stored = _around(session, fleet_id, [*rows, *cancelled])
    called_off = {replace(t, end=0) for t in cancelled} - {replace(t, end=0) for t in rows}
    removed = {row for row in stored if replace(Terms.of(row), end=0) in called_off}
    for row in removed:
        remove(session, row)
    stored = [row for row in stored if row not in removed]
    by_start = {(row.driver_id, row.vehicle_id, row.start): row for row in stored}
    by_reference = defaultdict(list)
    for row in stored:
        if vehicles is None or row.vehicle_id in vehicles:
            by_reference[row.reference].append(row)
    matches = [by_start.pop((t.driver_id, t.vehicle_id, t.start), None) for t in rows]
    taken, changes = set(matches), []
    for terms, match in zip(rows, matches, strict=True):
        if match is None and terms.reference:
            same = by_reference[terms.reference]
            same = [r for r in same if r.start < terms.end and r.end > terms.start]
            if len(same) == 1 and same[0] not in taken and _shares_a_name(same[0], terms):
                taken.add(match := same[0])
        if match is None or Terms.of(match) != terms:
            changes.append((match, terms))
    steps: list[tuple[str, Terms, Terms | None]] = [(r.id, Terms.of(r), None) for r in removed]
    steps += [(row.id, Terms.of(row), terms) for row, terms in changes if row]
    _store(session, fleet_id, changes, stored)
    counts = Counter("corrected" if row else "created" for row, _ in changes)
    counts["unchanged"] = len(rows) - len(changes)
    counts["removed"] = len(removed)
    return counts, steps


def _shares_a_name(row: Assignment, terms: Terms) -> bool:
    """A reference such as `Night shift` may stand for many cars and drivers at once."""
    return row.driver_id == terms.driver_id or row.vehicle_id == terms.vehicle_id


def _around(session: Session, fleet_id: str, wanted: Sequence[Terms]) -> list[Assignment]:
    """The stored ones that could clash."""
    if not wanted:
        return []
    start, end = min(t.start for t in wanted), max(t.end for t in wanted)
    query = select(Assignment).filter_by(fleet_id=fleet_id)
    query = query.where(Assignment.end > start, Assignment.start < end)
    found = {
        row
        for column in (Assignment.driver_id, Assignment.vehicle_id)
        for names in fleets.in_batches({getattr(terms, column.key) for terms in wanted})
        for row in session.scalars(query.where(column.in_(names)))
    }
    return list(found)


def _store(
    session: Session,
    fleet_id: str,
    changes: Sequence[tuple[Assignment | None, Terms]],
    stored: Iterable[Assignment],
) -> list[Assignment]:
    wanted, replaced = [terms for _, terms in changes], {row for row, _ in changes}
    if any(terms.end <= terms.start for terms in wanted):
        raise InputError("`to` must come after `from`.")
    _refuse_clashes([*(Terms.of(row) for row in stored if row not in replaced), *wanted])
    cars = fleets.demo_ids(session, fleet_id, Vehicle)
    drivers = cars and fleets.demo_ids(session, fleet_id, Driver)
    real = [t for t in wanted if t.driver_id not in drivers or t.vehicle_id not in cars]
    fleets.add_missing(session, fleet_id, {t.driver_id for t in real}, {t.vehicle_id for t in real})
    steps = [(Terms.of(row) if row else None, terms) for row, terms in changes]
    rows = []
    for row, terms in changes:
        if row is None:  # scoring its video will ask for its webhook
            session.add(row := Assignment(id=new_id(), fleet_id=fleet_id))
        else:
            row.report_at = max(terms.end, time.time() + REPORT_QUIET)
        row.driver_id, row.vehicle_id = terms.driver_id, terms.vehicle_id
        row.start, row.end, row.reference = terms.start, terms.end, terms.reference
        rows.append(row)
    _follow(session, fleet_id, steps)
    return rows


def _refuse_clashes(everything: Sequence[Terms]) -> None:
    for name, clash in (
        ("vehicle_id", "Two drivers cannot be in `{}` at once"),
        ("driver_id", "`{}` cannot be in two vehicles at once"),
    ):
        for a, b in pairwise(sorted(everything, key=lambda t: (getattr(t, name), t.start))):
            if getattr(a, name) == getattr(b, name) and b.start < a.end:
                if (a.driver_id, a.vehicle_id) == (b.driver_id, b.vehicle_id):
                    clash = "`{}` is assigned twice"
                raise ConflictError(f"{clash.format(getattr(a, name))}: {b} overlaps {a}.")


def _follow(
    session: Session, fleet_id: str, steps: Iterable[tuple[Terms | None, Terms | None]]
) -> None:
    """Have the results follow each step from old terms to new ones."""
    changed: list[dict[str, Any]] = []
    for old, new in steps:
        for terms, other in ((old, new), (new, old)):
            for first, last in _only_in(terms, other) if terms else ():
                assert terms
                names = {"driver": terms.driver_id, "vehicle": terms.vehicle_id}
                changed.append(names | {"first": first, "last": last})
                if terms is old:
                    profiles.forget_period(
                        session, fleet_id, terms.driver_id, terms.vehicle_id, first, last
                    )
    if changed:
        lifecycle.reassign(session, fleet_id, changed)


def _only_in(terms: Terms, other: Terms | None) -> Iterator[Period]:
    if other is None or (other.driver_id, other.vehicle_id) != (terms.driver_id, terms.vehicle_id):
        yield terms.start, terms.end
        return
    if terms.start < other.start:
        yield terms.start, min(terms.end, other.start)
    if terms.end > other.end:
        yield max(terms.start, other.end), terms.end
