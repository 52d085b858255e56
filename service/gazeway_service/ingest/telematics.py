"""Lays a telematics export over its vehicles' timelines."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import partial

from sqlalchemy import ColumnElement, delete, insert, select
from sqlalchemy.orm import Session

from gazeway_models.files.exports import Piece, Track
from gazeway_service.store import audit, fleets, lifecycle, motion, timelines, watches
from gazeway_service.store.tables import Key, Recording, Vehicle, VehicleSpeeds, new_id
from gazeway_service.store.timelines import Period

AT_ONCE = 50  # pieces: a few hundredths of a second, if each has a recording in every minute


@dataclass(frozen=True)
class _Change:
    """A piece to add, or the id of a stored one that goes."""

    track: Track
    period: Period
    piece: Piece | str


def writes_of(
    session: Session, key: Key, tracks: Sequence[Track], new_vehicles: Set[str]
) -> list[Callable[[Session], None]]:
    """The session only reads. What is replaced goes last, so stopping early loses no speed."""
    changes: list[_Change] = []
    for track, stored in _with_stored(session, key.fleet_id, tracks):
        changes += (_Change(track, (piece.start, piece.end), piece) for piece in track.pieces)
        replaced = (row for row in stored if _replaces(track, row))
        changes += (_Change(track, (row.start, row.end), row.id) for row in replaced)
    return [
        partial(_store, key, changes[at : at + AT_ONCE], new_vehicles)
        for at in range(0, len(changes), AT_ONCE)
    ]


def remove(session: Session, fleet_id: str, vehicle_id: str, start: float, end: float) -> None:
    """Every piece that touches the period goes whole."""
    rows = VehicleSpeeds
    doomed = delete(rows).where(motion.touching(fleet_id, vehicle_id, start, end))
    _rescore(
        session, fleet_id, vehicle_id, session.execute(doomed.returning(rows.start, rows.end)).all()
    )


def recordings_in(fleet_id: str, vehicle_id: str, start: float, end: float) -> ColumnElement[bool]:
    its = timelines.drives(fleet_id) & (Recording.vehicle_id == vehicle_id)
    return its & timelines.during(start, end)


def _with_stored(
    session: Session, fleet_id: str, tracks: Sequence[Track]
) -> Iterator[tuple[Track, list[VehicleSpeeds]]]:
    """Each track that has speeds, with the stored pieces that it might replace."""
    by_vehicle, rows = {track.vehicle_id: track for track in tracks if track.pieces}, VehicleSpeeds
    for names in fleets.in_batches(by_vehicle.keys()):
        batch = [by_vehicle[name] for name in names]
        edges = [t for track in batch for t in track.period or ()]
        near = rows.start.between(min(edges), max(edges)) | (rows.sha256 == batch[0].sha256)
        query = select(rows).filter_by(fleet_id=fleet_id).where(rows.vehicle_id.in_(names), near)
        stored = defaultdict(list)
        for row in session.scalars(query.order_by(rows.start)):
            stored[row.vehicle_id].append(row)
        yield from ((track, stored[track.vehicle_id]) for track in batch)


def _replaces(track: Track, row: VehicleSpeeds) -> bool:
    """Its own earlier reading, such as one in the wrong zone, or that of an export that grows."""
    piece = track.pieces[bisect_right(track.pieces, row.start, key=lambda p: p.start) - 1]
    grown = piece.start <= row.start <= row.end <= piece.end and piece.points >= row.points
    return row.sha256 == track.sha256 or grown


def _store(key: Key, changes: Sequence[_Change], new_vehicles: Set[str], session: Session) -> None:
    periods, added, gone = defaultdict(list), [], []
    for change in changes:
        track = change.track
        periods[track.vehicle_id].append(change.period)
        if isinstance(change.piece, str):
            gone.append(change.piece)
            continue
        owner = {"fleet_id": key.fleet_id, "vehicle_id": track.vehicle_id, "sha256": track.sha256}
        added.append(vars(change.piece) | owner | {"id": new_id()})
        if change.piece is track.pieces[0]:
            audit.add(session, key, "imported_telematics", track.vehicle_id)
    fleets.add_missing(session, key.fleet_id, set(), periods.keys() & new_vehicles)
    if added:
        session.execute(insert(VehicleSpeeds), added)
    session.execute(delete(VehicleSpeeds).where(VehicleSpeeds.id.in_(gone)))
    for vehicle_id in with_recordings(session, key.fleet_id, periods.keys()):
        _rescore(session, key.fleet_id, vehicle_id, periods[vehicle_id])


def with_recordings(session: Session, fleet_id: str, vehicle_ids: Set[str]) -> Iterator[str]:
    """An export often covers many vehicles that have no camera."""
    filmed = select(Recording.id).filter_by(fleet_id=fleet_id, vehicle_id=Vehicle.id).exists()
    query = select(Vehicle.id).filter_by(fleet_id=fleet_id).where(filmed)
    for names in fleets.in_batches(vehicle_ids):
        yield from session.scalars(query.where(Vehicle.id.in_(names))).all()


def _rescore(session: Session, fleet_id: str, vehicle_id: str, periods: Sequence[Period]) -> None:
    spans: list[Period] = []
    for start, end in sorted(periods):
        start, end = start - lifecycle.NEARBY, end + lifecycle.NEARBY
        if spans and start <= spans[-1][1]:
            start, end = spans[-1][0], max(end, spans.pop()[1])
        spans.append((start, end))
    for span in spans:
        watches.touch(session, fleet_id, vehicle_id, *span)
        lifecycle.rescore(session, recordings_in(fleet_id, vehicle_id, *span))
    watches.refresh(session)
