"""An observation between two others, each signal as it is declared."""

from dataclasses import replace
from typing import Any

from gazeway_models.signals.columns import SIGNALS
from gazeway_models.signals.schema import Observation

_SMOOTH = [field for field in SIGNALS.values() if field.signal.interpolation != "nearest"]


def interpolate(before: Observation, after: Observation, t: float) -> Observation:
    """A signal that is unknown at one end is as the nearer one has it."""
    share = (t - before.t) / (after.t - before.t)
    values: dict[str, Any] = {}
    for field in _SMOOTH:
        a, b = getattr(before, field.name), getattr(after, field.name)
        if a is not None and b is not None:
            mix = _circular if field.signal.interpolation == "circular" else _linear
            pairs = zip(a, b, strict=True) if field.parts else [(a, b)]
            values[field.name] = field.type(*(mix(*pair, share) for pair in pairs))
    return replace(before if share <= 0.5 else after, t=t, **values)


def _linear(a: float, b: float, share: float) -> float:
    return a + (b - a) * share


def _circular(a: float, b: float, share: float) -> float:
    return (a + ((b - a + 180) % 360 - 180) * share) % 360
