"""Ten frames a second from a camera, an RTSP address or a file that plays as one.

Each frame's time is the machine's uptime.
"""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

import av
import cv2

from gazeway_models.errors import InputError
from gazeway_models.observation import tick_of
from gazeway_workers.agent.clock import uptime
from gazeway_workers.clips.watcher import STEADY_FPS
from gazeway_workers.video.decode import frames, undamaged
from gazeway_workers.video.frame import Frame
from gazeway_workers.video.plan import plan_video

MAX_LAG = 2.0  # seconds behind its arrival, beyond which it is the camera's clock that is off
# Asked of a USB camera, which takes the nearest that it has. Left alone it gives 640x480, in which
# an eye is a few pixels. USB 2 carries this size at a full rate only as MJPEG.
DEVICE_SIZE = 1280, 720
# TCP loses no packets, but some cameras have only UDP.
_RTSP = {"rtsp_flags": "prefer_tcp", "allowed_media_types": "video"}


def is_camera(source: str) -> bool:
    return source.isdigit() or source.startswith(("/dev/video", "/dev/v4l/", "rtsp://", "rtsps://"))


def open_source(source: str, loop: bool, complain: Callable[[str], None]) -> Iterator[Frame]:
    """A file is checked at once. A camera or an address is opened again whenever it fails."""
    if is_camera(source):
        return _reopening(source, complain)
    with Path(source).open("rb") as file:
        plan = plan_video(file)

    def play() -> Iterator[Frame]:
        began, whole = uptime(), replace(plan.segments[0], end=plan.duration)
        for turn in count() if loop else [0]:
            with Path(source).open("rb") as file:
                for frame in frames(file, [whole], STEADY_FPS):
                    t = began + frame.t + turn * plan.duration
                    time.sleep(max(0, t - uptime()))
                    yield replace(frame, t=t)

    return play()


def _reopening(source: str, complain: Callable[[str], None]) -> Iterator[Frame]:
    last = -1

    def wanted(t: float) -> bool:
        nonlocal last
        before, last = last, max(last, tick_of(t, STEADY_FPS))
        return last > before

    while True:
        try:
            yield from (_rtsp if source.startswith("rtsp") else _device)(source, wanted)
        except (av.FFmpegError, InputError, OSError) as error:
            # Not the error itself, which would print the address with its password.
            complain(f"The camera cannot be read ({getattr(error, 'strerror', error)}).")
        time.sleep(2)


def _rtsp(address: str, wanted: Callable[[float], bool]) -> Iterator[Frame]:
    """Frames come in bunches, so each keeps the camera's own time, from the earliest to arrive."""
    origin = math.inf
    with av.open(address, options=_RTSP, timeout=5, metadata_errors="replace") as container:
        if not container.streams.video:
            raise InputError("it sends no video")
        stream = container.streams.video[0]
        for _, frame in undamaged(stream, (p for p in container.demux(stream) if p.size)):
            now, own = uptime(), frame.time or 0.0
            if not 0 <= now - own - origin <= MAX_LAG:
                origin = now - own
            if wanted(origin + own):
                yield Frame(origin + own, frame)


def _device(name: str, wanted: Callable[[float], bool]) -> Iterator[Frame]:
    capture = cv2.VideoCapture(int(name) if name.isdigit() else name)
    try:
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, DEVICE_SIZE[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, DEVICE_SIZE[1])
        while capture.grab():
            if wanted(t := uptime()) and (result := capture.retrieve())[0]:
                yield Frame(t, av.VideoFrame.from_ndarray(result[1].astype("u1"), "bgr24"))
        raise InputError("it gives no picture")
    finally:
        capture.release()
