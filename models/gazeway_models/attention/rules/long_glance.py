"""One unbroken look away. A flicker back, a blink or a brief lost face does not break it."""

from collections import defaultdict
from typing import Annotated

from pydantic import Field

from gazeway_models.attention.detection import Detection, faster, spoken
from gazeway_models.attention.glances import SHORTEST
from gazeway_models.attention.rule import EventDefinition, Rule, Seconds, Speed, Thresholds
from gazeway_models.attention.spans import Span, reaches
from gazeway_models.zones.sets import Zone

SIDEWAYS = 15.0  # degrees of yaw


class LookAway:
    """Time away from the road, and where it went."""

    def __init__(self, start: float) -> None:
        self.start = self.end = start
        self.speed: float | None = None
        self._seconds: dict[Zone, float] = defaultdict(float)

    def add(self, span: Span) -> None:
        assert span.reading.target
        self.end = span.end
        self.speed = faster(self.speed, span.speed)
        self._seconds[span.reading.target] += span.seconds

    def as_long_glance(self, limit: float, breach: str) -> Detection:
        distracting = {z: s for z, s in self._seconds.items() if z.kind == "distracting"}
        distracted = sum(distracting.values())
        serious = distracted >= min(limit, sum(self._seconds.values()) / 2)
        seconds = {z: s for z, s in self._seconds.items() if (z in distracting) == serious}
        zone = max(seconds, key=seconds.__getitem__)
        length = self.end - self.start
        return Detection(
            "long_glance",
            zone.name,
            self.start,
            self.end,
            "high" if serious else "low",
            length,
            self.speed,
            f"Looked away from the road for {length:.1f} s, mostly at "
            f"{spoken(zone.name)}; {breach}.",
        )


class LongGlanceThresholds(Thresholds):
    long_glance_seconds: Seconds = 3.0
    """Away from the road for this long is a `long_glance`."""
    fast_long_glance_seconds: Seconds | None = None
    """Replaces `long_glance_seconds` from `fast_speed_kmh`, and when speed is unknown."""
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
        self._look: LookAway | None = None
        self._back = self._side = self._distracted = 0.0

    def push(self, span: Span) -> None:
        policy = self.policy
        if self._away(span):
            self._notice_sweep(span)
            self._look = look = self._look or LookAway(span.start)
            look.add(span)
            self._back = 0.0
            limit = policy.long_glance_seconds
            if span.speed is None or span.speed >= policy.fast_speed_kmh:
                limit = policy.fast_long_glance_seconds or limit
            if self.current or reaches(look.end - look.start, limit):
                self.current = look.as_long_glance(limit, f"the limit is {limit:g} s")
        elif self._look:
            self._back += span.seconds if span.kind else 0
            # Unseen time counts only between two sightings, so nobody is accused on a guess.
            lost = not reaches(policy.gap_seconds, span.end - self._look.end - self._back)
            if lost or (span.kind and reaches(self._back, policy.flicker_seconds)):
                self.close()

    def _notice_sweep(self, span: Span) -> None:
        """Checking one side and then the other, as at a junction, crosses the road: two looks."""
        assert span.reading.direction
        yaw = span.reading.direction.yaw
        self._distracted = self._distracted + span.seconds if span.kind == "distracting" else 0.0
        if reaches(self._distracted, SHORTEST):  # and not just passing over it
            self._side = 0.0
        elif span.kind != "distracting" and abs(yaw) > SIDEWAYS:
            if yaw * self._side < 0:
                self.close()
            self._side = yaw

    def _away(self, span: Span) -> bool:
        direction, down = span.reading.direction, self.policy.down_degrees
        if span.kind in (None, "road") or direction is None:
            return False
        return down is None or direction.pitch < -down
