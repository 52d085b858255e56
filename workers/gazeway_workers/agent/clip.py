"""Runs a recorder's clip into the spool, in batches that a gateway can take."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from io import BufferedReader
from itertools import pairwise

from gazeway_models.analysis import Analysis, Leg, analyze_legs
from gazeway_models.speeds import Period
from gazeway_models.timeline import Timeline
from gazeway_models.vision.behaviours.memory import Memory
from gazeway_workers.agent.batch import MAX_SECONDS
from gazeway_workers.agent.spool import Provenance
from gazeway_workers.agent.uplink import Uplink
from gazeway_workers.cards.dating import Clip, from_picture
from gazeway_workers.cards.details import FileDetails
from gazeway_workers.clips.runner import THE_FILE, ClipRun, Executor, moving
from gazeway_workers.clips.standing import may_skip
from gazeway_workers.clips.tasks import SurveyTask
from gazeway_workers.video.plan import clock


@dataclass(frozen=True)
class Stretch:
    """The part of a clip that makes one batch, which is usually all of it."""

    period: Period
    sha256: str
    details: FileDetails


def stretches_of(clip: Clip, file: BufferedReader, duration: float) -> list[Stretch]:
    """Of equal lengths."""
    file.seek(0)
    sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    whole = FileDetails.of(clip, positions=False)
    if (count := math.ceil(duration / (MAX_SECONDS - 1))) == 1:
        return [Stretch((0, duration), sha256, whole)]
    periods = pairwise(round(duration * n / count, 3) for n in range(count + 1))
    return [
        Stretch(period, _digest(f"{sha256} {period[0]}"), _within(whole, period))
        for period in periods
    ]


def begin(
    link: Uplink, execute: Executor, origin: Provenance, clip: Clip, last: ClipRun | None
) -> ClipRun:
    asked = SurveyTask(
        video=THE_FILE,
        seat=origin.camera.seat,
        mirrored=origin.camera.mirrored,
        speeds=clip.speeds,
        skip_standing=may_skip(link.setup.policy) and not clip.file.alarm,
        overlay=from_picture(
            clip.claims, clip.file.name, bool(clip.speeds), last.survey if last else None
        ),
        memory=last.memory if last and not clip.file.alarm else Memory(),
    )
    return ClipRun.begin(execute, asked)


def spool_stretch(
    link: Uplink, whole: ClipRun, origin: Provenance, stretch: Stretch, note: Callable[[bool], None]
) -> None:
    """It goes on where an earlier try stopped.

    `note` is called as each segment is stored, and with True in the commit that seals the batch.
    """
    (start, end), spool, setup = stretch.period, link.spool, link.setup
    batch, stored = spool.watching(origin, stretch.sha256, start)
    run = whole.within(stretch.period, stored)
    for at in run.watch():
        spool.add_chunk(batch, at, run.chunks[at])
        note(False)
    whole.memory = run.memory

    def judge(timeline: Timeline) -> Analysis:
        leg = Leg(start, end, moving(timeline, run.asked.speeds), link.prior(origin.camera))
        return analyze_legs([leg], setup.zones, setup.policy)

    analysis = run.judged(judge)
    stills = run.stills(analysis) if setup.stills else {}
    with spool.transaction():
        for at, chunk in run.chunks.items():  # with the second look
            spool.add_chunk(batch, at, chunk)
        spool.finish(batch, end, origin.model_copy(update=dict(stretch.details)), stills)
        note(True)
    for event in analysis.events:
        place = f"{stretch.details.file_name} {clock(event.start)} to {clock(event.end)}"
        link.say(f"{place}: {event.type}" + ", tentative" * event.tentative)


def _within(whole: FileDetails, period: Period) -> FileDetails:
    (start, end), claims, speeds = period, whole.claims, whole.speeds
    assert claims
    times = {name: t + start for name in ("given", "gps") if (t := getattr(claims, name))}
    clocks = {
        name: replace(shown, reading=shown.reading + start)
        for name in ("tag", "name")
        if (shown := getattr(claims, name))
    }
    overlay = tuple(replace(shown, reading=shown.reading + start) for shown in claims.overlay)
    claims = claims.but(**times, **clocks, overlay=overlay)
    speeds = speeds and speeds.counted_from(start).cut(0, end - start)
    return whole.model_copy(update={"claims": claims, "speeds": speeds})


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
