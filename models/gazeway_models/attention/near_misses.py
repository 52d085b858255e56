"""The moments worth a still, in case a later scoring makes an event of what they show."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from gazeway_models.attention.decision_log import Decision, DecisionLog, Entry
from gazeway_models.attention.events import FACTOR_OF, OFFENCES
from gazeway_models.attention.policy import Policy
from gazeway_models.attention.spans import reaches
from gazeway_models.zones.sets import EYES_CLOSED

PER_MINUTE = 6  # at most: one look in every 10 s is already time sharing

# What a frame shows, by the threshold that it counts toward.
_SHOWS: dict[str, Callable[[Decision], bool]] = {
    "long_glance_seconds": lambda verdict: verdict.kind not in (None, "road"),
    "closure_seconds": lambda verdict: verdict.zone == EYES_CLOSED,
}
_OFFENCE_OF = {rule.threshold: name for name, rule in OFFENCES.items()}


class Moment(NamedTuple):
    t: float
    zone: str  # or the type of an offence


def near_misses(decisions: DecisionLog, policy: Policy, start: float, end: float) -> list[Moment]:
    """Of looks, closures and offences of half their limit or more, at any speed, from `start`.

    A long one has a moment in each length of the limit, so every event cut from it holds one.
    Smoking and the belt last for long, so each gets one a minute, and none if it is turned off.
    A moment stays where it is as its look goes on, which a live stream relies on.
    """
    minutes = defaultdict[float, list[tuple[int, float, Moment]]](list)
    for threshold in (*_SHOWS, *_OFFENCE_OF):
        offence = _OFFENCE_OF.get(threshold)
        unscored = offence is not None and offence not in FACTOR_OF
        if unscored and getattr(policy, threshold) is None:
            continue
        # A lenient policy may later give way to the default one.
        default = Policy.model_fields[threshold].default
        limit = min(getattr(policy, threshold) or default, default)
        showing = (e for e in decisions.within(start, end) if _shows(e.verdict, threshold))
        for run in _runs(showing, policy.flicker_seconds):
            nearness = (run[-1].end - run[0].start) / limit
            for index, entry in enumerate(_spaced(run, limit)):
                moment = Moment(round(entry.start - start, 3), offence or entry.verdict.zone)
                if unscored and any(each.zone == offence for *_, each in minutes[moment.t // 60]):
                    continue
                # Where a minute has too many, each run gets one before any gets another.
                minutes[moment.t // 60].append((index, -nearness, moment))
    return sorted(moment for each in minutes.values() for *_, moment in sorted(each)[:PER_MINUTE])


def _shows(verdict: Decision, threshold: str) -> bool:
    if threshold in _OFFENCE_OF:
        return _OFFENCE_OF[threshold] in verdict.offences
    return _SHOWS[threshold](verdict)


def _runs(entries: Iterable[Entry], flicker: float) -> Iterator[list[Entry]]:
    run: list[Entry] = []
    for entry in entries:
        if run and entry.start - run[-1].end > flicker:
            yield run
            run = []
        run.append(entry)
    if run:
        yield run


def _spaced(run: list[Entry], limit: float) -> Iterator[Entry]:
    """A quarter of the limit from either end, where the eyes may still be on their way."""
    due = run[0].start + limit / 4
    for entry in run:
        if entry.end > due and reaches(run[-1].end - due, limit / 4):
            yield entry
            due = max(due, entry.start) + limit
