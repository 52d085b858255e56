"""Holds whole people out of training, and measures the error on them."""

import hashlib
from typing import NamedTuple

import numpy as np


class Errors(NamedTuple):
    """Mean angles between answers and labels, in degrees."""

    plain: float
    less_offsets: float  # with each person's mean error taken off, as calibration does


def held_out(people: np.ndarray, share: float) -> list[str]:
    """Chosen by name alone, so that every seed and variant is tested on the same people."""
    names = sorted(set(people.tolist()), key=lambda name: hashlib.sha256(name.encode()).digest())
    count = min(len(names) - 1, max(1, round(share * len(names)))) if share else 0
    return sorted(names[:count])


def errors(answers: np.ndarray, labels: np.ndarray, people: np.ndarray) -> Errors:
    centred = answers.copy()
    for person in set(people.tolist()):
        centred[people == person] -= (answers - labels)[people == person].mean(0)
    return Errors(*(float(degrees_apart(a, labels).mean()) for a in (answers, centred)))


def degrees_apart(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    (yaw, pitch), (other_yaw, other_pitch) = (np.radians(a, dtype=float).T for a in (first, second))
    cosine = np.cos(pitch) * np.cos(other_pitch) * np.cos(yaw - other_yaw)
    return np.asarray(
        np.degrees(np.arccos(np.clip(cosine + np.sin(pitch) * np.sin(other_pitch), -1, 1)))
    )
