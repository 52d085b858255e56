"""Fits a timeline of any length some minutes at a time, each stage going on from the last."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from gazeway_models.observation import Angles, Observation
from gazeway_models.zones.fit import Fit, fit_profile
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.samples import frame_interval
from gazeway_models.zones.sets import ZoneSet

WINDOW_MINUTES = 10  # fitted together; the first and last are shared with the neighbours
ABSENT_SECONDS = 10.0  # as long as a driver is followed out of sight


@dataclass(frozen=True)
class Stage:
    until: float
    fit: Fit
    interval: float  # between its frames
    window: list[Observation]  # what it was fitted to


def stages_of(timeline: Iterable[Observation], prior: Profile, zones: ZoneSet) -> Iterator[Stage]:
    """At least one, and the last has no end."""
    alike = 0  # stages so far in this cabin
    for window, until, following in _windows(timeline):
        fit = fit_profile(window, prior, zones)
        if fit.warnings or fit.profile.scale != prior.scale:
            alike = 0
        if alike:
            fit = replace(fit, profile=_steadied(fit.profile, prior, alike))
        alike += fit.followed
        yield Stage(until, fit, frame_interval(window), window)
        road = Angles(*fit.track.at(np.array(following)).tolist())
        prior = fit.profile.model_copy(update={"road": road})


def _steadied(profile: Profile, before: Profile, weight: int) -> Profile:
    """One stage shows few looks at the rarer zones, so their places are the mean of all so far."""
    zones = {
        name: np.average([place, before.zones[name]], 0, [1, weight]).tolist()
        for name, place in profile.zones.items()
    }
    return Profile(**dict(profile) | {"zones": zones})


def _windows(timeline: Iterable[Observation]) -> Iterator[tuple[list[Observation], float, float]]:
    """Each with the time until which its fit holds, and the time at which the next one begins."""
    window: list[list[Observation]] = []
    for minute in _minutes(without_breaks(timeline)):
        if len(window) == WINDOW_MINUTES:
            yield list(chain(*window)), window[-1][0].t, window[-2][0].t
            del window[:-2]
        window.append(minute)
    yield list(chain(*window)), math.inf, math.inf


def without_breaks(timeline: Iterable[Observation]) -> Iterator[Observation]:
    """Of each absence, only the start. The rest teaches nothing, and could fill a window."""
    face_at = None
    for seen in timeline:
        if seen.gaze or face_at is None:
            face_at = seen.t
        if seen.t - face_at <= ABSENT_SECONDS:
            yield seen


def _minutes(timeline: Iterable[Observation]) -> Iterator[list[Observation]]:
    minute: list[Observation] = []
    seconds = 0.0
    for seen in timeline:
        seconds += min(seen.t - minute[-1].t, 1) if minute else 0
        if seconds >= 60:
            yield minute
            minute, seconds = [], 0.0
        minute.append(seen)
    if minute:
        yield minute
