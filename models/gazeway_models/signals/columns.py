"""Observations as named columns of numbers, in which NaN is unknown."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import repeat
from operator import attrgetter
from typing import Any, Literal, get_args, get_origin, get_type_hints

import numpy as np

from gazeway_models.signals.schema import Observation
from gazeway_models.signals.signal import Signal

Columns = dict[str, np.ndarray]  # `t`, and any of the signals' columns


@dataclass(frozen=True)
class SignalField:
    """A declared signal, with what its field of `Observation` says of it."""

    name: str
    signal: Signal
    type: Any  # without its `| None`
    default: object

    @property
    def parts(self) -> tuple[str, ...]:
        return getattr(self.type, "_fields", ())

    @property
    def columns(self) -> list[str]:
        return [f"{self.name}_{part}" for part in self.parts] or [self.name]

    def numbers(self, values: Sequence[Any]) -> np.ndarray:
        """One row for each column."""
        if words := get_args(self.type):
            values = [words.index(value) for value in values]
        elif self.parts:
            unknown = (None,) * len(self.parts)
            values = [value or unknown for value in values]
        return np.array(values, float).reshape(len(values), -1).T

    def held(self, numbers: np.ndarray) -> np.ndarray:
        """One of its columns, held to what the signal can be."""
        if words := get_args(self.type):
            return np.where(np.isin(numbers, range(len(words))), numbers, np.nan)
        if self.signal.interpolation == "circular":
            numbers = numbers % 360
        return numbers.clip(*((0, 1) if self.type is bool else self.signal.range))

    def values(self, columns: Mapping[str, np.ndarray]) -> Iterable[Any]:
        if not all(name in columns for name in self.columns):
            return repeat(self.default)
        numbers = np.array([columns[name] for name in self.columns])
        if self.signal.interpolation == "circular":
            numbers = (numbers % 360).round(6)
        words = get_args(self.type)
        make = (lambda index: words[int(index)]) if words else self.type
        unknown = np.isnan(numbers).any(axis=0)
        values = list(map(make, *np.nan_to_num(numbers).tolist()))
        for index in np.flatnonzero(unknown).tolist():
            values[index] = self.default
        return values


def _declared() -> dict[str, SignalField]:
    hints, found = get_type_hints(Observation, include_extras=True), {}
    for field in fields(Observation):
        if field.name not in ("t", "landmarks"):
            *kinds, signal = get_args(hints[field.name]) or (None,)
            if not isinstance(signal, Signal):
                raise TypeError(f"`{field.name}` needs a Signal, or it would not be stored.")
            kind = kinds[0]
            if get_origin(kind) is not Literal:
                kind = next(iter(get_args(kind)), kind)
            found[field.name] = SignalField(field.name, signal, kind, field.default)
    return found


SIGNALS = _declared()


def to_columns(observations: Sequence[Observation]) -> Columns:
    """A signal that none of them has gets no column."""
    columns = {"t": np.array([seen.t for seen in observations], float)}
    for name, field in SIGNALS.items():
        values = list(map(attrgetter(name), observations))
        if values.count(field.default) < len(values):
            columns.update(zip(field.columns, field.numbers(values), strict=True))
    return columns


def declared_only(columns: Columns) -> Columns:
    """Of columns from outside, those of the declared signals, each within its range."""
    whole = [field for field in SIGNALS.values() if columns.keys() >= set(field.columns)]
    held = {name: field.held(columns[name]) for field in whole for name in field.columns}
    return {"t": columns["t"].round(3)} | held


def to_observations(
    columns: Mapping[str, np.ndarray], landmarks: Iterable[np.ndarray | None] | None = None
) -> list[Observation]:
    values = {name: field.values(columns) for name, field in SIGNALS.items()}
    values |= {"t": columns["t"].tolist(), "landmarks": landmarks or repeat(None)}
    return list(map(Observation, *(values[field.name] for field in fields(Observation))))
