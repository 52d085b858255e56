"""The speed that a caller states for one recording."""

import math
from functools import partial

from sqlalchemy.orm import Session

from gazeway_models.errors import InputError
from gazeway_models.files.speeds import read_speeds
from gazeway_models.files.telematics import Reading
from gazeway_models.speeds import Speeds
from gazeway_service.api.parsing import parsed
from gazeway_service.ingest.dating import part_for
from gazeway_service.store import fleets, motion
from gazeway_service.store.tables import Json, Recording


def constant_speed(kmh: float | None) -> Json | None:
    return None if kmh is None else motion.column(Speeds(kmh=[kmh]))


def from_file(session: Session, content: bytes, row: Recording) -> Json | None:
    """As a column. `row` need not be stored yet: it says what is known of the recording."""
    how = Reading(fleets.zone_of(session, row.fleet_id, row.vehicle_id))
    speeds = parsed(partial(read_speeds, how=how, clip_name=row.file_name or ""), content)
    if row.dated or not speeds.wall_clock:
        if not speeds.touches(row.started_at or 0, row.duration or math.inf):
            raise InputError("No speed in the file lies within the recording; check the time zone.")
        speeds = part_for(speeds, row.started_at, row.duration or math.inf)
    elif row.duration or not speeds.from_receiver:  # which can still date a clip, at its survey
        raise InputError(
            "Speeds with times of day need the recording's `started_at`; "
            "or post them to /telematics."
        )
    return motion.column(speeds, fleets.options_of(session, row.fleet_id).positions)
