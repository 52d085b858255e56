"""Watches for a phone: a look for raised hands each second, and the classifier only on those."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from gazeway_models.observation import Observation, tick_of
from gazeway_models.vision.crop import Square
from gazeway_models.vision.hand_search import HandSearch
from gazeway_models.vision.hands import HandFinder, ears_of, is_at_ear
from gazeway_models.vision.phone_classifier import PhoneClassifier, crop_of
from gazeway_models.vision.picture import Picture

RATE = 2  # ticks a second. A held phone is followed on each
HINDSIGHT = 10  # ticks by which a recording's edges can be moved back
FACE_MEMORY = 5.0  # seconds for which a lost face is taken to be where it was
HAND_MEMORY = 4.0  # likewise an empty hand, which is looked for less often
PUTTING_DOWN = 1.75  # seconds. A phone that stays in view for longer with no hand is in a mount
# Added to the log-odds next to a verdict for a phone. One seen edge-on wavers around even odds.
LIKELIER_STILL = 1.0
SAME_PLACE = 0.5  # sides of the face
# A hand that stays put is judged again after half the time that it has been there, within these.
# So an event rests on three verdicts or more, and a long call or a hand on the wheel costs little.
SOONEST, LATEST_HELD, LATEST_EMPTY = 0.75, 4.0, 8.0


class Sighting(NamedTuple):
    """The phone's signals."""

    phone: float | None = None
    phone_at_ear: bool = False
    phone_model_missing: bool = False

    @classmethod
    def of(cls, seen: Observation) -> "Sighting":
        return cls(*(getattr(seen, name) for name in cls._fields))

    def on(self, seen: Observation) -> Observation:
        return seen if self == self.of(seen) else replace(seen, **self._asdict())


@dataclass(frozen=True)
class _Shot:
    t: float
    picture: Picture
    face: Square

    def sighting(self, hand: Square, odds: float) -> Sighting:
        return Sighting(0.5 + 0.5 * math.tanh(odds / 2), odds > 0 and is_at_ear(hand, self.face))


@dataclass
class _Track:
    """One hand, since it came to rest."""

    hand: Square  # where it was last judged
    since: float
    seen: float
    judged: float = -math.inf
    agreed: float = -math.inf  # when a verdict last agreed with what is being reported
    odds: float = 0.0

    def is_at(self, hand: Square, face: Square) -> bool:
        return math.hypot(hand.x - self.hand.x, hand.y - self.hand.y) < SAME_PLACE * face.side

    def is_due(self, t: float) -> bool:
        latest = LATEST_HELD if self.odds > 0 else LATEST_EMPTY
        return t - self.judged >= min(latest, max(SOONEST, (self.judged - self.since) / 2))


