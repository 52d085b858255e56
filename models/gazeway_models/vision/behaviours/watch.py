"""Watches a run of frames for all the behaviours, and asks the large model as seldom as it can."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import replace
from typing import Any

from gazeway_models.observation import Observation, tick_of
from gazeway_models.vision.behaviours import BEHAVIOURS
from gazeway_models.vision.behaviours.behaviour import UNKNOWN, Behaviour
from gazeway_models.vision.behaviours.examiner import Examiner
from gazeway_models.vision.behaviours.shot import Shot
from gazeway_models.vision.behaviours.trail import Trail
from gazeway_models.vision.crop import Square
from gazeway_models.vision.picture import Picture

RATE = 2  # shots a second. A recording considers every other, and the rest only at an edge
FACE_MEMORY = 5.0  # seconds for which a lost face is taken to be where it was: a hand may hide it
# Seconds for which a stream keeps a verdict. So on a busy worker, one alone still makes no event.
STALE = 1.4
MODEL_MISSING = "phone_model_missing"
SIGNALS = (MODEL_MISSING, *(name for each in BEHAVIOURS.values() for name in each.signals(UNKNOWN)))


def with_behaviours_of(other: Observation, seen: Observation) -> Observation:
    return _with(seen, {name: getattr(other, name) for name in SIGNALS})


class BehaviourWatch:
    """One for each run of frames. Frames that come out of order cost nothing.

    A recording's observations go through `revised`. A stream gives `background`, where all the
    work is then done, and takes each observation `as_now`.
    """

    def __init__(
        self,
        examiner: Examiner,
        behaviours: Sequence[Behaviour],
        background: Executor | None = None,
    ) -> None:
        self._examiner, self._behaviours, self._background = examiner, behaviours, background
        self._trails: list[Trail] = []
        self._tick = self._considered = -RATE  # before the first
        self._face: tuple[float, Square] | None = None
        self._busy: Future[None] | None = None
        self._answered_at = -math.inf  # when the background last finished a shot
        self._missing_at = -math.inf  # the last tick at which the models were not there
        self._told: dict[str, Any] = {}  # as of the last observation that was revised

    def see(self, t: float, picture: Picture, face: Square | None) -> None:
        if face:
            self._face = t, face
        if self._busy and self._busy.done():
            done, self._busy, self._answered_at = self._busy, None, t
            done.result()  # raises what went wrong there
        if (tick := tick_of(t, RATE)) <= self._tick or self._busy:
            return
        self._tick = tick
        if not self._behaviours:
            return
        if not self._examiner.ready:
            self._missing_at = tick
            return
        live = self._background is not None
        self._trails = self._trails or [
            Trail(behaviour, self._examiner, t, live) for behaviour in self._behaviours
        ]
        if self._face is None:
            return
        if t - self._face[0] > FACE_MEMORY and not any(each.now.accuses for each in self._trails):
            self._face = None
            self._close(t)
            return
        shot = Shot.of(t, picture, self._face[1], face_seen=face is not None)
        if self._background:
            self._busy = self._background.submit(self._take, shot)
        else:
            self._take(shot)

    def as_now(self, seen: Observation) -> Observation:
        signals: dict[str, Any] = {MODEL_MISSING: self._missing_at == self._tick}
        stale = seen.t - self._answered_at > STALE
        for trail in self._trails:
            signals |= trail.behaviour.signals(UNKNOWN if stale else trail.now)
        return _with(seen, signals)

    def revised(self, run: Iterable[Observation]) -> Iterator[Observation]:
        """The observations that `see` is being called for, each once its behaviours are settled."""
        held: deque[Observation] = deque()
        for seen in run:
            held.append(seen)
            unsettled = [trail.waiting[0].t for trail in self._trails if trail.waiting]
            open_tick = min([self._tick, *(tick_of(t, RATE) for t in unsettled)])
            while held and tick_of(held[0].t, RATE) < open_tick:
                yield self._settled(held.popleft())
        self._decide([trail for trail in self._trails if len(trail.waiting) > 1], last=True)
        self._close(math.inf)
        yield from map(self._settled, held)

    def _take(self, shot: Shot) -> None:
        for trail in self._trails:
            trail.push(shot)
        if self._background or tick_of(shot.t, RATE) >= self._considered + RATE:
            self._considered = tick_of(shot.t, RATE)
            self._decide(self._trails)

    def _decide(self, trails: Sequence[Trail], last: bool = False) -> None:
        """A view that one behaviour needs is judged for all that share it."""
        views = {trail.behaviour.view for trail in trails if trail.needs_asking(last)}
        for trail in trails:
            trail.decide(ask=trail.behaviour.view in views)

    def _close(self, t: float) -> None:
        for trail in self._trails:
            trail.close(t)

    def _settled(self, seen: Observation) -> Observation:
        self._told[MODEL_MISSING] = tick_of(seen.t, RATE) <= self._missing_at
        tick_ends = (tick_of(seen.t, RATE) + 1) / RATE - 0.002
        for trail in self._trails:
            while trail.settled and trail.settled[0][0] < tick_ends:
                self._told |= trail.behaviour.signals(trail.settled.popleft()[1])
        return _with(seen, self._told)


def _with(seen: Observation, signals: dict[str, Any]) -> Observation:
    same = all(getattr(seen, name) == value for name, value in signals.items())
    return seen if same else replace(seen, **signals)
