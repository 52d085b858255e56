"""Watches a file as the workers watch an upload, second look included, into the spool."""

import hashlib
import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from io import BufferedReader
from itertools import pairwise
from pathlib import Path

from gazeway_models import chunks
from gazeway_models.analysis import Analysis, Leg, analyze_legs
from gazeway_models.attention.rules.phone_in_hand import PHONE_IN_HAND
from gazeway_models.attention.second_look import Period, periods_to_watch
from gazeway_models.observation import Observation
from gazeway_models.timeline import Timeline
from gazeway_models.vision.observer import Vision
from gazeway_workers.agent.batch import MAX_SECONDS, Pictures
from gazeway_workers.agent.spool import Origin
from gazeway_workers.agent.stills import moments_of
from gazeway_workers.agent.uplink import Uplink
from gazeway_workers.clips import standing, survey
from gazeway_workers.clips.second_look import parts_of, spliced, watch_again
from gazeway_workers.offline.display import clock
from gazeway_workers.telemetry.clip import read_with_logs
from gazeway_workers.video.evidence import STILL_REACH, cut_evidence
from gazeway_workers.video.plan import Segment


class Clip:
    """`alive` is called as the work advances, and may raise to stop it."""

    def __init__(
        self,
        link: Uplink,
        vision: Vision,
        origin: Origin,
        path: Path,
        file: BufferedReader,
        alive: Callable[[], None],
    ) -> None:
        self._link, self._vision, self._origin, self._file = link, vision, origin, file
        self._setup, self._camera, self._alive = link.setup, origin.camera, alive
        told = read_with_logs(path)
        self._started_at = link.mount.started_at or told.start(origin.time_zone)
        self._speeds = told.speeds(self._started_at)
        skipped = self._speeds if standing.may_skip(self._setup.policy) else None
        self._sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        how = self._camera.seat, self._camera.mirrored, alive
        self.survey = standing.survey_if_parked(file, skipped) or survey.survey(vision, file, *how)
        self._stops = standing.unwatched(skipped, self.survey.duration)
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
        segments = [part for each in self.survey.segments for part in parts_of(each, [period])]
        seating, mirrored = self.survey.seating, self._camera.mirrored
        for segment in (each for each in segments if each.start not in stored):
            how = self._vision, self._file, segment, seating, mirrored
            stored[segment.start] = self._chunk(standing.watch(*how, "auto", self._stops))
            spool.add_chunk(batch, segment.start, stored[segment.start])
            on_segment()
        analysis = self._judge(stored, period)
        if wanted := periods_to_watch(analysis.events, start, end):
            for segment in segments:
                for part in parts_of(segment, [(start + a, start + b) for a, b in wanted]):
                    second = watch_again(self._vision, self._file, part, seating, mirrored)
                    stored[segment.start] = spliced(stored[segment.start], self._chunk(second))
            analysis = self._judge(stored, period)
        stills = self._stills(analysis, segments) if self._setup.stills else {}
        with spool.transaction():
            for at, chunk in stored.items():
                spool.add_chunk(batch, at, chunk)
            spool.finish(batch, end, self._started_at and self._started_at + start, stills)
            done()
        for event in analysis.events:
            place = f"{self._origin.file_name} {clock(event.start)} to {clock(event.end)}"
            self._link.say(f"{place}: {event.type}" + ", tentative" * event.tentative)

    def _chunk(self, run: Iterable[Observation]) -> bytes:
        observations = []
        for seen in run:
            observations.append(replace(seen, t=round(seen.t, 3)))
            self._alive()
        moving = self._speeds.apply(observations, 0) if self._speeds else observations
        return chunks.encode(moving)

    def _judge(self, stored: dict[float, bytes], period: Period) -> Analysis:
        timeline = Timeline(lambda: (chunks.decode(stored[at]) for at in sorted(stored)))
        leg = Leg(*period, timeline, self._link.prior(self._camera))
        return analyze_legs([leg], self._setup.zones, self._setup.policy)

    def _stills(self, analysis: Analysis, segments: list[Segment]) -> Pictures:
        stills = {}
        for moment in moments_of(analysis, segments[0].start, segments[-1].end):
            begun = [each for each in segments if each.start <= moment.t - STILL_REACH]
            segment, driver = (begun or segments[:1])[-1], self.survey.seating.driver
            hands = moment.zone == PHONE_IN_HAND
            if cut := cut_evidence(self._file, segment, driver, moment.t, None, hands):
                stills[moment] = cut["still"]
            self._alive()
        return stills


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
