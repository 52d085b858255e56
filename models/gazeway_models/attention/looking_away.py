"""The rules about where the driver looks."""

from collections import defaultdict, deque

from gazeway_models.attention.events import Event, Rule, faster
from gazeway_models.attention.glances import SHORTEST
from gazeway_models.attention.spans import Span, reaches
from gazeway_models.zones.sets import Zone

SIDEWAYS = 15.0  # degrees of yaw


class _Spell:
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

    def as_long_glance(self, limit: float, breach: str) -> Event:
        distracting = {z: s for z, s in self._seconds.items() if z.kind == "distracting"}
        distracted = sum(distracting.values())
        serious = distracted >= min(limit, sum(self._seconds.values()) / 2)
        seconds = {z: s for z, s in self._seconds.items() if (z in distracting) == serious}
        zone = max(seconds, key=seconds.__getitem__)
        length = self.end - self.start
        return Event(
            "long_glance",
            zone.name,
            self.start,
            self.end,
            "high" if serious else "low",
            length,
            self.speed,
            f"Looked away from the road for {length:.1f} s, mostly at "
            f"{_spoken(zone.name)}; {breach}.",
        )


class LongGlance(Rule):
    """One unbroken look away. A flicker back, a blink or a brief lost face does not break it."""

    def reset(self) -> None:
        self._spell: _Spell | None = None
        self._back = self._side = self._distracted = 0.0

    def push(self, span: Span) -> None:
        policy = self.policy
        if self._away(span):
            self._notice_sweep(span)
            self._spell = spell = self._spell or _Spell(span.start)
            spell.add(span)
            self._back = 0.0
            limit = policy.long_glance_seconds
            if span.speed is None or span.speed >= policy.fast_speed_kmh:
                limit = policy.fast_long_glance_seconds or limit
            if self.current or reaches(spell.end - spell.start, limit):
                self.current = spell.as_long_glance(limit, f"the limit is {limit:g} s")
        elif self._spell:
            self._back += span.seconds if span.kind else 0
            # Unseen time counts only between two sightings, so nobody is accused on a guess.
            lost = not reaches(policy.gap_seconds, span.end - self._spell.end - self._back)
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


class AttentionBuffer(Rule):
    """Modelled on AttenD: a buffer drains off the road and refills on it."""

    def reset(self) -> None:
        self._size = self._level = self.policy.buffer_seconds or 0
        self._spell: _Spell | None = None
        self._kind: str | None = None
        self._held = self._unseen = 0.0

    def push(self, span: Span) -> None:
        if span.kind is None:
            self._unseen += span.seconds
            if not reaches(self.policy.gap_seconds, self._unseen):
                self.close()
            return
        self._unseen = 0.0
        self._held = span.seconds + (self._held if span.kind == self._kind else 0)
        self._kind = span.kind
        delay = {
            "road": self.policy.buffer_refill_delay,
            "driving": self.policy.buffer_free_seconds,
            "distracting": 0,
        }[span.kind]
        change = min(span.seconds, max(0, self._held - delay))
        if span.kind == "road":
            self._level = min(self._size, self._level + change)
            if reaches(self._held, self.policy.flicker_seconds):
                level, held = self._level, self._held
                self.close()
                self._level, self._held, self._kind = level, held, "road"
            return
        self._spell = self._spell or _Spell(span.start)
        self._spell.add(span)
        self._level = max(0, self._level - change)
        if self.current or reaches(0, self._level):
            breach = f"that emptied the attention buffer of {self._size:g} s"
            self.current = self._spell.as_long_glance(self._size, breach)


class TimeSharing(Rule):
    """Many short looks at something distracting. Mirror and cluster checks are free."""

    def reset(self) -> None:
        self._window: deque[Span] = deque()
        self._seconds: dict[Zone, float] = defaultdict(float)
        self._speed: float | None = None
        self._attentive = 0.0
        self._came_back = -1e9  # when the driver last looked up from it

    def push(self, span: Span) -> None:
        policy, target = self.policy, span.reading.target
        if policy.time_sharing_seconds is None:
            return
        if target is None or target.kind != "distracting":
            if self._window:
                self._attentive += span.seconds if target else 0
                stale = span.end - self._window[-1].end > policy.time_sharing_window
                if stale or reaches(self._attentive, policy.time_sharing_reset):
                    self.close()
            return
        if reaches(self._attentive, policy.flicker_seconds) and self._window:
            self._came_back = self._window[-1].end
        self._attentive = 0.0
        self._window.append(span)
        self._seconds[target] += span.seconds
        self._speed = faster(self._speed, span.speed)
        # Once it is an event it keeps its start, so the window stops sliding.
        while not self.current and span.end - self._window[0].start > policy.time_sharing_window:
            old = self._window.popleft()
            assert old.reading.target
            self._seconds[old.reading.target] -= old.seconds
            if not self._window:
                return
        total, start = sum(self._seconds.values()), self._window[0].start
        # One stare alone is a long glance, and is not counted a second time here.
        if reaches(total, policy.time_sharing_seconds) and self._came_back > start:
            phone = sum(s for zone, s in self._seconds.items() if zone.phone) > total / 2
            zone = max(self._seconds, key=self._seconds.__getitem__).name
            self.current = Event(
                "phone_glances" if phone else "time_sharing",
                zone,
                start,
                span.end,
                "high" if phone else "medium",
                total,
                self._speed,
                f"Kept glancing at {_spoken(zone)}, {total:.1f} s in all within "
                f"{span.end - start:.0f} s; the limit is {policy.time_sharing_seconds:g} s "
                f"within {policy.time_sharing_window:g} s.",
            )


def _spoken(zone: str) -> str:
    return "something else" if zone == "other" else f"the {zone.replace('_', ' ')}"
