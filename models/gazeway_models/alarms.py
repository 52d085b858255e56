"""A second opinion on the alarm that a camera raised.

An alarm is confirmed by one of our own events. A refuted one is never watched, so that takes more
than the lack of an event: no stretch of the clip may be long enough to hide what was claimed.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from gazeway_models.analysis import Analysis, Leg
from gazeway_models.attention.decision_log import Decision
from gazeway_models.signals.schema import Observation
from gazeway_models.zones.sets import EYES_CLOSED, UNKNOWN

AlarmType = Literal["phone", "smoking", "seat_belt", "fatigue", "yawn", "distraction"]
AlarmVerdict = Literal["confirmed", "refuted", "unclear"]

SHORTEST_CLIP = 3.0  # seconds; cameras send about ten, so less has lost the moment
LEAST_SEEN = 0.7  # of the clip, as for a rank
SURE_ROAD = 0.9  # the chance that the road is where it was taken to be, as for a firm event
PLAINLY_NOT = 0.25  # of a signal that counts from 0.5
MOUTH_AJAR = 0.4  # of `mouth_openness`, which talk stays under for most of any second


@dataclass(frozen=True)
class Opinion:
    verdict: AlarmVerdict
    reason: str


@dataclass(frozen=True)
class _Claim:
    events: tuple[str, ...]  # that bear it out
    rules_out: Callable[[Observation, Decision], bool | None]  # None if the frame cannot tell
    seconds: float  # that it could hide in: under what cameras wait for before an alarm
    absent: str
    suspected: str
    hidden: str = "The driver"


def _under(signal: str) -> Callable[[Observation, Decision], bool | None]:
    return lambda seen, _: None if (value := getattr(seen, signal)) is None else value < PLAINLY_NOT


def _belted(seen: Observation, _: Decision) -> bool | None:
    return None if seen.belt is None else seen.belt > 1 - PLAINLY_NOT


def _mouth_shut(seen: Observation, verdict: Decision) -> bool | None:
    if seen.mouth_openness is None:
        return None
    return seen.mouth_openness < MOUTH_AJAR and not verdict.yawning


def _awake(seen: Observation, verdict: Decision) -> bool | None:
    if not verdict.lids_seen or verdict.zone == UNKNOWN:
        return None
    # Lids that are lowered to the lap look much like shut ones.
    return not (verdict.shut or verdict.yawning or verdict.zone in (EYES_CLOSED, "lap"))


def _attentive(_: Observation, verdict: Decision) -> bool | None:
    return None if verdict.zone == UNKNOWN else verdict.kind == "road"


_GLANCES = "long_glance", "time_sharing", "phone_glances"
_CLAIMS: dict[AlarmType, _Claim] = {
    "phone": _Claim(
        ("phone_in_hand",), _under("phone"), 1.5, "held no phone", "a phone", "A phone"
    ),
    "smoking": _Claim(
        ("smoking",), _under("cigarette"), 1.5, "did not smoke", "a cigarette", "A cigarette"
    ),
    "seat_belt": _Claim(("no_seat_belt",), _belted, 2.0, "wore the belt", "no belt", "The belt"),
    "fatigue": _Claim(
        ("eyes_closed", "drowsiness"), _awake, 0.8, "had open eyes", "shut eyes", "The eyes"
    ),
    "yawn": _Claim((), _mouth_shut, 1.2, "did not yawn", "a yawn", "The mouth"),
    "distraction": _Claim(
        (*_GLANCES, "phone_in_hand"), _attentive, 1.5, "watched the road", "a look away"
    ),
}
EVENTS_OF = {alarm: claim.events for alarm, claim in _CLAIMS.items()}


def at_any_speed(leg: Leg) -> Leg:
    """With no speed the car counts as moving, so the rules then say what the picture shows."""
    return replace(leg, timeline=[replace(seen, speed_kmh=None) for seen in leg.timeline])


def second_opinion(
    alarm: AlarmType,
    analysis: Analysis,
    observations: Sequence[Observation],
    start: float,
    end: float,
) -> Opinion:
    """`observations` are those from `start` to `end`, in the analysis's seconds."""
    claim = _CLAIMS[alarm]
    # The last frames of an event in the clip before show nothing of it.
    shown = [e for e in analysis.events if min(e.end, end) - max(e.start, start) > 0.5]
    own = [event for event in shown if event.type in claim.events]
    yawns = [yawn for yawn in analysis.yawns if yawn.start < end and yawn.end > start]
    if alarm in ("yawn", "fatigue") and yawns:
        return Opinion("confirmed", f"Yawned for {yawns[0].end - yawns[0].start:.1f} s.")
    if firm := [event for event in own if not event.tentative]:
        return Opinion("confirmed", firm[0].explanation)
    if own:
        return Opinion("unclear", f"{own[0].explanation} But it is not sure where the road lies.")
    if end - start < SHORTEST_CLIP:
        return Opinion("unclear", "The clip is too short to tell.")
    frames = [(o.t, claim.rules_out(o, analysis.decisions.at(o.t).verdict)) for o in observations]
    if doubt := _room_for(claim, frames, start, end):
        return Opinion("unclear", doubt)
    if alarm == "distraction" and analysis.fit_at(start).certainty < SURE_ROAD:
        return Opinion("unclear", "It is not yet sure where the road lies from this camera.")
    others = sorted({e.type for e in shown if e.type not in claim.events and not e.tentative})
    besides = f" It does show {', '.join(others).replace('_', ' ')}." if others else ""
    return Opinion("refuted", f"The driver was in plain view, and {claim.absent}.{besides}")


def _room_for(
    claim: _Claim, frames: list[tuple[float, bool | None]], start: float, end: float
) -> str | None:
    """Why it may have happened after all. Missing frames hide as much as unclear ones."""
    clear = [start, *(t for t, ruled_out in frames if ruled_out), end]
    first, last = max(pairwise(clear), key=lambda gap: gap[1] - gap[0])
    share = (len(clear) - 2) / max(1, len(frames))
    if last - first < claim.seconds and share >= LEAST_SEEN:
        return None
    if last - first < claim.seconds:
        first, last, when = start, end, f"for {1 - share:.0%} of the clip"
    else:
        when = f"from {first - start:.1f} s to {last - start:.1f} s"
    there = [ruled_out for t, ruled_out in frames if first <= t < last]
    if there.count(False) > there.count(None):
        return f"There may be {claim.suspected} {when}, but not surely enough for an event."
    return f"{claim.hidden} could not be judged {when}."
