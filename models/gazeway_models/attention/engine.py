"""Runs all the rules over one timeline, a span at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from gazeway_models.attention.clock import DrivingClock
from gazeway_models.attention.detection import Detection
from gazeway_models.attention.events import BLIND, DEFINITIONS, EventType
from gazeway_models.attention.policy import Policy
from gazeway_models.attention.rule import Rule
from gazeway_models.attention.rules import RULES
from gazeway_models.attention.spans import Span, reaches

UNKNOWN_SPEED = " The speed is unknown, so the car counts as moving."


@dataclass(frozen=True)
class Alert:
    level: int  # 1 to 3
    type: EventType
    since: float  # in driving time


class RulesEngine:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        enabled = [rule for kind in RULES if (rule := kind(policy)).enabled]
        replaced = {rule.replaces for rule in enabled}
        rules = [rule for rule in enabled if type(rule) not in replaced]
        rules.sort(key=lambda rule: -(rule.urgency or 0))
        self._rules = [rule for rule in rules if not rule.at_any_speed]  # they count driving time
        self._at_any_speed = [rule for rule in rules if rule.at_any_speed]
        self._clock = DrivingClock()
        self._on_road = self._standing = 0.0
        self.alert: Alert | None = None

    def push(self, span: Span) -> None:
        for rule in self._at_any_speed:
            rule.push(span)
        # A stop that was not watched must not carry an accusation over it.
        kind = "road" if span.reading.absence == "standing" else span.kind
        if kind:
            self._on_road = self._on_road + span.seconds if kind == "road" else 0.0
        if not span.moving(self._policy.min_speed_kmh):
            self._clock.stand(span, stopping=not self._standing)
            self._standing += span.seconds
            for rule in self._rules:
                rule.pause(self._standing, self._on_road if kind else 0)
            self.alert = None
            return
        span, self._standing = self._clock.drive(span), 0.0
        for rule in self._rules:
            rule.push(span)
        self._update_alert(span)

    def events(self) -> list[Detection]:
        """All so far, those still under way too."""
        events = [*map(self._told, _found_by(self._rules)), *_found_by(self._at_any_speed)]
        if undeclared := {event.type for event in events} - DEFINITIONS.keys():
            raise TypeError(f"No rule declares {undeclared}, so it would score nothing.")
        return sorted(events, key=lambda event: (event.start, event.type))

    @property
    def looks_back(self) -> float:
        return max(rule.looks_back for rule in self._rules)

    def _told(self, event: Detection) -> Detection:
        start, end = self._clock.real(event.start, event.end)
        explanation = event.explanation + UNKNOWN_SPEED * (event.speed_kmh is None)
        return replace(event, start=start, end=end, explanation=explanation)

    def _update_alert(self, span: Span) -> None:
        """Only being seen to watch the road clears an alert: hiding does not."""
        live = (rule.current for rule in self._rules if rule.current and rule.urgency)
        cause = next((event.type for event in live if event.end == span.end), None)
        alert = self.alert
        if cause and (alert is None or alert.type in BLIND) and cause != (alert and alert.type):
            alert = Alert(1, cause, span.end)
        if alert is None:
            return
        back = span.kind == "road" and reaches(self._on_road, self._policy.flicker_seconds)
        if cause is None and (back or (alert.type in BLIND and span.kind)):
            self.alert = None
        elif alert.type in BLIND:
            self.alert = alert
        else:
            steps = self._policy.alert_step_seconds
            level = 1 + sum(reaches(span.end - alert.since, step) for step in steps)
            self.alert = Alert(
                level, alert.type if cause is None or cause in BLIND else cause, alert.since
            )


def _found_by(rules: Iterable[Rule[Any]]) -> list[Detection]:
    return [event for rule in rules for event in (*rule.ended, rule.current) if event]