class PhoneWatch:
    """One for each run of frames. Frames that come out of order cost nothing.

    With `background`, the classifier runs there, and its answer shows on a later frame.
    """

    def __init__(
        self, hands: HandFinder, classifier: PhoneClassifier, background: Executor | None = None
    ) -> None:
        self._hands, self._classifier, self._background = hands, classifier, background
        self._searcher = HandSearch(hands)
        self._tick = -math.inf
        self._face: tuple[float, Square] | None = None
        self._held: _Track | None = None
        self._empty: list[_Track] = []
        self._now = Sighting()
        self._asked: tuple[Future[float], Callable[[float], None]] | None = None
        self._shots: deque[_Shot] = deque(maxlen=0)  # none, unless a recording is being revised
        self._revisions: dict[int, Sighting] = {}

    def see(self, t: float, picture: Picture, face: Square | None) -> Sighting:
        if face:
            self._face = t, face
        if self._asked and self._asked[0].done():
            (answer, take), self._asked = self._asked, None
            take(answer.result())
        if (tick := tick_of(t, RATE)) <= self._tick or self._asked:
            return self._now
        self._tick = tick
        if not self._classifier.ready:
            self._now = Sighting(phone_model_missing=True)
        elif self._face is None or not (self._held or t - self._face[0] < FACE_MEMORY):
            self._now = Sighting()
            self._shots.clear()
        else:
            shot = _Shot(t, picture, self._face[1])
            if self._held:
                self._follow(shot, self._held)
            else:
                self._now = Sighting(0.0 if face else None)
                self._search(shot)
            self._shots.append(shot)
            self._note(shot, self._now)
        return self._now

    def revised(self, run: Iterable[Observation]) -> Iterator[Observation]:
        """The observations that `see` is being called for, with each edge moved to where it was."""
        self._shots = deque(maxlen=HINDSIGHT)
        waiting: deque[Observation] = deque()
        for seen in run:
            waiting.append(seen)
            while seen.t - waiting[0].t > (HINDSIGHT + 1) / RATE:
                yield self._final(waiting.popleft())
        yield from map(self._final, waiting)

    def _final(self, seen: Observation) -> Observation:
        sighting = self._revisions.get(tick_of(seen.t, RATE))
        return sighting.on(seen) if sighting else seen

    def _note(self, shot: _Shot, sighting: Sighting) -> None:
        if self._shots.maxlen:
            self._revisions[tick_of(shot.t, RATE)] = sighting

    def _search(self, shot: _Shot) -> None:
        hands = self._searcher.hands(shot.t, shot.picture, shot.face, not self._shots.maxlen)
        self._empty = [track for track in self._empty if shot.t - track.seen < HAND_MEMORY]
        due = []
        for hand in hands:
            track = next((each for each in self._empty if each.is_at(hand, shot.face)), None)
            if track is None:
                self._empty.append(track := _Track(hand, shot.t, shot.t))
            track.seen = shot.t
            due += [(track, hand)] * track.is_due(shot.t)
        if due:
            self._ask(shot, *min(due, key=lambda item: item[0].judged), steady=False)

    def _follow(self, shot: _Shot, track: _Track) -> None:
        if hand := self._find_again(shot, track.hand):
            track.seen = shot.t
        if shot.t - track.seen > PUTTING_DOWN:
            self._held, self._now = None, Sighting(0.0)
            return
        if not (steady := bool(hand and track.is_at(hand, shot.face))):
            track.since = shot.t
        if track.is_due(shot.t) or not hand:
            self._ask(shot, track, hand or track.hand, steady)

    def _ask(self, shot: _Shot, track: _Track, hand: Square, steady: bool) -> None:
        crop = crop_of(shot.picture, shot.face, hand)
        take = partial(self._take, shot, track, hand, steady)
        if self._background:
            self._asked = self._background.submit(self._classifier.odds, crop), take
        else:
            take(self._classifier.odds(crop))

    def _take(self, shot: _Shot, track: _Track, hand: Square, steady: bool, odds: float) -> None:
        """Verdicts on a hand that has not moved are averaged, as each alone is noisy."""
        was_held, agreed = self._held is not None, track.agreed
        odds += LIKELIER_STILL * was_held
        track.odds = (track.odds + odds) / 2 if steady else odds
        track.hand, track.judged, self._now = hand, shot.t, shot.sighting(hand, track.odds)
        if (odds > 0) == was_held:
            track.agreed = shot.t
        else:
            track.since = shot.t  # so that the next verdict comes soon
        if (held := track.odds > 0) == was_held:
            return
        self._held, self._empty, track.agreed = track if held else None, [], shot.t
        self._go_back(hand, held, agreed)

    def _go_back(self, hand: Square, held: bool, until: float) -> None:
        """Revises the ticks that already were as things now are."""
        while self._shots and (shot := self._shots.pop()).t > until:
            odds = self._classifier.odds(crop_of(shot.picture, shot.face, hand)) + LIKELIER_STILL
            if (odds > 0) != held:
                break
            self._note(shot, shot.sighting(hand, odds))
            if held and not self._find_again(shot, hand):  # it was only being picked up
                break
        self._shots.clear()

    def _find_again(self, shot: _Shot, hand: Square) -> Square | None:
        at_ears = (self._hands.at_ear(shot.picture, ear) for ear in ears_of(shot.face))
        return self._hands.follow(shot.picture, hand) or next(filter(None, at_ears), None)
