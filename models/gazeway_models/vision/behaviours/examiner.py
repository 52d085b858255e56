"""Gives verdicts on shots, from memory or from the large model, and works nothing out twice."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from gazeway_models.vision.behaviours.behaviour import Behaviour, Judgement
from gazeway_models.vision.behaviours.memory import LOOK, Memory, distances
from gazeway_models.vision.behaviours.networks import BehaviourNetworks, Examined
from gazeway_models.vision.behaviours.shot import Shot, View

# Seconds for which known pictures go unchecked, by how many verdicts in a row have been calm. A
# cigarette or a small phone can pass for a known picture, so trust is earned, and never whole.
TRUST = 2.0, 3.0, 5.0, 12.0, 30.0, 60.0


class Examiner:
    def __init__(self, networks: BehaviourNetworks, memory: Memory) -> None:
        self._networks = networks
        self.memory = memory.current()
        self._looks = WeakKeyDictionary[Shot, bytes]()
        self._examined = WeakKeyDictionary[Shot, dict[View, Examined]]()

    @property
    def ready(self) -> bool:
        return self._networks.ready

    def trust(self, behaviour: Behaviour) -> float:
        return TRUST[min(max(0, self.memory.calm.get(behaviour.name, 0)), len(TRUST) - 1)]

    def glance(self, behaviours: Sequence[Behaviour], shot: Shot, trust: float = TRUST[-1]) -> bool:
        """Whether a lone shot raises a suspicion. Memory serves once it has earned that `trust`."""
        suspected = False
        for behaviour in behaviours:
            verdict = behaviour.at_a_glance(shot)
            if verdict is None and self.trust(behaviour) >= trust:
                verdict = self.recall(behaviour, shot)
            suspected |= (verdict or self.ask(behaviour, shot)).suspects
        return suspected

    def recall(self, behaviour: Behaviour, shot: Shot) -> Judgement | None:
        """The verdict on the nearest picture like it, if there is one."""
        for picture in self.memory.like(self._look_of(shot)):
            if verdict := picture.verdicts.get(behaviour.name):
                self.memory = self.memory.keeping(picture)
                return verdict
        return None

    def ask(self, behaviour: Behaviour, shot: Shot) -> Judgement:
        examined = self._examined.setdefault(shot, {})

        def examine(view: View) -> Examined:
            if view not in examined:
                examined[view] = self._networks.examine(shot.crop(view))
            return examined[view]

        verdict = behaviour.judge(examine)
        self.memory = self.memory.with_verdict(self._look_of(shot), behaviour.name, verdict, shot.t)
        return verdict

    def is_nearer(self, shot: Shot, to: Shot, than: Shot) -> bool:
        near, far = distances(self._look_of(shot), [self._look_of(to), self._look_of(than)])
        return bool(near < far)

    def _look_of(self, shot: Shot) -> bytes:
        if shot not in self._looks:
            self._looks[shot] = self._networks.look_of(shot.crop(LOOK)).tobytes()
        return self._looks[shot]
