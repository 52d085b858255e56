"""Scores each recording whose results are missing or out of date, from stored observations.

It takes a trip at a time: the drivers' profiles learn from it, it is analysed, and the results are
stored. The slow part runs outside any transaction, and is thrown away if its ground has shifted.
The recording is then still stale, so the next round begins again.
"""

import logging
import random
from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.analysis import Analysis, Leg, analyze_legs
from gazeway_service.fleet.writer import Writer
from gazeway_service.scoring import scope, second_look
from gazeway_service.scoring.alarms import opinions_on
from gazeway_service.scoring.calibration import finish_calibration
from gazeway_service.scoring.legs import legs_of
from gazeway_service.scoring.lessons import sift
from gazeway_service.scoring.outcomes import Outcome, outcome_of, store_outcomes
from gazeway_service.scoring.self_calibration import learn_camera, learn_from
from gazeway_service.scoring.trips import Scope, Trip, ground_holds, trip_of
from gazeway_service.store import (
    fleets,
    lifecycle,
    observations,
    timelines,
)
from gazeway_service.store.database import DATABASE_AWAY, Database
from gazeway_service.store.fleets import Options
from gazeway_service.store.tables import Recording
from gazeway_service.store.tables.timeline import SCORED
from gazeway_service.store.timelines import Stint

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
        elif seed.rescorable:
            _score(database, seed)
        else:
            _reattribute(database, seed)
    except DATABASE_AWAY:
        raise
    except Exception:
        log.exception("It cannot be scored", extra={"recording_id": seed.id})
        with database.write(seed.fleet_id) as session:
            if row := session.get(Recording, seed.id):
                lifecycle.miss_scoring(session, row)
    return True


def next_due(session: Session) -> Recording | None:
    """New recordings go first, then changes of driver, then history. A timeline's go in order.

    The timeline is drawn by lot, so that several scorers seldom do the same work.
    """
    urgency = Recording.is_in(SCORED).label("scored"), Recording.learned_from
    query = select(Recording.id, Recording.fleet_id, Recording.vehicle_id, Recording.named_driver)
    query = query.add_columns(*urgency).where(lifecycle.due_for_scoring())
    due = session.execute(query.order_by(*urgency, Recording.started_at).limit(LOTS)).all()
    firsts = {
        (r.fleet_id, r.vehicle_id or r.named_driver): r.id
        for r in reversed(due)
        if (r.scored, r.learned_from) == (due[0].scored, due[0].learned_from)
    }
    return session.get(Recording, random.choice(list(firsts.values()))) if firsts else None


def _score(database: Database, due: Recording) -> None:
    with database.read() as session:
        if (seed := _still_due(session, due)) is None:
            return
        trip = trip_of(session, seed, Scope(seed, seed))
        # From the trip's first that is stale, so that an event which two share is seen whole.
        if (first := next(member for member in trip.members if member.stale)) is not seed:
            seed, trip = first, trip_of(session, first, Scope(first, first))
        rules = fleets.rules_of(session, seed.fleet_id)
    taught: dict[str, list[Stint]] = {}
    wanted: Scope | None = scope.narrowest(trip)
    while wanted:
        with database.read() as session:
            if (now := _still_due(session, seed)) is None:
                return
            trip = trip_of(session, now, wanted)
        _learn(database, trip, taught)
        learn_camera(database, trip)
        with database.read() as session:
            legs = legs_of(database, session, trip)
        analysis = analyze_legs(legs, rules.zones, rules.policy)
        wanted = scope.widened(trip, analysis)
    _store(database, trip, legs, analysis, rules.options)


def _still_due(session: Session, recording: Recording) -> Recording | None:
    """None if it has been deleted, or taken by another scorer."""
    row = session.get(Recording, recording.id)
    return row if row and row.stale and row.observed and row.rescorable else None


def _learn(database: Database, trip: Trip, taught: dict[str, list[Stint]]) -> None:
    """Refits each driver's profile from their latest recording, once in a scoring."""
    new = [r for r in trip.due if not r.learned_from and taught.get(r.id) != trip.stints[r.id]]
    latest: dict[str, Recording] = {}
    for row in sorted(new, key=lambda row: row.ended_at):
        latest |= {stint.driver_id: row for stint in trip.stints[row.id] if stint.driver_id}
    for driver_id, row in latest.items():
        learn_from(database, row, driver_id)
    taught |= {row.id: trip.stints[row.id] for row in new}


def _store(
    database: Database, trip: Trip, legs: list[Leg], analysis: Analysis, options: Options
) -> None:
    """If a new upload has a marginal event, nothing is stored before its second look."""
    doubted = second_look.wanted(trip, analysis)
    outcomes = [] if doubted else _outcomes(database, trip, legs, analysis)
    with database.write(trip.due[0].fleet_id) as session:
        if not ground_holds(session, trip):
            return
        for recording_id, periods in doubted.items():
            second_look.begin(session, recording_id, periods)
        if outcomes:
            store_outcomes(session, outcomes, options)


def _outcomes(database: Database, trip: Trip, legs: list[Leg], analysis: Analysis) -> list[Outcome]:
    with database.read() as session:
        sifted = sift(session, trip, legs, analysis)
    opinions = opinions_on(trip, legs, analysis, sifted.held)
    raised = replace(analysis, events=[e for e in analysis.events if e not in sifted.held])
    return [
        outcome_of(
            row, trip, observations.stored(database, row.id), raised, sifted, opinions.get(row.id)
        )
        for row in trip.due
    ]


def _reattribute(database: Database, seed: Recording) -> None:
    with database.write(seed.fleet_id) as session:
        if row := session.get(Recording, seed.id):
            Writer(session, [row]).reattribute(row)
            timelines.note_new_results(session, row)
            lifecycle.mark_scored(row, row.stale)
