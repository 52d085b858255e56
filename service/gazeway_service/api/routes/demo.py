"""A synthetic fleet to look around in."""

from fastapi import APIRouter, BackgroundTasks, Response
from sqlalchemy import select
from starlette.concurrency import run_in_threadpool

from gazeway_service.api import waits
from gazeway_service.api.access import Admin, Caller
from gazeway_service.ingest import demo
from gazeway_service.store.tables import Recording

router = APIRouter(tags=["fleet"])
SCORING_SECONDS = 120


@router.post("/demo", status_code=202, response_class=Response)
def add_demo(caller: Admin, later: BackgroundTasks) -> None:
    """Add five drivers marked `synthetic`, with cars and rentals. They send no webhooks.

    They are scored within seconds, and some of their events are then reviewed.
    """
    made = list(demo.trips())
    with caller.write() as session:
        if demo.add_fleet(session, caller.fleet_id, made):
            later.add_task(_review_once_scored, caller)
        caller.audit(session, "added_demo")


@router.delete("/demo", status_code=204)
def remove_demo(caller: Admin) -> None:
    with caller.write() as session:
        demo.remove_fleet(session, caller.fleet_id)
        caller.audit(session, "removed_demo")


async def _review_once_scored(caller: Caller) -> None:
    def review() -> None:
        with caller.write() as session:
            demo.add_reviews(session, caller.fleet_id)

    waiting = select(Recording.id).filter_by(fleet_id=caller.fleet_id, source="demo")
    waiting = waiting.where(Recording.stale > 0).limit(1)
    await waits.until(caller, lambda session: not session.scalar(waiting), SCORING_SECONDS)
    await run_in_threadpool(review)
