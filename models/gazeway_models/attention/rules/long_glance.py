"""One unbroken look away. A flicker back, a blink or a brief lost face does not break it."""

from typing import Annotated

from pydantic import Field

from gazeway_models.attention.glances import SHORTEST
from gazeway_models.attention.look_away import LookAway
from gazeway_models.attention.rule import EventDefinition, Rule, Seconds, Speed, Thresholds
from gazeway_models.attention.spans import Span, reaches

JUNCTION_SECONDS = 8.0  # no look into a turn lasted longer, in DMD
WAITING_SECONDS = 30.0  # of looking both ways, if the car may be standing at the line


class LongGlanceThresholds(Thresholds):
    long_glance_seconds: Seconds = 3.0
    """Away from the road for this long is a `long_glance`."""
    fast_long_glance_seconds: Seconds | None = None
    """Replaces `long_glance_seconds` from `fast_speed_kmh`, and when speed is unknown, if it is
    the shorter."""
    fast_speed_kmh: Speed = 50.0
    down_degrees: Annotated[float, Field(gt=0, le=90)] | None = None
    """If set, only a gaze this far below the road centre can be a `long_glance`."""


class LongGlance(Rule[LongGlanceThresholds]):
    events = (EventDefinition("long_glance", factor="long_glances"),)
    thresholds = LongGlanceThresholds
    presets = {
        "eu_addw": {
            "long_glance_seconds": 6.0,
            "fast_long_glance_seconds": 3.5,
            "down_degrees": 30.0,
        }
    }
    urgency = 50

    def reset(self) -> None:
        self._whole: LookAway | None = None  # since the road was last watched
        self._look: LookAway | None = None  # since the gaze last swept across it
        self._back = self._side = self._distracted = 0.0
        self._may_have_left = False

    def push(self, span: Span) -> None:
        policy = self.policy
        if self._may_have_left and span.reading.seen.gaze:
            self._may_have_left = False
            self._judge(span)
        if self._away(span):
            self._notice_sweep(span)
            self._whole = self._whole or LookAway(span.start)
            self._look = self._look or LookAway(span.start)
            self._whole.add(span)
            self._look.add(span)
            self._back = 0.0
            # Getting out of the car begins in the same way, so that waits for the face to return.
            self._may_have_left = span.reading.may_get_out and span.speed is None
            if not self._may_have_left:
                self._judge(span)
        elif self._look:
            self._back += span.seconds if span.kind else 0
            # Unseen time counts only between two sightings, so nobody is accused on a guess.
            lost = not reaches(policy.gap_seconds, span.end - self._look.end - self._back)
            if lost or (span.kind and reaches(self._back, policy.flicker_seconds)):
                self.close()

    def _judge(self, span: Span) -> None:
        policy, look, whole = self.policy, self._look, self._whole
        assert look and whole
        limit = policy.long_glance_seconds
        if span.speed is None or span.speed >= policy.fast_speed_kmh:
            limit = min(limit, policy.fast_long_glance_seconds or limit)
        waiting = span.speed is None and whole.start < look.start
        patience = max(limit, WAITING_SECONDS if waiting else JUNCTION_SECONDS)
        length = look.end - look.start
        if self.current:
            look = whole if self.current.start == whole.start else look
        elif reaches(whole.end - whole.start, patience):
            look = whole
        elif not reaches(length, limit) or (
            not reaches(length, JUNCTION_SECONDS) and look.fits_a_junction()
        ):
            return
        self.current = look.as_long_glance(limit, f"the limit is {limit:g} s")

    def _notice_sweep(self, span: Span) -> None:
        """Checking one side and then the other, as at a junction, crosses the road: two looks."""
        assert span.reading.direction
        yaw = span.reading.direction.yaw
        self._distracted = self._distracted + span.seconds if span.kind == "distracting" else 0.0
        if reaches(self._distracted, SHORTEST) or span.setting == "cruising":
            self._side = 0.0
        elif span.outside:
            if yaw * self._side < 0 and not self.current:
                self._look = None
            self._side = yaw

    def _away(self, span: Span) -> bool:
        direction, down = span.reading.direction, self.policy.down_degrees
        if span.kind in (None, "road") or direction is None or span.into_turn:
            return False
        return down is None or direction.pitch < -down
