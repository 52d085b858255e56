"""Every error as RFC 9457 problem details."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from obstore.exceptions import BaseError as BlobError
from pydantic import BaseModel, ConfigDict
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from gazeway_models.errors import ConflictError, ForbiddenError, InputError, NotFoundError, describe
from gazeway_service.api import validation
from gazeway_service.store.database import DATABASE_AWAY
from gazeway_workers.blobs import StoreUnavailableError
from gazeway_workers.queue.base import QueueUnavailableError

MEDIA_TYPE = "application/problem+json"
_STATUSES = {InputError: 422, ForbiddenError: 403, NotFoundError: 404, ConflictError: 409}
_AWAY = *DATABASE_AWAY, BlobError, OSError, StoreUnavailableError, QueueUnavailableError

log = logging.getLogger(__name__)


class Problem(BaseModel):
    model_config = ConfigDict(extra="allow")  # what RFC 9457 calls extension members

    type: str = "about:blank"
    title: str
    status: int
    detail: str


def problem(
    status: int, detail: str, headers: Mapping[str, str] | None = None, **members: Any
) -> JSONResponse:
    detail = detail.encode(errors="replace").decode()  # it may quote half a surrogate pair
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, **members)
    return JSONResponse(body.model_dump(mode="json"), status, headers, MEDIA_TYPE)


def install(app: FastAPI) -> None:
    expected = (*_STATUSES, HTTPException, RequestValidationError, ClientDisconnect)
    for kind in (*expected, *_AWAY, Exception):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> JSONResponse:
    match error:
        case HTTPException():
            return problem(error.status_code, error.detail, error.headers)
        case RequestValidationError():
            return problem(422, describe(validation.plain(error.errors())))
        case InputError() | ForbiddenError() | NotFoundError() | ConflictError():
            return problem(_STATUSES[type(error)], str(error), **error.members)
        case ClientDisconnect():
            return problem(400, "The connection closed before the request was complete.")
        case _ if isinstance(error, _AWAY):
            log.warning("%s", str(error).partition("\n")[0])
            return problem(503, "The storage or the queue is unavailable.", {"Retry-After": "5"})
    return problem(500, "Something went wrong; the gateway's log has the details.")
