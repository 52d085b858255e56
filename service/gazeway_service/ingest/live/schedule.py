"""Who drives during a stream, read a little ahead so that a change falls on the right frame."""

import time

from sqlalchemy.orm import Session

from gazeway_models.zones.profile import Profile
from gazeway_service.store import profiles, timelines
from gazeway_service.store.tables import NOBODY, Recording

AHEAD_SECONDS = 30.0  # several saves, any of which may fail


class Schedule:
    def __init__(self, session: Session, recording: Recording) -> None:
        self._recording = recording
        # Replaced whole, as `read` runs in another thread.
        self._known: tuple[list[tuple[float, float, str]], dict[str, Profile]] = [], {}
        self.read(session, None)
        self.first = next(iter(self._known[1].items()))

    def read(self, session: Session, current: str | None) -> None:
        """The current driver's profile is in use already, and is not read again."""
        row, now = self._recording, time.time()
        period = now - AHEAD_SECONDS, now + AHEAD_SECONDS
        found = (
            ()
            if row.named_driver
            else timelines.assignments_in(session, row.fleet_id, row.vehicle_id, *period)
        )
        turns = [(each.start, each.end, each.driver_id) for each in found]
        times = (now, *(t for turn in turns for t in turn[:2] if now < t < period[1]))
        coming = list(dict.fromkeys(self._driver(turns, t) for t in times))
        if coming == [current]:
            coming.clear()
        self._known = turns, {name: profiles.prior_for(session, row, name) for name in coming}

    def change_at(self, moment: float, current: str) -> tuple[str, Profile] | None:
        """The new driver and what is known of them, if it is not the current one's turn."""
        turns, priors = self._known
        driver_id = self._driver(turns, moment)
        return (driver_id, priors[driver_id]) if driver_id in priors.keys() - {current} else None

    def _driver(self, turns: list[tuple[float, float, str]], moment: float) -> str:
        assigned = next((name for start, end, name in turns if start <= moment < end), NOBODY)
        return self._recording.named_driver or assigned
