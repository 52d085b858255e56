"""What else is known of a look: a turn explains one to the side, and a held phone draws one."""

from collections import deque
from dataclasses import replace

from gazeway_models.attention.rule import Thresholds
from gazeway_models.attention.spans import Setting, Span, reaches
from gazeway_models.zones.sets import SIDE_WINDOWS

# A car that takes a corner turns by 15° to 30° a second, and a receiver's noise stays under 5°.
TURN_DEGREES, TURN_SECONDS = 12.0, 3.0
SHOULDER_CHECK = 1.0  # seconds that are free before a change of lane, as AttenD gives a mirror


class Context:
    def __init__(self, policy: Thresholds) -> None:
        self._junction_speed = policy.junction_speed_kmh
        self._courses: deque[tuple[float, float]] = deque()
        self._sideways = 0.0  # seconds at a side window since the road was last watched
        self._outside = 0.0  # likewise at any window or mirror

    def place(self, span: Span) -> Span:
        return self._with_phone(self._with_motion(span))

    def _with_phone(self, span: Span) -> Span:
        """A held phone can be in any zone. Checks of the mirrors and windows stay free."""
        if (target := span.reading.target) is None:
            return span
        outside = target.name in SIDE_WINDOWS or target.name.endswith("_mirror")
        self._outside = 0.0 if span.kind == "road" else self._outside + outside * span.seconds
        if not span.phone or span.reading.seen.phone_at_ear or span.kind == "road":
            return span
        if span.into_turn or (outside and reaches(SHOULDER_CHECK, self._outside)):
            return span
        target = target.model_copy(update={"kind": "distracting", "phone": True})
        return replace(span, reading=replace(span.reading, target=target))

    def _with_motion(self, span: Span) -> Span:
        setting, target = self._setting(span), span.reading.target
        if span.kind == "road":
            self._sideways = 0.0
        elif target and target.name in SIDE_WINDOWS and target.kind == "driving":
            self._sideways += span.seconds
            if setting == "cruising" and not reaches(SHOULDER_CHECK, self._sideways):
                target = target.model_copy(update={"kind": "distracting"})
                return Span(span.start, span.end, replace(span.reading, target=target), setting)
        return span if setting == span.setting else replace(span, setting=setting)

    def _setting(self, span: Span) -> Setting:
        turning, fast = self._is_turning(span), (span.speed or 0) >= self._junction_speed
        if fast:
            return "open" if turning else "cruising"
        return "turning" if turning else "open"

    def _is_turning(self, span: Span) -> bool:
        if (course := span.reading.seen.course) is None:
            return False
        self._courses.append((span.start, course))
        while span.start - self._courses[0][0] > TURN_SECONDS:
            self._courses.popleft()
        return abs((course - self._courses[0][1] + 180) % 360 - 180) >= TURN_DEGREES
