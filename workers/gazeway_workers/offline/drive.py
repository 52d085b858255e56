"""Analyses one drive from its footage, as the gateway does a recording."""

from dataclasses import replace
from datetime import datetime, tzinfo
from pathlib import Path

from gazeway_models.analysis import Analysis, analyze
from gazeway_models.attention.policy import Policy
from gazeway_models.dating import settle
from gazeway_models.errors import InputError
from gazeway_models.observation import Seat
from gazeway_models.speeds import Speeds
from gazeway_models.timeline import Timeline
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import FULL, ZoneSet
from gazeway_workers.cards.dating import from_picture
from gazeway_workers.cards.folder import telemetry_of
from gazeway_workers.clips import standing
from gazeway_workers.clips.runner import moving
from gazeway_workers.clips.watcher import Rate
from gazeway_workers.offline.display import Progress, unseen
from gazeway_workers.offline.footage import (
    Camera,
    Footage,
    estimator_for,
    is_table,
    load,
    vision_for,
    watched,
)
from gazeway_workers.settings import Backend, backend_of
from gazeway_workers.video.container import check_video


def camera_for(
    source: Path, prior: Profile | None, backend: Backend | None, seat: Seat | None, mirrored: bool
) -> Camera:
    """A profile fills in what is not given, and must agree with the rest."""
    if prior and seat and prior.seat != seat:
        raise InputError(f"The profile is for a driver on the {prior.seat}, not the {seat}.")
    camera = Camera(
        backend or (backend_of(prior.estimator) if prior else "onnx"),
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

    What is given beats what the video and the files beside it say. `zone` is its camera's.
    """
    rules, start = policy or Policy(), started_at.timestamp() if started_at else None
    own, warnings = None, tuple[str, ...]()

    def with_speeds(timeline: Timeline) -> Timeline:
        return moving(moving(timeline, own), speeds, start or 0)

    def judge(timeline: Timeline) -> Analysis:
        if speeds and speeds.wall_clock and start is None:
            raise InputError("Speeds with times of day need --started-at.")
        if speeds and not speeds.touches(start or 0, footage.duration):
            raise InputError("No speed in the file lies within the recording; check the time zone.")
        known = prior or Profile(estimator=footage.estimator, seat=camera.seat)
        return analyze(with_speeds(timeline), footage.duration, known, zones, rules)

    if is_table(source):
        footage = load(source, camera, fps)
        analysis = judge(footage.observations)
    else:
        check_video(source)
        told = telemetry_of(source)
        told = told.with_log(speeds) if speeds and speeds.from_receiver else told
        claims, zone_name = told.claims.but(given=start), str(zone) if zone else None
        own = told.speeds(start or told.start(zone_name))
        skipping = fps == "auto" and not speeds and standing.may_skip(rules)
        text = from_picture(claims, source.name, bool(own or speeds), None)
        asked = camera.survey_task(own if skipping else None, text)
        with watched(source, vision_for(source, camera), asked, fps, progress) as (footage, run):
            claims = claims.but(overlay=run.survey.overlay.clocks)
            dating = settle(claims.read_here(zone_name), None)
            start, warnings = dating.sure_start, (*told.warnings, *filter(None, [dating.doubt]))
            own = told.speeds(start)
            analysis = run.judged(judge)
    observations, warnings = with_speeds(footage.observations), footage.warnings + warnings
    return replace(
        footage, observations=observations, started_at=start, warnings=warnings
    ), analysis
