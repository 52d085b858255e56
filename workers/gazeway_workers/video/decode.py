"""Decodes one segment into upright pictures."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.stream import VideoStream

from gazeway_workers.video.container import Splicer, VideoPacket, open_video, packets
from gazeway_workers.video.plan import Segment, View

MAX_SIDE = 1920  # larger pictures are shrunk: the networks see far fewer pixels anyway
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


def pictures(
    file: BinaryIO, segments: Iterable[Segment], fps: float | None
) -> Iterator[tuple[float, np.ndarray]]:
    """Times and pictures, from each segment's key frame on, at most `fps` a second.

    The first frame in each tick of a clock that starts with the video is taken, so the choice
    does not depend on where a segment begins.
    """
    for segment in segments:
        last = -math.inf
        for t, frame, pixel_aspect in _frames(file, segment):
            if t >= segment.end:
                break
            tick = tick_of(t, fps) if fps else round(t, 3)
            if t >= 0 and tick > last:
                last = tick
                yield t, in_view(upright(frame, pixel_aspect), segment.view)


def in_view(picture: np.ndarray, view: View) -> np.ndarray:
    if view.half is not None:
        picture = np.ascontiguousarray(np.array_split(picture, 2, axis=1)[view.half])
    return cv2.rotate(picture, _TURNS[view.turns]) if view.turns else picture


def tick_of(t: float, fps: float) -> int:
    return math.floor((t + 0.002) * fps)  # the margin forgives timestamps rounded to milliseconds


def upright(
    frame: av.VideoFrame, pixel_aspect: float = 1.0, max_side: int = MAX_SIDE
) -> np.ndarray:
    """The frame as a player would show it, in BGR."""
    width = frame.width * pixel_aspect
    scale = min(1.0, max_side / max(width, frame.height))
    size = max(1, round(width * scale)), max(1, round(frame.height * scale))
    picture = frame.to_ndarray(width=size[0], height=size[1], format="bgr24", threads=1)
    turns = round(frame.rotation / 90) % 4
    return cv2.rotate(picture, _TURNS[turns]) if turns else picture


def _frames(file: BinaryIO, segment: Segment) -> Iterator[tuple[float, av.VideoFrame, float]]:
    """Each sound frame's time, the frame, and the shape of its pixels."""
    # MPEG-TS seeks by decode time and may land late, and some files cannot be sought at all.
    at_start = segment.spliced or segment.key <= segment.origin
    for seconds_back in (None,) if at_start else (0, 2, 30, None):
        with open_video(file, segment.view.track) as (container, stream):
            unit, aspect = float(stream.time_base or 1), float(stream.sample_aspect_ratio or 1)
            try:
                if seconds_back is not None:
                    container.seek(segment.key - int(seconds_back / unit), stream=stream)
            except av.FFmpegError:
                continue
            following = _from_key(container, stream, segment)
            if first := next(following, None):
                for stamp, frame in _decoded(stream, chain([first], following)):
                    if stamp >= segment.key:
                        yield (stamp - segment.origin) * unit, frame, aspect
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


def _decoded(
    stream: VideoStream, source: Iterable[VideoPacket]
) -> Iterator[tuple[int, av.VideoFrame]]:
    """After damage, frames are a smear until the next key frame. That time stays unknown."""
    # AVI stamps its packets in the order of decoding, so they go to the frames in turn.
    stamps: deque[int | None] = deque(maxlen=16 if stream.container.format.name == "avi" else 0)
    damaged = False
    for packet in chain(source, [None]):
        stamps.append(packet.pts if packet else None)
        try:
            frames = stream.decode(packet)
        except av.FFmpegError:
            damaged = True
            stamps.clear()
            continue
        for frame in frames:
            stamp = stamps.popleft() if stamps else frame.pts
            damaged = frame.is_corrupt or (damaged and not frame.key_frame)
            if stamp is not None and not damaged:
                yield stamp, frame
