"""Scores each recording whose results are missing or out of date, from stored observations.

The slow part runs outside any transaction, and is thrown away if its ground has shifted.
"""

import logging
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models import chunks
from gazeway_models.analysis import Analysis, Leg, analyze_legs
from gazeway_models.observation import Observation
from gazeway_models.timeline import Timeline
from gazeway_service.fleet import blocks
from gazeway_service.scoring import context, second_look
from gazeway_service.scoring.calibration import finish_calibration
from gazeway_service.scoring.outcomes import outcome_of, store_outcomes
from gazeway_service.scoring.self_calibration import learn_from
from gazeway_service.scoring.trips import Trip, trip_of
from gazeway_service.scoring.writer import Writer
from gazeway_service.store import fleets, lifecycle, motion, observations, profiles, timelines
from gazeway_service.store.database import DATABASE_AWAY, Database
from gazeway_service.store.events import LONGEST_EVENT
from gazeway_service.store.lifecycle import NEARBY
from gazeway_service.store.tables import NOBODY, Recording
from gazeway_service.store.timelines import SLIVER, Period, Stint

LOTS = 256
HELD_SECONDS = 600.0  # of observations, which a fit holds at once anyway

Runs = Callable[[], Iterable[list[Observation]]]
Stints = dict[str, list[Stint]]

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
            _score(database, seed, _learn(database, seed))
        else:
            _reattribute(database, seed)
    except DATABASE_AWAY:
        raise
    except Exception:
        # It would fail the same way again, and hold up every other recording.
        log.exception("It cannot be scored", extra={"recording_id": seed.id})
        with database.write(seed.fleet_id) as session:
            if (row := session.get(Recording, seed.id)) and row.scored:
                lifecycle.catch_up(row, row.stale)
                row.results.warnings = [*row.results.warnings, "A change could not be applied."]
            elif row:
                lifecycle.fail(session, row, "It could not be scored; the log has the details.")
    return True


def next_due(session: Session) -> Recording | None:
    """New recordings go first, then changes of driver, then history. A timeline's go in order.

    The timeline is drawn by lot, so that several scorers seldom do the same work.
    """
    urgency = Recording.scored, Recording.learned_from
    query = select(Recording.id, Recording.fleet_id, Recording.vehicle_id, Recording.named_driver)
    query = query.add_columns(*urgency).where(Recording.stale > 0, Recording.observed)
    due = session.execute(query.order_by(*urgency, Recording.started_at).limit(LOTS)).all()
    firsts = {
        (r.fleet_id, r.vehicle_id or r.named_driver): r.id
        for r in reversed(due)
        if (r.scored, r.learned_from) == (due[0].scored, due[0].learned_from)
    }
    return session.get(Recording, random.choice(list(firsts.values()))) if firsts else None


def _learn(database: Database, seed: Recording) -> Stints:
    """Returns the stints that the profiles have now seen."""
    with database.read() as session:
        if (trip := _earliest_trip(session, seed.id)) is None:
            return {}
    latest: dict[str, Recording] = {}
    for row in sorted(trip.due, key=lambda row: row.ended_at):
        if not row.learned_from:
            latest |= {stint.driver_id: row for stint in trip.stints[row.id]}
    for driver_id, row in latest.items():
        if driver_id != NOBODY:
            learn_from(database, row, driver_id)
    return {row.id: trip.stints[row.id] for row in trip.due}


def _score(database: Database, seed: Recording, learned: Stints, reach: float = NEARBY) -> None:
    with database.read() as session:
        if (trip := _earliest_trip(session, seed.id, reach)) is None:
            return
        unlearned = [row.id for row in trip.due if not row.learned_from]
        if reach == NEARBY and any(learned.get(name) != trip.stints[name] for name in unlearned):
            return  # a clip or an assignment came in between, so begin again
        rules = fleets.rules_of(session, seed.fleet_id)
    if (found := _analyse_what_changed(database, trip, rules, reach)) is None:
        return
    trip, analysis = found
    if reach < LONGEST_EVENT and _cuts_an_event(trip, analysis):
        _score(database, seed, learned, 4 * reach)
        return
    if _look_again(database, trip, analysis):
        return
    for row in second_look.reached_beyond(trip, analysis):
        # From a trip of its own, since this analysis may not reach its end.
        with database.read() as session:
            if not ((now := session.get(Recording, row.id)) and now.observed and now.stale):
                return  # it was deleted, or another scorer has taken it, so begin again
            ahead = trip_of(session, now)
            legs = _legs(database, session, ahead)
        if _look_again(database, ahead, analyze_legs(legs, rules.zones, rules.policy)):
            return
    outcomes = [
        outcome_of(row, trip, observations.stored(database, row.id), analysis) for row in trip.due
    ]
    with database.write(seed.fleet_id) as session:
        if _ground_holds(session, trip):
            store_outcomes(session, outcomes, rules.options)


