"""Guided calibration, and the profiles that it and ordinary driving make."""

from datetime import datetime
from typing import Any, Literal, Self

from fastapi import APIRouter, Request, Response
from pydantic import Field, ValidationError
from sqlalchemy import select
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from gazeway_models.errors import InputError, NotFoundError, describe
from gazeway_models.files.labels import read_labels
from gazeway_models.files.tables import ESTIMATOR as TABLE
from gazeway_models.observation import Angles, Seat
from gazeway_models.training.guided import Quality
from gazeway_models.zones import profile as stored
from gazeway_service.api import waits
from gazeway_service.api.access import Admin, Calibrator, Caller, Reader
from gazeway_service.api.inputs import Id, PathId, Wait
from gazeway_service.api.intake import ForDriver, accept, documented
from gazeway_service.api.paging import Page, Paged
from gazeway_service.schemas import Schema, Status, wall_time
from gazeway_service.scoring.calibration import CalibrationRequest
from gazeway_service.store import fleets, forests, profiles, tables, timelines
from gazeway_service.store.tables import NO_VEHICLE, Driver, Recording

router = APIRouter(tags=["profiles"])


class ProfileSummary(Schema):
    id: str
    driver_id: str
    vehicle_id: str | None
    version: int
    """Rises with each profile of this driver in this vehicle."""
    origin: Literal["learned", "guided", "imported"]
    estimator: str
    seat: Seat
    calibration: stored.Calibration
    classifier: stored.Method
    seconds: float
    road: Angles
    zones: dict[str, Angles]
    quality: Quality | None
    updated_at: datetime

    @classmethod
    def of(cls, row: tables.StoredProfile) -> Self:
        names = ("id", "driver_id", "version", "origin", "quality")
        values = {name: getattr(row, name) for name in names}
        values |= {"vehicle_id": row.vehicle_id or None, "updated_at": wall_time(row.updated_at)}
        return cls.model_validate(row.body | values)


class Calibration(Schema):
    id: str
    status: Status
    error: str | None
    profile: ProfileSummary | None
    quality: Quality | None


class CalibrationForm(ForDriver):
    labels: bytes
    """A CSV with `zone`, `start` and `end`."""
    classifier: stored.Method | None = None
    """By default `forest` on the forest backend, and otherwise `default`."""
    min_ratio: float = Field(default=1, ge=1)


@router.post(
    "/drivers/{driver_id}/calibrations",
    status_code=201,
    responses={202: {"model": Calibration, "description": "Not ended within `wait`"}},
    openapi_extra=documented(CalibrationForm),
)
async def post_calibration(
    driver_id: PathId, request: Request, response: Response, caller: Calibrator, wait: Wait = 120
) -> Calibration:
    """Calibrate from a clip with 2 to 3 s on each zone. A useless one is refused with 422."""

    def details(session: Session, form: CalibrationForm, _: object) -> dict[str, Any]:
        labels = read_labels(form.labels, fleets.rules_of(session, caller.fleet_id).zones)
        job = CalibrationRequest(
            labels=labels, classifier=form.classifier, min_ratio=form.min_ratio
        )
        return {"source": "calibration", "request": job.model_dump()}

    row = await accept(request, caller, {"driver_id": driver_id}, CalibrationForm, details)
    await run_in_threadpool(caller.audit_now, "calibrated", row.id, driver_id=driver_id)
    response.headers["Location"] = f"/calibrations/{row.id}"
    if await waits.ended(caller, row.id, wait):
        await waits.settled(
            caller, min(wait, 10), timelines.driven_by(caller.fleet_id, [driver_id])
        )
    calibration = await run_in_threadpool(_calibration, caller, row.id)
    if calibration.error:
        raise InputError(calibration.error)
    if calibration.status != "done":
        response.status_code = 202
    return calibration


@router.get("/calibrations/{calibration_id}")
def get_calibration(calibration_id: PathId, caller: Reader) -> Calibration:
    return _calibration(caller, calibration_id)


