"""Adds what a clip's survey read in it to what its sender said of its time and speed."""

from dataclasses import replace

from sqlalchemy.orm import Session

from gazeway_models.speeds import Speeds
from gazeway_service.store import dating, fleets, motion
from gazeway_service.store.lifecycle import NEARBY
from gazeway_service.store.tables import Recording
from gazeway_workers.clips.survey import Survey
from gazeway_workers.telemetry.clip import Telemetry
from gazeway_workers.telemetry.embedded import Gps

UNUSED_SPEEDS = "No speed in its speed file lies within it; check the time zone."


def apply(session: Session, recording: Recording, found: Survey, told: Telemetry | None) -> Survey:
    """Returns the survey with its warnings added."""
    told = replace(told or Telemetry(0, Gps(), None), duration=found.duration)
    warnings, options = [*told.warnings], fleets.options_of(session, recording.fleet_id)
    if told.gps.speeds:
        recording.gps = motion.column(told.gps.speeds, options.positions)
    stated = Speeds.model_validate(recording.speeds) if recording.speeds else None
    told = told.with_log(stated) if stated else told
    read = told.claims.but(overlay=found.overlay.clocks)
    dating.date(session, recording, dating.claims_of(recording).filled_from(read))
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
