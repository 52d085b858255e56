"""Whose each batch is. It goes only to the fleet that it was recorded for.

With no network an agent knows its key and not its fleet. So a batch names the key, by a tag, and
the spool notes each key's fleet once the server has said it.
"""

import hashlib
from contextlib import suppress

from gazeway_workers.agent.spool import Provenance, Spool, SpoolError


class Owners:
    def __init__(self, spool: Spool, key: str, last_fleet_id: str, claim: bool) -> None:
        """`last_fleet_id` is that of the stored setup. `claim` takes what has no known fleet."""
        self._spool, self._fleets = spool, dict[str, str]()
        self.key = hashlib.sha256(f"spool {key}".encode()).hexdigest()[:16]

        def settled(origin: Provenance) -> Provenance:
            if not origin.key:  # from 0.2.0, which noted only the last fleet that it had heard
                return origin.model_copy(update={"key": self.key, "fleet_id": last_fleet_id})
            unowned = claim and not self.fleet_of(origin)
            return origin.model_copy(update={"key": self.key}) if unowned else origin

        with suppress(SpoolError):  # alerts need no disk
            self._fleets = spool.notes("key")
            spool.amend(settled)

    @property
    def fleet_id(self) -> str:
        """Of the present key, or empty if the server has never been heard with it."""
        return self._fleets.get(self.key, "")

    def learn(self, fleet_id: str) -> None:
        self._fleets[self.key] = fleet_id
        with suppress(SpoolError):
            self._spool.set_note("key", self.key, fleet_id)

    def fleet_of(self, origin: Provenance) -> str:
        return origin.fleet_id or self._fleets.get(origin.key, "")
