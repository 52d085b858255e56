"""Watches a file as the workers watch an upload, second look included, into the spool."""

import hashlib
import math
from collections.abc import Callable
from io import BufferedReader
from itertools import pairwise
from pathlib import Path

from gazeway_models import chunks
from gazeway_models.analysis import Analysis, Leg, analyze_legs
from gazeway_models.observation import Observation
from gazeway_models.speeds import Period
from gazeway_models.timeline import Timeline
from gazeway_models.vision.observer import Vision
from gazeway_workers.agent.batch import MAX_SECONDS
from gazeway_workers.agent.spool import Provenance
from gazeway_workers.agent.uplink import Uplink
from gazeway_workers.clips.runner import THE_FILE, ClipRun, OpenFile
from gazeway_workers.clips.standing import may_skip
from gazeway_workers.clips.tasks import SurveyTask
from gazeway_workers.offline.display import clock
from gazeway_workers.telemetry.clip import read_with_logs


class Clip:
    """`alive` is called as the work advances, and may raise to stop it."""

    def __init__(
        self,
        link: Uplink,
        vision: Vision,
        origin: Provenance,
        path: Path,
        file: BufferedReader,
        alive: Callable[[], None],
    ) -> None:
        self._link, self._origin, self._setup = link, origin, link.setup
        told = read_with_logs(path)
        self._started_at = link.given.started_at or told.start(origin.time_zone)
        self._speeds = told.speeds(self._started_at)
        self._sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        asked = SurveyTask(
            video=THE_FILE,
            seat=origin.camera.seat,
            mirrored=origin.camera.mirrored,
            speeds=self._speeds,
            skip_standing=may_skip(self._setup.policy),
        )
        self._run = ClipRun.begin(OpenFile(file, vision, alive), asked)
        self.survey = self._run.survey
        self.warnings = *self.survey.warnings, *told.warnings

    def periods(self) -> list[Period]:
        """One for each batch, of equal lengths."""
        duration = self.survey.duration
        count = math.ceil(duration / (MAX_SECONDS - 1))
        edges = [round(duration * n / count, 3) for n in range(count + 1)]
        return list(pairwise(edges))

    def watch(
        self, period: Period, on_segment: Callable[[], None], done: Callable[[], None]
    ) -> None:
        """It goes on where an earlier try stopped. `done` commits together with the batch."""
        (start, end), spool = period, self._link.spool
        whole = period == (0, self.survey.duration)
        sha256 = self._sha256 if whole else _digest(f"{self._sha256} {start}")
        batch, stored = spool.watching(self._origin, sha256, start)
        run = self._run.within(period, stored)
        for at in run.watch():
            spool.add_chunk(batch, at, run.chunks[at])
            on_segment()
        analysis = run.judged(lambda timeline: self._judge(timeline, period))
        stills = run.stills(analysis) if self._setup.stills else {}
        with spool.transaction():
            for at, chunk in run.chunks.items():
                spool.add_chunk(batch, at, chunks.encode(self._moving(chunks.decode(chunk))))
            spool.finish(batch, end, self._started_at and self._started_at + start, stills)
            done()
        for event in analysis.events:
            place = f"{self._origin.file_name} {clock(event.start)} to {clock(event.end)}"
            self._link.say(f"{place}: {event.type}" + ", tentative" * event.tentative)

    def _moving(self, run: list[Observation]) -> list[Observation]:
        return self._speeds.apply(run, 0) if self._speeds else run

    def _judge(self, timeline: Timeline, period: Period) -> Analysis:
        moving = Timeline(lambda: (self._moving(list(run)) for run in timeline.runs()))
        leg = Leg(*period, moving, self._link.prior(self._origin.camera))
        return analyze_legs([leg], self._setup.zones, self._setup.policy)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
