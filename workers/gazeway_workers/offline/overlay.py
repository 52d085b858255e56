"""Draws the face, gaze, zone and a timeline onto a copy of the video."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np

from gazeway_models.analysis import Analysis
from gazeway_models.attention.decision_log import Decision, Entry
from gazeway_models.attention.events import OFFENCES
from gazeway_models.attention.spans import NO_FRAMES
from gazeway_models.observation import Box, Observation
from gazeway_models.zones.sets import EYES_CLOSED
from gazeway_workers.offline.display import Progress, unseen
from gazeway_workers.offline.footage import Footage
from gazeway_workers.video.decode import pictures
from gazeway_workers.video.evidence import write_mp4
from gazeway_workers.video.plan import clock

Colour = tuple[int, int, int]
LONG_SIDE = 960
HEADER, FOOTER, MARGIN = 64, 84, 12
WHITE, BLACK = (255, 255, 255), (24, 24, 24)
# BGR, from a palette that colour-blind people can tell apart.
COLOURS: dict[str, Colour] = {
    "road": (115, 158, 0),
    "driving": (233, 180, 86),
    "distracting": (0, 94, 213),
    "closed": (167, 121, 204),
    "unknown": (128, 128, 128),
}
YAWN = 178, 114, 0
# Each has a line of its own over the zones, as they can show at once.
OFFENCE_COLOURS = dict(zip(OFFENCES, cycle([(66, 228, 240), (0, 159, 230), (200, 200, 200)])))


def draw_overlay(
    target: Path,
    source: Path,
    footage: Footage,
    analysis: Analysis,
    mirrored: bool,
    progress: Progress = unseen,
) -> None:
    def frames() -> Iterator[tuple[float, np.ndarray]]:
        footer, observations = None, iter(footage.observations)
        seen, coming = None, next(observations, None)
        with progress(f"Drawing {target.name}") as advance:
            for t, picture in _pictures(source, footage):
                if footer is None:
                    footer = _timeline(analysis, footage.duration, picture.shape[1])
                while coming and coming.t <= t + 0.001:
                    seen, coming = coming, next(observations, None)
                entry = analysis.decisions.at(t + 0.001)
                if seen and entry.verdict.reason != NO_FRAMES:
                    _draw_face(picture, seen, entry.verdict, mirrored)
                header = _header(entry, analysis, t, picture.shape[1])
                frame = np.vstack([header, picture, footer])
                x, top = _x(t, footage.duration, frame.shape[1]), len(frame) - FOOTER
                cv2.line(frame, (x, top + 4), (x, top + 54), WHITE, 2)
                advance(t, footage.duration)
                yield t, frame

    with target.open("wb") as file:
        write_mp4(file, frames())


def _pictures(source: Path, footage: Footage) -> Iterator[tuple[float, np.ndarray]]:
    """All of one size. A table has no pictures, so its arrow moves on a blank one."""
    if footage.table:
        for tick in range(math.ceil(footage.duration * 10)):
            yield tick / 10, np.full((360, 640, 3), 60, np.uint8)
        return
    size = None
    with source.open("rb") as file:
        whole = replace(footage.segments[0], end=footage.duration)
        for t, picture in pictures(file, [whole], None):
            scale = LONG_SIDE / max(picture.shape[:2])
            size = size or [2 * round(side * scale / 2) for side in picture.shape[1::-1]]
            yield t, cv2.resize(picture, size)


def _colour(verdict: Decision) -> Colour:
    return COLOURS[verdict.kind or ("closed" if verdict.zone == EYES_CLOSED else "unknown")]


def _draw_face(picture: np.ndarray, seen: Observation, verdict: Decision, mirrored: bool) -> None:
    if seen.gaze is None:
        return
    height, width = picture.shape[:2]
    box = seen.box or Box(0.5, 0.5, 0.3)
    x, y, half = box.x * width, box.y * height, box.size * width / 2
    corners = (round(x - half), round(y - half)), (round(x + half), round(y + half))
    cv2.rectangle(picture, *corners, _colour(verdict), 2, cv2.LINE_AA)
    if verdict.zone != EYES_CLOSED:
        yaw, pitch = map(math.radians, seen.gaze)
        length, eyes = min(max(3 * half, 120), 260), (round(x), round(y - 0.35 * half))
        across = length * math.sin(yaw) * math.cos(pitch) * (1 if mirrored else -1)
        tip = round(eyes[0] + across), round(eyes[1] - length * math.sin(pitch))
        for colour, thickness in ((BLACK, 6), (WHITE, 3)):
            cv2.arrowedLine(picture, eyes, tip, colour, thickness, cv2.LINE_AA, tipLength=0.2)


def _header(entry: Entry, analysis: Analysis, t: float, width: int) -> np.ndarray:
    verdict = entry.verdict
    header = np.full((HEADER, width, 3), BLACK, np.uint8)
    cv2.rectangle(header, (MARGIN, 12), (MARGIN + 20, 32), _colour(verdict), cv2.FILLED)
    detail = verdict.reason or f"{entry.confidence:.0%}"
    doing = "".join(f", {name}" for name in verdict.offences)
    doing += ", yawn" * any(y.start <= t < y.end for y in analysis.yawns)
    _write(header, f"{verdict.zone} ({detail}){doing}".replace("_", " "), MARGIN + 30, 30, 0.7)
    _write(header, clock(t), width - 84, 30, 0.55)
    events = [
        f"{event.type} ({event.severity}{', tentative' * event.tentative})"
        for event in analysis.events
        if event.start <= t < event.end
    ]
    note = ", ".join(events) or analysis.fit.profile.calibration
    _write(
        header, note.replace("_", " "), MARGIN, 55, 0.55, WHITE if events else COLOURS["unknown"]
    )
    return header


def _timeline(analysis: Analysis, duration: float, width: int) -> np.ndarray:
    """Zones in a band, offences and yawns over it, events under it, and the key to it all."""
    footer = np.full((FOOTER, width, 3), BLACK, np.uint8)
    shown: dict[str, Colour] = {}
    for entry in analysis.decisions:
        left, right = (_x(t, duration, width) for t in (entry.start, entry.end))
        footer[10:38, left:right] = _colour(entry.verdict)
        for line, (name, colour) in enumerate(OFFENCE_COLOURS.items()):
            if name in entry.verdict.offences:
                footer[3 * line : 3 * line + 3, left:right] = shown[name.replace("_", " ")] = colour
    for yawn in analysis.yawns:
        footer[2:8, _x(yawn.start, duration, width) : _x(yawn.end, duration, width)] = YAWN
    for event in analysis.events:
        left, right = (_x(t, duration, width) for t in (event.start, event.end))
        cv2.rectangle(footer, (left, 42), (right, 47), WHITE, 1 if event.tentative else cv2.FILLED)
    x = MARGIN
    key = COLOURS | {"event": WHITE} | shown
    if analysis.yawns:
        key["yawn"] = YAWN
    if any(event.tentative for event in analysis.events):
        key["tentative"] = WHITE
    for name, colour in key.items():
        cv2.rectangle(
            footer, (x, 63), (x + 10, 73), colour, 1 if name == "tentative" else cv2.FILLED
        )
        x += 24 + _write(footer, name, x + 14, 73, 0.42)
    return footer


def _x(t: float, duration: float, width: int) -> int:
    return MARGIN + round((width - 2 * MARGIN) * t / duration)


def _write(
    image: np.ndarray, text: str, x: int, y: int, size: float, colour: Colour = WHITE
) -> int:
    """Returns the text's width."""
    cv2.putText(image, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, size, colour, 1, cv2.LINE_AA)
    return int(cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, size, 1)[0][0])
