"""The time that was driven before a camera which sends only alarms.

No alarm is good news only from a camera that works, so each assignment keeps up to when its camera
was on watch. Whatever bears on that calls `touch`, and it follows at the commit.
"""

import time
from collections import defaultdict
from typing import Literal

import numpy as np
from sqlalchemy import ColumnElement, case, event, func, select
from sqlalchemy.orm import Session

from gazeway_models.speeds import STANDING_KMH, Speeds
from gazeway_service.store import motion, timelines
from gazeway_service.store.minutes import Drivers, Subject
from gazeway_service.store.tables import (
    FOREVER,
    NO_VEHICLE,
    Assignment,
    Fleet,
    Recording,
    StoredTally,
    VehicleSpeeds,
)

DAY = 86400.0
QUIET = (
    7 * DAY
)  # for which a sound clip vouches for its camera; after that `/cameras` has it silent
BRIDGED = 30 * DAY  # between two sound clips, over which their camera is taken to have worked
STEP = 5.0  # seconds at which telematics is read, well under the gap that makes a speed unknown
LONGEST_READ = 31 * DAY  # of an assignment, from which its share of driving is taken


def seconds_driven(
    session: Session, whose: Subject | Drivers, start: float, end: float
) -> dict[str, float]:
    """By `whose.key`. An assignment's driving is taken to be spread evenly over it."""
    rows, end = Assignment, min(end, time.time())
    first = case((rows.start < start, start), else_=rows.start)
    last = case((rows.watched_until > end, end), else_=rows.watched_until)
    query = select(whose.key(rows), func.sum((last - first) * func.coalesce(rows.moving_share, 1)))
    query = query.where(
        *whose.rows(rows), rows.watched_until > start, rows.start < end, last > first
    )
    return dict(session.execute(query.group_by(whose.key(rows))).all())


def last_watched(session: Session, fleet_id: str, *which: ColumnElement[bool]) -> float | None:
    now, rows = time.time(), Assignment
    query = select(func.max(rows.watched_until)).filter_by(fleet_id=fleet_id).where(*which)
    last = session.scalar(query.where(rows.watched_until > rows.start, rows.start < now))
    return min(last, now // 60 * 60) if last else None


def camera_of(turn: Assignment) -> Literal["working", "silent"] | None:
    if turn.watched_until is None:
        return None
    return "working" if turn.watched_until >= min(turn.end, time.time()) else "silent"


def touch(session: Session, fleet_id: str, vehicle_id: str, start: float, end: float) -> None:
    """Notes that a vehicle's assignments, telematics or recordings have changed in this period."""
    if vehicle_id != NO_VEHICLE:
        periods = session.info.setdefault("watches", defaultdict(dict))[fleet_id]
        first, last = periods.get(vehicle_id, (start, end))
        periods[vehicle_id] = min(first, start), max(last, end)


def touch_around(session: Session, recording: Recording) -> None:
    """An alarm bears on all the time from the one before it to the one after."""
    where, start, end = (
        (recording.fleet_id, recording.vehicle_id),
        recording.started_at,
        recording.ended_at,
    )
    if recording.triggered and recording.vehicle_id:
        session.get_one(Fleet, recording.fleet_id).sends_alarms = True
        before, after = _alarm_before(session, *where, start), _alarm_after(session, *where, end)
        start, end = before.start if before else start - BRIDGED, after or end + BRIDGED
    touch(session, *where, start, end)


@event.listens_for(Session, "before_commit")
def refresh(session: Session) -> None:
    """A long run of writes calls it as it goes, so that this counts in the length of its turn."""
    for fleet_id, periods in session.info.pop("watches", {}).items():
        if not session.get_one(Fleet, fleet_id).sends_alarms:
            continue
        for vehicle_id, period in periods.items():
            for turn in timelines.assignments_in(session, fleet_id, vehicle_id, *period):
                _note(session, turn)


def _note(session: Session, turn: Assignment) -> None:
    until = _watched_until(session, turn)
    share = None if until is None else _moving_share(session, turn)
    if (until, share) != (turn.watched_until, turn.moving_share):
        turn.watched_until, turn.moving_share = until, share
        if turn.end < FOREVER:
            turn.report_at = max(turn.end, time.time() + timelines.REPORT_QUIET)


def _watched_until(session: Session, turn: Assignment) -> float | None:
    """None for a camera that records all the time, whose driving is measured."""
    where, rows = (turn.fleet_id, turn.vehicle_id), StoredTally
    near = rows.start.between(turn.start - BRIDGED, turn.end + BRIDGED)
    bases = select(rows.basis).where(*_its(*where), near)
    if session.scalar(bases.where(rows.basis != "triggered").limit(1)):
        return None
    before, after = (
        _alarm_before(session, *where, turn.end),
        _alarm_after(session, *where, turn.end),
    )
    if not (before or after or _sends_only_alarms(session, turn.fleet_id)):
        return None  # its card may be still to come
    if before and before.moving and not before.observed:  # its lens was covered, or it is misaimed
        return max(turn.start, before.start)
    if after and (after - turn.start <= QUIET or (before and after - before.start <= BRIDGED)):
        return turn.end
    return min(turn.end, max(turn.start, before.end + QUIET)) if before else turn.start


def _sends_only_alarms(session: Session, fleet_id: str) -> bool:
    """Going by the fleet's newest minutes."""
    bases = (
        select(StoredTally.basis).filter_by(fleet_id=fleet_id).order_by(StoredTally.start.desc())
    )
    return set(session.scalars(bases.limit(50))) == {"triggered"}


def _its(fleet_id: str, vehicle_id: str) -> tuple[ColumnElement[bool], ...]:
    return StoredTally.fleet_id == fleet_id, StoredTally.vehicle_id == vehicle_id


def _alarm_before(session: Session, fleet_id: str, vehicle_id: str, t: float) -> StoredTally | None:
    rows = StoredTally
    query = select(rows).where(*_its(fleet_id, vehicle_id), rows.start < t)
    return session.scalar(query.order_by(rows.start.desc()).limit(1))


def _alarm_after(session: Session, fleet_id: str, vehicle_id: str, t: float) -> float | None:
    """The start of the next, if it shows that the camera could see."""
    rows = StoredTally
    query = select(rows).where(*_its(fleet_id, vehicle_id), rows.start >= t)
    found = session.scalar(query.order_by(rows.start).limit(1))
    return found.start if found and (found.observed or not found.moving) else None


def _moving_share(session: Session, turn: Assignment) -> float | None:
    """None without telematics. With any, a gap is time in which the car was switched off."""
    end = min(turn.end, time.time(), turn.start + LONGEST_READ)
    query = select(VehicleSpeeds.content).order_by(VehicleSpeeds.created_at)
    query = query.where(motion.touching(turn.fleet_id, turn.vehicle_id, turn.start, end))
    ticks = np.arange(turn.start, end, STEP)
    kmh = np.full(len(ticks), np.nan)
    for piece in map(Speeds.unpacked, session.scalars(query)):
        part = slice(
            *np.searchsorted(ticks, [min(piece.times or [0]), max(piece.times or [0]) + 1])
        )
        speeds = piece.at(ticks[part], 0)
        kmh[part] = np.where(np.isnan(speeds), kmh[part], speeds)
    return None if np.isnan(kmh).all() else round(float(np.mean(kmh >= STANDING_KMH)), 4)
