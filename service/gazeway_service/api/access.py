"""Who is calling, and what they may do."""

from collections.abc import Callable, Sequence, Set
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Annotated, Any, TypeVar, get_args

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import ColumnElement, Select, false, select
from sqlalchemy.orm import Session

from gazeway_models.errors import NotFoundError
from gazeway_service.fleet.reviews import BY_DRIVER
from gazeway_service.gateway import Gateway
from gazeway_service.ingest.arrival import Origin
from gazeway_service.store import audit, events, keys, reach
from gazeway_service.store.tables import (
    NO_VEHICLE,
    Base,
    Coaching,
    Driver,
    Evidence,
    Group,
    Key,
    Link,
    StoredEvent,
)

Row = TypeVar("Row", bound=Base)
Credential = TypeVar("Credential", Key, Link)
_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


@dataclass(frozen=True)
class Caller:
    gateway: Gateway
    key: Key

    @property
    def fleet_id(self) -> str:
        return self.key.fleet_id

    @property
    def held(self) -> bool:
        return bool(self.key.vehicle_id or self.key.groups)

    def read(self) -> AbstractContextManager[Session]:
        return self.gateway.database.read()

    def write(self) -> AbstractContextManager[Session]:
        return self.gateway.database.write(self.fleet_id)

    def audit(
        self, session: Session, action: str, subject: str | None = None, **details: object
    ) -> None:
        """In the transaction that makes the change."""
        audit.add(session, self.key, action, subject, **details)

    def audit_now(self, action: str, subject: str | None = None, **details: object) -> None:
        """Before anything is shown, so that no look goes unrecorded."""
        with self.write() as session:
            self.audit(session, action, subject, **details)

    def select(
        self, table: type[Row], session: Session | None = None, groups: Sequence[str] | None = None
    ) -> Select[Row]:
        """The fleet's rows that this key may see, and of those the ones in any of `groups`."""
        query = (
            select(table).filter_by(fleet_id=self.fleet_id).where(reach.visible(self.key, table))
        )
        if session and groups:
            query = query.where(self.in_groups(session, groups, table))
        return query

    def in_groups(
        self, session: Session, groups: Sequence[str], table: type[Base]
    ) -> ColumnElement[bool]:
        for group_id in groups:
            self.find(session, Group, group_id)
        return reach.in_groups(self.fleet_id, groups, table)

    def find(self, session: Session, table: type[Row], row_id: str) -> Row:
        """One that the key may not see is not found, just as a missing one."""
        if (row := session.scalar(self.select(table).filter_by(id=row_id))) is None:
            kind = table.__name__.removeprefix("Stored").lower()
            raise NotFoundError(f"There is no {kind} with the id {row_id!r}.")
        return row

    def may_see(self, session: Session, item: Evidence) -> bool:
        """Given that its event is found."""
        return not events.is_withheld(session, item)

    def check_sending(self, session: Session, vehicle_ids: Set[str]) -> None:
        reach.check_sending(session, self.key, vehicle_ids)

    def origin(self, session: Session, **given: Any) -> Origin:
        """What a recording is sent for, if the key may. A vehicle's key need not name it."""
        values = {name: value for name, value in given.items() if value is not None}
        origin = replace(Origin(vehicle_id=self.key.vehicle_id or NO_VEHICLE), **values)
        origin = replace(origin, sent_by=self.key.name)
        if origin.vehicle_id:
            self.check_sending(session, {origin.vehicle_id})
        elif self.key.groups and not session.scalar(
            self.select(Driver).filter_by(id=origin.driver_id)
        ):
            raise HTTPException(403, "This key needs a vehicle or a driver of its groups.")
        return origin


@dataclass(frozen=True)
class LinkHolder(Caller):
    """A driver who came by their link. Every query is held to them, and to what counts for them."""

    link: Link

    def select(
        self, table: type[Row], session: Session | None = None, groups: Sequence[str] | None = None
    ) -> Select[Row]:
        query, rows = super().select(table), StoredEvent
        if table is Driver:
            return query.filter_by(id=self.link.driver_id)
        if table is Coaching:
            return query.filter_by(driver_id=self.link.driver_id)
        if table is StoredEvent:
            firm = rows.counted, ~rows.withdrawn, ~rows.tentative
            return query.filter_by(driver_id=self.link.driver_id).where(*firm)
        return query.where(false())

    def may_see(self, session: Session, item: Evidence) -> bool:
        return events.shows_only(session, item, self.link.driver_id)


def _admit(request: Request, found: Credential | None, kind: str) -> Credential:
    challenge = {"WWW-Authenticate": "Bearer"}
    if found is None:
        raise HTTPException(401, f"Send a valid {kind} as `Authorization: Bearer KEY`.", challenge)
    if keys.has_expired(found):
        raise HTTPException(401, f"This {kind} has expired.", challenge)
    if not request.app.state.rate_limit.allows(found.id):
        raise HTTPException(429, f"This {kind} is sending too many requests.", {"Retry-After": "1"})
    return found


def _needs(*scopes: keys.Scope) -> Callable[..., Caller]:
    def caller(request: Request, bearer: _Bearer) -> Caller:
        gateway: Gateway = request.app.state.gateway
        with gateway.database.read() as session:
            key = _admit(request, keys.find(session, bearer.credentials) if bearer else None, "key")
        gateway.key_uses.note(key)
        if not any(keys.allows(key, scope) for scope in scopes):
            raise HTTPException(403, f"This needs a key with the scope `{'` or `'.join(scopes)}`.")
        return Caller(gateway, key)

    return caller


def _link_holder(request: Request, bearer: _Bearer) -> LinkHolder:
    gateway: Gateway = request.app.state.gateway
    with gateway.database.read() as session:
        found = keys.find_link(session, bearer.credentials) if bearer else None
    link = _admit(request, found, "driver's link")
    as_key = Key(id=link.id, fleet_id=link.fleet_id, name=BY_DRIVER, scopes=[])
    return LinkHolder(gateway, as_key, link)


def publisher_if_any(request: Request, bearer: _Bearer) -> Caller | None:
    return _needs("publish")(request, bearer) if bearer else None


Admin = Annotated[Caller, Depends(_needs("admin"))]
Reader = Annotated[Caller, Depends(_needs("read"))]
Reviewer = Annotated[Caller, Depends(_needs("review"))]
Calibrator = Annotated[Caller, Depends(_needs("calibrate"))]
Publisher = Annotated[Caller, Depends(_needs("publish"))]
Assigner = Annotated[Caller, Depends(_needs("assign"))]
ReaderOrAssigner = Annotated[Caller, Depends(_needs("read", "assign"))]
ReaderOrPublisher = Annotated[Caller, Depends(_needs("read", "publish"))]
AnyKey = Annotated[Caller, Depends(_needs(*get_args(keys.Scope)))]
Linked = Annotated[LinkHolder, Depends(_link_holder)]
