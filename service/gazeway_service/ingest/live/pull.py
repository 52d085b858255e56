"""Reads a camera's stream from MediaMTX, still compressed. It stands where a `Peer` does."""

import asyncio
import logging
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from threading import Thread

import av

from gazeway_service.ingest.live.clock import CLOCK_RATE, StreamClock
from gazeway_service.ingest.live.codecs import Packet
from gazeway_workers.queue.frames import Codec

CODECS: dict[str, Codec] = {"H264": "H264", "H265": "H265", "VP8": "VP8"}  # by MediaMTX's names
TIMEOUT = 30.0  # seconds, as for any stream that falls silent
# FFmpeg would otherwise hold back the first seconds, and decode them to learn what they are.
_OPTIONS = {
    "rtsp_transport": "tcp",
    "allowed_media_types": "video",
    "codec_whitelist": "none",
    "probesize": "32",
    "fpsprobesize": "0",
}

log = logging.getLogger(__name__)


class Pull:
    def __init__(self, address: str, track: str) -> None:
        self._address, self._codec = address, CODECS[track]
        self.on_message: Callable[[str | bytes], None] = lambda _: None
        self.ended = asyncio.Event()

    async def receive(self, use: Callable[[float, Packet], None]) -> None:
        loop, clock = asyncio.get_running_loop(), StreamClock()
        frames = asyncio.Queue[tuple[int, Packet] | None]()

        def read() -> None:
            with suppress(RuntimeError), closing(self._frames()) as coming:  # the loop has closed
                try:
                    for frame in coming:
                        if self.ended.is_set():
                            break
                        loop.call_soon_threadsafe(frames.put_nowait, frame)
                except av.FFmpegError as error:  # not itself, which has the address with its secret
                    log.info("A camera's stream broke off: %s", error.strerror)
                finally:
                    loop.call_soon_threadsafe(frames.put_nowait, None)

        Thread(target=read, daemon=True).start()
        while frame := await frames.get():
            use(clock.time_of(frame[0], time.monotonic()), frame[1])

    async def add_candidates(self, lines: list[str]) -> None:
        """Only WebRTC has any."""

    def ask_for_key(self) -> None:
        """These protocols have no way to."""

    def send(self, message: dict[str, object]) -> None:
        """Nor a way back to the cab."""

    async def close(self) -> None:
        self.ended.set()
        self.on_message = lambda _: None

    def _frames(self) -> Generator[tuple[int, Packet], None, None]:
        """From the first key frame on, each with its timestamp."""
        with av.open(
            self._address,
            format="rtsp",
            options=_OPTIONS,
            timeout=TIMEOUT,
            metadata_errors="ignore",
        ) as container:
            stream, begun = container.streams.video[0], False
            # A camera may give its parameter sets only once, and each new worker needs them.
            sets = stream.codec_context.extradata or b""
            for packet in container.demux(stream):
                if packet.size and (begun := begun or packet.is_keyframe):
                    stamp = round((packet.pts or 0) * packet.time_base * CLOCK_RATE)
                    key = packet.is_keyframe
                    yield stamp, Packet(self._codec, sets * key + bytes(packet), key)
