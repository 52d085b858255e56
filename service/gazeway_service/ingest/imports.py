"""A card's files, each known by its checksum and name, so that sending one again corrects it."""

import zlib
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.alarms import AlarmType
from gazeway_models.dating import Claims
from gazeway_models.errors import ConflictError, InputError
from gazeway_models.files.fixes import is_past
from gazeway_models.speeds import Speeds
from gazeway_service.fleet import corrections
from gazeway_service.ingest.arrival import Origin
from gazeway_service.store import audit, dating, fleets, keys, motion, reach, repeats, timelines
from gazeway_service.store.tables import Json, Key, Recording, StoredEvent
from gazeway_service.store.timelines import JOIN_GAP

_CAMERA = "seat", "mirrored", "backend"


@dataclass(frozen=True)
class Import:
    """What a sender says of a file."""

    sha256: str
    file_name: str | None
    origin: Origin
    claims: Claims
    triggered: bool
    speeds: Speeds | None
    alarm: AlarmType | None = None

    def __post_init__(self) -> None:
        if self.speeds and (self.speeds.wall_clock or not self.speeds.times):
            raise InputError("`speeds` needs `times`, in seconds of the clip.")
        if self.claims.corrected is not None:
            raise InputError("A sender's own time is `given`; `corrected` is for a later change.")
        if not is_past(self.claims.given or 0):
            raise InputError("`started_at` lies in the future; check the camera's clock.")

    def terms(self, session: Session, fleet_id: str) -> Json:
        usual = Origin(vehicle_id=self.origin.vehicle_id).camera(session, fleet_id)
        owners = {"named_driver": self.origin.driver_id, "vehicle_id": self.origin.vehicle_id}
        return (
            usual | owners | {"triggered": self.triggered or bool(self.alarm), "alarm": self.alarm}
        )


@dataclass(frozen=True)
class Comparison:
    """An import beside the recording that its file is already, if there is one."""

    wanted: Import
    row: Recording | None
    changed: dict[str, Any]  # by column
    claims: Claims  # the sender's, with what it does not know

    @property
    def needs_video(self) -> bool:
        return self.row is None or not self.changed.keys().isdisjoint(_CAMERA)


def compare(session: Session, key: Key, wanted: Import) -> Comparison:
    """Raises ConflictError for a correction that this key may not make."""
    if (row := _find(session, key, wanted)) is None:
        return Comparison(wanted, None, {}, wanted.claims)
    changed = _changes(session, row, wanted)
    claims = _claims(row, wanted.claims)
    found = dating.settled(session, row.fleet_id, changed.get("vehicle_id", row.vehicle_id), claims)
    if (dating.start_by(found, row), found.doubt) != (row.started_at, row.doubt) and found.start:
        changed["started_at"] = found.sure_start
    comparison = Comparison(wanted, row, changed, claims)
    if changed:
        _check(session, key, row, comparison)
    return comparison


def correct(session: Session, key: Key, comparison: Comparison) -> Recording:
    """For one that needs no video."""
    wanted, row, changed = comparison.wanted, comparison.row, comparison.changed
    assert row
    driver_id = changed.get("named_driver", row.named_driver)
    vehicle_id = changed.get("vehicle_id", row.vehicle_id)
    if changed:
        fleets.add_missing(session, row.fleet_id, {driver_id}, {vehicle_id})
        row.triggered = changed.get("triggered", row.triggered)
        row.alarm = changed.get("alarm", row.alarm)
        row.gps = _gps(session, row.fleet_id, wanted) if "gps" in changed else row.gps
        audit.add(session, key, "corrected_recording", row.id, by_import=[*changed])
    if row.rescorable and (changed or comparison.claims != dating.claims_of(row)):
        corrections.move(session, row, driver_id, vehicle_id, comparison.claims)
    row.import_terms = _digests(wanted.terms(session, row.fleet_id))
    row.file_name = row.file_name if row.erased else wanted.file_name
    return row


