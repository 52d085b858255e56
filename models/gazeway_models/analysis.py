"""From observations to zones, glances and events. No I/O and no clock."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from gazeway_models.attention.engine import RulesEngine
from gazeway_models.attention.events import Event
from gazeway_models.attention.glances import Glance, GlanceTracker
from gazeway_models.attention.policy import Policy
from gazeway_models.attention.score import Score, score
from gazeway_models.attention.spans import NO_FRAMES, Span, SpanMaker
from gazeway_models.attention.tally import Tally, count_up, within
from gazeway_models.observation import Observation
from gazeway_models.zones.fit import Fit, fit_profile
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.reader import Reading, ZoneReader
from gazeway_models.zones.samples import frame_interval
from gazeway_models.zones.sets import UNKNOWN, ZoneSet

LOW_COVERAGE = 0.7


class Monitor:
    """Applies a fit and a policy to one observation at a time."""

    def __init__(self, fit: Fit, zones: ZoneSet, policy: Policy, interval: float) -> None:
        self.reader = ZoneReader(fit, zones)
        self.rules = RulesEngine(policy)
        self.glances = GlanceTracker(policy.gap_seconds)
        self._spans = SpanMaker(interval)

    def push(self, seen: Observation) -> list[Span]:
        return self._judge(self.reader.push(seen))

    def finish(self, end: float) -> list[Span]:
        return self._judge(self.reader.finish(), end)

    def _judge(self, readings: list[Reading], end: float | None = None) -> list[Span]:
        spans = [span for reading in readings for span in self._spans.push(reading)]
        spans += [] if end is None else self._spans.finish(end)
        for span in spans:
            self.rules.push(span)
            self.glances.push(span)
        return spans


@dataclass(frozen=True)
class Summary:
    score: Score
    coverage: float
    zone_seconds: dict[str, float]
    warnings: list[str]


@dataclass(frozen=True)
class Analysis:
    fit: Fit
    zones: ZoneSet
    policy: Policy
    spans: list[Span]
    glances: list[Glance]
    events: list[Event]

    def tally(self, start: float, end: float) -> Tally:
        events = [event for event in self.events if event.start < end and event.end > start]
        return count_up(within(self.spans, start, end), self.glances, events, self._min_speed)

    def summary(self, start: float, end: float) -> Summary:
        seconds: dict[str, float] = defaultdict(float)
        for span in within(self.spans, start, end):
            seconds[span.reading.zone] += span.seconds
        tally = self.tally(start, end)
        events = [(e.type, e.severity, e.seconds) for e in self.events if start <= e.start < end]
        warnings = list(self.fit.warnings)
        if (coverage := tally.coverage) is None:
            coverage = round(1 - seconds[UNKNOWN] / (end - start), 3)
            warnings.append(f"The car never reached {self._min_speed:g} km/h, so nothing counts.")
        elif coverage < LOW_COVERAGE:
            warnings.append(f"The driver could be seen for only {coverage:.0%} of the time.")
        if tally.figures["lids_seen"] < tally.observed / 2:
            warnings.append("The eyes were mostly hidden, so closed eyes may have gone unseen.")
        if gaps := [s for s in within(self.spans, start, end) if s.reading.reason == NO_FRAMES]:
            more = f", and in {len(gaps) - 1} more places" if gaps[1:] else ""
            period = f"from {gaps[0].start - start:.1f} s to {gaps[0].end - start:.1f} s"
            warnings.append(f"Frames are missing or damaged {period}{more}.")
        ranked = sorted(seconds.items(), key=lambda item: -item[1])
        return Summary(
            score(tally.observed, tally.off_road, events),
            coverage,
            {zone: round(value, 2) for zone, value in ranked if value >= 0.005},
            warnings,
        )

    @property
    def _min_speed(self) -> float:
        return self.policy.min_speed_kmh


def in_order(observations: Iterable[Observation]) -> list[Observation]:
    """One observation for each instant, however they were cut, ordered or repeated."""
    by_time = {round(seen.t, 3): seen for seen in observations}
    return [by_time[t] for t in sorted(by_time)]


def analyze(
    observations: Iterable[Observation],
    duration: float,
    prior: Profile,
    zones: ZoneSet,
    policy: Policy,
) -> Analysis:
    ordered = in_order(observations)
    fit = fit_profile(ordered, prior, zones)
    monitor = Monitor(fit, zones, policy, frame_interval(ordered))
    spans = [span for seen in ordered for span in monitor.push(seen)] + monitor.finish(duration)
    return Analysis(fit, zones, policy, spans, monitor.glances.glances, monitor.rules.events())
