"""A recording's stored observations, and the frames and glances made of them."""

import json
import zlib
from collections.abc import Iterator
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models import chunks
from gazeway_models.observation import Observation
from gazeway_service.shapes import Frame
from gazeway_service.store.tables import Chunk


def pack(rows: list[Any]) -> bytes:
    return zlib.compress(json.dumps(rows, separators=(",", ":")).encode())


def unpack(content: bytes | None) -> list[Any]:
    return list(json.loads(zlib.decompress(content))) if content else []


def load(
    session: Session, recording_id: str, start: float, end: float
) -> dict[float, list[Observation]]:
    """The chunks that touch a period, by their start."""
    query = select(Chunk.start, Chunk.observations).order_by(Chunk.start)
    query = query.where(Chunk.recording_id == recording_id, Chunk.end > start, Chunk.start < end)
    return {at: chunks.decode(content) for at, content in session.execute(query)}


def frames_after(session: Session, recording_id: str, t: float) -> Iterator[Frame]:
    query = select(Chunk).where(Chunk.recording_id == recording_id, Chunk.end > t)
    for chunk in session.scalars(query.order_by(Chunk.start).execution_options(yield_per=8)):
        for seen, reading in zip(
            chunks.decode(chunk.observations), unpack(chunk.readings), strict=False
        ):
            if seen.t > t:
                yield Frame.of(seen, *reading)
