"""Cuts the analysis of a trip into each recording's results, and stores them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median_high
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import update
from sqlalchemy.orm import Session

from gazeway_models.analysis import Analysis
from gazeway_models.attention.detection import Detection
from gazeway_models.observation import Observation
from gazeway_service.fleet import standings
from gazeway_service.schemas import GazeMap
from gazeway_service.scoring.trips import Trip
from gazeway_service.scoring.writer import (
    Finding,
    Minute,
    Writer,
    basis_of,
    minutes_in,
    tally_columns,
)
from gazeway_service.store import ledger, lifecycle, timelines
from gazeway_service.store.events import LONGEST_EVENT
from gazeway_service.store.fleets import Options
from gazeway_service.store.observations import pack
from gazeway_service.store.tables import Chunk, Recording, StoredEvent
from gazeway_workers.jobs import EvidenceTask
from gazeway_workers.survey import Survey

CLIP_MARGIN = 4.0  # seconds of an evidence clip to each side of its still
REPEAT_WARNING = "{:.1f} s of it repeat another recording of this {}, and count only there."
SURVEYS = TypeAdapter(Survey)


@dataclass(frozen=True)
class Outcome:
    recording: Recording  # as it was read
    results: dict[str, Any]
    readings: dict[float, bytes]
    minutes: list[Minute]
    findings: list[Finding]
    moments: Sequence[tuple[str, float]]  # each overlapping event's type, and when it shows best


def outcome_of(
    recording: Recording,
    trip: Trip,
    runs: Iterable[tuple[float, list[Observation]]],
    analysis: Analysis,
) -> Outcome:
    start, end = trip.period(recording)
    owns = [stint for row, stint in trip.owns if row is recording]

    def basis(t: float) -> str:
        return basis_of(recording, analysis.fit_at(t).profile.calibration)

    minutes = [
        Minute(a - start, b - start, basis((a + b) / 2), analysis.tally(a, b))
        for stint in owns
        for a, b in minutes_in(stint.start, stint.end)
    ]
    findings = [
        Finding(
            recording.id,
            replace(event, start=event.start - start, end=event.end - start),
            basis(event.start),
            any(stint.start <= event.start < stint.end for stint in owns),
        )
        for event in analysis.events
        if start <= event.start < end
    ]
    moments = [
        (event.type, _moment(analysis, event, start, end) - start)
        for event in analysis.events
        if event.start < end and event.end > start
    ]
    counted = round(sum(stint.end - stint.start for stint in owns), 3)
    readings = {at: _readings(analysis, run, start) for at, run in runs}
    results = _results(recording, trip, analysis, counted)
    return Outcome(recording, results, readings, minutes, findings, moments)


def _results(
    recording: Recording, trip: Trip, analysis: Analysis, counted: float
) -> dict[str, Any]:
    """Where several drove, the calibration shown is that of the longest stint."""
    (start, end), stints = trip.period(recording), trip.stints[recording.id]
    longest = max(stints, key=lambda stint: stint.end - stint.start)
    profile = analysis.fit_at(start + (longest.start + longest.end) / 2).profile
    summary, decisions = analysis.summary(start, end), analysis.decisions.within(start, end)
    repeated = sum(stint.end - stint.start for stint in stints if not stint.erased) - counted
    repeats = REPEAT_WARNING.format(repeated, "driver" if recording.named_driver else "vehicle")
    glances = [
        (g.zone, round(max(g.start, start) - start, 3), round(min(g.end, end) - start, 3))
        for g in analysis.glances
        if g.start < end and g.end > start
    ]
    return {
        "calibration": profile.calibration,
        "classifier": profile.method,
        "coverage": summary.coverage,
        "zone_seconds": summary.zone_seconds,
        "warnings": summary.warnings + [repeats] * (repeated > 1),
        "counted_seconds": counted,
        "tally": tally_columns(analysis.tally(start, end)),
        "glances": pack(glances),
        "gaze_map": GazeMap.of(profile, analysis.zones, decisions).model_dump(),
    }


def store_outcomes(session: Session, outcomes: Sequence[Outcome], options: Options) -> None:
    rows = [session.get_one(Recording, outcome.recording.id) for outcome in outcomes]
    writer = Writer(session, rows)
    writer.write_events(finding for outcome in outcomes for finding in outcome.findings)
    for row, outcome in zip(rows, outcomes, strict=True):
        for name, value in outcome.results.items():
            setattr(row.results, name, value)
        survey = (row.upload and row.upload.survey) or {}
        row.results.warnings = [*survey.get("warnings", ()), *row.results.warnings]
        if outcome.readings:
            key = {"recording_id": row.id}
            changes = [{**key, "start": at, "readings": r} for at, r in outcome.readings.items()]
            session.execute(update(Chunk), changes)
        writer.write_minutes(row, outcome.minutes)
        standings.refresh_recording(session, row)
        timelines.note_new_results(session, row)
        if not row.scored and options.evidence != "off":
            _ask_for_evidence(session, row, outcome.moments, options.evidence == "clip")
        lifecycle.mark_scored(row, outcome.recording.stale)
    standings.refresh(session, rows[0].fleet_id, writer.drivers)


def _ask_for_evidence(
    session: Session, row: Recording, moments: Sequence[tuple[str, float]], clip: bool
) -> None:
    """Also for an event that began in the clip before, whose video is gone by now."""
    if not (row.upload and row.video and moments):
        return
    survey, tasks = SURVEYS.validate_python(row.upload.survey), []
    stored = StoredEvent
    line = timelines.events_beside(row)
    if row.named_driver:
        line = line.where(stored.driver_id == row.named_driver)
    line = line.join(Recording).where(Recording.dated if row.dated else Recording.id == row.id)
    for kind, moment in moments:
        at = row.started_at + moment
        query = line.where(stored.type == kind)
        query = query.where(stored.at <= at + 0.01, stored.at + stored.end - stored.start >= at)
        query = query.where(~stored.withdrawn, stored.at > at - LONGEST_EVENT)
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
