"""Keeps each driver's sums over aligned stretches of time, and reads any period from them.

A period is a few long blocks, shorter ones toward its edges, and the minutes that are left over.
So ranking a fleet reads a few dozen rows for each driver at most, however much they drove.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, Select, case, delete, func, literal, or_, select, union_all
from sqlalchemy.orm import Session

from gazeway_models.attention.events import FACTOR_OF
from gazeway_models.attention.score import WEIGHTS
from gazeway_service.fleet import minutes
from gazeway_service.fleet.minutes import Drivers, events_in, tallies_in
from gazeway_service.store.tables import (
    NOBODY,
    Block,
    Recording,
    StoredEvent,
    StoredTally,
    unindexed,
)
from gazeway_service.store.timelines import Period

# Seconds, each a multiple of the one before. Every time zone's days begin on a quarter of an hour.
LENGTHS = (300, 900, 3600, 4 * 3600, 86400, 4 * 86400, 16 * 86400)
MICRO = 1e6


class Sums(NamedTuple):
    """Seconds, the first four of continuous recordings. A burden is weighted as in the score."""

    ranked: float = 0.0
    moving: float = 0.0
    observed: float = 0.0
    burden: float = 0.0
    triggered_moving: float = 0.0
    triggered_observed: float = 0.0
    triggered_burden: float = 0.0
    unknown_speed: float = 0.0  # of both kinds
    lead_up: float = 0.0


class Touched(dict[str, Period]):
    """For each driver, the period in which their tallies or events have changed."""

    def add(self, driver_id: str, start: float, end: float | None = None) -> None:
        first, last = self.get(driver_id, (start, start))
        self[driver_id] = min(first, start), max(last, end or start)


def _terms(**given: ColumnElement[float]) -> list[ColumnElement[float]]:
    return [given.get(name, literal(0.0)).label(name) for name in Sums._fields]


def _by_basis(table: type[StoredTally | StoredEvent], **values: Any) -> dict[str, Any]:
    triggered = table.basis == "triggered"
    return {name: case((triggered, 0.0), else_=value) for name, value in values.items()} | {
        f"triggered_{name}": case((triggered, value), else_=0.0) for name, value in values.items()
    }


_TALLY: dict[str, Any] = _by_basis(
    StoredTally,
    moving=StoredTally.moving,
    observed=StoredTally.observed,
    burden=StoredTally.off_road,
) | {
    "ranked": case((StoredTally.basis == "ranked", StoredTally.observed), else_=0.0),
    "unknown_speed": StoredTally.unknown_speed,
}
_EVENT = _by_basis(
    StoredEvent, burden=case(WEIGHTS, value=StoredEvent.severity) * StoredEvent.seconds
)


def sums_in(session: Session, drivers: Drivers, start: float, end: float) -> dict[str, Sums]:
    """Of those who have any time or event in the period."""
    runs, rests = _cover(start, end)
    columns = Block.driver_id, *(getattr(Block, name) for name in Sums._fields)
    parts: list[Select[*tuple[Any, ...]]] = [
        select(*columns).where(
            *drivers.rows(Block), Block.length == length, Block.start >= first, Block.start < last
        )
        for length, first, last in runs
    ]
    for rest in rests:
        weight = minutes.share_in(*rest) * MICRO
        tallies = _terms(**{name: weight * value for name, value in _TALLY.items()})
        events = _terms(**{name: MICRO * value for name, value in _EVENT.items()})
        parts.append(select(StoredTally.driver_id, *tallies).where(tallies_in(drivers, *rest)))
        parts.append(select(StoredEvent.driver_id, *events).where(_scored(drivers, *rest)))
    if not parts:
        return {}
    driver_id, *values = union_all(*parts).subquery().c
    rows = session.execute(select(driver_id, *map(func.sum, values)).group_by(driver_id)).all()
    places = {row[0]: place for place, row in enumerate(rows)}
    sums = np.array([row[1:] for row in rows]).reshape(-1, len(Sums._fields)) / MICRO
    if sums[:, Sums._fields.index("triggered_observed")].any():
        for rest in rests:
            for name, first, last, seconds in minutes.lead_ups(session, drivers, *rest):
                if name in places:
                    sums[places[name], -1] += seconds * minutes.share(first, last, *rest)
    return dict(zip(places, map(Sums._make, sums.round(3).tolist()), strict=True))


def touched_by(session: Session, recording: Recording) -> Touched:
    """Whose sums it is part of."""
    touched = Touched()
    for query in (
        select(StoredTally.driver_id, StoredTally.start, StoredTally.end),
        select(StoredEvent.driver_id, StoredEvent.at, StoredEvent.at),
    ):
        for row in session.execute(query.filter_by(recording_id=recording.id)):
            touched.add(*row)
    return touched


def refresh(session: Session, fleet_id: str, touched: Mapping[str, Period]) -> None:
    """Call it in every transaction that changes tallies, or which events stand and for whom."""
    for driver_id, (start, end) in touched.items():
        if driver_id != NOBODY:  # a triggered clip changes the lead-up of the next
            _refresh(session, fleet_id, driver_id, start, end + minutes.LEAD_UP + LENGTHS[0])


def rebuild(session: Session, fleet_id: str) -> None:
    session.execute(delete(Block).filter_by(fleet_id=fleet_id))
    touched = Touched()
    for table, at in ((StoredTally, StoredTally.start), (StoredEvent, StoredEvent.at)):
        spans = select(table.driver_id, func.min(at), func.max(at)).filter_by(fleet_id=fleet_id)
        for row in session.execute(spans.group_by(table.driver_id)):
            touched.add(*row)
    refresh(session, fleet_id, touched)


def _refresh(session: Session, fleet_id: str, driver_id: str, start: float, end: float) -> None:
    """The shortest blocks are summed afresh, and the longer ones follow by the difference."""
    start, end = _floor(start, LENGTHS[0]), _floor(end, LENGTHS[0]) + LENGTHS[0]
    own = {"fleet_id": fleet_id, "driver_id": driver_id}
    # The driver is in each term, so that each is a search of the index.
    holding = (
        (Block.fleet_id == fleet_id)
        & (Block.driver_id == driver_id)
        & (Block.length == length)
        & Block.start.between(_floor(start, length), end - 1)
        for length in LENGTHS
    )
    stored = {(b.length, b.start): b for b in session.scalars(select(Block).where(or_(*holding)))}
    sums = defaultdict(_zeros, {place: _values(block) for place, block in stored.items()})
    fresh = _shortest(session, Drivers(fleet_id, [driver_id]), start, end)
    changed = set()
    for at in fresh.keys() | {at for length, at in stored if length == LENGTHS[0]}:
        if (difference := (fresh[at] * MICRO).round() - sums[LENGTHS[0], at]).any():
            for place in ((length, _floor(at, length)) for length in LENGTHS):
                sums[place] += difference
                changed.add(place)
    for place in changed:
        if sums[place].any():
            session.add(block := stored.get(place) or Block(**own, length=place[0], start=place[1]))
            for name, value in zip(Sums._fields, sums[place].tolist(), strict=True):
                setattr(block, name, value)
        elif place in stored:
            session.delete(stored[place])


def _shortest(session: Session, driver: Drivers, start: float, end: float) -> dict[int, np.ndarray]:
    length, sums = LENGTHS[0], defaultdict[int, np.ndarray](_zeros)

    def spread(first: float, last: float, values: np.ndarray) -> None:
        for at in range(_floor(max(start, first), length), math.ceil(min(end, last)), length):
            sums[at] += values * minutes.share(first, last, at, at + length)

    tallies = select(StoredTally.start, StoredTally.end, *_terms(**_TALLY))
    for first, last, *values in session.execute(tallies.where(tallies_in(driver, start, end))):
        spread(first, last, np.array(values))
    if any(Sums(*values).triggered_observed for values in sums.values()):
        for _, first, last, seconds in minutes.lead_ups(session, driver, start, end):
            spread(first, last, np.array(Sums(lead_up=seconds)))
    events = select(StoredEvent.at, *_terms(**_EVENT)).where(_scored(driver, start, end))
    for at, *values in session.execute(events):
        sums[_floor(at, length)] += values
    return sums


def _scored(drivers: Drivers, start: float, end: float) -> ColumnElement[bool]:
    firm = ~StoredEvent.tentative & unindexed(StoredEvent.type).in_(FACTOR_OF)
    return events_in(drivers, start, end) & firm


def _cover(start: float, end: float) -> tuple[list[tuple[int, int, int]], list[Period]]:
    """Runs of blocks, each a length and a period; and what is left over at the edges."""
    runs, rests = [], [(start, end)]
    for length in reversed(LENGTHS):
        left = []
        for a, b in rests:
            first, last = -_floor(-a, length), _floor(b, length)
            runs += [(length, first, last)] * (first < last)
            left += [(a, first), (last, b)] if first < last else [(a, b)]
        rests = [(a, b) for a, b in left if a < b]
    return runs, rests


def _floor(t: float, length: int) -> int:
    return int(t // length) * length


def _zeros() -> np.ndarray:
    return np.zeros(len(Sums._fields))


def _values(block: Block) -> np.ndarray:
    return np.array([getattr(block, name) for name in Sums._fields])
