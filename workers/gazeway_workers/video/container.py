"""Opens a video file safely, and says plainly when it is not one."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from gazeway_models.errors import InputError

VideoPacket: TypeAlias = "av.Packet[VideoStream]"
MAX_PIXELS = 8192 * 4320
MAX_READ_ERRORS = 100
MAX_HELD = 16  # frames that a decoder may hold back to reorder them
MAX_STEP_BACK = 1.5  # seconds; a longer one is reordering or a jump of the clock
MAX_GAP = 60.0  # seconds without a frame, beyond which it is the clock that jumped
USUAL_FPS = 25  # as in FFmpeg, for a stream that states none
# Each of FFmpeg's demuxers that is let in, with its files' endings. None of them opens other files.
_FORMATS = {
    "mov": ".mp4 .m4v .mov .3gp",
    "matroska": ".mkv .webm",
    "avi": ".avi",
    "mpegts": ".ts .mts .m2ts",
    "mpeg": ".mpg .mpeg .ps .vob",
    "flv": ".flv",
    "asf": ".asf .wmv",
    "dhav": ".dav",
    "h264": ".h264 .264 .avc",
    "hevc": ".h265 .265 .hevc",
}
SUFFIXES = frozenset(" ".join(_FORMATS.values()).split())
# Without these, a playlist named .mp4 makes FFmpeg open other files and URLs.
_OPTIONS = {
    "format_whitelist": ",".join(_FORMATS),
    "protocol_whitelist": "none",
    "max_pixels": str(MAX_PIXELS),
}
# FFmpeg decodes a key frame to learn about a stream, which an MP4's index makes needless.
_NO_PROBE = {"skip_frame": "all"}


@contextmanager
def open_video(
    file: BinaryIO, track: int = 0, *, again: bool = False
) -> Iterator[tuple[InputContainer, VideoStream]]:
    """`again` is for a file that has passed these checks, and makes an MP4 open sooner."""
    if file.seek(0, io.SEEK_END) == 0:
        raise InputError("The file is empty.")
    file.seek(4)
    is_mp4 = file.read(4) == b"ftyp"
    file.seek(0)
    options = _OPTIONS | _NO_PROBE if again and is_mp4 else _OPTIONS
    try:
        container = av.open(file, "r", options=options, metadata_errors="replace")
    except av.FFmpegError as error:
        if is_mp4:
            raise InputError(
                "This MP4 has no index, which happens when a recording or a copy is cut off."
            ) from error
        raise InputError(
            "The file is not a video in MP4, MOV, MKV, WebM, AVI, MPEG-TS, MPEG-PS, FLV, ASF or "
            "DAV format, nor raw H.264 or H.265."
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


def check_video(path: Path) -> None:
    """So that a wrong file is refused before any model is fetched."""
    with path.open("rb") as file, open_video(file):
        pass


def too_large(width: int, height: int) -> str | None:
    return (
        f"A picture of {width}x{height} is larger than 8K." if width * height > MAX_PIXELS else None
    )


def video_tracks(container: InputContainer) -> list[VideoStream]:
    cover_art = av.stream.Disposition.attached_pic
    return [stream for stream in container.streams.video if not stream.disposition & cover_art]


def is_raw(stream: VideoStream) -> bool:
    """A bare stream, which has neither timestamps nor an index."""
    return stream.container.format.name in ("h264", "hevc")


def _is_counted(stream: VideoStream) -> bool:
    """A program stream stamps only the first of the frames that share one of its packs."""
    return is_raw(stream) or stream.container.format.name == "mpeg"


def stamped_in_turn(stream: VideoStream) -> bool:
    """Whether its packets say only when they are decoded, and not when they are shown."""
    return _is_counted(stream) or stream.container.format.name in ("avi", "asf", "dhav")


def frame_step(stream: VideoStream) -> int:
    """From one frame to the next by the header, in the stream's own units."""
    stated = stream.codec_context.framerate if _is_counted(stream) else stream.guessed_rate
    return round(1 / float((stream.time_base or 1) * (stated or USUAL_FPS)))


def packets(
    container: InputContainer, stream: VideoStream, first: int = 0
) -> Iterator[tuple[int, VideoPacket]]:
    """Each packet with its timestamp, read on past damage for as long as that leads anywhere.

    A raw stream is counted from `first`, and a program stream from the last packet with a stamp.
    """
    raw, counted, step = is_raw(stream), _is_counted(stream), frame_step(stream)
    following = first if raw else None
    for _ in range(MAX_READ_ERRORS):
        with suppress(av.InvalidDataError, av.PatchWelcomeError):
            for packet in container.demux(stream):
                if not packet.buffer_ptr:
                    return  # the end; past it, PyAV trips over any stream that turned up late
                stamp = packet.dts if counted or packet.pts is None else packet.pts
                if counted and (raw or stamp is None):
                    stamp = following
                if stamp is not None and packet.size:
                    following = stamp + step
                    yield stamp, packet
            return


class Splicer:
    """Closes up the timestamps where a camera's clock was set, or files were joined."""

    def __init__(self, stream: VideoStream) -> None:
        self._second, self._step = 1 / float(stream.time_base or 1), frame_step(stream)
        self._shift = 0
        self._highest: int | None = None
        self._decoded_at: int | None = None
        self.joins: list[int] = []

    def __call__(self, stamp: int, decoded_at: int | None) -> int:
        stamp += self._shift
        if self._highest is not None:
            jump = (stamp - self._highest) / self._second
            # At a low rate reordering spans seconds, but the times of decoding never go back.
            if decoded_at is None or self._decoded_at is None:
                reordered = self._highest - stamp <= MAX_HELD * self._step
            else:
                reordered = decoded_at >= self._decoded_at
            if jump >= MAX_GAP or (jump <= -MAX_STEP_BACK and not reordered):
                self._shift += self._highest + self._step - stamp
                self.joins.append(stamp := self._highest + self._step)
        self._highest = stamp if self._highest is None else max(stamp, self._highest)
        self._decoded_at = decoded_at
        return stamp
