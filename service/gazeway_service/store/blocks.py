"""Keeps each driver's `totals` for aligned stretches of time, so that a fleet is ranked quickly.

A period is its whole days, shorter blocks toward its edges, and the minutes that are left over.
Whatever changes a tally or an event calls `touch`, and the blocks follow at the commit.
"""

from collections import defaultdict
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from sqlalchemy import ColumnElement, and_, delete, event, func, insert, select, union_all
from sqlalchemy.orm import Session

from gazeway_models.attention.events import FACTOR_OF
from gazeway_models.attention.score import WEIGHTS
from gazeway_service.store import minutes, standings
from gazeway_service.store.minutes import Drivers
from gazeway_service.store.standings import Totals
from gazeway_service.store.tables import NOBODY, Block, Recording, StoredEvent, StoredTally
from gazeway_service.store.timelines import Period

# Seconds, each a multiple of the one before. With these a week's ranking of 5,000 drivers takes
# about 0.2 s (benchmarks/ranking.py).
LENGTHS = (300, 3600, 86400)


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

    @classmethod
    def of(cls, totals: Totals) -> Self:
        sums = dict.fromkeys(cls._fields, 0.0) | {"lead_up": totals.lead_up}
        for basis, tally in totals.by_basis.items():
            kind = "triggered_" * (basis == "triggered")
            sums["ranked"] += tally.observed * (basis == "ranked")
            sums["unknown_speed"] += tally.unknown_speed
            sums[f"{kind}moving"] += tally.moving
            sums[f"{kind}observed"] += tally.observed
            sums[f"{kind}burden"] += tally.off_road
        for basis, events in totals.burdens.items():
            weighted = (
                WEIGHTS[level] * seconds for kind, level, seconds in events if kind in FACTOR_OF
            )
            sums["triggered_" * (basis == "triggered") + "burden"] += sum(weighted)
        return cls(**sums)


_COLUMNS = [getattr(Block, name) for name in Sums._fields]


def sums_in(session: Session, drivers: Drivers, start: float, end: float) -> dict[str, Sums]:
    """Of those who have any time or event in the period."""
    runs, rests = _cover(start, end)
    parts: list[Any] = []  # each a driver's id, and then sums
    if runs:
        stored = select(Block.driver_id, *_COLUMNS).where(*drivers.rows(Block))
        name, *values = union_all(*(stored.where(_among(*run)) for run in runs)).subquery().c
        parts += session.execute(select(name, *map(func.sum, values)).group_by(name))
    for rest in rests:
        found = standings.totals(session, drivers, *rest)
        parts += [(driver_id, *Sums.of(totals)) for driver_id, totals in found.items()]
    places: dict[str, int] = {}
    rows = [places.setdefault(part[0], len(places)) for part in parts]
    sums = np.zeros((len(places), len(Sums._fields)))
    if parts:
        np.add.at(sums, rows, np.array([part[1:] for part in parts]))
    return dict(zip(places, map(Sums._make, sums.round(3).tolist()), strict=True))


def touch(
    session: Session, fleet_id: str, driver_id: str, start: float, end: float, basis: str = ""
) -> None:
    """Notes that a driver's tallies or events have changed in this period."""
    if basis == "triggered":  # it changes the lead-up of the next
        end += minutes.LEAD_UP + minutes.TALLY_SECONDS
    if driver_id != NOBODY:
        starts = range(_floor(start, LENGTHS[0]), int(end) + 1, LENGTHS[0])
        session.info.setdefault("touched", defaultdict(set))[fleet_id, driver_id].update(starts)


def drop_tallies(session: Session, recording: Recording, since: float = 0.0) -> set[str]:
    """Those from a Unix time on. Returns whose they were."""
    rows, drivers = StoredTally, set()
    doomed = delete(rows).filter_by(recording_id=recording.id).where(rows.start >= since)
    for gone in session.execute(doomed.returning(rows.driver_id, rows.start, rows.end, rows.basis)):
        drivers.add(gone.driver_id)
        if not since:  # a stream rewrites its last minute every second, which can wait
            touch(session, recording.fleet_id, *gone)
    return drivers


def rebuild(session: Session, fleet_id: str) -> None:
    session.execute(delete(Block).filter_by(fleet_id=fleet_id))
    for query in (
        select(StoredTally.driver_id, StoredTally.start, StoredTally.end),
        select(StoredEvent.driver_id, StoredEvent.at, StoredEvent.at),
    ):
        for row in session.execute(query.filter_by(fleet_id=fleet_id)):
            touch(session, fleet_id, *row)


@event.listens_for(Session, "before_commit")
def _refresh(session: Session) -> None:
    """The shortest blocks are summed afresh, and each longer one from those within it."""
    for (fleet_id, driver_id), starts in session.info.pop("touched", {}).items():
        own, driver = {"fleet_id": fleet_id, "driver_id": driver_id}, Drivers(fleet_id, [driver_id])
        for shorter, length in pairwise([0, *LENGTHS]):
            for start in {_floor(at, length) for at in starts}:
                if shorter:
                    within = select(*map(func.sum, _COLUMNS)).filter_by(**own)
                    row = session.execute(
                        within.where(_among(shorter, start, start + length))
                    ).one()
                    sums = Sums(*(value or 0.0 for value in row))
                else:
                    found = standings.totals(session, driver, start, start + length)
                    sums = Sums.of(found.get(driver_id) or Totals())
                place = own | {"length": length, "start": start}
                session.execute(delete(Block).filter_by(**place))
                if any(sums):
                    session.execute(insert(Block), [place | sums._asdict()])


def _among(length: int, first: int, last: int) -> ColumnElement[bool]:
    return and_(Block.length == length, Block.start >= first, Block.start < last)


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
