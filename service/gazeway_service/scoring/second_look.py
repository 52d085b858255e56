"""Sends a new upload's accusing seconds back to the workers, before any of its results is kept."""

from sqlalchemy.orm import Session

from gazeway_models.analysis import Analysis
from gazeway_models.attention.second_look import Period, periods_to_watch
from gazeway_service.scoring.trips import Trip
from gazeway_service.store import ledger, lifecycle
from gazeway_service.store.tables import Recording
from gazeway_workers.jobs import SecondLookTask
from gazeway_workers.second_look import parts_of


def wanted(trip: Trip, analysis: Analysis) -> dict[str, list[Period]]:
    """By recording. An event that runs through several is watched in each that is new."""
    new = (r for r in trip.due if r.upload and r.video and not (r.scored or r.upload.looked_again))
    found = {row.id: periods_to_watch(analysis.events, *trip.period(row)) for row in new}
    return {recording_id: periods for recording_id, periods in found.items() if periods}


def begin(session: Session, recording_id: str, periods: list[Period]) -> None:
    row = session.get_one(Recording, recording_id)
    assert row.video
    survey = ledger.survey_of(row)
    tasks = [
        SecondLookTask(video=row.video, segment=part, seating=survey.seating, mirrored=row.mirrored)
        for segment in survey.segments
        for part in parts_of(segment, periods)
    ]
    assert tasks
    ledger.add_prompt(session, row, tasks)
    lifecycle.begin_second_look(row)
