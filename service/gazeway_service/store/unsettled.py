"""Finds the recordings whose time or driver a person must settle."""

from sqlalchemy import ColumnElement, Select, and_, exists, or_, select, update
from sqlalchemy.orm import Session, aliased

from gazeway_service.store.tables import NOBODY, Recording, StoredTally, unindexed
from gazeway_service.store.tables.timeline import SUSPECT
from gazeway_service.store.timelines import JOIN_GAP

_own, _other = aliased(StoredTally), aliased(StoredTally)
_theirs = aliased(Recording)


def clash_seconds(session: Session, recording: Recording) -> float:
    """For how long its drivers also count in another vehicle, or before another camera."""
    if not (recording.dated and recording.may_clash):
        return 0.0
    spans = _own.start, _own.end, _other.start, _other.end
    found = session.execute(_meetings(recording.id).with_only_columns(*spans)).all()
    seconds: float = sum(min(b, d) - max(a, c) for a, b, c, d in found)
    return round(min(seconds, recording.duration or 0), 1) if seconds > JOIN_GAP else 0.0


def note_clashes(session: Session, recording: Recording, since: float) -> None:
    """Of its tallies from a Unix time on. It spares a list the search of a whole fleet's."""
    if others := set(session.scalars(_meetings(recording.id).where(_own.start >= since))):
        both = update(Recording).where(Recording.id.in_([recording.id, *others]))
        session.execute(both.where(~Recording.may_clash).values(may_clash=True))


def is_unsettled() -> ColumnElement[bool]:
    """Of those that have ended, and can still be corrected."""
    rows = Recording
    meetings = _meetings(rows.id).where(
        _other.end > _own.start + JOIN_GAP, _other.start < _own.end - JOIN_GAP
    )
    return and_(
        SUSPECT,
        rows.is_in(["done"]),
        unindexed(rows.retained) == "all",
        or_(
            rows.doubt.is_not(None),
            rows.withheld_at.is_not(None),
            ~rows.dated & (unindexed(rows.named_driver) == NOBODY) & rows.erased.is_(None),
            rows.dated & rows.may_clash & meetings.exists(),
        ),
    )


def _meetings(recording_id: object) -> Select[str]:
    """The other recording, for each pair of tallies that has one driver in two places."""
    meeting = and_(
        _other.fleet_id == _own.fleet_id,
        _other.driver_id == _own.driver_id,
        _other.start.between(_own.start - 61, _own.end),  # a tally is a minute at most
        _other.end > _own.start,
        unindexed(_other.vehicle_id) != _own.vehicle_id,
    )
    return (
        select(_other.recording_id)
        .join_from(_own, _other, meeting)
        .where(_own.recording_id == recording_id, unindexed(_own.driver_id) != NOBODY)
        .where(exists().where(_theirs.id == _other.recording_id, _theirs.dated))
    )
