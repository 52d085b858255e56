"""Turns labelled clips and tables, or a manifest of them, into cases to evaluate."""

from dataclasses import dataclass
from pathlib import Path

from gazeway_models.errors import InputError
from gazeway_models.evaluation.cases import Case, Labelled, make_case
from gazeway_models.files.labels import BEHAVIOURS
from gazeway_models.files.sheet import has_columns, read_rows
from gazeway_models.zones.sets import ZoneSet
from gazeway_workers.clips.watcher import STEADY_FPS
from gazeway_workers.offline.display import Progress, unseen
from gazeway_workers.offline.footage import (
    Camera,
    is_table,
    labels_for,
    load,
    vision_of,
    watch,
)
from gazeway_workers.settings import WorkerSettings


@dataclass(frozen=True)
class _Entry:
    name: str
    source: Path
    labels: Path | None
    calibration: Path | None = None
    calibration_labels: Path | None = None
    driver: str = ""
    group: str = ""


def cases_of(
    inputs: list[Path],
    labels: Path | None,
    camera: Camera,
    zones: ZoneSet,
    progress: Progress = unseen,
) -> list[Case]:
    entries = [entry for path in inputs for entry in _entries(path, labels)]
    if len({entry.name for entry in entries}) < len(entries):
        raise InputError("An input is listed twice.")
    return [_case(entry, camera, zones, progress) for entry in entries]


def _entries(path: Path, labels: Path | None) -> list[_Entry]:
    """A table with an `input` column is a manifest, whose paths are from its own folder."""
    if not is_table(path) or not has_columns(path.read_bytes(), ("input",)):
        return [_Entry(str(path), path, labels)]
    entries = []
    for row in read_rows(path.read_bytes(), path.name, ("input",)):
        if not row.text("input"):
            raise row.error("`input` is empty")
        files = ("labels", "calibration", "calibration_labels")
        own, other, its = (path.parent / row.text(c) if row.text(c) else None for c in files)
        name, driver, group = (row.text(column) for column in ("input", "driver", "group"))
        entries.append(_Entry(name, path.parent / name, own, other, its, driver, group))
    if not entries:
        raise InputError(f"There are no rows under the header of {path.name}.")
    return entries


def _case(entry: _Entry, camera: Camera, zones: ZoneSet, progress: Progress) -> Case:
    test, calibration = _labelled(entry.source, entry.labels, camera, zones, progress), None
    if entry.calibration and not entry.calibration.samefile(entry.source):
        calibration = _labelled(
            entry.calibration, entry.calibration_labels, camera, zones, progress
        )
        if calibration.runs.keys() != test.runs.keys():
            raise InputError(f"{entry.name} and its calibration must both be videos or tables.")
    driver = entry.driver or entry.name
    case = make_case(entry.name, driver, entry.group, camera.seat, test, calibration, zones)
    if not (case.truth or test.behaviours):
        raise InputError(f"No frame of {entry.name} is labelled with a zone of this set.")
    return case


def _labelled(
    path: Path, labels: Path | None, camera: Camera, zones: ZoneSet, progress: Progress
) -> Labelled:
    marked = labels_for(path, labels, zones, behaviours=True)
    looks = [label for label in marked if label.zone not in BEHAVIOURS]
    footage = load(path, camera, STEADY_FPS, progress)
    runs = {footage.estimator: list(footage.observations)}
    if looks and not footage.table:
        for vision in map(vision_of, WorkerSettings().landmark_estimators()):
            watched = watch(path, vision, camera, STEADY_FPS, progress)
            runs[vision.estimator] = list(watched.observations)
    return Labelled(runs, footage.duration, looks, [x for x in marked if x.zone in BEHAVIOURS])
