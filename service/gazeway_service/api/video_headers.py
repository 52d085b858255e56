"""Reads a video's size and length from its header as it arrives, to refuse it before it is kept.

It runs in the gateway, so it uses no FFmpeg and holds little. What it cannot make out is let
through: the worker has the last word.

PyAV cannot do this. It opens an MP4 only with all of its index, which for a day of video is many
megabytes and takes some 200 MB in memory, and it would parse that in C in the gateway's process.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress

from fastapi import HTTPException

from gazeway_workers.video.container import MAX_GAP, too_large
from gazeway_workers.video.plan import MAX_SECONDS

WINDOW = 256 * 1024  # bytes held
_MP4_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
_MKV_MAGIC = b"\x1a\x45\xdf\xa3"
_MKV_TO_VIDEO = (0x18538067, 0x1654AE6B, 0xAE, 0xE0)  # Segment, Tracks, TrackEntry, Video
_MKV_WIDTH, _MKV_HEIGHT = 0xB0, 0xBA
_ASF_MAGIC = bytes.fromhex("3026b2758e66cf11a6d900aa0062ce6c")
_ASF_VIDEO = bytes.fromhex("c0ef19bc4d5bcf11a8fd00805f5c442b")  # begins a stream's properties
_FLV_SIZE = (b"\x00\x05width\x00", b"\x00\x06height\x00")  # in onMetaData, before a double each


class HeaderCheck:
    """Raises HTTPException for a video beyond the limits."""

    def __init__(self) -> None:
        self._received = 0
        self._wanted: int | None = 0  # where in the file the window begins
        self._window = bytearray()

    def feed(self, piece: bytes | bytearray) -> None:
        start, self._received = self._received, self._received + len(piece)
        while self._wanted is not None:
            first = self._wanted + len(self._window) - start
            self._window += piece[first : first + WINDOW - len(self._window)]
            if len(self._window) < WINDOW:
                return
            self.finish()

    def finish(self) -> None:
        at, head, self._wanted = self._wanted or 0, bytes(self._window), None
        self._window.clear()
        with suppress(struct.error, LookupError, StopIteration, ArithmeticError, ValueError):
            if at or head[4:8] in _MP4_FIRST_BOXES:
                if (skip := _mp4(head)) >= WINDOW:  # its index follows the pictures
                    self._wanted = at + skip
            elif head.startswith(_MKV_MAGIC):
                _matroska(head)
            elif head[8:12] == b"AVI ":
                microseconds, frames, width, height = struct.unpack_from("<I12xI12xII", head, 32)
                _judge(width, height, frames * microseconds / 1e6)
            elif head.startswith(_ASF_MAGIC):
                _judge(*struct.unpack_from("<II", head, head.index(_ASF_VIDEO) + 54))
            elif head.startswith(b"FLV\x01"):
                size = (struct.unpack_from(">d", head, head.index(k) + len(k)) for k in _FLV_SIZE)
                width, height = (int(length) for [length] in size)
                _judge(width, height)


def _judge(width: int, height: int, seconds: float = 0) -> None:
    if refusal := too_large(width, height):
        raise HTTPException(413, refusal)
    if seconds > MAX_SECONDS:
        raise HTTPException(413, f"The video is {seconds / 3600:.1f} hours long; 24 is the most.")


def _mp4(head: bytes) -> int:
    """Judge the first video track, or return how far on the next box lies."""
    end = 0
    for kind, body, box_end in _boxes(head):
        if kind != b"moov":
            end = box_end
            continue
        for media in _inside(body, b"trak", b"mdia"):
            if next(_inside(media, b"hdlr"))[8:12] == b"vide":
                header, table = (
                    next(_inside(media, b"mdhd")),
                    next(_inside(media, b"minf", b"stbl")),
                )
                [unit] = struct.unpack_from(">I", header, 20 if header[0] else 12)
                times = next(_inside(table, b"stts"))
                runs = struct.iter_unpack(">II", times[8 : len(times) // 8 * 8])
                # A longer step is a jump of the camera's clock, which is closed up.
                seconds = sum(n * step / unit for n, step in runs if step / unit < MAX_GAP)
                width, height = struct.unpack_from(">HH", next(_inside(table, b"stsd")), 40)
                _judge(width, height, seconds)
                break
        return 0
    return end


def _boxes(content: bytes) -> Iterator[tuple[bytes, bytes, int]]:
    """Each box's type, as much of its body as there is, and its end."""
    at = 0
    while at + 16 <= len(content):
        size, kind, large = struct.unpack_from(">I4sQ", content, at)
        size, header = (large, 16) if size == 1 else (size, 8)
        if size < header:
            return
        yield kind, content[at + header : at + size], at + size
        at += size


def _inside(content: bytes, kind: bytes, *deeper: bytes) -> Iterator[bytes]:
    for body in (body for found, body, _ in _boxes(content) if found == kind):
        yield from _inside(body, *deeper) if deeper else [body]


def _matroska(head: bytes) -> None:
    """Its duration counts a late start and any jump of the clock, so it is no ground to refuse."""
    bodies = iter([head])
    for wanted in _MKV_TO_VIDEO:
        bodies = _children(bodies, wanted)
    video = dict(_elements(next(bodies)))
    _judge(*(int.from_bytes(video[key][:4]) for key in (_MKV_WIDTH, _MKV_HEIGHT)))


def _children(parents: Iterator[bytes], wanted: int) -> Iterator[bytes]:
    return (body for parent in parents for key, body in _elements(parent) if key == wanted)


def _elements(content: bytes) -> Iterator[tuple[int, bytes]]:
    """An id and a size each take one byte more than they have leading zero bits."""
    at = 0
    while at < len(content):
        size_at = at + 9 - content[at].bit_length()
        length = 9 - content[size_at].bit_length()
        size = int.from_bytes(content[size_at : size_at + length]) & ((1 << 7 * length) - 1)
        body_at = size_at + length
        yield int.from_bytes(content[at:size_at]), content[body_at : body_at + size]
        at = body_at + size
