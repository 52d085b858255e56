"""An import of telematics, from the file's bytes to the answer."""

from datetime import datetime, tzinfo
from functools import partial
from zoneinfo import ZoneInfo

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from gazeway_models.files import workbooks
from gazeway_models.files.exports import Track, is_log, read_export
from gazeway_models.files.telematics import Reading
from gazeway_models.files.telematics_columns import TELEMATICS
from gazeway_service.fleet import import_files, spellings
from gazeway_service.fleet.import_files import ImportOptions, TableAnswer
from gazeway_service.fleet.spellings import Spellings
from gazeway_service.ingest import telematics
from gazeway_service.schemas import Schema, wall_time
from gazeway_service.store import fleets, reach
from gazeway_service.store.database import Database
from gazeway_service.store.tables import NO_VEHICLE, Key, Vehicle


class VehicleTelematics(Schema):
    vehicle_id: str
    new_vehicle: bool
    """The fleet had none with this id, which may mean that the two systems name it differently."""
    used: int
    """Rows."""
    left_out: dict[str, int]
    """Rows, by reason."""
    first: datetime | None
    last: datetime | None
    seconds: float
    """Whose speed is now known."""
    recordings: int
    """In that period so far. With none, check the time zone, unless the video is still to come."""


class Telematics(TableAnswer):
    used: int
    left_out: int
    vehicles: list[VehicleTelematics]
    matched_vehicles: dict[str, str]
    """Each id that the file spells otherwise, and the fleet's own."""


def import_telematics(
    database: Database, key: Key, content: bytes, options: ImportOptions, vehicle_id: str | None
) -> Telematics:
    table = None
    if workbooks.is_workbook(content) or not is_log(content):
        table = import_files.open_table(database, key, content, TELEMATICS, options)
    with import_files.explaining(table):
        similar = (table.conventions if table else options.conventions).similar_ids
        with database.read() as session:
            vehicles = Spellings(session, key, Vehicle, similar)
            vehicle_id = vehicle_id and vehicles.id_of(vehicle_id)
            spellings.ask_about(vehicles)
            reach.check_sending(session, key, {vehicle_id} if vehicle_id else set())
            how = _reading(session, key, options, vehicle_id, vehicles)
        tracks = read_export(content, table, vehicle_id, how)
        if not vehicle_id:  # with one, the other vehicles' rows are left out anyway
            spellings.ask_about(vehicles)
    names = {track.vehicle_id for track in tracks if track.pieces}
    with database.read() as session:
        reach.check_sending(session, key, names)
        filmed = set(telematics.with_recordings(session, key.fleet_id, names))
        views = [_view(session, key, track, vehicles.known, filmed) for track in tracks]
        new = names - vehicles.known
        writes = [] if options.preview else telematics.writes_of(session, key, tracks, new)
    if table and writes:
        remember = partial(import_files.remember, key=key, table=table, given=options.conventions)
        writes.insert(0, remember)
    database.write_in_turns(key.fleet_id, writes)
    return Telematics(
        **dict(import_files.answer_of(table)),
        used=sum(view.used for view in views),
        left_out=sum(count for view in views for count in view.left_out.values()),
        vehicles=views,
        matched_vehicles=vehicles.matched,
    )


def _reading(
    session: Session, key: Key, options: ImportOptions, vehicle_id: str | None, vehicles: Spellings
) -> Reading:
    zones: dict[str, tzinfo] = {}
    if not (options.zone or vehicle_id):
        query = select(Vehicle.id, Vehicle.time_zone).filter_by(fleet_id=key.fleet_id)
        stored = session.execute(query.where(reach.visible(key, Vehicle)))
        zones = {name: ZoneInfo(zone) for name, zone in stored if zone}
    usual = options.zone or fleets.zone_of(session, key.fleet_id, vehicle_id or NO_VEHICLE)
    return Reading(usual or options.default_zone, zones, options.day_first, vehicles.id_of)


def _view(
    session: Session, key: Key, track: Track, known: set[str], filmed: set[str]
) -> VehicleTelematics:
    first, last = map(wall_time, track.period) if track.period else (None, None)
    recordings = 0
    if track.period and track.vehicle_id in filmed:
        within = telematics.recordings_in(key.fleet_id, track.vehicle_id, *track.period)
        recordings = session.scalars(select(func.count()).where(within)).one()
    return VehicleTelematics(
        vehicle_id=track.vehicle_id,
        new_vehicle=track.vehicle_id not in known,
        used=track.used,
        left_out=track.left_out,
        first=first,
        last=last,
        seconds=track.seconds,
        recordings=recordings,
    )