def make_room(session: Session, key: Key, comparison: Comparison) -> dict[str, Any]:
    """Returns a new recording's columns. One that was read wrongly goes, and leaves it the rest."""
    wanted, row, changed = comparison.wanted, comparison.row, comparison.changed
    columns = {
        **{
            name: getattr(wanted, name)
            for name in ("origin", "triggered", "alarm", "sha256", "file_name")
        },
        "claims": comparison.claims,
        "gps": _gps(session, key.fleet_id, wanted),
        "import_terms": _digests(wanted.terms(session, key.fleet_id)),
    }
    if row:
        kept = {n: changed.get(n, getattr(row, n)) for n in ("vehicle_id", "reference", *_CAMERA)}
        driver_id = changed.get("named_driver", row.named_driver)
        columns["origin"] = replace(wanted.origin, driver_id=driver_id, **kept)
        columns |= {n: changed.get(n, getattr(row, n)) for n in ("triggered", "alarm", "speeds")}
        corrections.remove(session, row)
        audit.add(session, key, "replaced_recording", row.id)
    return columns


def _find(session: Session, key: Key, wanted: Import) -> Recording | None:
    query = repeats.stored_as(key.fleet_id, wanted.sha256, wanted.file_name)
    start = dating.settled(session, key.fleet_id, wanted.origin.vehicle_id, wanted.claims).start

    def likeness(row: Recording) -> tuple[bool, ...]:
        here = row.vehicle_id == wanted.origin.vehicle_id
        same = here, row.named_driver == wanted.origin.driver_id
        return row.file_name is not None, row.started_at == start, *same

    rows = session.scalars(query.where(reach.visible(key, Recording)))
    return max(rows, key=likeness, default=None)


def _changes(session: Session, row: Recording, wanted: Import) -> dict[str, Any]:
    """A person's correction stands until an import says something new about it."""
    terms = wanted.terms(session, row.fleet_id)
    # One that was posted has no terms. What an import leaves unsaid then stays as it is.
    unsaid = {name: value for name, value in terms.items() if not value or name in _CAMERA}
    before, now = row.import_terms or _digests(unsaid), _digests(terms)
    new = {name: value for name, value in terms.items() if before.get(name) != now[name]}
    new |= {name: given for name in _CAMERA if (given := getattr(wanted.origin, name)) is not None}
    if row.erased:  # nothing may name that driver again
        new.pop("named_driver", None)
    new = {name: value for name, value in new.items() if getattr(row, name) != value}
    if wanted.speeds and not row.gps and row.rescorable and not row.erased:
        new["gps"] = wanted.speeds
    return new


def _claims(row: Recording, said: Claims) -> Claims:
    """The sender's word replaces the last. What it leaves out, or a person has put right, stays."""
    old = dating.claims_of(row)
    # The neighbour whose GPS dated it may since have been overwritten, or be another.
    keeps_gps = old.gps and abs((said.gps or old.gps) - old.gps) <= JOIN_GAP
    new = said.filled_from(old).but(gps=old.gps if keeps_gps else said.gps)
    new = new.but(corrected=old.corrected, given=said.given or old.given)
    if not said.clock:
        kept = {name: getattr(old, name) for name in ("guessed_offset", "run", "fold")}
        return new.but(zone=said.zone or old.zone, **kept)
    return new.but(fold=old.fold) if said.fold is None else new


def _digests(terms: Json) -> Json:
    """What is kept of an import: enough to see what the next says differently, and no name."""
    return {name: zlib.crc32(repr(value).encode()) for name, value in terms.items()}


def _check(session: Session, key: Key, row: Recording, comparison: Comparison) -> None:
    if not row.rescorable:
        raise ConflictError("Its observations have expired, so it cannot be corrected.")
    reviewed = select(StoredEvent.id).filter_by(recording_id=row.id)
    if not keys.allows(key, "admin") and session.scalar(
        reviewed.where(StoredEvent.review.is_not(None))
    ):
        raise ConflictError("Someone has reviewed its events, so only an admin key can correct it.")
    if keys.allows(key, "assign") or not any(
        s.driver_id for s in timelines.stints_of(session, row)
    ):
        return
    old, new, changed = dating.claims_of(row), comparison.claims, comparison.changed.keys()
    # Whoever sent it may say which zone its clock was in, or bring its GPS, and no more.
    same_readings = (old.given, old.clock, old.overlay) == (new.given, new.clock, new.overlay)
    same_readings &= old.gps in (None, new.gps)
    retimed = "started_at" in changed and not (same_readings and row.sent_by == key.name)
    if "named_driver" in changed or (not row.named_driver and (retimed or "vehicle_id" in changed)):
        raise ConflictError(
            "That could change who drove, so it needs a key with the scope `assign`."
        )


def _gps(session: Session, fleet_id: str, wanted: Import) -> Json | None:
    return motion.column(wanted.speeds, fleets.options_of(session, fleet_id).positions)
