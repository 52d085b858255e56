"""A second opinion on the alarm that a camera raised."""

from typing import Literal

AlarmType = Literal["phone", "smoking", "seat_belt", "fatigue", "yawn", "distraction"]
AlarmVerdict = Literal["confirmed", "refuted", "unclear"]


# The events that bear each alarm out.
EVENTS_OF: dict[AlarmType, tuple[str, ...]] = {}
