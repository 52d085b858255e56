"""The moments worth a still, in case a later scoring makes an event of what they show."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from gazeway_models.attention.decision_log import DecisionLog, Entry, Verdict
from gazeway_models.attention.policy import Policy
from gazeway_models.attention.rules.phone_in_hand import PHONE_IN_HAND
from gazeway_models.attention.spans import reaches
from gazeway_models.zones.sets import EYES_CLOSED

PER_MINUTE = 6  # at most: one look in every 10 s is already time sharing

# What a frame shows, by the threshold that it counts toward.
_SHOWS: dict[str, Callable[[Verdict], bool]] = {
    "long_glance_seconds": lambda verdict: verdict.kind not in (None, "road"),
    "closure_seconds": lambda verdict: verdict.zone == EYES_CLOSED,
    "phone_seconds": lambda verdict: verdict.phone,
}


class Moment(NamedTuple):
    t: float
    zone: str  # or `phone_in_hand`


def near_misses(decisions: DecisionLog, policy: Policy, start: float, end: float) -> list[Moment]:
    """Of looks, closures and phones of half their limit or more, at any speed, from `start`.

    A long one has a moment in each length of the limit, so every event cut from it holds one.
    A moment stays where it is as its look goes on, which a live stream relies on.
    """
    minutes = defaultdict(list)
    for threshold, shows in _SHOWS.items():
        # A lenient policy may later give way to the default one.
        default = Policy.model_fields[threshold].default
        limit = min(getattr(policy, threshold) or default, default)
        showing = (entry for entry in decisions.within(start, end) if shows(entry.verdict))
        for run in _runs(showing, policy.flicker_seconds):
            nearness = (run[-1].end - run[0].start) / limit
            for index, entry in enumerate(_spaced(run, limit)):
                zone = PHONE_IN_HAND if threshold == "phone_seconds" else entry.verdict.zone
                moment = Moment(round(entry.start - start, 3), zone)
                # Where a minute has too many, each run gets one before any gets another.
                minutes[moment.t // 60].append((index, -nearness, moment))
    return sorted(moment for each in minutes.values() for *_, moment in sorted(each)[:PER_MINUTE])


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
