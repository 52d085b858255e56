"""Cuts the analysis of a trip into each recording's results, and stores them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import update
from sqlalchemy.orm import Session

from gazeway_models import chunks
from gazeway_models.alarms import Opinion
from gazeway_models.analysis import Analysis
from gazeway_models.attention.near_misses import Moment, near_misses
from gazeway_service.fleet.writer import (
    Finding,
    Minute,
    Writer,
    minutes_in,
    tally_columns,
)
from gazeway_service.schemas import GazeMap
from gazeway_service.scoring import evidence
from gazeway_service.scoring.alarms import moments_to_show
from gazeway_service.scoring.lessons import Sifted
from gazeway_service.scoring.trips import Trip
from gazeway_service.store import lifecycle, motion, standings, stills, timelines
from gazeway_service.store.fleets import Options
from gazeway_service.store.observations import pack
from gazeway_service.store.tables import Chunk, Recording
from gazeway_workers.clips.moments import moment_of
from gazeway_workers.clips.strips import strip_moments

REPEAT_WARNING = "{:.1f} s of it repeat another recording{}, and count only there."
HELD_WARNING = "No {} is raised at {:.1f} s: it is like the event {}, which was dismissed as wrong."


@dataclass(frozen=True)
class Outcome:
    recording: Recording  # as it was read
    results: dict[str, Any]
    readings: dict[float, bytes]
    minutes: list[Minute]
    findings: list[Finding]
    moments: Sequence[tuple[str, float]]  # each overlapping event's type, and when it shows best
    stills: Sequence[Moment]  # of its near misses, and of its events' strips
    opinion: Opinion | None  # on its alarm


def outcome_of(
    recording: Recording,
    trip: Trip,
    stored: Iterable[tuple[float, bytes]],
    analysis: Analysis,
    sifted: Sifted,
    opinion: Opinion | None,
) -> Outcome:
    start, end = trip.period(recording)
    owns = [stint for row, stint in trip.owns if row is recording]

    def basis(t: float) -> str:
        return recording.basis(analysis.fit_at(t).profile.calibration)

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
            sifted.traits.get(event),
            sifted.held.get(event),
        )
        for event in (*analysis.events, *sifted.held)
        if start <= event.start < end
    ]
    moments = [
        (event.type, moment_of(analysis, event, start, end) - start)
        for event in analysis.events
        if event.start < end and event.end > start
    ]
    counted = round(sum(stint.end - stint.start for stint in owns), 3)
    readings = {at: _readings(analysis, chunk, start) for at, chunk in stored}
    results = _results(recording, trip, analysis, counted)
    results["warnings"] += [
        HELD_WARNING.format(f.detection.type, f.detection.start, f.held_by)
        for f in findings
        if f.held_by
    ]
    results |= {
        "alarm_verdict": opinion and opinion.verdict,
        "alarm_reason": opinion and opinion.reason,
    }
    near = [] if recording.scored else near_misses(analysis.decisions, analysis.policy, start, end)
    near += [
        moment._replace(t=round(moment.t - start, 3))
        for event in (() if recording.scored else (*analysis.events, *sifted.held))
        for moment in strip_moments(event, start, end)
    ]
    return Outcome(recording, results, readings, minutes, findings, moments, near, opinion)


def _results(
    recording: Recording, trip: Trip, analysis: Analysis, counted: float
) -> dict[str, Any]:
    """Where several drove, the calibration shown is that of the longest stint."""
    (start, end), stints = trip.period(recording), trip.stints[recording.id]
    longest = max(stints, key=lambda stint: stint.end - stint.start)
    profile = analysis.fit_at(start + (longest.start + longest.end) / 2).profile
    summary, decisions = analysis.summary(start, end), analysis.decisions.within(start, end)
    repeated = sum(stint.end - stint.start for stint in stints if not stint.erased) - counted
    whose = " of this driver" if recording.named_driver else " of this vehicle"
    repeats = REPEAT_WARNING.format(repeated, " of another vehicle" if trip.misfiled else whose)

    def cut(first: float, last: float) -> tuple[float, float]:
        return round(max(first, start) - start, 3), round(min(last, end) - start, 3)

    glances = [
        (g.zone, *cut(g.start, g.end)) for g in analysis.glances if g.start < end and g.end > start
    ]
    yawns = [cut(y.start, y.end) for y in analysis.yawns if y.start < end and y.end > start]
    return {
        "calibration": profile.calibration,
        "classifier": profile.method,
        "coverage": summary.coverage,
        "unknown_motion": summary.unknown_motion,
        "zone_seconds": summary.zone_seconds,
        "warnings": summary.warnings + [repeats] * (repeated > 1),
        "counted_seconds": counted,
        "tally": tally_columns(analysis.tally(start, end)),
        "glances": pack(glances),
        "yawns": pack(yawns),
        "gaze_map": GazeMap.of(profile, analysis.zones, decisions).model_dump(),
    }


def store_outcomes(session: Session, outcomes: Sequence[Outcome], options: Options) -> None:
    rows = [session.get_one(Recording, outcome.recording.id) for outcome in outcomes]
    writer = Writer(session, rows)
    for row, outcome in zip(rows, outcomes, strict=True):
        if outcome.minutes and not row.results.counted_seconds:
            writer.adopt(row)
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
            others = [*{*outcome.stills, *moments_to_show(row, outcome.opinion, options)}]
            clip = options.evidence == "clip"
            evidence.ask_for_pictures(session, row, outcome.moments, others, clip)
        if options.positions:
            motion.forget_positions(row)
        lifecycle.mark_scored(row, outcome.recording.stale)
    for row in rows:
        if row.status == "done":  # until then an event's own evidence may be on its way
            stills.lend(session, row)


def _readings(analysis: Analysis, chunk: bytes, offset: float) -> bytes:
    entries = (analysis.decisions.at(offset + t) for t in chunks.times(chunk))
    return pack([(e.verdict.zone, round(e.confidence, 2), e.verdict.reason) for e in entries])
