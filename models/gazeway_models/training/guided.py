"""Guided calibration: a profile from a few labelled seconds on each zone, and its quality."""

from collections.abc import Sequence
from itertools import combinations
from typing import Literal

import numpy as np
from pydantic import BaseModel

from gazeway_models.errors import InputError
from gazeway_models.files.labels import Label, label_at
from gazeway_models.observation import Angles, Observation, Seat
from gazeway_models.zones.centre import RoadTrack
from gazeway_models.zones.classifiers import landmark_frame, shapes_of, thinned
from gazeway_models.zones.fit import head_offset, usual_face
from gazeway_models.zones.lids import HEAD_DOWN, SHUT, open_eyes
from gazeway_models.zones.profile import MAX_SAMPLES, Guide, Profile
from gazeway_models.zones.samples import frame_interval, take_samples
from gazeway_models.zones.sets import OTHER, ROAD, ZoneSet

REACTION = 0.3  # seconds at the start of a label while the eyes are still on their way
MIN_SECONDS = 0.7
MAX_SPREAD = 9.0  # degrees
MIN_APART = 5.0  # degrees; also two zones' spreads together, one and a half times


class ZoneQuality(BaseModel):
    seconds: float
    yaw: float | None = None
    pitch: float | None = None
    spread: float | None = None
    problem: str | None = None


class Quality(BaseModel):
    """Angles are degrees from the road centre."""

    verdict: Literal["good", "usable"]
    zones: dict[str, ZoneQuality]
    overlaps: list[tuple[str, str]]
    redo: list[str]
    missing: list[str]


def calibrate(
    observations: Sequence[Observation],
    labels: Sequence[Label],
    estimator: str,
    seat: Seat,
    zones: ZoneSet,
) -> tuple[Profile, Quality]:
    """Raises InputError, with the reason, if the calibration would be useless."""
    blank = Profile(estimator=estimator, seat=seat)
    eyes = open_eyes(observations, blank)
    frames = _frames_by_zone(observations, labels, SHUT * eyes)
    interval = frame_interval(observations)
    gazes = {z: np.array([o.gaze for o in seen]) for z, seen in frames.items()}
    gazes = {z: gaze for z, gaze in gazes.items() if len(gaze) * interval >= MIN_SECONDS - 0.01}
    if ROAD not in gazes:
        why = "the driver was not seen looking at it" if ROAD in frames else "no label says `road`"
        raise InputError(f"Every zone is measured from the road, but {why}.")

    road = Angles(*np.median(gazes[ROAD], axis=0).tolist())
    centres = {z: np.median(gaze, axis=0) - road for z, gaze in gazes.items()}
    spreads = {z: _spread(gaze) for z, gaze in gazes.items()}
    typical = {z: np.array(c) for z in centres if (c := zones.for_rules()[z].centre(seat))}
    overlaps = [
        (a, b)
        for a, b in combinations(centres, 2)
        if np.linalg.norm(centres[a] - centres[b]) < max(MIN_APART, 1.5 * (spreads[a] + spreads[b]))
    ]
    astray = {z for z, centre in typical.items() if centres[z] @ centre < -2 * np.hypot(*centre)}
    on_road = {z for z in centres if z != ROAD and np.hypot(*centres[z]) < MIN_APART}

    problems = {z: f"it overlaps {other}" for a, b in overlaps for z, other in ((a, b), (b, a))}
    problems |= {z: "the gaze wandered" for z in spreads if spreads[z] > MAX_SPREAD}
    problems |= dict.fromkeys(astray, "it lies on the wrong side of the road")
    problems |= {z: "the driver was seen for too little of it" for z in frames if z not in gazes}
    kept = [z for z in centres if z not in astray | on_road]
    _refuse_if_useless(frames, kept, astray, problems)

    track = RoadTrack.constant(road)
    frame = landmark_frame(frames[ROAD], track, None)
    shown = {z: Angles(*centres[z].tolist()) for z in kept}
    ratios = [
        np.hypot(*centres[z]) / np.hypot(*typical[z]) for z in kept if z in typical.keys() - {ROAD}
    ]
    scale = round(float(np.clip(np.median(ratios or 1), 0.4, 1.6)), 2)
    guide = Guide(
        zones=shown,
        scale=scale,
        samples={z: thinned([o.gaze for o in frames[z] if o.gaze], MAX_SAMPLES) for z in kept},
        shapes={z: s for z in kept if frame and (s := shapes_of(frames[z], np.array(frame)))},
    )
    eyes = open_eyes(frames[ROAD], blank)
    ahead = take_samples(frames[ROAD], blank.model_copy(update={"open_eyes": eyes}))
    profile = Profile(
        estimator=estimator,
        seat=seat,
        calibration="guided",
        seconds=round(interval * sum(map(len, frames.values())), 1),
        road=road,
        head_offset=head_offset(ahead, track) or blank.head_offset,
        open_eyes=eyes,
        face=usual_face(observations),
        zones=shown,
        scale=scale,
        guide=guide,
        landmark_frame=frame,
    )
    report = {
        z: ZoneQuality(seconds=round(len(seen) * interval, 1), problem=problems.get(z))
        for z, seen in frames.items()
    }
    for z, (yaw, pitch) in centres.items():
        report[z].yaw, report[z].pitch = round(yaw, 1), round(pitch, 1)
        report[z].spread = round(spreads[z], 1)
    return profile, Quality(
        verdict="usable" if problems else "good",
        zones=report,
        overlaps=overlaps,
        redo=[z for z in frames if z in problems],
        missing=[z for z in zones.names if z not in frames and z != OTHER],
    )


def _frames_by_zone(
    observations: Sequence[Observation], labels: Sequence[Label], shut_below: float
) -> dict[str, list[Observation]]:
    """The usable frames of every labelled zone, also of one that has none."""
    end = observations[-1].t if observations else 0
    if late := next((label for label in labels if label.start > end), None):
        raise InputError(
            f"The label `{late.zone}` starts at {late.start:g} s, after the recording's end at "
            f"{end:.1f} s."
        )
    frames: dict[str, list[Observation]] = {
        label.zone: [] for label in labels if label.zone != OTHER
    }
    for seen in observations:
        label = label_at(labels, seen.t)
        if not label or label.zone == OTHER or not seen.gaze:
            continue
        lowered = seen.head is not None and seen.head.pitch < HEAD_DOWN
        blink = seen.eye_openness is not None and seen.eye_openness <= shut_below and not lowered
        if not blink and seen.t - label.start >= min(REACTION, (label.end - label.start) / 5):
            frames[label.zone].append(seen)
    return frames


def _refuse_if_useless(
    frames: dict[str, list[Observation]],
    kept: list[str],
    astray: set[str],
    problems: dict[str, str],
) -> None:
    sideways = {z for z in frames if z.startswith(("left_", "right_"))}
    if sideways and sideways <= astray:
        raise InputError("Left and right are swapped: check `mirrored`, and the labels.")
    if len(frames) < 2:
        raise InputError("A calibration needs the road and at least one other zone.")
    if len(kept) - 1 < (len(frames) - 1) / 2 or len(problems) == len(frames):
        reasons = "; ".join(f"{zone}: {problem}" for zone, problem in problems.items())
        raise InputError(f"The zones cannot be told apart, so record them again ({reasons}).")


def _spread(gaze: np.ndarray) -> float:
    return float(np.median(np.linalg.norm(gaze - np.median(gaze, axis=0), axis=1)))
