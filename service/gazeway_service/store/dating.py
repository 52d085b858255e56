"""Keeps what each source said of a recording's time, and the time that follows from that."""

import time
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.dating import Claims, Dating, GpsTime, settle
from gazeway_models.errors import ConflictError
from gazeway_service.store import fleets, timelines
from gazeway_service.store.tables import FOREVER, NOBODY, Assignment, Recording, Vehicle, unindexed

HAND_SLACK = 300.0  # seconds: people round a time to five minutes


def claims_of(recording: Recording) -> Claims:
    """A stream has only the time at which it came."""
    if recording.claims is None:
        return Claims(given=recording.started_at if recording.dated else None)
    return Claims.model_validate(recording.claims)


def clock_of(session: Session, fleet_id: str, vehicle_id: str) -> tuple[str | None, GpsTime | None]:
    """The zone of a vehicle's camera, and the time that it writes as GPS time."""
    zone = fleets.zone_of(session, fleet_id, vehicle_id)
    vehicle = session.get(Vehicle, (fleet_id, vehicle_id))
    return zone.key if zone else None, vehicle.gps_time if vehicle else None


def settled(session: Session, fleet_id: str, vehicle_id: str, claims: Claims) -> Dating:
    return settle(claims, *clock_of(session, fleet_id, vehicle_id))


def date(session: Session, recording: Recording, claims: Claims) -> None:
    """With no time of its own, it stands at that of its upload."""
    found = settled(session, recording.fleet_id, recording.vehicle_id, claims)
    recording.claims = claims.without_future().model_dump(mode="json", exclude_defaults=True)
    recording.started_at = start_by(found, recording)
    recording.ended_at = recording.started_at + (recording.duration or 0)
    recording.dated, recording.doubt = found.sure_start is not None, found.doubt
    recording.dated_by, recording.time_zone, recording.unzoned = found.by, found.zone, found.guessed


def start_by(found: Dating, recording: Recording) -> float:
    return round(recording.created_at if found.start is None else found.start, 3)


def undated_in(
    session: Session, fleet_id: str, vehicle_id: str, start: float, end: float
) -> Sequence[Recording]:
    """Those that stand in a period with neither a sure time nor a driver."""
    its = select(Recording).where(timelines.drives(fleet_id), Recording.vehicle_id == vehicle_id)
    its = its.where(~Recording.dated, unindexed(Recording.named_driver) == NOBODY)
    touching = (
        Recording.ended_at.between(start, end + timelines.LONGEST),
        Recording.started_at < end,
    )
    return session.scalars(its.where(*touching).order_by(Recording.ended_at)).all()


def made_for(session: Session, turn: Assignment) -> list[Recording]:
    """The recordings that an assignment was laid over by hand, and so shares their clock.

    It was made after they came, is no booking, and begins and ends where their driving does.
    """
    if turn.reference or turn.written_start or turn.end == FOREVER:
        return []
    its = timelines.drives(turn.fleet_id), Recording.vehicle_id == turn.vehicle_id
    near = timelines.during(turn.start - 2 * HAND_SLACK, turn.end + 2 * HAND_SLACK)
    rows = session.scalars(select(Recording).where(*its, near)).all()
    under = [row for row in rows if row.ended_at > turn.start and row.started_at < turn.end]
    if not under or any(row.created_at > turn.created_at for row in under):
        return []
    first, last = min(row.started_at for row in under), max(row.ended_at for row in under)
    gap = timelines.JOIN_GAP
    beside = (row for row in rows if row not in under)
    runs_on = any(row.ended_at >= first - gap and row.started_at <= last + gap for row in beside)
    return under if _fits(turn.start, turn.end, under) and not runs_on else []


def _fits(start: float, end: float, rows: Sequence[Recording]) -> bool:
    first, last = min(row.started_at for row in rows), max(row.ended_at for row in rows)
    return max(abs(start - first), abs(end - last)) <= HAND_SLACK


def check_reach(session: Session, turn: Assignment) -> list[str]:
    """Warns of undated recordings in a new assignment. One made only for them is refused."""
    period = turn.start, min(turn.end, time.time() + 1)
    if not (undated := undated_in(session, turn.fleet_id, turn.vehicle_id, *period)):
        return []
    names = ", ".join(f"/recordings/{row.id}" for row in undated[:3]) + ", …" * (len(undated) > 3)
    way_out = (
        f"No assignment reaches a recording with no sure time. Give its time or driver: {names}"
    )
    if not turn.reference and _fits(turn.start, turn.end, undated) and not made_for(session, turn):
        raise ConflictError(way_out)
    return [way_out]
