"""Decodes a stream's frames as they come, and as few of them as it can."""

from collections import deque
from typing import cast

import av

from gazeway_models.observation import tick_of
from gazeway_workers.clips.watcher import STEADY_FPS
from gazeway_workers.queue.frames import Codec
from gazeway_workers.video.frame import Frame

MAX_PIXELS = 3840 * 2176
_DECODERS = {"H264": "h264", "H265": "hevc", "VP8": "libvpx"}


class Decoder:
    def __init__(self, codec: Codec) -> None:
        self.codec = codec
        self._context = cast(av.VideoCodecContext, av.CodecContext.create(_DECODERS[codec], "r"))
        self._context.options, self._context.thread_count = {"max_pixels": str(MAX_PIXELS)}, 1
        self._filled: deque[int] = deque(maxlen=32)  # the ticks that have a frame

    def decode(self, t: float, data: bytes) -> list[Frame]:
        """Raises FFmpegError for damage."""
        tick, packet = tick_of(t, STEADY_FPS), av.Packet(data)
        if self.codec == "H264":  # only it says for certain that nothing is built on a frame
            self._context.skip_frame = "NONREF" if tick in self._filled else "DEFAULT"
            self._filled.append(tick)
        packet.pts = round(1000 * t)
        return [Frame((frame.pts or 0) / 1000, frame) for frame in self._context.decode(packet)]
