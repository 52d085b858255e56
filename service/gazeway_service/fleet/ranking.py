"""Ranks drivers over one period, which is the same for all of them."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from gazeway_models.attention.score import Triggered, score
from gazeway_models.attention.tally import rests_on_unknown_motion
from gazeway_service.schemas import Schema, ScoreInterval, UnknownMotion, wall_time
from gazeway_service.store import blocks, fleets, watches
from gazeway_service.store.blocks import Sums
from gazeway_service.store.fleets import Options
from gazeway_service.store.minutes import Drivers
from gazeway_service.store.standings import unseen_seconds
from gazeway_service.store.tables import Driver, StoredTally
from gazeway_service.store.timelines import Period

RANKED_FIRST = 1000.0  # taken off the sort key, which rises down the list
FEW = 500  # drivers, up to whom looking each one up beats reading all of the fleet's

Flag = Literal["little_observed", "low_coverage"]


class Line(NamedTuple):
    """The least that puts a driver in order."""

    key: float = 1.0
    score: int | None = None
    interval: tuple[int, int] | None = None
    coverage: float | None = None
    observed: float = 0.0
    flags: Sequence[Flag] = ("little_observed",)
    unknown_motion: bool = False


class Standing(Schema):
    ranked_score: int | None
    """The same as `score`, but null with `flags`."""
    score: int | None
    """As in the driver's `/distraction` for the period."""
    score_interval: ScoreInterval
    previous_score: int | None
    """Over a period of the same length, just before."""
    coverage: float | None
    observed_seconds: float
    flags: list[Flag]
    unknown_motion: UnknownMotion
    last_seen: datetime | None
    """In any period."""


def newest(session: Session, fleet_id: str) -> float | None:
    """The end of the fleet's last minute of driving."""
    ends = select(StoredTally.end).filter_by(fleet_id=fleet_id)
    seen = session.scalar(ends.order_by(StoredTally.start.desc()).limit(1))
    return max(filter(None, (seen, watches.last_watched(session, fleet_id))), default=None)


def lines(session: Session, fleet_id: str, ids: Collection[str], period: Period) -> dict[str, Line]:
    options, unseen = fleets.options_of(session, fleet_id), Line()
    drivers = Drivers(fleet_id, ids if len(ids) <= FEW else None)
    sums = blocks.sums_in(session, drivers, *period)
    driven = watches.seconds_driven(session, drivers, *period)
    found = {
        name: _line(sums.get(name) or Sums(), driven.get(name, 0.0), options)
        for name in sums.keys() | driven.keys()
    }
    return {name: found.get(name, unseen) for name in ids}


def before(period: Period) -> Period:
    return max(0.0, round(2 * period[0] - period[1], 3)), period[0]


def by_rise(
    session: Session, fleet_id: str, found: dict[str, Line], period: Period
) -> dict[str, float]:
    """Sort keys for those whose score rose, and who are ranked in both periods."""
    earlier = lines(session, fleet_id, found, before(period))
    rises = {
        name: (line.score or 0) - (earlier[name].score or 0)
        for name, line in found.items()
        if not (line.flags or earlier[name].flags)
    }
    return {name: -rise for name, rise in rises.items() if rise > 0}


def ranks(found: Collection[Line]) -> dict[float, int]:
    """By sort key. Ties share a rank."""
    keys = sorted(line.key for line in found if line.key <= -RANKED_FIRST)
    return {key: place for place, key in reversed(list(enumerate(keys, 1)))}


def standings(
    session: Session, fleet_id: str, found: dict[str, Line], period: Period
) -> dict[str, Standing]:
    earlier = lines(session, fleet_id, found, before(period))
    seen: dict[str, float] = {}
    theirs = StoredTally.fleet_id == Driver.fleet_id, StoredTally.driver_id == Driver.id
    last = select(StoredTally.end).where(*theirs).order_by(StoredTally.start.desc()).limit(1)
    ends = select(Driver.id, last.scalar_subquery()).filter_by(fleet_id=fleet_id)
    for batch in fleets.in_batches(found.keys()):
        seen |= dict(session.execute(ends.where(Driver.id.in_(batch))).all())
    return {
        name: Standing(
            ranked_score=None if line.flags else line.score,
            score=line.score,
            score_interval=line.interval,
            previous_score=earlier[name].score,
            coverage=line.coverage,
            observed_seconds=round(line.observed, 1),
            flags=[*line.flags],
            unknown_motion=line.unknown_motion,
            last_seen=wall_time(seen[name]) if seen.get(name) else None,
        )
        for name, line in found.items()
    }


def _line(sums: Sums, driven: float, options: Options) -> Line:
    flags: list[Flag] = (
        ["little_observed"] if sums.ranked + driven < options.min_ranked_seconds else []
    )
    # Time with the lens covered is provisional too, and must still count against coverage.
    seen, moving = sums.observed, sums.moving
    if not moving:
        seen, moving = sums.triggered_observed, sums.triggered_moving
    coverage = round(seen / moving, 3) if moving else None
    if coverage is not None and coverage < options.min_ranked_coverage:
        flags.append("low_coverage")
    # The score rests on the sum of the burdens alone, whichever factor each belongs to.
    unseen = round(unseen_seconds(driven, sums.triggered_observed, sums.lead_up), 3)
    triggered = Triggered(sums.triggered_observed, unseen, sums.triggered_burden)
    scored, key = score(sums.observed, sums.burden, (), triggered), 1.0
    if scored.value is not None and scored.interval:  # by the interval's low end, then the score
        key = -RANKED_FIRST * (not flags) - scored.interval[0] - scored.value / 1000
    observed = sums.observed + sums.triggered_observed
    unknown = rests_on_unknown_motion(sums.unknown_speed, observed)
    return Line(key, scored.value, scored.interval, coverage, observed, flags, unknown)
