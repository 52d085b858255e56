"""Cuts a video into time ranges that workers can decode apart. The file alone fixes them."""

import re
import sys
from array import array
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import BinaryIO, NamedTuple

import numpy as np
from av.video.stream import VideoStream

from gazeway_models.errors import InputError
from gazeway_workers.video.container import Splicer, is_raw, open_video, packets, video_tracks

# A segment runs on to the next key frame. Short ones share a clip out among workers, and long
# ones cost less.
SHORTEST_SEGMENT, LONGEST_SEGMENT = 8.0, 20.0
LEAD_IN = 0.3  # seconds tracked before a segment's first observation
MAX_SECONDS = 24 * 3600
TIMED_FRAMES = 10_000  # the last of a video, which give its end and its frame rate


@dataclass(frozen=True)
class View:
    """Where in a file the cabin is."""

    track: int = 0
    half: int | None = None  # of a picture that holds two cameras side by side
    turns: int = 0  # quarter turns that stand it upright, beyond the file's own tag
    inset: tuple[float, float, float, float] | None = None  # left, top, right, bottom, as shares


class Anchor(NamedTuple):
    """Where a key frame lies in a raw stream, which cannot be sought by time."""

    stamp: int
    byte: int


@dataclass(frozen=True)
class Segment:
    """The frames from `start` up to `end`, in seconds from the video's first."""

    start: float
    end: float
    key: int  # the timestamp of the key frame to decode from, in the stream's own units
    origin: int  # the timestamp of the video's first frame
    spliced: bool = False  # its timestamps jump, so it cannot be sought by them
    view: View = View()
    alone: bool = False  # it is the key frame and no more, so nothing else need be decoded
    anchor: Anchor | None = None


@dataclass(frozen=True)
class Plan:
    duration: float
    segments: tuple[Segment, ...]
    keys: Sequence[int]  # the timestamps of the key frames
    unit: float  # of a timestamp, in seconds
    interval: float  # between frames
    warnings: tuple[str, ...]
    tracks: int
    anchors: Mapping[int, Anchor]  # by the key frames' timestamps

    @property
    def view(self) -> View:
        return self.segments[0].view

    def seen_as(self, view: View) -> "Plan":
        return replace(self, segments=tuple(replace(each, view=view) for each in self.segments))

    def key_frame(self, index: int) -> Segment:
        first, key = self.segments[0], self.keys[index]
        t = (key - first.origin) * self.unit
        anchor = self.anchors.get(key)
        return replace(first, start=t, end=t + self.interval, key=key, alone=True, anchor=anchor)


def plan_video(file: BinaryIO, track: int = 0) -> Plan:
    """Read every packet's timestamp, which costs little and needs no header to be right."""
    with open_video(file, track) as (container, stream):
        unit = float(stream.time_base or 0)
        declared = _declared_seconds(stream)
        tracks, splice = len(video_tracks(container)), Splicer(stream)
        shown: deque[int] = deque(maxlen=TIMED_FRAMES)
        keys, origin = array("q"), sys.maxsize
        raw, anchors = is_raw(stream), {}
        for stored, packet in packets(container, stream):
            stamp = splice(stored, packet.dts)
            if packet.is_keyframe and (not keys or stamp > keys[-1]):
                keys.append(stamp)
                if raw and packet.pos is not None:
                    anchors[stamp] = Anchor(stamp, packet.pos)
            if keys and stamp >= keys[0] and not packet.is_discard:
                shown.append(stamp)
                origin = min(origin, stamp)
    if not shown:
        raise InputError("The video has no frames.")
    interval = _usual_step(shown) * unit or 0.1
    duration = round((max(shown) - origin) * unit + interval, 3)
    if duration > MAX_SECONDS:
        raise InputError("The video's timestamps span more than 24 hours.")

    length = min(LONGEST_SEGMENT, max(SHORTEST_SEGMENT, duration / 4))
    cuts = [(0.0, keys[0])]
    for key in keys:
        t = (key - origin) * unit
        if t + LEAD_IN - cuts[-1][0] >= length and t + LEAD_IN + 1 < duration:
            cuts.append((t + LEAD_IN, key))
    ends = [start for start, _ in cuts[1:]] + [duration]
    warnings = []
    if raw:
        warnings.append(f"The file has no timestamps, so {1 / interval:.4g} frames count as 1 s.")
    elif splice.joins:
        at = (splice.joins[0] - origin) * unit
        warnings.append(
            f"The timestamps jump at {at:.1f} s, and are counted on as if they did not."
        )
    elif declared > duration + 1:
        warnings.append(
            f"The file is cut off: {duration:.1f} s of its {declared:.1f} s could be read."
        )
    same = origin, bool(splice.joins), View(track)
    segments = (
        Segment(t, end, key, *same, anchor=anchors.get(key))
        for (t, key), end in zip(cuts, ends, strict=True)
    )
    return Plan(duration, tuple(segments), keys, unit, interval, tuple(warnings), tracks, anchors)


def clock(seconds: float) -> str:
    """A time in a video, as a player writes it."""
    minutes, rest = divmod(round(seconds, 1), 60)
    return f"{minutes:.0f}:{rest:04.1f}"


def _usual_step(stamps: Sequence[int]) -> float:
    steps = np.diff(np.unique(stamps))
    return float(np.median(steps)) if len(steps) else 0.0


def _declared_seconds(stream: VideoStream) -> float:
    """By the header. Matroska has it in a tag, which counts from zero and not the first frame."""
    unit = float(stream.time_base or 0)
    if tagged := re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", stream.metadata.get("DURATION", "")):
        hours, minutes, seconds = map(float, tagged.groups())
        return 3600 * hours + 60 * minutes + seconds - (stream.start_time or 0) * unit
    return (stream.duration or 0) * unit
