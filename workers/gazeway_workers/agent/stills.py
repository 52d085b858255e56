"""Chooses the stills that the server may need as evidence, since it gets no video."""

from collections import deque
from collections.abc import Iterable

from gazeway_models.attention.decision_log import DecisionLog
from gazeway_models.attention.detection import Detection
from gazeway_models.attention.near_misses import PER_MINUTE, Moment, near_misses
from gazeway_models.attention.policy import Policy
from gazeway_models.attention.rules.phone_in_hand import PHONE_IN_HAND
from gazeway_models.attention.spans import Span
from gazeway_models.observation import Box
from gazeway_models.zones.sets import UNKNOWN
from gazeway_workers.agent.batch import STILLS_A_MINUTE
from gazeway_workers.clips.moments import Stills
from gazeway_workers.video.evidence import STILL_REACH, evidence_from
from gazeway_workers.video.frame import Frame

HELD_SECONDS = 4.0  # of frames: a near miss is known only a second or two after its moment
HELD_STEP = 0.18  # seconds between them, so that any moment has one within reach


class Photographer:
    """Of a camera, which cannot wait to choose among a minute's moments: the first ones win."""

    def __init__(self, policy: Policy) -> None:
        self._policy, self._decisions = policy, DecisionLog(policy.min_speed_kmh)
        self._frames: deque[Frame] = deque()
        self._taken: list[Moment] = []

    def see(self, frame: Frame, spans: Iterable[Span]) -> None:
        self._decisions.extend(spans)
        if not self._frames or frame.t - self._frames[-1].t >= HELD_STEP:
            self._frames.append(frame)
        while frame.t - self._frames[0].t > HELD_SECONDS:
            self._frames.popleft()

    def take(self, events: Iterable[Detection], driver: Box | None) -> Stills:
        now, stills = self._frames[-1].t, Stills()

        def shoot(moment: Moment, most: int) -> None:
            frame = min(self._frames, key=lambda held: abs(held.t - moment.t))
            lately = [taken.t for taken in self._taken[-most:] if taken.t > now - 60]
            at_hand, t = abs(frame.t - moment.t) <= STILL_REACH, round(frame.t, 3)
            if at_hand and len(lately) < most and all(abs(t - u) > 2 * HELD_STEP for u in lately):
                self._taken.append(shown := Moment(t, moment.zone))
                hands = moment.zone == PHONE_IN_HAND
                stills[shown] = evidence_from([(t, frame.bgr())], driver, t, False, hands)["still"]

        # From a fixed start, so that a long look's moments stay where they are.
        since = (now - HELD_SECONDS) // 60 * 60
        for moment in _near_misses(self._decisions, self._policy, since, now):
            shoot(moment, PER_MINUTE)
        for event in events:
            if event.end > now - HELD_SECONDS and not _shows(self._taken, event):
                shoot(Moment(event.end - 0.3, event.zone or UNKNOWN), STILLS_A_MINUTE)
        return stills


def _near_misses(decisions: DecisionLog, policy: Policy, start: float, end: float) -> list[Moment]:
    return [m._replace(t=start + m.t) for m in near_misses(decisions, policy, start, end)]


def _shows(moments: Iterable[Moment], event: Detection) -> bool:
    return any(event.start <= moment.t < event.end for moment in moments)
