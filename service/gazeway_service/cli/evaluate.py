"""`gazeway evaluate`."""

from pathlib import Path

from gazeway_models.errors import InputError
from gazeway_models.evaluation.methods import evaluate
from gazeway_models.evaluation.report import as_html, behaviours, overview
from gazeway_models.observation import Seat
from gazeway_service.cli import options
from gazeway_service.cli.terminal import out, progress, progress_bar, show, table
from gazeway_workers.offline.cases import cases_of
from gazeway_workers.offline.footage import Camera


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
    zone_set = options.zone_set(zones)
    cases = cases_of(inputs, labels, Camera("onnx", seat, mirrored), zone_set, progress)
    with progress_bar() as bar:
        task = bar.add_task("Comparing the methods", total=len(cases))
        evaluation = evaluate(cases, zone_set, lambda: bar.advance(task))
    if html:
        html.write_text(as_html(evaluation), "utf-8")
    if as_json:
        print(evaluation.model_dump_json())
        return
    for headers, rows in (overview(evaluation), behaviours(evaluation)):
        results = table(*headers)
        for row in rows:
            results.add_row(*row)
        if rows:
            show(results)
    for split in sorted(set(evaluation.splits.values())):
        out.print(f"\nCalibration kept apart from the test by: {split}")
    for note in evaluation.notes:
        out.print(note)
