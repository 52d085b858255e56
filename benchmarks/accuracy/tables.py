"""The zones and the rules on DMD's tables of gaze, which another estimator measured."""

from dataclasses import replace
from itertools import groupby

import numpy as np

from benchmarks.accuracy import print_table, rows_of, uncalibrated
from gazeway_models.evaluation.cases import Labelled, make_case
from gazeway_models.evaluation.methods import decide
from gazeway_models.evaluation.metrics import balanced_accuracy
from gazeway_models.files.labels import labels_of_table
from gazeway_models.files.tables import read_table
from gazeway_models.observation import Angles
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import BUILT_IN

TUNING_DRIVERS = ("d01", "d04", "d07", "d10", "d13")
CLIP_SECONDS = 10
ROADS = (0, 0), (-22, -11), (20, -5)  # from straight ahead, the mirror and the pillar
ON_ROAD = {"road", "far_windshield"}
OFF_ROAD = {"center_stack", "lap", "other", "right_window"}


def zones(data, cache):
    """Balanced accuracy on the parked drivers, with no calibration."""
    rows = []
    for name, zone_set in BUILT_IN.items():
        cases = list(zone_cases(data, zone_set))
        tables = decisions_of(cases, name)
        halves = [
            [table for case, table in zip(cases, tables, strict=True) if case.group == group]
            for group in ("tuning half", "other half")
        ]
        shares = (f"{zone_accuracy(some):.1%}" for some in (tables, *halves))
        rows.append([name, *shares, reliability(tables)])
    print_table(["Zones", "All", "Tuning half", "Other half", "Confidence"], rows)


def driving(data, cache):
    """On or off the road, in 76 minutes of distracted driving."""
    print_table(["Figure", "Result"], driving_figures(*driving_table(data)).items())


def short_clips(data, cache):
    """The same driving as clips of 10 s, each judged alone, with the camera at several mounts."""
    rows = [[road, *short_clip_figures(data, road)] for road in ROADS]
    print_table(["The road is at", "Balanced accuracy", "Accused rightly", "Wrongly"], rows)


def short_clip_figures(data, road):
    """A clip is wrongly accused of a long glance that lies mostly on the road by the labels."""
    (run, on_road), said, truths, accused = driving_table(data), [], [], []
    offset = np.subtract(road, np.median([seen.gaze for seen in run if seen.gaze], axis=0))
    rows = zip(run[::3], on_road[::3], strict=True)  # ten a second, as recorders give
    for number, clip in groupby(rows, lambda row: row[0].t // CLIP_SECONDS):
        observations, truth = zip(*clip, strict=True)
        t = np.array([seen.t for seen in observations]) - number * CLIP_SECONDS
        moved = [
            replace(seen, t=round(at, 3), gaze=seen.gaze and Angles(*(seen.gaze + offset).tolist()))
            for seen, at in zip(observations, t.tolist(), strict=True)
        ]
        analysis = uncalibrated(moved, CLIP_SECONDS)
        said += [analysis.decisions.at(seen.t).verdict.zone not in OFF_ROAD for seen in moved]
        truths += truth
        glances = [event for event in analysis.events if event.type == "long_glance"]
        accused += [np.mean(truth, where=(t >= e.start) & (t < e.end)) < 0.5 for e in glances]
    said, truths = np.array(said), np.array(truths)
    balanced = (said[truths].mean() + 1 - said[~truths].mean()) / 2
    return f"{balanced:.1%}", sum(accused), len(accused) - sum(accused)


def zone_cases(data, zones, gain=1.0, shift=(0, 0), paired=False):
    """Each `-drive` table whole, calibrated on the driver's other day where there is one."""

    def labelled(path):
        table = read_table(path.read_bytes())

        def moved(angles):
            return angles and Angles(*(gain * np.array(angles) + shift).tolist())

        run = [replace(o, gaze=moved(o.gaze), head=moved(o.head)) for o in table.observations]
        return Labelled({"table": run}, table.duration, labels_of_table(table, zones))

    for path in sorted((data / "dmd-zones").glob("*-drive.csv")):
        driver, day, _ = path.stem.split("-")
        other = path.with_name(f"{driver}-{'b' if day == 'a' else 'a'}.csv")
        group = "tuning half" if driver in TUNING_DRIVERS else "other half"
        if not paired:
            test = labelled(path)
            truth = read_table(path.read_bytes()).zones
            case = make_case(path.stem, driver, group, "left", test, None, zones)
            truth = {t: zone for t, zone in truth.items() if zone in zones.names}
            yield replace(case, calibration=None, truth=truth)
        elif other.exists():
            yield make_case(
                path.stem, driver, group, "left", labelled(path), labelled(other), zones
            )


def decisions_of(cases, set_name):
    """With no calibration: for each table, its frames' true zones, given zones and confidences."""
    return [decide(case, Profile(estimator="table"), BUILT_IN[set_name]) for case in cases]


def zone_accuracy(tables):
    return np.mean([balanced_accuracy(decisions) for decisions in tables])


def pooled(sets):
    """Whether each decision was right, and its confidence."""
    every = [d for tables in sets for decisions in tables for d in decisions]
    return np.array([(d.truth == d.zone, d.confidence) for d in every]).T


def reliability(tables):
    right, confidence = pooled([tables])
    near = {level: abs(confidence - level) <= 0.05 for level in (0.5, 0.7, 0.9)}
    return ", ".join(f"at {level} {right[some].mean():.0%} right" for level, some in near.items())


def driving_table(data):
    """Its observations, and whether each is labelled as on the road."""
    path = data / "dmd-driving.csv"
    on_road = np.array([row["on_road"] == "1" for row in rows_of(path)])
    return read_table(path.read_bytes()).observations, on_road


def driving_halves(data):
    run, on_road = driving_table(data)
    middle = len(run) // 2
    second = [replace(seen, t=round(seen.t - run[middle].t, 3)) for seen in run[middle:]]
    return (run[:middle], on_road[:middle]), (second, on_road[middle:])


def driving_figures(run, on_road):
    t = np.array([seen.t for seen in run])
    analysis = uncalibrated(run, t[-1] + 0.03)
    zones = np.array([entry.verdict.zone for entry in analysis.decisions])
    off, on = np.isin(zones, list(OFF_ROAD)), ~np.isin(zones, [*OFF_ROAD, "unknown"])

    long, first = [], 0
    for labelled_on, frames in groupby(on_road):
        last = min(first + len(list(frames)), len(t) - 1)
        if not labelled_on and t[last] - t[first] > 2:
            long.append((t[first] + 0.3, t[last] - 0.3))
        first = last
    back = np.isin(zones, [*ON_ROAD, "unknown"])
    events = [e for e in analysis.events if e.type == "long_glance"]
    toward_off = [e for e in events if e.zone in OFF_ROAD]
    return {
        "balanced accuracy": round((off[~on_road].mean() + on[on_road].mean()) / 2, 4).item(),
        "glances over 2 s": len(long),
        "unbroken": sum(not back[(t >= a) & (t < b)].any() for a, b in long),
        "long glances toward off-road zones": len(toward_off),
        "mostly on the road": sum(
            bool(on_road[(t >= e.start) & (t < e.end)].mean() > 0.5) for e in toward_off
        ),
        "long glances an hour toward driving zones": round(
            (len(events) - len(toward_off)) * 3600 / run[-1].t, 1
        ),
    }
