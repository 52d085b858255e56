"""Smiles and yawns, which bend what the vision reads of the eyes and the head."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from gazeway_models.observation import Observation
from gazeway_models.ramp import ramp
from gazeway_models.zones.profile import Profile

# Of the span of the eyes: the median and the 95th percentile of YawDD's stills with no yawn. The
# mesh draws a small mouth too unsteadily to tell a smile by.
AT_REST = 0.58, 0.66
# Each from where it begins to where it holds in full. Set by hand, on YawDD's clips and stills.
SMILE = 1.05, 1.13  # of the mouth's width at rest. Talking stays under the first
NARROWED = 0.9, 0.7  # of the driver's open eyes
TALK = 0.15  # of a wide open mouth. In the labelled closures it wavers by under half of this
YAWN = 0.3, 0.45  # of a wide open mouth. No still without a yawn reaches the first


def mouth_at_rest(observations: Sequence[Observation], prior: Profile) -> float | None:
    widths = [seen.mouth_width for seen in observations if seen.mouth_width]
    if not widths:
        return prior.mouth_width
    return round(float(np.percentile(widths, 20).clip(*AT_REST)), 2)


def smile(seen: Observation, profile: Profile) -> float:
    if seen.mouth_width is None or profile.mouth_width is None:
        return 0.0
    return ramp(seen.mouth_width / profile.mouth_width, *SMILE)


def is_animated(frames: Sequence[Observation], profile: Profile) -> bool:
    """Whether the face laughs, talks or chews, as no sleeper's does. A yawn is judged apart."""
    mouths = [seen.mouth_openness for seen in frames if seen.mouth_openness is not None]
    moves = bool(mouths) and max(mouths) - min(mouths) > TALK and max(mouths) < YAWN[1]
    return moves or median(smile(seen, profile) for seen in frames) > 0.5


def squint(seen: Observation, profile: Profile) -> float:
    """How far a smile has narrowed the eyes, which then read as 20 to 30 degrees down."""
    if seen.eye_openness is None or not (smiling := smile(seen, profile)):
        return 0.0
    return smiling * ramp(seen.eye_openness / profile.open_eyes, *NARROWED)


def gape(seen: Observation) -> float | None:
    """How far the mouth is open, less what a laugh adds, which pulls its corners apart."""
    if seen.mouth_openness is None or not seen.mouth_width:
        return seen.mouth_openness
    return seen.mouth_openness * min(1, AT_REST[1] / seen.mouth_width)


def yawn(seen: Observation) -> float:
    """A yawn tips the head back, and is no look at the roof."""
    return ramp(seen.mouth_openness, *YAWN) if seen.mouth_openness else 0.0
