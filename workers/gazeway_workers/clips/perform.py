"""Does one task on a clip."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, Protocol

from gazeway_models import chunks
from gazeway_models.observation import Observation
from gazeway_models.vision.behaviours.examiner import Examiner
from gazeway_models.vision.behaviours.memory import Memory
from gazeway_models.vision.observer import Observer, Vision
from gazeway_workers.clips import standing, strips, survey, watcher
from gazeway_workers.clips.moments import shows_hands
from gazeway_workers.clips.tasks import (
    ClipTask,
    EvidenceTask,
    Findings,
    SecondLookTask,
    StillsTask,
    SurveyTask,
    WatchTask,
)
from gazeway_workers.telemetry.clip import Telemetry, read_clip
from gazeway_workers.telemetry.overlay_speed import SpeedReadings
from gazeway_workers.video.decode import frames
from gazeway_workers.video.evidence import cut_evidence, frames_at, still_of
from gazeway_workers.video.outline import blocks_of, outline, with_holes
from gazeway_workers.video.plan import LEAD_IN
from gazeway_workers.video.sampling import spread
from gazeway_workers.video.seek import from_nearest_key

Alive = Callable[[], None]  # called as the work advances; it may raise to stop it
PRIMING_FRAMES = 5  # at most: as many verdicts as earn a memory its longest trust


class Videos(Protocol):
    """Where a task's `video` is found."""

    def reading(self, key: str, /) -> AbstractContextManager[BinaryIO]: ...

    def path_of(self, key: str, /) -> Path | None:
        """If it is a file on this machine."""


def perform(task: ClipTask, vision: Vision, videos: Videos, alive: Alive) -> Findings:
    with videos.reading(task.video) as file:
        match task:
            case SurveyTask():
                return _survey(task, vision, file, _telemetry(task, videos, file, alive), alive)
            case WatchTask():
                examiner = Examiner(vision.behaviour_networks, task.memory)
                where = task.segment, task.seating, task.mirrored
                speeds = SpeedReadings(vision.text, task.speed, alive) if task.speed else None
                run = standing.watch(vision, file, *where, task.fps, task.stops, examiner, speeds)
                return Findings(files=_chunk(run, alive), memory=examiner.memory)
            case SecondLookTask():
                part = from_nearest_key(file, task.segment, task.segment.start - LEAD_IN)
                run = watcher.watch_closely(vision, file, part, task.seating, task.mirrored)
                return Findings(files=_chunk(run, alive))
            case EvidenceTask():
                shown = task.driver, task.moment, task.clip, task.hands
                return Findings(files=cut_evidence(file, task.segment, *shown))
            case StillsTask():
                return _stills(task, file, alive)


def _telemetry(task: SurveyTask, videos: Videos, file: BinaryIO, alive: Alive) -> Telemetry | None:
    if task.file_name is None:
        return None
    here = videos.path_of(task.video)
    with nullcontext(here) if here else _outline_on_disk(file, alive) as path:
        told = read_clip(path, task.file_name)
    return told if task.positions else told.without_positions()


def _outline_on_disk(file: BinaryIO, alive: Alive) -> AbstractContextManager[Path]:
    """ExifTool needs a file, but none of its pictures."""

    def pieces() -> Iterator[tuple[int, bytes]]:
        for start, end in blocks_of(outline(file)):
            file.seek(start)
            yield start, file.read(end - start)
            alive()

    return with_holes(file.seek(0, io.SEEK_END), pieces())


def _survey(
    task: SurveyTask, vision: Vision, file: BinaryIO, told: Telemetry | None, alive: Alive
) -> Findings:
    speeds = task.speeds or (told.gps.speeds if told else None)
    text = task.overlay.beside(told.gps) if told else task.overlay

    def find_driver() -> survey.Survey:
        alive()
        return survey.survey(vision, file, task.seat, task.mirrored, alive, task.last, text)

    found = standing.survey(vision, file, speeds if task.skip_standing else None, find_driver)
    return Findings(survey=found, telemetry=told, memory=_primed(task, vision, file, found, alive))


def _primed(
    task: SurveyTask, vision: Vision, file: BinaryIO, found: survey.Survey, alive: Alive
) -> Memory:
    """Segments are watched apart, so the driver's usual pictures are judged once, for them all."""
    examiner, later = Examiner(vision.behaviour_networks, task.memory), found.segments[1:]
    wanted = [b for b in vision.behaviours if b.while_standing or not found.seating.absence]
    if len(later) > 1 and wanted and found.seating.driver and examiner.ready:
        observer = Observer(vision, found.seating, task.mirrored)
        keys = (replace(later[n], alone=True) for n in spread(len(later), PRIMING_FRAMES))
        for frame in frames(file, keys, None):
            if shot := observer.shot_of(frame.t, frame.planes()):
                examiner.glance(wanted, shot)
            alive()
    return examiner.memory


def _chunk(run: Iterable[Observation], alive: Alive) -> dict[str, bytes]:
    observations = []
    for seen in run:
        observations.append(seen)
        alive()
    return {"chunk": chunks.encode(observations)}


def _stills(task: StillsTask, file: BinaryIO, alive: Alive) -> Findings:
    files = {}
    for index, frame in frames_at(file, [(moment.t, segment) for moment, segment in task.shots]):
        moment, _ = task.shots[index]
        hands = shows_hands(moment.zone.removeprefix(strips.MARK))
        files[str(index)] = still_of(frame, task.driver, hands, strips.in_strip(moment))
        alive()
    return Findings(files=files)
