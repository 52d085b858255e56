"""Finding drivers and vehicles by part of an id or a name, in any letter case."""

from sqlalchemy import ColumnElement, Select, false, or_, select
from sqlalchemy.orm import Session

from gazeway_service.store import keys, reach
from gazeway_service.store.tables import Assignment, Driver, Key, StoredEvent, Vehicle

FEW = 100  # matches that are written into the query, so that the planner takes their index


def drivers(key: Key, text: str) -> Select[str]:
    """A name counts only where the key may read it, or a search would spell it out."""
    readable = reach.visible(key, Driver) if keys.allows(key, "read") else false()
    return (
        select(Driver.id)
        .filter_by(fleet_id=key.fleet_id)
        .where(Driver.search_text.contains(text.casefold(), autoescape=True))
        .where(readable | Driver.id.icontains(text, autoescape=True))
    )


def driver_or_vehicle(
    session: Session, key: Key, table: type[StoredEvent | Assignment], text: str
) -> ColumnElement[bool]:
    vehicles = select(Vehicle.id).filter_by(fleet_id=key.fleet_id)
    vehicles = vehicles.where(Vehicle.id.icontains(text, autoescape=True))
    found = []
    for column, ids in ((table.driver_id, drivers(key, text)), (table.vehicle_id, vehicles)):
        if some := session.scalars(ids.limit(FEW + 1)).all():
            found.append(column.in_(some if len(some) <= FEW else ids))
    return or_(false(), *found)
