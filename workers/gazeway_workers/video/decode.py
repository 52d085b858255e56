"""Decodes the frames of one segment, and as few others as it can."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer
from av.video.stream import VideoStream

from gazeway_models.observation import tick_of
from gazeway_workers.video.container import Splicer, VideoPacket, open_video, packets
from gazeway_workers.video.frame import Frame
from gazeway_workers.video.plan import Segment


def frames(
    file: BinaryIO, segments: Iterable[Segment], fps: float | None, sure_fps: float | None = None
) -> Iterator[Frame]:
    """From each segment's key frame on, one in each tick of a clock that starts with the video.

    The choice does not depend on where a segment begins. Beyond `sure_fps`, if that is given,
    only frames that must be decoded anyway are taken.
    """
    for segment in segments:
        last = -math.inf
        for frame in _frames(file, segment, sure_fps or fps):
            if frame.t >= segment.end:
                break
            tick = tick_of(frame.t, fps) if fps else round(frame.t, 3)
            if frame.t >= 0 and tick > last:
                last = tick
                yield frame


def pictures(
    file: BinaryIO, segments: Iterable[Segment], fps: float | None
) -> Iterator[tuple[float, np.ndarray]]:
    return ((frame.t, frame.bgr()) for frame in frames(file, segments, fps))


def from_nearest_key(file: BinaryIO, segment: Segment, t: float) -> Segment:
    """The segment from its last key frame before `t`. Finding that decodes nothing."""
    key = segment.key
    for stream, source in _opened_at_key(file, segment):
        for packet in source:
            if ((packet.pts or 0) - segment.origin) * float(stream.time_base or 1) > t:
                break
            key = (packet.pts or 0) if packet.is_keyframe else key
    return replace(segment, key=key)


def _frames(file: BinaryIO, segment: Segment, fps: float | None) -> Iterator[Frame]:
    for stream, source in _opened_at_key(file, segment):
        unit, aspect = float(stream.time_base or 1), float(stream.sample_aspect_ratio or 1)
        if segment.alone:
            source = islice(source, 1)
        elif fps and stream.codec_context.name == "h264" and not _is_avi(stream):
            source = _sparing(stream, source, segment.origin, fps)
        for stamp, frame in _decoded(stream, source):
            if stamp >= segment.key:
                yield Frame((stamp - segment.origin) * unit, frame, aspect, segment.view)


def _opened_at_key(
    file: BinaryIO, segment: Segment
) -> Iterator[tuple[VideoStream, Iterator[VideoPacket]]]:
    """Yields once, or never if the key frame cannot be reached."""
    # MPEG-TS seeks by decode time and may land late, and some files cannot be sought at all.
    at_start = segment.spliced or segment.key <= segment.origin
    for seconds_back in (None,) if at_start else (0, 2, 30, None):
        with open_video(file, segment.view.track) as (container, stream):
            try:
                if seconds_back is not None:
                    back = int(seconds_back / float(stream.time_base or 1))
                    container.seek(segment.key - back, stream=stream)
            except av.FFmpegError:
                continue
            following = _from_key(container, stream, segment)
            if first := next(following, None):
                yield stream, chain([first], following)
                return


def _from_key(
    container: InputContainer, stream: VideoStream, segment: Segment
) -> Iterator[VideoPacket]:
    found, splice = False, Splicer(stream)
    for stamp, packet in packets(container, stream):
        packet.pts = splice(stamp) if segment.spliced else stamp
        found = found or (packet.pts == segment.key and packet.is_keyframe)
        if found:
            yield packet
        elif packet.is_keyframe and packet.pts > segment.key:
            return


def _sparing(
    stream: VideoStream, source: Iterable[VideoPacket], origin: int, fps: float
) -> Iterator[VideoPacket]:
    """Once a tick has a frame, its others are decoded only if a later one is built on them.

    Only H.264 says that for certain.
    """
    filled: deque[int] = deque(maxlen=32)
    for packet in source:
        tick = tick_of(((packet.pts or 0) - origin) * float(stream.time_base or 1), fps)
        stream.codec_context.skip_frame = "NONREF" if tick in filled else "DEFAULT"
        filled.append(tick)
        yield packet


def _is_avi(stream: VideoStream) -> bool:
    return stream.container.format.name == "avi"


def _decoded(
    stream: VideoStream, source: Iterable[VideoPacket]
) -> Iterator[tuple[int, av.VideoFrame]]:
    """After damage, frames are a smear until the next key frame. That time stays unknown."""
    # AVI stamps its packets in the order of decoding, so they go to the frames in turn.
    stamps: deque[int | None] = deque(maxlen=16 if _is_avi(stream) else 0)
    damaged = False
    for packet in chain(source, [None]):
        stamps.append(packet.pts if packet else None)
        try:
            ready = stream.decode(packet)
        except av.FFmpegError:
            damaged = True
            stamps.clear()
            continue
        for frame in ready:
            stamp = stamps.popleft() if stamps else frame.pts
            damaged = frame.is_corrupt or (damaged and not frame.key_frame)
            if stamp is not None and not damaged:
                yield stamp, frame
