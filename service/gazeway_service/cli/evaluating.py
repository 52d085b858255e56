"""`gazeway evaluate`."""

from dataclasses import dataclass
from pathlib import Path

from gazeway_models.errors import InputError
from gazeway_models.evaluation.cases import Case, Labelled, make_case
from gazeway_models.evaluation.methods import evaluate
from gazeway_models.evaluation.report import as_html, overview
from gazeway_models.files.sheet import has_columns, read_rows
from gazeway_models.observation import Seat
from gazeway_models.zones.sets import ZoneSet
from gazeway_service.cli import sources
from gazeway_service.cli.terminal import out, progress_bar, show, table
from gazeway_workers.seeing import STEADY_FPS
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


def run(
    inputs: list[Path],
    labels: Path | None,
    zones: str,
    seat: Seat,
    mirrored: bool,
    as_json: bool,
    html: Path | None,
) -> None:
    if labels and len(inputs) > 1:
        raise InputError("--labels is for one input; for several, put NAME.labels.csv beside each.")
    zone_set = sources.zone_set(zones)
    entries = [entry for path in inputs for entry in _entries(path, labels)]
    if len({entry.name for entry in entries}) < len(entries):
        raise InputError("An input is listed twice.")
    camera = sources.Camera("onnx", seat, mirrored)
    cases = [_case(entry, camera, zone_set) for entry in entries]
    with progress_bar() as bar:
        task = bar.add_task("Comparing the methods", total=len(cases))
        evaluation = evaluate(cases, zone_set, lambda: bar.advance(task))
    if html:
        html.write_text(as_html(evaluation), "utf-8")
    if as_json:
        print(evaluation.model_dump_json())
        return
    headers, rows = overview(evaluation)
    results = table(*headers)
    for row in rows:
        results.add_row(*row)
    show(results)
    for split in sorted(set(evaluation.splits.values())):
        out.print(f"\nCalibration kept apart from the test by: {split}")
    for note in evaluation.notes:
        out.print(note)


def _entries(path: Path, labels: Path | None) -> list[_Entry]:
    """A table with an `input` column is a manifest, whose paths are from its own folder."""
    if not sources.is_table(path) or not has_columns(path.read_bytes(), ("input",)):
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


def _case(entry: _Entry, camera: sources.Camera, zones: ZoneSet) -> Case:
    test, calibration = _labelled(entry.source, entry.labels, camera, zones), None
    if entry.calibration and not entry.calibration.samefile(entry.source):
        calibration = _labelled(entry.calibration, entry.calibration_labels, camera, zones)
        if calibration.runs.keys() != test.runs.keys():
            raise InputError(f"{entry.name} and its calibration must both be videos or tables.")
    driver = entry.driver or entry.name
    case = make_case(entry.name, driver, entry.group, camera.seat, test, calibration, zones)
    if not case.truth:
        raise InputError(f"No frame of {entry.name} is labelled with a zone of this set.")
    return case


def _labelled(path: Path, labels: Path | None, camera: sources.Camera, zones: ZoneSet) -> Labelled:
    marked = sources.labels_for(path, labels, zones)
    footage = sources.load(path, camera, STEADY_FPS)
    runs = {footage.estimator: list(footage.observations)}
    if not footage.table:
        settings = WorkerSettings()
        for predictor in dict.fromkeys((None, settings.dlib_predictor)):
            vision = sources.vision_of(settings.models().forest_estimator(predictor))
            watched = sources.watch(path, vision, camera, STEADY_FPS)
            runs[vision.estimator] = list(watched.observations)
    return Labelled(runs, footage.duration, marked)
