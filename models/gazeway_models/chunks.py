"""The stored form of observations: versioned, compressed columns of whole numbers."""

import io
from collections.abc import Sequence
from typing import get_args

import numpy as np

from gazeway_models.errors import InputError
from gazeway_models.observation import Absence, Angles, Box, Observation

VERSION = 1
# Steps to the unit of each column: t, gaze (2), head (2), roll, openness, eyes seen, box (3),
# absence.
_STEPS = np.array([1000, 10, 10, 10, 10, 10, 100, 100, 1000, 1000, 1000, 1])
# The head's angles and the box are rounded to several steps: finer is noise, which does not pack.
_ROUNDING = np.array([1, 1, 1, 5, 5, 5, 1, 5, 5, 5, 5, 1])
_LANDMARK_STEPS = 10_000
_MISSING = -(2**15)
_ABSENCES = get_args(Absence)


def encode(observations: Sequence[Observation]) -> bytes:
    """Speed is left out: it is stored as it was sent, and may arrive later."""
    rows = [
        (
            o.t,
            *(o.gaze or (None,) * 2),
            *(o.head or (None,) * 2),
            o.roll,
            o.eye_openness,
            o.eyes_seen,
            *(o.box or (None,) * 3),
            _ABSENCES.index(o.absence),
        )
        for o in observations
    ]
    table = np.array(rows, float).reshape(-1, len(_STEPS)) * _STEPS
    table = (table / _ROUNDING).round() * _ROUNDING
    arrays = {"version": np.array(VERSION), "table": _pack(np.nan_to_num(table, nan=_MISSING))}
    if shapes := {i: o.landmarks for i, o in enumerate(observations) if o.landmarks is not None}:
        points = np.reshape(list(shapes.values()), (len(shapes), -1)) * _LANDMARK_STEPS
        arrays["landmarks"] = _pack(np.column_stack([list(shapes), points]))
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def decode(content: bytes) -> list[Observation]:
    with np.load(io.BytesIO(content)) as stored:
        if stored["version"] > VERSION:
            raise InputError("These observations were stored by a newer Gazeway.")
        whole = _unpack(stored["table"])
        rows = _unpack(stored["landmarks"]) if "landmarks" in stored else ()
    shapes = {row[0]: row[1:].reshape(-1, 2) / _LANDMARK_STEPS for row in rows}
    table = (whole / _STEPS).astype(object)
    table[whole == _MISSING] = None
    return [
        Observation(
            t=row[0],
            gaze=None if row[1] is None else Angles(*row[1:3]),
            head=None if row[3] is None else Angles(*row[3:5]),
            roll=row[5],
            eye_openness=row[6],
            eyes_seen=row[7],
            box=None if row[8] is None else Box(*row[8:11]),
            absence=_ABSENCES[int(row[11])],
            landmarks=shapes.get(index),
        )
        for index, row in enumerate(table.tolist())
    ]


def _pack(table: np.ndarray) -> np.ndarray:
    """Neighbouring frames are alike, so their differences, sorted by byte, compress best."""
    changes = np.diff(table.round(), axis=0, prepend=0).astype("<i4", order="C")
    return np.ascontiguousarray(changes.view(np.uint8).T)


def _unpack(planes: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(planes.T).view("<i4").cumsum(axis=0)
