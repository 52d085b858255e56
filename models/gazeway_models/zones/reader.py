"""Applies a fitted profile: takes one observation at a time, and gives each its zone."""

import math
from bisect import bisect_right
from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from gazeway_models.observation import Angles, Observation
from gazeway_models.zones.cabin import OUTSIDE, SPREAD
from gazeway_models.zones.classifiers import Classifier, classifier_of
from gazeway_models.zones.fit import Fit
from gazeway_models.zones.lids import LidReader, Lids
from gazeway_models.zones.sets import EYES_CLOSED, OTHER, UNKNOWN, Zone, ZoneSet
from gazeway_models.zones.smoothing import median_in_time, seconds_of

SMOOTHING = 0.21  # seconds to each side in the median of the gaze
EDGE = 0.05  # seconds for which the first and the newest frame speak, beyond themselves
LIDS_BELOW_HEAD = 10.0  # degrees by which eyes under lowered lids look further down
HEAD_ONLY_CONFIDENCE = 0.6


@dataclass(frozen=True, slots=True)
class Reading:
    seen: Observation
    zone: str  # as reported: one of the fleet's set, `eyes_closed` or `unknown`
    confidence: float = 0.0
    reason: str | None = None  # for `unknown`
    target: Zone | None = None  # what the rules judge, from the full set
    direction: Angles | None = None  # from the road centre
    shut: bool = False  # blinks too


@dataclass(frozen=True, slots=True)
class _Step:
    seen: Observation
    lids: Lids
    direction: Angles | None


class ZoneReader:
    """Readings come out in order, a fraction of a second after their observations went in."""

    def __init__(self, fit: Fit, zones: ZoneSet) -> None:
        self._zones = zones
        self._targets = zones.for_rules()
        self._lids = LidReader()
        self._window: deque[_Step] = deque()
        self._waiting: deque[_Step] = deque()
        self._before_blink: Angles | None = None
        self._began = math.inf
        self.refit(fit)

    def refit(self, fit: Fit) -> None:
        self._fit = fit
        self._cabin = fit.profile.cabin(self._zones)
        self._classifier = classifier_of(fit.profile)
        self._names = [*self._cabin.names, OTHER]
        self._reported = [i for i, name in enumerate(self._names) if name in self._zones.names]

    def push(self, seen: Observation) -> list[Reading]:
        self._began = min(self._began, seen.t)
        self._add(self._lids.push(seen, self._fit.profile, self._road(seen.t).pitch))
        return self._emit(self._window[-1].seen.t - SMOOTHING) if self._window else []

    def latest(self) -> Reading | None:
        """The newest frame as far as can be told yet, for showing live."""
        return self._read(self._window[-1]) if self._window else None

    def finish(self) -> list[Reading]:
        self._add(self._lids.flush())
        return self._emit(math.inf)

    def _road(self, t: float) -> Angles:
        track = self._fit.track
        return track.centres[max(0, bisect_right(track.times, t) - 1)]

    def _add(self, judged: list[tuple[Observation, Lids]]) -> None:
        for seen, lids in judged:
            # The eyes say nothing during a blink, so the look goes on as it was.
            direction = self._before_blink if lids == "blink" else self._direction(seen, lids)
            self._before_blink = direction
            step = _Step(seen, lids, direction)
            self._window.append(step)
            self._waiting.append(step)

    def _direction(self, seen: Observation, lids: Lids) -> Angles | None:
        if seen.gaze is None or lids == "closed":
            return None
        road, offset = self._road(seen.t), self._fit.profile.head_offset
        # The part of the gaze that came from the head carries the head's own offset.
        yaw = seen.gaze.yaw - road.yaw - (1 - seen.eyes_seen) * offset.yaw
        pitch = seen.gaze.pitch - road.pitch - (1 - seen.eyes_seen) * offset.pitch
        if lids == "lowered" and seen.head:
            pitch = min(pitch, seen.head.pitch - road.pitch - offset.pitch - LIDS_BELOW_HEAD)
        return Angles(yaw, pitch)

    def _emit(self, until: float) -> list[Reading]:
        readings = []
        while self._waiting and self._waiting[0].seen.t <= until:
            step = self._waiting.popleft()
            while self._window[0].seen.t < step.seen.t - SMOOTHING:
                self._window.popleft()
            readings.append(self._read(step))
        return readings

    def _read(self, step: _Step) -> Reading:
        seen = step.seen
        if seen.gaze is None:
            return Reading(seen, UNKNOWN, reason=seen.absence)
        if step.lids == "closed":
            sure = 1 - (seen.eye_openness or 0) / self._fit.profile.open_eyes
            return Reading(seen, EYES_CLOSED, sure, shut=True)
        # For `latest`, the window still holds what the frames before this one will need.
        near = [s for s in self._window if seen.t - SMOOTHING <= s.seen.t <= seen.t + SMOOTHING]
        if len(near) > 2 and sum(s.seen.gaze is not None for s in near) == 1:
            return Reading(seen, UNKNOWN, reason="no_face")  # one frame alone is a false face
        start = max(seen.t - SMOOTHING, self._began - EDGE)
        end = min(seen.t + SMOOTHING, self._window[-1].seen.t + EDGE)
        seconds = seconds_of([s.seen.t for s in near], start, end)
        timed = list(zip(near, seconds, strict=True))
        usable = [(s.direction, w) for s, w in timed if s.direction and s.lids != "blink"]
        usable = usable or [(s.direction, w) for s, w in timed if s.direction]
        if not usable:
            return Reading(seen, UNKNOWN, reason="blink", shut=True)
        direction = Angles(*(median_in_time((d[axis], w) for d, w in usable) for axis in (0, 1)))
        reading = self._by_cabin(step, direction)
        return self._by_classifier(self._classifier, reading) if self._classifier else reading

    def _by_cabin(self, step: _Step, direction: Angles) -> Reading:
        distances = self._cabin.squared_distances(np.array(direction)).tolist()
        distances.append((OUTSIDE / min(1, self._cabin.scale)) ** 2)
        best = min(self._reported, key=distances.__getitem__)
        odds = sum(
            math.exp((distances[best] - distances[i]) / (2 * SPREAD**2)) for i in self._reported
        )
        trust = HEAD_ONLY_CONFIDENCE + (1 - HEAD_ONLY_CONFIDENCE) * step.seen.eyes_seen
        target = self._targets[self._names[distances.index(min(distances))]]
        blink = step.lids == "blink"
        return Reading(step.seen, self._names[best], trust / odds, None, target, direction, blink)

    def _by_classifier(self, classifier: Classifier, default: Reading) -> Reading:
        """A paper's classifier overrules the default, among the zones that it was shown."""
        assert default.target
        chances = classifier.probabilities(default.seen)
        if chances is None:
            return Reading(default.seen, UNKNOWN, reason="no_landmarks", shut=default.shut)
        ranked = sorted(zip(chances.tolist(), classifier.zones, strict=True), reverse=True)
        reported = [item for item in ranked if item[1] in self._zones.names]
        untaught = default.target.name not in classifier.zones
        # A blink tilts the gaze that Popov's classifiers take.
        if default.shut or len(reported) < 2 or not reported[0][0]:
            return default
        if untaught and default.zone == default.target.name:
            return default
        (best, zone), (second, _) = reported[:2]
        if best < self._fit.profile.min_ratio * second:
            return Reading(default.seen, UNKNOWN, reason="low_confidence")
        target = self._targets.get(ranked[0][1], default.target)
        if untaught and default.target.kind == "distracting":
            target = default.target  # never hide a look at the lap
        return replace(default, zone=zone, confidence=best / (best + second), target=target)
