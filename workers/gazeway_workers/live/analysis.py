"""The running analysis of a stream: the same fit and rules as an upload's. No I/O and no clock."""

import math
from collections import deque
from dataclasses import dataclass, replace

from gazeway_models.attention.detection import Detection
from gazeway_models.attention.events import FACTOR_OF, behaviour_of
from gazeway_models.attention.glances import Glance
from gazeway_models.attention.policy import Policy
from gazeway_models.attention.spans import Span
from gazeway_models.doubt import weigh_afresh
from gazeway_models.monitor import Monitor
from gazeway_models.observation import Observation
from gazeway_models.speeds import MAX_GAP, Speeds
from gazeway_models.zones.centre import RoadTrack
from gazeway_models.zones.fit import LEARNED_SECONDS, MEMORY_SECONDS, Fit, fit_profile
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import ZoneSet
from gazeway_workers.clips.watcher import STEADY_FPS

SPEED_NOTE_SECONDS = 10.0  # a steady speed is noted this often, well within MAX_GAP
Key = tuple[str, float]


@dataclass(frozen=True)
class Refit:
    fit: Fit
    # Of each event that was in doubt: whether it still is, or None if it is no more.
    tentative: dict[Key, bool | None]


class LiveAnalysis:
    def __init__(self, prior: Profile, zones: ZoneSet, policy: Policy, start: float = 0.0) -> None:
        self._zones, self._policy = zones, policy
        self.monitor = Monitor(_as_known(prior), zones, policy, 1 / STEADY_FPS, start)
        self.t = start
        self._earlier: tuple[list[Detection], list[Glance]] = [], []  # of the drivers before
        self._recent: deque[Observation] = deque(maxlen=int(MEMORY_SECONDS * STEADY_FPS))
        self._speed: tuple[float, float | None] = (0.0, None)
        self._speeds: dict[float, float | None] = {}
        self._applied: tuple[float, float | None] = (0.0, None)
        self._tentative: dict[Key, bool | None] = {}  # as in `Refit`
        self.start_from(prior)

    def change_driver(self, prior: Profile, t: float) -> list[Span]:
        """Returns the last spans of the driver who leaves."""
        spans = self.monitor.finish(t)
        self._earlier = self.events(), self.glances()
        self.monitor = Monitor(_as_known(prior), self._zones, self._policy, 1 / STEADY_FPS, t)
        self.start_from(prior)
        return spans

    def events(self) -> list[Detection]:
        doubts = ((event, self._doubt(event)) for event in self.monitor.rules.events())
        return self._earlier[0] + [replace(e, tentative=d) for e, d in doubts if d is not None]

    def glances(self) -> list[Glance]:
        glances = self.monitor.glances.glances  # the last one is still growing, so it is copied
        return [*self._earlier[1], *glances[:-1], *map(replace, glances[-1:])]

    def start_from(self, prior: Profile) -> None:
        self.prior = prior
        self._recent.clear()
        self._fitted_at = self.t
        self.use(Refit(_as_known(prior), {}))

    def use(self, refit: Refit) -> None:
        fit = refit.fit
        self._tentative |= refit.tentative
        self.fit = replace(fit, track=RoadTrack.constant(fit.profile.road))
        self.monitor.reader.refit(self.fit)

    def set_speed(self, kmh: float | None) -> None:
        self._speed = self.t, None if kmh is None else float(math.floor(kmh))

    @property
    def speed(self) -> float | None:
        """A vehicle that falls silent about its speed counts as moving again."""
        told_at, kmh = self._speed
        return kmh if self.t - told_at <= MAX_GAP else None

    def push(self, seen: Observation, *, calibrating: bool) -> list[Span]:
        """A calibration is done parked, so it raises nothing and teaches nothing."""
        self.t = seen.t
        speed = 0.0 if calibrating else self.speed
        self._note_speed(speed)
        seen = replace(seen, speed_kmh=speed)
        if not calibrating:
            self._recent.append(seen)
        return self.monitor.push(seen)

    def due_for_fitting(self) -> list[Observation] | None:
        """Often while little is known, and seldom after that."""
        seconds = len(self._recent) / STEADY_FPS
        pause = 0.5 if seconds < 5 else 2 if seconds < 1.1 * LEARNED_SECONDS else 15
        if not self._recent or self.t - self._fitted_at < pause:
            return None
        self._fitted_at = self.t
        return list(self._recent)

    def in_doubt(self) -> list[Detection]:
        return [event for event in self.monitor.rules.events() if self._doubt(event) is not False]

    def _doubt(self, event: Detection) -> bool | None:
        """While the road centre is not known, a new event is tentative until the next fit."""
        unsure = event.type in FACTOR_OF and self.fit.profile.calibration == "provisional"
        return self._tentative.setdefault(_key(event), unsure)

    def refit(self, observations: list[Observation], in_doubt: list[Detection]) -> Refit:
        """The slow part, which may run in another thread."""
        zones, policy = self._zones, self._policy
        fit = fit_profile(observations, self.prior, zones)
        events = [event for event in in_doubt if event.start >= observations[0].t]
        weighed = weigh_afresh(events, observations, fit, zones, policy)
        verdicts = {_key(event): event.tentative for event in weighed}
        return Refit(fit, {key: verdicts.get(key) for key in map(_key, events)})

    def speeds(self) -> Speeds | None:
        """The speeds as they were applied, so that a rescoring gives the same."""
        t, kmh = self._applied
        points = self._speeds if kmh is None else self._speeds | {t: kmh}
        return Speeds(times=list(points), kmh=list(points.values())) if points else None

    def _note_speed(self, kmh: float | None) -> None:
        (before, was), noted = self._applied, next(reversed(self._speeds), 0.0)
        if kmh != was and was is not None:
            self._speeds[before] = was
        if kmh != was and None in (kmh, was) and self._speeds:
            self._speeds[round((before + self.t) / 2, 4)] = None
        if kmh is not None and (kmh != was or self.t - noted >= SPEED_NOTE_SECONDS):
            self._speeds[self.t] = kmh
        self._applied = self.t, kmh


def _key(event: Detection) -> Key:
    return behaviour_of(event.type), event.start


def _as_known(prior: Profile) -> Fit:
    return Fit(prior, RoadTrack.constant(prior.road))
