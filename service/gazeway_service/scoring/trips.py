"""Works out which recordings form one timeline, who drove when, and where each second counts."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_service.store import repeats, timelines
from gazeway_service.store.lifecycle import NEARBY
from gazeway_service.store.tables import NO_VEHICLE, NOBODY, Recording, StoredEvent
from gazeway_service.store.tables.timeline import OBSERVED
from gazeway_service.store.timelines import JOIN_GAP, LONGEST_EVENT, Period, Stint

BATCH_SECONDS = 1200.0  # of a long trip are scored at a time
CONTEXT = 60.0  # seconds: the least from which a road centre is learned

Part = tuple[Recording, Stint]  # in the trip's seconds


@dataclass(frozen=True)
class Scope:
    """How much of a trip one pass takes in."""

    first: Recording  # from it to `last` all are due, stale or not, and after it the stale ones
    last: Recording
    brief: bool = False  # it has CONTEXT before those, and leans on the stored profiles
    after: float = NEARBY  # seconds that the window runs on past them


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
    owns: list[Part]  # what counts, as no other recording on its timeline has it
    scope: Scope
    misfiled: bool  # it repeats another vehicle's recording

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


def trip_of(session: Session, seed: Recording, scope: Scope) -> Trip:
    original = repeats.original_of(session, seed)
    here, owners, first, repeat = [seed], [], scope.first, original.id != seed.id
    limit = max(seed.ended_at + BATCH_SECONDS, scope.last.ended_at)
    if seed.dated and not repeat:  # an unsure time never joins a clip to another
        owners = _with_events_under_way(session, first)
        since = min(row.started_at for row in (first, *owners)) - NEARBY
        near = timelines.same_timeline(seed), timelines.during(since, limit + scope.after)
        query = select(Recording).where(*near, Recording.is_in(OBSERVED))
        here = repeats.without_repeats(session, session.scalars(query).all())
    usable = [row for row in here if row.rescorable and row.camera == seed.camera]
    members = _chain(seed, [row for row in usable if _may_join(row, seed, usable)])
    due = [
        m
        for m in members
        if m in owners
        or first.started_at <= m.started_at < seed.started_at
        or (m.stale and seed.started_at <= m.started_at and m.ended_at <= limit)
    ]
    origin, last = members[0].started_at, max(m.ended_at for m in members)
    start = due[0].started_at - (CONTEXT if scope.brief else NEARBY)
    end = max(m.ended_at for m in due) + scope.after
    window = max(0.0, round(start - origin, 3)), round(min(end, last) - origin, 3)
    stints = timelines.stints_by_recording(session, here)
    supplies = _share(_parts(members, stints, origin), lambda *_: True)
    supplies.sort(key=lambda part: part[1].start)
    owns = [] if repeat else _share(_parts(here, stints, origin), _compete)
    owns = [part for part in owns if not part[1].erased]
    misfiled = original.vehicle_id not in (seed.vehicle_id, NO_VEHICLE) and bool(seed.vehicle_id)
    return Trip(origin, members, due, window, last >= end, stints, supplies, owns, scope, misfiled)


def ground_holds(session: Session, trip: Trip) -> bool:
    """Whether no member has since been moved, reassigned, expired or scored by another scorer."""
    rows = session.scalars(select(Recording).where(Recording.id.in_(m.id for m in trip.members)))
    now = {row.id: row for row in rows if row.observed and row.rescorable}
    stints = timelines.stints_by_recording(session, now.values())
    return all(
        m.id in now and now[m.id].revision == m.revision and stints[m.id] == trip.stints[m.id]
        for m in trip.members
    )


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

    parts = [
        (row, replace(s, start=round(offset + s.start, 3), end=round(offset + s.end, 3)))
        for row in sorted(rows, key=precedence)
        for offset in [row.started_at - origin]
        for s in stints[row.id]
    ]
    return sorted(parts, key=lambda part: part[1].erased)


def _compete(a: Part, b: Part) -> bool:
    return not _contradict(a[0], b[0])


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
