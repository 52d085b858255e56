"""Sums over a period for a driver, a vehicle or both, and a driver's place in the ranking."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, and_, case, func, select
from sqlalchemy.orm import Session

from gazeway_models.attention.score import Score, score
from gazeway_models.attention.tally import Tally
from gazeway_service.store import fleets
from gazeway_service.store.tables import (
    NOBODY,
    Driver,
    Recording,
    StoredEvent,
    StoredTally,
    unindexed,
)
from gazeway_service.store.timelines import JOIN_GAP

WEEK = 7 * 86400.0
TALLY_SECONDS = 60.0
ROUNDING = 0.0005  # times are kept to the millisecond, and sums of them are not exact
RANKED_FIRST = 1000.0  # taken off the sort key, which rises down the list


@dataclass(frozen=True)
class Subject:
    """Whose time is summed. None stands for any."""

    fleet_id: str
    driver_id: str | None = None
    vehicle_id: str | None = None

    def rows(self, table: type[StoredTally | StoredEvent]) -> list[ColumnElement[bool]]:
        own = [table.fleet_id == self.fleet_id]
        if self.vehicle_id is None:
            return [*own, table.driver_id == self.driver_id]
        own.append(table.vehicle_id == self.vehicle_id)
        return (
            own if self.driver_id is None else [*own, unindexed(table.driver_id) == self.driver_id]
        )


@dataclass
class Totals:
    tally: Tally = field(default_factory=Tally)
    burdens: list[tuple[str, str, float]] = field(default_factory=list)
    events: Counter[str] = field(default_factory=Counter)
    provisional: float = 0.0  # of the seconds observed
    unassigned: float = 0.0  # likewise

    @property
    def score(self) -> Score:
        return score(self.tally.observed, self.tally.off_road, self.burdens)

    def add_events(self, kind: str, severity: str, seconds: float, count: int = 1) -> None:
        self.burdens.append((kind, severity, seconds))
        self.events[kind] += count


def stands() -> ColumnElement[bool]:
    """The events that have been neither withdrawn nor dismissed."""
    return and_(~StoredEvent.withdrawn, StoredEvent.review.is_distinct_from("dismissed"))


def last_seen(session: Session, subject: Subject) -> float | None:
    newest = select(StoredTally.end).where(*subject.rows(StoredTally))
    return session.scalar(newest.order_by(StoredTally.start.desc()).limit(1))


def total(session: Session, subject: Subject, start: float, end: float, *bases: str) -> Totals:
    """Over recordings of the given bases, or of all. A minute cut by an edge counts in part."""
    rows = StoredTally
    first = case((rows.start < start, start), else_=rows.start)
    last = case((rows.end > end, end), else_=rows.end)
    share = (last - first) / (rows.end - rows.start)
    provisional = case((rows.basis == "provisional", rows.observed), else_=0.0)
    unassigned = case((rows.driver_id == NOBODY, rows.observed), else_=0.0)
    columns = rows.moving, rows.observed, rows.off_road, provisional, unassigned
    sums = select(*(func.sum(share * column) for column in columns))
    sums = sums.where(_tallies(subject, start, end))
    groups = select(
        StoredEvent.type, StoredEvent.severity, func.sum(StoredEvent.seconds), func.count()
    )
    groups = groups.where(_events(subject, start, end)).group_by(
        StoredEvent.type, StoredEvent.severity
    )
    if bases:
        sums, groups = sums.where(rows.basis.in_(bases)), groups.where(StoredEvent.basis.in_(bases))
    moving, observed, off_road, early, unowned = (
        value or 0.0 for value in session.execute(sums).one()
    )
    period = Totals(Tally(moving, observed, off_road), provisional=early, unassigned=unowned)
    for kind, severity, seconds, count in session.execute(groups):
        period.add_events(kind, severity, seconds, count)
    return period


def stretches(
    session: Session, subject: Subject, start: float, end: float
) -> Iterator[tuple[float, float]]:
    """The periods for which there are tallies, joined across the gaps between clips."""
    query = select(StoredTally.start, StoredTally.end).where(_tallies(subject, start, end))
    joined = None
    for first, last in session.execute(query.order_by(StoredTally.start)):
        if joined and first > joined[1] + JOIN_GAP:
            yield joined
            joined = None
        joined = joined[0] if joined else max(start, first), min(end, last)
    if joined:
        yield joined


def in_parts(session: Session, subject: Subject, edges: list[float]) -> list[Totals]:
    """One period between each two edges, with its glance figures."""
    start, end = edges[0], edges[-1]
    periods = [Totals() for _ in edges[1:]]
    for row in session.scalars(select(StoredTally).where(_tallies(subject, start, end))):
        tally = Tally(row.moving, row.observed, row.off_road, row.figures)
        for index in range(max(0, bisect_right(edges, row.start) - 1), len(periods)):
            inside = min(row.end, edges[index + 1]) - max(row.start, edges[index])
            if inside <= 0:
                break
            periods[index].tally.add(tally, share := inside / (row.end - row.start))
            periods[index].provisional += share * row.observed * (row.basis == "provisional")
    for event in session.scalars(select(StoredEvent).where(_events(subject, start, end))):
        period = periods[bisect_right(edges, event.at) - 1]
        period.add_events(event.type, event.severity, event.seconds)
    return periods


def refresh(session: Session, fleet_id: str, driver_ids: Iterable[str]) -> None:
    """Store each driver's line in the ranking, so that listing a fleet sums nothing."""
    for driver_id in set(driver_ids) - {NOBODY}:
        if driver := session.get(Driver, (fleet_id, driver_id)):
            _refresh(session, driver)


