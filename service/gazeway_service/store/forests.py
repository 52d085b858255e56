"""The fleet's global forests, one for each estimator and seat."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.observation import Seat
from gazeway_models.zones.classifiers import pool_shapes
from gazeway_service.store import ledger
from gazeway_service.store.tables import FleetForest, Job, Recording, StoredProfile
from gazeway_workers.queue.jobs import TrainTask

MIN_DRIVERS = 3  # with fewer, a forest knows their faces rather than the zones
MAX_DRIVERS = 40  # the newest, and the number in Fridman's paper


def of_fleet(session: Session, recording: Recording) -> bytes | None:
    query = select(FleetForest.forest).order_by(FleetForest.created_at.desc())
    which = {"fleet_id": recording.fleet_id, "estimator": recording.estimator}
    return session.scalar(query.filter_by(**which, seat=recording.seat, trained=True))


def retrain(session: Session, fleet_id: str, estimator: str, seat: Seat) -> None:
    """Queue a new forest. The old one serves until it is ready."""
    which = {"fleet_id": fleet_id, "estimator": estimator, "seat": seat}
    query = select(StoredProfile).filter_by(**which).where(StoredProfile.guide.is_not(None))
    chosen: dict[str, StoredProfile] = {}
    for row in session.scalars(query.order_by(StoredProfile.updated_at.desc())):
        if len(chosen) < MAX_DRIVERS and row.guide and row.guide["shapes"]:
            chosen.setdefault(row.driver_id, row)
    if len(chosen) < MIN_DRIVERS:
        return
    shapes = pool_shapes([row.whole() for row in chosen.values()])
    forest = FleetForest(**which, profiles=[row.id for row in chosen.values()])
    session.add(forest)
    session.flush()
    session.add(ledger.new_job(fleet_id, estimator, TrainTask(shapes=shapes, owner_id=forest.id)))


def finish(session: Session, row: FleetForest, forest: bytes) -> None:
    row.forest, row.trained = forest, True
    same = select(FleetForest).filter_by(fleet_id=row.fleet_id, estimator=row.estimator)
    for older in session.scalars(same.filter_by(seat=row.seat)):
        if older.created_at < row.created_at:
            session.delete(older)


def forget(session: Session, profile: StoredProfile) -> None:
    """Replace every forest that a deleted profile's landmarks went into."""
    rows = session.scalars(select(FleetForest).filter_by(fleet_id=profile.fleet_id))
    if tainted := [row for row in rows if profile.id in row.profiles]:
        for row in tainted:
            session.delete(row)
        for job in session.scalars(
            select(Job).filter_by(fleet_id=profile.fleet_id, recording_id=None)
        ):
            if job.task["owner_id"] in {row.id for row in tainted}:
                session.delete(job)
        retrain(session, profile.fleet_id, profile.estimator, profile.seat)
