"""Looks at few frames while the gaze is still, and closes in on each change."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from gazeway_models.observation import Observation, tick_of
from gazeway_models.signals.interpolation import interpolate
from gazeway_models.vision.crop import Square

# Set by hand, to keep the glances of `--fps all`: see `benchmarks.speed --glances`.
STRIDE = 0.27  # seconds at most between two looks, so that no glance of 0.3 s fits between them
STILL_DEGREES = 4.0
# A change is closed in on only while it is worth this much: 24° between looks 0.07 s apart,
# which is about the way from the road to the nearest zone.
STILL_DEGREE_SECONDS = 1.6
# Two looks at a still gaze lie about twice their error apart. Past this, it is mostly a bias.
NOISY_DEGREES = 5.0
STILL_OPENNESS = 0.12
STILL_OPENNESS_SECONDS = 0.024  # likewise: the last halving is for lids that go from open to shut
PLAINLY_OPEN = 0.45  # above this, how far open makes no difference
STILL_SEEN = 0.3
FILLED_FPS = 10.0


class Timed(Protocol):
    @property
    def t(self) -> float: ...


Frame = TypeVar("Frame", bound=Timed)


@dataclass(frozen=True)
class Look:
    seen: Observation
    face: Square | None


class Pacer(Generic[Frame]):
    """`look` observes a frame, given where the face was nearby in time."""

    def __init__(self, look: Callable[[Frame, Square | None], Look]) -> None:
        self._look = look

    def __call__(self, frames: Iterable[Frame], face: Square | None) -> Iterator[Observation]:
        last: Look | None = None
        waiting: list[Frame] = []
        for frame in frames:
            if last is None:
                yield (last := self._look(frame, face)).seen
                continue
            if waiting and frame.t - last.seen.t > STRIDE:
                looks = self._stride(last, waiting)
                yield from (look.seen for look in looks)
                last, waiting = looks[-1], []
            waiting.append(frame)
        if last and waiting:
            yield from (look.seen for look in self._stride(last, waiting))

    def _stride(self, before: Look, frames: Sequence[Frame]) -> list[Look]:
        after = self._look(frames[-1], before.face)
        if after.face or not before.face or len(frames) == 1:
            return [*self._between(before, frames[:-1], after), after]
        # A quick turn that is lost in one step can often be followed in small ones.
        looks = []
        for taken, frame in enumerate(frames[:-1], 1):
            looks.append(before := self._look(frame, before.face))
            if not before.face:
                return [*looks, *self._between(before, frames[taken:-1], after), after]
        return [*looks, self._look(frames[-1], before.face)]

    def _between(self, before: Look, frames: Sequence[Frame], after: Look) -> list[Look]:
        if not frames or _alike(before.seen, after.seen):
            return list(_filled(before.seen, frames, after.seen))
        half = len(frames) // 2
        middle = self._look(frames[half], _midway(before.face, after.face))
        return [
            *self._between(before, frames[:half], middle),
            middle,
            *self._between(middle, frames[half + 1 :], after),
        ]


def _alike(a: Observation, b: Observation) -> bool:
    if a.gaze is None or b.gaze is None:
        return a.gaze == b.gaze and a.absence == b.absence
    first, second = (min(seen.eye_openness or 0, PLAINLY_OPEN) for seen in (a, b))
    noise = 2 * min(a.gaze_error or 0, b.gaze_error or 0, NOISY_DEGREES)
    return (
        math.dist(a.gaze, b.gaze) < max(STILL_DEGREES, noise, STILL_DEGREE_SECONDS / (b.t - a.t))
        and abs(first - second) < max(STILL_OPENNESS, STILL_OPENNESS_SECONDS / (b.t - a.t))
        and abs(a.eyes_seen - b.eyes_seen) < STILL_SEEN
    )


def _filled(a: Observation, frames: Sequence[Timed], b: Observation) -> Iterator[Look]:
    """One observation for each tick that has none, on the line between two that are alike."""
    last, end = tick_of(a.t, FILLED_FPS), tick_of(b.t, FILLED_FPS)
    for frame in frames:
        if last < (tick := tick_of(frame.t, FILLED_FPS)) < end:
            last = tick
            yield Look(interpolate(a, b, frame.t), None)


def _midway(a: Square | None, b: Square | None) -> Square | None:
    if a is None or b is None:
        return a or b
    return Square((a.x + b.x) / 2, (a.y + b.y) / 2, (a.side + b.side) / 2, (a.angle + b.angle) / 2)
