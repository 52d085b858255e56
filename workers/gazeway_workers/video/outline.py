"""A video file without its pictures and sound: its index, its tags and its GPS.

That is all that dating a clip needs, and a small part of an MP4. Other formats mix the two.
"""

import io
import os
import struct
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from gazeway_workers.video.container import open_video

Range = tuple[int, int]  # of bytes, from the first up to the end
HEAD = 2**16  # bytes that usually hold all of an MP4 that comes before its pictures
MAX_RANGES = 20_000  # a fix a second for over five hours
HEADERS = 384  # bytes beside the tracks. FFmpeg writes about 270, which leaves room for no GPS log
MAX_BOXES = 32  # in a row; such a file has a handful
_BLOCK = 2**20


def outline(file: BinaryIO) -> list[Range]:
    """Of a file that has at least `around_pictures` in place."""
    size = file.seek(0, io.SEEK_END)
    with open_video(file) as (container, _):
        is_mp4 = container.format.name.startswith("mov,")
        streams = [*container.streams.video, *container.streams.audio] if is_mp4 else []
        samples = sorted((e.pos, e.pos + e.size) for s in streams for e in s.index_entries)
    between = _between(samples, size)
    return between if len(between) <= MAX_RANGES else [(0, size)]


def is_bare(file: BinaryIO) -> bool:
    """Whether it is an MP4 with no room for anything but pictures, sound and their index."""
    spare = outline(file)
    tracks = [
        track
        for index in _boxes(file, b"moov", (0, file.seek(0, io.SEEK_END)))
        for track in _boxes(file, b"trak", index)
    ]
    return sum(b - a for a, b in spare) - sum(b - a for a, b in tracks) <= HEADERS


def _boxes(file: BinaryIO, wanted: bytes, within: Range) -> Iterator[Range]:
    """The contents of those of one type, among the first of a row."""
    at, end = within
    for _ in range(MAX_BOXES):
        if at + 16 > end or (box := _box_at(file, at))[1] < 8:
            return
        if box[0] == wanted:
            yield at + 8, min(end, at + box[1])
        at += box[1]


def _box_at(file: BinaryIO, at: int) -> tuple[bytes, int]:
    """Its type and its length."""
    file.seek(at)
    length, kind, large = struct.unpack(">I4sQ", file.read(16))
    return kind, large if length == 1 else length


def around_pictures(file: BinaryIO, held: Sequence[Range]) -> list[Range]:
    """What FFmpeg needs to open it, as far as the parts that are `held` can tell.

    An MP4 is a row of boxes, each led by its size and type. Its pictures are in `mdat`.
    """
    size, at = file.seek(0, io.SEEK_END), 0
    while at + 16 <= size:
        if not holds(held, [(0, at + 16)]):
            return [(0, min(size, at + HEAD))]
        kind, length = _box_at(file, at)
        if length < 8 or (not at and kind != b"ftyp"):
            break
        if kind == b"mdat":
            return _between([(at + 16, at + length)], size)
        at += length
    return [(0, size)]


def holds(held: Sequence[Range], wanted: Sequence[Range]) -> bool:
    return joined([*held, *wanted]) == joined(held)


def joined(ranges: Iterable[Range]) -> list[Range]:
    """In order, with those that touch made one."""
    found: list[Range] = []
    for start, end in sorted(ranges):
        if found and start <= found[-1][1]:
            found[-1] = found[-1][0], max(end, found[-1][1])
        else:
            found.append((start, end))
    return found


def blocks_of(ranges: Iterable[Range]) -> Iterator[Range]:
    """The same bytes, in pieces that are small enough to hold."""
    for start, end in ranges:
        yield from ((at, min(end, at + _BLOCK)) for at in range(start, end, _BLOCK))


@contextmanager
def with_holes(size: int, pieces: Iterable[tuple[int, bytes]]) -> Iterator[Path]:
    """A temporary file with each piece at its place. The rest reads as zeros, and takes no room."""
    on_linux = sys.platform == "linux"  # where it needs no name, so a killed worker leaves nothing
    with tempfile.TemporaryFile() if on_linux else tempfile.NamedTemporaryFile() as copy:
        copy.truncate(size)
        for at, content in pieces:
            copy.seek(at)
            copy.write(content)
        copy.flush()
        yield Path(f"/proc/{os.getpid()}/fd/{copy.fileno()}" if on_linux else copy.name)


def _between(taken: Iterable[Range], size: int) -> list[Range]:
    edges = [0, *(min(size, max(0, at)) for each in joined(taken) for at in each), size]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]
