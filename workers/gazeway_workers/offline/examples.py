"""Turns what `gazeway train` is given into labelled faces."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from gazeway_models.errors import InputError
from gazeway_models.files import xgaze
from gazeway_models.files.angles import VIDEO_SUFFIXES, AngleLabel, read_angles
from gazeway_models.training.network.samples import Example
from gazeway_models.training.network.stills import face_in, read_picture
from gazeway_models.training.network.teacher import ClearFrames
from gazeway_models.vision.face.mesh import Face
from gazeway_models.vision.observer import Observer, Vision
from gazeway_workers.clips import survey, watcher
from gazeway_workers.offline.display import Progress, unseen
from gazeway_workers.offline.footage import Camera
from gazeway_workers.video.container import open_video
from gazeway_workers.video.decode import pictures

HDF5_SUFFIXES = (".h5", ".hdf5")
SPACING = 0.5  # seconds between the frames taken from a labelled stretch; closer ones are alike
ONE_FRAME = 1 / 30  # until a clip has shown two

Found = Iterator[Example | None]  # None for a label whose face was not found

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Material:
    """One file, checked as far as is quick. `examples` does the slow work."""

    file: Path
    examples: Callable[[Vision, Camera], Found]
    labels: object = None  # what, beside the file itself, its examples depend on
    model_labelled: bool = False


def sources_of(inputs: Sequence[Path]) -> list[Material]:
    return [source for path in dict.fromkeys(inputs) for source in _sources(path)]


def examples_of(
    sources: list[Material], vision: Vision, camera: Camera, progress: Progress = unseen
) -> Iterator[Example]:
    missed, empty = [], []
    with progress("Finding faces") as advance:
        for done, source in enumerate(sources):
            advance(done, len(sources))
            count = 0
            for example in source.examples(vision, camera):
                count += 1
                if example:
                    yield example
                else:
                    missed.append(source.file)
            if not count:
                empty.append(source.file)
    if missed:
        log.warning("Labels left out for want of a face: %d, first in %s.", len(missed), missed[0])
    if empty:
        log.warning("Files with no clear frame of a driver: %d, first %s.", len(empty), empty[0])


def _sources(path: Path) -> list[Material]:
    if path.is_dir():
        if tables := sorted(path.glob("*.[cC][sS][vV]")):
            # Its clips would be labelled by a model, with true labels lying beside them.
            raise InputError(f"{path} holds {tables[0].name}: name that file, or else the clips.")
        files = sorted(
            file
            for file in path.rglob("[!.]*")
            if file.suffix.lower() in HDF5_SUFFIXES + VIDEO_SUFFIXES
        )
        if not files:
            raise InputError(f"{path} holds no clips and no HDF5 files; pictures need a CSV.")
        return [_unlisted(f, path.joinpath(*f.parent.relative_to(path).parts[:1])) for f in files]
    if path.suffix.lower() in HDF5_SUFFIXES + VIDEO_SUFFIXES:
        return [_unlisted(path, path.parent)]
    by_file = defaultdict(list)
    for label in read_angles(path):
        by_file[label.file].append(label)
    return [
        Material(
            file,
            partial(_labelled_clip if labels[0].span else _still, labels),
            [(label.person, label.gaze, label.span) for label in labels],
        )
        for file, labels in by_file.items()
    ]


def _unlisted(file: Path, folder: Path) -> Material:
    """A folder's clips count as one person's: taken singly, a driver could be on both sides."""
    person = folder.resolve().name.casefold()
    with file.open("rb") as opened:
        if file.suffix.lower() in HDF5_SUFFIXES:
            xgaze.read_gazes(file)
            return Material(file, partial(_xgaze, file))
        with _naming(file), open_video(opened):
            return Material(file, partial(_unlabelled_clip, file, person), person, True)


def _still(labels: list[AngleLabel], vision: Vision, camera: Camera) -> Found:
    picture = read_picture(labels[0].file)
    face = face_in(vision.faces, picture, camera.seat, camera.mirrored)
    for label in labels:
        yield _example(picture, face, label, camera)


def _xgaze(file: Path, vision: Vision, camera: Camera) -> Found:
    for gaze, picture in zip(xgaze.read_gazes(file), xgaze.read_patches(file), strict=True):
        face = face_in(vision.faces, picture, "left", mirrored=False)
        yield Example(picture, face, gaze, file.stem) if face else None


def _labelled_clip(labels: list[AngleLabel], vision: Vision, camera: Camera) -> Found:
    # From the middle of each part of a stretch, as its ends may catch the eyes moving.
    wanted = []
    for label in labels:
        start, end = label.span or (0, 0)
        edges = np.linspace(start, end, 1 + max(1, round((end - start) / SPACING)))
        wanted += [(float(t), end, label) for t in (edges[:-1] + edges[1:]) / 2]
    wanted.sort(key=lambda item: -item[0])
    before = -ONE_FRAME
    for t, picture, observer in _frames(labels[0].file, vision, camera, None):
        # The frame nearest each moment, so that a label may also be as short as one frame.
        half_frame, before = min(t - before, SPACING) / 2, t
        while wanted and wanted[-1][0] <= t + half_frame + 0.002:
            _, end, label = wanted.pop()
            # The second look starts from the first, as it does when every frame is followed.
            face = observer.track(picture) and observer.track(picture) if t < end else None
            yield _example(picture, face, label, camera)
        if not wanted:
            return
    yield from (None for _ in wanted)  # past the clip's end


def _unlabelled_clip(file: Path, person: str, vision: Vision, camera: Camera) -> Found:
    clear = ClearFrames()
    for t, picture, observer in _frames(file, vision, camera, watcher.STEADY_FPS):
        seen = observer.observe(t, picture)
        if clear.takes(seen) and seen.gaze and (face := observer.track(picture)):
            yield Example(picture, face, seen.gaze, person, model_labelled=True)


def _frames(
    path: Path, vision: Vision, camera: Camera, fps: float | None
) -> Iterator[tuple[float, np.ndarray, Observer]]:
    with path.open("rb") as file, _naming(path):
        found = survey.survey(vision, file, camera.seat, camera.mirrored)
        observer = Observer(vision, found.seating, mirrored=False)  # angles as pictured
        for segment in found.segments:
            for t, picture in pictures(file, [segment], fps):
                if t >= segment.start:
                    yield t, picture, observer


def _example(
    picture: np.ndarray, face: Face | None, label: AngleLabel, camera: Camera
) -> Example | None:
    as_pictured = label.gaze._replace(yaw=-label.gaze.yaw) if camera.mirrored else label.gaze
    return Example(picture, face, as_pictured, label.person) if face else None


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
