"""Works out which of a driver's recordings form one timeline, and whose each second is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_service.store.recordings import NEARBY, of_driver
from gazeway_service.store.tables import Event, Recording

JOIN_GAP = 2.0  # seconds between two clips of one trip; cameras round their start times
BATCH_SECONDS = 1200.0  # of a long trip are scored at a time
LONGEST_EVENT = 86400.0  # seconds for which one is followed from clip to clip

Period = tuple[float, float]


@dataclass(frozen=True)
class Trip:
    """Periods are seconds from `origin`, the first member's start."""

    origin: float
    members: list[Recording]
    due: list[Recording]  # the members to score; the others are their context
    window: Period
    goes_on: bool  # past the window
    supplies: dict[str, list[Period]]  # the part of the timeline that each member fills
    owns: dict[str, list[Period]]  # the part that counts for the driver

    def period(self, recording: Recording) -> Period:
        return _period(recording, self.origin)


def trip_of(session: Session, seed: Recording, reach: float = NEARBY) -> Trip:
    """The window runs on for `reach` after the last member that is due."""
    mine = select(Recording).where(of_driver(seed.fleet_id, seed.driver_id), Recording.observed)
    if is_repeat(session, seed):
        whole = _period(seed, seed.started_at)
        return Trip(
            seed.started_at, [seed], [seed], whole, False, {seed.id: [whole]}, {seed.id: []}
        )
    rivals, owners = [seed], []
    if seed.dated:  # a guessed date never joins a clip to another
        owners = _with_events_under_way(session, seed)
        nearby = mine.where(
            Recording.dated,
            Recording.ended_at > min(row.started_at for row in (seed, *owners)) - NEARBY,
            Recording.started_at < seed.ended_at + BATCH_SECONDS + reach,
        )
        rivals = [row for row in session.scalars(nearby) if not is_repeat(session, row)]
    usable = [row for row in rivals if not row.fixed]
    members = _chain(seed, [row for row in usable if _camera(row) == _camera(seed)])
    limit = seed.ended_at + BATCH_SECONDS
    due = [
        m
        for m in members
        if m in owners or (m.stale and seed.started_at <= m.started_at and m.ended_at <= limit)
    ]
    origin, last = members[0].started_at, max(m.ended_at for m in members)
    end = max(m.ended_at for m in due) + reach
    window = max(0.0, due[0].started_at - NEARBY - origin), round(min(end, last) - origin, 3)
    shares = _share(members, origin), _share(rivals, origin)
    return Trip(origin, members, due, window, last >= end, *shares)


def _with_events_under_way(session: Session, seed: Recording) -> list[Recording]:
    """The recordings whose events run on into this one, and so may change with it."""
    events = select(Event.recording_id).filter_by(fleet_id=seed.fleet_id, driver_id=seed.driver_id)
    events = events.where(
        Event.at.between(seed.started_at - LONGEST_EVENT, seed.started_at),
        Event.at + Event.end - Event.start > seed.started_at,
        ~Event.withdrawn,
    )
    return list(session.scalars(select(Recording).where(Recording.id.in_(events))))


def is_repeat(session: Session, recording: Recording) -> bool:
    """Whether another upload of the same bytes counts instead of this one.

    The first counts, unless a later one corrects how it is read. Two with different stated
    times are taken at their word.
    """
    query = select(Recording).where(of_driver(recording.fleet_id, recording.driver_id))
    query = query.where(Recording.observed, Recording.sha256 == recording.sha256)
    twins = session.scalars(query.order_by(Recording.created_at, Recording.id)).all()
    if recording.dated:
        twins = [twin for twin in twins if twin.dated and twin.started_at == recording.started_at]
    elif any(twin.dated for twin in twins):
        return True
    reading = [(twin.seat, twin.mirrored, twin.estimator) for twin in twins]
    return bool(twins) and twins[reading.index(reading[-1])].id != recording.id


def _camera(recording: Recording) -> tuple[object, ...]:
    return recording.vehicle_id, recording.estimator, recording.seat, recording.mirrored


def _period(recording: Recording, origin: float) -> Period:
    return round(recording.started_at - origin, 3), round(recording.ended_at - origin, 3)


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


def _share(recordings: Sequence[Recording], origin: float) -> dict[str, list[Period]]:
    """Give each second to one recording: a cabin before a road, continuous before triggered."""

    def precedence(row: Recording) -> tuple[bool, bool, bool, float, float]:
        # A fixed one cannot be rescored to give way.
        return not row.fixed, not row.shows_driver, row.triggered, row.started_at, row.created_at

    shares: dict[str, list[Period]] = {}
    taken: list[Period] = []
    for recording in sorted(recordings, key=precedence):
        at, end = _period(recording, origin)
        free = []
        for busy_from, busy_to in sorted(taken):
            free.append((at, min(busy_from, end)))
            at = max(at, busy_to)
        shares[recording.id] = [(a, b) for a, b in [*free, (at, end)] if b - a > 0.0005]
        taken += shares[recording.id]
    return shares


def contains(periods: Sequence[Period], t: float) -> bool:
    return any(start <= t < end for start, end in periods)
