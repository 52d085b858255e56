"""Tells closed eyes from blinks and from looking down, against this driver's own open eyes."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from typing import Literal

import numpy as np

from gazeway_models.observation import Angles, Observation
from gazeway_models.ramp import ramp
from gazeway_models.zones.direction import head_from
from gazeway_models.zones.expression import smile
from gazeway_models.zones.profile import Profile

Lids = Literal["open", "blink", "closed", "lowered"]
Judged = tuple[Observation, Lids]

# Of the driver's open eyes. PERCLOS takes 0.2, and the networks draw shut lids a little apart.
SHUT = 0.28
REOPENED = 0.36
HALF_OPEN = 0.65
NEVER_OPEN = 0.22  # nobody's open eyes are narrower than this
MOSTLY_OPEN = 0.7, 0.4  # shares of the time, from where their width is trusted to where it is not
BLINK_SECONDS = 0.5
AJAR_SECONDS = 0.35
# Lids look as shut under a lowered head as in sleep. Degrees from how it is held for the road:
HEAD_DOWN = -16.0  # from here it may be either. A sleeper's lids stay shut, and a reader's lift
HEAD_DEEP = -28.0  # from here it is the lap, unless the eyes shut first
GAZE_DOWN, GAZE_DEEP = -35.0, -45.0  # likewise for the gaze: closed eyes alone read as 22° down
ASLEEP_SECONDS = 1.0  # eyes shut this long stay shut, however far the head then drops
NOD_SECONDS = 2.5  # under a long glance's limit, so that waiting delays no alert
SINKING = 1.0  # degrees a second by which an earlier pose of the head is forgotten
TIGHT = 0.14  # of open eyes. Lids that Pointing'04's people lowered to look down were all wider
READING_SECONDS = 6.0  # Euro NCAP's unresponsive driver. A reader looks up sooner


def open_eyes(observations: Sequence[Observation], prior: Profile) -> float:
    """The driver's usual openness. A clip spent asleep or looking down must not lower it."""
    values = np.array([o.eye_openness for o in observations if o.eye_openness is not None])
    opened = values[values > NEVER_OPEN]
    if len(opened) <= 0.1 * len(values):
        return prior.open_eyes
    own = float(np.percentile(opened, 80))
    # Where the eyes are mostly shut, the rest may be only the noise on that.
    doubt = ramp(len(opened) / len(values), *MOSTLY_OPEN)
    return round(own + doubt * max(0, prior.open_eyes - own), 2)


class LidReader:
    """Holds back shut frames until it is clear whether they were a blink, a look down or sleep."""

    def __init__(self) -> None:
        self._held: list[Observation] = []
        self._shut_since: float | None = None
        self._closed = self._down = self._reading = False  # of the closure under way
        self._last = -np.inf
        self._upright: float | None = None  # the highest that the head has lately been, eyes open
        self._ajar: list[Observation] = []  # half open, after shut frames

    @property
    def nodding(self) -> Observation | None:
        """The newest frame, while it is not yet known to be a look down or sleep."""
        return self._held[-1] if self._held and self._down else None

    def push(self, seen: Observation, profile: Profile, road: Angles) -> list[Judged]:
        """A half-open moment between shut ones is noise, so it waits for what follows."""
        share = (1 if seen.eye_openness is None else seen.eye_openness) / profile.open_eyes
        brief = seen.t - (self._ajar or [seen])[0].t < AJAR_SECONDS
        if brief and self._shut_since is not None and REOPENED < share < HALF_OPEN:
            self._ajar.append(seen)
            return []
        ajar, self._ajar = self._ajar, []
        if share <= REOPENED:
            ajar = [replace(held, eye_openness=seen.eye_openness) for held in ajar]
        return [step for each in (*ajar, seen) for step in self._judge(each, profile, road)]

    def _judge(self, seen: Observation, profile: Profile, road: Angles) -> list[Judged]:
        done = self.flush() if (step := seen.t - self._last) > 1.1 else []
        self._last = seen.t
        shut_for = 0 if self._shut_since is None else seen.t - self._shut_since
        limit = profile.open_eyes * (SHUT if self._shut_since is None else REOPENED)
        opened = seen.eye_openness is None or seen.eye_openness > limit
        laughing = not self._closed and smile(seen, profile) == 1
        if seen.gaze is None or opened or laughing:
            if seen.head:
                self._upright = max(seen.head.pitch, self._sunk(step))
            return [*done, *self._release(shut_for), (seen, "open")]
        gaze = seen.gaze.pitch - road.pitch
        down, deep = gaze < GAZE_DOWN, gaze < GAZE_DEEP
        if seen.head:
            head = head_from(road, seen.head, profile).pitch
            down, deep = head < HEAD_DOWN, head < (HEAD_DOWN if deep else HEAD_DEEP)
            # A short clip's road centre can be some degrees off. The head's own past is not.
            down &= self._upright is None or seen.head.pitch < self._upright + HEAD_DOWN / 2
        self._down |= down
        if deep and (shut_for < ASLEEP_SECONDS or self._reading):
            return [*done, *self._release(0), (seen, "lowered")]
        if self._shut_since is None:
            self._shut_since = seen.t
        self._held.append(seen)
        if self._closed or shut_for >= (NOD_SECONDS if self._down else BLINK_SECONDS):
            if self._down and not self._closed:
                gap = median(held.eye_openness or 0 for held in self._held) / profile.open_eyes
                self._reading = (self._reading or gap > TIGHT) and shut_for < READING_SECONDS
            self._closed = not self._reading
            done += [(held, "closed" if self._closed else "lowered") for held in self._held]
            self._held = []
        return done

    def _sunk(self, seconds: float) -> float:
        return -np.inf if self._upright is None else self._upright - SINKING * seconds

    def flush(self) -> list[Judged]:
        ajar, self._ajar = self._ajar, []
        return [*self._release(0), *((seen, "open") for seen in ajar)]

    def _release(self, shut_for: float) -> list[Judged]:
        lids: Lids = "lowered" if self._down else "closed" if shut_for > BLINK_SECONDS else "blink"
        held, self._held, self._shut_since = self._held, [], None
        self._closed = self._down = self._reading = False
        return [(seen, lids) for seen in held]
