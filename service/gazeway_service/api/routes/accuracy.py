"""How often Gazeway was right, and what its second opinion on cameras' alarms saved."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta
from typing import get_args

from fastapi import APIRouter
from sqlalchemy import Select, func, or_
from sqlalchemy.orm import Session

from gazeway_models.alarms import EVENTS_OF, AlarmType
from gazeway_models.attention.events import DEFINITIONS, EventType
from gazeway_service.api.access import Caller, Reader
from gazeway_service.api.inputs import GroupFilter
from gazeway_service.api.periods import Between
from gazeway_service.fleet import accuracy
from gazeway_service.fleet.accuracy import Rating
from gazeway_service.fleet.spot_checks import CheckKind
from gazeway_service.schemas import Schema
from gazeway_service.store import fleets
from gazeway_service.store.tables import Recording, Results, SpotCheck, StoredEvent

router = APIRouter(tags=["accuracy"])
QUARTER_HOUR = 900  # seconds. Every time zone's days begin on one
_OF_OUTCOME = {"nothing": "right", "missed": "wrong", "unclear": "unclear", None: "unreviewed"}


class TypeRating(Rating):
    type: EventType
    missed: int = 0
    """Events of this type that a reviewer added, or corrected from another."""


class OwnerRating(Rating):
    id: str
    stands_out: bool
    """Far more of its events were wrong than of the others'."""


class WeekRating(Rating):
    week: date
    """Its Monday, in the fleet's time zone."""


class Accuracy(Schema):
    items: list[TypeRating]
    overall: Rating
    vehicles: list[OwnerRating]
    """The 100 cameras with the most wrong events, of those with any verdict."""
    drivers: list[OwnerRating]
    """Likewise."""
    weeks: list[WeekRating]
    confirmed_alarms: Rating
    """By the verdicts on their events."""
    refuted_alarms: Rating
    """By spot checks."""
    near_misses: Rating
    """By spot checks: right if nothing had happened."""


class Outliers(Schema):
    vehicles: list[OwnerRating]
    drivers: list[OwnerRating]


class AlarmCount(Schema):
    type: AlarmType
    confirmed: int = 0
    refuted: int = 0
    unclear: int = 0


class AlarmSummary(Schema):
    items: list[AlarmCount]
    seconds: float
    """Of all the clips that have a verdict."""
    saved_seconds: float
    """Of the refuted ones, which nobody need watch."""


@router.get("/accuracy")
def get_accuracy(caller: Reader, between: Between, group: GroupFilter = None) -> Accuracy:
    """Confirmed, coached, `excused` and `wrong_driver` count as right, and `wrong` as wrong."""
    rows = StoredEvent
    with caller.read() as session:
        events = _events(session, caller, between, group)
        recordings = _recordings(session, caller, between, group)
        by_type = accuracy.count_by(session, events, func.coalesce(rows.found_type, rows.type))
        missed, judged = accuracy.missed(session, events), events.where(rows.review.is_not(None))
        confirmed = recordings.where(Recording.results.has(alarm_verdict="confirmed"))
        return Accuracy(
            items=[
                TypeRating.of(by_type.get(name, {}), type=name, missed=missed.get(name, 0))
                for name in DEFINITIONS
            ],
            overall=Rating.of(sum(by_type.values(), Counter())),
            vehicles=_owners(accuracy.count_by(session, judged, rows.vehicle_id)),
            drivers=_owners(accuracy.count_by(session, judged, rows.driver_id)),
            weeks=_weeks(session, caller, judged),
            confirmed_alarms=_confirmed_alarms(session, events, confirmed),
            refuted_alarms=_checked(session, recordings, "refuted_alarm"),
            near_misses=_checked(session, recordings, "near_miss"),
        )


@router.get("/accuracy/outliers")
def get_outliers(caller: Reader, between: Between, group: GroupFilter = None) -> Outliers:
    """Only the cameras and drivers that stand out, which is quicker to work out."""
    rows = StoredEvent
    with caller.read() as session:
        judged = _events(session, caller, between, group).where(rows.review.is_not(None))
        vehicles, drivers = (
            [
                owner
                for owner in _owners(accuracy.count_by(session, judged, key))
                if owner.stands_out
            ]
            for key in (rows.vehicle_id, rows.driver_id)
        )
    return Outliers(vehicles=vehicles, drivers=drivers)


