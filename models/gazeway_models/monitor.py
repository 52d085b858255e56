"""Applies a fit and a policy to one observation at a time."""

from gazeway_models.attention.context import Context
from gazeway_models.attention.engine import RulesEngine
from gazeway_models.attention.glances import GlanceTracker
from gazeway_models.attention.policy import Policy
from gazeway_models.attention.spans import Span, SpanMaker
from gazeway_models.attention.yawns import YawnTracker
from gazeway_models.observation import Observation
from gazeway_models.zones.fit import Fit
from gazeway_models.zones.reader import Reading, ZoneReader
from gazeway_models.zones.sets import ZoneSet
from gazeway_models.zones.stages import Stage


class Monitor:
    def __init__(
        self, fit: Fit, zones: ZoneSet, policy: Policy, interval: float, start: float = 0.0
    ) -> None:
        self.reader = ZoneReader(fit, zones)
        self.rules = RulesEngine(policy)
        self.glances = GlanceTracker(policy.gap_seconds)
        self.yawns = YawnTracker()
        self._context = Context(policy)
        self._spans = SpanMaker(interval, start)

    def enter(self, stage: Stage) -> None:
        self.reader.refit(stage.fit)
        self._spans.frame_interval = stage.interval

    def push(self, seen: Observation) -> list[Span]:
        return self._judge(self.reader.push(seen))

    def finish(self, end: float) -> list[Span]:
        spans = self._judge(self.reader.finish(), end)
        self.yawns.finish()
        return spans

    def _judge(self, readings: list[Reading], end: float | None = None) -> list[Span]:
        spans = [span for reading in readings for span in self._spans.push(reading)]
        spans += [] if end is None else self._spans.finish(end)
        spans = [self.yawns.place(self._context.place(span)) for span in spans]
        for span in spans:
            self.rules.push(span)
            self.glances.push(span)
        return spans
