"""Cuts the analysis of a trip into each recording's results, and stores them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median_high
from typing import Any

import numpy as np
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from gazeway_models.analysis import Analysis
from gazeway_models.attention.detection import Detection
from gazeway_models.attention.tally import Tally
from gazeway_models.observation import Observation
from gazeway_service.pipeline.collect import SURVEYS
from gazeway_service.pipeline.trips import LONGEST_EVENT, Period, Trip, contains
from gazeway_service.shapes import GazeMap, event_values
from gazeway_service.store import events, ledger, outbox, standings, tables, views
from gazeway_service.store.fleets import Options
from gazeway_service.store.observations import pack
from gazeway_service.store.tables import Chunk, Recording
from gazeway_workers.jobs import EvidenceTask

CLIP_MARGIN = 4.0  # seconds of an evidence clip to each side of its still
REPEAT_WARNING = "{:.1f} s of it repeat another recording of this driver, and count only there."


@dataclass(frozen=True)
class Outcome:
    recording: Recording  # as it was read
    values: dict[str, Any]
    readings: dict[float, bytes]
    tallies: list[dict[str, Any]]
    events: list[dict[str, Any]]
    moments: Sequence[tuple[str, float]]  # each overlapping event's type, and when it shows best


def outcome_of(
    recording: Recording,
    trip: Trip,
    runs: Iterable[tuple[float, list[Observation]]],
    analysis: Analysis,
) -> Outcome:
    start, end = trip.period(recording)
    owns = trip.owns[recording.id]
    summary, profile = analysis.summary(start, end), analysis.fit.profile
    basis = "provisional" if profile.calibration == "provisional" else "ranked"
    basis = "triggered" if recording.triggered else basis
    counted = round(sum(b - a for a, b in owns), 3)
    repeated = end - start - counted
    shared = {"driver_id": recording.driver_id, "recording_id": recording.id, "basis": basis}
    glances = [
        (g.zone, round(max(g.start, start) - start, 3), round(min(g.end, end) - start, 3))
        for g in analysis.glances
        if g.start < end and g.end > start
    ]
    values = {
        "calibration": profile.calibration,
        "classifier": profile.method,
        "coverage": summary.coverage,
        "zone_seconds": summary.zone_seconds,
        "warnings": summary.warnings + [REPEAT_WARNING.format(repeated)] * (repeated > 1),
        "counted_seconds": counted,
        "tally": tally_columns(analysis.tally(start, end)),
        "glances": pack(glances),
        "gaze_map": GazeMap.of(
            profile, analysis.zones, analysis.decisions.within(start, end)
        ).model_dump(),
    }
    tallies = [
        {
            **shared,
            "start": trip.origin + a,
            "end": trip.origin + b,
            **tally_columns(analysis.tally(a, b)),
        }
        for a, b in _minutes(owns)
    ]
    found = [
        {
            **shared,
            **event_values(event, start),
            "vehicle_id": recording.vehicle_id,
            "at": round(trip.origin + event.start, 3),
            "seconds": round(event.seconds, 3),
            "counted": contains(owns, event.start),
        }
        for event in analysis.events
        if start <= event.start < end
    ]
    moments = [
        (event.type, _moment(analysis, event, start, end) - start)
        for event in analysis.events
        if event.start < end and event.end > start
    ]
    readings = {at: _readings(analysis, run, start) for at, run in runs}
    return Outcome(recording, values, readings, tallies, found, moments)


def store_outcomes(session: Session, outcomes: Sequence[Outcome], options: Options) -> None:
    rows = [session.get_one(Recording, outcome.recording.id) for outcome in outcomes]
    new = events.reconcile(session, rows, [e for outcome in outcomes for e in outcome.events])
    for row, outcome in zip(rows, outcomes, strict=True):
        first_time = not row.scored
        for name, value in outcome.values.items():
            setattr(row, name, value)
        row.warnings = [*(row.survey or {}).get("warnings", ()), *row.warnings]
        row.scored = True
        row.stale -= outcome.recording.stale  # changes made since it was read remain
        if outcome.readings:
            key = {"recording_id": row.id}
            changes = [{**key, "start": at, "readings": r} for at, r in outcome.readings.items()]
            session.execute(update(Chunk), changes)
        session.execute(delete(tables.Tally).where(tables.Tally.recording_id == row.id))
        session.add_all(tables.Tally(fleet_id=row.fleet_id, **tally) for tally in outcome.tallies)
        standings.refresh_recording(session, row)
        if first_time and options.evidence != "off":
            _ask_for_evidence(session, row, outcome.moments, options.evidence == "clip")
    for event in new:
        if event.counted:
            outbox.announce(session, "event.created", event, views.Event.of(event))


def _ask_for_evidence(
    session: Session, row: Recording, moments: Sequence[tuple[str, float]], clip: bool
) -> None:
    """Also for an event that began in the clip before, whose video is gone by now."""
    if not row.video or not moments:
        return
    survey, tasks = SURVEYS.validate_python(row.survey), []
    stored = tables.Event
    for kind, moment in moments:
        at = row.started_at + moment
        query = select(stored).filter_by(fleet_id=row.fleet_id, driver_id=row.driver_id, type=kind)
        query = query.where(stored.at <= at + 0.01, stored.at + stored.end - stored.start >= at)
        query = query.where(~stored.withdrawn, stored.at > at - LONGEST_EVENT)
        if not row.dated:
            query = query.filter_by(recording_id=row.id)
        period = max(0, moment - CLIP_MARGIN), moment + CLIP_MARGIN
        begins = period[0] if clip else max(0, moment - 0.15)
        tasks += [
            EvidenceTask(
                video=row.video,
                event_id=event.id,
                segment=[s for s in survey.segments if s.start <= begins][-1],
                driver=survey.seating.driver,
                moment=moment,
                clip=period if clip else None,
            )
            for event in session.scalars(query)
            if not event.evidence
        ]
    ledger.add_prompt(session, row, tasks)


def _moment(analysis: Analysis, event: Detection, start: float, end: float) -> float:
    """The middle of the time spent on the event's own zone, which its middle need not be."""
    period = max(start, event.start), min(end, event.end)
    showing = [
        entry.start
        for entry in analysis.decisions.within(*period)
        if event.zone in (entry.verdict.zone, entry.verdict.target or "")
    ]
    return median_high(showing) if showing else sum(period) / 2


def _readings(analysis: Analysis, run: list[Observation], offset: float) -> bytes:
    entries = (analysis.decisions.at(offset + seen.t) for seen in run)
    return pack([(e.verdict.zone, round(e.confidence, 2), e.verdict.reason) for e in entries])


def _minutes(periods: Sequence[Period]) -> list[Period]:
    step = standings.TALLY_SECONDS
    starts = (
        (at, end) for start, end in periods for at in np.arange(start, end - 4e-4, step).tolist()
    )
    return [(at, min(at + step, end)) for at, end in starts]


def tally_columns(tally: Tally) -> dict[str, Any]:
    figures = {name: round(value, 3) for name, value in tally.figures.items() if value}
    return {**vars(tally), "figures": figures}
