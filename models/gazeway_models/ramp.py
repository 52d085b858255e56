"""A threshold with a soft edge, so that noise near it changes a result only a little."""


def ramp(value: float, zero_at: float, one_at: float) -> float:
    return min(1.0, max(0.0, (value - zero_at) / (one_at - zero_at)))
