"""The one live session, for a gateway's stream and for the agent. No I/O and no clock.

It has the same fit and rules as an upload, with the fit renewed every few seconds.
"""

import logging
from collections import deque
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

from gazeway_models.attention.detection import Detection
from gazeway_models.attention.engine import Alert
from gazeway_models.attention.events import FACTOR_OF
from gazeway_models.attention.glances import Glance
from gazeway_models.attention.policy import Policy
from gazeway_models.attention.spans import NO_FRAMES, Span
from gazeway_models.doubt import weigh_afresh
from gazeway_models.monitor import Monitor
from gazeway_models.observation import Observation
from gazeway_models.zones.centre import RoadTrack
from gazeway_models.zones.fit import LEARNED_SECONDS, MEMORY_SECONDS, Fit, fit_profile
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.reader import Reading
from gazeway_models.zones.sets import UNKNOWN, ZoneSet
from gazeway_workers.clips.watcher import STEADY_FPS
from gazeway_workers.live.decision import LiveDecision
from gazeway_workers.live.moments import EventKey, Moments, Wanted, key_of
from gazeway_workers.live.speed import SpeedLog

_FITTERS = ThreadPoolExecutor(thread_name_prefix="fit")  # a fit takes as long as several frames

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Refit:
    prior: Profile  # that it began from
    fit: Fit
    # Of each event that was in doubt: whether it still is, or None if it is no more.
    tentative: dict[EventKey, bool | None]


class LiveSession:
    def __init__(
        self,
        prior: Profile,
        zones: ZoneSet,
        policy: Policy,
        start: float = 0.0,
        fitter: Executor = _FITTERS,
    ) -> None:
        self.zones, self.policy, self.t = zones, policy, start
        self.speed = SpeedLog()
        self._fitter, self._moments = fitter, Moments(policy)
        self._fitting: Future[_Refit] | None = None
        self._earlier: tuple[list[Detection], list[Glance]] = [], []  # of the drivers before
        self._recent: deque[Observation] = deque(maxlen=int(MEMORY_SECONDS * STEADY_FPS))
        self._tentative: dict[EventKey, bool | None] = {}  # as in `_Refit`
        self._begin_driver(prior, start)

    def see(self, seen: Observation, *, calibrating: bool = False) -> list[Span]:
        """Returns the time that is now judged.

        A calibration is done parked, so it raises nothing and teaches nothing.
        """
        self.t = seen.t
        seen = replace(seen, speed_kmh=self.speed.apply(seen.t, standing=calibrating))
        if not calibrating:
            self._recent.append(seen)
        spans = self._moments.note(self._monitor.push(seen))
        self._keep_fitting()
        return spans

    def set_speed(self, kmh: float | None) -> None:
        self.speed.tell(self.t, kmh)

    def change_driver(self, prior: Profile, t: float) -> list[Span]:
        """Nothing counts on from the one who leaves. Returns their last spans."""
        spans = self._moments.note(self._monitor.finish(t))
        self._earlier = self.events(), self.glances()
        self._begin_driver(prior, t)
        return spans

    def start_from(self, prior: Profile) -> None:
        """For a better profile of the same driver, as after a calibration."""
        self.prior, self._fitted_at = prior, self.t
        self._recent.clear()
        self._use(_as_known(prior))

    def finish(self) -> list[Span]:
        return self._moments.note(self._monitor.finish(self.t + 1 / STEADY_FPS))

    @property
    def alert(self) -> Alert | None:
        return self._monitor.rules.alert

    def decision(self, silent_at: float | None = None) -> LiveDecision:
        """The newest, or what stands at a time when no frames come."""
        reading = self._monitor.reader.latest() if silent_at is None else None
        t = self.t if silent_at is None else silent_at
        reading = reading or Reading(Observation(t), UNKNOWN, reason=NO_FRAMES)
        return LiveDecision.of(t, reading, self.alert, self.fit.profile.calibration)

    def events(self) -> list[Detection]:
        doubts = ((event, self._doubt(event)) for event in self._monitor.rules.events())
        return self._earlier[0] + [replace(e, tentative=d) for e, d in doubts if d is not None]

    def glances(self) -> list[Glance]:
        glances = self._monitor.glances.glances  # the last one is still growing, so it is copied
        return [*self._earlier[1], *glances[:-1], *map(replace, glances[-1:])]

    def take_moments(self, held_seconds: float) -> list[Wanted]:
        """Those that need a picture now, of the last seconds, whose frames are still held."""
        return self._moments.take(self.events(), self.t - held_seconds)

    def _begin_driver(self, prior: Profile, t: float) -> None:
        self._monitor = Monitor(_as_known(prior), self.zones, self.policy, 1 / STEADY_FPS, t)
        self.start_from(prior)

    def _use(self, fit: Fit) -> None:
        self.fit = replace(fit, track=RoadTrack.constant(fit.profile.road))
        self._monitor.reader.refit(self.fit)

    def _keep_fitting(self) -> None:
        """Often while little is known, and seldom after that. No frame waits for it."""
        seconds = len(self._recent) / STEADY_FPS
        pause = 0.5 if seconds < 5 else 2 if seconds < 1.1 * LEARNED_SECONDS else 15
        if not self._fitting and self._recent and self.t - self._fitted_at >= pause:
            in_doubt = [e for e in self._monitor.rules.events() if self._doubt(e) is not False]
            self._fitted_at = self.t
            self._fitting = self._fitter.submit(
                self._refit, self.prior, list(self._recent), in_doubt
            )
        if self._fitting and self._fitting.done():
            fitted, self._fitting = self._fitting, None
            if error := fitted.exception():  # the last fit serves until the next
                log.error("A profile could not be fitted", exc_info=error)
            elif (refit := fitted.result()).prior is self.prior:  # no other came between
                self._tentative |= refit.tentative
                self._use(refit.fit)

    def _refit(
        self, prior: Profile, recent: list[Observation], in_doubt: list[Detection]
    ) -> _Refit:
        """It runs in another thread."""
        fit = fit_profile(recent, prior, self.zones)
        events = [event for event in in_doubt if event.start >= recent[0].t]
        weighed = weigh_afresh(events, recent, fit, self.zones, self.policy)
        verdicts = {key_of(event): event.tentative for event in weighed}
        return _Refit(prior, fit, {key: verdicts.get(key) for key in map(key_of, events)})

    def _doubt(self, event: Detection) -> bool | None:
        """While the road centre is not known, a new event is tentative until the next fit."""
        unsure = event.type in FACTOR_OF and self.fit.profile.calibration == "provisional"
        return self._tentative.setdefault(key_of(event), unsure)


def _as_known(prior: Profile) -> Fit:
    return Fit(prior, RoadTrack.constant(prior.road))
