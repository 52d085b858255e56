"""Training labels: the gaze angles of pictures, or of stretches of clips."""

import math
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from gazeway_models.errors import InputError
from gazeway_models.files.sheet import Row, read_rows
from gazeway_models.observation import Angles

VIDEO_SUFFIXES = (".mp4", ".mov", ".m4v", ".mkv", ".webm", ".avi", ".ts", ".mts", ".m2ts")
# The first of these that a file has is read, so `clip` may stand beside `image` as a note.
_FILE = ("image", "image_path", "picture", "file", "filename", "file_name", "path", "clip", "video")
_PERSON = ("person", "person_id", "subject", "driver", "driver_id")
_ALIASES = {
    "gaze_yaw": "yaw",
    "yaw_deg": "yaw",
    "gaze_pitch": "pitch",
    "pitch_deg": "pitch",
    "from": "start",
    "start_time": "start",
    "to": "end",
    "end_time": "end",
}
_LIMITS = {"yaw": 120, "pitch": 90}


@dataclass(frozen=True)
class AngleLabel:
    file: Path
    person: str
    gaze: Angles
    span: tuple[float, float] | None = None  # seconds of a clip; None for a picture


def read_angles(path: Path) -> list[AngleLabel]:
    """Files are named from the CSV's own folder."""
    rows = read_rows(path.read_bytes(), path.name, ("yaw", "pitch"), _ALIASES)
    labels = [_label(row, path.parent) for row in rows]
    if not labels:
        raise InputError(f"There are no rows under the header of {path.name}.")
    if 0 < (largest := max(abs(angle) for label in labels for angle in label.gaze)) <= math.pi:
        raise InputError(
            f"No angle in {path.name} is larger than {largest:.3g}: give degrees, not radians."
        )
    return labels


def _label(row: Row, folder: Path) -> AngleLabel:
    name = row.text(_column(row, _FILE)).replace("\\", "/")
    file = _file(row, folder, name)
    gaze = Angles(_angle(row, "yaw"), _angle(row, "pitch"))
    # One person spelled two ways would be both learned from and tested on.
    person = " ".join(row.text(_column(row, _PERSON)).casefold().split())
    if file.suffix.lower() not in VIDEO_SUFFIXES:
        if not person:
            raise row.error("a picture needs a `person`, so that whole people can be held out")
        return AngleLabel(file, person, gaze)
    if "start" not in row.cells or "end" not in row.cells:
        raise row.error("a clip needs `start` and `end`, in seconds")
    start, end = row.seconds("start"), row.seconds("end")
    if not 0 <= start < end:
        raise row.error("`end` must come after `start`, and neither can be negative")
    if not person and _column(row, _PERSON):
        raise row.error("`person` is empty")
    return AngleLabel(file, person or name, gaze, (start, end))


def _angle(row: Row, column: str) -> float:
    if (value := row.number(column)) is None:
        raise row.error(f"`{column}` is empty")
    if abs(value) > (limit := _LIMITS[column]):
        raise row.error(f"`{column}` is {value:g}, but it must be from -{limit} to {limit} degrees")
    return value


def _column(row: Row, names: tuple[str, ...]) -> str:
    return next((name for name in names if name in row.cells), "")


def _file(row: Row, folder: Path, name: str) -> Path:
    if not name:
        raise row.error("no file is named under `image` or `clip`")
    if (file := folder / name).is_file():
        return file
    hint = ": name it from the CSV's folder" if PureWindowsPath(name).drive else ""
    raise row.error(f"there is no file {name if hint else file}{hint}")
