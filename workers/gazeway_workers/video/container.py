"""Opens a video file safely, and says plainly when it is not one."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TypeAlias

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from gazeway_models.errors import InputError

VideoPacket: TypeAlias = "av.Packet[VideoStream]"
MAX_PIXELS = 8192 * 4320
# Without these, a playlist named .mp4 makes FFmpeg open other files and URLs.
_OPTIONS = {
    "format_whitelist": "mov,matroska,avi,mpegts",
    "protocol_whitelist": "none",
    "max_pixels": str(MAX_PIXELS),
}


@contextmanager
def open_video(file: BinaryIO) -> Iterator[tuple[InputContainer, VideoStream]]:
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
        cover_art = av.stream.Disposition.attached_pic
        stream = next((s for s in container.streams.video if not s.disposition & cover_art), None)
        if stream is None:
            raise InputError("The file has no video track.")
        if stream.codec_context is None:
            raise InputError("The video's codec is not one that can be decoded.")
        if stream.width * stream.height > MAX_PIXELS:
            raise InputError(f"A picture of {stream.width}x{stream.height} is larger than 8K.")
        stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
        stream.codec_context.thread_count = 1
        yield container, stream


def packets(container: InputContainer, stream: VideoStream) -> Iterator[tuple[int, VideoPacket]]:
    """Each packet with its timestamp, up to the end or the point where the file breaks off."""
    try:
        for packet in container.demux(stream):
            stamp = packet.pts if packet.pts is not None else packet.dts
            if stamp is not None and packet.size:
                yield stamp, packet
    except av.InvalidDataError:
        return
