"""A driver's score over a period, and their place in the fleet's ranking."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, and_, case, func, select
from sqlalchemy.orm import Session

from gazeway_models.attention.score import Score, score
from gazeway_models.attention.tally import Tally
from gazeway_service.store import fleets, tables
from gazeway_service.store.tables import Driver, Event, Recording

WEEK = 7 * 86400.0
TALLY_SECONDS = 60.0
RANKED_FIRST = 1000.0  # taken off the sort key, which rises down the list


@dataclass
class Period:
    tally: Tally = field(default_factory=Tally)
    burdens: list[tuple[str, str, float]] = field(default_factory=list)
    events: Counter[str] = field(default_factory=Counter)
    provisional: float = 0.0  # of the seconds observed

    @property
    def score(self) -> Score:
        return score(self.tally.observed, self.tally.off_road, self.burdens)

    def add_events(self, kind: str, severity: str, seconds: float, count: int = 1) -> None:
        self.burdens.append((kind, severity, seconds))
        self.events[kind] += count


def stands() -> ColumnElement[bool]:
    """The events that have been neither withdrawn nor dismissed."""
    return and_(~Event.withdrawn, Event.review.is_distinct_from("dismissed"))


def last_seen(session: Session, driver: Driver) -> float | None:
    newest = select(Recording.ended_at).order_by(Recording.ended_at.desc()).limit(1)
    newest = newest.filter_by(fleet_id=driver.fleet_id, driver_id=driver.id)
    return session.scalar(newest.where(Recording.counted_seconds > 0))


def total(session: Session, driver: Driver, start: float, end: float, *bases: str) -> Period:
    """Over recordings of the given bases, or of all. A minute cut by an edge counts in part."""
    rows = tables.Tally
    first = case((rows.start < start, start), else_=rows.start)
    last = case((rows.end > end, end), else_=rows.end)
    share = (last - first) / (rows.end - rows.start)
    provisional = case((rows.basis == "provisional", rows.observed), else_=0.0)
    columns = rows.moving, rows.observed, rows.off_road, provisional
    sums = select(*(func.sum(share * column) for column in columns))
    sums = sums.where(_tallies(driver, start, end))
    groups = select(Event.type, Event.severity, func.sum(Event.seconds), func.count())
    groups = groups.where(_events(driver, start, end)).group_by(Event.type, Event.severity)
    if bases:
        sums, groups = sums.where(rows.basis.in_(bases)), groups.where(Event.basis.in_(bases))
    moving, observed, off_road, early = (value or 0.0 for value in session.execute(sums).one())
    period = Period(Tally(moving, observed, off_road), provisional=early)
    for kind, severity, seconds, count in session.execute(groups):
        period.add_events(kind, severity, seconds, count)
    return period


def in_parts(session: Session, driver: Driver, edges: list[float]) -> list[Period]:
    """One period between each two edges, with its glance figures."""
    start, end = edges[0], edges[-1]
    periods = [Period() for _ in edges[1:]]
    for row in session.scalars(select(tables.Tally).where(_tallies(driver, start, end))):
        tally = Tally(row.moving, row.observed, row.off_road, row.figures)
        for index in range(max(0, bisect_right(edges, row.start) - 1), len(periods)):
            inside = min(row.end, edges[index + 1]) - max(row.start, edges[index])
            if inside <= 0:
                break
            periods[index].tally.add(tally, inside / (row.end - row.start))
    for event in session.scalars(select(Event).where(_events(driver, start, end))):
        period = periods[bisect_right(edges, event.at) - 1]
        period.add_events(event.type, event.severity, event.seconds)
    return periods


def refresh(session: Session, fleet_id: str, driver_id: str) -> None:
    """Store the driver's line in the ranking, so that listing a fleet sums nothing."""
    driver = fleets.driver(session, fleet_id, driver_id)
    options = fleets.rules_of(session, fleet_id).options
    end = last_seen(session, driver)
    if end is None:
        driver.standing, driver.sort_key = {}, 1.0
        return
    overall, ranked, continuous = (
        total(session, driver, end - WEEK, end, *bases)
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
        "previous_score": total(session, driver, end - 2 * WEEK, end - WEEK).score.value,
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
    assert recording.tally
    burdens = select(Event.type, Event.severity, Event.seconds)
    rows = session.execute(burdens.where(Event.recording_id == recording.id, stands()))
    recording.score = score(recording.tally["observed"], recording.tally["off_road"], rows).value


def _tallies(driver: Driver, start: float, end: float) -> ColumnElement[bool]:
    rows = tables.Tally
    return and_(
        rows.fleet_id == driver.fleet_id,
        rows.driver_id == driver.id,
        rows.start > start - TALLY_SECONDS - 1,  # lets the index skip older history
        rows.start < end,
        rows.end > start,
    )


def _events(driver: Driver, start: float, end: float) -> ColumnElement[bool]:
    mine = and_(Event.fleet_id == driver.fleet_id, Event.driver_id == driver.id)
    return and_(mine, Event.at >= start, Event.at < end, Event.counted, stands())
