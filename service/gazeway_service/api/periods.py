"""`from` and `to`, wherever a query has them. A bare date is read in the fleet's time zone."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from fastapi import Depends, Query
from pydantic import PlainValidator, TypeAdapter, ValidationError
from sqlalchemy import ColumnElement, SQLColumnExpression
from sqlalchemy.orm import Session

from gazeway_models.errors import InputError
from gazeway_service.api.inputs import Moment
from gazeway_service.store import fleets
from gazeway_service.store.standings import WEEK
from gazeway_service.store.timelines import Period

_MOMENT = TypeAdapter[datetime](Moment)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def _edge(text: str) -> date:
    try:
        if _DATE.fullmatch(text):
            return _MOMENT.validate_python(f"{text}T00:00Z").date()
        return _MOMENT.validate_python(text)
    except ValidationError as error:
        raise ValueError(
            "give a date such as 2026-05-04, or a time with its offset such as "
            "2026-05-04T08:30:00+02:00, between 1970 and 2200"
        ) from error


Edge = Annotated[date, PlainValidator(_edge, json_schema_input_type=datetime | date)]


@dataclass(frozen=True)
class Bounds:
    start: date | None
    to: date | None

    def seconds(
        self, session: Session, fleet_id: str, zone: ZoneInfo | None = None
    ) -> tuple[float | None, float | None]:
        def at(edge: date | None) -> float | None:
            if edge is None or isinstance(edge, datetime):
                return round(edge.timestamp(), 3) if edge else None
            where = zone or fleets.options_of(session, fleet_id).zone
            return datetime.combine(edge, time(), where).timestamp()

        start, end = at(self.start), at(self.to)
        if start is not None and end is not None and start > end:
            raise InputError("`from` must not come after `to`.")
        if type(self.to) is date and self.start == self.to:
            raise InputError("A date stands for the start of its day, so give the next as `to`.")
        return start, end

    def period(
        self,
        session: Session,
        fleet_id: str,
        newest: float,
        length: float = WEEK,
        zone: ZoneInfo | None = None,
    ) -> Period:
        """By default it ends with the newest recording."""
        start, end = self.seconds(session, fleet_id, zone)
        end = newest if end is None else end
        return (max(0, round(end - length, 3)), end) if start is None else (start, max(start, end))

    def where(
        self,
        session: Session,
        fleet_id: str,
        first: SQLColumnExpression[Any],
        last: SQLColumnExpression[Any] | None = None,
    ) -> list[ColumnElement[bool]]:
        """The rows at a moment in it, or with `last` those that overlap it."""
        start, end = self.seconds(session, fleet_id)
        later = [] if start is None else [first >= start if last is None else last > start]
        return later if end is None else [*later, first < end]


async def _bounds(
    start: Annotated[
        Edge | None, Query(alias="from", description="A time, or a date in the fleet's time zone")
    ] = None,
    to: Annotated[
        Edge | None, Query(description="Likewise. The period ends just before it")
    ] = None,
) -> Bounds:
    return Bounds(start, to)


Between = Annotated[Bounds, Depends(_bounds)]
