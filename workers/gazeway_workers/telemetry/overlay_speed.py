"""Reads the speed in the picture, from the frames that are decoded to watch the driver."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from gazeway_models.observation import Observation
from gazeway_models.speeds import Speeds
from gazeway_models.vision.text import TextReader
from gazeway_workers.telemetry.overlay import Field, narrowed, speed_in
from gazeway_workers.video.frame import Frame
from gazeway_workers.video.plan import View

CUT_SECONDS = 1.0  # between crops: a camera's speed changes no more often
READ_EVERY = 8  # crops. Those between are read only where the speed changes or is lost
STEADY_KMH = 6.0  # between two readings this close, a straight line is at most 3 km/h off
HARDEST_BRAKING = 25.0  # km/h a second, which is 0.7 g


class SpeedReadings:
    """Of one segment."""

    def __init__(self, reader: TextReader, field: Field, alive: Callable[[], None]) -> None:
        self._reader, self._field, self._alive = reader, field, alive
        self._crops: list[tuple[float, np.ndarray]] = []  # from the last regular reading on
        self._read: dict[float, float | None] = {}

    def alongside(
        self, watch: Callable[[Iterator[Frame]], Iterator[Observation]], frames: Iterator[Frame]
    ) -> Iterator[Observation]:
        """What `watch` sees in the frames, with the speed that they show."""
        tapped = self._tap(frames)
        run = list(watch(tapped))
        deque(tapped, maxlen=0)  # an empty seat is not watched, yet its speed says if it matters
        self._read_crops()
        if not (sure := self._confirmed()):
            return iter(run)
        speeds = Speeds(times=list(sure), kmh=list(sure.values()))
        values = speeds.at(np.array([seen.t for seen in run]), 0).round(1).tolist()
        return (
            seen if math.isnan(kmh) else replace(seen, overlay_kmh=kmh)
            for seen, kmh in zip(run, values, strict=True)
        )

    def _tap(self, frames: Iterator[Frame]) -> Iterator[Frame]:
        due = -math.inf
        for frame in frames:
            if frame.t >= due:
                self._crops.append((frame.t, self._cut(frame)))
                due = frame.t + CUT_SECONDS - 0.001
                if len(self._crops) > READ_EVERY:
                    self._read_crops()
                self._alive()
            yield frame

    def _cut(self, frame: Frame) -> np.ndarray:
        """From the whole picture, since the text may lie outside the cabin's part."""
        return self._field.cut(replace(frame, view=View()).planes())

    def _read_crops(self) -> None:
        if self._crops:
            self._close_in(0, len(self._crops) - 1)
            del self._crops[:-1]

    def _close_in(self, first: int, last: int) -> None:
        before, after = self._at(first), self._at(last)
        if before is None or after is None:
            settled = before == after
        else:
            settled = abs(before - after) <= STEADY_KMH
        if settled or last - first < 2:
            return
        between = self._at(middle := (first + last) // 2)
        if before is not None and between is not None and after is not None:
            straight = before + (after - before) * (middle - first) / (last - first)
            if abs(between - straight) <= STEADY_KMH / 2:
                return
        self._close_in(first, middle)
        self._close_in(middle, last)

    def _at(self, index: int) -> float | None:
        t, crop = self._crops[index]
        if t not in self._read:
            kmh = speed_in(self._reader, narrowed(crop))
            self._read[t] = speed_in(self._reader, crop) if kmh is None else kmh
        return self._read[t]

    def _confirmed(self) -> dict[float, float]:
        """A reading counts only beside another from which a vehicle could have come to it."""
        points = sorted((t, kmh) for t, kmh in self._read.items() if kmh is not None)
        sure: dict[float, float] = {}
        for (start, before), (end, after) in pairwise(points):
            if abs(after - before) <= HARDEST_BRAKING * min(end - start, CUT_SECONDS * 2):
                sure |= {start: before, end: after}
        return sure
