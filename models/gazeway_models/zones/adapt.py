"""Moves zone centres, within bounds, to where this driver's glances land."""

import numpy as np

from gazeway_models.zones.cabin import OUTSIDE, Cabin
from gazeway_models.zones.samples import RATE
from gazeway_models.zones.sets import ROAD

SPREAD = 7.0
PRIOR_SECONDS = 1.0  # of glances weigh as much as a zone's expected place
MAX_SHIFT = 12.0  # degrees from the expected place
MAX_GLANCE = 3.0  # seconds: a stare teaches nothing, or a phone would become a mirror
ROUNDS = 12


def adapt(cabin: Cabin, gaze: np.ndarray, dwell: np.ndarray) -> tuple[Cabin, float]:
    """Expectation-maximisation. Also returns the log-likelihood, to compare two starts by."""
    glances = gaze[(dwell < MAX_GLANCE) & (dwell > 0.3)]
    expected = cabin.centres
    low, high = expected - MAX_SHIFT, expected + MAX_SHIFT
    for index, name in enumerate(cabin.names):
        if name in (ROAD, "lap"):
            low[index] = high[index] = expected[index]
        elif name == "far_windshield":  # it counts as road, so it must not sink to the dash
            low[index, 1] = expected[index, 1] - 4
    inertia = PRIOR_SECONDS * RATE
    for _ in range(ROUNDS):
        shares, _ = _explain(cabin, glances)
        centres = (shares.T @ glances + inertia * expected) / (shares.sum(0) + inertia)[:, None]
        cabin = cabin.moved_to(centres.clip(low, high))
    return cabin, _explain(cabin, glances)[1]


def _explain(cabin: Cabin, gaze: np.ndarray) -> tuple[np.ndarray, float]:
    chances = np.exp(-0.5 * cabin.squared_distances(gaze) / SPREAD**2)
    total = chances.sum(1) + np.exp(-0.5 * (OUTSIDE / SPREAD) ** 2)
    return chances / total[:, None], float(np.log(total).sum() / RATE)
