"""Puts an agent's batch on its vehicle's timeline."""

from dataclasses import replace
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_service.ingest.arrival import Origin, add_observed, add_recording
from gazeway_service.store import fleets, stills
from gazeway_service.store.tables import Recording, unindexed
from gazeway_workers.agent.batch import Unpacked
from gazeway_workers.settings import backend_of


class PostedBatch:
    """Read and checked before any transaction begins."""

    def __init__(self, content: bytes) -> None:
        self._batch = Unpacked(content)
        self.started_at = self._batch.about.started_at

    def add(self, session: Session, fleet_id: str, origin: Origin, **columns: Any) -> Recording:
        """One that is sent again, as after a lost answer, gives the recording that it made."""
        batch, about, camera = self._batch, self._batch.about, self._batch.about.camera
        if earlier := self._earlier(session, fleet_id, origin, columns["started_at"]):
            return earlier
        backend = backend_of(camera.estimator)
        origin = replace(origin, seat=camera.seat, mirrored=camera.mirrored, backend=backend)
        columns |= {"source": "agent", "sha256": about.sha256, "file_name": about.file_name}
        row = add_recording(session, fleet_id, origin, lambda _: camera.estimator, **columns)
        add_observed(session, row, batch.chunks, about.duration, batch.shows_driver)
        if batch.stills and fleets.rules_of(session, fleet_id).options.evidence != "off":
            stills.add(session, row, batch.stills)
        return row

    def _earlier(
        self, session: Session, fleet_id: str, origin: Origin, started_at: float | None
    ) -> Recording | None:
        about = self._batch.about
        same = select(Recording).filter_by(fleet_id=fleet_id, sha256=about.sha256, error=None)
        same = same.filter_by(**dict(about.camera), source="agent").where(
            unindexed(Recording.vehicle_id) == origin.vehicle_id,
            unindexed(Recording.named_driver) == origin.driver_id,
        )
        dated = same.filter_by(dated=True, started_at=started_at)
        return session.scalar(same if started_at is None else dated)
