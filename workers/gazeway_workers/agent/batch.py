"""A batch: what an agent sends to become one recording.

It is its version in one byte, a line of JSON that lists its parts, and then their bytes. A reader
skips the fields, kinds of part and signals that it does not know, so none of those needs a new
version.
"""

import json
import zlib
from collections.abc import Iterable
from itertools import accumulate, groupby
from typing import Annotated

import numpy as np
from pydantic import Field, StringConstraints, ValidationError

from gazeway_models import chunks
from gazeway_models.attention.near_misses import PER_MINUTE, Moment
from gazeway_models.errors import InputError, describe
from gazeway_models.observation import Observation, Seat
from gazeway_models.signals.columns import Columns, declared_only
from gazeway_models.zones.forest import POINTS
from gazeway_models.zones.sets import ZoneName
from gazeway_workers.cards.details import FileDetails
from gazeway_workers.clips.moments import Stills
from gazeway_workers.message import Message

MEDIA_TYPE = "application/vnd.gazeway.batch"
VERSION = 1
MAX_SECONDS = 3600
CHUNK_SECONDS = 60.0
MAX_HEADER_BYTES = 2_000_000  # with an hour of speeds, at ten a second
MAX_CHUNK_BYTES = 5_000_000  # inflated: a minute at 120 frames a second, with landmarks
MAX_CHUNK_ROWS = 15_000
MAX_ROWS, ROWS_A_SECOND = 10_000, 60  # a batch may have the sum: a second look takes every frame
MAX_STILL_BYTES = 200_000
STILLS_A_MINUTE = 2 * PER_MINUTE  # near misses, and as many events
STILLS_BYTES = 16 * 2**20  # half of the body that a gateway takes

Estimator = Annotated[str, StringConstraints(max_length=80, pattern=r"^[\w.-]+$")]
Text = Annotated[str, StringConstraints(max_length=300, pattern=r"^[^\x00]*$")]


class Viewing(Message):
    """How the pictures were read."""

    estimator: Estimator
    seat: Seat
    mirrored: bool


class About(FileDetails):
    """A camera's batch has `started_at`, and a file's has its `claims` instead."""

    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")
    """Of the video file, or anything else that no other batch has. It tells a repeat."""
    camera: Viewing
    started_at: float | None = Field(default=None, gt=0, lt=1e10)
    duration: float = Field(gt=0, le=MAX_SECONDS)


class _Part(Message):
    kind: str  # `chunk` or `still`
    t: float = Field(ge=0, le=MAX_SECONDS)
    zone: ZoneName | None = None
    size: int = Field(ge=1)


class _Header(About):
    parts: list[_Part]


