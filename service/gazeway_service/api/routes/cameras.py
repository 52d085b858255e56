"""How each vehicle's camera is doing, from its newest driving and from its agent."""

import time
from datetime import datetime
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Query
from sqlalchemy import Select, and_, func, select
from sqlalchemy.orm import Session, aliased

from gazeway_models.vision.belt_side import contradicts
from gazeway_service.api.access import Reader
from gazeway_service.api.inputs import AnyOf, GroupFilter, Id, Name, RetiredFilter
from gazeway_service.api.paging import FinelyPaged, Page, any_of
from gazeway_service.api.routes import agents
from gazeway_service.schemas import Schema, wall_time
from gazeway_service.store import fleets
from gazeway_service.store.standings import WEEK
from gazeway_service.store.tables import Agent, StoredEvent, StoredTally, Vehicle, unindexed

router = APIRouter(tags=["vehicles"])

# The most urgent first.
Status = Literal[
    "blocked",
    "no_picture",
    "wrong_seat",
    "badly_aimed",
    "too_dark",
    "no_face",
    "silent",
    "ok",
    "unused",
]
_ORDER: tuple[Status, ...] = get_args(Status)
_OF_AGENT: dict[str, Status] = {
    "camera_blocked": "blocked",
    "no_picture": "no_picture",
    "frozen": "no_picture",
    "too_dark": "too_dark",
    "no_face": "no_face",
    "silent": "silent",
}
RECENT = 600.0  # seconds up to a vehicle's last move, over which its view is judged


class CameraState(Schema):
    vehicle_id: str
    status: Status
    """`silent` is an agent that is, or no recording from the last 7 days. `badly_aimed` is a
    `coverage` under the fleet's `min_ranked_coverage`, and `blocked` the same with a covered lens.
    `wrong_seat` is a belt in its clips that `seat` and `mirrored` would put on the other side.
    Any other trouble is what its agent reports now."""
    coverage: float | None
    """The share of its last ten minutes on the move in which it saw the driver."""
    heard_at: datetime | None
    """The end of its newest scored time, or its agent's last report."""
    agent: bool


@router.get("/cameras")
def list_cameras(
    caller: Reader,
    pager: FinelyPaged,
    vehicle_id: AnyOf[Id] = None,
    search: Annotated[Name | None, Query(description="Part of a vehicle's id")] = None,
    group: GroupFilter = None,
    retired: RetiredFilter = None,
    trouble: Annotated[bool, Query(description="Without the `ok` and the `unused`")] = False,
) -> Page[CameraState]:
    """One for each vehicle, the most urgent first."""
    with caller.read() as session:
        query = caller.select(Vehicle, session, group).where(
            fleets.retired_is(Vehicle, retired), *any_of({Vehicle.id: vehicle_id})
        )
        if search:
            query = query.where(Vehicle.id.icontains(search, autoescape=True))
        found = _cameras(session, caller.fleet_id, query)
    wanted = [camera for camera in found if not (trouble and camera.status in ("ok", "unused"))]
    return pager.listed(sorted(wanted, key=lambda c: (_ORDER.index(c.status), c.vehicle_id)))


def _cameras(session: Session, fleet_id: str, vehicles: Select[Vehicle]) -> list[CameraState]:
    least, now = fleets.options_of(session, fleet_id).min_ranked_coverage, time.time()
    reports = select(Agent.vehicle_id, Agent.heard_at, agents.status_at(now))
    heard = {row[0]: row[1:] for row in session.execute(reports.where(Agent.fleet_id == fleet_id))}
    sides = vehicles.with_only_columns(
        Vehicle.id, Vehicle.belt_side, Vehicle.seat, Vehicle.mirrored
    )
    wrong_seat = {row[0] for row in session.execute(sides) if contradicts(*row[1:])}
    found = []
    for name, last, moving, observed, covered in session.execute(_recent(fleet_id, vehicles)):
        reported, sight = heard.get(name, (0, ""))
        newest, coverage = max(last or 0, reported), round(observed / moving, 3) if moving else None
        status: Status = "ok" if newest else "unused"
        if coverage is not None and coverage < least:
            status = "badly_aimed" if not covered else "ok" if sight == "ok" else "blocked"
        if newest and newest < now - WEEK:
            status = "silent"
        if name in wrong_seat and status != "blocked":
            status = "wrong_seat"
        status = min(status, _OF_AGENT.get(sight, status), key=_ORDER.index)
        at = wall_time(newest) if newest else None
        found.append(
            CameraState(
                vehicle_id=name, status=status, coverage=coverage, heard_at=at, agent=bool(sight)
            )
        )
    return found


def _recent(fleet_id: str, vehicles: Select[Vehicle]) -> Select[str, float, float, float, bool]:
    """Each one's id, newest time, recent sums, and whether its lens was covered in those."""
    rows, events = aliased(StoredTally), StoredEvent
    newest = select(rows.end).where(rows.fleet_id == fleet_id, rows.vehicle_id == Vehicle.id)
    newest = newest.order_by(rows.start.desc()).limit(1)
    ends = vehicles.with_only_columns(
        Vehicle.id,
        newest.scalar_subquery().label("last"),
        (newest.where(rows.moving > 0).scalar_subquery() - RECENT).label("since"),
    ).cte()
    ends = ends.prefix_with("MATERIALIZED")  # or each use of a column would look it up again
    covered = select(events.id).where(
        events.fleet_id == fleet_id,
        events.vehicle_id == ends.c.id,
        events.at.between(ends.c.since - RECENT, ends.c.last),
        unindexed(events.type) == "camera_blocked",
        ~events.withdrawn,
    )
    tallies = StoredTally
    its = tallies.fleet_id == fleet_id, tallies.vehicle_id == ends.c.id
    sums = func.sum(tallies.moving), func.sum(tallies.observed)
    return (
        select(ends.c.id, ends.c.last, *sums, covered.exists())
        .outerjoin_from(ends, tallies, and_(*its, tallies.start >= ends.c.since))
        .group_by(ends.c.id, ends.c.last, ends.c.since)
    )
