"""Tells closed eyes from blinks and from looks down, by this driver's own eyes and head."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from statistics import median
from typing import Literal

import numpy as np

from gazeway_models.observation import Angles, Observation
from gazeway_models.zones.direction import head_from
from gazeway_models.zones.expression import is_animated
from gazeway_models.zones.profile import Profile

# `unsure`: the lids read as shut, and that may be how this face looks while it is awake.
Lids = Literal["open", "blink", "closed", "lowered", "unsure"]
Judged = tuple[Observation, Lids]

# Of the driver's own open eyes: `benchmarks.accuracy fit-closures`. PERCLOS takes a fifth, but the
# networks draw shut lids a little apart.
SHUT = 0.3
HALF_OPEN = 0.65  # midway from there to open
NEVER_OPEN = 0.22  # of wide open eyes: four in five frames that are labelled shut read under it
OPEN_PERCENTILE = 65  # of the frames in which they are not shut
BLINK_SECONDS = 0.5  # half of Euro NCAP's microsleep
AJAR_SECONDS = 0.35  # for which shut eyes may read as half open. It finds 13% more of their time
# Lids look as shut under a lowered head as in sleep. In the labelled clips, the head sinks by up to
# 10° as the eyes close, and mostly by 16° or more for a look down: see `fit-closures`.
HEAD_DOWN = -14.0  # from here it may be either. A sleeper's lids stay shut, and a reader's lift
HEAD_DEEP = -28.0  # from here it is the lap, unless the eyes shut first
GAZE_DOWN, GAZE_DEEP = -35.0, -45.0  # likewise for the gaze: closed eyes alone read as 22° down
UPRIGHT_SECONDS = 5.0  # of open eyes, which show how the head is held. A round figure
ASLEEP_SECONDS = 1.0  # Euro NCAP's microsleep. Eyes shut this long stay so, however the head drops
NOD_SECONDS = 2.5  # under a long glance's limit, so that waiting delays no alert
TIGHT = 0.14  # of open eyes. Lids that Pointing'04's people lowered to look down were all wider
READING_SECONDS = 6.0  # Euro NCAP's unresponsive driver. A reader looks up sooner
LONGEST_STEP = 1.1  # seconds between frames: a table may have one a second


def open_eyes(observations: Sequence[Observation], prior: Profile) -> float:
    """The driver's usual openness. A clip spent asleep or looking down must not lower it."""
    values = np.array([o.eye_openness for o in observations if o.eye_openness is not None])
    if len(values) > 4:  # so that the noise on shut eyes does not pass for open ones
        values = np.median(np.lib.stride_tricks.sliding_window_view(values, 5), axis=1)
    opened = values[values > NEVER_OPEN]
    if len(opened) <= 0.1 * len(values):
        return prior.open_eyes
    return round(float(np.percentile(opened, OPEN_PERCENTILE)), 2)


class State(Enum):
    """Of lids that read as shut. The first two hold frames back, and the others pass them on."""

    BLINKING = auto()  # too short to tell
    NODDING = auto()  # the head sank with them: sleep, or a look down
    LOWERED = auto()
    UNSURE = auto()
    CLOSED = auto()


_PASSED_ON: dict[State, Lids] = {
    State.LOWERED: "lowered",
    State.UNSURE: "unsure",
    State.CLOSED: "closed",
}


@dataclass
class _Closure:
    start: float
    upright: float | None  # the head's pitch before it
    state: State = State.BLINKING
    held: list[Observation] = field(default_factory=list)
    lately: deque[Observation] = field(default_factory=deque)  # the last ASLEEP_SECONDS

    def add(self, seen: Observation) -> None:
        self.held.append(seen)
        self.lately.append(seen)
        while seen.t - self.lately[0].t > ASLEEP_SECONDS:
            self.lately.popleft()

    def openness(self) -> float:
        return median(seen.eye_openness or 0 for seen in self.lately)

    def release(self, lids: Lids) -> list[Judged]:
        held, self.held = self.held, []
        return [(seen, lids) for seen in held]


