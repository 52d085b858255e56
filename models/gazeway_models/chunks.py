"""The stored form of observations: versioned, compressed columns of whole numbers.

A chunk is its version in one byte, and then, deflated: a line of JSON with the number of rows
and each column's name and steps to the unit, the columns, and any landmarks. It names its own
columns, so signals and their precision can change with no new version.
"""

import io
import json
import math
import zlib
from collections.abc import Mapping, Sequence

import numpy as np

from gazeway_models.errors import InputError
from gazeway_models.observation import Observation
from gazeway_models.signals.columns import SIGNALS, Columns, to_columns, to_observations

VERSION = 2
_STEPS = {"t": 1000} | {name: f.signal.steps for f in SIGNALS.values() for name in f.columns}
_LANDMARK_STEPS = 10_000
_MISSING = -(2**30)  # the step from here to any value still fits 32 bits

# Version 1 is a NumPy archive with these columns, by position.
_V1_MARK = b"PK"
_V1_MISSING = -(2**15)
_V1_STEPS = {
    "t": 1000,
    **dict.fromkeys(("gaze_yaw", "gaze_pitch", "head_yaw", "head_pitch", "roll"), 10),
    **dict.fromkeys(("eye_openness", "eyes_seen"), 100),
    **dict.fromkeys(("box_x", "box_y", "box_size"), 1000),
    "absence": 1,
}


def encode(observations: Sequence[Observation]) -> bytes:
    shapes = {i: o.landmarks for i, o in enumerate(observations) if o.landmarks is not None}
    return encode_columns(to_columns(observations), shapes)


def encode_columns(columns: Columns, shapes: Mapping[int, np.ndarray] = {}) -> bytes:
    """`shapes` holds the landmarks of the rows that have any."""
    steps = {name: _STEPS[name] for name in columns}
    table = np.column_stack([columns[name] * step for name, step in steps.items()])
    header: dict[str, object] = {"rows": len(table), "steps": steps}
    body = _pack(np.nan_to_num(table, nan=_MISSING))
    if shapes:
        points = np.reshape(list(shapes.values()), (len(shapes), -1)) * _LANDMARK_STEPS
        header["landmarks"] = len(shapes)
        body += _pack(np.column_stack([list(shapes), points]))
    line = json.dumps(header, separators=(",", ":")).encode()
    return bytes([VERSION]) + zlib.compress(line + b"\n" + body)


def decode(content: bytes, shift: float = 0.0) -> list[Observation]:
    """`shift` is added to each time."""
    columns, shapes = decode_columns(content)
    landmarks = map(shapes.get, range(len(columns["t"])))
    return to_observations(columns | {"t": (columns["t"] + shift).round(3)}, landmarks)


def decode_columns(content: bytes) -> tuple[Columns, dict[int, np.ndarray]]:
    """As `encode_columns` takes them."""
    columns, points = _columns(content)
    rows = () if points is None else points
    return columns, {int(row[0]): row[1:].reshape(-1, 2) / _LANDMARK_STEPS for row in rows}


def times(content: bytes) -> list[float]:
    return list(_columns(content)[0]["t"].tolist())


def _columns(content: bytes) -> tuple[Columns, np.ndarray | None]:
    """With the landmarks, each after its row's number."""
    if content.startswith(_V1_MARK):
        with np.load(io.BytesIO(content)) as stored:
            points = _unpack(stored["landmarks"]) if "landmarks" in stored else None
            return _numbers(_unpack(stored["table"]), _V1_STEPS, _V1_MISSING), points
    if content[0] > VERSION:
        raise InputError("These observations were stored by a newer Gazeway.")
    line, _, body = zlib.decompress(content[1:]).partition(b"\n")
    header, planes = json.loads(line), np.frombuffer(body, np.uint8)
    if not header["rows"]:
        return {"t": np.zeros(0)}, None
    shape = 4 * len(header["steps"]), header["rows"]
    table, rest = np.split(planes, [math.prod(shape)])
    points = _unpack(rest.reshape(-1, header["landmarks"])) if len(rest) else None
    return _numbers(_unpack(table.reshape(shape)), header["steps"], _MISSING), points


def _numbers(table: np.ndarray, steps: dict[str, int], missing: int) -> Columns:
    numbers = np.where(table == missing, np.nan, table / list(steps.values()))
    return dict(zip(steps, numbers.T, strict=True))


def _pack(table: np.ndarray) -> bytes:
    """Neighbouring frames are alike, so their differences, sorted by byte, compress best."""
    changes = np.diff(table.round(), axis=0, prepend=0).astype("<i4", order="C")
    return changes.view(np.uint8).T.tobytes()


def _unpack(planes: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(planes.T).view("<i4").cumsum(axis=0)
