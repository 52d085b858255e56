"""Applies a fitted profile: takes one observation at a time, and gives each its zone."""

import math
from bisect import bisect_right
from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from gazeway_models.observation import HEAD_ERROR, Angles, Observation
from gazeway_models.ramp import ramp
from gazeway_models.zones import sequence
from gazeway_models.zones.blackout import Blackout
from gazeway_models.zones.cabin import OUTSIDE
from gazeway_models.zones.classifiers import Classifier, classifier_of
from gazeway_models.zones.departure import Departure
from gazeway_models.zones.direction import Aim, head_from, look_of
from gazeway_models.zones.fit import Fit
from gazeway_models.zones.lids import LidReader, Lids
from gazeway_models.zones.sequence import TICK, Smoother, ZoneModel
from gazeway_models.zones.sets import EYES_CLOSED, OTHER, UNKNOWN, Zone, ZoneSet

# Set by hand, on DMD's tables and the real clips.
LAG = 0.29  # seconds that a frame waits for later ones. Longer gained nothing on DMD
NEIGHBOUR = 0.95 * TICK  # seconds to the frames that show whether the eyes are on their way
TRAVEL = 3.0, 9.0  # degrees to each of them, from a rest's noise to plain travel
STEADYING = 0.15  # seconds over which a direction is averaged, within one glance
PAST_THE_WINDSHIELD = 36.0, 46.0  # degrees of the head. In DMD it turns some 27° for the far side
SUREST = 0.99  # even the middle of the road is wrong this often, in DMD
UNSEEN_CONFIDENCE = 0.6  # for a driver who has turned out of sight


@dataclass(frozen=True, slots=True)
class Reading:
    seen: Observation
    zone: str  # as reported: one of the fleet's set, `eyes_closed` or `unknown`
    confidence: float = 0.0
    reason: str | None = None  # for `unknown`
    target: Zone | None = None  # what the rules judge, from the full set
    direction: Angles | None = None  # from the road centre
    shut: bool = False  # blinks too
    turn: float = 0.0  # the head's yaw, from how it is held for the road
    may_get_out: bool = False  # see `Aim`
    lowered: bool = False  # the lids read as shut, in a look down

    @property
    def absence(self) -> str | None:
        """Why no face shows, even if its zone is known from the way that it left."""
        return self.reason or (None if self.seen.gaze else self.seen.absence)


@dataclass(slots=True)
class _Step:
    seen: Observation
    lids: Lids
    look: Aim | None
    distances: np.ndarray  # squared, to each zone
    seconds: float  # since the frame before


