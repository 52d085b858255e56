"""Groups, and what a key that is held to groups or to a vehicle can see."""

from collections.abc import Collection, Sequence, Set
from typing import Literal, Protocol

from sqlalchemy import ColumnElement, Select, delete, false, or_, select, true
from sqlalchemy.orm import Session

from gazeway_models.errors import ForbiddenError, InputError
from gazeway_service.store import slips
from gazeway_service.store.fleets import check_id
from gazeway_service.store.tables import Base, Driver, Group, Key, Member, Recording, Vehicle

Kind = Literal["drivers", "vehicles"]


class Grouped(Protocol):
    id: str
    groups: list[str]


def members(fleet_id: str, groups: Collection[str], kind: Kind) -> Select[str]:
    query = select(Member.member_id).filter_by(fleet_id=fleet_id, kind=kind)
    return query.where(Member.group_id.in_(groups))


def in_groups(fleet_id: str, groups: Collection[str], table: type[Base]) -> ColumnElement[bool]:
    """A row with both a driver and a vehicle is in the groups of either."""
    columns = _owners(table).items()
    return or_(false(), *(column.in_(members(fleet_id, groups, kind)) for kind, column in columns))


def visible(key: Key, table: type[Base]) -> ColumnElement[bool]:
    if key.vehicle_id:
        column = _owners(table).get("vehicles")
        return false() if column is None else column == key.vehicle_id
    if key.groups and table is Group:
        return Group.id.in_(key.groups)
    return in_groups(key.fleet_id, key.groups, table) if key.groups else true()


def vehicles(session: Session, key: Key) -> set[str] | None:
    """Those that the key is held to, or None if it is not held."""
    if key.groups:
        return set(session.scalars(members(key.fleet_id, key.groups, "vehicles")))
    return {key.vehicle_id} if key.vehicle_id else None


def check_sending(session: Session, key: Key, vehicle_ids: Set[str]) -> None:
    if (own := vehicles(session, key)) is not None and (foreign := vehicle_ids - own):
        raise ForbiddenError(f"This key is not for the vehicle `{min(foreign)}`.")


def add_groups(session: Session, fleet_id: str, kind: Kind, views: Sequence[Grouped]) -> None:
    by_id = {view.id: view for view in views}
    query = select(Member.member_id, Member.group_id).filter_by(fleet_id=fleet_id, kind=kind)
    for member_id, group_id in sorted(session.execute(query.where(Member.member_id.in_(by_id)))):
        by_id[member_id].groups.append(group_id)


def membership(session: Session, kind: Kind, row: Driver | Vehicle) -> dict[str, object]:
    """What decides who sees it, and in which lists."""
    query = select(Member.group_id).filter_by(fleet_id=row.fleet_id, kind=kind, member_id=row.id)
    return {"groups": sorted(session.scalars(query)), "retired": row.retired_at is not None}


def set_groups(
    session: Session, fleet_id: str, kind: Kind, member_id: str, groups: Collection[str]
) -> None:
    """A group exists from first use, unless its id looks like a slip for another's."""
    member = {"fleet_id": fleet_id, "kind": kind, "member_id": member_id}
    session.execute(delete(Member).filter_by(**member))
    known = _group_ids(session, fleet_id)
    for group_id in set(groups):
        if group_id not in known and (meant := slips.meant_by(group_id, known)):
            raise InputError(
                f"There is no group {group_id!r}. Did you mean {meant!r}? "
                "If it is another, add it first."
            )
        group(session, fleet_id, group_id)
        session.add(Member(**member, group_id=group_id))


def group(session: Session, fleet_id: str, group_id: str) -> Group:
    if (row := session.get(Group, (fleet_id, group_id))) is None:
        for other in _group_ids(session, fleet_id):
            if slips.folded(other) == slips.folded(group_id):
                raise InputError(f"There is a group {other!r} already. Write its id that way.")
        session.add(row := Group(fleet_id=fleet_id, id=check_id(group_id)))
    return row


def _group_ids(session: Session, fleet_id: str) -> Sequence[str]:
    return session.scalars(select(Group.id).filter_by(fleet_id=fleet_id)).all()


def _owners(table: type[Base]) -> dict[Kind, ColumnElement[str]]:
    columns = table.__table__.c
    if table in (Driver, Vehicle):
        return {"drivers" if table is Driver else "vehicles": columns["id"]}
    driver = "named_driver" if table is Recording else "driver_id"
    names: dict[Kind, str] = {"drivers": driver, "vehicles": "vehicle_id"}
    return {kind: columns[name] for kind, name in names.items() if name in columns}
