"""Observation tables: gaze angles from any tracker, as CSV."""

from dataclasses import dataclass, replace

from gazeway_models.errors import InputError
from gazeway_models.files.sheet import Row, read_rows
from gazeway_models.observation import Angles, Observation
from gazeway_models.timeline import in_order
from gazeway_models.zones.samples import frame_interval

ESTIMATOR = "table"
SUFFIXES = (".csv", ".tsv", ".txt")
MAX_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True)
class Table:
    observations: list[Observation]
    duration: float
    zones: dict[float, str]  # the `zone` column, by time


def read_table(content: bytes, what: str = "the table", mirrored: bool = False) -> Table:
    rows = list(read_rows(content, what, ("t", "gaze_yaw", "gaze_pitch")))
    if not rows:
        raise InputError(f"There are no rows under the header of {what}.")
    seen = [_observation(row, -1 if mirrored else 1) for row in rows]
    if sum(o.gaze is not None for o in seen) < sum(bool(r.text("gaze_yaw")) for r in rows) / 2:
        raise InputError(f"Most rows of {what} lack a gaze of two angles within 180 degrees.")
    origin = min(o.t for o in seen)
    seen = [replace(o, t=round(o.t - origin, 3)) for o in seen]
    first: dict[float, Observation] = {}
    for row, observation in zip(rows, seen, strict=True):
        if first.setdefault(observation.t, observation) != observation:
            raise row.error(f"the time {row.text('t')} stands twice, with other values")
    ordered = in_order(seen)
    interval = frame_interval(ordered)
    if interval > 5 or ordered[-1].t > MAX_SECONDS:
        raise InputError(f"The rows of {what} are too far apart: `t` must be in seconds.")
    zones = {o.t: row.text("zone") for o, row in zip(seen, rows, strict=True) if row.text("zone")}
    return Table(ordered, round(ordered[-1].t + interval, 3), zones)


def _observation(row: Row, sign: int) -> Observation:
    openness, speed = row.number("eye_openness"), row.number("speed_kmh", "km/h")
    if openness is not None and not 0 <= openness <= 1.5:
        raise row.error(f"`eye_openness` is {openness:g}, but runs from 0 (shut) to 1 (open)")
    if speed is not None and speed < 0:
        raise row.error("`speed_kmh` is negative")
    return Observation(
        row.seconds("t"),
        gaze=_angles(row, "gaze", sign),
        head=_angles(row, "head", sign),
        eye_openness=None if openness is None else min(openness, 1),
        speed_kmh=speed,
    )


def _angles(row: Row, name: str, sign: int) -> Angles | None:
    yaw, pitch = row.number(f"{name}_yaw"), row.number(f"{name}_pitch")
    # Trackers give impossible angles when they lose the face.
    if yaw is None or pitch is None or max(abs(yaw), abs(pitch)) > 180:
        return None
    return Angles(sign * yaw, pitch)