def _refresh(session: Session, driver: Driver) -> None:
    subject = Subject(driver.fleet_id, driver.id)
    options = fleets.rules_of(session, driver.fleet_id).options
    end = last_seen(session, subject)
    if end is None:
        driver.standing, driver.sort_key = {}, 1.0
        return
    overall, ranked, continuous = (
        total(session, subject, end - WEEK, end, *bases)
        for bases in ((), ["ranked"], ["ranked", "provisional"])
    )
    flags = []
    if ranked.tally.observed < options.min_ranked_seconds:
        flags.append("little_observed")
    # Time with the lens covered is provisional too, and must still count against coverage.
    coverage = (continuous if continuous.tally.moving else overall).tally.coverage
    if coverage is not None and coverage < options.min_ranked_coverage:
        flags.append("low_coverage")
    value, ranked_value = overall.score.value, None if flags else ranked.score.value
    driver.standing = {
        "score": value,
        "ranked_score": ranked_value,
        "previous_score": total(session, subject, end - 2 * WEEK, end - WEEK).score.value,
        "coverage": coverage,
        "observed_seconds": round(overall.tally.observed, 1),
        "flags": flags,
        "last_seen": end,
    }
    if ranked_value is None:
        driver.sort_key = 1.0 if value is None else -value
    else:
        driver.sort_key = -RANKED_FIRST - ranked_value


def refresh_recording(session: Session, recording: Recording) -> None:
    tally = recording.results.tally
    assert tally
    burdens = select(StoredEvent.type, StoredEvent.severity, StoredEvent.seconds)
    rows = session.execute(burdens.where(StoredEvent.recording_id == recording.id, stands()))
    recording.results.score = score(tally["observed"], tally["off_road"], rows).value


def _tallies(subject: Subject, start: float, end: float) -> ColumnElement[bool]:
    rows = StoredTally
    return and_(
        *subject.rows(rows),
        rows.start > start - TALLY_SECONDS - 1,  # lets the index skip older history
        rows.start < end - ROUNDING,
        rows.end > start + ROUNDING,
    )


def _events(subject: Subject, start: float, end: float) -> ColumnElement[bool]:
    rows = StoredEvent
    return and_(*subject.rows(rows), rows.at >= start, rows.at < end, rows.counted, stands())
