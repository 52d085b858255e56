"""The vehicle's pictures, from a camera, an RTSP address or a file, as a WebRTC track."""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import count
from pathlib import Path
from threading import Thread

import av
import cv2
import numpy as np
from aiortc import MediaStreamTrack

from gazeway_models.errors import InputError
from gazeway_models.observation import tick_of
from gazeway_workers.video.decode import pictures
from gazeway_workers.video.frame import Frame
from gazeway_workers.video.plan import plan_video
from gazeway_workers.watcher import STEADY_FPS

MAX_SIDE = 1280
CLOCK = Fraction(1, 90_000)
Pictures = Iterator[tuple[float, np.ndarray]]

log = logging.getLogger(__name__)


def open_source(source: str, loop: bool) -> Pictures:
    """A file is checked at once. A camera or an address is opened again whenever it fails."""
    if source.isdigit() or source.startswith(("/dev/video", "rtsp://", "rtsps://")):
        return _reopening(source)
    with Path(source).open("rb") as file:
        plan = plan_video(file)

    def play() -> Pictures:
        began, whole = time.monotonic(), replace(plan.segments[0], end=plan.duration)
        for turn in count() if loop else [0]:
            with Path(source).open("rb") as file:
                for t, picture in pictures(file, [whole], STEADY_FPS):
                    t += turn * plan.duration
                    time.sleep(max(0, began + t - time.monotonic()))
                    yield t, picture

    return play()


class Feed:
    """Reads on through a lost connection, and holds only the newest picture."""

    def __init__(self, source: Pictures) -> None:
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
                for t, picture in self._source:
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

    def __init__(self, feed: Feed) -> None:
        super().__init__()
        self._feed = feed

    async def recv(self) -> av.VideoFrame:
        return await self._feed.next()


def _reopening(source: str) -> Pictures:
    """The gateway analyses ten frames a second, so more would only cost mobile data."""
    began, last = time.monotonic(), -1
    while True:
        try:
            for picture in _rtsp(source) if source.startswith("rtsp") else _device(source):
                if (tick := tick_of(t := time.monotonic() - began, STEADY_FPS)) > last:
                    last = tick
                    yield t, picture
        except (av.FFmpegError, InputError, OSError) as error:
            # Not the error itself, which would print the address with its password.
            log.warning("The camera cannot be read (%s).", getattr(error, "strerror", error))
        time.sleep(2)


def _rtsp(address: str) -> Iterator[np.ndarray]:
    options = {"rtsp_transport": "tcp", "allowed_media_types": "video"}
    with av.open(address, options=options, timeout=5) as container:
        yield from (Frame(0, frame).bgr() for frame in container.decode(video=0))


def _device(name: str) -> Iterator[np.ndarray]:
    capture = cv2.VideoCapture(int(name) if name.isdigit() else name)
    try:
        while (result := capture.read())[0]:
            yield result[1]
        raise InputError("it gives no picture")
    finally:
        capture.release()
