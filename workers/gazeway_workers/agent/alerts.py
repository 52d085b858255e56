"""The running fit and rules behind an agent's alerts, under the fleet's present setup."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor

from gazeway_models.attention.policy import Policy
from gazeway_models.observation import Observation
from gazeway_models.zones.sets import ZoneSet
from gazeway_workers.agent.spool import Origin
from gazeway_workers.agent.stills import Photographer
from gazeway_workers.agent.uplink import Uplink
from gazeway_workers.live.analysis import LiveAnalysis, Refit
from gazeway_workers.video.frame import Frame

FRESH_START_SECONDS = 3600.0  # the rules keep every glance, so they begin anew in a quiet moment

log = logging.getLogger(__name__)


class Alerts:
    def __init__(self, link: Uplink, origin: Origin, t: float) -> None:
        self._link, self._camera, self._setup = link, origin.camera, link.setup
        self._fitter = ThreadPoolExecutor(1)
        self._fitting: Future[Refit] | None = None
        self.analysis = LiveAnalysis(link.prior(origin.camera), *self._rules(), t)
        self.photographer, self._since = Photographer(link.setup.policy), t

    def push(self, frame: Frame, seen: Observation) -> None:
        self._follow_setup(seen.t)
        analysis = self.analysis
        analysis.set_speed(seen.speed_kmh)
        self.photographer.see(frame, analysis.push(seen, calibrating=False))
        if self._fitting and self._fitting.done():
            if error := self._fitting.exception():  # the last fit serves until the next
                log.error("The profile could not be fitted", exc_info=error)
            else:
                analysis.use(self._fitting.result())
            self._fitting = None
        if not self._fitting and (recent := analysis.due_for_fitting()):
            self._fitting = self._fitter.submit(analysis.refit, recent, analysis.in_doubt())

    def _rules(self) -> tuple[ZoneSet, Policy]:
        return self._setup.zones, self._setup.policy

    def _follow_setup(self, t: float) -> None:
        """Never during an alert, which a fresh start would silence."""
        old, new, analysis = self._setup, self._link.setup, self.analysis
        due = t - self._since > FRESH_START_SECONDS
        if (old is new and not due) or analysis.monitor.rules.alert:
            return
        self._setup, known = new, analysis.fit.profile
        given = self._link.prior(self._camera)
        better = known.calibration == "provisional" and given.calibration != "provisional"
        if old.profile_tag != new.profile_tag or better:
            analysis.start_from(known := given)
            self._fitting = None
        if due or (old.zones, old.policy) != self._rules():
            self.analysis, self._fitting = LiveAnalysis(known, *self._rules(), t), None
            self.photographer, self._since = Photographer(new.policy), t