def _analyse_what_changed(
    database: Database, trip: Trip, rules: fleets.Rules, reach: float
) -> tuple[Trip, Analysis] | None:
    """A new recording's trip, with those earlier ones due that it changes. None to begin again."""

    def analyse(trip: Trip) -> tuple[Trip, Analysis]:
        with database.read() as session:
            legs = _legs(database, session, trip)
        return trip, analyze_legs(legs, rules.zones, rules.policy)

    def due_from(first: Recording) -> Trip | None:
        with database.read() as session:
            new = session.get(Recording, next(row.id for row in trip.due if not row.scored))
            if not (new and new.observed and new.stale):
                return None
            return trip_of(session, new, reach, min(first, trip.due[0], key=lambda r: r.started_at))

    if brief := context.briefly(trip):
        found = analyse(brief)
        if context.is_enough(*found) and (first := context.first_reached(*found)):
            if (wider := due_from(first)) is None:
                return None
            found = analyse(context.after_context(wider))
        if context.is_enough(*found) and not context.first_reached(*found):
            return found
    whole = due_from(first) if (first := context.first_within_reach(trip)) else trip
    return analyse(whole) if whole else None


def _look_again(database: Database, trip: Trip, analysis: Analysis) -> bool:
    """Whether the analysis must wait for a second look."""
    if wanted := second_look.wanted(trip, analysis):
        with database.write(trip.due[0].fleet_id) as session:
            if _ground_holds(session, trip):
                for recording_id, periods in wanted.items():
                    second_look.begin(session, recording_id, periods)
    return bool(wanted)


def _reattribute(database: Database, seed: Recording) -> None:
    with database.write(seed.fleet_id) as session:
        if row := session.get(Recording, seed.id):
            (writer := Writer(session, [row])).reattribute(row)
            blocks.refresh(session, row.fleet_id, writer.drivers)
            timelines.note_new_results(session, row)
            lifecycle.mark_scored(row, row.stale)


def _legs(database: Database, session: Session, trip: Trip) -> list[Leg]:
    """Those in which a due member lies, cut to the window, each with its own driver's profile."""
    speeds = motion.of_recordings(session, trip.members)
    first, last = trip.period(trip.due[0])[0], max(trip.period(m)[1] for m in trip.due)
    whole, legs = trip.legs(), []
    for leg in (leg for leg in whole if leg.start < last and leg.end > first):
        # What this leg alone has taught is judged afresh.
        alone = sum(other.driver_id == leg.driver_id for other in whole) == 1
        own = [member.id for member in trip.members if alone and not trip.brief]
        prior = profiles.prior_for(session, trip.due[0], leg.driver_id, own)
        period = max(leg.start, trip.window[0]), min(leg.end, trip.window[1])
        runs: Runs = partial(_runs, database, trip, speeds, period)
        if period[1] - period[0] <= HELD_SECONDS:  # then the second pass need not read it again
            runs = cache(partial(list, runs()))
        legs.append(Leg(*period, Timeline(runs), prior))
    return legs


def _ground_holds(session: Session, trip: Trip) -> bool:
    """Whether no member has since been moved, reassigned, expired or scored by another scorer."""
    rows = session.scalars(select(Recording).where(Recording.id.in_(m.id for m in trip.members)))
    now = {row.id: row for row in rows if row.observed and row.rescorable}
    stints = timelines.stints_by_recording(session, now.values())
    return all(
        m.id in now and now[m.id].revision == m.revision and stints[m.id] == trip.stints[m.id]
        for m in trip.members
    )


def _earliest_trip(session: Session, recording_id: str, reach: float = NEARBY) -> Trip | None:
    """The recording's trip, from its first stale member, so that shared events are seen whole."""
    seed = session.get(Recording, recording_id)
    if seed is None or not (seed.stale and seed.observed):
        return None
    trip = trip_of(session, seed, reach)
    first = next(member for member in trip.members if member.stale)
    return trip if first is seed else trip_of(session, first, reach)


def _cuts_an_event(trip: Trip, analysis: Analysis) -> bool:
    """Whether one that starts in a due member may still be under way as the window ends."""
    periods, late = [trip.period(member) for member in trip.due], trip.window[1] - NEARBY / 2
    return trip.goes_on and any(
        event.end > late and start <= event.start < end
        for event in analysis.events
        for start, end in periods
    )


def _runs(
    database: Database, trip: Trip, speeds: dict[str, motion.Motion], period: Period
) -> Iterator[list[Observation]]:
    """A period a chunk at a time, each second from the member that supplies it."""
    cut_in = period[0] > 0  # between two frames, so the later one stands for the time up to it
    for member, part in trip.supplies:
        offset, _ = trip.period(member)
        first, end = max(part.start, period[0]), min(part.end, period[1])
        if first >= end:
            continue
        for _, chunk in observations.stored(database, member.id, first - offset, end - offset):
            run = [seen for seen in chunks.decode(chunk, offset) if first <= seen.t < end]
            run = speeds[member.id].apply(run, offset)
            if run and cut_in and run[0].t - period[0] < SLIVER:
                run[0], cut_in = replace(run[0], t=period[0]), False
            yield run
