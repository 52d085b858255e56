"""Remembers erased time, so that a card which is imported again does not bring it back.

A file is known by its checksum, whatever time it is given. A vehicle's period covers video that was
cut or encoded anew, or had not been sent yet. No row names a driver.

A period destroys only what was there when the driver was erased, or arrives with a sure time. What
a guess or a correction puts into it is withheld: kept, but neither scored nor shown.
"""

import hashlib
import json
import time
from collections.abc import Iterable, Set

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_service.store.fleets import in_batches
from gazeway_service.store.tables import NO_VEHICLE, NOBODY, Erasure, Recording
from gazeway_service.store.timelines import LONGEST, Period

WHOLE = 0.0, LONGEST


def remember_period(session: Session, fleet_id: str, vehicle_id: str, period: Period) -> None:
    if vehicle_id != NO_VEHICLE:
        _add(session, fleet_id, _digest("period", vehicle_id), [period])


def remember_file(
    session: Session, recording: Recording, driver_id: str, periods: list[Period]
) -> None:
    """The periods are in its own seconds. Without the file, no digest tells the driver."""
    owners = [("vehicle", recording.vehicle_id)] + [("driver", driver_id)] * bool(driver_id)
    for owner in owners:
        _add(session, recording.fleet_id, _digest(recording.sha256, *owner), periods)


def in_file(
    session: Session, fleet_id: str, sha256: str, driver_id: str, vehicle_id: str
) -> list[Period]:
    """Sent for another driver or vehicle, a file is taken to have been filed wrongly."""
    owners = [("driver", driver_id)]
    if driver_id == NOBODY:
        owners = [("vehicle", vehicle_id), ("vehicle", NO_VEHICLE)]
    query = select(Erasure.start, Erasure.end).filter_by(fleet_id=fleet_id).distinct()
    query = query.where(Erasure.digest.in_(_digest(sha256, *owner) for owner in owners))
    return [(start, end) for start, end in session.execute(query)]


def withhold(session: Session, recording: Recording) -> None:
    """Notes its vehicle's erased periods that it covers. One that names its driver is theirs."""
    periods, origin = [], recording.started_at
    if recording.dated and not recording.named_driver:
        query = select(Erasure.start, Erasure.end).filter_by(fleet_id=recording.fleet_id)
        query = query.filter_by(digest=_digest("period", recording.vehicle_id))
        query = query.where(Erasure.end > origin, Erasure.start < recording.ended_at).distinct()
        periods = [[round(a - origin, 3), round(b - origin, 3)] for a, b in session.execute(query)]
    if sorted(periods) != (recording.withheld or []):
        recording.withheld = sorted(periods) or None
        recording.withheld_at = time.time() if periods else None


def stop_withholding(recording: Recording) -> None:
    recording.withheld = recording.withheld_at = None


def periods_of(session: Session, fleet_id: str, vehicle_ids: Set[str]) -> dict[str, list[Period]]:
    """Each vehicle's, less those that lie within another, as a recording's does in its rental's."""
    vehicles = {_digest("period", vehicle_id): vehicle_id for vehicle_id in vehicle_ids}
    query = select(Erasure.digest, Erasure.start, Erasure.end).filter_by(fleet_id=fleet_id)
    query = query.order_by(Erasure.start, Erasure.end.desc())
    found: dict[str, list[Period]] = {}
    for digests in in_batches(vehicles.keys()):
        for digest, start, end in session.execute(query.where(Erasure.digest.in_(digests))):
            periods = found.setdefault(vehicles[digest], [])
            if not periods or end > periods[-1][1]:
                periods.append((start, end))
    return found


def mark(recording: Recording, periods: Iterable[Period]) -> None:
    known = recording.erased or []
    if new := [list(period) for period in periods if list(period) not in known]:
        recording.erased = [*known, *new]
    if any(a <= 0 and b >= (recording.duration or LONGEST) for a, b in recording.erased or ()):
        recording.shows_driver = False  # so it gives way to any other recording of its time


def _add(session: Session, fleet_id: str, digest: str, periods: list[Period]) -> None:
    owner = {"fleet_id": fleet_id, "digest": digest}
    session.add_all(Erasure(**owner, start=start, end=end) for start, end in periods if end > start)


def _digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
