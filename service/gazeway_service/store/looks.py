"""Each camera's memory of judged pictures, which spares its later clips the large model."""

import time
from collections.abc import Sequence

from sqlalchemy import bindparam, delete, select, tuple_, update
from sqlalchemy.orm import Session

from gazeway_models.vision.behaviours.memory import MOST_PICTURES, Judged, Memory, current_edition
from gazeway_service.store import timelines
from gazeway_service.store.tables import Recording, StoredLook


def memory_for(session: Session, recording: Recording, calm: Memory | None) -> Memory:
    """For its survey, or with the survey's `calm` for a segment, whichever is watched first.

    An alarm is the unusual picture, and its verdict must not depend on what came before it.
    """
    own = StoredLook.recording_id == recording.id
    query = select(StoredLook).filter_by(fleet_id=recording.fleet_id, sender=recording.sender)
    query = query.filter_by(edition=current_edition()).where(~own | StoredLook.surveyed)
    query = query.where(own) if recording.alarm else query
    rows = session.scalars(query.order_by(StoredLook.used_at.desc()).limit(MOST_PICTURES)).all()
    newest = max(rows, key=lambda row: (row.created_at, row.used_at), default=None)
    return Memory(
        edition=current_edition(),
        pictures=tuple(map(judged, reversed(rows))),
        calm=calm.calm if calm else newest.calm if newest else {},
    )


def judged(row: StoredLook) -> Judged:
    return Judged(look=row.features, verdicts=row.verdicts, t=row.t, source=row.recording_id)


def keep(session: Session, recording: Recording, memory: Memory, surveyed: bool) -> None:
    """Adds what a job has judged, and drops what has been of no use for longest."""
    if not memory.pictures:
        return
    now, used = time.time(), []
    camera = {"fleet_id": recording.fleet_id, "sender": recording.sender}
    for place, picture in enumerate(memory.pictures):
        used_at = now + place / 1e5
        if picture.source:
            used.append({"source": picture.source, "moment": picture.t, "used_at": used_at})
        elif not timelines.is_within(recording.erased or (), picture.t):
            row = StoredLook(
                **camera, recording_id=recording.id, t=picture.t, features=picture.look
            )
            row.created_at, row.used_at, row.surveyed = now, used_at, surveyed
            row.edition, row.calm = memory.edition, dict(memory.calm)
            row.verdicts = dict(picture.verdicts)
            row.accuses = any(verdict.accuses for verdict in picture.verdicts.values())
            if session.get(StoredLook, (recording.id, picture.t)) is None:
                session.add(row)
    session.flush()
    if used:
        this = StoredLook.recording_id == bindparam("source"), StoredLook.t == bindparam("moment")
        session.connection().execute(update(StoredLook).where(*this), used)
    latest = (
        select(StoredLook.recording_id, StoredLook.t)
        .filter_by(**camera)
        .order_by(StoredLook.used_at.desc())
    )
    # Clips that are watched side by side each add their own, so there is room for several.
    unused = latest.offset(2 * MOST_PICTURES).limit(MOST_PICTURES)
    key = tuple_(StoredLook.recording_id, StoredLook.t)
    session.execute(delete(StoredLook).where(key.in_(unused), ~StoredLook.accuses))


def accusing(
    session: Session, recording_id: str, behaviour: str, start: float, end: float
) -> list[Judged]:
    query = select(StoredLook).filter_by(recording_id=recording_id, edition=current_edition())
    rows = session.scalars(query.where(StoredLook.accuses, StoredLook.t.between(start, end)))
    pictures = [picture for picture in map(judged, rows) if behaviour in picture.verdicts]
    return [picture for picture in pictures if picture.verdicts[behaviour].accuses]


def of_recording(session: Session, recording: Recording) -> Sequence[StoredLook]:
    return session.scalars(
        select(StoredLook).filter_by(recording_id=recording.id).order_by(StoredLook.t)
    ).all()


def cut_erased(session: Session, recording: Recording) -> None:
    for start, end in recording.erased or ():
        theirs = delete(StoredLook).filter_by(recording_id=recording.id)
        session.execute(theirs.where(StoredLook.t >= start, StoredLook.t < end))
