"""The stills of near misses, which become evidence for the events that a rescoring finds."""

from collections.abc import Mapping

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from gazeway_models.attention.near_misses import Moment
from gazeway_service.store import events, fleets, timelines
from gazeway_service.store.tables import Evidence, Recording, Still, StoredEvent


def add(session: Session, recording: Recording, pictures: Mapping[Moment, bytes]) -> None:
    owner = {"fleet_id": recording.fleet_id, "recording_id": recording.id}
    kept = set(session.scalars(select(Still.t).filter_by(recording_id=recording.id)))
    pictures = dict({moment.t: (moment, jpeg) for moment, jpeg in pictures.items()}.values())
    session.add_all(
        Still(**owner, t=t, zone=zone, content=content)
        for (t, zone), content in pictures.items()
        if not (t in kept or timelines.is_within(recording.erased or (), t))
    )


def cut_erased(session: Session, recording: Recording) -> None:
    """Also the evidence from that time which another driver's event still holds."""
    for start, end in recording.erased or ():
        theirs = delete(Still).filter_by(recording_id=recording.id)
        session.execute(theirs.where(Still.t >= start, Still.t < end))
        shown = select(Evidence.event_id).filter_by(recording_id=recording.id).distinct()
        for event_id in session.scalars(shown.where(Evidence.t >= start, Evidence.t < end)).all():
            events.drop_evidence(session, event_id=event_id)


def lend(session: Session, recording: Recording) -> None:
    """Give each event that has no still of its own time the best of the recording's within it."""
    kept = session.scalars(select(Still).filter_by(recording_id=recording.id)).all()
    if not kept or fleets.rules_of(session, recording.fleet_id).options.evidence == "off":
        return
    for event in timelines.showing_in(session, recording):
        start, end = event.at - recording.started_at, event.until - recording.started_at
        within = [still for still in kept if start - events.SLACK <= still.t < end]
        if within and not _is_shown(session, event):
            wanted = event.zone or event.type
            best = min(within, key=lambda s: (s.zone != wanted, abs(2 * s.t - start - end)))
            # The copy is as old as the picture, and so expires with it.
            source = {"recording_id": recording.id, "t": best.t, "created_at": best.created_at}
            key = {"fleet_id": event.fleet_id, "event_id": event.id, "kind": "still"}
            session.merge(Evidence(**key, **source, content=best.content))
            events.change(session, event, evidence=sorted({"still", *event.evidence}, reverse=True))


def _is_shown(session: Session, event: StoredEvent) -> bool:
    """The piece of a split event that keeps its id may hold the still of the other piece."""
    still = session.get(Evidence, (event.id, "still"))
    if still is None or still.t is None:
        return still is not None
    at = session.get_one(Recording, still.recording_id).started_at + still.t
    return event.at - events.SLACK <= at < event.until
