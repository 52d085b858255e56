"""Sends a new upload's doubtful seconds back to the workers, before any of its results is kept."""

from sqlalchemy.orm import Session

from gazeway_models.analysis import Analysis
from gazeway_models.attention.second_look import Period, periods_to_watch
from gazeway_service.scoring.trips import Trip
from gazeway_service.store import ledger, lifecycle
from gazeway_service.store.tables import Recording
from gazeway_workers.clips.steps import second_look_tasks


def wanted(trip: Trip, analysis: Analysis) -> dict[str, list[Period]]:
    """By recording. An event that runs through several is watched in each that is new."""
    new = filter(_is_unchecked, trip.due)
    found = {row.id: periods_to_watch(analysis.events, *trip.period(row)) for row in new}
    return {recording_id: periods for recording_id, periods in found.items() if periods}


def reached_beyond(trip: Trip, analysis: Analysis) -> list[Recording]:
    """The new clips past those that are due, into which an accusation of theirs runs on."""
    end = max(trip.period(row)[1] for row in trip.due)
    theirs = (event for event in analysis.events if event.marginal and event.start < end)
    until = max((event.end for event in theirs), default=0)
    later = (row for row in trip.members if row not in trip.due and _is_unchecked(row))
    return [row for row in later if end < trip.period(row)[1] and trip.period(row)[0] < until]


def _is_unchecked(row: Recording) -> bool:
    return bool(row.video) and row.state == "observed"


def begin(session: Session, recording_id: str, periods: list[Period]) -> None:
    row = session.get_one(Recording, recording_id)
    assert row.video
    tasks = second_look_tasks(row.video, ledger.survey_of(row), row.mirrored, periods)
    assert tasks
    ledger.add_prompt(session, row, tasks)
    lifecycle.begin_second_look(row)
