"""Dates a clip by what its survey read in it, unless its sender gave the time."""

from dataclasses import replace
from datetime import UTC
from zoneinfo import ZoneInfo

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.files.clip_names import Clock
from gazeway_models.files.fixes import is_past
from gazeway_models.speeds import Speeds
from gazeway_service.fleet import corrections
from gazeway_service.store import fleets, motion
from gazeway_service.store.lifecycle import NEARBY
from gazeway_service.store.tables import Recording
from gazeway_workers.clips.survey import Survey
from gazeway_workers.telemetry.clip import Telemetry
from gazeway_workers.telemetry.embedded import Gps

REPEATED_HOUR = "The camera's clock could mean two moments, as the clocks change: give its time."
LOST_CLOCK = "The camera's clock has lost the date: give the clip's time."
UNUSED_SPEEDS = "No speed in its speed file lies within it; check the time zone."


def apply(session: Session, recording: Recording, found: Survey, told: Telemetry | None) -> Survey:
    """Returns the survey with its warnings added."""
    told = replace(told or Telemetry(0, Gps(), None), duration=found.duration)
    warnings, options = [*told.warnings], fleets.options_of(session, recording.fleet_id)
    if told.gps.speeds:
        recording.gps = motion.column(told.gps.speeds, options.positions)
    stated = Speeds.model_validate(recording.speeds) if recording.speeds else None
    told = told.with_log(stated) if stated else told
    zone = fleets.zone_of(session, recording.fleet_id, recording.vehicle_id)
    if not recording.dated or (recording.dated_by == "clock" and told.gps.start):
        if (start := told.start(zone or UTC)) and is_past(start):
            recording.started_at, recording.dated = round(start, 3), True
            recording.dated_by = "gps" if told.gps.start else "clock"
            unzoned = not (told.gps.start or zone) and told.clock and not told.clock.is_utc
            recording.unzoned = bool(unzoned)
        elif told.clock:
            first, second = told.clock.moments(zone or UTC)
            warnings.append(LOST_CLOCK if first == second else REPEATED_HOUR)
    if stated and stated.wall_clock and recording.dated:
        if stated.touches(recording.started_at, told.duration):
            own = part_for(stated, recording.started_at, told.duration)
            recording.speeds = motion.column(own, options.positions)
        else:
            warnings.append(UNUSED_SPEEDS)
    return replace(found, warnings=(*found.warnings, *warnings))


def part_for(speeds: Speeds, started_at: float, duration: float) -> Speeds:
    """What a clip keeps of a day's log: enough that its time can be corrected by minutes."""
    origin = started_at if speeds.wall_clock else 0
    return speeds.cut(origin - NEARBY, origin + duration + NEARBY)


def follow_zones(session: Session, fleet_id: str) -> None:
    """Moves the clips whose clocks were read as UTC, for want of a zone that they now have."""
    waiting = select(Recording).filter_by(fleet_id=fleet_id, unzoned=True, retained="all")
    zones: dict[str, ZoneInfo | None] = {}
    for row in session.scalars(waiting).all():
        if row.vehicle_id not in zones:
            zones[row.vehicle_id] = fleets.zone_of(session, fleet_id, row.vehicle_id)
        if zone := zones[row.vehicle_id]:
            first, second = Clock(row.started_at).moments(zone)
            if first == second:
                corrections.move(session, row, row.named_driver, row.vehicle_id, first, "clock")
