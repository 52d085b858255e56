"""Finds recordings on a timeline, and cuts each into stints by who drove."""

import heapq
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, case, false, or_, select, union, update
from sqlalchemy.orm import Session, aliased

from gazeway_service.store.tables import (
    FOREVER,
    NO_VEHICLE,
    NOBODY,
    Assignment,
    Recording,
    StoredEvent,
    unindexed,
)

LONGEST = 25 * 3600.0  # no recording is longer, which bounds each search of an index
LONGEST_EVENT = 86400.0  # seconds for which one is followed from clip to clip
JOIN_GAP = 2.0  # seconds between two clips of one trip; cameras round their start times
SLIVER = 0.5  # seconds: assignments are given to the second, and a clip's length is not
REPORT_QUIET = 10.0  # seconds with no new result before a rental's webhook; clips come in runs

Period = tuple[float, float]


@dataclass(frozen=True)
class Stint:
    """A part of a recording under one driver and one assignment, in its own seconds."""

    start: float
    end: float
    driver_id: str
    assignment_id: str | None = None
    erased: bool = False  # it counts for nothing
    withheld: bool = False  # it is only taken as erased, and may come back
    reference: str | None = field(default=None, compare=False)  # of that assignment

    @property
    def booking(self) -> dict[str, str | None]:
        """As an event's columns."""
        return {"assignment_id": self.assignment_id, "reference": self.reference}


def drives(fleet_id: str) -> ColumnElement[bool]:
    return and_(Recording.fleet_id == fleet_id, Recording.source != "calibration")


def during(start: Any, end: Any, row: type[Recording] = Recording) -> ColumnElement[bool]:
    touching = row.ended_at >= start, row.ended_at < end + LONGEST, row.started_at < end
    return and_(row.dated, *touching)


def same_timeline(recording: Recording) -> ColumnElement[bool]:
    """A recording with no vehicle lies on a timeline of its driver's own."""
    if recording.vehicle_id != NO_VEHICLE:
        return and_(drives(recording.fleet_id), Recording.vehicle_id == recording.vehicle_id)
    own = Recording.named_driver == recording.named_driver
    return and_(drives(recording.fleet_id), own, unindexed(Recording.vehicle_id) == NO_VEHICLE)


def events_beside(recording: Recording) -> Select[StoredEvent]:
    """The events of its timeline."""
    query = select(StoredEvent).filter_by(fleet_id=recording.fleet_id)
    if recording.vehicle_id != NO_VEHICLE:
        return query.filter_by(vehicle_id=recording.vehicle_id)
    query = query.filter_by(driver_id=recording.named_driver)
    return query.where(unindexed(StoredEvent.vehicle_id) == NO_VEHICLE)


def driven_by(
    fleet_id: str, driver_ids: Iterable[str], period: Period | None = None
) -> ColumnElement[bool]:
    """The recordings that any of them is named with, or assigned to for some of the time."""
    if not (names := set(driver_ids) - {NOBODY}):
        return false()
    row = aliased(Recording)
    named = select(row.id).where(row.fleet_id == fleet_id, row.named_driver.in_(names))
    assigned = select(row.id).where(
        Assignment.fleet_id == fleet_id,
        Assignment.driver_id.in_(names),
        row.fleet_id == fleet_id,
        row.vehicle_id == Assignment.vehicle_id,
        unindexed(row.named_driver) == NOBODY,
        during(Assignment.start, Assignment.end, row),
        or_(row.ended_at > Assignment.start, row.started_at == Assignment.start),
    )
    if period:
        named = named.where(during(*period, row))
        assigned = assigned.where(during(*period, row), Assignment.end > period[0] - LONGEST)
    # No condition on the fleet out here: a planner would walk the fleet's index, and not the ids.
    return and_(Recording.id.in_(union(named, assigned)), Recording.source != "calibration")


def latest_of(
    session: Session,
    query: Select[Recording],
    fleet_id: str,
    driver_id: str,
    vehicle_id: str,
    limit: int,
) -> Iterator[Recording]:
    """What `query` finds of a driver in a vehicle, newest first, reading no further than asked."""
    query = query.where(drives(fleet_id)).order_by(Recording.ended_at.desc()).limit(limit)
    named = query.filter_by(named_driver=driver_id)
    named = named.where(unindexed(Recording.vehicle_id) == vehicle_id)
    unnamed = query.filter_by(vehicle_id=vehicle_id)
    unnamed = unnamed.where(unindexed(Recording.named_driver) == NOBODY)
    turns = select(Assignment.start, Assignment.end).order_by(Assignment.end.desc())
    turns = turns.filter_by(fleet_id=fleet_id, driver_id=driver_id, vehicle_id=vehicle_id)
    assigned = (
        row
        for start, end in session.execute(turns).all()
        for row in session.scalars(unnamed.where(during(start, end))).all()
    )
    seen: set[str] = set()
    for row in heapq.merge(session.scalars(named).all(), assigned, key=lambda row: -row.ended_at):
        if row.id not in seen:  # they may have several turns in it
            seen.add(row.id)
            yield row
        if len(seen) == limit:
            return


