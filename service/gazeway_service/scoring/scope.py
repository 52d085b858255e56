"""How much of a trip must be analysed. A pass begins narrow, and is widened until it is enough.

Most recordings only carry a trip on. Those are scored after a minute of context, so that each
costs the same.
"""

from dataclasses import replace

from gazeway_models.analysis import Analysis
from gazeway_service.scoring import second_look
from gazeway_service.scoring.trips import CONTEXT, Scope, Trip
from gazeway_service.store.lifecycle import NEARBY
from gazeway_service.store.tables import Recording
from gazeway_service.store.timelines import JOIN_GAP, LONGEST_EVENT


def narrowest(trip: Trip) -> Scope:
    """Brief if new recordings merely carry on a trip whose fit has settled."""
    start = trip.period(trip.due[0])[0]
    if start < NEARBY - JOIN_GAP or any(row.scored for row in trip.due):
        return _with_full_context(trip)
    before = [row for row in trip.members if row.started_at < trip.due[0].started_at][-1]
    owned = sum(part.end - part.start for row, part in trip.owns if row is before)
    lost_an_overlap = abs(owned - (before.results.counted_seconds or 0)) > 0.002
    return _with_full_context(trip) if lost_an_overlap else replace(trip.scope, brief=True)


def widened(trip: Trip, analysis: Analysis) -> Scope | None:
    """None if more of the trip could not change the results of those that are due."""
    scope = trip.scope
    if scope.brief and not _has_enough_context(trip, analysis):
        return _with_full_context(trip)
    if scope.brief and (first := _first_reached(trip, analysis)):
        return replace(scope, first=first)
    if scope.after < LONGEST_EVENT and _cuts_an_event(trip, analysis):
        return replace(scope, after=4 * scope.after)
    # Each clip that an accusation runs on into gets its second look before any of it is stored.
    later = second_look.reached_beyond(trip, analysis)
    if later and later[-1].ended_at > scope.last.ended_at:
        return replace(scope, last=later[-1])
    return None


def _with_full_context(trip: Trip) -> Scope:
    """From the earliest member that a new one may change."""
    new = next((row for row in trip.due if not row.scored), None)
    near = [row for row in trip.members if new and row.ended_at >= new.started_at - NEARBY]
    changed = [trip.scope.first, *(row for row in near if row.scored)]
    return replace(trip.scope, brief=False, first=min(changed, key=lambda row: row.started_at))


def _has_enough_context(trip: Trip, analysis: Analysis) -> bool:
    start = trip.period(trip.due[0])[0]
    unsure = any(fit.profile.calibration == "provisional" for _, fit in analysis.fits)
    long_under_way = any(e.start < start - CONTEXT / 2 and e.end > start for e in analysis.events)
    driven = analysis.tally(trip.window[0], start).moving + JOIN_GAP
    if unsure and analysis.tally(*trip.window).observed:
        return False
    return not long_under_way and analysis.looks_back <= driven


def _first_reached(trip: Trip, analysis: Analysis) -> Recording | None:
    """The earlier member in which an event starts that runs on into those that are due."""
    start = trip.period(trip.due[0])[0]
    since = min((e.start for e in analysis.events if e.end > start), default=start)
    earlier = (row for row in trip.members if row.started_at < trip.due[0].started_at)
    return next((row for row in earlier if since < min(start, trip.period(row)[1])), None)


def _cuts_an_event(trip: Trip, analysis: Analysis) -> bool:
    """Whether one that starts in a due member may still be under way as the window ends."""
    periods, late = [trip.period(member) for member in trip.due], trip.window[1] - NEARBY / 2
    return trip.goes_on and any(
        event.end > late and start <= event.start < end
        for event in analysis.events
        for start, end in periods
    )
