"""Notes the side that a vehicle's belt is on, so that a wrong seat can be pointed out."""

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from gazeway_models.observation import Seat
from gazeway_models.vision.belt_side import agreed_side
from gazeway_service.store.tables import Recording, Upload, Vehicle

CLIPS = 30  # the newest, so that a camera which is replaced is judged anew


def note(session: Session, recording: Recording, shown: Seat | None) -> None:
    """For a recording whose survey has been stored, and has `shown` that."""
    if (vehicle := session.get(Vehicle, (recording.fleet_id, recording.vehicle_id))) is None:
        return
    if shown:
        query = select(Recording.id, Upload.survey["belt_side"].as_string()).join(Upload)
        query = query.where(Recording.fleet_id == vehicle.fleet_id)
        query = query.where(Recording.vehicle_id == vehicle.id)
        query = query.order_by(Recording.ended_at.desc()).limit(CLIPS)
        sides: dict[str, Seat | None] = dict(session.execute(query).all())
        if (agreed := agreed_side(sides.values())) != vehicle.belt_side:
            vehicle.belt_side = agreed
            theirs = update(Recording).where(Recording.id.in_(sides))
            session.execute(theirs.values(belt_side=agreed))
    recording.belt_side = vehicle.belt_side
