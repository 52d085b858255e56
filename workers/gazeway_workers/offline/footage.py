"""Reads a video or an observation table into observations."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from gazeway_models.errors import InputError
from gazeway_models.files import tables
from gazeway_models.files.labels import Label, labels_of_table, read_labels
from gazeway_models.files.tables import Table, read_table
from gazeway_models.observation import Seat
from gazeway_models.speeds import Speeds
from gazeway_models.timeline import Timeline
from gazeway_models.vision.cache import ModelFiles
from gazeway_models.vision.observer import Vision
from gazeway_models.zones.sets import ZoneSet
from gazeway_workers.clips.runner import THE_FILE, ClipRun, OpenFile
from gazeway_workers.clips.tasks import SurveyTask
from gazeway_workers.clips.watcher import Rate
from gazeway_workers.offline.display import Progress, unseen
from gazeway_workers.settings import Backend, WorkerSettings
from gazeway_workers.telemetry.overlay import NOT_WANTED, Wanted
from gazeway_workers.video.container import check_video
from gazeway_workers.video.plan import Segment


@dataclass(frozen=True)
class Camera:
    backend: Backend
    seat: Seat
    mirrored: bool

    def survey_task(self, speeds: Speeds | None = None, overlay: Wanted = NOT_WANTED) -> SurveyTask:
        """The video is not watched where `speeds` has the car standing."""
        return SurveyTask(
            video=THE_FILE,
            seat=self.seat,
            mirrored=self.mirrored,
            speeds=speeds,
            skip_standing=True,
            overlay=overlay,
        )


@dataclass(frozen=True)
class Footage:
    observations: Timeline
    duration: float
    estimator: str
    warnings: tuple[str, ...] = ()
    segments: tuple[Segment, ...] = ()
    table: Table | None = None
    started_at: float | None = None


def is_table(path: Path) -> bool:
    return path.suffix.lower() in tables.SUFFIXES


def estimator_for(path: Path, backend: Backend) -> str:
    return tables.ESTIMATOR if is_table(path) else _files(backend).estimator


def load(path: Path, camera: Camera, fps: Rate, progress: Progress = unseen) -> Footage:
    if is_table(path):
        table = read_table(path.read_bytes(), path.name, camera.mirrored)
        return Footage(table.timeline(), table.duration, tables.ESTIMATOR, table=table)
    return watch(path, vision_for(path, camera), camera, fps, progress)


def vision_for(path: Path, camera: Camera) -> Vision:
    check_video(path)
    return vision_of(_files(camera.backend))


def watch(
    path: Path, vision: Vision, camera: Camera, fps: Rate, progress: Progress = unseen
) -> Footage:
    with watched(path, vision, camera.survey_task(), fps, progress) as (footage, _):
        return footage


@contextmanager
def watched(
    path: Path, vision: Vision, asked: SurveyTask, fps: Rate, progress: Progress
) -> Iterator[tuple[Footage, ClipRun]]:
    """After the first look. A second, by the run, shows in the footage too."""
    with path.open("rb") as file, progress(f"Watching {path.name}") as advance:
        run = ClipRun.begin(OpenFile(file, vision), asked, fps)
        found = run.survey
        for start in run.watch():
            advance(start, found.duration)
        about = found.duration, vision.estimator, found.warnings, found.segments
        yield Footage(run.timeline, *about), run


def labels_for(
    path: Path, labels: Path | None, zones: ZoneSet, behaviours: bool = False
) -> list[Label]:
    """From the file given, or NAME.labels.csv beside the input, or its `zone` column."""
    beside = path.with_suffix(".labels.csv")
    if labels := labels or (beside if beside.is_file() else None):
        return read_labels(labels.read_bytes(), zones, labels.name, behaviours)
    if not is_table(path):
        raise InputError(f"{path.name} needs --labels: a CSV with `zone`, `start` and `end`.")
    return labels_of_table(read_table(path.read_bytes(), path.name), zones, path.name)


@cache
def _files(backend: Backend) -> ModelFiles:
    return WorkerSettings().fetch_models(backend)


@cache
def vision_of(files: ModelFiles) -> Vision:
    return Vision(files)
