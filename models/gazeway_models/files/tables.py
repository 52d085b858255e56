"""Observation tables: signals from any tracker, as CSV."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from gazeway_models.errors import InputError
from gazeway_models.files.sheet import Block, line_error, read_blocks
from gazeway_models.observation import Angles, Observation
from gazeway_models.signals.columns import SIGNALS, Columns, SignalField, to_observations
from gazeway_models.timeline import Timeline
from gazeway_models.zones.samples import usual_step

ESTIMATOR = "table"
SUFFIXES = (".csv", ".tsv", ".txt")
MAX_SECONDS = 7 * 24 * 3600
MAX_POSTED_HOURS = 24
MAX_INTERVAL = 5.0  # seconds; rows further apart are most likely in milliseconds


@dataclass(frozen=True, eq=False)
class Table:
    columns: Columns  # in order of time, from 0
    duration: float
    zones: dict[float, str]  # the `zone` column, by time
    origin: float  # the first row's `t`, as it was written

    @cached_property
    def observations(self) -> list[Observation]:
        return to_observations(self.columns)

    def timeline(self) -> Timeline:
        """It makes a minute's observations at a time, which take ten times the room of columns."""
        return Timeline(lambda: (to_observations(run) for _, run in self.runs(60)))

    def runs(self, seconds: float) -> Iterator[tuple[float, Columns]]:
        """Each period of that length that has rows, with its start."""
        periods, firsts = np.unique(self.columns["t"] // seconds, return_index=True)
        for period, rows in zip(periods.tolist(), pairwise([*firsts, None]), strict=True):
            yield period * seconds, {name: c[slice(*rows)] for name, c in self.columns.items()}


def read_posted_table(content: bytes, mirrored: bool = False) -> Table:
    """A table that is to become one recording."""
    table = read_table(content, mirrored=mirrored)
    if (hours := table.columns["t"][-1] / 3600) > MAX_POSTED_HOURS:
        raise InputError(
            f"The table spans {hours:.1f} hours: send at most {MAX_POSTED_HOURS} hours at a time."
        )
    return table


def read_table(content: bytes, what: str = "the table", mirrored: bool = False) -> Table:
    parts: list[Columns] = []
    zones: list[str] = []
    lines = array("q")
    for block in read_blocks(content, what, ("t", "gaze_yaw", "gaze_pitch")):
        parts.append(_columns(block))
        lines.extend(block.lines)
        zones += block.texts("zone") if "zone" in block.cells else []
    if not parts:
        raise InputError(f"There are no rows under the header of {what}.")
    columns = {name: np.concatenate([part.pop(name) for part in parts]) for name in [*parts[0]]}
    with_yaw = np.count_nonzero(~np.isnan(columns["gaze_yaw"]))
    _settle_angles(columns, mirrored)
    if np.count_nonzero(~np.isnan(columns["gaze_yaw"])) < with_yaw / 2:
        raise InputError(f"Most rows of {what} lack a gaze of two angles within 180 degrees.")

    stated = columns["t"]
    origin = float(stated.min())
    too_far = InputError(f"The rows of {what} are too far apart: `t` must be in seconds.")
    if stated.max() - origin > MAX_SECONDS:
        raise too_far
    columns["t"] = times = (stated - origin).round(3)
    _, firsts, same = np.unique(columns["t"], return_index=True, return_inverse=True)
    for column in columns.values():
        agree = np.isclose(column, column[firsts[same]], rtol=0, atol=0, equal_nan=True)
        if not agree[row := agree.argmin()]:
            problem = f"the time {stated[row]:.15g} stands twice, with other values"
            raise line_error(what, lines[row], problem)
    columns = {name: column[firsts] for name, column in columns.items()}
    if (interval := usual_step(columns["t"])) > MAX_INTERVAL:
        raise too_far
    duration = round(float(columns["t"][-1]) + interval, 3)
    labels = {float(times[row]): zone for row, zone in enumerate(zones) if zone}
    return Table(columns, duration, labels, origin)


def _columns(block: Block) -> Columns:
    columns = {"t": block.seconds("t")}
    for field in SIGNALS.values():
        for name in field.columns if field.signal.in_tables else ():
            if title := next((n for n in (name, *field.signal.aliases) if n in block.cells), None):
                columns[name] = _numbers(block, title, field)
    return columns


def _numbers(block: Block, title: str, field: SignalField) -> np.ndarray:
    signal, values = field.signal, block.numbers(title, field.signal.unit)
    if field.type is Angles:
        return values
    low, high = signal.range
    if (outside := (values < low) | (values > high + signal.slack)).any():
        row = int(outside.argmax())
        limits = f"from {low:g} to {high:g} {signal.unit}".strip()
        raise block.row(row).error(f"`{title}` is {values[row]:g}, but runs {limits}")
    return np.asarray(np.minimum(values, high))


def _settle_angles(columns: Columns, mirrored: bool) -> None:
    """Trackers give impossible angles when they lose the face, so those are unknown."""
    for field in SIGNALS.values():
        if field.type is Angles and all(name in columns for name in field.columns):
            yaw, pitch = (columns[name] for name in field.columns)
            lost = ~(np.maximum(abs(yaw), abs(pitch)) <= field.signal.range[1])
            yaw[lost] = pitch[lost] = np.nan
            yaw *= -1 if mirrored else 1
