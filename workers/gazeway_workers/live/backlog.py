"""A stream's frames that wait for a look. Networks deliver them in bunches, and all count."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Generic, TypeVar

from gazeway_models.observation import tick_of
from gazeway_workers.clips.watcher import STEADY_FPS

MAX_WAITING = 50  # frames, each held as a whole picture
HURRY_SECONDS = 0.25  # of waiting, after which frames are skipped to catch up
WIDEST_STEP = 0.35  # seconds between those that are left; over 0.5 s the time would be unknown
MAX_WAIT = 1.5  # seconds, after which a frame is of no use to the cab

Picture = TypeVar("Picture")


@dataclass(frozen=True)
class Arrival(Generic[Picture]):
    t: float
    received: float
    picture: Picture


class Backlog(Generic[Picture]):
    def __init__(self) -> None:
        self._waiting: deque[Arrival[Picture]] = deque(maxlen=MAX_WAITING)
        self._tick = -1
        self._taken = -math.inf

    def __len__(self) -> int:
        return len(self._waiting)

    def put(self, t: float, picture: Picture, now: float) -> None:
        """Keeps the first frame of each tick."""
        if (tick := tick_of(t, STEADY_FPS)) > self._tick:
            self._tick = tick
            self._waiting.append(Arrival(round(max(t, 0.0), 3), now, picture))

    def take(self, now: float) -> Arrival[Picture]:
        """The next frame to analyse. Some are skipped for it if they have waited too long."""
        frame = self._waiting.popleft()
        while self._waiting and (waited := now - frame.received) > HURRY_SECONDS:
            if waited < MAX_WAIT and self._waiting[0].t - self._taken > WIDEST_STEP:
                break
            frame = self._waiting.popleft()
        self._taken = frame.t
        return frame