class ZoneReader:
    """Readings come out in order, a fraction of a second after their observations went in."""

    def __init__(self, fit: Fit, zones: ZoneSet) -> None:
        self._zones = zones
        self._lids, self._blackout = LidReader(), Blackout()
        self._departure = Departure(fit.profile.seat)
        self._past: deque[_Step] = deque()  # weighed, and kept as neighbours
        self._fresh: deque[_Step] = deque()  # waiting for a later neighbour
        self._weighed: deque[_Step] = deque()  # in the smoother
        self._newest: _Step | None = None
        self._steadied: tuple[int, np.ndarray] = -1, np.zeros(0)  # zone and direction
        self._names: list[str] = []
        self._smoother = Smoother()
        self._early: list[Reading] = []
        self.refit(fit)

    def refit(self, fit: Fit) -> None:
        cabin, rules = fit.profile.cabin(self._zones), self._zones.for_rules()
        if (names := [*cabin.names, OTHER]) != self._names:  # a calibration placed a new zone
            self._early += self._drain()
            self._smoother, self._steadied = Smoother(), (-1, np.zeros(0))
        self._fit, self._cabin, self._names = fit, cabin, names
        self._targets = [rules[name] for name in names]
        self._model = ZoneModel(self._targets, fit.profile.seat, sequence.FITTED)
        self._classifier = classifier_of(fit.profile)
        self._reported = np.isin(names, self._zones.names)
        self._outside = (OUTSIDE / min(1, cabin.scale)) ** 2

    def push(self, seen: Observation) -> list[Reading]:
        seen, (readings, self._early) = self._blackout.explain(seen), (self._early, [])
        for judged in self._lids.push(seen, self._fit.profile, self._road(seen.t)):
            readings += self._add(*judged)
        return readings

    def latest(self) -> Reading | None:
        """The newest frame as far as can be told yet, for showing live."""
        step = self._step(held, "lowered") if (held := self._lids.nodding) else self._newest
        if step is None or len(step.distances) != len(self._names):
            return None
        likelihoods = self._likelihoods(step, 0, max(TICK, step.seconds))
        chances = self._smoother.peek(self._model.switches(TICK), likelihoods)
        return self._read(step, chances, remember=False)

    def finish(self) -> list[Reading]:
        readings = [reading for judged in self._lids.flush() for reading in self._add(*judged)]
        return self._early + readings + self._drain()

    def _road(self, t: float) -> Angles:
        track = self._fit.track
        return track.centres[max(0, bisect_right(track.times, t) - 1)]

    def _step(self, seen: Observation, lids: Lids) -> _Step:
        before, look = self._newest, None
        if seen.gaze is None:
            look = self._departure.follow(seen)
        elif lids == "blink":  # the eyes say nothing, so the look goes on as it was
            look = before.look if before else None
        elif lids != "closed":
            look = look_of(seen, self._road(seen.t), self._fit.profile, lids == "lowered")
        distances = np.full(len(self._names), self._outside)
        if look:
            distances[:-1] = self._cabin.squared_distances(np.array(look.direction))
            if turned := ramp(abs(look.turn), *PAST_THE_WINDSHIELD):
                distances[self._names.index("far_windshield")] += turned * self._outside
        return _Step(seen, lids, look, distances, seen.t - before.seen.t if before else TICK)

    def _add(self, seen: Observation, lids: Lids) -> list[Reading]:
        if lids == "unsure":
            seen = _without_eyes(seen)
        if seen.gaze and self._departure.is_hair(seen):
            seen, lids = _without_face(seen), "open"
        self._newest = step = self._step(seen, lids)
        if seen.gaze:
            head = seen.head and head_from(self._road(seen.t), seen.head, self._fit.profile)
            self._departure.see(seen, head)
        while self._fresh and seen.t - self._fresh[0].seen.t >= NEIGHBOUR:
            self._weigh(step)
        self._fresh.append(step)
        return self._emit(seen.t - LAG)

    def _drain(self) -> list[Reading]:
        while self._fresh:
            self._weigh(None)
        return self._emit(math.inf)

    def _weigh(self, later: _Step | None) -> None:
        step, past = self._fresh.popleft(), self._past
        while len(past) > 1 and step.seen.t - past[1].seen.t >= NEIGHBOUR:
            past.popleft()
        travel = _travel(past[0], step, later) if past and later else 0
        following = self._fresh[0] if self._fresh else later
        # Frames crowd around each change, and must not outvote the rest.
        seconds = (step.seconds + (following or step).seconds) / 2
        likelihoods = self._likelihoods(step, travel, seconds)
        self._smoother.add(self._model.switches(step.seconds), likelihoods)
        past.append(step)
        self._weighed.append(step)

    def _likelihoods(self, step: _Step, travel: float, seconds: float) -> np.ndarray:
        if step.look is None:
            return np.ones(len(self._names))
        evidence = self._model.evidence(step.distances, step.look.error, travel)
        return np.asarray(np.exp(evidence * min(seconds / TICK, 5)))

    def _emit(self, until: float) -> list[Reading]:
        readings = []
        while self._weighed and self._weighed[0].seen.t <= until:
            step, chances = self._weighed.popleft(), self._smoother.pop()
            readings.append(self._read(step, chances, remember=True))
        return readings

    def _read(self, step: _Step, chances: np.ndarray, remember: bool) -> Reading:
        seen, look = step.seen, step.look
        if step.lids == "closed":
            sure = 1 - (seen.eye_openness or 0) / self._fit.profile.open_eyes
            return Reading(seen, EYES_CLOSED, sure, shut=True)
        if look is None:
            reason = "blink" if seen.gaze else seen.absence
            return Reading(seen, UNKNOWN, reason=reason, shut=seen.gaze is not None)
        best, direction = int(chances.argmax()), np.array(look.direction, float)
        if remember:
            if best == self._steadied[0]:
                direction += (self._steadied[1] - direction) * math.exp(-step.seconds / STEADYING)
            self._steadied = best, direction
        odds = self._model.chances(step.distances, look.error) * self._reported
        zone = best if self._reported[best] else int(odds.argmax())
        confidence = float(odds[zone] / odds.sum()) * (SUREST if seen.gaze else UNSEEN_CONFIDENCE)
        reading = Reading(
            seen,
            self._names[zone],
            confidence * self._fit.certainty,
            None,
            self._targets[best],
            Angles(*direction.tolist()),
            step.lids == "blink",
            look.turn,
            look.may_get_out,
            step.lids == "lowered",
        )
        overruled = self._classifier if seen.gaze else None
        return self._by_classifier(overruled, reading) if overruled else reading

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
        target = next((z for z in self._targets if z.name == ranked[0][1]), default.target)
        if untaught and default.target.kind == "distracting":
            target = default.target  # never hide a look at the lap
        return replace(default, zone=zone, confidence=best / (best + second), target=target)


def _without_eyes(seen: Observation) -> Observation:
    """As behind sunglasses: the head gives the direction, and nothing is said of the lids."""
    gaze = seen.head or seen.gaze
    return replace(seen, gaze=gaze, eyes_seen=0, eye_openness=None, gaze_error=HEAD_ERROR)


def _without_face(seen: Observation) -> Observation:
    return replace(seen, gaze=None, head=None, box=None, eye_openness=None, mouth_openness=None)


def _travel(earlier: _Step, step: _Step, later: _Step) -> float:
    """How plainly the gaze is on its way, from 0 to 1: it moves the same way into and out of it."""
    if not (earlier.look and step.look and later.look) or later.seen.t - earlier.seen.t > 4 * TICK:
        return 0.0
    a, b, c = (complex(*look.direction) for look in (earlier.look, step.look, later.look))
    onward = ((b - a) * (c - b).conjugate()).real > 0
    return ramp(min(abs(b - a), abs(c - b)), *TRAVEL) if onward else 0.0
