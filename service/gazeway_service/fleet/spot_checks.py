"""Draws a few recordings that raised nothing for review, so that misses are measured too."""

import random
from typing import Literal

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from gazeway_service.store import fleets, timelines
from gazeway_service.store.fleets import Options
from gazeway_service.store.tables import Recording, SpotCheck, Still

MOST_WAITING = 20  # checks; a few minutes of a reviewer's day

CheckKind = Literal["refuted_alarm", "near_miss"]
CheckOutcome = Literal["nothing", "missed", "unclear"]


def is_drawn(recording: Recording, options: Options) -> bool:
    """By its id, which is random, so that its pictures can be cut before it has ended."""
    return int(recording.id[:8], 16) < options.spot_check_share * 16**8


def draw(session: Session, recording: Recording) -> None:
    """Once it has ended, and its stills are in."""
    if not (
        recording.scored and is_drawn(recording, fleets.options_of(session, recording.fleet_id))
    ):
        return
    checks = select(func.count()).select_from(SpotCheck).filter_by(fleet_id=recording.fleet_id)
    if session.scalars(checks.filter_by(outcome=None)).one() >= MOST_WAITING or session.scalar(
        checks.filter_by(recording_id=recording.id)
    ):
        return
    times = session.scalars(select(Still.t).filter_by(recording_id=recording.id)).all()
    raised = [(event.at, event.until) for event in timelines.showing_in(session, recording)]
    spare = [t for t in times if not timelines.is_within(raised, recording.started_at + t)]
    owner = {"fleet_id": recording.fleet_id, "recording_id": recording.id}
    if times and recording.results.alarm_verdict == "refuted":
        session.add(SpotCheck(**owner, kind="refuted_alarm"))
    elif spare and not recording.alarm:
        session.add(SpotCheck(**owner, kind="near_miss", t=random.choice(spare)))
