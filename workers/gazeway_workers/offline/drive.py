"""Analyses one drive from its footage, as the gateway does a recording."""

from dataclasses import replace
from datetime import datetime, tzinfo
from pathlib import Path

from gazeway_models.analysis import Analysis, analyze
from gazeway_models.attention.policy import Policy
from gazeway_models.attention.second_look import periods_to_watch
from gazeway_models.errors import InputError
from gazeway_models.observation import Seat
from gazeway_models.speeds import Speeds
from gazeway_models.timeline import Timeline
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import FULL, ZoneSet
from gazeway_workers.clips import standing
from gazeway_workers.clips.watcher import Rate
from gazeway_workers.offline.display import Progress, unseen
from gazeway_workers.offline.footage import (
    Camera,
    Footage,
    estimator_for,
    is_table,
    load,
    look_again,
)
from gazeway_workers.settings import Backend
from gazeway_workers.telemetry.clip import read_with_logs


def camera_for(
    source: Path, prior: Profile | None, backend: Backend | None, seat: Seat | None, mirrored: bool
) -> Camera:
    """A profile fills in what is not given, and must agree with the rest."""
    if prior and seat and prior.seat != seat:
        raise InputError(f"The profile is for a driver on the {prior.seat}, not the {seat}.")
    forest = prior and prior.estimator.startswith("forest-")
    camera = Camera(
        backend or ("forest" if forest else "onnx"),
        prior.seat if prior else seat or "left",
        mirrored,
    )
    if prior and prior.estimator != (estimator := estimator_for(source, camera.backend)):
        raise InputError(
            f"The profile was made with the estimator `{prior.estimator}`, "
            f"and does not hold for `{estimator}`."
        )
    return camera


def analyze_drive(
    source: Path,
    camera: Camera,
    *,
    fps: Rate = "auto",
    prior: Profile | None = None,
    zones: ZoneSet = FULL,
    policy: Policy | None = None,
    speeds: Speeds | None = None,
    started_at: datetime | None = None,
    zone: tzinfo | None = None,
    progress: Progress = unseen,
) -> tuple[Footage, Analysis]:
    """With `auto`, the seconds of a video that accuse anyone get a second look, as in an upload.

    What is given beats what the video and the GPS file beside it say. `zone` is its camera's.
    """
    rules, start = policy or Policy(), started_at.timestamp() if started_at else None
    own, warnings = None, tuple[str, ...]()
    if not is_table(source):
        told = read_with_logs(source)
        told = told.with_log(speeds) if speeds and speeds.from_receiver else told
        start = start or told.start(str(zone) if zone else None)
        own, warnings = told.speeds(start), told.warnings
    if speeds and speeds.wall_clock and start is None:
        raise InputError("Speeds with times of day need --started-at.")

    def judge(footage: Footage) -> tuple[Footage, Analysis]:
        if speeds and not speeds.touches(start or 0, footage.duration):
            raise InputError("No speed in the file lies within the recording; check the time zone.")
        for each in filter(None, (own, speeds)):
            footage = _with_speeds(footage, each, start or 0)
        known = prior or Profile(estimator=footage.estimator, seat=camera.seat)
        return footage, analyze(footage.observations, footage.duration, known, zones, rules)

    skipping = fps == "auto" and not speeds and standing.may_skip(rules)
    footage = load(source, camera, fps, progress, own if skipping else None)
    footage, analysis = judge(
        replace(footage, started_at=start, warnings=footage.warnings + warnings)
    )
    periods = periods_to_watch(analysis.events, 0, footage.duration)
    if fps == "auto" and footage.video and periods:
        return judge(look_again(footage, periods, progress))
    return footage, analysis


def _with_speeds(footage: Footage, speeds: Speeds, origin: float) -> Footage:
    runs = footage.observations.runs
    timeline = Timeline(lambda: (speeds.apply(run, origin) for run in runs()))
    return replace(footage, observations=timeline)
