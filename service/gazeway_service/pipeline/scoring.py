"""Scores each recording whose results are missing or out of date, from stored observations.

The slow part runs outside any transaction, and is thrown away if its ground has shifted.
"""

import logging
import random
from collections.abc import Iterator
from dataclasses import replace

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from gazeway_models.analysis import Analysis, analyze
from gazeway_models.files.speeds import Speeds
from gazeway_models.observation import Observation
from gazeway_models.timeline import Timeline
from gazeway_service.pipeline.calibrating import finish_calibration
from gazeway_service.pipeline.learning import learn_from
from gazeway_service.pipeline.outcomes import outcome_of, store_outcomes
from gazeway_service.pipeline.trips import LONGEST_EVENT, Trip, contains, trip_of
from gazeway_service.store import fleets, observations, profiles, recordings, standings
from gazeway_service.store.database import DATABASE_AWAY, Database
from gazeway_service.store.recordings import NEARBY
from gazeway_service.store.tables import Driver, Recording

LOTS = 256

log = logging.getLogger(__name__)


def score_next(database: Database) -> bool:
    with database.read() as session:
        seed = next_due(session)
    if seed is None:
        return False
    try:
        if seed.source == "calibration":
            finish_calibration(database, seed.fleet_id, seed.id)
        else:
            _learn(database, seed)
            _score(database, seed)
    except DATABASE_AWAY:
        raise
    except Exception:
        # It would fail the same way again, and hold up every other recording.
        log.exception("It cannot be scored", extra={"recording_id": seed.id})
        with database.write(seed.fleet_id) as session:
            if (row := session.get(Recording, seed.id)) and row.scored:
                row.stale, row.warnings = 0, [*row.warnings, "A later change could not be applied."]
            elif row:
                recordings.fail(session, row, "It could not be scored; the log has the details.")
    return True


def next_due(session: Session) -> Recording | None:
    """New recordings go before history, and each driver's go in order.

    The driver is drawn by lot, so that several gateways seldom do the same work.
    """
    columns = Recording.id, Recording.fleet_id, Recording.driver_id, Recording.scored
    query = select(*columns).where(Recording.stale > 0)
    due = session.execute(query.order_by(Recording.scored, Recording.started_at).limit(LOTS)).all()
    firsts = {(r.fleet_id, r.driver_id): r.id for r in reversed(due) if r.scored == due[0].scored}
    return session.get(Recording, random.choice(list(firsts.values()))) if firsts else None


def _learn(database: Database, seed: Recording) -> None:
    with database.read() as session:
        trip = _earliest_trip(session, seed.id)
    if trip and (fresh := [member for member in trip.due if not member.scored]):
        learn_from(database, max(fresh, key=lambda member: member.ended_at))


def _score(database: Database, seed: Recording, reach: float = NEARBY) -> None:
    driver_key = seed.fleet_id, seed.driver_id
    with database.read() as session:
        trip, driver = _earliest_trip(session, seed.id, reach), session.get(Driver, driver_key)
        if trip is None or driver is None or trip.due[0].driver_id != driver.id:
            return
        rules = fleets.rules_of(session, seed.fleet_id)
        prior = profiles.prior_for(session, trip.due[0], [member.id for member in trip.members])
        speeds = {m.id: Speeds.model_validate(m.speeds) for m in trip.members if m.speeds}
    timeline = Timeline(lambda: _runs(database, trip, speeds))
    analysis = analyze(timeline, trip.window[1], prior, rules.zones, rules.policy)
    if reach < LONGEST_EVENT and _cuts_an_event(trip, analysis):
        _score(database, seed, 4 * reach)
        return
    outcomes = [
        outcome_of(row, trip, observations.runs(database, row.id), analysis) for row in trip.due
    ]

    with database.write(seed.fleet_id) as session:
        current = session.get(Driver, driver_key)
        if current and _ground_holds(session, trip, driver, current):
            current.revision += 1
            store_outcomes(session, outcomes, rules.options)
            standings.refresh(session, *driver_key)


def _ground_holds(session: Session, trip: Trip, before: Driver, now: Driver) -> bool:
    """The observations were read bit by bit, so retention may have taken some meanwhile."""
    members = Recording.id.in_(member.id for member in trip.members)
    expired = session.scalar(select(exists().where(members, Recording.fixed)))
    return not expired and (now.created_at, now.revision) == (before.created_at, before.revision)


def _earliest_trip(session: Session, recording_id: str, reach: float = NEARBY) -> Trip | None:
    """The recording's trip, from its first stale member, so that shared events are seen whole."""
    seed = session.get(Recording, recording_id)
    if seed is None or not seed.stale:
        return None
    trip = trip_of(session, seed, reach)
    first = next(member for member in trip.members if member.stale)
    return trip if first is seed else trip_of(session, first, reach)


def _cuts_an_event(trip: Trip, analysis: Analysis) -> bool:
    """Whether one that starts in a due member may still be under way as the window ends."""
    periods, late = [trip.period(member) for member in trip.due], trip.window[1] - NEARBY / 2
    return trip.goes_on and any(
        e.end > late and contains(periods, e.start) for e in analysis.events
    )


def _runs(database: Database, trip: Trip, speeds: dict[str, Speeds]) -> Iterator[list[Observation]]:
    """The trip's window a chunk at a time, each second from the member that supplies it."""
    parts = [(period, member) for member in trip.members for period in trip.supplies[member.id]]
    for (start, end), member in sorted(parts, key=lambda part: part[0]):
        offset, _ = trip.period(member)
        first, end = max(start, trip.window[0]), min(end, trip.window[1])
        for _, run in observations.runs(database, member.id, first - offset, end - offset):
            if member.id in speeds:
                run = speeds[member.id].apply(run, member.started_at)
            moved = (replace(seen, t=round(offset + seen.t, 3)) for seen in run) if offset else run
            yield [seen for seen in moved if start <= seen.t < end]
