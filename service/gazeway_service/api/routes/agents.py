"""The agents in vehicles: their setup and reports, and how the fleet sees their health."""

import time
from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from sqlalchemy import ColumnElement, case
from starlette.concurrency import run_in_threadpool

from gazeway_models.errors import NotFoundError
from gazeway_service.api.access import Publisher, Reader
from gazeway_service.api.inputs import AnyCaseSeat, GroupFilter, PathId
from gazeway_service.api.paging import Page, Paged
from gazeway_service.api.routes.live import Live, present_state
from gazeway_service.ingest.live.bus import vehicle_channel
from gazeway_service.ingest.live.messages import State
from gazeway_service.ingest.presence import SILENT_SECONDS, Presence
from gazeway_service.schemas import Schema, wall_time
from gazeway_service.store import agents, tables
from gazeway_workers.agent.batch import Estimator
from gazeway_workers.agent.messages import AgentHealth, AgentReply, AgentReport, AgentSetup, Sight

router = APIRouter(tags=["agents"])
Status = Literal[Sight, "silent"]


class Agent(Schema):
    vehicle_id: str
    status: Status
    """What its camera shows, or `silent` if it has not reported for 90 s and did not stop."""
    since: datetime
    heard_at: datetime
    health: AgentHealth
    """As of then."""


class LiveAgent(Agent):
    now: State | None = None


@router.get("/agents")
def list_agents(
    caller: Reader,
    pager: Paged,
    status: Annotated[
        list[Status] | None, Query(description="Only those with any of these")
    ] = None,
    unheard_seconds: Annotated[
        float, Query(ge=0, le=1e9, description="Only those not heard for so long")
    ] = 0,
    group: GroupFilter = None,
) -> Page[Agent]:
    row, now = tables.Agent, time.time()
    with caller.read() as session:
        query = caller.select(row, session, group)
        if unheard_seconds:
            query = query.where(row.heard_at <= now - unheard_seconds)
        if status:
            query = query.where(status_at(now).in_(status))
        return pager.query(
            session, query, (row.created_at, row.vehicle_id), lambda r: _view(r, now)
        )


@router.get("/vehicles/{vehicle_id}/agent")
async def get_agent(vehicle_id: PathId, caller: Reader, hub: Live) -> LiveAgent:
    def load() -> Agent:
        with caller.read() as session:
            row = session.scalar(caller.select(tables.Agent).filter_by(vehicle_id=vehicle_id))
        if row is None:
            raise NotFoundError(f"No agent has reported from the vehicle {vehicle_id!r}.")
        return _view(row, time.time())

    agent = await run_in_threadpool(load)
    now = await present_state(hub, vehicle_channel(caller.fleet_id, vehicle_id))
    return LiveAgent(**dict(agent), now=now)


@router.put("/vehicles/{vehicle_id}/agent")
async def put_agent_report(
    vehicle_id: PathId, report: AgentReport, request: Request, caller: Publisher
) -> AgentReply:
    """An agent tells its health and its newest decision."""

    def read() -> agents.Turn:
        with caller.read() as session:
            caller.check_sending(session, {vehicle_id})
            return agents.turn_of(session, caller.fleet_id, vehicle_id)

    turn = await run_in_threadpool(read)
    presence: Presence = request.app.state.presence
    await presence.hear(caller.fleet_id, vehicle_id, turn.driver_id, report)
    return AgentReply(time=time.time(), tag=turn.tag)


@router.get("/vehicles/{vehicle_id}/agent/setup")
def get_agent_setup(
    vehicle_id: PathId, caller: Publisher, estimator: Estimator, seat: AnyCaseSeat | None = None
) -> AgentSetup:
    """What an agent needs for its alerts. The profile is for that estimator and seat."""
    with caller.read() as session:
        caller.check_sending(session, {vehicle_id})
        return agents.setup_of(session, caller.fleet_id, vehicle_id, estimator, seat)


def status_at(now: float) -> ColumnElement[str]:
    row = tables.Agent
    silent = (row.heard_at < now - SILENT_SECONDS) & (row.status != "stopped")
    return case((silent, "silent"), else_=row.status)


def _view(row: tables.Agent, now: float) -> Agent:
    silent = row.heard_at < now - SILENT_SECONDS and row.status != "stopped"
    return Agent.model_validate(
        {
            "vehicle_id": row.vehicle_id,
            "status": "silent" if silent else row.status,
            "since": wall_time(row.heard_at if silent else row.since),
            "heard_at": wall_time(row.heard_at),
            "health": row.health,
        }
    )
