"""The score of a driver, a vehicle, or a rental or shift, as the API and the webhooks show it."""

from datetime import datetime
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field
from sqlalchemy.orm import Session

from gazeway_service.schemas import Schema, ScoreInterval, UnknownMotion, wall_time
from gazeway_service.store import standings, watches
from gazeway_service.store.minutes import Subject
from gazeway_service.store.standings import Totals
from gazeway_service.store.tables import FOREVER, Assignment


class Factor(Schema):
    name: str
    points: int


class Scored(Schema):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    start: datetime = Field(validation_alias="from", serialization_alias="from")
    to: datetime
    score: int | None
    """0 attentive to 100. Null if the driver was never seen."""
    score_interval: ScoreInterval
    observed_seconds: float
    provisional_seconds: float
    """The part of `observed_seconds` from before the road centre was known."""
    driven_seconds: float
    """Before a working camera that sends only alarms: by telematics, or else the assignments."""
    coverage: float | None
    unknown_motion: UnknownMotion
    factors: list[Factor]
    """They add up to the score."""
    events: dict[str, int]
    tentative_events: int
    """They are in neither `events` nor the score."""

    @classmethod
    def of(cls, totals: Totals, start: float, end: float, **more: Any) -> Self:
        score, tally = totals.score, totals.tally
        return cls(
            start=wall_time(start),
            to=wall_time(end),
            score=score.value,
            score_interval=score.interval,
            observed_seconds=round(tally.observed, 1),
            provisional_seconds=round(totals.by_basis["provisional"].observed, 1),
            driven_seconds=round(totals.driven),
            coverage=tally.coverage,
            unknown_motion=tally.unknown_motion,
            factors=[Factor(name=name, points=points) for name, points in score.factors.items()],
            events=totals.events,
            tentative_events=totals.tentative,
            **more,
        )


class AssignmentScore(Scored):
    """While it lasts, `to` is the end of its newest recording."""

    assignment_id: str
    reference: str | None
    driver_id: str
    vehicle_id: str
    alarm_camera: Literal["working", "silent"] | None
    """Of one that sends only alarms. While it is `silent`, their lack says nothing."""


def of_assignment(session: Session, row: Assignment) -> AssignmentScore:
    subject, end = Subject(row.fleet_id, row.driver_id, row.vehicle_id), row.end
    if end == FOREVER:
        end = max(row.start, standings.newest(session, subject) or 0)
    names = {name: getattr(row, name) for name in ("reference", "driver_id", "vehicle_id")}
    totals = standings.total(session, subject, row.start, end)
    return AssignmentScore.of(
        totals, row.start, end, assignment_id=row.id, alarm_camera=watches.camera_of(row), **names
    )
