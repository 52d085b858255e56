"""Reads a trip's stored observations, cut into legs, for the analysis."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial

from sqlalchemy.orm import Session

from gazeway_models import chunks
from gazeway_models.analysis import Leg
from gazeway_models.signals.schema import Observation
from gazeway_models.timeline import Timeline
from gazeway_service.scoring.trips import Trip
from gazeway_service.store import motion, observations, profiles, short_trips
from gazeway_service.store.database import Database
from gazeway_service.store.timelines import SLIVER, Period

HELD_SECONDS = 600.0  # of observations, which a fit holds at once anyway

Runs = Callable[[], Iterable[list[Observation]]]


def legs_of(database: Database, session: Session, trip: Trip) -> list[Leg]:
    """Those in which a due member lies, cut to the window, each with its own driver's profile."""
    speeds = motion.of_recordings(session, trip.members)
    first, last = trip.period(trip.due[0])[0], max(trip.period(m)[1] for m in trip.due)
    whole, legs = trip.legs(), []
    road = short_trips.road_for(session, [member.id for member in trip.members])
    for leg in (leg for leg in whole if leg.start < last and leg.end > first):
        # What this leg alone has taught is judged afresh.
        alone = sum(other.driver_id == leg.driver_id for other in whole) == 1
        own = [member.id for member in trip.members if alone and not trip.scope.brief]
        prior = profiles.prior_for(session, trip.due[0], leg.driver_id, own)
        prior = profiles.with_pooled_road(prior, road) if road else prior
        period = max(leg.start, trip.window[0]), min(leg.end, trip.window[1])
        runs: Runs = partial(_runs, database, trip, speeds, period)
        if period[1] - period[0] <= HELD_SECONDS:  # then the second pass need not read it again
            runs = cache(partial(list, runs()))
        legs.append(Leg(*period, Timeline(runs), prior))
    return legs


def observations_of(database: Database, session: Session, trip: Trip) -> list[Observation]:
    """All at once, so only for a short trip."""
    speeds = motion.of_recordings(session, trip.members)
    return [seen for run in _runs(database, trip, speeds, (0, math.inf)) for seen in run]


def _runs(
    database: Database, trip: Trip, speeds: dict[str, motion.Motion], period: Period
) -> Iterator[list[Observation]]:
    """A period a chunk at a time, each second from the member that supplies it."""
    cut_in = period[0] > 0  # between two frames, so the later one stands for the time up to it
    for member, part in trip.supplies:
        offset, _ = trip.period(member)
        first, end = max(part.start, period[0]), min(part.end, period[1])
        if first >= end or part.erased:
            continue
        for _, chunk in observations.stored(database, member.id, first - offset, end - offset):
            run = [seen for seen in chunks.decode(chunk, offset) if first <= seen.t < end]
            run = speeds[member.id].apply(run, offset)
            if run and cut_in and run[0].t - period[0] < SLIVER:
                run[0], cut_in = replace(run[0], t=period[0]), False
            yield run
