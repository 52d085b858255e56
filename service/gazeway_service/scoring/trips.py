"""Works out which recordings form one timeline, who drove when, and where each second counts."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from gazeway_service.store import timelines
from gazeway_service.store.events import LONGEST_EVENT
from gazeway_service.store.lifecycle import NEARBY
from gazeway_service.store.tables import NOBODY, Recording, StoredEvent
from gazeway_service.store.timelines import JOIN_GAP, Period, Stint

BATCH_SECONDS = 1200.0  # of a long trip are scored at a time

Part = tuple[Recording, Stint]  # in the trip's seconds


@dataclass(frozen=True)
class Trip:
    """Adjoining recordings of one camera. Periods are seconds from `origin`, the first's start."""

    origin: float
    members: list[Recording]
    due: list[Recording]  # the members to score; the others are their context
    window: Period
    goes_on: bool  # past the window
    stints: dict[str, list[Stint]]  # of each member, in its own seconds
    supplies: list[Part]  # what fills the timeline, in order
    owns: list[Part]  # what counts, as no other recording of the vehicle or the driver has it
    brief: bool = False  # its window has little context, so it leans on the stored profiles

    def period(self, recording: Recording) -> Period:
        return _period(recording, self.origin)

    def legs(self) -> list[Stint]:
        """The timeline cut at each change of driver, with no gap between the pieces."""
        legs: list[Stint] = []
        for _, part in self.supplies:
            if legs and legs[-1].driver_id == part.driver_id:
                legs[-1] = replace(legs[-1], end=part.end)
                continue
            if legs:
                legs[-1] = replace(legs[-1], end=part.start)
            legs.append(Stint(part.start, part.end, part.driver_id))
        return legs


def trip_of(
    session: Session, seed: Recording, reach: float = NEARBY, first: Recording | None = None
) -> Trip:
    """The window runs on for `reach` after the last member that is due.

    From an earlier member `first` up to the seed, all are due, stale or not.
    """
    here, owners, repeat, first = [seed], [], is_repeat(session, seed), first or seed
    elsewhere: list[Recording] = []
    if seed.dated and not repeat:  # a guessed date never joins a clip to another
        owners = _with_events_under_way(session, first)
        since = min(row.started_at for row in (first, *owners)) - NEARBY
        here, elsewhere = _around(session, seed, (since, seed.ended_at + BATCH_SECONDS + reach))
    usable = [row for row in here if row.rescorable and _camera(row) == _camera(seed)]
    members = _chain(seed, [row for row in usable if _may_join(row, seed, usable)])
    limit = seed.ended_at + BATCH_SECONDS
    due = [
        m
        for m in members
        if m in owners
        or first.started_at <= m.started_at < seed.started_at
        or (m.stale and seed.started_at <= m.started_at and m.ended_at <= limit)
    ]
    origin, last = members[0].started_at, max(m.ended_at for m in members)
    end = max(m.ended_at for m in due) + reach
    window = max(0.0, due[0].started_at - NEARBY - origin), round(min(end, last) - origin, 3)
    stints = timelines.stints_by_recording(session, [*here, *elsewhere])
    supplies = _share(_parts(members, stints, origin), lambda *_: True)
    supplies.sort(key=lambda part: part[1].start)
    owns = [] if repeat else _share(_parts([*here, *elsewhere], stints, origin), _compete)
    owns = [part for part in owns if not part[1].erased]
    return Trip(origin, members, due, window, last >= end, stints, supplies, owns)


def is_repeat(session: Session, recording: Recording) -> bool:
    """Whether another upload of the same bytes counts instead of this one.

    The first counts, unless a later one names its driver or corrects how it is read. Two with
    different stated times are taken at their word.
    """
    query = select(Recording).where(timelines.twins_of(recording), Recording.observed)
    query = query.filter_by(started_at=recording.started_at) if recording.dated else query
    twins = session.scalars(query.order_by(Recording.created_at, Recording.id)).all()
    if recording.dated:
        twins = [twin for twin in twins if twin.dated]
    elif any(twin.dated for twin in twins):
        return True
    twins = [twin for twin in twins if twin.named_driver != NOBODY] or twins
    reading = [_camera(twin) for twin in twins]
    return bool(twins) and twins[reading.index(reading[-1])].id != recording.id