@router.get("/alarms/summary")
def get_alarm_summary(caller: Reader, between: Between, group: GroupFilter = None) -> AlarmSummary:
    """The verdicts on cameras' alarms. `GET /recordings?alarm_verdict=` lists the clips."""
    kinds = Recording.alarm, Results.alarm_verdict
    with caller.read() as session:
        query = _recordings(session, caller, between, group).join(Results)
        # A repeat counts no seconds. A clip that failed has no such number, and is unclear.
        no_repeat = Results.counted_seconds.is_distinct_from(0)
        query = query.where(Recording.alarm.in_(get_args(AlarmType)), no_repeat)
        sums = query.with_only_columns(*kinds, func.count(), func.sum(Recording.duration))
        found = session.execute(
            sums.where(Results.alarm_verdict.is_not(None)).group_by(*kinds)
        ).all()
    counts: dict[str, dict[str, object]] = {name: {"type": name} for name in get_args(AlarmType)}
    for kind, verdict, count, _ in found:
        counts[str(kind)][str(verdict)] = count
    return AlarmSummary(
        items=[*map(AlarmCount.model_validate, counts.values())],
        seconds=round(sum(seconds or 0 for *_, seconds in found), 1),
        saved_seconds=round(sum(row[3] or 0 for row in found if row[1] == "refuted"), 1),
    )


def _events(
    session: Session, caller: Caller, between: Between, group: Sequence[str] | None
) -> Select[StoredEvent]:
    during = between.where(session, caller.fleet_id, StoredEvent.at)
    return caller.select(StoredEvent, session, group).where(*during)


def _recordings(
    session: Session, caller: Caller, between: Between, group: Sequence[str] | None
) -> Select[Recording]:
    during = between.where(session, caller.fleet_id, Recording.ended_at)
    return caller.select(Recording, session, group).where(*during)


def _owners(counts: Mapping[str, Counter[str]]) -> list[OwnerRating]:
    outliers = accuracy.outliers(counts)
    worst = sorted(filter(None, counts), key=lambda n: (n not in outliers, -counts[n]["wrong"], n))
    return [OwnerRating.of(counts[n], id=n, stands_out=n in outliers) for n in worst[:100]]


def _weeks(session: Session, caller: Caller, events: Select[StoredEvent]) -> list[WeekRating]:
    zone, weeks = fleets.options_of(session, caller.fleet_id).zone, dict[date, Counter[str]]()
    quarter = func.round(StoredEvent.at / QUARTER_HOUR - 0.4999999)
    for number, counts in accuracy.count_by(session, events, quarter).items():
        day = datetime.fromtimestamp(number * QUARTER_HOUR, zone).date()
        weeks.setdefault(day - timedelta(day.weekday()), Counter()).update(counts)
    return [WeekRating.of(weeks[monday], week=monday) for monday in sorted(weeks)]


def _confirmed_alarms(
    session: Session, events: Select[StoredEvent], recordings: Select[Recording]
) -> Rating:
    """Right if any event of the alarm's kind was, and else wrong if any was."""
    rows = StoredEvent
    behind = or_(
        *(
            rows.recording_id.in_(recordings.filter_by(alarm=alarm).with_only_columns(Recording.id))
            & func.coalesce(rows.found_type, rows.type).in_(types)
            for alarm, types in EVENTS_OF.items()
        )
    )
    each = accuracy.count_by(session, events.where(behind), rows.recording_id).values()
    order = "right", "wrong", "unclear", "unreviewed"
    return Rating.of(Counter(min(counts, key=order.index) for counts in each))


def _checked(session: Session, recordings: Select[Recording], kind: CheckKind) -> Rating:
    checks = recordings.join(SpotCheck).where(SpotCheck.kind == kind)
    outcomes = session.scalars(checks.with_only_columns(SpotCheck.outcome))
    return Rating.of(Counter(_OF_OUTCOME[outcome] for outcome in outcomes))
