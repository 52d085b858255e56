"""Vehicles' speeds from a telematics system, before or after their video."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from gazeway_models.files.export_table import Unit
from gazeway_models.files.telematics_columns import TELEMATICS
from gazeway_service.api import parsing, waits
from gazeway_service.api.access import Admin, Assigner, Caller
from gazeway_service.api.import_query import WORKBOOK, ImportQuery
from gazeway_service.api.inputs import Id, PathId, Wait, text_body
from gazeway_service.api.periods import Between
from gazeway_service.ingest import telematics
from gazeway_service.ingest.telematics_import import Telematics, import_telematics
from gazeway_service.store.tables import FOREVER, Recording, Vehicle

router = APIRouter(tags=["vehicles"])
_BODY = text_body("text/csv", WORKBOOK, "application/gpx+xml", "text/plain")


class ExportQuery(ImportQuery):
    unit: Unit | None = None
    """Of a column of speeds whose title names none."""


class FleetExportQuery(ExportQuery):
    vehicle_id: Id | None = None
    """For a file that names none."""


@router.post("/telematics", openapi_extra=_BODY, response_model=Telematics)
async def post_telematics(
    given: Annotated[FleetExportQuery, Query()], request: Request, caller: Assigner
) -> Response:
    """A CSV or .xlsx of any number of vehicles, or one's GPX or NMEA, as the whole body."""
    return await _post(caller, await request.body(), given.vehicle_id, given)


@router.post("/vehicles/{vehicle_id}/telematics", openapi_extra=_BODY, response_model=Telematics)
async def post_vehicle_telematics(
    vehicle_id: PathId, given: Annotated[ExportQuery, Query()], request: Request, caller: Assigner
) -> Response:
    """As `POST /telematics`. The rows of other vehicles are left out."""
    return await _post(caller, await request.body(), vehicle_id, given)


@router.delete("/vehicles/{vehicle_id}/telematics", status_code=204)
async def delete_telematics(
    vehicle_id: PathId, caller: Admin, between: Between, wait: Wait = 10
) -> None:
    """That of each hour which the period touches."""

    def apply() -> None:
        with caller.write() as session:
            caller.find(session, Vehicle, vehicle_id)
            start, end = between.seconds(session, caller.fleet_id)
            telematics.remove(session, caller.fleet_id, vehicle_id, start or 0, end or FOREVER)
            caller.audit(session, "deleted_telematics", vehicle_id)

    await run_in_threadpool(apply)
    await waits.settled(caller, wait, Recording.vehicle_id == vehicle_id)


async def _post(
    caller: Caller, content: bytes, vehicle_id: str | None, given: ExportQuery
) -> Response:
    options = given.options(TELEMATICS, unit=given.unit)
    work = partial(import_telematics, options=options, vehicle_id=vehicle_id)
    database = caller.gateway.database
    answer = await run_in_threadpool(parsing.imported, work, database, caller.key, content)
    await waits.settled(caller, 0 if given.preview else given.wait)
    return Response(answer, media_type="application/json")
