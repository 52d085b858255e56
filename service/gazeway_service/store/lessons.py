"""A lesson is an event that was dismissed as wrong. Later events that are like it are held back.

It has no row of its own, so it follows its event's driver and review, and is erased with it.
"""

from sqlalchemy import ColumnElement, and_, exists, select
from sqlalchemy.orm import Session, aliased

from gazeway_models.attention.events import OFFENCES
from gazeway_service.store import lifecycle
from gazeway_service.store.tables import Recording, StoredEvent
from gazeway_service.store.tables.scores import HELD

SECONDS = 30 * 86400  # after its review, for which it holds: as long as evidence is kept by default
MOST = 20  # for one driver or camera. Older ones give way


def teaches(rows: type[StoredEvent] = StoredEvent) -> ColumnElement[bool]:
    comparable = rows.traits.is_not(None) | rows.type.in_(OFFENCES)
    wrong = rows.review == "dismissed", rows.review_reason == "wrong"
    return and_(*wrong, comparable, rows.recording_id.is_not(None), ~rows.unlearned)


def release(session: Session, fleet_id: str) -> None:
    """What was held back by a lesson that is gone, or is another driver's now, is judged again."""
    lesson, held = aliased(StoredEvent), StoredEvent
    theirs = (lesson.driver_id == held.driver_id) | lesson.type.in_(OFFENCES)
    stands = exists().where(lesson.id == held.held_by, teaches(lesson), theirs)
    freed = select(held.recording_id).where(held.fleet_id == fleet_id, HELD, ~stands)
    if ids := session.scalars(freed).all():
        lifecycle.rescore(session, Recording.id.in_(ids), Recording.stale == 0)
