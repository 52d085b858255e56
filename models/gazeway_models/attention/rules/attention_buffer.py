"""A long glance as AttenD has it: a buffer drains off the road and refills on it."""

from typing import Annotated

from pydantic import Field

from gazeway_models.attention.look_away import LookAway
from gazeway_models.attention.rule import Rule, Seconds, Thresholds
from gazeway_models.attention.rules.long_glance import LongGlance
from gazeway_models.attention.spans import Span, reaches


class AttentionBufferThresholds(Thresholds):
    buffer_seconds: Seconds | None = None
    """If set, a `long_glance` is a buffer of this size running empty."""
    buffer_free_seconds: Annotated[float, Field(ge=0, le=60)] = 1.0
    """Of each look at a driving zone, before it drains the buffer."""
    buffer_refill_delay: Annotated[float, Field(ge=0, le=60)] = 0.1


class AttentionBuffer(Rule[AttentionBufferThresholds]):
    events = LongGlance.events
    thresholds = AttentionBufferThresholds
    presets = {"attend": {"buffer_seconds": 2.0}}
    urgency = LongGlance.urgency
    replaces = LongGlance

    @property
    def enabled(self) -> bool:
        return self.policy.buffer_seconds is not None

    def reset(self) -> None:
        self._size = self._level = self.policy.buffer_seconds or 0
        self._look: LookAway | None = None
        self._kind: str | None = None
        self._held = self._unseen = 0.0

    def push(self, span: Span) -> None:
        if span.kind is None:
            self._unseen += span.seconds
            if not reaches(self.policy.gap_seconds, self._unseen):
                self.close()
            return
        self._unseen = 0.0
        kind = "road" if span.into_turn else span.kind
        self._held = span.seconds + (self._held if kind == self._kind else 0)
        self._kind = kind
        delay = {
            "road": self.policy.buffer_refill_delay,
            "driving": self.policy.buffer_free_seconds,
            "distracting": 0,
        }[kind]
        change = min(span.seconds, max(0, self._held - delay))
        if kind == "road":
            self._level = min(self._size, self._level + change)
            if reaches(self._held, self.policy.flicker_seconds):
                level, held = self._level, self._held
                self.close()
                self._level, self._held, self._kind = level, held, "road"
            return
        self._look = self._look or LookAway(span.start)
        self._look.add(span)
        self._level = max(0, self._level - change)
        if self.current or reaches(0, self._level):
            breach = f"that emptied the attention buffer of {self._size:g} s"
            self.current = self._look.as_long_glance(self._size, breach)
