"""How much a deletion would take, so that it can be said beforehand."""

import time
from typing import Any

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session

from gazeway_service.fleet import erasure, retention
from gazeway_service.schemas import Schema
from gazeway_service.store.fleets import Options
from gazeway_service.store.tables import (
    Assignment,
    Coaching,
    Driver,
    Evidence,
    Recording,
    StoredEvent,
    StoredProfile,
    StoredTally,
    unindexed,
)


class Holdings(Schema):
    recordings: int = 0
    shared_recordings: int = 0
    """From which a driver's part is cut."""
    withheld_recordings: int = 0
    """Theirs only by a guess at the time zone, so held back until that is set, and not deleted."""
    observed_seconds: float = 0
    events: int = 0
    disputed_events: int = 0
    evidence: int = 0
    """Stills and clips of events."""
    videos: int = 0
    assignments: int = 0
    profiles: int = 0
    coachings: int = 0


class Expiry(Schema):
    recordings: int
    """With their events and their part of every score."""
    events: int
    evidence: int
    stills: int
    """Of near misses."""
    videos: int
    observations: int
    """The recordings that lose theirs."""
    landmarks: int
    """Likewise."""


def of_driver(session: Session, driver: Driver) -> Holdings:
    driven = erasure.recordings_of(session, driver)
    theirs = {"fleet_id": driver.fleet_id, "driver_id": driver.id}
    return Holdings(
        recordings=len(driven.whole),
        shared_recordings=len(driven.shared),
        withheld_recordings=len(driven.guessed),
        videos=sum(row.video is not None for row in (*driven.whole, *driven.shared)),
        assignments=_count(session, select(Assignment).filter_by(**theirs)),
        profiles=_count(session, select(StoredProfile).filter_by(**theirs)),
        coachings=_count(session, select(Coaching).filter_by(**theirs)),
        **_results(session, **theirs),
    )


def of_recording(session: Session, row: Recording) -> Holdings:
    videos = int(row.video is not None)
    return Holdings(recordings=1, videos=videos, **_results(session, recording_id=row.id))


def expiring(session: Session, fleet_id: str, options: Options) -> Expiry:
    due = retention.overdue(fleet_id, options, time.time())
    going = due.recordings.with_only_columns(Recording.id)
    events = select(StoredEvent.id).where(StoredEvent.recording_id.in_(going), _listed())
    counts = {name: _count(session, query) for name, query in vars(due).items()}
    return Expiry(**counts, events=_count(session, events))


def _results(session: Session, **whose: str) -> dict[str, Any]:
    seconds = session.scalar(select(func.sum(StoredTally.observed)).filter_by(**whose))
    events = select(StoredEvent.id).filter_by(**whose)
    return {
        "observed_seconds": round(seconds or 0, 1),
        "events": _count(session, events.where(_listed())),
        "disputed_events": _count(
            session, events.where(_listed(), unindexed(StoredEvent.review) == "disputed")
        ),
        "evidence": _count(session, select(Evidence.kind).where(Evidence.event_id.in_(events))),
    }


def _listed() -> ColumnElement[bool]:
    return StoredEvent.counted & ~StoredEvent.withdrawn


def _count(session: Session, query: Select[Any]) -> int:
    return session.scalars(query.with_only_columns(func.count(), maintain_column_froms=True)).one()
