"""Works out the stored scores again, after a migration that came with a new formula."""

from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from gazeway_service.store import blocks, standings, watches
from gazeway_service.store.database import Database
from gazeway_service.store.tables import FOREVER, Fleet, Results, Vehicle

BATCH = 500  # recordings held at a time


def recount_outdated(database: Database) -> None:
    """From tallies and events, so it needs no observations. A fleet is done whole or not at all."""
    outdated = select(Fleet).where(Fleet.outdated_scores)
    with database.read() as session:
        ids = [fleet.id for fleet in session.scalars(outdated)]
    for fleet_id in ids:
        with database.write(fleet_id) as session:
            if fleet := session.scalar(outdated.where(Fleet.id == fleet_id)):  # or a replica did it
                _recount_recordings(session, fleet_id)
                blocks.rebuild(session, fleet_id)
                for vehicle_id in session.scalars(select(Vehicle.id).filter_by(fleet_id=fleet_id)):
                    watches.touch(session, fleet_id, vehicle_id, 0, FOREVER)
                fleet.outdated_scores = False


def _recount_recordings(session: Session, fleet_id: str) -> None:
    query = select(Results).filter_by(fleet_id=fleet_id).where(Results.tally.is_not(None))
    query, after = query.options(undefer(Results.tally)).order_by(Results.recording_id), ""
    while rows := session.scalars(query.where(Results.recording_id > after).limit(BATCH)).all():
        standings.refresh_recordings(session, rows)
        after = rows[-1].recording_id
