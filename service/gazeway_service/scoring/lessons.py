"""Takes out of a trip's analysis the events that are like one that a reviewer found wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.analysis import Analysis, Leg
from gazeway_models.attention.detection import Detection
from gazeway_models.attention.events import OFFENCES
from gazeway_models.lessons import Traits, measured_alike, pictured_alike, traits_of
from gazeway_models.vision.behaviours.memory import Judged
from gazeway_models.zones.sets import EYES_CLOSED
from gazeway_service.scoring.trips import Trip
from gazeway_service.store import lessons, looks, timelines
from gazeway_service.store.tables import NOBODY, Recording, StoredEvent
from gazeway_service.store.tables.scores import WRONG

SHOT = 0.5  # seconds by which a picture may lie outside the event that it is of


@dataclass
class Sifted:
    traits: dict[Detection, Traits | None]
    held: dict[Detection, str] = field(default_factory=dict)  # with the wrong event's id


def sift(session: Session, trip: Trip, legs: Sequence[Leg], analysis: Analysis) -> Sifted:
    gazes = [event for event in analysis.events if event.of_gaze]
    timeline = (seen for leg in legs for seen in leg.timeline if gazes)
    shown = [seen for seen in timeline if any(e.start <= seen.t < e.end for e in gazes)]
    sifted = Sifted({event: traits_of(event, shown, analysis.decisions) for event in gazes})
    for row in trip.due:
        start, end = trip.period(row)
        for event in (event for event in analysis.events if start <= event.start < end):
            if wrong := _lesson_for(session, trip, row, event, sifted.traits.get(event)):
                sifted.held[event] = wrong.id
    return sifted


def _lesson_for(
    session: Session, trip: Trip, row: Recording, event: Detection, traits: Traits | None
) -> StoredEvent | None:
    start = event.start - trip.period(row)[0]
    driver_id = timelines.stint_at(trip.stints[row.id], start).driver_id
    for wrong in _lessons(session, row, event, driver_id):
        if offence := OFFENCES.get(event.type):
            alike = _pictured_alike(session, trip, event, wrong, offence.behaviour)
            alike = alike or _was_held(session, row, start, event, wrong)
        else:
            taught = Traits.model_validate(wrong.traits)
            alike = bool(traits and measured_alike(event, traits, _detection(wrong), taught))
        if alike:
            return wrong
    return None


def _lessons(
    session: Session, row: Recording, event: Detection, driver_id: str
) -> Sequence[StoredEvent]:
    """A picture is the camera's, lids are the driver's, and a gaze is of both together.

    Only those from before the recording came, so that a rescoring takes no older event away.
    """
    rows = StoredEvent
    query = select(rows).filter_by(fleet_id=row.fleet_id, type=event.type)
    before = rows.reviewed_at.between(row.created_at - lessons.SECONDS, row.created_at)
    query = query.where(WRONG, lessons.teaches(), before, rows.recording_id != row.id)
    if event.type not in OFFENCES or not row.vehicle_id:
        query = query.filter_by(driver_id=driver_id)
    if event.zone != EYES_CLOSED or driver_id == NOBODY:
        query = query.filter_by(vehicle_id=row.vehicle_id)
    query = query.join(Recording).filter_by(estimator=row.estimator, mirrored=row.mirrored)
    return session.scalars(query.order_by(rows.reviewed_at.desc()).limit(lessons.MOST)).all()


def _pictured_alike(
    session: Session, trip: Trip, event: Detection, wrong: StoredEvent, behaviour: str
) -> bool:
    def pictures(recording_id: str, start: float, end: float) -> list[Judged]:
        return looks.accusing(session, recording_id, behaviour, start - SHOT, end + SHOT)

    own: list[Judged] = []
    for member in trip.members:
        start, end = trip.period(member)
        if start < event.end and end > event.start:
            if not (its := pictures(member.id, event.start - start, event.end - start)):
                return False
            own += its
    return pictured_alike(own, pictures(str(wrong.recording_id), wrong.start, wrong.end), behaviour)


def _was_held(
    session: Session, row: Recording, start: float, event: Detection, wrong: StoredEvent
) -> bool:
    """Pictures expire, and an event that has not changed must not come back with none to show."""
    held = session.scalars(select(StoredEvent).filter_by(recording_id=row.id, held_by=wrong.id))
    return any(abs(e.start - start) + abs(e.seconds - event.seconds) < SHOT for e in held)


def _detection(row: StoredEvent) -> Detection:
    return Detection(row.type, row.zone, row.start, row.end, row.severity, row.seconds, None, "")
