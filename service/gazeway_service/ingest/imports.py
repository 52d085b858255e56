"""A card's files, each known by its checksum and name, so that a second import corrects a first."""

import zlib
from dataclasses import dataclass, replace
from typing import Any, Literal

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from gazeway_models.errors import ConflictError
from gazeway_models.speeds import Speeds
from gazeway_service.fleet import corrections
from gazeway_service.ingest.arrival import Origin
from gazeway_service.store import fleets, motion, timelines
from gazeway_service.store.tables import Json, Recording, StoredEvent
from gazeway_service.store.timelines import JOIN_GAP

Source = Literal["gps", "clock"]
_CAMERA = "seat", "mirrored", "backend"


@dataclass(frozen=True)
class Import:
    sha256: str
    file_name: str
    origin: Origin
    started_at: float | None
    dated_by: Source
    triggered: bool
    speeds: Speeds | None

    def terms(self, session: Session, fleet_id: str) -> Json:
        usual = Origin(vehicle_id=self.origin.vehicle_id).camera(session, fleet_id)
        owners = {"named_driver": self.origin.driver_id, "vehicle_id": self.origin.vehicle_id}
        return usual | owners | {"started_at": self.started_at, "triggered": self.triggered}


def find(
    session: Session, fleet_id: str, wanted: Import, reach: ColumnElement[bool]
) -> Recording | None:
    """One that was posted with no name is the same file only if nothing speaks against it."""
    query = select(Recording).where(timelines.drives(fleet_id), reach)
    rows = session.scalars(query.filter_by(sha256=wanted.sha256, source="upload")).all()

    def likeness(row: Recording) -> tuple[bool, ...]:
        here = row.vehicle_id == wanted.origin.vehicle_id
        same = here, row.named_driver == wanted.origin.driver_id
        return row.file_name is not None, row.started_at == wanted.started_at, *same

    alike = [row for row in rows if row.file_name in (wanted.file_name, None) and not row.error]
    return max(alike, key=likeness, default=None)


def changes(session: Session, row: Recording, wanted: Import) -> dict[str, Any]:
    """By column. A person's correction stands until an import says something new about it."""
    assert row.upload
    terms = wanted.terms(session, row.fleet_id)
    # One that was posted has no terms. What an import leaves unsaid then stays as it is.
    unsaid = {name: value for name, value in terms.items() if not value or name in _CAMERA}
    before, now = row.upload.request or _digests(unsaid), _digests(terms)
    new = {name: value for name, value in terms.items() if before.get(name) != now[name]}
    new |= {name: given for name in _CAMERA if (given := getattr(wanted.origin, name)) is not None}
    if "started_at" in new and not _knows_better(row, wanted):
        del new["started_at"]
    if row.erased:  # nothing may name that driver again
        new.pop("named_driver", None)
    new = {name: value for name, value in new.items() if getattr(row, name) != value}
    if wanted.speeds and not row.gps and row.rescorable and not row.erased:
        new["gps"] = wanted.speeds
    return new


def _digests(terms: Json) -> Json:
    """What is kept of an import: enough to see what the next says differently, and no name."""
    return {name: zlib.crc32(repr(value).encode()) for name, value in terms.items()}


def _knows_better(row: Recording, wanted: Import) -> bool:
    """The neighbour whose GPS dated it may since have been overwritten, or be another."""
    if wanted.started_at is None or (row.dated_by == "gps" and wanted.dated_by != "gps"):
        return False
    return not row.dated or abs(wanted.started_at - row.started_at) > JOIN_GAP


def needs_video(changed: dict[str, Any]) -> bool:
    return not changed.keys().isdisjoint(_CAMERA)


def check_open(session: Session, row: Recording, may_overrule: bool) -> None:
    if not row.rescorable:
        raise ConflictError("Its observations have expired, so it cannot be corrected.")
    reviewed = select(StoredEvent.id).filter_by(recording_id=row.id)
    if not may_overrule and session.scalar(reviewed.where(StoredEvent.review.is_not(None))):
        raise ConflictError("Someone has reviewed its events, so only an admin key can correct it.")


def correct(session: Session, row: Recording, wanted: Import, changed: dict[str, Any]) -> None:
    driver_id = changed.get("named_driver", row.named_driver)
    vehicle_id = changed.get("vehicle_id", row.vehicle_id)
    fleets.add_missing(session, row.fleet_id, {driver_id}, {vehicle_id})
    row.triggered = changed.get("triggered", row.triggered)
    if "gps" in changed:
        row.gps = _gps(session, row.fleet_id, wanted)
    corrections.move(
        session, row, driver_id, vehicle_id, changed.get("started_at"), wanted.dated_by
    )


def columns(
    session: Session, fleet_id: str, wanted: Import, row: Recording | None, changed: dict[str, Any]
) -> dict[str, Any]:
    """Of a new recording. One that takes the place of another keeps all that has not changed."""
    new = {name: getattr(wanted, name) for name in ("origin", "started_at", "triggered")}
    new |= {
        "dated_by": wanted.started_at and wanted.dated_by,
        "gps": _gps(session, fleet_id, wanted),
    }
    if row:
        kept = {n: changed.get(n, getattr(row, n)) for n in ("vehicle_id", "reference", *_CAMERA)}
        driver_id = changed.get("named_driver", row.named_driver)
        new["origin"] = replace(wanted.origin, driver_id=driver_id, **kept)
        new |= {"triggered": changed.get("triggered", row.triggered), "speeds": row.speeds}
        if row.dated and "started_at" not in changed:
            new |= {"started_at": row.started_at, "dated_by": row.dated_by}
    about = {"source": "upload", "sha256": wanted.sha256, "file_name": wanted.file_name}
    return new | about | {"request": _digests(wanted.terms(session, fleet_id))}


def _gps(session: Session, fleet_id: str, wanted: Import) -> Json | None:
    return motion.column(wanted.speeds, fleets.options_of(session, fleet_id).positions)


def note(session: Session, row: Recording, wanted: Import) -> None:
    assert row.upload
    row.upload.request = _digests(wanted.terms(session, row.fleet_id))
    row.file_name = row.file_name if row.erased else wanted.file_name
