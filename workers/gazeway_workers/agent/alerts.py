"""The live session behind an agent's alerts, kept under the fleet's present setup."""

from gazeway_models.observation import Observation
from gazeway_workers.agent.batch import Viewing
from gazeway_workers.agent.uplink import Uplink
from gazeway_workers.live.session import LiveSession

FRESH_START_SECONDS = 3600.0  # a session keeps every glance, so it begins anew in a quiet moment


class Alerts:
    def __init__(self, link: Uplink, camera: Viewing, t: float) -> None:
        self._link, self._camera, self._setup = link, camera, link.setup
        self._driver_tag, self._since = link.setup.driver_tag, t
        self.session = LiveSession(link.prior(camera), link.setup.zones, link.setup.policy, t)

    def see(self, seen: Observation) -> None:
        if self._driver_tag != (tag := self._link.setup.driver_tag):
            self._driver_tag = tag
            self.session.change_driver(self._link.prior(self._camera), seen.t)
        if not self.session.alert:  # which a fresh start would silence
            self._follow_setup(seen.t)
        self.session.set_speed(seen.speed_kmh)
        self.session.see(seen)

    def _follow_setup(self, t: float) -> None:
        old, new, session = self._setup, self._link.setup, self.session
        due = t - self._since > FRESH_START_SECONDS
        if old is new and not due:
            return
        self._setup, known = new, session.fit.profile
        given = self._link.prior(self._camera)
        better = known.calibration == "provisional" and given.calibration != "provisional"
        if old.profile_tag != new.profile_tag or better:
            session.start_from(known := given)
        if due or (session.zones, session.policy) != (new.zones, new.policy):
            self.session, self._since = LiveSession(known, new.zones, new.policy, t), t
