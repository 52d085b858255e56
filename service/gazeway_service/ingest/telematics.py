"""Lays a telematics export over its vehicles' timelines."""

from sqlalchemy import ColumnElement, delete, insert, select
from sqlalchemy.orm import Session

from gazeway_models.files.exports import Track
from gazeway_service.store import lifecycle, motion, timelines
from gazeway_service.store.tables import Recording, VehicleSpeeds, new_id


def store(session: Session, fleet_id: str, track: Track) -> None:
    """The same file takes the place of its earlier reading, such as one in the wrong zone."""
    if not track.period:
        return
    rows, owner = VehicleSpeeds, {"fleet_id": fleet_id, "vehicle_id": track.vehicle_id}
    earlier = delete(rows).filter_by(**owner, sha256=track.sha256).returning(rows.start, rows.end)
    edges = [*track.period, *(t for period in session.execute(earlier) for t in period)]
    near = select(rows).where(motion.touching(fleet_id, track.vehicle_id, *track.period))
    for row in session.scalars(near).all():  # an export that is posted again as it grows
        if any(
            p.start <= row.start <= row.end <= p.end and p.points >= row.points
            for p in track.pieces
        ):
            session.delete(row)
    about = owner | {"sha256": track.sha256}
    session.execute(insert(rows), [vars(p) | about | {"id": new_id()} for p in track.pieces])
    _rescore(session, fleet_id, track.vehicle_id, min(edges), max(edges))


def remove(session: Session, fleet_id: str, vehicle_id: str, start: float, end: float) -> None:
    """Every piece that touches the period goes whole."""
    rows = VehicleSpeeds
    doomed = delete(rows).where(motion.touching(fleet_id, vehicle_id, start, end))
    if periods := session.execute(doomed.returning(rows.start, rows.end)).all():
        _rescore(session, fleet_id, vehicle_id, min(periods)[0], max(end for _, end in periods))


def recordings_in(fleet_id: str, vehicle_id: str, start: float, end: float) -> ColumnElement[bool]:
    its = timelines.drives(fleet_id) & (Recording.vehicle_id == vehicle_id)
    return its & timelines.during(start, end)


def _rescore(session: Session, fleet_id: str, vehicle_id: str, start: float, end: float) -> None:
    period = start - lifecycle.NEARBY, end + lifecycle.NEARBY
    lifecycle.rescore(session, recordings_in(fleet_id, vehicle_id, *period))