def _around(
    session: Session, seed: Recording, period: Period
) -> tuple[list[Recording], list[Recording]]:
    """The recordings on its timeline, and those that its drivers have on others."""
    observed = select(Recording).where(Recording.observed)
    on_it = observed.where(timelines.same_timeline(seed), timelines.during(*period))
    here = without_repeats(session, session.scalars(on_it).all())
    stints = timelines.stints_by_recording(session, here).values()
    drivers = {stint.driver_id for each in stints for stint in each}
    theirs = observed.where(timelines.driven_by(seed.fleet_id, drivers, period))
    theirs = theirs.where(Recording.vehicle_id != seed.vehicle_id)
    return here, without_repeats(session, session.scalars(theirs).all())


def without_repeats(session: Session, rows: Sequence[Recording]) -> list[Recording]:
    """One query clears all but the few whose bytes came twice."""
    if not rows:
        return []
    alike = select(Recording.sha256).filter_by(fleet_id=rows[0].fleet_id)
    alike = alike.where(Recording.sha256.in_({row.sha256 for row in rows}))
    twice = set(session.scalars(alike.group_by(Recording.sha256).having(func.count() > 1)))
    return [row for row in rows if row.sha256 not in twice or not is_repeat(session, row)]


def _with_events_under_way(session: Session, seed: Recording) -> list[Recording]:
    """The recordings whose events run on into this one, and so may change with it."""
    rows = StoredEvent
    events = timelines.events_beside(seed).with_only_columns(rows.recording_id)
    events = events.where(
        ~rows.withdrawn,
        rows.at.between(seed.started_at - LONGEST_EVENT, seed.started_at),
        rows.at + rows.end - rows.start > seed.started_at,
    )
    return list(session.scalars(select(Recording).where(Recording.id.in_(events))))


def _camera(recording: Recording) -> tuple[object, ...]:
    return recording.estimator, recording.seat, recording.mirrored


def _period(recording: Recording, origin: float) -> Period:
    return round(recording.started_at - origin, 3), round(recording.ended_at - origin, 3)


def _contradict(a: Recording, b: Recording) -> bool:
    """They name two drivers for one time. Each is then taken at its word, and judged apart."""
    shared = min(a.ended_at, b.ended_at) - max(a.started_at, b.started_at)
    return shared > JOIN_GAP and len({a.named_driver, b.named_driver, NOBODY}) == 3


def _may_join(row: Recording, seed: Recording, others: Sequence[Recording]) -> bool:
    return row.named_driver == seed.named_driver or not any(_contradict(row, r) for r in others)


def _chain(seed: Recording, candidates: Sequence[Recording]) -> list[Recording]:
    chain: list[Recording] = []
    end = -math.inf
    for recording in sorted(candidates, key=lambda row: (row.started_at, row.created_at)):
        if recording.started_at > end + JOIN_GAP:
            if seed in chain:
                break
            chain = []
        chain.append(recording)
        end = max(end, recording.ended_at)
    return chain


def _parts(rows: Iterable[Recording], stints: dict[str, list[Stint]], origin: float) -> list[Part]:
    """Those with the better claim first. The order of their arrival plays no part."""

    def precedence(row: Recording) -> tuple[object, ...]:
        # One that has expired cannot be rescored to give way.
        kind = row.rescorable, not row.shows_driver, row.named_driver == NOBODY, row.triggered
        return *kind, row.started_at, -row.ended_at, row.sha256, row.id

    return [
        (row, replace(s, start=round(offset + s.start, 3), end=round(offset + s.end, 3)))
        for row in sorted(rows, key=precedence)
        for offset in [row.started_at - origin]
        for s in stints[row.id]
    ]


def _compete(a: Part, b: Part) -> bool:
    same_driver = a[1].driver_id == b[1].driver_id != NOBODY
    same_vehicle = bool(a[0].vehicle_id) and a[0].vehicle_id == b[0].vehicle_id
    return same_driver or (same_vehicle and not _contradict(a[0], b[0]))


def _share(parts: Sequence[Part], compete: Callable[[Part, Part], bool]) -> list[Part]:
    """What is left of each part, once the competitors before it have had theirs."""
    shares: list[Part] = []
    for part in parts:
        row, stint = part
        near = (p for p in shares if p[1].end > stint.start and p[1].start < stint.end)
        at, free = stint.start, []
        for busy_from, busy_to in sorted((p[1].start, p[1].end) for p in near if compete(part, p)):
            free.append((at, busy_from))
            at = max(at, busy_to)
        free.append((at, stint.end))
        shares += [(row, replace(stint, start=a, end=b)) for a, b in free if b - a > 0.0005]
    return shares