@router.get("/drivers/{driver_id}/profiles")
def list_profiles(driver_id: PathId, caller: Reader, pager: Paged) -> Page[ProfileSummary]:
    """Newest first. Each vehicle uses its newest, with what has been learned since."""
    query = select(tables.StoredProfile).filter_by(fleet_id=caller.fleet_id, driver_id=driver_id)
    order = tables.StoredProfile.updated_at, tables.StoredProfile.id
    with caller.read() as session:
        caller.find(session, Driver, driver_id)
        return pager.query(session, query, order, ProfileSummary.of, newest_first=True)


@router.post(
    "/drivers/{driver_id}/profiles",
    status_code=201,
    openapi_extra={
        "requestBody": {
            "required": True,
            "content": {
                "application/json": {"schema": {"$ref": "#/components/schemas/ProfileFile"}}
            },
        }
    },
)
async def import_profile(
    driver_id: PathId,
    request: Request,
    caller: Admin,
    vehicle_id: Id | None = None,
    wait: Wait = 10,
) -> ProfileSummary:
    """Store a profile that was exported, or made by `gazeway calibrate`."""

    def store(content: bytes) -> ProfileSummary:
        try:
            profile = stored.Profile.model_validate_json(content)
        except ValidationError as error:
            raise InputError(f"This is not a profile: {describe(error.errors())}") from error
        gateway = caller.gateway
        usable = {gateway.estimator("onnx"), gateway.estimator("forest"), *gateway.running}
        if profile.estimator not in {*usable, TABLE}:
            names = " and ".join(f"`{name}`" for name in sorted(usable))
            raise InputError(f"The profile is for `{profile.estimator}`, but this runs {names}.")
        with caller.write() as session:
            vehicle = vehicle_id and fleets.vehicle(session, caller.fleet_id, vehicle_id)
            if vehicle and not vehicle.configured:
                fleets.configure(vehicle, seat=profile.seat)
            owner = caller.fleet_id, driver_id, vehicle_id or NO_VEHICLE
            row = profiles.save(session, *owner, profile, "imported")
            profiles.rescore_provisional(session, row)
            session.flush()
            caller.audit(session, "imported_profile", row.id, driver_id=driver_id)
            if profile.guide and profile.guide.shapes:
                forests.retrain(session, caller.fleet_id, profile.estimator, profile.seat)
            return ProfileSummary.of(row)

    answer = await run_in_threadpool(store, await request.body())
    await waits.settled(caller, wait, timelines.driven_by(caller.fleet_id, [driver_id]))
    return answer


@router.get("/profiles/{profile_id}")
def get_profile(profile_id: PathId, caller: Reader) -> ProfileSummary:
    with caller.read() as session:
        return ProfileSummary.of(caller.find(session, tables.StoredProfile, profile_id))


class ProfileFile(stored.Profile):
    """The whole profile, as `gazeway analyze --profile` reads it."""


@router.get("/profiles/{profile_id}/export")
def export_profile(profile_id: PathId, caller: Admin) -> ProfileFile:
    with caller.read() as session:
        profile = caller.find(session, tables.StoredProfile, profile_id).whole()
    caller.audit_now("exported_profile", profile_id)
    return ProfileFile.model_construct(**dict(profile))


@router.delete("/profiles/{profile_id}", status_code=204)
def delete_profile(profile_id: PathId, caller: Admin) -> None:
    """The one before it is used again. Results that it gave stay as they are."""
    with caller.write() as session:
        profiles.remove(session, row := caller.find(session, tables.StoredProfile, profile_id))
        caller.audit(session, "deleted_profile", profile_id, driver_id=row.driver_id)


def _calibration(caller: Caller, calibration_id: str) -> Calibration:
    with caller.read() as session:
        row = caller.find(session, Recording, calibration_id)
        if row.source != "calibration":
            raise NotFoundError(f"There is no calibration with the id {calibration_id!r}.")
        made = select(tables.StoredProfile).filter_by(
            fleet_id=row.fleet_id, driver_id=row.named_driver
        )
        profile = next(
            (ProfileSummary.of(p) for p in session.scalars(made) if row.id in p.sources), None
        )
    quality = profile.quality if profile else None
    return Calibration(
        id=row.id, status=row.status, error=row.error, profile=profile, quality=quality
    )
