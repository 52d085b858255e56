"""Tells closed eyes from blinks and from looking down, against this driver's own open eyes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from gazeway_models.observation import Observation
from gazeway_models.zones.profile import Profile

Lids = Literal["open", "blink", "closed", "lowered"]

SHUT = 0.28  # of the driver's open eyes
REOPENED = 0.36
HALF_OPEN = 0.65
NEVER_OPEN = 0.22  # nobody's open eyes are narrower than this
BLINK_SECONDS = 0.5
AJAR_SECONDS = 0.35
ASLEEP_SECONDS = 1.0  # eyes shut this long stay shut when the head then drops
HEAD_DOWN = -16.0  # degrees from how the head is held for the road
GAZE_DOWN = -35.0  # used with no head pose: closed eyes alone read as about 22° down


def open_eyes(observations: Sequence[Observation], prior: Profile) -> float:
    """The driver's usual openness. A clip spent asleep or looking down must not lower it."""
    values = np.array([o.eye_openness for o in observations if o.eye_openness is not None])
    opened = values[values > NEVER_OPEN]
    if len(opened) <= 0.1 * len(values):
        return prior.open_eyes
    return round(float(np.percentile(opened, 80)), 2)


class LidReader:
    """Holds back shut frames until it is clear whether they were a blink."""

    def __init__(self) -> None:
        self._held: list[Observation] = []
        self._shut_since: float | None = None
        self._last = -np.inf
        self._ajar: list[Observation] = []  # half open, after shut frames

    def push(
        self, seen: Observation, profile: Profile, road_pitch: float
    ) -> list[tuple[Observation, Lids]]:
        """A half-open moment between shut ones is noise, so it waits for what follows."""
        share = (1 if seen.eye_openness is None else seen.eye_openness) / profile.open_eyes
        brief = seen.t - (self._ajar or [seen])[0].t < AJAR_SECONDS
        if brief and self._shut_since is not None and REOPENED < share < HALF_OPEN:
            self._ajar.append(seen)
            return []
        ajar, self._ajar = self._ajar, []
        if share <= REOPENED:
            ajar = [replace(held, eye_openness=seen.eye_openness) for held in ajar]
        return [step for each in (*ajar, seen) for step in self._judge(each, profile, road_pitch)]

    def _judge(
        self, seen: Observation, profile: Profile, road_pitch: float
    ) -> list[tuple[Observation, Lids]]:
        done = self.flush() if seen.t - self._last > 1.1 else []
        self._last = seen.t
        shut_for = None if self._shut_since is None else seen.t - self._shut_since
        limit = profile.open_eyes * (SHUT if shut_for is None else REOPENED)
        if seen.gaze is None or seen.eye_openness is None or seen.eye_openness > limit:
            return [*done, *self._release(shut_for, "blink"), (seen, "open")]
        if seen.head:
            down = seen.head.pitch - profile.head_offset.pitch - road_pitch < HEAD_DOWN
        else:
            down = seen.gaze.pitch - road_pitch < GAZE_DOWN
        if down and (shut_for or 0) < ASLEEP_SECONDS:
            return [*done, *self._release(None, "lowered"), (seen, "lowered")]
        if self._shut_since is None:
            self._shut_since = seen.t
        self._held.append(seen)
        if (shut_for or 0) >= BLINK_SECONDS:
            done += [(held, "closed") for held in self._held]
            self._held = []
        return done

    def flush(self) -> list[tuple[Observation, Lids]]:
        ajar, self._ajar = self._ajar, []
        return [*self._release(None, "blink"), *((seen, "open") for seen in ajar)]

    def _release(self, shut_for: float | None, brief: Lids) -> list[tuple[Observation, Lids]]:
        lids: Lids = "closed" if (shut_for or 0) > BLINK_SECONDS else brief
        held, self._held, self._shut_since = self._held, [], None
        return [(seen, lids) for seen in held]
