"""No belt on a chest that can be seen, while the car moves."""

from gazeway_models.attention.offence import Offence
from gazeway_models.attention.rule import EventDefinition, Seconds, Thresholds
from gazeway_models.attention.spans import Span, reaches
from gazeway_models.observation import Observation

NO_SEAT_BELT = "no_seat_belt"
# Seconds that end an event: with the belt on, since a lapel can pass for one briefly, or unknown.
BUCKLED, OUT_OF_SIGHT = 5.0, 60.0
# An event grows no further, or each clip of an unbelted day would have all of it scored again.
LONGEST = 600.0


class NoSeatBeltThresholds(Thresholds):
    seat_belt_seconds: Seconds | None = 5.0
    """A belt seen to be off for this long on the move is `no_seat_belt`. Null turns that off."""


class NoSeatBelt(Offence[NoSeatBeltThresholds]):
    events = (EventDefinition(NO_SEAT_BELT, factor=None),)
    thresholds = NoSeatBeltThresholds
    behaviour = "belts"
    threshold = "seat_belt_seconds"
    severity = "medium"
    urgency = None
    outlasts = 120.0  # a red light

    @staticmethod
    def shows(seen: Observation) -> bool | None:
        return None if seen.belt is None else seen.belt < 0.5

    def _count(self, start: float, span: Span) -> None:
        if not (self.current and reaches(self._seconds, LONGEST)):
            super()._count(start, span)

    def _told(self) -> str:
        more = " or more" * reaches(self._seconds, LONGEST)
        return f"No seat belt could be seen across the chest for {self._seconds:.1f} s{more}"

    def _is_over(self, since: float) -> bool:
        if self.current:
            return reaches(self._without, BUCKLED) or not reaches(OUT_OF_SIGHT, since)
        # A faint belt is missed now and then, so one sight of it, or much doubt, ends the count.
        assert self._start is not None
        unknown = self._end + since - self._start - self._seconds
        return self._without > 0 or not reaches(self.policy.gap_seconds, unknown)
