"""A recording's speed and course, from all that knows them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, and_, select, update
from sqlalchemy.orm import Session

from gazeway_models.files.exports import PIECE_SECONDS
from gazeway_models.observation import Observation
from gazeway_models.speeds import Speeds, with_overlay_speed
from gazeway_service.store.tables import NO_VEHICLE, Json, Recording, StoredEvent, VehicleSpeeds


@dataclass(frozen=True)
class Motion:
    """The first that knows it counts: a stated speed, its GPS, telematics, and its picture."""

    started_at: float
    own: Sequence[Speeds]  # the weakest first
    telematics: Sequence[Speeds]  # the newest first

    def apply(self, run: list[Observation], shift: float = 0.0) -> list[Observation]:
        """`shift` has been added to their times."""
        for speeds in self.own:
            run = speeds.apply(run, self.started_at, shift=shift)
        for speeds in self.telematics if run else ():
            if speeds.touches(self.started_at + run[0].t - shift, run[-1].t - run[0].t):
                run = speeds.apply(run, self.started_at, overrule=False, shift=shift)
        return with_overlay_speed(run)


def of_recordings(session: Session, rows: Sequence[Recording]) -> dict[str, Motion]:
    """For those of one vehicle."""
    pieces: list[Speeds] = []
    if (first := rows[0]).dated and first.vehicle_id != NO_VEHICLE:
        period = min(row.started_at for row in rows), max(row.ended_at for row in rows)
        query = select(VehicleSpeeds.content).order_by(VehicleSpeeds.created_at.desc())
        query = query.where(touching(first.fleet_id, first.vehicle_id, *period))
        pieces = list(map(Speeds.unpacked, session.scalars(query)))
    starts = {row.id: row.started_at for row in rows}
    query_own = select(Recording.id, Recording.gps, Recording.speeds)
    return {
        name: Motion(starts[name], _loaded(stored), pieces)
        for name, *stored in session.execute(query_own.where(Recording.id.in_(starts)))
    }


def touching(fleet_id: str, vehicle_id: str, start: float, end: float) -> ColumnElement[bool]:
    rows = VehicleSpeeds
    its = rows.fleet_id == fleet_id, rows.vehicle_id == vehicle_id
    return and_(*its, rows.start.between(start - 2 * PIECE_SECONDS, end), rows.end >= start)


def column(speeds: Speeds | None, positions: bool = False) -> Json | None:
    """Positions wait here only until the recording's events have theirs."""
    if speeds is None:
        return None
    return (speeds if positions else speeds.without_positions()).model_dump(exclude_defaults=True)


def position_at(recording: Recording, t: float) -> dict[str, float]:
    """As an event's columns, if it is known."""
    for speeds in _loaded(s for s in (recording.speeds, recording.gps) if s and "latitude" in s):
        if position := speeds.position_at(t, recording.started_at):
            return dict(zip(("latitude", "longitude"), map(float, position), strict=True))
    return {}


def forget_positions(recording: Recording) -> None:
    for name in ("gps", "speeds"):
        if (stored := getattr(recording, name)) and "latitude" in stored:
            setattr(recording, name, column(Speeds.model_validate(stored)))


def erase_positions(session: Session, fleet_id: str) -> None:
    placed = (
        update(StoredEvent).filter_by(fleet_id=fleet_id).where(StoredEvent.latitude.is_not(None))
    )
    session.execute(placed.values(latitude=None, longitude=None))


def _loaded(stored: Iterable[Any]) -> list[Speeds]:
    return [Speeds.model_validate(each) for each in stored if each]
