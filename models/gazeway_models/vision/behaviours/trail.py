"""One behaviour through a run of shots: when it needs a verdict, and what lay between two."""

import math
from collections import deque
from itertools import takewhile

from gazeway_models.vision.behaviours.behaviour import SUSPECT_ODDS, UNKNOWN, Behaviour, Judgement
from gazeway_models.vision.behaviours.examiner import TRUST, Examiner
from gazeway_models.vision.behaviours.shot import Shot

# A suspicion is checked again after three times as long as it has lasted, and at most this late.
GROWTH, LATEST = 3, 12.0
HEAD_START = 1.0  # seconds by which a wait is shorter at the start of a run, and at its end
LEEWAY = 0.25  # seconds: a shot is the first frame of its tick, which may be this late


class Trail:
    """`push` each shot. Some are then passed to `needs_asking`, and those to `decide`."""

    def __init__(self, behaviour: Behaviour, examiner: Examiner, start: float, live: bool) -> None:
        self.behaviour, self._examiner, self._live = behaviour, examiner, live
        # A new picture that is gone sooner could not have been an event. An alert cannot wait so.
        self._patience = behaviour.soonest / 2 if live else behaviour.soonest
        self.now, self._settled_at = UNKNOWN, start - HEAD_START
        self.settled = deque[tuple[float, Judgement]](maxlen=0 if live else None)
        self.waiting: list[Shot] = []
        self._last: Shot | None = None  # the one that `now` is of
        self._answer, self._asked_at = UNKNOWN, start - HEAD_START  # the large model's last
        self._held_until = -math.inf
        self._suspected_since = math.inf
        # Of the latest shot: what is known without the large model, and whether that is final.
        self._known: Judgement | None = None
        self._final = False

    def push(self, shot: Shot) -> None:
        self.waiting.append(shot)

    def needs_asking(self, last_of_run: bool) -> bool:
        behaviour, shot = self.behaviour, self.waiting[-1]
        self._known = behaviour.at_a_glance(shot)
        self._final = self._known is not None
        if self._final:
            return False
        held = shot.t < self._held_until
        self._known = self._answer if held else self._examiner.recall(behaviour, shot)
        age = shot.t - self._asked_at + LEEWAY
        # By the clip's own clock, so that this check is made however short its segments are.
        if shot.t // TRUST[-1] > self._asked_at // TRUST[-1]:
            return True
        if self._known is None:
            new_for = shot.t - self._settled_at + LEEWAY + HEAD_START * last_of_run
            if new_for >= self._patience:
                return True
        if self.now.suspects or (self._known and self._known.suspects):
            lasted = self._asked_at - self._suspected_since
            return age >= min(LATEST, max(behaviour.soonest, GROWTH * lasted))
        return not held and age >= max(behaviour.soonest, self._examiner.trust(behaviour))

    def decide(self, ask: bool) -> None:
        """A shot that is neither known nor asked about waits for a later one."""
        shot, verdict = self.waiting[-1], self._known
        if ask and not self._final:
            verdict = self._answer = self._ask(shot)
            self._asked_at, self._held_until = shot.t, shot.t + self.behaviour.holds
            if verdict.accuses and self._known and self._known.accuses:  # so it is the second
                self._suspected_since = min(self._suspected_since, shot.t - self.behaviour.soonest)
        # What is only remembered accuses nobody, unless this run has a suspicion of its own.
        if verdict is None or (verdict.accuses and self._suspected_since == math.inf):
            return
        if self.now.accuses and verdict.odds is not None and verdict.suspects:
            # What was there a moment ago is likelier than not still there.
            verdict = verdict._replace(odds=max(verdict.odds, (verdict.odds - SUSPECT_ODDS) / 2))
        self._settle(shot, verdict)

    def close(self, end: float) -> None:
        """The run has ended, or the driver is gone. Only one more shot may share an accusation."""
        for n, shot in enumerate(self.waiting):
            self.settled.append((shot.t, UNKNOWN if n and self.now.accuses else self.now))
        self.settled.append((end, UNKNOWN))
        self.now, self.waiting, self._last = UNKNOWN, [], None

    def _ask(self, shot: Shot) -> Judgement:
        verdict = self._examiner.ask(self.behaviour, shot)
        if verdict.suspects:
            self._suspected_since = min(self._suspected_since, shot.t)
        return verdict

    def _settle(self, shot: Shot, verdict: Judgement) -> None:
        between = [] if self._live else self.waiting[:-1]
        if verdict.accuses and self.now.accuses:
            filled = [min(verdict, self.now)] * len(between)
        elif verdict.accuses:
            filled = self._edge(between[::-1], (shot, verdict), (self._last, self.now))[::-1]
        elif self.now.accuses and self._last:
            filled = self._edge(between, (self._last, self.now), (shot, verdict))
        else:
            filled = [verdict] * len(between)
        self.settled += zip((each.t for each in between), filled, strict=True)
        self.settled.append((shot.t, verdict))
        self.now, self.waiting, self._last, self._settled_at = verdict, [], shot, shot.t
        if verdict.odds is not None and not verdict.suspects:
            self._suspected_since = math.inf

    def _edge(
        self,
        shots: list[Shot],
        accused: tuple[Shot, Judgement],
        other: tuple[Shot | None, Judgement],
    ) -> list[Judgement]:
        """Verdicts on the shots that lead from an accusing one to one that is not.

        Their looks say where the edge is. If that is over a shot away, the large model must agree.
        """
        (start, accusation), (end, beyond) = accused, other
        alike = takewhile(lambda s: end is None or self._examiner.is_nearer(s, start, end), shots)
        reach = len(list(alike))
        while reach > 1 and not self._ask(shots[reach - 1]).suspects:
            reach //= 2
        return [accusation] * reach + [beyond] * (len(shots) - reach)
