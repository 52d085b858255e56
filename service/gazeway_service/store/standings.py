"""Sums over a period. Every score of a driver, a vehicle or a rental comes from `totals`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from gazeway_models.attention.score import Burden, Score, Triggered, score
from gazeway_models.attention.tally import Tally
from gazeway_service.store import timelines, watches
from gazeway_service.store.minutes import (
    Drivers,
    Subject,
    events_in,
    lead_ups,
    share_in,
    stands,
    tallies_in,
)
from gazeway_service.store.tables import (
    NOBODY,
    Assignment,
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
    driven: float = 0.0  # seconds before a camera that sends only alarms, where those are known

    @property
    def tally(self) -> Tally:
        return self._sum(*self.by_basis)

    @property
    def score(self) -> Score:
        steady, clips = self._sum("ranked", "provisional"), self.by_basis["triggered"]
        unseen = unseen_seconds(self.driven, clips.observed, self.lead_up)
        # To the millisecond, like the ranking's, which are added up in another order.
        times = steady.observed, steady.off_road, clips.observed, unseen, clips.off_road
        observed, off_road, clip_observed, before, clip_off_road = (round(t, 3) for t in times)
        triggered = Triggered(clip_observed, before, clip_off_road, self.burdens["triggered"])
        burdens = self.burdens["ranked"] + self.burdens["provisional"]
        return score(observed, off_road, burdens, triggered)

    def add_events(self, burden: Burden, basis: str, tentative: bool, count: int) -> None:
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


def unseen_seconds(driven: float, seen: float, lead_up: float) -> float:
    """The driving that triggered clips stand for. Their lead-up is only a guess at it."""
    return max(0.0, driven - seen) if driven else lead_up


def newest(session: Session, subject: Subject) -> float | None:
    """The end of the last driving that has a score, whether or not it was seen."""
    watched = watches.last_watched(session, subject.fleet_id, *subject.rows(Assignment))
    return max(filter(None, (watched, last_seen(session, subject))), default=None)


def last_seen(session: Session, subject: Subject) -> float | None:
    newest = select(StoredTally.end).where(*subject.rows(StoredTally))
    return session.scalar(newest.order_by(StoredTally.start.desc()).limit(1))


def totals(
    session: Session, whose: Subject | Drivers, start: float, end: float
) -> dict[str, Totals]:
    """By `whose.key`, of those with any time or event. A minute cut by an edge counts in part."""
    rows, found = StoredTally, defaultdict[str, Totals](Totals)
    share, groups = share_in(start, end), (whose.key(rows), rows.basis)
    unassigned = case((rows.driver_id == NOBODY, rows.observed), else_=0.0)
    columns = rows.moving, rows.observed, rows.off_road, rows.unknown_speed, unassigned
    sums = select(*groups, *(func.sum(share * column) for column in columns))
    sums = sums.where(tallies_in(whose, start, end)).group_by(rows.basis, whose.key(rows))
    for key, basis, *times in session.execute(sums):
        moving, observed, off_road, unknown_speed, unowned = times
        found[key].by_basis[basis] = Tally(moving, observed, off_road, unknown_speed=unknown_speed)
        found[key].unassigned += unowned
    if any("triggered" in each.by_basis for each in found.values()):
        for key, seconds in lead_ups(session, whose, start, end).items():
            if key in found:
                found[key].lead_up = seconds
    events = StoredEvent
    kinds = events.severity, events.type, events.basis, events.tentative, whose.key(events)
    counts = select(*kinds, func.sum(events.seconds), func.count()).group_by(*kinds)
    for severity, kind, basis, tentative, key, seconds, count in session.execute(
        counts.where(events_in(whose, start, end))
    ):
        found[key].add_events((kind, severity, seconds), basis, tentative, count)
    return found


def total(session: Session, subject: Subject, start: float, end: float) -> Totals:
    found = totals(session, subject, start, end).get(subject.fleet_id) or Totals()
    found.driven = watches.seconds_driven(session, subject, start, end).get(subject.fleet_id, 0.0)
    return found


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


def glance_figures(session: Session, subject: Subject, start: float, end: float) -> Tally:
    """They are stored as JSON, so unlike `totals` this reads every minute."""
    rows, tally = StoredTally, Tally()
    query = select(share_in(start, end), rows.observed, rows.figures)
    for share, observed, figures in session.execute(query.where(tallies_in(subject, start, end))):
        tally.add(Tally(observed=observed, figures=figures), share)
    return tally


def refresh_recording(session: Session, recording: Recording) -> None:
    """An alarm clip is read by itself, so its score also has an event that began before it."""
    start, end = recording.started_at, recording.ended_at
    showing = timelines.showing_in(session, recording) if recording.triggered else []
    carried = [
        (e.type, e.severity, e.seconds * (min(e.until, end) - start) / (e.until - e.at))
        for e in showing
        if e.recording_id != recording.id and e.at < start and e.counted and e.review != "dismissed"
    ]
    refresh_recordings(session, [recording.results], carried)


def refresh_recordings(
    session: Session, results: Sequence[Results], carried: Sequence[Burden] = ()
) -> None:
    """A recording's own score is of what it shows, whether triggered or tentative."""
    rows, burdens = StoredEvent, defaultdict(list)
    theirs = select(rows.recording_id, rows.type, rows.severity, rows.seconds).where(stands())
    theirs = theirs.where(rows.recording_id.in_(row.recording_id for row in results))
    for recording_id, kind, severity, seconds in session.execute(theirs):
        burdens[recording_id].append((kind, severity, seconds))
    for row in results:
        assert row.tally
        scored = score(
            row.tally["observed"], row.tally["off_road"], [*burdens[row.recording_id], *carried]
        )
        row.score, row.score_interval = scored.value, list(scored.interval or ()) or None
