"""Works out the fate of every row, or refuses the file. It only reads, so it holds up no write."""

from collections import defaultdict
from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy.orm import Session

from gazeway_models.errors import InputError
from gazeway_models.files.assignment_columns import is_request
from gazeway_models.files.assignments import AssignmentRow
from gazeway_models.files.export_table import ExportTable, References
from gazeway_service.fleet import assignments, clashes, spellings
from gazeway_service.fleet.bookings import matching
from gazeway_service.fleet.spellings import Spellings
from gazeway_service.fleet.terms import Rota, Terms
from gazeway_service.store import erasures, reach
from gazeway_service.store.tables import FOREVER, Assignment, Driver, Key, Vehicle

Fate = Literal[
    "created",
    "corrected",
    "removed",
    "unchanged",
    "repeated",
    "cancelled",
    "erased",
    "erased_driver",
    "skipped",
]


@dataclass(frozen=True, slots=True)
class RowPlan:
    fate: Fate
    terms: Terms  # the row, with the fleet's own ids
    stored: Terms | None = None  # the assignment that it is about, as it is now


@dataclass(frozen=True)
class Plan:
    rows: list[RowPlan]  # in the file's order
    drivers: Spellings
    vehicles: Spellings

    @property
    def wanted(self) -> list[Terms]:
        return [row.terms for row in self.rows if row.fate in ("created", "corrected")]


def make_plan(
    session: Session, key: Key, table: ExportTable, rows: Sequence[AssignmentRow]
) -> Plan:
    similar, references = table.conventions.similar_ids, table.conventions.references
    drivers, vehicles = (Spellings(session, key, kind, similar) for kind in (Driver, Vehicle))
    listed = [_terms(row, drivers, vehicles) for row in rows]
    spellings.ask_about(vehicles, drivers)
    reach.check_sending(session, key, {terms.vehicle_id for terms in listed} - {""})

    fates: dict[int | None, Fate] = {row.line: "skipped" for row in rows if row.skipped}
    fates |= {row.line: "cancelled" for row in rows if row.cancelled}
    cancelled = [terms for terms in listed if fates.get(terms.line) == "cancelled"]
    booked = list(dict.fromkeys(terms for terms in listed if terms.line not in fates))
    fates |= _of_erased_drivers(session, key.fleet_id, booked, drivers.known)
    booked = [terms for terms in booked if terms.line not in fates]

    stored = _related(session, key.fleet_id, [*booked, *cancelled], references)
    own = reach.vehicles(session, key)
    changeable = [terms for terms in stored if own is None or terms.vehicle_id in own]
    found = matching.match(booked, cancelled, changeable, references)
    taken = {terms.id for terms in found.values()}
    staying = [terms for terms in stored if terms.id not in taken]
    if booked and is_request(table.columns["from"][0]):
        booked = _one_after_another(booked, staying)

    kept = {terms.line: _booking(terms, found.get(terms.line)) for terms in booked}
    planned = [
        kept.get(terms.line) or _left_out(terms, fates.get(terms.line), found.get(terms.line))
        for terms in listed
    ]
    staying += [row.stored for row in planned if row.stored and row.fate == "repeated"]
    clashes.refuse(session, key, [row.terms for row in kept.values()], staying)
    plan = Plan(planned, drivers, vehicles)
    assignments.without_demo(session, key.fleet_id, plan.wanted)
    return plan


def _terms(row: AssignmentRow, drivers: Spellings, vehicles: Spellings) -> Terms:
    try:
        driver_id = row.driver_id and drivers.id_of(row.driver_id)
        vehicle_id = row.vehicle_id and vehicles.id_of(row.vehicle_id)
    except InputError as error:
        raise InputError(f"Line {row.line}: {error}") from error
    start, end = (
        (0, 0) if row.start is None else (round(row.start, 3), round(row.end or FOREVER, 3))
    )
    return Terms(driver_id, vehicle_id, start, end, row.reference, row.written_start, line=row.line)


def _booking(terms: Terms, stored: Terms | None) -> RowPlan:
    if stored is None:
        return RowPlan("created", terms)
    if terms.reference is None:
        terms = replace(terms, reference=stored.reference)
    return RowPlan("unchanged" if terms == stored else "corrected", terms, stored)


def _left_out(terms: Terms, fate: Fate | None, stored: Terms | None) -> RowPlan:
    if fate == "cancelled" and stored:
        return RowPlan("removed", terms, stored)
    return RowPlan(fate or "repeated", terms, stored)


def _of_erased_drivers(
    session: Session, fleet_id: str, booked: Sequence[Terms], known: Set[str]
) -> dict[int | None, Fate]:
    """Nothing stored says who was erased. A stranger with an erased booking is taken for them."""
    strangers = [terms for terms in booked if terms.driver_id not in known]
    periods = erasures.periods_of(session, fleet_id, {terms.vehicle_id for terms in strangers})
    rota = Rota(Terms("", name, *period, None) for name in periods for period in periods[name])
    erased = {
        terms
        for terms in strangers
        if any(_is_same_time(terms, other) for other in rota.overlapping(terms))
    }
    names = {terms.driver_id for terms in erased}
    return {
        terms.line: "erased" if terms in erased else "erased_driver"
        for terms in strangers
        if terms.driver_id in names
    }


def _is_same_time(terms: Terms, erased: Terms) -> bool:
    """The next customer's booking may touch erased time, or lie in one that was never ended."""
    covered = terms.shared_seconds(erased.start, erased.end) > (erased.end - erased.start) / 2
    return terms.start == erased.start or covered


def _related(
    session: Session, fleet_id: str, rows: Collection[Terms], references: References | None
) -> list[Terms]:
    """The stored assignments that a row could be about, or could clash with."""
    found = assignments.around(session, fleet_id, [terms for terms in rows if not terms.is_empty])
    numbers = {t.reference or "" for t in rows if matching.is_own_number(t.reference, references)}
    found += assignments.find(session, fleet_id, Assignment.reference, numbers)
    starts = {terms.written_start or "" for terms in rows}
    found += assignments.find(session, fleet_id, Assignment.written_start, starts)
    return list({terms.id: terms for terms in found}.values())


def _one_after_another(booked: Sequence[Terms], staying: Sequence[Terms]) -> list[Terms]:
    """A driver takes the next request before the drop-off, so each trip begins after the last."""
    by_names: dict[tuple[str, str], list[Terms]] = defaultdict(list)
    for terms in sorted([*staying, *booked], key=lambda t: t.start):
        trips = by_names[terms.names]
        if terms.id:  # a stored one keeps its time, so the rows before it give way
            while trips and not trips[-1].id and trips[-1].start >= terms.start:
                trips.pop()
            if trips and not trips[-1].id:
                trips[-1] = replace(trips[-1], end=min(trips[-1].end, terms.start))
        elif trips and trips[-1].end < FOREVER:
            terms = replace(terms, start=max(terms.start, trips[-1].end))
        if not terms.is_empty:
            trips.append(terms)
    return [terms for trips in by_names.values() for terms in trips if not terms.id]
