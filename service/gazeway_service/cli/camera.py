"""The vehicle's frames as a WebRTC track."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from threading import Thread

import av
import cv2
from aiortc import MediaStreamTrack

from gazeway_workers.agent.clock import uptime
from gazeway_workers.video.frame import Frame

MAX_SIDE = 1280
CLOCK = Fraction(1, 90_000)


class CameraFeed:
    """Reads on through a lost connection, and holds only the newest picture."""

    def __init__(self, source: Iterator[Frame]) -> None:
        self._source = source
        self._newest: asyncio.Queue[av.VideoFrame] = asyncio.Queue(1)
        self._reader: Thread | None = None
        self.ended = asyncio.Event()

    async def next(self) -> av.VideoFrame:
        if self._reader is None:  # not before the first connection, or a file loses its start
            self._reader = Thread(
                target=self._read, args=(asyncio.get_running_loop(),), daemon=True
            )
            self._reader.start()
        return await self._newest.get()

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        def offer(frame: av.VideoFrame) -> None:
            if self._newest.full():
                self._newest.get_nowait()
            self._newest.put_nowait(frame)

        with suppress(RuntimeError):  # the loop has closed
            try:
                began = uptime()
                for each in self._source:
                    t, picture = each.t - began, each.bgr()
                    scale = min(1, MAX_SIDE / max(picture.shape))
                    size = [max(2, int(side * scale) // 2 * 2) for side in picture.shape[1::-1]]
                    frame = av.VideoFrame.from_ndarray(
                        cv2.resize(picture, size).astype("u1"), "bgr24"
                    )
                    frame.pts, frame.time_base = round(t / CLOCK), CLOCK
                    loop.call_soon_threadsafe(offer, frame)
            finally:
                loop.call_soon_threadsafe(self.ended.set)


class FeedTrack(MediaStreamTrack):
    kind = "video"

    def __init__(self, feed: CameraFeed) -> None:
        super().__init__()
        self._feed = feed

    async def recv(self) -> av.VideoFrame:
        return await self._feed.next()
