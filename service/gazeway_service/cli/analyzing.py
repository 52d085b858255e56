"""`gazeway analyze`."""

import math
import uuid
from datetime import datetime
from pathlib import Path

from pydantic import AwareDatetime, TypeAdapter, ValidationError

from gazeway_models.analysis import Analysis, analyze
from gazeway_models.attention.policy import PRESETS, Policy
from gazeway_models.errors import InputError, describe
from gazeway_models.files.speeds import MAX_KMH, Speeds, read_speeds
from gazeway_models.observation import Seat
from gazeway_models.timeline import Timeline
from gazeway_models.training.guided import with_method
from gazeway_models.zones.profile import Method, Profile
from gazeway_service.cli import sources
from gazeway_service.cli.calibrating import with_forest
from gazeway_service.cli.overlay import draw_overlay
from gazeway_service.cli.terminal import clock, out, show, table
from gazeway_service.shapes import ClipEvent, ClipResult, Figures, Frame, Glance, event_values
from gazeway_workers.settings import Backend


class Report(ClipResult):
    """Printed as JSON, it also has `frames`."""

    factors: list[dict[str, str | int]]
    figures: Figures
    glances: list[Glance]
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
    classifier: Method | None,
    min_ratio: float | None,
) -> None:
    # Every option is checked before the slow part.
    zone_set, rules, rate = sources.zone_set(zones), _policy(policy), sources.rate(fps)
    start = _moment(started_at)
    speeds = _speeds(speed, start) if speed else None
    prior = _profile(profile_file, classifier, min_ratio)
    if prior and seat and prior.seat != seat:
        raise InputError(f"The profile is for a driver on the {prior.seat}, not the {seat}.")
    forest = prior and prior.estimator.startswith("forest-")
    camera = sources.Camera(
        backend or ("forest" if forest else "onnx"),
        prior.seat if prior else seat or "left",
        mirrored,
    )
    if prior and prior.estimator != (estimator := sources.estimator_for(source, camera.backend)):
        raise InputError(
            f"The profile was made with the estimator `{prior.estimator}`, "
            f"and does not hold for `{estimator}`."
        )
    if overlay:
        _check_overlay(overlay, source)

    footage = sources.load(source, camera, rate)
    seen = footage.observations
    if speeds:
        origin = start.timestamp() if start else 0
        if not speeds.touches(origin, footage.duration):
            raise InputError("No speed in the file lies within the recording; check the time zone.")
        runs = footage.observations.runs
        seen = Timeline(lambda: (speeds.apply(run, origin) for run in runs()))
    prior = prior or Profile(estimator=footage.estimator, seat=camera.seat)
    analysis = analyze(seen, footage.duration, prior, zone_set, rules)
    if overlay:
        draw_overlay(overlay, source, footage, analysis, mirrored)
    report = _report(source, footage, analysis, camera, start)
    if as_json:
        _print_json(report, seen, analysis)
    else:
        _print_summary(report)


def _report(
    source: Path,
    footage: sources.Footage,
    analysis: Analysis,
    camera: sources.Camera,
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
        coverage=summary.coverage,
        zone_seconds=summary.zone_seconds,
        warnings=[*footage.warnings, *summary.warnings],
        error=None,
        factors=[{"name": name, "points": n} for name, n in summary.score.factors.items()],
        figures=Figures.of(analysis.tally(0, footage.duration)),
        glances=[Glance(zone=g.zone, start=g.start, end=g.end) for g in analysis.glances],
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
    if report.score is None:
        out.print("No distraction score: the driver was not seen while driving.", style="bold")
    else:
        parts = [
            f"{factor['name']} {factor['points']}" for factor in report.factors if factor["points"]
        ]
        detail = f" ({', '.join(parts)})" if parts else ""
        out.print(f"Distraction score: {report.score} of 100{detail}", style="bold")
    if report.calibration == "provisional":
        out.print("Provisional: the road centre is known only after a minute, or a calibration.")
    for warning in report.warnings:
        out.print(f"Warning: {warning}", style="yellow")
    zones = table("Zone", "Seconds", "Share", "")
    for zone, seconds in report.zone_seconds.items():
        share = seconds / duration
        zones.add_row(zone, f"{seconds:.1f}", f"{share:.0%}", "#" * round(30 * share))
    show(zones)
    events = table("From", "To", "Event", "Severity", "Why")
    for event in report.events:
        events.add_row(
            clock(event.start), clock(event.end), event.type, event.severity, event.explanation
        )
    if report.events:
        show(events)
    else:
        out.print("\nNo events.")


def _policy(choice: str) -> Policy:
    if (name := choice.lower().replace("-", "_")) in PRESETS:
        return Policy.model_validate({"preset": name})
    return sources.settings_file(choice, Policy, "--policy", list(PRESETS))


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _moment(text: str | None) -> datetime | None:
    try:
        return TypeAdapter(AwareDatetime).validate_python(text) if text else None
    except ValidationError as error:
        raise InputError("--started-at must look like 2026-05-04T08:30:00+02:00.") from error


def _speeds(choice: str, started_at: datetime | None) -> Speeds:
    if 0 <= _number(choice) <= MAX_KMH:
        return Speeds(kmh=[float(choice)])
    if not (path := Path(choice)).is_file():
        raise InputError(f"--speed must be from 0 to {MAX_KMH} km/h, or a file, not {choice!r}.")
    speeds = read_speeds(path.read_bytes(), path.name)
    if speeds.wall_clock and not started_at:
        raise InputError("Speeds with times of day need --started-at.")
    return speeds


def _profile(
    path: Path | None, classifier: Method | None, min_ratio: float | None
) -> Profile | None:
    if path is None:
        if classifier not in (None, "default") or min_ratio:
            raise InputError("--classifier and --min-ratio need a --profile from `calibrate`.")
        return None
    try:
        profile = Profile.model_validate_json(path.read_text("utf-8-sig", "replace"))
    except ValidationError as error:
        raise InputError(f"{path.name} is not a profile: {describe(error.errors())}") from error
    if classifier or min_ratio:
        method, ratio = classifier or profile.classifier, min_ratio or profile.min_ratio
        return with_forest(with_method(profile, method, ratio))
    return profile


def _check_overlay(overlay: Path, source: Path) -> None:
    if overlay.exists() and overlay.samefile(source):
        raise InputError("--overlay would overwrite the input.")
    if not overlay.parent.is_dir() or overlay.is_dir():
        raise InputError(f"--overlay must be a file in a folder that exists, not {overlay}.")
