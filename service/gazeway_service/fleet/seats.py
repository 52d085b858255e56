"""Puts right the seat that recordings were read with, without their video where that can be."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field
from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import Session

from gazeway_models.observation import Seat
from gazeway_models.vision.seating import Seating, find_seating
from gazeway_models.zones.fit import usual_face
from gazeway_service.fleet import corrections
from gazeway_service.schemas import Schema
from gazeway_service.store import ledger, lifecycle, observations, profiles, timelines
from gazeway_service.store.database import Database
from gazeway_service.store.dating import claims_of
from gazeway_service.store.tables import NO_VEHICLE, Recording, Vehicle

FACE_SECONDS = 120.0  # of a recording with no survey, that show where its face is


class Reseated(Schema):
    corrected: int = 0
    """Recordings that are judged again for this seat."""
    to_send_again: int = 0
    """Recordings in which another face sits there. They count for nobody meanwhile."""


ReseatedIfAny = Annotated[
    Reseated | None,
    Field(exclude_if=lambda found: found is None, description="Absent if no recording changes."),
]


def follow_fleet(session: Session, fleet_id: str, seat: Seat) -> list[str]:
    """Gives it to each vehicle with no seat of its own. Returns the recordings to `reseat_all`."""
    following = Vehicle.fleet_id == fleet_id, ~Vehicle.seat_given
    session.execute(update(Vehicle).where(*following).values(seat=seat))
    theirs = Recording.vehicle_id.in_(select(Vehicle.id).where(*following))
    whose = theirs | (Recording.vehicle_id == NO_VEHICLE)
    return read_otherwise(session, fleet_id, seat, whose, ~Recording.seat_given)


def read_otherwise(
    session: Session, fleet_id: str, seat: Seat, *which: ColumnElement[bool]
) -> list[str]:
    query = select(Recording.id).where(timelines.drives(fleet_id), Recording.retained == "all")
    query = query.where((Recording.seat != seat) | Recording.misread, Recording.source != "demo")
    return list(session.scalars(query.where(*which, ~Recording.is_in(["live"]))))


def reseat_all(
    database: Database, fleet_id: str, ids: Sequence[str], seat: Seat
) -> Reseated | None:
    counts = Reseated()

    def count(session: Session, row: Recording) -> None:
        reseat(session, row, seat)
        counts.to_send_again += row.misread
        counts.corrected += not row.misread

    corrections.for_each(database, fleet_id, ids, count)
    return counts if ids else None


def reseat(session: Session, recording: Recording, seat: Seat) -> None:
    """No angle depends on the seat. Which face was followed does, and where the zones lie."""
    if recording.video and not recording.scored:
        recording.seat = seat
        lifecycle.start_over(session, recording)
        return
    drivers = {stint.driver_id for stint in timelines.stints_of(session, recording)}
    profiles.forget_recording(session, recording, drivers)
    recording.misread = seat != recording.seat and not _has_that_face(session, recording, seat)
    recording.seat = recording.seat if recording.misread else seat
    claims = claims_of(recording)
    corrections.move(session, recording, recording.named_driver, recording.vehicle_id, claims)


def _has_that_face(session: Session, recording: Recording, seat: Seat) -> bool:
    """Whether the face that was followed is the driver's in this seat too."""
    if recording.upload and recording.upload.survey:
        seating = ledger.survey_of(recording).seating
    else:
        seating = Seating(usual_face([*observations.load(session, recording.id, 0, FACE_SECONDS)]))
    faces = [face for face in (seating.driver, *seating.others) if face]
    return find_seating([faces], seat, recording.mirrored).driver == seating.driver
