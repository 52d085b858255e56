"""Who is calling, and what they may do."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy.orm import Session

from gazeway_service.gateway import Gateway
from gazeway_service.store import keys
from gazeway_service.store.database import Row, owned
from gazeway_service.store.tables import AuditEntry, Key

_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


@dataclass(frozen=True)
class Caller:
    gateway: Gateway
    key: Key

    @property
    def fleet_id(self) -> str:
        return self.key.fleet_id

    def read(self) -> AbstractContextManager[Session]:
        return self.gateway.database.read()

    def write(self) -> AbstractContextManager[Session]:
        return self.gateway.database.write(self.fleet_id)

    def audit(self, session: Session, action: str, subject: str | None = None) -> None:
        who = {"fleet_id": self.fleet_id, "key_id": self.key.id, "key_name": self.key.name}
        session.add(AuditEntry(**who, action=action, subject=subject))

    def audit_now(self, action: str, subject: str | None = None) -> None:
        """Before anything is shown, so that no look goes unrecorded."""
        with self.write() as session:
            self.audit(session, action, subject)

    def find(self, session: Session, table: type[Row], row_id: str) -> Row:
        return owned(session, table, self.fleet_id, row_id)


def _needs(scope: keys.Scope) -> Callable[..., Caller]:
    def caller(request: Request, bearer: _Bearer) -> Caller:
        gateway: Gateway = request.app.state.gateway
        with gateway.database.read() as session:
            key = keys.find(session, bearer.credentials) if bearer else None
        if key is None:
            detail = "Send a valid key as `Authorization: Bearer KEY`."
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        if not request.app.state.rate_limit.allows(key.id):
            raise HTTPException(429, "This key is sending too many requests.", {"Retry-After": "1"})
        if not keys.allows(key, scope):
            raise HTTPException(403, f"This needs a key with the scope `{scope}`.")
        return Caller(gateway, key)

    return caller


def publisher_if_any(request: Request, bearer: _Bearer) -> Caller | None:
    return _needs("publish")(request, bearer) if bearer else None


Admin = Annotated[Caller, Depends(_needs("admin"))]
Reader = Annotated[Caller, Depends(_needs("read"))]
Reviewer = Annotated[Caller, Depends(_needs("review"))]
Calibrator = Annotated[Caller, Depends(_needs("calibrate"))]
Publisher = Annotated[Caller, Depends(_needs("publish"))]
