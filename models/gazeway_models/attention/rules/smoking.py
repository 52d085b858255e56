"""A cigarette, at any speed: it harms the car, whether that moves or stands."""

from gazeway_models.attention.offence import Offence
from gazeway_models.attention.rule import EventDefinition, Seconds, Thresholds
from gazeway_models.attention.spans import reaches
from gazeway_models.observation import Observation

SMOKING = "smoking"
# Seconds without a cigarette that a count survives, as a turn or a hand hides it from two verdicts;
# and that an event does, so that one cigarette is one event.
HIDDEN, BETWEEN_PUFFS = 5.0, 30.0


class SmokingThresholds(Thresholds):
    smoking_seconds: Seconds | None = 3.0
    """A cigarette seen for this long, at any speed, is `smoking`. Null turns that off."""


class Smoking(Offence[SmokingThresholds]):
    events = (EventDefinition(SMOKING, factor=None),)
    thresholds = SmokingThresholds
    behaviour = "smoking"
    threshold = "smoking_seconds"
    severity = "medium"
    urgency = None
    at_any_speed = True

    @staticmethod
    def shows(seen: Observation) -> bool | None:
        return None if seen.cigarette is None else seen.cigarette >= 0.5

    def _told(self) -> str:
        return f"Had a cigarette for {self._seconds:.1f} s"

    def _is_over(self, since: float) -> bool:
        return not reaches(BETWEEN_PUFFS if self.current else HIDDEN, since)
