"""The log of who changed what can change a score or who sees it, and of who saw evidence."""

import json

from pydantic_core import to_jsonable_python
from sqlalchemy import Text, cast, select
from sqlalchemy.orm import Session

from gazeway_service.store.tables import AuditEntry, Driver, Json, Key


def add(session: Session, by: Key, action: str, subject: str | None, **details: object) -> None:
    """A detail names a driver only as `driver_id`, at the top or in `before` or `after`."""
    who = {"fleet_id": by.fleet_id, "key_id": by.id, "key_name": by.name}
    plain = to_jsonable_python(details) or None
    session.add(AuditEntry(**who, action=action, subject=subject, details=plain))


def changes(before: Json, after: Json) -> dict[str, Json]:
    """The details of a change: what differs, and the driver whom it concerns."""
    names = [name for name in after if before.get(name) != after[name] or name == "driver_id"]
    return {"before": {n: before.get(n) for n in names}, "after": {n: after[n] for n in names}}


def forget(session: Session, driver: Driver) -> None:
    """The entries stay, without their details."""
    naming = cast(AuditEntry.details, Text).contains(json.dumps(driver.id), autoescape=True)
    theirs = select(AuditEntry).filter_by(fleet_id=driver.fleet_id).where(naming)
    for entry in session.scalars(theirs).all():
        details = entry.details or {}
        parts = details, details.get("before", {}), details.get("after", {})
        if any(part.get("driver_id") == driver.id for part in parts):
            entry.details = None
