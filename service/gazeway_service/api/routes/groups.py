"""Groups of drivers and vehicles, such as depots and cities."""

from fastapi import APIRouter
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from gazeway_service.api.access import Admin, Reader
from gazeway_service.api.inputs import Input, Name, PathId
from gazeway_service.api.paging import Page, Paged
from gazeway_service.schemas import Schema
from gazeway_service.store import reach, tables
from gazeway_service.store.tables import Member

router = APIRouter(tags=["groups"])


class GroupDetails(Input):
    name: Name | None = None
    """Null clears it. If it is left out, it stays as it is."""


class Group(Schema):
    id: str
    name: str | None
    drivers: int = 0
    """How many. `GET /drivers?group=` lists them."""
    vehicles: int = 0


@router.get("/groups")
def list_groups(caller: Reader, pager: Paged) -> Page[Group]:
    order = tables.Group.created_at, tables.Group.id
    with caller.read() as session:
        return pager.query(session, caller.select(tables.Group), order, lambda r: _view(session, r))


@router.put("/groups/{group_id}")
def put_group(group_id: PathId, details: GroupDetails, caller: Admin) -> Group:
    """Adds it, or gives it a name. Drivers and vehicles join through their own `groups`."""
    with caller.write() as session:
        row = reach.group(session, caller.fleet_id, group_id)
        if "name" in details.model_fields_set:
            row.name = details.name
        caller.audit(session, "changed_group", group_id, name=row.name)
        return _view(session, row)


@router.delete("/groups/{group_id}", status_code=204)
def delete_group(group_id: PathId, caller: Admin) -> None:
    """Its drivers and vehicles stay. A key that is held to it alone then sees none of them."""
    with caller.write() as session:
        session.delete(caller.find(session, tables.Group, group_id))
        session.execute(delete(Member).filter_by(fleet_id=caller.fleet_id, group_id=group_id))
        caller.audit(session, "deleted_group", group_id)


def _view(session: Session, row: tables.Group) -> Group:
    sizes = select(Member.kind, func.count()).filter_by(fleet_id=row.fleet_id, group_id=row.id)
    counts = dict(session.execute(sizes.group_by(Member.kind)).all())
    return Group(id=row.id, name=row.name, **counts)
