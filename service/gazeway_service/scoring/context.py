"""How much of a trip a new recording needs before it, and how much of that it can change.

Most only carry a trip on. Those are scored after a minute of context, so that each costs the same.
"""

from dataclasses import replace

from gazeway_models.analysis import Analysis
from gazeway_service.scoring.trips import Trip
from gazeway_service.store.lifecycle import NEARBY
from gazeway_service.store.tables import Recording
from gazeway_service.store.timelines import JOIN_GAP

CONTEXT = 60.0  # seconds: the least from which a road centre is learned


def first_within_reach(trip: Trip) -> Recording | None:
    """The earliest member that a new one may change, if any such is not due already."""
    new = next((row for row in trip.due if not row.scored), None)
    near = (row for row in trip.members if new and row.ended_at >= new.started_at - NEARBY)
    return next((row for row in near if row not in trip.due and row.scored), None)


def briefly(trip: Trip) -> Trip | None:
    """With little context, if new recordings merely carry on a trip whose fit has settled."""
    start = trip.period(trip.due[0])[0]
    before = [row for row in trip.members if row.started_at < trip.due[0].started_at]
    if start < NEARBY - JOIN_GAP or any(row.scored for row in trip.due):
        return None
    owned = sum(part.end - part.start for row, part in trip.owns if row is before[-1])
    if abs(owned - (before[-1].results.counted_seconds or 0)) > 0.002:  # it lost an overlap
        return None
    return after_context(trip)


def after_context(trip: Trip) -> Trip:
    since = max(trip.window[0], trip.period(trip.due[0])[0] - CONTEXT)
    return replace(trip, window=(since, trip.window[1]), brief=True)


def is_enough(trip: Trip, analysis: Analysis) -> bool:
    """Whether a longer past could not have changed the brief analysis."""
    start = trip.period(trip.due[0])[0]
    unsure = any(fit.profile.calibration == "provisional" for _, fit in analysis.fits)
    long_under_way = any(e.start < start - CONTEXT / 2 and e.end > start for e in analysis.events)
    driven = analysis.tally(trip.window[0], start).moving + JOIN_GAP
    if unsure and analysis.tally(*trip.window).observed:
        return False
    return not long_under_way and analysis.looks_back <= driven


def first_reached(trip: Trip, analysis: Analysis) -> Recording | None:
    """The earlier member in which an event starts that runs on into those that are due."""
    start = trip.period(trip.due[0])[0]
    since = min((e.start for e in analysis.events if e.end > start), default=start)
    earlier = (row for row in trip.members if row not in trip.due)
    return next((row for row in earlier if since < min(start, trip.period(row)[1])), None)