def assignments_in(
    session: Session, fleet_id: str, vehicle_id: str, start: float, end: float
) -> Sequence[Assignment]:
    query = select(Assignment).where(*_overlapping(fleet_id, vehicle_id, start, end))
    # They are changed by statements, which leave a loaded one as it was.
    return session.scalars(
        query.order_by(Assignment.end).execution_options(populate_existing=True)
    ).all()


def stints_by_recording(session: Session, rows: Iterable[Recording]) -> dict[str, list[Stint]]:
    by_vehicle = defaultdict(list)
    for row in rows:
        by_vehicle[row.fleet_id, row.vehicle_id].append(row)
    stints: dict[str, list[Stint]] = {}
    for (fleet_id, vehicle_id), group in by_vehicle.items():
        period = min(r.started_at for r in group), max(r.ended_at for r in group) + 0.001
        found = assignments_in(session, fleet_id, vehicle_id, *period) if vehicle_id else ()
        stints |= {row.id: _cut(row, found) for row in group}
    return stints


def stints_of(session: Session, recording: Recording) -> list[Stint]:
    """They follow one another with no gap, and there is at least one."""
    return stints_by_recording(session, [recording])[recording.id]


def stint_at(stints: Sequence[Stint], t: float) -> Stint:
    return next((stint for stint in stints if t < stint.end), stints[-1])


def withheld_in(session: Session, recording: Recording) -> list[Period]:
    stints = stints_of(session, recording) if recording.withheld else []
    return [(stint.start, stint.end) for stint in stints if stint.withheld]


def is_within(periods: Iterable[Sequence[float]], t: float) -> bool:
    return any(start <= t < end for start, end in periods)


def sole_driver(stints: Sequence[Stint]) -> str:
    """NOBODY unless one driver has all of it."""
    names = {s.driver_id for s in stints if s.driver_id or s.end - s.start >= SLIVER}
    return names.pop() if len(names) == 1 else NOBODY


def note_new_results(session: Session, recording: Recording) -> None:
    """Have the rentals and shifts that it touches looked at for a webhook, once they have ended."""
    if recording.vehicle_id != NO_VEHICLE:
        where = recording.fleet_id, recording.vehicle_id, recording.started_at, recording.ended_at
        soon = time.time() + REPORT_QUIET
        touched = update(Assignment).where(*_overlapping(*where), Assignment.end < FOREVER)
        when = case((Assignment.end > soon, Assignment.end), else_=soon)
        session.execute(touched.values(report_at=when).execution_options(synchronize_session=False))


def _overlapping(
    fleet_id: str, vehicle_id: str, start: float, end: float
) -> tuple[ColumnElement[bool], ...]:
    here = Assignment.fleet_id == fleet_id, Assignment.vehicle_id == vehicle_id
    return *here, Assignment.end > start, Assignment.start < end


def _cut(recording: Recording, assignments: Sequence[Assignment]) -> list[Stint]:
    """A time in doubt takes no assignment, and that of an upload says nothing of who drove."""
    origin, length = recording.started_at, recording.duration or 0.001
    if recording.misread:  # it shows a passenger
        return [Stint(0.0, length, NOBODY, erased=True)]
    laid = [(round(a.start - origin, 3), round(a.end - origin, 3), a) for a in assignments]
    laid = [item for item in laid if recording.dated and item[0] < length and item[1] > 0]
    erased, withheld = recording.erased or [], recording.withheld or []
    edges = {t for item in (*laid, *erased, *withheld) for t in item[:2] if 0 < t < length}
    stints = []
    for start, end in pairwise([0.0, *sorted(edges), length]):
        found = next((a for first, last, a in laid if first <= start < last), None)
        driver_id = recording.named_driver or (found.driver_id if found else NOBODY)
        if any(first <= start < last for first, last in erased):
            stints.append(Stint(start, end, NOBODY, erased=True))
        elif not driver_id and any(first <= start < last for first, last in withheld):
            stints.append(Stint(start, end, NOBODY, erased=True, withheld=True))
        else:
            own = found if found and found.driver_id == driver_id else None
            name, reference = (own.id, own.reference) if own else (None, None)
            stints.append(Stint(start, end, driver_id, name, reference=reference))
    return stints


def showing_in(session: Session, recording: Recording) -> Sequence[StoredEvent]:
    """Those of its timeline that hold during any of it, wherever they began."""
    rows, start = StoredEvent, recording.started_at
    query = events_beside(recording).where(~rows.withdrawn)
    if recording.named_driver:
        query = query.where(rows.driver_id == recording.named_driver)
    query = query.where(rows.at.between(start - LONGEST_EVENT, recording.ended_at))
    query = query.where(rows.at + rows.end - rows.start > start).join(Recording)
    same = Recording.dated if recording.dated else Recording.id == recording.id
    return session.scalars(query.where(same)).all()
