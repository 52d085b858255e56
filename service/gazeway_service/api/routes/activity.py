"""What the dashboard asks around recordings: what is under way, and a spare stream."""

from datetime import datetime

from fastapi import APIRouter
from sqlalchemy import SQLColumnExpression, func, select
from starlette.concurrency import run_in_threadpool

from gazeway_models.attention.events import BLIND
from gazeway_models.errors import ConflictError
from gazeway_service.api import waits
from gazeway_service.api.access import Calibrator, Reader
from gazeway_service.api.inputs import Id, PathId
from gazeway_service.fleet import corrections
from gazeway_service.schemas import Schema, wall_time
from gazeway_service.store import reach, timelines
from gazeway_service.store.tables import LISTED, Recording, StoredEvent, StoredTally, unindexed
from gazeway_service.store.tables.timeline import UNFINISHED

router = APIRouter(tags=["recordings"])
# A stream's first frames can arrive before its speed does, and so count as moving.
MOVING_SECONDS = 5.0
END_SECONDS = 30.0


class Activity(Schema):
    analysing: int
    """Recordings that are queued or processing."""
    rescoring: int
    last_seen: datetime | None
    """The end of the newest recording."""


@router.get("/activity")
def get_activity(
    caller: Reader, driver_id: Id | None = None, vehicle_id: Id | None = None
) -> Activity:
    """The work under way for the fleet, a driver or a vehicle. It is cheap to poll."""
    rows, fleet_id = Recording, caller.fleet_id
    theirs = [reach.visible(caller.key, rows), rows.source != "calibration"]
    theirs += [timelines.driven_by(fleet_id, [driver_id])] if driver_id else []
    theirs += [rows.vehicle_id == vehicle_id] if vehicle_id else []
    # So that each query keeps to the index that finds the fewest.
    by_other_index = unindexed(rows.fleet_id) == fleet_id
    newest = select(rows.ended_at).where(*theirs).order_by(rows.ended_at.desc()).limit(1)
    newest = newest.where(by_other_index if driver_id else rows.fleet_id == fleet_id)
    with caller.read() as session:

        def count(*which: SQLColumnExpression[bool]) -> int:
            query = select(func.count()).select_from(rows).where(by_other_index, *theirs, *which)
            return session.scalars(query).one()

        last = session.scalar(newest if driver_id or vehicle_id else newest.where(LISTED))
        return Activity(
            analysing=count(rows.state.in_(UNFINISHED)),
            rescoring=count(rows.stale > 0, rows.is_in(["done"])),
            last_seen=wall_time(last) if last else None,
        )


@router.post("/recordings/{recording_id}/discard", status_code=204)
async def discard_stream(recording_id: PathId, caller: Calibrator) -> None:
    """Delete a stream that this key sent from a standing car, and keep its calibration.

    It waits up to 30 s for the stream to end.
    """

    def check() -> None:
        with caller.read() as session:
            row = caller.find(session, Recording, recording_id)
        if (row.source, row.sent_by) != ("live", caller.key.name):
            raise ConflictError("Only a stream that this key sent can be discarded.")

    def discard() -> None:
        moved = select(func.sum(StoredTally.moving)).filter_by(recording_id=recording_id)
        accusing = select(StoredEvent.id).filter_by(recording_id=recording_id, withdrawn=False)
        accusing = accusing.where(unindexed(StoredEvent.type).not_in(BLIND))
        with caller.write() as session:
            row = caller.find(session, Recording, recording_id)
            if not row.ended:
                raise ConflictError("The stream has not ended.")
            if (session.scalar(moved) or 0) > MOVING_SECONDS or session.scalar(accusing.limit(1)):
                raise ConflictError(
                    "The car moved in this stream, or it has an event: ask an admin to delete it."
                )
            corrections.erase(session, row)
            caller.audit(session, "discarded_stream", recording_id)

    await run_in_threadpool(check)
    await waits.ended(caller, recording_id, END_SECONDS)
    await run_in_threadpool(discard)
