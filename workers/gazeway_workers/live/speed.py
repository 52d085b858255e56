"""The speed that a vehicle tells as it drives."""

import math

from gazeway_models.speeds import MAX_GAP, Speeds

NOTE_SECONDS = 10.0  # a steady speed is noted this often, well within MAX_GAP


class SpeedLog:
    def __init__(self) -> None:
        self._told: tuple[float, float | None] = (0.0, None)
        self._last: tuple[float, float | None] = (0.0, None)  # that was applied to a frame
        self._points: dict[float, float | None] = {}

    def tell(self, t: float, kmh: float | None) -> None:
        self._told = t, None if kmh is None else float(math.floor(kmh))

    def at(self, t: float) -> float | None:
        """A vehicle that falls silent about its speed counts as moving again."""
        told_at, kmh = self._told
        return kmh if t - told_at <= MAX_GAP else None

    def apply(self, t: float, *, standing: bool) -> float | None:
        """The speed of the next frame, which is noted."""
        kmh = 0.0 if standing else self.at(t)
        (before, was), noted = self._last, next(reversed(self._points), 0.0)
        if kmh != was and was is not None:
            self._points[before] = was
        if kmh != was and None in (kmh, was) and self._points:
            self._points[round((before + t) / 2, 4)] = None
        if kmh is not None and (kmh != was or t - noted >= NOTE_SECONDS):
            self._points[t] = kmh
        self._last = t, kmh
        return kmh

    def applied(self) -> Speeds | None:
        """The speeds as the frames got them, so that a rescoring gives the same."""
        t, kmh = self._last
        points = self._points if kmh is None else self._points | {t: kmh}
        return Speeds(times=list(points), kmh=list(points.values())) if points else None
