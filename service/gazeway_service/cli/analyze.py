"""`gazeway analyze`."""

import uuid
from datetime import datetime
from pathlib import Path

from gazeway_models.analysis import Analysis
from gazeway_models.errors import InputError
from gazeway_models.observation import Seat
from gazeway_models.timeline import Timeline
from gazeway_models.zones.profile import Method
from gazeway_service.cli import options
from gazeway_service.cli.terminal import out, progress, show, table
from gazeway_service.schemas import (
    ClipEvent,
    ClipResult,
    Figures,
    Frame,
    Glance,
    Yawn,
    event_values,
    wall_time,
)
from gazeway_workers.offline.drive import analyze_drive, camera_for
from gazeway_workers.offline.footage import Camera, Footage
from gazeway_workers.offline.overlay import draw_overlay
from gazeway_workers.settings import Backend
from gazeway_workers.video.plan import clock


class Report(ClipResult):
    """Printed as JSON, it also has `frames`."""

    factors: list[dict[str, str | int]]
    figures: Figures
    glances: list[Glance]
    yawns: list[Yawn]
    events: list[ClipEvent]


def run(
    source: Path,
    *,
    as_json: bool,
    overlay: Path | None,
    backend: Backend | None,
    profile_file: Path | None,
    zones: str,
    seat: Seat | None,
    mirrored: bool,
    fps: str,
    policy: str,
    speed: str | None,
    started_at: str | None,
    timezone: str | None,
    classifier: Method | None,
    min_ratio: float | None,
) -> None:
    # Every option is checked before the slow part.
    zone_set, rules, rate = options.zone_set(zones), options.policy(policy), options.rate(fps)
    start, zone = options.moment(started_at), options.time_zone(timezone)
    speeds = options.speeds(speed, zone, source.name) if speed else None
    prior = options.profile(profile_file, classifier, min_ratio)
    camera = camera_for(source, prior, backend, seat, mirrored)
    if overlay:
        _check_overlay(overlay, source)

    footage, analysis = analyze_drive(
        source,
        camera,
        fps=rate,
        prior=prior,
        zones=zone_set,
        policy=rules,
        speeds=speeds,
        started_at=start,
        zone=zone,
        progress=progress,
    )
    if overlay:
        draw_overlay(overlay, source, footage, analysis, mirrored, progress)
    start = start or (wall_time(footage.started_at) if footage.started_at else None)
    report = _report(source, footage, analysis, camera, start)
    if as_json:
        _print_json(report, footage.observations, analysis)
    else:
        _print_summary(report)


def _report(
    source: Path,
    footage: Footage,
    analysis: Analysis,
    camera: Camera,
    started_at: datetime | None,
) -> Report:
    summary, profile = analysis.summary(0, footage.duration), analysis.fit.profile
    return Report(
        id=source.name,
        driver_id=None,
        source="table" if footage.table else "upload",
        status="done",
        progress=1,
        started_at=started_at,
        duration=footage.duration,
        estimator=footage.estimator,
        seat=camera.seat,
        mirrored=camera.mirrored,
        calibration=profile.calibration,
        classifier=profile.method,
        score=summary.score.value,
        score_interval=summary.score.interval,
        coverage=summary.coverage,
        unknown_motion=summary.unknown_motion,
        zone_seconds=summary.zone_seconds,
        warnings=[*footage.warnings, *summary.warnings],
        error=None,
        factors=[{"name": name, "points": n} for name, n in summary.score.factors.items()],
        figures=Figures.of(analysis.tally(0, footage.duration)),
        glances=[Glance(zone=g.zone, start=g.start, end=g.end) for g in analysis.glances],
        yawns=[Yawn(start=yawn.start, end=yawn.end) for yawn in analysis.yawns],
        events=[
            ClipEvent.model_validate(
                event_values(event)
                | {
                    "id": uuid.uuid5(uuid.NAMESPACE_OID, f"{event.type} {event.start}").hex,
                    "speed_known": event.speed_kmh is not None,
                }
            )
            for event in analysis.events
        ],
    )


def _print_json(report: Report, timeline: Timeline, analysis: Analysis) -> None:
    """The frames go out one by one, so that they are never all held."""
    print(report.model_dump_json().removesuffix("}"), end=',"frames":[')
    for index, seen in enumerate(timeline):
        entry = analysis.decisions.at(seen.t)
        frame = Frame.of(seen, entry.verdict.zone, entry.confidence, entry.verdict.reason)
        print("," * bool(index), frame.model_dump_json(), sep="", end="")
    print("]}")


def _print_summary(report: Report) -> None:
    duration = report.duration or 0
    out.print(f"{report.id}: {clock(duration)} long, the driver seen for {report.coverage:.0%}")
    if report.started_at:
        out.print(f"Filmed from {report.started_at:%Y-%m-%d %H:%M:%S %Z}.")
    if report.score is None or report.score_interval is None:
        out.print("No distraction score: the driver was not seen while driving.", style="bold")
    else:
        parts = [
            f"{factor['name']} {factor['points']}" for factor in report.factors if factor["points"]
        ]
        detail = f" ({', '.join(parts)})" if parts else ""
        out.print(f"Distraction score: {report.score} of 100{detail}", style="bold")
        out.print("The evidence allows {} to {}.".format(*report.score_interval))
        if report.unknown_motion:
            out.print("Motion unknown: with no speed, the car counts as moving. Give --speed.")
    if report.calibration == "provisional":
        out.print("Provisional: the road centre is known only after a minute, or a calibration.")
    for warning in report.warnings:
        out.print(f"Warning: {warning}", style="yellow")
    zones = table("Zone", "Seconds", "Share", "")
    for zone, seconds in report.zone_seconds.items():
        share = seconds / duration
        zones.add_row(zone, f"{seconds:.1f}", f"{share:.0%}", "#" * round(30 * share))
    show(zones)
    if report.yawns:
        out.print(f"\nYawns at {', '.join(clock(yawn.start) for yawn in report.yawns)}.")
    events = table("From", "To", "Event", "Severity", "Why")
    for event in report.events:
        severity = event.severity + ", tentative" * event.tentative
        row = clock(event.start), clock(event.end), event.type, severity, event.explanation
        events.add_row(*row, style="dim" if event.tentative else None)
    if report.events:
        show(events)
    else:
        out.print("\nNo events.")
    if any(event.tentative for event in report.events):
        out.print("\nA tentative event would not hold under another road centre that still fits.")


def _check_overlay(overlay: Path, source: Path) -> None:
    if overlay.exists() and overlay.samefile(source):
        raise InputError("--overlay would overwrite the input.")
    if not overlay.parent.is_dir() or overlay.is_dir():
        raise InputError(f"--overlay must be a file in a folder that exists, not {overlay}.")
