"""A synthetic fleet to look around in."""

from fastapi import APIRouter, Response
from sqlalchemy import select

from gazeway_service.api.access import Admin
from gazeway_service.fleet import erasure
from gazeway_service.ingest import demo
from gazeway_service.store.tables import Driver

router = APIRouter(tags=["fleet"])


@router.post("/demo", status_code=202, response_class=Response)
def add_demo(caller: Admin) -> None:
    """Add five drivers marked `synthetic`, who are scored within seconds. They send no webhooks."""
    made = list(demo.trips())
    with caller.write() as session:
        demo.add_fleet(session, caller.fleet_id, made)
        caller.audit(session, "added_demo")


@router.delete("/demo", status_code=204)
def remove_demo(caller: Admin) -> None:
    synthetic = select(Driver).filter_by(fleet_id=caller.fleet_id, synthetic=True)
    with caller.write() as session:
        for driver in session.scalars(synthetic).all():
            erasure.erase_driver(session, driver)
        caller.audit(session, "removed_demo")
