"""Many short looks at something distracting. Mirror and cluster checks are free."""

from collections import defaultdict, deque
from typing import Self

from pydantic import model_validator

from gazeway_models.attention.detection import Detection, faster, spoken
from gazeway_models.attention.rule import EventDefinition, Rule, Seconds, Thresholds
from gazeway_models.attention.spans import Span, reaches
from gazeway_models.zones.sets import SIDE_WINDOWS, Zone

EARLIER = 0.15  # of the limit, in earlier looks: a stare that follows one brief check is a stare
DOUBT = 0.1  # of the limit: ten edges, each 0.1 s off


class TimeSharingThresholds(Thresholds):
    time_sharing_seconds: Seconds | None = 10.0
    """In distracting zones within the window. Null turns off `phone_glances` too."""
    time_sharing_window: Seconds = 30.0
    time_sharing_reset: Seconds = 2.0
    """Driving attentively for this long starts the count again."""

    @model_validator(mode="after")
    def _fits_its_window(self) -> Self:
        if (self.time_sharing_seconds or 0) > self.time_sharing_window:
            raise ValueError("time_sharing_seconds cannot be longer than time_sharing_window")
        return self


class TimeSharing(Rule[TimeSharingThresholds]):
    events = (
        EventDefinition("time_sharing", factor="time_sharing"),
        EventDefinition("phone_glances", factor="phone_glances", grows_from="time_sharing"),
    )
    thresholds = TimeSharingThresholds
    presets = {"eu_addw": {"time_sharing_seconds": None}, "attend": {"time_sharing_seconds": None}}
    urgency = 40
    outlasts = 30.0  # Euro NCAP's window

    @property
    def recovery(self) -> float:
        return self.policy.time_sharing_reset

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
                # A free first second, at a side window or with a phone, is not attention either.
                sideways = target and target.name in SIDE_WINDOWS and span.setting == "cruising"
                free = sideways or (span.phone and span.kind != "road")
                self._attentive += span.seconds if target and not free else 0
                stale = span.end - self._window[-1].end > policy.time_sharing_window
                if stale or reaches(self._attentive, policy.time_sharing_reset):
                    self.close()
            return
        looked_up = reaches(self._attentive, policy.flicker_seconds)
        if looked_up and reaches(
            sum(self._seconds.values()), EARLIER * policy.time_sharing_seconds
        ):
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
        if total > policy.time_sharing_seconds / 2:
            self.looks_back = policy.time_sharing_window
        # One stare alone is a long glance, and is not counted a second time here.
        if reaches(total, policy.time_sharing_seconds) and self._came_back > start:
            phone = sum(s for zone, s in self._seconds.items() if zone.phone) > total / 2
            zone = max(self._seconds, key=self._seconds.__getitem__).name
            self.current = Detection(
                "phone_glances" if phone else "time_sharing",
                zone,
                start,
                span.end,
                "high" if phone else "medium",
                total,
                self._speed,
                f"Kept glancing at {spoken(zone)}, {total:.1f} s in all within "
                f"{span.end - start:.0f} s; the limit is {policy.time_sharing_seconds:g} s "
                f"within {policy.time_sharing_window:g} s.",
                marginal=total < (1 + DOUBT) * policy.time_sharing_seconds,
            )
