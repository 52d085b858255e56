"""An evaluation as one HTML page that needs nothing else."""

import io
from collections.abc import Iterable
from html import escape
from itertools import cycle

from matplotlib import rc_context
from matplotlib.figure import Figure

from gazeway_models.evaluation.methods import METHODS, Evaluation
from gazeway_models.evaluation.metrics import MethodResult

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; margin: 2rem auto; max-width: 62rem; padding: 0 1rem }
table { border-collapse: collapse; margin: .5rem 0 1.5rem; display: block; overflow-x: auto }
th, td { padding: .3rem .7rem; text-align: right; border-bottom: 1px solid #ddd }
th:first-child { text-align: left }
svg { max-width: 100%; height: auto }
"""


def overview(evaluation: Evaluation) -> tuple[list[str], list[list[str]]]:
    """The headers and rows of the main table."""
    groups = sorted({group for result in evaluation.methods.values() for group in result.by_group})
    rows = []
    for name, result in evaluation.methods.items():
        pruned = next(kept.balanced_accuracy for kept in result.kept if kept.share == 0.37)
        shares = (result.balanced_accuracy, *map(result.by_group.get, groups), pruned)
        figures = (_percent(share) for share in (*shares, result.two_class_accuracy))
        rows.append([name, *figures, str(result.recordings)])
    return ["Method", "Balanced accuracy", *groups, "Surest 37%", "Two classes", "Recordings"], rows


def behaviours(evaluation: Evaluation) -> tuple[list[str], list[list[str]]]:
    rows = []
    for name, result in evaluation.behaviours.items():
        edge = "" if result.worst_edge_seconds is None else f"{result.worst_edge_seconds:.1f} s"
        rows.append([name, *map(str, (result.labelled, result.found, result.false)), edge])
    return ["Behaviour", "Labelled", "Found", "False", "Worst edge"], rows


def as_html(evaluation: Evaluation) -> str:
    matrices = "".join(
        f"<h3>{escape(name)}</h3>{_confusion(result, evaluation.zones)}"
        for name, result in evaluation.methods.items()
    )
    splits = _table(["Recording", "Calibration kept apart by"], evaluation.splits.items())
    notes = "".join(f"<p>{escape(note)}</p>" for note in evaluation.notes)
    if evaluation.behaviours:
        notes += f"<h2>Behaviours</h2>{_table(*behaviours(evaluation))}"
    return f"""<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><title>Gazeway zone accuracy</title>
<style>{_STYLE}</style><h1>Zone accuracy</h1>
<p>{escape(METHODS).replace("`", "")} An unknown answer counts as wrong.</p>
{_table(*overview(evaluation))}{notes}
<h2>Accuracy against the share of frames kept</h2>{_curves(evaluation)}
<h2>Confusion</h2><p>Each row is a label, and shows where its frames went.</p>{matrices}
<h2>Recordings</h2>{splits}</html>"""


def _percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"


def _table(headers: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    body = ""
    for first, *rest in rows:
        cells = "".join(f"<td>{escape(cell)}</td>" for cell in rest)
        body += f"<tr><th>{escape(first)}</th>{cells}</tr>"
    return f"<table>{_header_row(headers)}{body}</table>"


def _header_row(headers: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<th>{escape(header)}</th>" for header in headers) + "</tr>"


def _confusion(result: MethodResult, zones: list[str]) -> str:
    answered = {zone for answers in result.confusion.values() for zone in answers}
    labels = [zone for zone in zones if zone in result.confusion]
    columns = labels + sorted(answered - set(labels))
    body = ""
    for label in labels:
        answers = result.confusion[label]
        shares = [answers.get(zone, 0) / sum(answers.values()) for zone in columns]
        cells = "".join(
            f'<td style="background:rgb(86 180 233/{share:.2f})">{share:.0%}</td>'
            for share in shares
        )
        body += f"<tr><th>{escape(label)}</th>{cells}</tr>"
    return f"<table>{_header_row(['', *(c.replace('_', ' ') for c in columns)])}{body}</table>"


def _curves(evaluation: Evaluation) -> str:
    if not evaluation.methods:
        return "<p>No zone is labelled.</p>"
    figure = Figure((9, 4.2), layout="constrained")
    axes = figure.subplots()
    for (name, result), marker in zip(evaluation.methods.items(), cycle("osD^v<>P")):
        points = [(100 * kept.share, 100 * kept.balanced_accuracy) for kept in result.kept]
        axes.plot(*zip(*points, strict=True), marker=marker, label=name)
    axes.set(xlabel="Most confident decisions kept (%)", ylabel="Balanced accuracy, pooled (%)")
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    drawing = io.StringIO()
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(
            drawing, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )
    return "<svg" + drawing.getvalue().partition("<svg")[2]
