"""Decodes one segment into upright pictures."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.stream import VideoStream

from gazeway_workers.video.container import VideoPacket, open_video, packets
from gazeway_workers.video.plan import MAX_SECONDS, Segment

MAX_SIDE = 1920  # larger pictures are shrunk: the networks see far fewer pixels anyway
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


def pictures(
    file: BinaryIO, segments: Iterable[Segment], fps: float | None
) -> Iterator[tuple[float, np.ndarray]]:
    """Times and pictures, from each segment's key frame on, at most `fps` a second.

    The first frame in each tick of a clock that starts with the video is taken, so the choice
    does not depend on where a segment begins.
    """
    with open_video(file) as (container, stream):
        unit = float(stream.time_base or 0)
        for segment in segments:
            last = -math.inf
            for stamp, frame in _frames(container, stream, segment.key):
                t = (stamp - segment.origin) * unit
                if t >= segment.end:
                    break
                tick = tick_of(t, fps) if fps else round(t, 3)
                if t >= 0 and tick > last:
                    last = tick
                    yield t, upright(frame, float(stream.sample_aspect_ratio or 1))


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


def _frames(
    container: InputContainer, stream: VideoStream, key: int
) -> Iterator[tuple[int, av.VideoFrame]]:
    def decoded(packet: "VideoPacket | None") -> Iterator[tuple[int, av.VideoFrame]]:
        try:
            frames = stream.decode(packet)
        except av.FFmpegError:  # a damaged packet leaves a gap, which counts as unknown time
            stamps.clear()
            return
        for frame in frames:
            stamp = stamps.popleft() if stamps else frame.pts
            if stamp is not None and stamp >= key:
                yield stamp, frame

    # AVI stamps its packets in the order of decoding, so they go to the frames in turn.
    stamps: deque[int] = deque(maxlen=16 if container.format.name == "avi" else 0)
    for stamp, packet in _from_key(container, stream, key):
        packet.pts = stamp
        stamps.append(stamp)
        yield from decoded(packet)
    yield from decoded(None)


def _from_key(
    container: InputContainer, stream: VideoStream, key: int
) -> Iterator[tuple[int, VideoPacket]]:
    # MPEG-TS seeks by decode time and may land late, so back off until the key frame turns up.
    for seconds in (0, 2, 30, MAX_SECONDS):
        container.seek(key - int(seconds / (stream.time_base or 1)), stream=stream)
        found = False
        for stamp, packet in packets(container, stream):
            found = found or (stamp == key and packet.is_keyframe)
            if found:
                yield stamp, packet
            elif packet.is_keyframe and stamp > key:
                break
        if found:
            return