def pack(about: About, observations: Iterable[Observation], stills: Stills) -> bytes:
    """Times count from the batch's start. Stills past the limits are left out."""
    parts: list[tuple[str, float, str | None, bytes]] = [
        ("chunk", minute * CHUNK_SECONDS, None, chunks.encode(list(run)))
        for minute, run in groupby(observations, lambda seen: seen.t // CHUNK_SECONDS)
    ]
    fitting = [item for item in stills.items() if len(item[1]) <= MAX_STILL_BYTES]
    fitting = fitting[: _most_stills(about)]
    totals = accumulate(len(jpeg) for _, jpeg in fitting)
    parts += [
        ("still", *moment, jpeg)
        for (moment, jpeg), total in zip(fitting, totals, strict=True)
        if total <= STILLS_BYTES
    ]
    listed = [_Part(kind=kind, t=t, zone=zone, size=len(data)) for kind, t, zone, data in parts]
    line = _Header(**dict(about), parts=listed).model_dump_json(exclude_defaults=True).encode()
    return b"".join([bytes([VERSION]), line, b"\n", *(part[-1] for part in parts)])


class Unpacked:
    """A batch that has been checked, with its chunks as this version stores them."""

    def __init__(self, content: bytes) -> None:
        header, at = _header_of(content)
        self.about: About = header
        self.chunks: dict[float, bytes] = {}
        self.stills: Stills = {}
        self.shows_driver = False
        self._room = MAX_ROWS + ROWS_A_SECOND * header.duration
        for part in header.parts:
            data, at = content[at : at + part.size], at + part.size
            if part.kind == "chunk":
                self._add_chunk(part.t, data)
            elif part.kind == "still":
                self._add_still(part, data)
        if not self.chunks:
            raise InputError("The batch has no observations.")

    def _add_chunk(self, start: float, content: bytes) -> None:
        if start % CHUNK_SECONDS or start in self.chunks:
            raise InputError("Each chunk of a batch must begin at a whole minute of its own.")
        columns, shapes = read_chunk(content)
        times, end = columns["t"], min(start + CHUNK_SECONDS, self.about.duration)
        if (room := self._room - len(times)) < 0:
            raise InputError(f"A batch may have {ROWS_A_SECOND} observations a second.")
        if not (start <= times[0] and times[-1] < end and (np.diff(times) > 0).all()):
            raise InputError("A chunk's times must rise, within its minute and the duration.")
        self.chunks[start] = chunks.encode_columns(columns, shapes)
        self._room = room
        self.shows_driver |= bool(np.isfinite(columns.get("gaze_yaw", ())).any())

    def _add_still(self, part: _Part, jpeg: bytes) -> None:
        if not jpeg.startswith(b"\xff\xd8\xff") or len(jpeg) > MAX_STILL_BYTES:
            raise InputError(f"A still must be a JPEG of {MAX_STILL_BYTES:,} bytes at most.")
        if not part.zone or part.t > self.about.duration or part.t in {m.t for m in self.stills}:
            raise InputError("A still needs a zone, and a time of its own within the duration.")
        if len(self.stills) == _most_stills(self.about):
            raise InputError(f"A batch may have {STILLS_A_MINUTE} stills a minute.")
        self.stills[Moment(part.t, part.zone)] = jpeg


def read_chunk(content: bytes) -> tuple[Columns, dict[int, np.ndarray]]:
    """The columns and landmarks of one that came from outside, with at least one row."""
    damaged = InputError("A chunk of observations is empty, damaged or too large.")
    try:
        inflating = zlib.decompressobj()
        line = inflating.decompress(content[1:], MAX_CHUNK_BYTES).partition(b"\n")[0]
        rows = json.loads(line[:MAX_HEADER_BYTES])["rows"] if inflating.eof else 0
        if not 0 < rows <= MAX_CHUNK_ROWS:
            raise damaged
        with np.errstate(all="raise"):
            columns, shapes = chunks.decode_columns(content)
            columns = declared_only(columns)
    except InputError:
        raise
    except Exception as error:  # its own header says how to read it, so damage can raise anything
        raise damaged from error
    fitting = (0 <= row < rows and points.shape == (POINTS, 2) for row, points in shapes.items())
    if not (all(fitting) and np.isfinite(columns["t"]).all()):
        raise damaged
    return columns, shapes


def as_text(text: str) -> str:
    """As a `Text`. A file's name can hold bytes that are no characters."""
    return text.encode(errors="replace").decode().replace("\0", "")[:300]


def _header_of(content: bytes) -> tuple[_Header, int]:
    """With the place at which the parts begin."""
    if content[:1] != bytes([VERSION]):
        raise InputError(f"This is not a batch of version {VERSION}; upgrade the server first.")
    if (end := content.find(b"\n", 0, MAX_HEADER_BYTES)) < 0:
        raise InputError("The batch's header is cut off or too long.")
    try:
        header = _Header.model_validate_json(content[1:end])
    except ValidationError as error:
        raise InputError(f"In the batch's header, {describe(error.errors())}") from error
    if end + 1 + sum(part.size for part in header.parts) != len(content):
        raise InputError("The batch is not as long as its header says.")
    return header, end + 1


def _most_stills(about: About) -> int:
    return STILLS_A_MINUTE * (int(about.duration // 60) + 2)
