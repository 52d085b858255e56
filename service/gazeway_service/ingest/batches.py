"""Puts an agent's batch on its vehicle's timeline."""

from dataclasses import replace
from typing import Any

from sqlalchemy.orm import Session

from gazeway_models.dating import Claims
from gazeway_service.ingest import imports
from gazeway_service.ingest.arrival import Origin, add_observed, add_recording
from gazeway_service.store import fleets, stills
from gazeway_service.store.tables import Key, Recording
from gazeway_workers.agent.batch import Unpacked
from gazeway_workers.settings import backend_of


class PostedBatch:
    """Read and checked before any transaction begins."""

    def __init__(self, content: bytes) -> None:
        self._batch = Unpacked(content)
        about = self._batch.about
        self.started_at = about.started_at or (about.claims or Claims()).given

    def add(self, session: Session, key: Key, origin: Origin, **columns: Any) -> Recording:
        """One that is sent again gives the recording that it made, perhaps corrected."""
        batch, about, camera = self._batch, self._batch.about, self._batch.about.camera
        backend = backend_of(camera.estimator)
        origin = replace(origin, seat=camera.seat, mirrored=camera.mirrored, backend=backend)
        claims = (about.claims or Claims()).but(given=columns["claims"].given)
        triggered = about.triggered or columns["triggered"]
        wanted = imports.Import(
            about.sha256, about.file_name, origin, claims, triggered, about.speeds, columns["alarm"]
        )
        comparison = imports.compare(session, key, wanted)
        if not comparison.needs_video:
            return imports.correct(session, key, comparison)
        columns |= imports.make_room(session, key, comparison) | {"source": "agent"}
        row = add_recording(session, key.fleet_id, estimators=lambda _: camera.estimator, **columns)
        add_observed(session, row, batch.chunks, about.duration, batch.shows_driver)
        if batch.stills and fleets.options_of(session, key.fleet_id).evidence != "off":
            stills.add(session, row, batch.stills)
        return row
