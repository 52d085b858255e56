"""The constants that tell a closure, each chosen with one lorry or source of clips left out."""

from collections import defaultdict
from unittest.mock import patch

import numpy as np

from benchmarks.accuracy import LABELS, print_table, rows_of
from benchmarks.accuracy.clips import labelled_clips
from benchmarks.fit.vision import FALSE_CLOSURE_COST
from gazeway_models.zones import lids

TRIED = {
    "SHUT": (0.2, 0.25, 0.3, 0.35, 0.4, 0.5),
    "OPEN_PERCENTILE": (50, 65, 80, 90),
    "HEAD_DOWN": (-8.0, -10.0, -12.0, -14.0, -16.0, -20.0),
}
VERSIONS = None, "CRF 30", "squashed", "tinted"


def seconds_by_group(clips, cache):
    """For each: those labelled shut, those of them found, and those wrongly called closed."""
    spans, sums = defaultdict(list), defaultdict(lambda: np.zeros(3))
    for row in rows_of(LABELS / "lids.csv"):
        spans[row["clip"].split("/")[1]].append(
            (float(row["start"]), float(row["end"]), row["eyes"])
        )
    for clip in clips:
        own = spans[clip.path.name]
        unlabelled = None if "eyes_closed" in clip.allowed else "open"
        for entry in (e for version in VERSIONS for e in cache.analysis(clip, version).decisions):
            eyes = next((x for a, b, x in own if a <= entry.start < b), unlabelled)
            closed, shut = entry.verdict.zone == "eyes_closed", eyes == "shut"
            wrong = closed and eyes in ("open", "down")
            sums[clip.group] += entry.seconds * np.array([shut, shut and closed, wrong])
    return sums


def fit_closures(data, cache):
    """Seconds called closed in the clips and three remakes of each, by each constant's value."""
    clips, rows = labelled_clips(data), []
    for name, values in TRIED.items():
        table = []  # by value, group and kind of second
        for value in values:
            with patch.object(lids, name, value):
                table.append(list(seconds_by_group(clips, cache).values()))
        table = np.array(table)
        costs = table @ (1, -1, FALSE_CLOSURE_COST)
        chosen = (costs.sum(1, keepdims=True) - costs).argmin(0)  # by all the other groups
        held_out = table[chosen, range(len(chosen))].sum(0)
        each = [*zip(values, table.sum(1), strict=True), ("left out", held_out)]
        for value, (shut, found, wrong) in each:
            rows.append([name, value, f"{found / shut:.0%}", f"{wrong:.1f} s"])
    print_table(["Constant", "Value", "Shut time found", "Wrongly closed"], rows)
