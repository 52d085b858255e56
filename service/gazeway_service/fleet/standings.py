"""Sums over a period for a driver, a vehicle or both."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from gazeway_models.attention.score import Burden, Score, Triggered, score
from gazeway_models.attention.tally import Tally
from gazeway_service.fleet.minutes import Subject, events_in, lead_up, share_in, stands, tallies_in
from gazeway_service.store.tables import (
    NOBODY,
    Recording,
    Results,
    StoredEvent,
    StoredTally,
)
from gazeway_service.store.timelines import JOIN_GAP

WEEK = 7 * 86400.0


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
        # To the millisecond, like the ranking's, which are added up in another order.
        times = steady.observed, steady.off_road, clips.observed, self.lead_up, clips.off_road
        observed, off_road, clip_observed, before, clip_off_road = (round(t, 3) for t in times)
        triggered = Triggered(clip_observed, before, clip_off_road, self.burdens["triggered"])
        burdens = self.burdens["ranked"] + self.burdens["provisional"]
        return score(observed, off_road, burdens, triggered)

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


def last_seen(session: Session, subject: Subject) -> float | None:
    newest = select(StoredTally.end).where(*subject.rows(StoredTally))
    return session.scalar(newest.order_by(StoredTally.start.desc()).limit(1))


def total(session: Session, subject: Subject, start: float, end: float) -> Totals:
    """A minute cut by an edge counts in part."""
    rows, period = StoredTally, Totals()
    share = share_in(start, end)
    unassigned = case((rows.driver_id == NOBODY, rows.observed), else_=0.0)
    columns = rows.moving, rows.observed, rows.off_road, rows.unknown_speed, unassigned
    sums = select(rows.basis, *(func.sum(share * column) for column in columns))
    sums = sums.where(tallies_in(subject, start, end)).group_by(rows.basis)
    for basis, *times in session.execute(sums):
        moving, observed, off_road, unknown_speed, unowned = times
        period.by_basis[basis] = Tally(moving, observed, off_road, unknown_speed=unknown_speed)
        period.unassigned += unowned
    if "triggered" in period.by_basis:
        period.lead_up = lead_up(session, subject, start, end)
    kinds = StoredEvent.type, StoredEvent.severity, StoredEvent.basis, StoredEvent.tentative
    groups = select(*kinds, func.sum(StoredEvent.seconds), func.count()).group_by(*kinds)
    for kind, severity, basis, tentative, seconds, count in session.execute(
        groups.where(events_in(subject, start, end))
    ):
        period.add_events((kind, severity, seconds), basis, tentative, count)
    return period


def stretches(
    session: Session, subject: Subject, start: float, end: float
) -> Iterator[tuple[float, float]]:
    """The periods for which there are tallies, joined across the gaps between clips."""
    query = select(StoredTally.start, StoredTally.end).where(tallies_in(subject, start, end))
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
    for row in session.execute(
        select(StoredTally.__table__).where(tallies_in(subject, start, end))
    ):
        tally = Tally(row.moving, row.observed, row.off_road, row.figures, row.unknown_speed)
        for index in range(max(0, bisect_right(edges, row.start) - 1), len(periods)):
            inside = min(row.end, edges[index + 1]) - max(row.start, edges[index])
            if inside <= 0:
                break
            periods[index].by_basis[row.basis].add(tally, inside / (row.end - row.start))
    for period, (first, last) in zip(periods, pairwise(edges), strict=True):
        if "triggered" in period.by_basis:
            period.lead_up = lead_up(session, subject, first, last)
    for event in session.scalars(select(StoredEvent).where(events_in(subject, start, end))):
        period = periods[bisect_right(edges, event.at) - 1]
        period.add_events((event.type, event.severity, event.seconds), event.basis, event.tentative)
    return periods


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