class LidReader:
    """Holds back shut frames until it is clear whether they were a blink, a look down or sleep."""

    def __init__(self) -> None:
        self._closure: _Closure | None = None  # None while the eyes are open
        self._ajar: list[Observation] = []  # half open: noise if shut frames follow soon
        self._upright: deque[tuple[float, float]] = deque()  # times and pitches, with open eyes
        self._last = -np.inf

    @property
    def nodding(self) -> Observation | None:
        """The newest frame, while it is not yet known to be a look down or sleep."""
        closure = self._closure
        return closure.held[-1] if closure and closure.state is State.NODDING else None

    def push(self, seen: Observation, profile: Profile, road: Angles) -> list[Judged]:
        done = self.flush() if seen.t - self._last > LONGEST_STEP else []
        self._last = seen.t
        openness = seen.eye_openness if seen.gaze else None
        if openness is not None and openness <= SHUT * profile.open_eyes:
            return done + self._shut(seen, profile, road)
        if openness is not None and openness < HALF_OPEN * profile.open_eyes:
            if self._closure and seen.t - (self._ajar or [seen])[0].t < AJAR_SECONDS:
                self._ajar.append(seen)
                return done
        elif seen.head:
            self._upright.append((seen.t, seen.head.pitch))
            while seen.t - self._upright[0][0] > UPRIGHT_SECONDS:
                self._upright.popleft()
        return [*done, *self._reopen((self._ajar or [seen])[0].t, profile), (seen, "open")]

    def flush(self) -> list[Judged]:
        """Ends a closure whose end was not seen."""
        return self._end("blink")

    def _shut(self, seen: Observation, profile: Profile, road: Angles) -> list[Judged]:
        if self._closure is None:
            self._closure = _Closure(seen.t, self._upright_pitch())
        closure, ajar, self._ajar = self._closure, self._ajar, []
        for each in (*ajar, seen):
            closure.add(each)
        closure.state = _next_state(closure, profile, road)
        return closure.release(_PASSED_ON[closure.state]) if closure.state in _PASSED_ON else []

    def _upright_pitch(self) -> float | None:
        """How the head was held: as a rule, or just now, whichever is higher."""
        if not self._upright:
            return None
        newest = self._upright[-1][0]
        return max(
            median(pitch for t, pitch in self._upright if newest - t <= seconds)
            for seconds in (UPRIGHT_SECONDS, ASLEEP_SECONDS)
        )

    def _reopen(self, t: float, profile: Profile) -> list[Judged]:
        closure = self._closure
        if closure and t - closure.start > BLINK_SECONDS:
            return self._end("closed" if _is_sure(closure, profile) else "unsure")
        return self._end("blink")

    def _end(self, lids: Lids) -> list[Judged]:
        """`lids` is the answer for frames that were held back with the head level."""
        closure, ajar, self._closure, self._ajar = self._closure, self._ajar, None, []
        if closure is None:
            return []
        held = closure.release("lowered" if closure.state is State.NODDING else lids)
        return [*held, *((seen, "open") for seen in ajar)]


def _next_state(closure: _Closure, profile: Profile, road: Angles) -> State:
    """After one more frame with shut lids. The first case that fits decides."""
    seen, state = closure.lately[-1], closure.state
    seconds = seen.t - closure.start
    down, deep = _head_is(closure, profile, road)
    if any((each.phone or 0) >= 0.5 and not each.phone_at_ear for each in closure.lately):
        return State.LOWERED  # whoever holds a phone before them is reading it
    if state is State.CLOSED and (seconds >= ASLEEP_SECONDS or not deep):
        return State.CLOSED
    if deep or (state is State.LOWERED and down and seconds < READING_SECONDS):
        return State.LOWERED
    if seconds < BLINK_SECONDS or state is State.BLINKING:  # a head that sinks later is asleep
        state = State.NODDING if down else State.BLINKING
    if state is State.NODDING:
        if seconds < NOD_SECONDS:
            return State.NODDING
        if closure.openness() > TIGHT * profile.open_eyes:
            return State.LOWERED
    if seconds < BLINK_SECONDS:
        return State.BLINKING
    return State.CLOSED if _is_sure(closure, profile) else State.UNSURE


def _head_is(closure: _Closure, profile: Profile, road: Angles) -> tuple[bool, bool]:
    """Whether it is down, and whether deeply. The gaze stands in where there is no head."""
    seen = closure.lately[-1]
    assert seen.gaze
    gaze = seen.gaze.pitch - road.pitch
    if seen.head is None:
        return gaze < GAZE_DOWN, gaze < GAZE_DEEP
    head = head_from(road, seen.head, profile).pitch
    # A short clip's road centre can be some degrees off. The head's own past is not.
    pitch = median(each.head.pitch for each in closure.lately if each.head)
    drop = head if closure.upright is None else pitch - closure.upright
    return drop < HEAD_DOWN, head < (HEAD_DOWN if gaze < GAZE_DEEP else HEAD_DEEP)


def _is_sure(closure: _Closure, profile: Profile) -> bool:
    """Narrow eyes dip under the limit now and then, and so do laughing ones."""
    stay_shut = closure.openness() <= SHUT * profile.open_eyes
    return stay_shut and not is_animated(closure.lately, profile)
