"""The one rule for a repeat: a file counts once, however often and wherever it is sent.

A card's files, sent by any route, are recognised before they are stored, and the stored recording
is corrected. A clip or table that is posted again is stored as a copy, which counts for nothing.
"""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Select, func, or_, select, true
from sqlalchemy.orm import Session

from gazeway_service.store import erasures, timelines
from gazeway_service.store.tables import NO_VEHICLE, NOBODY, Recording, unindexed
from gazeway_service.store.tables.timeline import OBSERVED

FOOTAGE = "upload", "agent"  # the sources that are a camera's own files


def with_bytes(fleet_id: str, sha256: str) -> ColumnElement[bool]:
    return timelines.drives(fleet_id) & (Recording.sha256 == sha256)


def copies_of(recording: Recording) -> ColumnElement[bool]:
    """It is among them. Senders who name two drivers, or two times, are taken at their word."""
    named, theirs = recording.named_driver, unindexed(Recording.named_driver)
    same_camera = unindexed(Recording.vehicle_id) == recording.vehicle_id
    if recording.source in FOOTAGE:  # two trackers can write the same table, but not so two cameras
        same_camera |= Recording.source.in_(FOOTAGE)
    whose = or_(theirs == named, same_camera & (theirs == NOBODY)) if named else same_camera
    return with_bytes(recording.fleet_id, recording.sha256) & whose & _at_its_time(recording)


def _at_its_time(recording: Recording) -> ColumnElement[bool]:
    if not recording.dated:
        return true()
    same = or_(~Recording.dated, Recording.started_at == recording.started_at)
    if recording.dated_by and recording.file_name:  # one clock, read in two vehicles' zones
        alike = unindexed(Recording.file_name) == recording.file_name
        same |= alike & Recording.dated_by.is_not(None)
    return same


def original_of(session: Session, recording: Recording) -> Recording:
    """The copy that counts, which may be itself.

    That is the first, unless a later one has a time, names its driver or corrects how it is read.
    It stays with the first vehicle, so that no sender can take another's events away.
    """
    query = select(Recording).where(copies_of(recording), Recording.is_in(OBSERVED))
    rows = session.scalars(query.order_by(Recording.created_at, Recording.id)).all()
    rows = [row for row in rows if list(erasures.WHOLE) not in (row.erased or ())] or rows
    home = next((row.vehicle_id for row in rows if row.vehicle_id), NO_VEHICLE)
    rows = [row for row in rows if row.vehicle_id in (home, NO_VEHICLE)]
    rows = [row for row in rows if row.dated] or rows
    rows = [row for row in rows if row.named_driver] or rows
    return next((row for row in rows if row.camera == rows[-1].camera), recording)


def is_repeat(session: Session, recording: Recording) -> bool:
    return original_of(session, recording).id != recording.id


def without_repeats(session: Session, rows: Sequence[Recording]) -> list[Recording]:
    """One query clears all but the few whose bytes came twice."""
    if not rows:
        return []
    alike = select(Recording.sha256).filter_by(fleet_id=rows[0].fleet_id)
    alike = alike.where(Recording.sha256.in_({row.sha256 for row in rows}))
    twice = set(session.scalars(alike.group_by(Recording.sha256).having(func.count() > 1)))
    return [row for row in rows if row.sha256 not in twice or not is_repeat(session, row)]


def stored_as(fleet_id: str, sha256: str, file_name: str | None) -> Select[Recording]:
    """What a card's file may be already. One that came with no name can be it too."""
    named = or_(unindexed(Recording.file_name) == file_name, Recording.file_name.is_(None))
    sound = ~Recording.is_in(("failing", "failed"))
    its = with_bytes(fleet_id, sha256), Recording.source.in_(FOOTAGE), named, sound
    return select(Recording).where(*its)
