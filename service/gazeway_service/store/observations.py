"""A recording's stored observations, and the frames and glances made of them."""

import json
import math
import zlib
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from gazeway_models import chunks
from gazeway_models.observation import Observation
from gazeway_service.schemas import Frame
from gazeway_service.store import looks, motion, timelines
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Chunk, Recording

PAGE = 16  # chunks read at a time


def pack(rows: list[Any]) -> bytes:
    return zlib.compress(json.dumps(rows, separators=(",", ":")).encode())


def unpack(content: bytes | None) -> list[Any]:
    return list(json.loads(zlib.decompress(content))) if content else []


def load(
    session: Session, recording_id: str, start: float = 0, end: float = math.inf
) -> Iterator[Observation]:
    """Those of the chunks that touch a period."""
    query = _touching(recording_id, start, end).execution_options(yield_per=PAGE)
    for _, content in session.execute(query):
        yield from chunks.decode(content)


def stored(
    database: Database, recording_id: str, start: float = 0, end: float = math.inf
) -> Iterator[tuple[float, bytes]]:
    """The chunks of a period, each with its start. No transaction stays open between them."""
    query, after = _touching(recording_id, start, end).limit(PAGE), -1.0
    while True:
        with database.read() as session:
            page = session.execute(query.where(Chunk.start > after)).all()
        for after, content in page:
            yield after, content
        if len(page) < PAGE:
            return


def _touching(recording_id: str, start: float, end: float) -> Select[float, bytes]:
    query = select(Chunk.start, Chunk.observations).order_by(Chunk.start)
    return query.where(Chunk.recording_id == recording_id, Chunk.end > start, Chunk.start < end)


def frames_after(session: Session, recording_id: str, t: float) -> Iterator[Frame]:
    """With the speeds that scoring applies."""
    recording = session.get_one(Recording, recording_id)
    [speeds] = motion.of_recordings(session, [recording]).values()
    withheld = timelines.withheld_in(session, recording)
    query = select(Chunk).where(Chunk.recording_id == recording_id, Chunk.end > t)
    for chunk in session.scalars(query.order_by(Chunk.start).execution_options(yield_per=PAGE)):
        run = speeds.apply(chunks.decode(chunk.observations))
        for seen, reading in zip(run, unpack(chunk.readings), strict=False):
            if seen.t > t and not timelines.is_within(withheld, seen.t):
                yield Frame.of(seen, *reading)


def has_erased(recording: Recording) -> bool:
    return any(start < (recording.duration or 0.001) for start, _ in recording.erased or ())


def cut_erased(session: Session, recording: Recording) -> None:
    """Take an erased driver's time out of the observations, frames, glances and yawns."""
    looks.cut_erased(session, recording)
    for start, end in recording.erased or ():
        touched = _touching(recording.id, start, end).with_only_columns(Chunk.start)
        for key in session.scalars(touched).all():
            chunk = session.get_one(Chunk, (recording.id, key))
            run, readings = chunks.decode(chunk.observations), unpack(chunk.readings)
            kept = [index for index, seen in enumerate(run) if not start <= seen.t < end]
            chunk.observations = chunks.encode([run[index] for index in kept])
            chunk.readings = pack([readings[index] for index in kept if readings])
        glances = unpack(recording.results.glances)
        recording.results.glances = pack([g for g in glances if not start <= g[1] < end])
        yawns = unpack(recording.results.yawns)
        recording.results.yawns = pack([y for y in yawns if not start <= y[0] < end])
