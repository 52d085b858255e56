"""The log of who saw and who changed what."""

from datetime import datetime
from typing import Annotated, Any, Self

from fastapi import APIRouter, Query
from sqlalchemy import or_

from gazeway_service.api.access import Admin
from gazeway_service.api.inputs import AnyOf, Id, Name
from gazeway_service.api.paging import Page, Paged, any_of
from gazeway_service.api.periods import Between
from gazeway_service.schemas import Schema, wall_time
from gazeway_service.store import tables
from gazeway_service.store.search import drivers

router = APIRouter(tags=["privacy"])


class AuditEntry(Schema):
    id: str
    at: datetime
    key_id: str
    key_name: str
    action: str
    subject: str | None
    """The id of what it was done to."""
    details: dict[str, Any] | None
    """Of a change, its `before` and `after`. Null once a driver whom they name is erased."""

    @classmethod
    def of(cls, row: tables.AuditEntry) -> Self:
        return cls.model_validate(vars(row) | {"at": wall_time(row.created_at)})


@router.get("/audit")
def list_audit(
    caller: Admin,
    pager: Paged,
    between: Between,
    action: AnyOf[Name] = None,
    subject: AnyOf[Id] = None,
    key_id: AnyOf[Id] = None,
    key_name: AnyOf[Name] = None,
    search: Annotated[
        Name | None, Query(description="Part of an action, a key's name, a subject or its name")
    ] = None,
) -> Page[AuditEntry]:
    """Who saw evidence, exported, or changed a score or who sees it. Newest first."""
    rows = tables.AuditEntry
    query = caller.select(rows).where(*any_of({rows.action: action, rows.subject: subject}))
    query = query.where(*any_of({rows.key_id: key_id, rows.key_name: key_name}))
    if search:
        parts = (
            rows.action.icontains(search.replace(" ", "_"), autoescape=True),
            rows.key_name.icontains(search, autoescape=True),
            rows.subject.icontains(search, autoescape=True),
        )
        query = query.where(or_(*parts, rows.subject.in_(drivers(caller.key, search))))
    with caller.read() as session:
        query = query.where(*between.where(session, caller.fleet_id, rows.created_at))
        order = rows.created_at, rows.id
        return pager.query(session, query, order, AuditEntry.of, newest_first=True)
