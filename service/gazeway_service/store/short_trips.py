"""What each vehicle's short trips say of its camera, and the road that each is judged with.

That road follows from the trips around it alone, so their order of arrival plays no part. A trip
is judged again only when its road changes.
"""

from collections.abc import Collection, Sequence

from pydantic import TypeAdapter
from sqlalchemy import delete, select, tuple_
from sqlalchemy.orm import Session

from gazeway_models.observation import Angles
from gazeway_models.zones.pooling import REACH, Rests, road_of
from gazeway_service.store import lifecycle, timelines
from gazeway_service.store.tables import Recording, ShortTrip

RESTS = TypeAdapter(Rests)
_CAMERA = "fleet_id", "vehicle_id", "estimator", "seat", "mirrored"
_OWN = *_CAMERA, "recording_id", "start", "end", "sha256", "rests"


def new(members: Sequence[Recording], rests: Rests) -> ShortTrip:
    first = members[0]
    return ShortTrip(
        **{name: getattr(first, name) for name in (*_CAMERA, "sha256")},
        recording_id=first.id,
        start=first.started_at,
        end=max(member.ended_at for member in members),
        rests=RESTS.dump_python(rests, mode="json"),
    )


def of_recordings(session: Session, ids: Collection[str]) -> Sequence[ShortTrip]:
    return session.scalars(select(ShortTrip).where(ShortTrip.recording_id.in_(ids))).all()


def is_stored(trips: Sequence[ShortTrip], stored: Sequence[ShortTrip]) -> bool:
    def own(rows: Sequence[ShortTrip]) -> list[list[object]]:
        return [[getattr(row, name) for name in _OWN] for row in rows]

    return own(trips) == own(stored)


def replace(session: Session, old: Sequence[ShortTrip], trips: Sequence[ShortTrip]) -> None:
    """The caller judges the new ones itself."""
    for row in old:
        session.delete(row)
    session.flush()
    session.add_all(trips)
    for row in (*old, *trips):
        _update_roads(session, row, trips)


def road_for(session: Session, ids: Collection[str]) -> Angles | None:
    """Of the trip that these recordings make."""
    return next((Angles(*row.road) for row in of_recordings(session, ids) if row.road), None)


def forget(session: Session, recording: Recording) -> None:
    """A recording that is deleted must not live on in the results of those around it."""
    replace(session, of_recordings(session, [recording.id]), [])


def expire(session: Session, recording: Recording) -> None:
    """It goes with its observations. It was true, so what was judged by it stands."""
    session.execute(delete(ShortTrip).filter_by(recording_id=recording.id))


def _update_roads(session: Session, changed: ShortTrip, judged: Sequence[ShortTrip]) -> None:
    order = ShortTrip.start, ShortTrip.sha256, ShortTrip.recording_id
    place = tuple_(*order) < (changed.start, changed.sha256, changed.recording_id)
    query = select(ShortTrip).filter_by(**{name: getattr(changed, name) for name in _CAMERA})
    query = query.limit(2 * REACH + 1)
    before = session.scalars(query.where(place).order_by(*(key.desc() for key in order))).all()
    rows = [*reversed(before), *session.scalars(query.where(~place).order_by(*order))]
    clips = [RESTS.validate_python(row.rests) for row in rows]
    for index in range(max(0, len(before) - REACH), min(len(rows), len(before) + REACH + 1)):
        row, found = rows[index], road_of(clips, index, changed.seat)
        if (road := list(found) if found else None) != row.road:
            row.road = road
            if row not in judged:
                _rescore(session, row)


def _rescore(session: Session, trip: ShortTrip) -> None:
    lifecycle.rescore(session, Recording.id == trip.recording_id)
    its = timelines.drives(trip.fleet_id), Recording.vehicle_id == trip.vehicle_id
    lifecycle.rescore(session, *its, timelines.during(trip.start, trip.end))
