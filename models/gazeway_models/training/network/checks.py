"""Warns of labels that will train without complaint into a network that misleads."""

import numpy as np

# From the camera, to reach both mirrors and the lap. Mirroring supplies the other side's yaw.
CABIN_YAW, CABIN_DOWN = 45, 30
OPPOSED = -0.5  # a correlation with the head that no real gaze has
HEAD_MOVES = 5.0  # degrees of spread, below which the head says nothing of the labels
_SIGNS = (
    ("yaw", "the person's own right: check its sign, and --mirrored"),
    ("pitch", "above: check its sign"),
)


def label_warnings(labels: np.ndarray) -> list[str]:
    gaze, head = labels["gaze"].T, labels["head"].T
    warnings = [
        f"The labels' {name} runs against the heads' own. It must be positive toward {advice}."
        for (name, advice), looks, turns in zip(_SIGNS, gaze, head, strict=True)
        if turns.std() > HEAD_MOVES and looks.std() and np.corrcoef(looks, turns)[0, 1] < OPPOSED
    ]
    sideways, down = round(np.abs(gaze[0]).max()), max(0, round(-gaze[1].min()))
    if sideways < CABIN_YAW or down < CABIN_DOWN:
        warnings.append(
            f"The labels reach only {sideways}° sideways and {down}° down, and the network will "
            f"not read much further. Mirrors and the lap need {CABIN_YAW}° and {CABIN_DOWN}°."
        )
    return warnings
