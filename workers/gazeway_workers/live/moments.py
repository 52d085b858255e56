"""Which moments of a live session get a picture, while their frames are still held."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from gazeway_models.attention.decision_log import DecisionLog
from gazeway_models.attention.detection import Detection
from gazeway_models.attention.events import behaviour_of
from gazeway_models.attention.near_misses import PER_MINUTE, Moment, near_misses
from gazeway_models.attention.policy import Policy
from gazeway_models.attention.spans import Span
from gazeway_workers.clips.moments import subject_of
from gazeway_workers.video.evidence import STILL_REACH

EVENT_REACH = 0.5  # seconds from an event's moment to its still, where frames were skipped
# Every rule fires on a frame that shows the behaviour, so its end so far is the moment.
BEFORE_THE_END = 0.3
MINUTE = 60.0

EventKey = tuple[float, str]  # tells an event that has grown from one that is new


class _Event(Protocol):
    @property
    def start(self) -> float: ...

    @property
    def type(self) -> str: ...


def key_of(event: _Event) -> EventKey:
    return round(event.start, 3), behaviour_of(event.type)


@dataclass(frozen=True)
class Wanted:
    moment: Moment
    event: EventKey | None = None  # or it is a near miss

    @property
    def reach(self) -> float:
        return EVENT_REACH if self.event else STILL_REACH


class Moments:
    """It cannot wait to choose among a minute's near misses, so the first ones take its places."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._spans: list[Span] = []  # of this minute and the last
        self._events: set[EventKey] = set()
        self._near: list[float] = []  # the times that were taken

    def note(self, spans: list[Span]) -> list[Span]:
        self._spans += spans
        if spans and (since := _minute_of(spans[-1].end) - MINUTE) >= self._spans[0].end:
            self._spans = [span for span in self._spans if span.end > since]
            self._near = [t for t in self._near if t >= since]
        return spans

    def take(self, events: Iterable[Detection], since: float) -> list[Wanted]:
        """Each is given once. No frame from before `since` is held any more."""
        new = [event for event in events if key_of(event) not in self._events]
        self._events.update(map(key_of, new))
        wanted = [
            Wanted(Moment(round(event.end - BEFORE_THE_END, 3), subject_of(event)), key_of(event))
            for event in new
        ]
        return wanted + [
            Wanted(moment) for moment in self._near_misses(since) if self._fits(moment)
        ]

    def _near_misses(self, since: float) -> list[Moment]:
        if not self._spans:
            return []
        # From a fixed start, so that a long look's moments stay where they are.
        start, decisions = max(0, _minute_of(since)), DecisionLog(self._policy.min_speed_kmh)
        decisions.extend(span for span in self._spans if span.end > start)
        found = near_misses(decisions, self._policy, start, self._spans[-1].end)
        return [m._replace(t=round(start + m.t, 3)) for m in found if start + m.t > since]

    def _fits(self, moment: Moment) -> bool:
        """If so, it takes its place."""
        taken = [t for t in self._near if _minute_of(t) == _minute_of(moment.t)]
        if len(taken) >= PER_MINUTE or any(abs(moment.t - t) <= 2 * STILL_REACH for t in taken):
            return False
        self._near.append(moment.t)
        return True


def _minute_of(t: float) -> float:
    return t // MINUTE * MINUTE
