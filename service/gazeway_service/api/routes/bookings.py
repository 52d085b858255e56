"""Assignments from the export of a booking or dispatch system."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from gazeway_models.errors import InputError
from gazeway_models.files.assignments import BOOKINGS
from gazeway_models.files.export_table import References
from gazeway_models.files.statuses import plain
from gazeway_service.api import parsing, waits
from gazeway_service.api.access import Assigner
from gazeway_service.api.import_query import WORKBOOK, ImportQuery, Names
from gazeway_service.api.inputs import text_body
from gazeway_service.fleet.bookings.importing import Imported, import_bookings
from gazeway_service.store.tables import Recording

router = APIRouter(tags=["assignments"])


class BookingsQuery(ImportQuery):
    driven: Names = []
    """A status of a booking that takes place. It is remembered for this header."""
    cancelled: Names = []
    """Likewise, of one that does not."""
    references: References | None = None
    """Whether a reference names one booking for good. It is remembered for this header."""
    skip: Annotated[list[int], Field(max_length=1000)] = []
    """A line to leave out."""


@router.post(
    "/assignments/import", openapi_extra=text_body("text/csv", WORKBOOK), response_model=Imported
)
async def import_assignments(
    given: Annotated[BookingsQuery, Query()], request: Request, caller: Assigner
) -> Response:
    """A booking or dispatch system's CSV or .xlsx, as the whole body. A refusal stores nothing."""
    driven, cancelled = set(map(plain, given.driven)), set(map(plain, given.cancelled))
    if both := driven & cancelled:
        raise InputError(f"The status `{min(both)}` cannot be both `driven` and `cancelled`.")
    statuses = dict.fromkeys(driven, "driven") | dict.fromkeys(cancelled, "cancelled")
    options = given.options(BOOKINGS, statuses=statuses, references=given.references)
    work = partial(import_bookings, options=options, skip=set(given.skip))
    answer = await run_in_threadpool(
        parsing.imported, work, caller.gateway.database, caller.key, await request.body()
    )
    await waits.settled(caller, 0 if given.preview else given.wait, ~Recording.learned_from)
    return Response(answer, media_type="application/json")
