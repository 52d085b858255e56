"""Observations as arrays, for fitting."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gazeway_models.observation import Observation
from gazeway_models.zones.expression import squint, yawn
from gazeway_models.zones.lids import SHUT
from gazeway_models.zones.profile import Profile

RATE = 10  # samples a second, whatever the frame rate
DWELL_RADIUS = 11.0  # degrees: under half the way from the road to the cluster


@dataclass(frozen=True)
class Samples:
    """The gaze at a steady rate, while it could be trusted. Each sample is 1 / RATE seconds."""

    t: np.ndarray
    gaze: np.ndarray
    head: np.ndarray  # NaN where there is none
    error: np.ndarray  # of the gaze, in degrees
    dwelt: np.ndarray  # seconds for which the gaze had already rested there
    dwell: np.ndarray  # seconds that it rested there in all

    @property
    def seconds(self) -> float:
        return len(self.t) / RATE

    def rests(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The mean gaze of each, its mean error, and its seconds."""
        starts = np.flatnonzero(self.dwelt == 0)
        seconds = self.dwell[starts]
        gaze = np.add.reduceat(self.gaze, starts) / (seconds * RATE)[:, None]
        return gaze, np.add.reduceat(self.error, starts) / (seconds * RATE), seconds


def frame_interval(observations: Sequence[Observation]) -> float:
    return usual_step(np.array([o.t for o in observations]))


def usual_step(times: np.ndarray) -> float:
    steps = np.diff(times)
    if not len(steps):
        return 1 / RATE
    # The mean, as frames picked from a video come unevenly, but without the gaps.
    return float(steps[steps <= max(2.5 * np.median(steps), 1.5 / RATE)].mean())


def seconds_seen(observations: Sequence[Observation]) -> float:
    usual = min(frame_interval(observations), 1)
    steps = np.diff([seen.t for seen in observations], append=np.inf)
    steps[steps > max(2.5 * usual, 1.5 / RATE)] = usual  # a gap follows
    return round(float(steps[[seen.gaze is not None for seen in observations]].sum()), 3)


def take_samples(observations: Sequence[Observation], profile: Profile) -> Samples:
    """Without closed eyes, squints and yawns, which bend the pitch. A median of each 0.5 s."""
    usable, shut_below = [o for o in observations if o.gaze], SHUT * profile.open_eyes
    usable = [o for o in usable if o.eye_openness is None or o.eye_openness > shut_below]
    usable = [o for o in usable if max(squint(o, profile), yawn(o)) < 0.5] or usable
    interval = min(frame_interval(observations), 1)
    if not usable:
        return Samples(*(np.zeros(0),) * 6)
    times = np.array([o.t for o in usable])
    held = np.arange(max(1, round(interval * RATE)))
    ticks, first = np.unique(np.floor((times + 0.002) * RATE)[:, None] + held, return_index=True)
    chosen = [usable[index] for index in first // len(held)]
    padded = np.pad([o.gaze or () for o in chosen], ((2, 2), (0, 0)), mode="edge")
    gaze = np.median(np.lib.stride_tricks.sliding_window_view(padded, 5, axis=0), axis=-1)
    head = np.array([o.head or (np.nan, np.nan) for o in chosen])
    error = np.array([o.gaze_error or 0 for o in chosen])
    return Samples(ticks / RATE, gaze, head, error, *_dwells(gaze))


def _dwells(gaze: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    starts, mean, count = [0], 0j, 0
    for index, point in enumerate((gaze @ (1, 1j)).tolist()):
        if count and abs(point - mean) > DWELL_RADIUS:
            starts.append(index)
            count = 0
        count += 1
        mean += (point - mean) / count
    lengths = np.diff([*starts, len(gaze)])
    dwelt = np.arange(len(gaze)) - np.repeat(starts, lengths)
    return dwelt / RATE, np.repeat(lengths, lengths) / RATE
