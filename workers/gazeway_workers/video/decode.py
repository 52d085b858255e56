"""Decodes the frames of one segment, and as few others as it can."""

import math
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from contextvars import ContextVar
from dataclasses import replace
from itertools import chain, islice
from typing import BinaryIO

import av
import numpy as np
from av.video.stream import VideoStream

from gazeway_models.observation import tick_of
from gazeway_workers.video.container import MAX_HELD, VideoPacket, stamped_in_turn
from gazeway_workers.video.frame import Frame
from gazeway_workers.video.plan import Segment
from gazeway_workers.video.seek import key_before, opened_at_key

FRAMES_TO_SPARE = 25  # a second; with fewer, skipping one would blur the edges of glances
MAX_RUN_UPS = 6  # tries at a segment; two usually do, and the limit is for ruined files
# All decoded frames pass through this, so that `gazeway bench` can tell their time from the rest.
METER: ContextVar[Callable[[Iterator[Frame]], Iterator[Frame]]] = ContextVar("meter", default=iter)


def frames(
    file: BinaryIO, segments: Iterable[Segment], fps: float | None, sure_fps: float | None = None
) -> Iterator[Frame]:
    """From each segment's key frame on, one in each tick of a clock that starts with the video.

    The choice does not depend on where a segment begins. Beyond `sure_fps`, if that is given,
    only frames that must be decoded anyway are taken.
    """
    for segment in segments:
        if segment.alone:
            yield from _alone(file, segment)
            continue
        last = -math.inf
        for frame in METER.get()(_frames(file, segment, fps, sure_fps)):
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


def _frames(
    file: BinaryIO, segment: Segment, fps: float | None, sure_fps: float | None
) -> Iterator[Frame]:
    """With intra refresh, a key frame only begins a sweep of strips that makes a whole picture.

    FFmpeg gives no frame until the sweep ends, which may be several key frames on. Decoding then
    begins that much earlier.
    """
    key = segment.key
    for tries_left in reversed(range(MAX_RUN_UPS)):
        decoded = _decoded_from(file, replace(segment, key=key), fps, sure_fps, key < segment.key)
        first = next(decoded, None)
        whole = first and (first[0] <= segment.key or first[1].decoded.key_frame)
        if whole or key <= segment.origin or not tries_left:
            following = chain([first] if first else [], decoded)
            yield from (frame for stamp, frame in following if stamp >= segment.key)
            return
        decoded.close()
        sweep = first[0] - key if first else 2 * (segment.key - key)
        key = key_before(file, segment, min(key - 1, segment.key - sweep))


def _alone(file: BinaryIO, segment: Segment) -> Iterator[Frame]:
    """The key frame or, with intra refresh, the first whole picture after it."""
    found = [frame for _, frame in _decoded_from(file, segment)]
    if not found and segment.key > segment.origin:
        with closing(_decoded_from(file, replace(segment, alone=False), strict=True)) as onward:
            found = [frame for _, frame in islice(onward, 1) if not frame.decoded.key_frame]
    return (frame for frame in found if frame.t >= 0)


def _decoded_from(
    file: BinaryIO,
    segment: Segment,
    fps: float | None = None,
    sure_fps: float | None = None,
    strict: bool = False,
) -> Generator[tuple[int, Frame], None, None]:
    """FFmpeg cannot begin at every sweep. Unless `strict`, it passes a smear as whole."""
    for stream, source in opened_at_key(file, segment):
        if strict:
            stream.codec_context.options["err_detect"] = "explode"
        unit = float(stream.time_base or 1)
        if sure_fps and (stream.guessed_rate or 0) >= FRAMES_TO_SPARE:
            fps = sure_fps
        if segment.alone:
            source = islice(source, 1)
        elif fps and stream.codec_context.name == "h264" and not stamped_in_turn(stream):
            source = _sparing(stream, source, segment.origin, fps)
        for stamp, frame in undamaged(stream, source):
            if stamp >= segment.key:
                # Where the container states none, only a decoded frame tells it.
                stated = stream.sample_aspect_ratio or stream.codec_context.sample_aspect_ratio
                aspect = float(stated or 1)
                yield stamp, Frame((stamp - segment.origin) * unit, frame, aspect, segment.view)


def _sparing(
    stream: VideoStream, source: Iterable[VideoPacket], origin: int, fps: float
) -> Iterator[VideoPacket]:
    """Once a tick has a frame, its others are decoded only if a later one is built on them.

    Only H.264 says that for certain.
    """
    filled: deque[int] = deque(maxlen=32)
    unit, decoder = float(stream.time_base or 1), stream.codec_context
    for packet in source:
        tick = tick_of(((packet.pts or 0) - origin) * unit, fps)
        decoder.skip_frame = "NONREF" if tick in filled else "DEFAULT"
        filled.append(tick)
        yield packet


def undamaged(
    stream: VideoStream, source: Iterable[VideoPacket]
) -> Iterator[tuple[int, av.VideoFrame]]:
    """After damage, frames are a smear until the next key frame. That time stays unknown.

    With intra refresh no such frame comes, and it lasts until a whole sweep has passed.
    """
    # Stamps that are in the order of decoding go to the frames in turn.
    stamps: deque[int | None] = deque(maxlen=MAX_HELD if stamped_in_turn(stream) else 0)
    keys: deque[int | None] = deque(maxlen=MAX_HELD)
    damaged, sweeps, fresh = False, 0, True  # `sweeps` have begun since the last damage
    for packet in chain(source, [None]):
        if packet and packet.is_keyframe:
            keys.append(packet.pts)
        stamps.append(packet.pts if packet else None)
        try:
            ready = stream.decode(packet)
        except av.FFmpegError:
            damaged, sweeps = True, 0
            stamps.clear()
            continue
        # The frames of a sweep never come, nor those that lean on others before the key frame.
        if ready and fresh and (packet or not ready[0].key_frame):
            held = stream.codec_context.reorder_depth if packet else 1
            while len(stamps) > len(ready) + held:
                stamps.popleft()
        for frame in ready:
            stamp = stamps.popleft() if stamps else frame.pts
            sweeps = 0 if frame.is_corrupt else sweeps + (frame.pts in keys)
            healed, fresh = frame.key_frame or sweeps > 1, False
            damaged = frame.is_corrupt or (damaged and not healed)
            if stamp is not None and not damaged:
                yield stamp, frame
