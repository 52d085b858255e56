"""Cuts a video into time ranges that workers can decode apart. The file alone fixes them."""

from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from gazeway_models.errors import InputError
from gazeway_workers.video.container import open_video, packets

SEGMENT_SECONDS = 8.0  # at least; a segment runs on to the next key frame
LEAD_IN = 0.3  # seconds tracked before a segment's first observation
MAX_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Segment:
    """The frames from `start` up to `end`, in seconds from the video's first."""

    start: float
    end: float
    key: int  # the timestamp of the key frame to decode from, in the stream's own units
    origin: int  # the timestamp of the video's first frame


@dataclass(frozen=True)
class Plan:
    duration: float
    segments: tuple[Segment, ...]
    key_frames: tuple[Segment, ...]  # one for each, holding that frame alone
    warnings: tuple[str, ...]


def plan_video(file: BinaryIO) -> Plan:
    """Read every packet's timestamp, which costs little and needs no header to be right."""
    with open_video(file) as (container, stream):
        unit = float(stream.time_base or 0)
        declared = (stream.duration or 0) * unit
        shown: list[int] = []
        keys: list[int] = []
        for stamp, packet in packets(container, stream):
            if packet.is_keyframe and (not keys or stamp > keys[-1]):
                keys.append(stamp)
            if keys and stamp >= keys[0] and not packet.is_discard:
                shown.append(stamp)
    if not shown:
        raise InputError("The video has no frames.")
    origin = min(shown)
    times = (np.unique(shown) - origin) * unit
    interval = float(np.median(np.diff(times))) if len(times) > 1 else 0.1
    duration = round(float(times[-1]) + interval, 3)
    if duration > MAX_SECONDS:
        raise InputError("The video's timestamps span more than 24 hours.")

    key_times = [(key - origin) * unit for key in keys]
    cuts = [(0.0, keys[0])]
    for key, t in zip(keys, key_times, strict=True):
        if t + LEAD_IN - cuts[-1][0] >= SEGMENT_SECONDS and t + LEAD_IN + 1 < duration:
            cuts.append((t + LEAD_IN, key))
    ends = [start for start, _ in cuts[1:]] + [duration]
    cut_off = f"The file is cut off: {duration:.1f} s of its {declared:.1f} s could be read."
    return Plan(
        duration,
        tuple(
            Segment(start, end, key, origin) for (start, key), end in zip(cuts, ends, strict=True)
        ),
        tuple(Segment(t, t + interval, k, origin) for k, t in zip(keys, key_times, strict=True)),
        (cut_off,) if declared > duration + 1 else (),
    )
