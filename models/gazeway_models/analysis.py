"""From observations to zones, glances and events. No I/O and no clock."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from gazeway_models.attention.decision_log import DecisionLog
from gazeway_models.attention.detection import Detection
from gazeway_models.attention.glances import Glance
from gazeway_models.attention.policy import Policy
from gazeway_models.attention.rules.smoking import SMOKING
from gazeway_models.attention.score import Score, score
from gazeway_models.attention.spans import NO_FRAMES
from gazeway_models.attention.tally import Tally, count_up
from gazeway_models.attention.yawns import Yawn
from gazeway_models.doubt import weigh
from gazeway_models.monitor import Monitor
from gazeway_models.observation import Observation
from gazeway_models.timeline import Timeline, in_order
from gazeway_models.zones.fit import Fit
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import UNKNOWN, ZoneSet
from gazeway_models.zones.stages import Stage, stages_of

LOW_COVERAGE = 0.7


@dataclass(frozen=True)
class Summary:
    score: Score
    coverage: float
    zone_seconds: dict[str, float]
    warnings: list[str]
    unknown_motion: bool


@dataclass(frozen=True)
class Leg:
    """A stretch of a timeline with one driver, and what was known of them before."""

    start: float
    end: float
    timeline: Timeline | Sequence[Observation]
    prior: Profile


@dataclass
class Analysis:
    fits: list[tuple[float, Fit]]  # each leg's, with its end
    zones: ZoneSet
    policy: Policy
    decisions: DecisionLog
    glances: list[Glance]
    events: list[Detection]
    yawns: list[Yawn] = field(default_factory=list)
    looks_back: float = 0.0  # seconds of driving before it that could change its events

    @property
    def fit(self) -> Fit:
        return self.fits[-1][1]

    def fit_at(self, t: float) -> Fit:
        return next((fit for end, fit in self.fits if t < end), self.fit)

    def tally(self, start: float, end: float) -> Tally:
        events = [event for event in self.events if event.start < end and event.end > start]
        return count_up(self.decisions.within(start, end), self.glances, events)

    def summary(self, start: float, end: float) -> Summary:
        seconds: dict[str, float] = defaultdict(float)
        gaps, unchecked = [], 0.0
        for entry in self.decisions.within(start, end):
            seconds[entry.verdict.zone] += entry.seconds
            unchecked += entry.seconds * entry.verdict.phone_model_missing
            if entry.verdict.reason == NO_FRAMES:
                gaps.append(entry)
        tally = self.tally(start, end)
        events = [(e.type, e.severity, e.seconds) for e in self.events if start <= e.start < end]
        fits = [self.fit_at(t) for t in (start, *(t for t, _ in self.fits if start < t < end))]
        warnings = list(dict.fromkeys(warning for fit in fits for warning in fit.warnings))
        if (coverage := tally.coverage) is None:
            coverage = round(1 - seconds[UNKNOWN] / (end - start), 3)
            slowest = self.policy.min_speed_kmh
            but = " but smoking" * any(kind == SMOKING for kind, *_ in events)
            warnings.append(f"The car never reached {slowest:g} km/h, so nothing counts{but}.")
        elif coverage < LOW_COVERAGE:
            warnings.append(f"The driver could be seen for only {coverage:.0%} of the time.")
        if tally.figures["lids_seen"] < tally.observed / 2:
            warnings.append("The eyes were mostly hidden, so closed eyes may have gone unseen.")
        if unchecked:
            warnings.append(
                f"The phone model was missing for {unchecked:.0f} s, so a phone, a cigarette or "
                "an undone belt may have gone unseen. `gazeway models --fetch` gets it."
            )
        if gaps:
            more = f", and in {len(gaps) - 1} more places" if gaps[1:] else ""
            period = f"from {gaps[0].start - start:.1f} s to {gaps[0].end - start:.1f} s"
            warnings.append(f"Frames are missing or damaged {period}{more}.")
        ranked = sorted(seconds.items(), key=lambda item: -item[1])
        return Summary(
            score(tally.observed, tally.off_road, events),
            coverage,
            {zone: round(value, 2) for zone, value in ranked if value >= 0.005},
            warnings,
            tally.unknown_motion,
        )


def analyze(
    observations: Timeline | Sequence[Observation],
    duration: float,
    prior: Profile,
    zones: ZoneSet,
    policy: Policy,
) -> Analysis:
    timeline = observations if isinstance(observations, Timeline) else in_order(observations)
    return analyze_legs([Leg(0.0, duration, timeline, prior)], zones, policy)


def analyze_legs(legs: Sequence[Leg], zones: ZoneSet, policy: Policy) -> Analysis:
    """Each leg begins where the last ended. No fit, glance or event reaches from one to the next.

    One pass fits, a stage ahead of the pass that judges. Neither keeps the observations.
    """
    analysis = Analysis([], zones, policy, DecisionLog(policy.min_speed_kmh), [], [])
    for leg in legs:
        stages = stages_of(leg.timeline, leg.prior, zones)
        stage = next(stages)
        fit, monitor = stage.fit, Monitor(stage.fit, zones, policy, stage.interval, leg.start)
        unsure = [(-math.inf, stage)] if stage.fit.rivals else []
        for seen in leg.timeline:
            while seen.t >= (since := stage.until):
                monitor.enter(stage := next(stages))
                unsure += [(since, stage)] if stage.fit.rivals else []
                fit = _summed_up(fit, stage.fit)
            analysis.decisions.extend(monitor.push(seen))
        analysis.decisions.extend(monitor.finish(leg.end))
        analysis.looks_back = max(analysis.looks_back, monitor.rules.looks_back)
        analysis.fits.append((leg.end, fit))
        analysis.glances.extend(monitor.glances.glances)
        analysis.yawns.extend(monitor.yawns.yawns)
        analysis.events.extend(_weighed(monitor.rules.events(), unsure, zones, policy))
    return analysis


def _weighed(
    events: list[Detection], unsure: list[tuple[float, Stage]], zones: ZoneSet, policy: Policy
) -> list[Detection]:
    """`unsure` holds the stages whose road centre has rivals, each with its start."""
    for since, stage in unsure:
        inside = [event for event in events if since <= event.start < stage.until]
        events = [event for event in events if event not in inside]
        events += weigh(inside, stage.window, stage.fit, zones, policy)
    return sorted(events, key=lambda event: (event.start, event.type))


def _summed_up(earlier: Fit, later: Fit) -> Fit:
    """A glimpse of someone at the end must not make hours before it provisional."""
    kept = earlier if later.profile.calibration == "provisional" else later
    return replace(kept, warnings=tuple(dict.fromkeys(earlier.warnings + later.warnings)))
