"""How often Gazeway was right, by what a fleet's reviewers said."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import Field
from sqlalchemy import ColumnElement, Label, Select, SQLColumnExpression, case, func, select
from sqlalchemy.orm import Session

from gazeway_service.schemas import Schema
from gazeway_service.store.events import UPHELD
from gazeway_service.store.minutes import stands
from gazeway_service.store.tables import StoredEvent

Z = 1.96  # standard deviations to each side of a 95% interval
OUTLIER_WRONG = 5  # wrong events, under which nobody stands out
OUTLIER_CHANCE = 0.01  # that any one of the fleet's cameras or drivers stands out by luck alone
OUTLIER_RATIO = 2.0  # of its share of wrong events to the others'


class Rating(Schema):
    right: int = 0
    wrong: int = 0
    unclear: int = 0
    """Reviewed, but in neither of those: disputed, or dismissed as unclear or with no reason."""
    unreviewed: int = 0
    precision: float | None = None
    """`right` over `right` and `wrong`. Null while there are none."""
    interval: Annotated[Sequence[float], Field(min_length=2, max_length=2)] | None = None
    """Wilson's, at 95%."""

    @classmethod
    def of(cls, counts: Mapping[str, int], **more: Any) -> Self:
        right, judged = counts.get("right", 0), counts.get("right", 0) + counts.get("wrong", 0)
        if not judged:
            return cls(**counts, **more)
        middle = right + Z**2 / 2
        reach = Z * math.sqrt(right * (judged - right) / judged + Z**2 / 4)
        ends = [abs(round((middle + side * reach) / (judged + Z**2), 3)) for side in (-1, 1)]
        return cls(**counts, **more, precision=round(right / judged, 3), interval=ends)


def _judgement() -> ColumnElement[str]:
    """One that was confirmed as another kind was wrong as the kind that was raised."""
    rows = StoredEvent
    return case(
        (rows.review.is_(None), "unreviewed"),
        (rows.found_type.is_not(None) | (rows.review_reason == "wrong"), "wrong"),
        (rows.review.in_(UPHELD) | rows.review_reason.in_(("excused", "wrong_driver")), "right"),
        else_="unclear",
    )


def raised(events: Select[StoredEvent]) -> Select[StoredEvent]:
    """A verdict stays in the count when a rescoring withdraws its event: that was raised too."""
    rows = StoredEvent
    stands = ~rows.withdrawn & ~rows.tentative
    return events.where(rows.counted, rows.added_by.is_(None), stands | rows.review.is_not(None))


def count_by(
    session: Session, events: Select[StoredEvent], key: SQLColumnExpression[Any]
) -> dict[Any, Counter[str]]:
    columns: list[Label[Any]] = [key.label("key"), _judgement().label("judgement")]
    rows = raised(events).with_only_columns(*columns).subquery().c
    found: dict[Any, Counter[str]] = defaultdict(Counter)
    counting = select(rows.key, rows.judgement, func.count()).group_by(rows.key, rows.judgement)
    for name, judgement, count in session.execute(counting):
        found[name][judgement] = count
    return found


def missed(session: Session, events: Select[StoredEvent]) -> dict[str, int]:
    """By type: those that a reviewer added, or corrected to that type."""
    rows = StoredEvent
    theirs = events.where(rows.added_by.is_not(None) | rows.found_type.is_not(None), stands())
    counting = theirs.with_only_columns(rows.type, func.count()).group_by(rows.type)
    return dict(session.execute(counting).all())


def outliers(counts: Mapping[str, Counter[str]]) -> set[str]:
    """Those with far more of their events wrong than the others have, and than luck explains."""
    wrong, right = (sum(each[name] for each in counts.values()) for name in ("wrong", "right"))
    found = set()
    for name, own in counts.items():
        judged = own["wrong"] + own["right"]
        if not name or own["wrong"] < OUTLIER_WRONG or judged == wrong + right:
            continue
        from scipy.special import bdtrc  # slow to import, and seldom needed

        usual = (wrong - own["wrong"] + 1) / (wrong + right - judged + 2)  # the rule of succession
        lucky = bdtrc(own["wrong"] - 1, judged, usual) * len(counts) > OUTLIER_CHANCE
        if own["wrong"] / judged >= OUTLIER_RATIO * usual and not lucky:
            found.add(name)
    return found
