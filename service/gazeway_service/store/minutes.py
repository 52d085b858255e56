"""Which tallies and events count for whom in a period, and for how much."""

import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, SQLColumnExpression, and_, case, select
from sqlalchemy.orm import Session

from gazeway_service.store.tables import Assignment, Block, StoredEvent, StoredTally, unindexed

TALLY_SECONDS = 60.0
ROUNDING = 0.0005  # times are kept to the millisecond, and sums of them are not exact
# A camera that sends only clips does not say for how long it watched. This is our guess at the
# least: ordinary driving has an hour between long glances, so more would bury what it sent.
LEAD_UP = 300.0  # seconds of driving before a triggered clip


@dataclass(frozen=True)
class Subject:
    """Whose time is summed. None stands for any."""

    fleet_id: str
    driver_id: str | None = None
    vehicle_id: str | None = None

    def key(self, table: type[StoredTally | StoredEvent | Assignment]) -> SQLColumnExpression[str]:
        """What its sums are kept apart by."""
        return table.fleet_id

    def rows(
        self, table: type[StoredTally | StoredEvent | Assignment]
    ) -> list[ColumnElement[bool]]:
        own = [table.fleet_id == self.fleet_id]
        if self.vehicle_id is None:
            return [*own, table.driver_id == self.driver_id]
        own.append(table.vehicle_id == self.vehicle_id)
        return (
            own if self.driver_id is None else [*own, unindexed(table.driver_id) == self.driver_id]
        )


@dataclass(frozen=True)
class Drivers:
    """Several whose time is summed, each by itself. None stands for all of the fleet's."""

    fleet_id: str
    ids: Collection[str] | None = None

    def key(self, table: type[StoredTally | StoredEvent | Assignment]) -> SQLColumnExpression[str]:
        return table.driver_id

    def rows(
        self, table: type[StoredTally | StoredEvent | Assignment | Block]
    ) -> list[ColumnElement[bool]]:
        own = [table.fleet_id == self.fleet_id]
        return own if self.ids is None else [*own, table.driver_id.in_(self.ids)]


def stands() -> ColumnElement[bool]:
    """The events that have been neither withdrawn nor dismissed."""
    return and_(~StoredEvent.withdrawn, StoredEvent.review.is_distinct_from("dismissed"))


def tallies_in(whose: Subject | Drivers, start: float, end: float) -> ColumnElement[bool]:
    rows = StoredTally
    return and_(
        *whose.rows(rows),
        rows.start > start - TALLY_SECONDS - 1,  # lets the index skip older history
        rows.start < end - ROUNDING,
        rows.end > start + ROUNDING,
    )


def events_in(whose: Subject | Drivers, start: float, end: float) -> ColumnElement[bool]:
    rows = StoredEvent
    return and_(*whose.rows(rows), rows.at >= start, rows.at < end, rows.counted, stands())


def share_in(start: float, end: float) -> ColumnElement[float]:
    """Of a tally that the period touches."""
    rows = StoredTally
    first = case((rows.start < start, start), else_=rows.start)
    last = case((rows.end > end, end), else_=rows.end)
    return (last - first) / (rows.end - rows.start)


def lead_ups(
    session: Session, whose: Subject | Drivers, start: float, end: float
) -> dict[str, float]:
    """The seconds of driving that are taken to precede the triggered clips of a period.

    Clips that follow one another closely share theirs, and one that shows nobody has none.
    """
    rows, until = StoredTally, defaultdict[str, float](lambda: -math.inf)
    clips = select(rows.start, rows.end, whose.key(rows)).filter_by(basis="triggered")
    clips = clips.where(tallies_in(whose, start - LEAD_UP - TALLY_SECONDS, end), rows.observed > 0)
    seconds = defaultdict[str, float](float)
    # Sorted here, or a planner would walk the whole fleet's minutes for their order.
    for first, last, key in sorted(session.execute(clips)):
        inside = max(0.0, min(last, end) - max(first, start)) / (last - first)
        seconds[key] += inside * min(LEAD_UP, max(0.0, first - until[key]))
        until[key] = max(until[key], last)
    return seconds
