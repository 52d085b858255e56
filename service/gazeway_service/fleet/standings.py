"""Sums over a period for a driver, a vehicle or both, and a driver's place in the ranking."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from sqlalchemy import ColumnElement, and_, case, func, select
from sqlalchemy.orm import Session

from gazeway_models.attention.score import Burden, Score, Triggered, score
from gazeway_models.attention.tally import Tally
from gazeway_service.store import fleets
from gazeway_service.store.tables import (
    NOBODY,
    Driver,
    Recording,
    Results,
    StoredEvent,
    StoredTally,
    unindexed,
)
from gazeway_service.store.timelines import JOIN_GAP

WEEK = 7 * 86400.0
TALLY_SECONDS = 60.0
ROUNDING = 0.0005  # times are kept to the millisecond, and sums of them are not exact
RANKED_FIRST = 1000.0  # taken off the sort key, which rises down the list
# A camera that sends only clips does not say for how long it watched. This is our guess at the
# least: ordinary driving has an hour between long glances, so more would bury what it sent.
LEAD_UP = 300.0  # seconds of driving before a triggered clip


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
    by_basis: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    burdens: dict[str, list[Burden]] = field(default_factory=lambda: defaultdict(list))  # likewise
    events: Counter[str] = field(default_factory=Counter)
    tentative: int = 0  # events, which are in neither of those
    unassigned: float = 0.0  # of the seconds observed
    lead_up: float = 0.0  # the seconds of driving that are taken to precede the triggered clips

    @property
    def tally(self) -> Tally:
        return self._sum(*self.by_basis)

    @property
    def continuous(self) -> Tally:
        return self._sum("ranked", "provisional")

    @property
    def score(self) -> Score:
        steady, clips = self.continuous, self.by_basis["triggered"]
        triggered = Triggered(
            clips.observed, self.lead_up, clips.off_road, self.burdens["triggered"]
        )
        burdens = self.burdens["ranked"] + self.burdens["provisional"]
        return score(steady.observed, steady.off_road, burdens, triggered)

    def add_events(self, burden: Burden, basis: str, tentative: bool, count: int = 1) -> None:
        if tentative:
            self.tentative += count
        else:
            self.burdens[basis].append(burden)
            self.events[burden[0]] += count

    def _sum(self, *bases: str) -> Tally:
        tally = Tally()
        for basis in bases:
            tally.add(self.by_basis[basis])
        return tally


def stands() -> ColumnElement[bool]:
    """The events that have been neither withdrawn nor dismissed."""
    return and_(~StoredEvent.withdrawn, StoredEvent.review.is_distinct_from("dismissed"))


def last_seen(session: Session, subject: Subject) -> float | None:
    newest = select(StoredTally.end).where(*subject.rows(StoredTally))
    return session.scalar(newest.order_by(StoredTally.start.desc()).limit(1))


def total(session: Session, subject: Subject, start: float, end: float) -> Totals:
    """A minute cut by an edge counts in part."""
    rows, period = StoredTally, Totals()
    first = case((rows.start < start, start), else_=rows.start)
    last = case((rows.end > end, end), else_=rows.end)
    share = (last - first) / (rows.end - rows.start)
    unassigned = case((rows.driver_id == NOBODY, rows.observed), else_=0.0)
    columns = rows.moving, rows.observed, rows.off_road, unassigned
    sums = select(rows.basis, *(func.sum(share * column) for column in columns))
    sums = sums.where(_tallies(subject, start, end)).group_by(rows.basis)
    for basis, *times, unowned in session.execute(sums):
        period.by_basis[basis] = Tally(*times)
        period.unassigned += unowned
    if "triggered" in period.by_basis:
        period.lead_up = _lead_up(session, subject, start, end)
    kinds = StoredEvent.type, StoredEvent.severity, StoredEvent.basis, StoredEvent.tentative
    groups = select(*kinds, func.sum(StoredEvent.seconds), func.count()).group_by(*kinds)
    for kind, severity, basis, tentative, seconds, count in session.execute(
        groups.where(_events(subject, start, end))
    ):
        period.add_events((kind, severity, seconds), basis, tentative, count)
    return period


def _lead_up(session: Session, subject: Subject, start: float, end: float) -> float:
    """Clips that follow one another closely share theirs, and one that shows nobody has none."""
    rows, seconds, until = StoredTally, 0.0, -math.inf
    clips = select(rows.start, rows.end).where(_tallies(subject, start, end), rows.observed > 0)
    for first, last in session.execute(clips.filter_by(basis="triggered").order_by(rows.start)):
        seconds, until = seconds + min(LEAD_UP, max(0.0, first - until)), last
    return seconds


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
            periods[index].by_basis[row.basis].add(tally, inside / (row.end - row.start))
    for period, (first, last) in zip(periods, pairwise(edges), strict=True):
        if "triggered" in period.by_basis:
            period.lead_up = _lead_up(session, subject, first, last)
    for event in session.scalars(select(StoredEvent).where(_events(subject, start, end))):
        period = periods[bisect_right(edges, event.at) - 1]
        period.add_events((event.type, event.severity, event.seconds), event.basis, event.tentative)
    return periods


def refresh_fleet(session: Session, fleet_id: str) -> None:
    refresh(session, fleet_id, session.scalars(select(Driver.id).filter_by(fleet_id=fleet_id)))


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
    week, flags = total(session, subject, end - WEEK, end), []
    if week.by_basis["ranked"].observed < options.min_ranked_seconds:
        flags.append("little_observed")
    # Time with the lens covered is provisional too, and must still count against coverage.
    coverage = (week.continuous if week.continuous.moving else week.tally).coverage
    if coverage is not None and coverage < options.min_ranked_coverage:
        flags.append("low_coverage")
    scored = week.score
    driver.standing = {
        "score": scored.value,
        "score_interval": scored.interval,
        "ranked_score": None if flags else scored.value,
        "previous_score": total(session, subject, end - 2 * WEEK, end - WEEK).score.value,
        "coverage": coverage,
        "observed_seconds": round(week.tally.observed, 1),
        "flags": flags,
        "last_seen": end,
    }
    if scored.value is None or scored.interval is None:
        driver.sort_key = 1.0
    else:  # by the interval's low end, and then by the score
        driver.sort_key = -RANKED_FIRST * (not flags) - scored.interval[0] - scored.value / 1000


def refresh_recording(session: Session, recording: Recording) -> None:
    refresh_recordings(session, [recording.results])


def refresh_recordings(session: Session, results: Sequence[Results]) -> None:
    """A recording's own score is of what it shows, whether triggered or tentative."""
    rows, burdens = StoredEvent, defaultdict(list)
    theirs = select(rows.recording_id, rows.type, rows.severity, rows.seconds).where(stands())
    theirs = theirs.where(rows.recording_id.in_(row.recording_id for row in results))
    for recording_id, kind, severity, seconds in session.execute(theirs):
        burdens[recording_id].append((kind, severity, seconds))
    for row in results:
        assert row.tally
        scored = score(row.tally["observed"], row.tally["off_road"], burdens[row.recording_id])
        row.score, row.score_interval = scored.value, list(scored.interval or ()) or None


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
