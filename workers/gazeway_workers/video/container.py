"""Opens a video file safely, and says plainly when it is not one."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, TypeAlias

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from gazeway_models.errors import InputError

VideoPacket: TypeAlias = "av.Packet[VideoStream]"
SUFFIXES = {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".ts", ".mts", ".m2ts"}
MAX_PIXELS = 8192 * 4320
MAX_READ_ERRORS = 100
MAX_REORDERING = 1.5  # seconds by which a frame may come before one that was stored earlier
MAX_GAP = 60.0  # seconds without a frame, beyond which it is the clock that jumped
# Without these, a playlist named .mp4 makes FFmpeg open other files and URLs.
_OPTIONS = {
    "format_whitelist": "mov,matroska,avi,mpegts",
    "protocol_whitelist": "none",
    "max_pixels": str(MAX_PIXELS),
}


@contextmanager
def open_video(file: BinaryIO, track: int = 0) -> Iterator[tuple[InputContainer, VideoStream]]:
    if file.seek(0, io.SEEK_END) == 0:
        raise InputError("The file is empty.")
    file.seek(0)
    try:
        container = av.open(file, "r", options=_OPTIONS, metadata_errors="replace")
    except av.FFmpegError as error:
        file.seek(4)
        if file.read(4) == b"ftyp":
            raise InputError(
                "This MP4 has no index, which happens when a recording or a copy is cut off."
            ) from error
        raise InputError(
            "The file is not a video in MP4, MOV, MKV, WebM, AVI or MPEG-TS format."
        ) from error
    with container:
        if not (tracks := video_tracks(container)):
            raise InputError("The file has no video track.")
        stream = tracks[track]
        if stream.codec_context is None:
            raise InputError("The video's codec is not one that can be decoded.")
        if refusal := too_large(stream.width, stream.height):
            raise InputError(refusal)
        stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
        stream.codec_context.thread_count = 1
        yield container, stream


def too_large(width: int, height: int) -> str | None:
    return (
        f"A picture of {width}x{height} is larger than 8K." if width * height > MAX_PIXELS else None
    )


def video_tracks(container: InputContainer) -> list[VideoStream]:
    cover_art = av.stream.Disposition.attached_pic
    return [stream for stream in container.streams.video if not stream.disposition & cover_art]


def packets(container: InputContainer, stream: VideoStream) -> Iterator[tuple[int, VideoPacket]]:
    """Each packet with its timestamp, read on past damage for as long as that leads anywhere."""
    for _ in range(MAX_READ_ERRORS):
        with suppress(av.InvalidDataError, av.PatchWelcomeError):
            for packet in container.demux(stream):
                stamp = packet.pts if packet.pts is not None else packet.dts
                if stamp is not None and packet.size:
                    yield stamp, packet
            return


class Splicer:
    """Closes up the timestamps where a camera's clock was set, or files were joined."""

    def __init__(self, stream: VideoStream) -> None:
        self._second = 1 / float(stream.time_base or 1)
        self._step = round(self._second / float(stream.guessed_rate or 25))
        self._shift = 0
        self._highest: int | None = None
        self.joins: list[int] = []

    def __call__(self, stamp: int) -> int:
        stamp += self._shift
        if self._highest is not None:
            jump = (stamp - self._highest) / self._second
            if not -MAX_REORDERING < jump < MAX_GAP:
                self._shift += self._highest + self._step - stamp
                self.joins.append(stamp := self._highest + self._step)
        self._highest = stamp if self._highest is None else max(stamp, self._highest)
        return stamp
