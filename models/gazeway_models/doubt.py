"""Tries each accusation under the other road centres that the evidence allows."""

from collections.abc import Sequence
from dataclasses import replace

from gazeway_models.attention.detection import Detection
from gazeway_models.attention.events import FACTOR_OF
from gazeway_models.attention.policy import Policy
from gazeway_models.attention.yawns import LONGEST
from gazeway_models.monitor import Monitor
from gazeway_models.observation import Angles, Observation
from gazeway_models.zones.centre import RoadTrack
from gazeway_models.zones.fit import Fit
from gazeway_models.zones.samples import frame_interval
from gazeway_models.zones.sets import ZoneSet

# The chance that the road lies where the event would not hold. Under the first it stands, as
# sure as the score's interval. From the second on, attentive driving explains the clip as well.
SETTLED, EXPLAINED = 0.1, 0.5
# A stare at a mirror or a window, with no speed, may be a wait at a junction, so it needs
# twice the odds.
EXPLAINED_IF_LIGHT = 1 / 3
# Seconds to each side of the events, for lids, departures and yawns to be read as before.
BEFORE, AFTER = LONGEST + 1, 3.0


def weigh(
    events: Sequence[Detection],
    observations: Sequence[Observation],
    fit: Fit,
    zones: ZoneSet,
    policy: Policy,
) -> list[Detection]:
    """Events that were found under the fit's own centre: as they are, tentative, or left out."""
    accusing = [event for event in events if event.type in FACTOR_OF and event.of_gaze]
    doubts = dict.fromkeys(events, 0.0)
    for rival in fit.rivals if accusing else ():
        held = _holding_under(rival.centre, accusing, observations, fit, zones, policy)
        for event in accusing:
            doubts[event] += rival.chance * (event not in held)
    return [replace(e, tentative=d > SETTLED) for e, d in doubts.items() if d < _explained(e)]


def _explained(event: Detection) -> float:
    return EXPLAINED_IF_LIGHT if event.severity == "low" and event.speed_kmh is None else EXPLAINED


def weigh_afresh(
    events: Sequence[Detection],
    observations: Sequence[Observation],
    fit: Fit,
    zones: ZoneSet,
    policy: Policy,
) -> list[Detection]:
    """Accusations that were found under an earlier centre, as a stream's are."""
    if not events:
        return []
    held = _holding_under(fit.profile.road, events, observations, fit, zones, policy)
    return weigh(held, observations, fit, zones, policy)


def _holding_under(
    centre: Angles,
    events: Sequence[Detection],
    observations: Sequence[Observation],
    fit: Fit,
    zones: ZoneSet,
    policy: Policy,
) -> list[Detection]:
    """Those of the events whose time some accusation still touches under that centre.

    One that does not rest on the gaze holds under any, and holds up no other.
    """
    first, last = min(e.start for e in events) - BEFORE, max(e.end for e in events) + AFTER
    if not (run := [seen for seen in observations if first <= seen.t <= last]):
        return list(events)
    interval = frame_interval(run)
    monitor = Monitor(
        Fit(fit.profile, RoadTrack.constant(centre)), zones, policy, interval, run[0].t
    )
    for seen in run:
        monitor.push(seen)
    monitor.finish(run[-1].t + interval)
    found = [event for event in monitor.rules.events() if event.type in FACTOR_OF and event.of_gaze]
    return [event for event in events if not event.of_gaze or any(map(event.overlaps, found))]
