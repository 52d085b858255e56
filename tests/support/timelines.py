"""Scripted drives. A script is a list of (seconds, what the driver does)."""

from bisect import bisect_left
from dataclasses import replace
from itertools import accumulate

import numpy as np

from gazeway_models.analysis import analyze
from gazeway_models.attention.policy import Policy
from gazeway_models.observation import Angles, Box, Observation
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import FULL

PLACES = {zone.name: zone.centre("left") for zone in FULL.zones} | {"phone": Angles(23, -13)}
PROFILE = Profile(estimator="test")
FACE = Box(0.6, 0.4, 0.2)
CHECKS = ("left_mirror", "rear_mirror", "instrument_cluster", "right_mirror", "center_stack")


def observe(
    script,
    fps=10,
    camera=(0, 0),
    noise=0.0,
    speed=None,
    open_eyes=0.85,
    face=FACE,
    gain=1,
    course=lambda t: None,
):
    """An action is a place, a (yaw, pitch), `shut`, or a reason for seeing no face."""
    random = np.random.default_rng(7)
    ends = list(accumulate(seconds for seconds, _ in script))
    observations = []
    for tick in range(round(ends[-1] * fps)):
        t = round(tick / fps, 3)
        action = script[bisect_left(ends, t + 0.001)][1]
        kmh = speed(t) if callable(speed) else speed
        if action in ("no_face", "too_dark", "camera_blocked"):
            observations.append(Observation(t, absence=action, speed_kmh=kmh))
            continue
        # Closed eyes read as looking down, under a level head.
        place = np.array((0, -22) if action == "shut" else PLACES.get(action, action)) * gain
        head = camera + 0.6 * place * (action != "shut")
        observations.append(
            Observation(
                t,
                gaze=Angles(*(place + camera + random.normal(0, noise, 2)).round(1).tolist()),
                head=Angles(*((2 * head).round() / 2).tolist()),  # as finely as it is stored
                eye_openness=0.03 if action == "shut" else open_eyes,
                box=face,
                speed_kmh=kmh,
                course=course(t),
            )
        )
    return observations


def length(script):
    return round(sum(seconds for seconds, _ in script), 3)


def drive(script, profile=PROFILE, zones=FULL, policy=None, **how):
    return analyze(observe(script, **how), length(script), profile, zones, Policy(**policy or {}))


def judge(observations, duration, profile=PROFILE):
    return analyze(observations, duration, profile, FULL, Policy())


def during(observations, start, end, **changes):
    return [replace(o, **changes) if start <= o.t < end else o for o in observations]


def ordinary(seconds):
    """Attentive driving in rounds of 25 s: 4 s of road before each check of 1 s."""
    return [
        step for _ in range(seconds // 25) for zone in CHECKS for step in ((4, "road"), (1, zone))
    ]


def share_right(analysis, script):
    ends = list(accumulate(seconds for seconds, _ in script))
    return np.mean(
        [
            e.verdict.zone == script[bisect_left(ends, e.start + 0.001)][1]
            for e in analysis.decisions
        ]
    )


def as_csv(script, **how):
    ends = list(accumulate(seconds for seconds, _ in script))
    lines = ["t,gaze_yaw,gaze_pitch,eye_openness,zone"]
    for seen in observe(script, **how):
        action = script[bisect_left(ends, seen.t + 0.001)][1]
        values = (*seen.gaze, seen.eye_openness) if seen.gaze else ("", "", "")
        lines.append(",".join(map(str, (seen.t, *values, action if action in FULL.names else ""))))
    return "\n".join(lines) + "\n"


def as_table(observations, origin=0):
    lines = ["t,gaze_yaw,gaze_pitch,head_yaw,head_pitch,eye_openness,speed_kmh"]
    for seen in observations:
        values = round(origin + seen.t, 3), *seen.gaze, *seen.head, seen.eye_openness
        lines.append(",".join(map(str, (*values, seen.speed_kmh or ""))))
    return "\n".join(lines) + "\n"
