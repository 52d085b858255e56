"""A phone in the driver's hand, wherever the eyes are."""

from gazeway_models.attention.offence import Offence
from gazeway_models.attention.rule import EventDefinition, Seconds, Thresholds
from gazeway_models.attention.spans import Span
from gazeway_models.observation import Observation

PHONE_IN_HAND = "phone_in_hand"


class PhoneInHandThresholds(Thresholds):
    phone_seconds: Seconds | None = 3.0
    """A phone held for this long is `phone_in_hand`. Null turns that off."""


class PhoneInHand(Offence[PhoneInHandThresholds]):
    events = (EventDefinition(PHONE_IN_HAND, factor=PHONE_IN_HAND),)
    thresholds = PhoneInHandThresholds
    behaviour = "phones"
    threshold = "phone_seconds"
    severity = "high"
    urgency = 45

    @staticmethod
    def shows(seen: Observation) -> bool | None:
        return None if seen.phone is None else seen.phone >= 0.5

    def reset(self) -> None:
        super().reset()
        self._at_ear = 0.0

    def _count(self, start: float, span: Span) -> None:
        self._at_ear += span.seconds * span.reading.seen.phone_at_ear
        super()._count(start, span)

    def _told(self) -> str:
        where = " to the ear" * (self._at_ear > self._seconds / 2)
        return f"Held a phone{where} for {self._seconds:.1f} s"
