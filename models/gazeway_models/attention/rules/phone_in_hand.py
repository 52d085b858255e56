"""A phone in the driver's hand, wherever the eyes are."""

import math

from gazeway_models.attention.detection import Detection, faster
from gazeway_models.attention.rule import EventDefinition, Rule, Seconds, Thresholds
from gazeway_models.attention.spans import Span, reaches

PHONE_IN_HAND = "phone_in_hand"
LAPSE = 1.0  # seconds: one wrong verdict. An event, or unknown time, is allowed `gap_seconds`


class PhoneInHandThresholds(Thresholds):
    phone_seconds: Seconds | None = 3.0
    """A phone held for this long is `phone_in_hand`. Null turns that off."""


class PhoneInHand(Rule[PhoneInHandThresholds]):
    events = (EventDefinition(PHONE_IN_HAND, factor=PHONE_IN_HAND),)
    thresholds = PhoneInHandThresholds
    urgency = 45

    @property
    def enabled(self) -> bool:
        return self.policy.phone_seconds is not None

    @property
    def recovery(self) -> float:
        return math.inf

    def reset(self) -> None:
        self._start: float | None = None
        self._end = self._held = self._at_ear = self._without = 0.0
        self._speed: float | None = None

    def push(self, span: Span) -> None:
        limit, seen = self.policy.phone_seconds, span.reading.seen
        assert limit
        if span.phone:
            self._start = span.start if self._start is None else self._start
            self._end, self._without = span.end, 0.0
            self._held += span.seconds
            self._at_ear += span.seconds * seen.phone_at_ear
            self._speed = faster(self._speed, span.speed)
            if reaches(self._held, limit):
                where = " to the ear" * (self._at_ear > self._held / 2)
                text = f"Held a phone{where} for {self._held:.1f} s; the limit is {limit:g} s."
                self.current = Detection(
                    PHONE_IN_HAND,
                    None,
                    self._start,
                    span.end,
                    "high",
                    self._held,
                    self._speed,
                    text,
                )
        elif self._start is not None:
            self._without += 0 if self.current or seen.phone is None else span.seconds
            lost = not reaches(self.policy.gap_seconds, span.end - self._end)
            if lost or not reaches(LAPSE, self._without):
                self.close()
