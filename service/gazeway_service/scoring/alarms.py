"""Gives each alarm clip of a trip its verdict."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from gazeway_models.alarms import Opinion, at_any_speed, second_opinion
from gazeway_models.analysis import Analysis, Leg, analyze_legs
from gazeway_models.attention.detection import Detection
from gazeway_models.attention.near_misses import Moment
from gazeway_models.zones.sets import UNKNOWN
from gazeway_service.fleet import spot_checks
from gazeway_service.scoring.trips import Trip
from gazeway_service.store.fleets import Options
from gazeway_service.store.tables import Recording

STILLS = 5  # across a clip that a person must look at


def opinions_on(
    trip: Trip, legs: Sequence[Leg], analysis: Analysis, held: Collection[Detection]
) -> dict[str, Opinion]:
    """By recording. An event that a lesson has `held` back confirms nothing."""
    clips = {row: trip.period(row) for row in trip.due if row.alarm}
    entries = (entry for period in clips.values() for entry in analysis.decisions.within(*period))
    if not all(entry.verdict.moving for entry in entries):
        analysis = analyze_legs([*map(at_any_speed, legs)], analysis.zones, analysis.policy)
    raised = [
        e for e in analysis.events if not any(e.type == h.type and e.overlaps(h) for h in held)
    ]
    analysis = replace(analysis, events=raised)
    observations = [seen for leg in legs for seen in leg.timeline] if clips else []
    return {
        row.id: second_opinion(
            row.alarm, analysis, [o for o in observations if start <= o.t < end], start, end
        )
        for row, (start, end) in clips.items()
        if row.alarm
    }


def moments_to_show(row: Recording, opinion: Opinion | None, options: Options) -> list[Moment]:
    """Of an alarm that is left to a person: an unclear one, or one drawn for a spot check."""
    if not opinion or opinion.verdict == "confirmed" or row.scored:
        return []
    if opinion.verdict == "refuted" and not spot_checks.is_drawn(row, options):
        return []
    step = (row.duration or 0) / STILLS
    return [Moment(round((number + 0.5) * step, 3), UNKNOWN) for number in range(STILLS)]
