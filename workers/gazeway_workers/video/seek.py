"""Finds key frames, and the packets that follow them. It decodes nothing."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import BinaryIO

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from gazeway_workers.video.container import Splicer, VideoPacket, open_video, packets
from gazeway_workers.video.plan import Segment


def opened_at_key(
    file: BinaryIO, segment: Segment
) -> Iterator[tuple[VideoStream, Iterator[VideoPacket]]]:
    """Yields once, or never if the key frame cannot be reached."""
    for stream, source in _opened_before(file, segment, segment.key):
        following = _from_key(source, segment.key)
        if first := next(following, None):
            yield stream, chain([first], following)
            return


def from_nearest_key(file: BinaryIO, segment: Segment, t: float) -> Segment:
    """The segment from its last key frame before `t`."""
    return replace(segment, key=keys_until(file, segment, t)[-1][1])


def keys_until(file: BinaryIO, segment: Segment, t: float) -> list[tuple[float, int]]:
    """The time and timestamp of each key frame, from the segment's own, which counts as first."""
    keys = [(-math.inf, segment.key)]
    for stream, source in opened_at_key(file, segment):
        for packet in source:
            if (at := ((packet.pts or 0) - segment.origin) * float(stream.time_base or 1)) > t:
                break
            if packet.is_keyframe:
                keys.append((at, packet.pts or 0))
    return keys


def key_frames_in(file: BinaryIO, segment: Segment, apart: float) -> list[Segment]:
    """From the segment's own key frame on, each alone and at least so many seconds apart."""
    found: list[Segment] = []
    for stream, source in opened_at_key(file, segment):
        for packet in source:
            key = packet.pts or 0
            if (t := (key - segment.origin) * float(stream.time_base or 1)) >= segment.end:
                break
            if packet.is_keyframe and (not found or t - found[-1].start >= apart):
                found.append(replace(segment, start=t, key=key, alone=True))
    return found


def key_before(file: BinaryIO, segment: Segment, stamp: int) -> int:
    """The timestamp of the last key frame up to `stamp`, or else of the video's first."""
    stamp, key = max(stamp, segment.origin), segment.key
    for _, source in _opened_before(file, segment, stamp):
        for index, found in enumerate(p.pts or 0 for p in source if p.is_keyframe):
            if found <= stamp or not index:
                key = found
            if found >= stamp:
                break
        if key <= stamp:
            break
    return key


def _opened_before(
    file: BinaryIO, segment: Segment, stamp: int
) -> Iterator[tuple[VideoStream, Iterator[VideoPacket]]]:
    """From ever further back, and at last from the start."""
    if segment.anchor and stamp >= segment.anchor.stamp > segment.origin:
        with open_video(file, segment.view.track, again=True) as (container, stream):
            container.seek(segment.anchor.byte, unsupported_byte_offset=True)
            yield stream, _stamped(container, stream, False, segment.anchor.stamp)
    # MPEG-TS seeks by decode time and may land late, and some files cannot be sought at all.
    at_start = segment.spliced or segment.anchor or stamp <= segment.origin
    for seconds_back in (None,) if at_start else (0, 2, 30, None):
        with open_video(file, segment.view.track, again=True) as (container, stream):
            try:
                if seconds_back is not None:
                    back = int(seconds_back / float(stream.time_base or 1))
                    container.seek(stamp - back, stream=stream)
            except av.FFmpegError:
                continue
            yield stream, _stamped(container, stream, segment.spliced)


def _stamped(
    container: InputContainer, stream: VideoStream, spliced: bool, first: int = 0
) -> Iterator[VideoPacket]:
    splice = Splicer(stream)
    for stamp, packet in packets(container, stream, first):
        packet.pts = splice(stamp, packet.dts) if spliced else stamp
        yield packet


def _from_key(source: Iterable[VideoPacket], key: int) -> Iterator[VideoPacket]:
    found = False
    for packet in source:
        found = found or (packet.pts == key and packet.is_keyframe)
        if found:
            yield packet
        elif packet.is_keyframe and (packet.pts or 0) > key:
            return
