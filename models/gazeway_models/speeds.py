"""The car's speed and course over time."""

import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from gazeway_models.observation import Observation
from gazeway_models.signals.schema import MAX_KMH

MAX_GAP = 15.0  # seconds between two points, beyond which the speed between them is unknown
EDGE = 1.0  # seconds for which a point holds beside a gap
KMH_IN_MPH = 1.609344
STANDING_KMH = 3.0  # a parked receiver wanders by up to this
_COLUMNS = "times", "kmh", "course", "latitude", "longitude"

Period = tuple[float, float]


def with_overlay_speed(run: Sequence[Observation]) -> list[Observation]:
    """The speed in the picture is the weakest source, so this comes after all the others."""
    return [
        replace(seen, speed_kmh=seen.overlay_kmh)
        if seen.speed_kmh is None and seen.overlay_kmh is not None
        else seen
        for seen in run
    ]


class Speeds(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, extra="forbid")

    # None: unknown from the point before to the point after
    kmh: list[Annotated[float, Field(ge=0, le=MAX_KMH)] | None] = Field(min_length=1)
    times: list[float] | None = None  # None: the one speed holds throughout
    wall_clock: bool = False  # whether `times` are Unix times, or seconds into the recording
    from_receiver: bool = False  # a GPS receiver's own file, which can date its clip
    course: list[Annotated[float, Field(ge=0, le=360)] | None] | None = None
    latitude: list[Annotated[float, Field(ge=-90, le=90)] | None] | None = None
    longitude: list[Annotated[float, Field(ge=-180, le=180)] | None] | None = None

    @model_validator(mode="after")
    def _in_step(self) -> Self:
        if len({len(column) for column in self._columns().values()}) > 1:
            raise ValueError("its lists must be of one length")
        if self.times and self.times != sorted(self.times):
            raise ValueError("its times must rise")
        return self

    def at(self, t: np.ndarray, started_at: float) -> np.ndarray:
        """NaN where it is not known."""
        if self.times is None:
            return np.full(len(t), self.kmh[0], float)
        return self._between(t, started_at, self.kmh)

    def position_at(self, t: float, started_at: float) -> tuple[float, float] | None:
        if not (self.latitude and self.longitude):
            return None
        [north] = self._between(np.array([t]), started_at, self.latitude)
        [east] = (self._between(np.array([t]), started_at, self.longitude, turn=360) + 180) % 360
        return None if np.isnan(north + east) else (round(north, 5), round(east - 180, 5))

    def touches(self, started_at: float, duration: float) -> bool:
        start = started_at if self.wall_clock else 0
        return self.times is None or (
            self.times[0] - EDGE <= start + duration and self.times[-1] + EDGE >= start
        )

    def standing(self, duration: float) -> list[Period]:
        """The periods of a recording in which the car did not move. `times` are its seconds."""
        ticks = np.append(np.arange(0, duration, 0.5), duration)
        still = (self.at(ticks, 0) < STANDING_KMH).tolist()
        still[-2:] = [still[-2] or still[max(-3, -len(still))]] * 2  # the last fix comes early
        runs = groupby(zip(ticks.tolist(), still, strict=True), key=lambda tick: tick[1])
        return [(run[0][0], run[-1][0]) for run in (list(ticks) for is_so, ticks in runs if is_so)]

    def apply(
        self,
        observations: Sequence[Observation],
        started_at: float,
        overrule: bool = True,
        shift: float = 0,
    ) -> list[Observation]:
        """Unless it is to `overrule`, an observation keeps a speed that it has.

        `shift` has been added to their times.
        """
        t = (np.array([seen.t for seen in observations]) - shift).round(3)
        speeds = self.at(t, started_at).round(1).tolist()
        courses = self._between(t, started_at, self.course or [], turn=360).round(1) % 360
        return [
            seen
            if speed != speed or not (overrule or seen.speed_kmh is None)  # NaN
            else replace(seen, speed_kmh=speed, course=course if course == course else seen.course)
            for seen, speed, course in zip(observations, speeds, courses.tolist(), strict=True)
        ]

    def cut(self, start: float, end: float) -> "Speeds":
        """The points of a period in its own `times`, and one to each side."""
        if self.times is None:
            return self
        part = slice(max(0, bisect_left(self.times, start) - 1), bisect_right(self.times, end) + 1)
        return self.model_copy(update={name: c[part] for name, c in self._columns().items()})

    def counted_from(self, origin: float) -> "Speeds":
        """In the seconds of a recording that starts at this one of its `times`."""
        times = self.times and [round(t - origin, 3) for t in self.times]
        return self.model_copy(update={"times": times, "wall_clock": False})

    def without_positions(self) -> "Speeds":
        return self.model_copy(update={"latitude": None, "longitude": None})

    def packed(self) -> bytes:
        """For the database, so with no positions."""
        return zlib.compress(self.without_positions().model_dump_json(exclude_none=True).encode())

    @classmethod
    def unpacked(cls, content: bytes) -> Self:
        return cls.model_validate_json(zlib.decompress(content))

    def _columns(self) -> dict[str, list[float | None]]:
        return {name: column for name in _COLUMNS if (column := getattr(self, name)) is not None}

    def _between(
        self, t: np.ndarray, started_at: float, values: Sequence[float | None], turn: float = 0
    ) -> np.ndarray:
        """With a `turn` the values go round, and it takes the shorter way."""
        if not (self.times and values and len(t)):
            return np.full(len(t), np.nan)
        origin = started_at if self.wall_clock else 0
        # A day's points are asked about a few seconds at a time.
        first = max(0, bisect_left(self.times, origin + t.min()) - 2)
        near = slice(first, bisect_left(self.times, origin + t.max()) + 2)
        times, points = np.array(self.times[near]) - origin, np.array(values[near], float)
        if turn:
            points[~np.isnan(points)] = np.unwrap(points[~np.isnan(points)], period=turn)
        padded = np.concatenate([[-np.inf], times, [np.inf]])
        index = np.searchsorted(times, t)
        before, after = t - padded[index], padded[index + 1] - t
        known = (before + after <= MAX_GAP) | (np.minimum(before, after) <= EDGE)
        return np.where(known, np.interp(t, times, points), np.nan)
