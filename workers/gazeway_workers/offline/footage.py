"""Reads a video or an observation table into observations."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from gazeway_models import chunks
from gazeway_models.attention.second_look import Period
from gazeway_models.errors import InputError
from gazeway_models.files import tables
from gazeway_models.files.labels import Label, labels_of_table, read_labels
from gazeway_models.files.tables import Table, read_table
from gazeway_models.observation import Observation, Seat
from gazeway_models.speeds import Speeds
from gazeway_models.timeline import Timeline
from gazeway_models.vision.cache import ModelFiles
from gazeway_models.vision.observer import Vision
from gazeway_models.vision.seating import Seating
from gazeway_models.zones.sets import ZoneSet
from gazeway_workers.clips import standing, survey, watcher
from gazeway_workers.clips.second_look import parts_of, spliced, watch_again
from gazeway_workers.offline.display import Advance, Progress, unseen
from gazeway_workers.settings import Backend, WorkerSettings
from gazeway_workers.video.container import open_video
from gazeway_workers.video.plan import Segment


@dataclass(frozen=True)
class Camera:
    backend: Backend
    seat: Seat
    mirrored: bool


@dataclass(frozen=True)
class Video:
    """What a second look needs of the first."""

    path: Path
    vision: Vision
    seating: Seating
    mirrored: bool
    chunks: Sequence[bytes]  # one for each segment

    def timeline(self) -> Timeline:
        return Timeline(lambda: map(chunks.decode, self.chunks))


@dataclass(frozen=True)
class Footage:
    observations: Timeline
    duration: float
    estimator: str
    warnings: tuple[str, ...] = ()
    segments: tuple[Segment, ...] = ()
    table: Table | None = None
    video: Video | None = None
    started_at: float | None = None


def is_table(path: Path) -> bool:
    return path.suffix.lower() in tables.SUFFIXES


def estimator_for(path: Path, backend: Backend) -> str:
    return tables.ESTIMATOR if is_table(path) else _files(backend).estimator


def load(
    path: Path,
    camera: Camera,
    fps: watcher.Rate,
    progress: Progress = unseen,
    speeds: Speeds | None = None,
) -> Footage:
    """A video is not watched where `speeds` has the car standing."""
    if is_table(path):
        table = read_table(path.read_bytes(), path.name, camera.mirrored)
        return Footage(table.timeline(), table.duration, tables.ESTIMATOR, table=table)
    check_video(path)
    return watch(path, vision_of(_files(camera.backend)), camera, fps, progress, speeds)


def check_video(path: Path) -> None:
    """So that a wrong file is refused before any model is fetched."""
    with path.open("rb") as file, open_video(file):
        pass


def watch(
    path: Path,
    vision: Vision,
    camera: Camera,
    fps: watcher.Rate,
    progress: Progress = unseen,
    speeds: Speeds | None = None,
) -> Footage:
    stored = []
    with path.open("rb") as file, progress(f"Watching {path.name}") as advance:
        parked = standing.survey_if_parked(file, speeds)
        found = parked or survey.survey(vision, file, camera.seat, camera.mirrored)
        stops = standing.unwatched(speeds, found.duration)
        for segment in found.segments:
            run = standing.watch(vision, file, segment, found.seating, camera.mirrored, fps, stops)
            stored.append(_chunk(run, advance, found.duration))
    video = Video(path, vision, found.seating, camera.mirrored, stored)
    about = found.duration, vision.estimator, found.warnings, found.segments
    return Footage(video.timeline(), *about, video=video)


def look_again(footage: Footage, periods: Sequence[Period], progress: Progress = unseen) -> Footage:
    video, stored = footage.video, []
    assert video
    with video.path.open("rb") as file, progress(f"Checking {video.path.name}") as advance:
        for segment, chunk in zip(footage.segments, video.chunks, strict=True):
            for part in parts_of(segment, periods):
                run = watch_again(video.vision, file, part, video.seating, video.mirrored)
                chunk = spliced(chunk, _chunk(run, advance, footage.duration))
            stored.append(chunk)
    video = replace(video, chunks=stored)
    return replace(footage, observations=video.timeline(), video=video)


def _chunk(run: Iterable[Observation], advance: Advance, duration: float) -> bytes:
    """Rounded as the gateway stores them, so that both give the very same results."""
    observations = []
    for seen in run:
        observations.append(seen)
        advance(seen.t, duration)
    return chunks.encode(observations)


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
