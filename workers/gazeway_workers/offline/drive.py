"""Analyses one drive from its footage, as the gateway does a recording."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from gazeway_models.analysis import Analysis, analyze
from gazeway_models.attention.policy import Policy
from gazeway_models.attention.second_look import periods_to_watch
from gazeway_models.errors import InputError
from gazeway_models.files.speeds import Speeds
from gazeway_models.observation import Seat
from gazeway_models.timeline import Timeline
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import FULL, ZoneSet
from gazeway_workers.offline.display import Progress, unseen
from gazeway_workers.offline.footage import Camera, Footage, estimator_for, load, look_again
from gazeway_workers.settings import Backend
from gazeway_workers.watcher import Rate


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
    progress: Progress = unseen,
) -> tuple[Footage, Analysis]:
    """With `auto`, the seconds of a video that accuse anyone get a second look, as in an upload."""

    def judge(footage: Footage) -> tuple[Footage, Analysis]:
        footage = _with_speeds(footage, speeds, started_at) if speeds else footage
        known = prior or Profile(estimator=footage.estimator, seat=camera.seat)
        rules = zones, policy or Policy()
        return footage, analyze(footage.observations, footage.duration, known, *rules)

    footage, analysis = judge(load(source, camera, fps, progress))
    periods = periods_to_watch(analysis.events, 0, footage.duration)
    if fps == "auto" and footage.video and periods:
        return judge(look_again(footage, periods, progress))
    return footage, analysis


def _with_speeds(footage: Footage, speeds: Speeds, started_at: datetime | None) -> Footage:
    origin, runs = started_at.timestamp() if started_at else 0, footage.observations.runs
    if not speeds.touches(origin, footage.duration):
        raise InputError("No speed in the file lies within the recording; check the time zone.")
    timeline = Timeline(lambda: (speeds.apply(run, origin) for run in runs()))
    return replace(footage, observations=timeline)
