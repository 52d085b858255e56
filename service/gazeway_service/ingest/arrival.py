"""Puts a new recording on its timeline, whichever way it comes in."""

import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sqlalchemy.orm import Session

from gazeway_models import chunks
from gazeway_models.dating import Claims
from gazeway_models.files import tables
from gazeway_models.observation import Seat
from gazeway_service.store import dating, erasures, fleets, lifecycle
from gazeway_service.store.tables import (
    NO_VEHICLE,
    NOBODY,
    Chunk,
    Key,
    Recording,
    Results,
    StreamState,
    Vehicle,
    new_id,
)
from gazeway_workers.agent.batch import CHUNK_SECONDS
from gazeway_workers.settings import Backend

Estimators = Callable[[Backend], str]


@dataclass(frozen=True)
class Origin:
    """Whose a recording is, and whatever of its camera differs from the vehicle's settings."""

    driver_id: str = NOBODY
    vehicle_id: str = NO_VEHICLE
    seat: Seat | None = None
    mirrored: bool | None = None
    backend: Backend | None = None
    reference: str | None = None
    sent_by: str | None = None

    def camera(self, session: Session, fleet_id: str) -> dict[str, Any]:
        usual = Vehicle(
            seat=fleets.options_of(session, fleet_id).seat, mirrored=False, backend="onnx"
        )
        vehicle = session.get(Vehicle, (fleet_id, self.vehicle_id)) or usual
        mirrored = vehicle.mirrored if self.mirrored is None else self.mirrored
        seat, backend = self.seat or vehicle.seat, self.backend or vehicle.backend
        return {"seat": seat, "mirrored": mirrored, "backend": backend}


def add_recording(
    session: Session,
    fleet_id: str,
    origin: Origin,
    estimators: Estimators,
    claims: Claims,
    **columns: Any,
) -> Recording:
    """A new vehicle takes its seat and mirroring from it."""
    if columns["source"] != "calibration":
        owners = origin.driver_id, origin.vehicle_id
        erased = erasures.in_file(session, fleet_id, columns["sha256"], *owners)
        columns["erased"] = [list(period) for period in erased] or None
        if erasures.WHOLE in erased:  # or the erased driver would exist again
            origin = replace(origin, driver_id=NOBODY, reference=None)
            columns |= {"file_name": None, "speeds": None, "gps": None}
    fleets.add_missing(session, fleet_id, {origin.driver_id}, {origin.vehicle_id})
    if (vehicle := session.get(Vehicle, (fleet_id, origin.vehicle_id))) and not vehicle.configured:
        fleets.configure(vehicle, seat=origin.seat, mirrored=origin.mirrored)
    camera = origin.camera(session, fleet_id)
    columns["triggered"] = bool(columns.get("triggered") or columns.get("alarm"))
    recording = Recording(
        fleet_id=fleet_id,
        named_driver=origin.driver_id,
        vehicle_id=origin.vehicle_id,
        reference=origin.reference,
        sent_by=origin.sent_by,
        estimator=estimators(camera["backend"]),
        created_at=time.time(),
        seat_given=origin.seat is not None,
        results=Results(fleet_id=fleet_id),
        **camera,
        **columns,
    )
    dating.date(session, recording, claims)
    if columns["source"] == "live":  # its start is known only with its first frame
        recording.claims = None
    session.add(recording)
    session.flush()
    return recording


def add_stream(
    session: Session, fleet_id: str, origin: Origin, estimators: Estimators, started_at: float
) -> Recording:
    # Its id stands in for a file's checksum, since no stream repeats another.
    identity = dict.fromkeys(("id", "sha256"), new_id())
    state = {"source": "live", "state": "live", "stream": StreamState(fleet_id=fleet_id)}
    return add_recording(
        session, fleet_id, origin, estimators, Claims(given=started_at), **identity, **state
    )


def add_observed(
    session: Session, row: Recording, minutes: dict[float, bytes], duration: float, seen: bool
) -> None:
    """For a recording that comes with all its chunks. `seen` says whether they show the driver."""
    lifecycle.extend(row, duration, seen)
    owner = {"fleet_id": row.fleet_id, "recording_id": row.id}
    for at, content in minutes.items():
        session.add(Chunk(**owner, start=at, end=at + CHUNK_SECONDS, observations=content))
    lifecycle.mark_observed(session, row)


class PostedTable:
    """Read and packed before any transaction begins, since a large one takes seconds."""

    def __init__(self, content: bytes, mirrored: bool) -> None:
        table = tables.read_posted_table(content, mirrored)
        self._sha256, self._mirrored = hashlib.sha256(content).hexdigest(), mirrored
        self._chunks = {at: chunks.encode_columns(run) for at, run in table.runs(CHUNK_SECONDS)}
        self._duration = table.duration
        self._shows_driver = not np.isnan(table.columns["gaze_yaw"]).all()
        # No recording is that long, and no clock reads less.
        self.started_at = table.origin if 1e9 < table.origin < 1e10 else None

    def add(self, session: Session, key: Key, origin: Origin, **columns: Any) -> Recording:
        columns |= {"source": "table", "sha256": self._sha256}
        row = add_recording(session, key.fleet_id, origin, lambda _: tables.ESTIMATOR, **columns)
        row.mirrored, row.backend = self._mirrored, "onnx"  # the vehicle's are about its video
        add_observed(session, row, self._chunks, self._duration, self._shows_driver)
        return row
